--- Turns the viewer's changes into new text for the script and its modules. No text is trusted
--- until a trial shows that it builds what the viewer shows, and changes nothing else.
local Definitions = require "retake.viewer.edit.definitions"
local Draft = require "retake.viewer.source.draft"
local Trace = require "retake.viewer.edit.trace"
local Tuning = require "retake.viewer.tuning"
local copy = require "retake.viewer.edit.copy"
local literal = require "retake.viewer.source.literal"
local paths = require "retake.paths"
local retake = require "retake"
local trial = require "retake.viewer.edit.trial"
local values = require "retake.viewer.edit.values"

local write_back = {}

--- Each guess costs a replay of the take.
local MOST_GUESSES = 6

--- One way to write some changes. It raises an error if it cannot.
---@alias retake.viewer.Plan fun(draft: retake.viewer.Draft)

--- Changes that are written together or not at all, such as the times of one section.
---@class retake.viewer.Batch
---@field changes retake.viewer.Change[]
---@field plans retake.viewer.Plan[] The likeliest is first.
---@field reason? string Why it was not written.

---@class retake.viewer.Proposal
---@field texts table<string, string> The new text of each file that changes.
---@field left retake.viewer.Changes What could not be written.
---@field count integer How many changes were.
---@field paste string Why each was left, as a comment, and the Lua for it.

---@class retake.viewer.Writing
---@field loader retake.viewer.Loader
---@field take retake.Take
---@field trace retake.viewer.Trace
---@field expected retake.viewer.Trial

---@param trace retake.viewer.Trace
---@param definition retake.viewer.Definition
---@param path any[]
---@param value any
---@return retake.viewer.Plan
local function in_definition(trace, definition, path, value)
  return function(draft)
    trace:rewrite_definition(draft, definition, Definitions.with(definition.current, path, value))
  end
end

---@param path any[]
---@return any[] slot The way to a component.
---@return any[] inside The rest.
local function split(path)
  local length = path[1] == "extensions" and 2 or 1
  return { table.unpack(path, 1, length) }, { table.unpack(path, length + 1) }
end

--- Where the vcam's own call takes this option.
---@param trace retake.viewer.Trace
---@param definition retake.viewer.Definition?
---@param change retake.viewer.Change
---@return retake.viewer.Plan
local function in_own_call(trace, definition, change)
  local path, maker = change.path, definition and definition.maker or ""
  local is_component = path[1] == "body" or path[1] == "aim" or path[1] == "noise"
    or path[1] == "extensions"
  local slot, inside = split(path)
  if definition and (not is_component or Definitions.at(definition.current, slot)) then
    return in_definition(trace, definition, path, change.value)
  elseif definition and maker:find "^shots%." and path[1] == "body" then
    return in_definition(trace, definition, inside, change.value)
  end
  return function()
    error(maker:find "%." and ("retake.%s sets it"):format(maker)
      or "no table in the script has it", 0)
  end
end

--- A component may be added later, and a property may be assigned later.
---@param writing retake.viewer.Writing
---@param change retake.viewer.Change
---@param plans retake.viewer.Plan[]
local function add_guesses(writing, change, plans)
  local trace, path = writing.trace, change.path
  for _, expression in ipairs(trace:assignments(path[#path])) do
    local old = expression.document:literal(expression.from, expression.to)
    plans[#plans + 1] = old ~= nil and function(draft)
      trace:rewrite(draft, old, values.shaped(old, change.value), expression)
    end or nil
  end
  local slot, inside = split(path)
  local kind = writing.expected.vcams[change.vcam].kinds[literal.path(slot)]
  for _, definition in ipairs(writing.expected.session.definitions:made_by(kind)) do
    plans[#plans + 1] = trace:document(definition.file)
      and in_definition(trace, definition, inside, change.value)
  end
  table.move({}, 1, #plans, MOST_GUESSES + 2, plans)
end

---@param change retake.viewer.Change
---@param world string The variable that holds the world.
---@return string
local function new_vcam_text(change, world)
  return literal.call(world .. ":vcam", literal.fields(change.value))
end

--- A new vcam goes where the viewer makes it: before the first sequencer, whose shots may need it.
---@param writing retake.viewer.Writing
---@param change retake.viewer.Change
---@return retake.viewer.Plan[]
local function before_sequencer(writing, change)
  local first, exact, guesses = writing.expected.session.definitions.first_sequencer, nil, {}
  for _, document in ipairs(first and writing.trace.documents or {}) do
    for _, call in ipairs(document:method_calls "sequencer") do
      local function plan(draft)
        draft:insert_statement(document, call.statement, new_vcam_text(change, call.object))
      end
      if first and document.path == first.file and call.line == first.line then
        exact = exact or plan
      elseif document:kind(call.statement) == "return" and #guesses < MOST_GUESSES then
        guesses[#guesses + 1] = plan -- Lua does not know the line of a tail call.
      end
    end
  end
  return exact and { exact } or guesses
end

--- With no sequencer, it goes last in the script.
---@param writing retake.viewer.Writing
---@param change retake.viewer.Change
---@return retake.viewer.Plan
local function before_return(writing, change)
  return function(draft)
    local document = writing.trace:document(writing.loader.path)
    local index = document and document:last_return()
    if not document or not index or document:kind(index + 1) ~= "name"
      or document:expression(index + 1).to ~= index + 1 then
      error("the script does not end with `return world`", 0)
    end
    draft:insert_statement(document, index, new_vcam_text(change, document.tokens[index + 1].text))
  end
end

---@param writing retake.viewer.Writing
---@param changes retake.viewer.Change[]
---@return retake.viewer.Plan[]
local function plans_for(writing, changes)
  local change, expected = changes[1], writing.expected
  local definition = expected.session.definitions.by_key[change.definition]
  local vcam = expected.vcams[change.vcam]
  if definition then
    return { function(draft)
      local options = definition.options
      for _, each in ipairs(changes) do
        options = Definitions.with(options, each.path, each.value)
      end
      writing.trace:rewrite(draft, definition.options, options)
    end }
  elseif not vcam then
    return { function() error("the script does not make it during this take", 0) end }
  elseif writing.loader.save and vcam.is_from_start then
    return { function() error("the world from --load keeps its own vcams and settings", 0) end }
  elseif #change.path == 0 then
    return values.extended(before_sequencer(writing, change), before_return(writing, change))
  end
  local plans = { in_own_call(writing.trace, vcam.definition, change) }
  add_guesses(writing, change, plans)
  return plans
end

---@param writing retake.viewer.Writing
---@return retake.viewer.Batch[]
local function batches_of(writing)
  local batches, by_owner, added = {}, {}, 0
  for title, change in retake.pairs(writing.expected.changes) do
    local owner = change.definition and change.path[1] == "tracks"
      and change.definition .. literal.path { table.unpack(change.path, 1, 3) } or title
    if not by_owner[owner] then
      by_owner[owner] = { changes = {} }
      -- New vcams are first, as a shot can be written only once its vcam is.
      table.insert(batches, #change.path == 0 and added + 1 or #batches + 1, by_owner[owner])
      added = added + (#change.path == 0 and 1 or 0)
    end
    table.insert(by_owner[owner].changes, change)
  end
  for _, batch in ipairs(batches) do
    batch.plans = plans_for(writing, batch.changes)
  end
  return batches
end

---@param writing retake.viewer.Writing
---@param batches retake.viewer.Batch[]
---@param chosen table<retake.viewer.Batch, retake.viewer.Plan>
---@return table<string, string> texts
---@return retake.viewer.Changes left
local function draft_of(writing, batches, chosen)
  local draft, left = Draft.new(), values.copy(writing.expected.changes)
  for _, batch in ipairs(batches) do
    if chosen[batch] then
      chosen[batch](draft)
      for _, change in ipairs(batch.changes) do
        left[Tuning.title(change)] = nil
      end
    end
  end
  return draft:texts(), left
end

--- Raises an error unless the chosen plans, with the other changes laid over them, build the same.
---@param writing retake.viewer.Writing
---@param batches retake.viewer.Batch[]
---@param chosen table<retake.viewer.Batch, retake.viewer.Plan>
local function check(writing, batches, chosen)
  local texts, left = draft_of(writing, batches, chosen)
  for title, change in pairs(writing.expected.changes) do
    if not left[title] and change.path[#change.path] == "vcam"
      and left[Tuning.title { vcam = change.value, path = {} }] then
      error(("the script does not have the vcam '%s' yet"):format(change.value), 0)
    end
  end
  local actual = trial.run(writing.loader, left, writing.take, function(path, text)
    return texts[path] or text
  end)
  actual.session.world:destroy()
  local differences = trial.differences(writing.expected, actual)
  for _, title in ipairs(differences) do
    if writing.expected.changes[title] and not left[title] then
      error("the script sets it again later", 0)
    end
  end
  if differences[1] then
    error("its text is shared, and would also change " .. differences[1], 0)
  end
end

--- Tries all the batches at once, which is usually right, and otherwise one after another.
---@param writing retake.viewer.Writing
---@param batches retake.viewer.Batch[]
---@return table<retake.viewer.Batch, retake.viewer.Plan>
local function choose_plans(writing, batches)
  local likeliest, chosen = {}, {}
  for _, batch in ipairs(batches) do
    likeliest[batch] = pcall(batch.plans[1], Draft.new()) and batch.plans[1] or nil
  end
  if next(likeliest) and pcall(check, writing, batches, likeliest) then
    chosen = likeliest
  end
  for _, batch in ipairs(batches) do
    for _, plan in ipairs(chosen[batch] and {} or batch.plans) do
      chosen[batch] = plan
      local is_right, reason = pcall(check, writing, batches, chosen)
      if is_right then
        break
      end
      chosen[batch], batch.reason = nil, batch.reason or tostring(reason)
    end
  end
  return chosen
end

--- No statement can change an asset, so this is a field or an item for its table.
---@param change retake.viewer.Change
---@param definition? retake.viewer.Definition
---@return string
local function option_text(change, definition)
  local key, old = change.path[#change.path], nil
  local place = "its table"
  if definition then
    old = Definitions.at(definition.options, change.path)
    place = definition.file and ("the call at %s:%d"):format(paths.name(definition.file),
      definition.line) or place
  end
  local text = literal.of(values.shaped(old, change.value))
  return ("-- This goes in its place, inside %s.\n%s"):format(place,
    type(key) == "string" and literal.field(key, text) or text)
end

--- The Lua for one change, to be pasted by hand.
---@param change retake.viewer.Change
---@param vcam? retake.Vcam
---@param definition? retake.viewer.Definition
---@return string
function write_back.as_lua(change, vcam, definition)
  if change.definition then
    return option_text(change, definition)
  elseif #change.path == 0 then
    return new_vcam_text(change, "world")
  end
  local object = vcam and vcam.alive and copy.reference(vcam)
    or "world:find " .. literal.of(change.vcam)
  return ("%s%s = %s"):format(object, literal.path(change.path), literal.of(change.value))
end

--- Works out the new text, and writes no file.
---@param loader retake.viewer.Loader
---@param changes retake.viewer.Changes
---@param take retake.Take
---@return retake.viewer.Proposal
function write_back.propose(loader, changes, take)
  local trace <close> = Trace.start()
  local expected = trial.run(loader, changes, take, function(path, text)
    return trace:instrument(path, text)
  end)
  local writing = { loader = loader, take = take, trace = trace, expected = expected }
  local batches = batches_of(writing)
  local chosen, count, lines = choose_plans(writing, batches), 0, {}
  for _, batch in ipairs(batches) do
    for _, change in ipairs(batch.changes) do
      local vcam = expected.vcams[change.vcam]
      local definition = expected.session.definitions.by_key[change.definition]
      count = count + (chosen[batch] and 1 or 0)
      lines[#lines + 1] = not chosen[batch] and ("-- %s was not written: %s.\n%s\n"):format(
        Tuning.title(change), assert(batch.reason):gsub("%s+", " "),
        write_back.as_lua(change, vcam and vcam.reference, definition)) or nil
    end
  end
  expected.session.world:destroy()
  local texts, left = draft_of(writing, batches, chosen)
  return { texts = texts, left = left, count = count, paste = table.concat(lines) }
end

return write_back
