--- Finds the text that gave an option its value. In a traced run every table constructor reports
--- the table that it made, so a value is found through any variable, function or module.
local Definitions = require "retake.viewer.edit.definitions"
local Document = require "retake.viewer.source.document"
local internal = require("retake.core").internal
local literal = require "retake.viewer.source.literal"
local retake = require "retake"
local values = require "retake.viewer.edit.values"

--- The hook is a method of strings, since a file with an environment of its own sees no globals.
local HOOK = "retake_note_table"

---@class retake.viewer.Site
---@field document retake.viewer.Document
---@field open integer The constructor's brace.
---@field call? retake.viewer.Call The one during which the table was made.

---@class retake.viewer.Call
---@field name string What the caller knew the function by.
---@field parameters string[] Without a method's `self`.
---@field arguments table<integer, number|string> Their values, where those are plain.

---@class retake.viewer.Trace
---@field documents retake.viewer.Document[]
---@field package sites table<table, retake.viewer.Site>
local Trace = {}
Trace.__index = Trace

--- The call of the function that made a table. Call it directly from the hook.
---@return retake.viewer.Call?
local function running_call()
  local info = debug.getinfo(3, "nu")
  if not info.name or info.nparams == 0 then
    return nil
  end
  local call = { name = info.name, parameters = {}, arguments = {} }
  for index = info.namewhat == "method" and 2 or 1, info.nparams do
    local name, value = debug.getlocal(3, index)
    table.insert(call.parameters, name)
    call.arguments[#call.parameters] = (type(value) == "number" or type(value) == "string")
      and value or nil
  end
  return call
end

--- Close it when the traced run is over.
---@return retake.viewer.Trace
function Trace.start()
  local self = setmetatable({ documents = {}, sites = setmetatable({}, { __mode = "k" }) }, Trace)
  ---@param number integer
  ---@param open integer
  ---@param made table
  local function note(number, open, made)
    self.sites[made] = { document = self.documents[number], open = open, call = running_call() }
    return made
  end
  internal.leave_alone(note)
  rawset(string, HOOK, note)
  return self
end

function Trace.__close()
  rawset(string, HOOK, nil)
end

---@param path string?
---@return retake.viewer.Document?
---@return integer number
function Trace:document(path)
  for number, document in ipairs(self.documents) do
    if document.path == path then
      return document, number
    end
  end
  return nil, #self.documents + 1
end

--- The text to run in place of a file's.
---@param path string
---@param text string
---@return string
function Trace:instrument(path, text)
  local document, number = self:document(path)
  self.documents[number] = document or Document.parse(path, text)
  return self.documents[number]:instrumented('("").' .. HOOK, number)
end

---@param items retake.viewer.Item[]
---@param key any
---@return retake.viewer.Item?
local function item_with(items, key)
  for index = #items, 1, -1 do
    if items[index].key == key then
      return items[index]
    end
  end
end

--- Whether the new table only changes or adds to the old one's fields.
---@param old any
---@param new any
---@return boolean
local function extends(old, new)
  if type(old) ~= "table" or type(new) ~= "table" or #old ~= #new then
    return false
  end
  for key in pairs(old) do
    if new[key] == nil then
      return false
    end
  end
  return true
end

--- The bracket of a call such as `vec3(1, 2, 3)`, if that is the whole expression.
---@param expression retake.viewer.Expression
---@return integer?
local function arguments_of_vec3(expression)
  local document = expression.document
  for open = expression.from + 1, expression.to do
    if document.closers[open] == expression.to then
      local callee = document:slice(expression.from, open - 1)
      return (callee == "vec3" or callee == "retake.vec3") and #document:items(open) == 3
        and open or nil
    end
  end
end

---@param expression retake.viewer.Expression
---@return retake.viewer.Site?
local function site_of(expression)
  local document, open = expression.document, expression.from
  return document:kind(open) == "{" and { document = document, open = open } or nil
end

---@package
---@param holder string?
---@param key string
---@return integer
function Trace:count_reads(holder, key)
  local reads = 0
  for _, document in ipairs(self.documents) do
    reads = reads + document:count_reads(holder, key)
  end
  return reads
end

--- The values of statements such as `camera.lens.fov = 40`. A field that is read in several places
--- is left out, since the game may use it in ways that no trial sees.
---@param key string
---@return retake.viewer.Expression[]
function Trace:assignments(key)
  local found = {}
  for _, document in ipairs(self.documents) do
    local last = document:last_return()
    for _, value in ipairs(document:assignments(key)) do
      local holder = document.tokens[value.from - 4].text
      -- Other files give a module's table names of their own.
      local is_module = last and document.tokens[last + 1].text == holder
      local reads = self:count_reads(not is_module and holder or nil, key)
      found[#found + 1] = reads <= 1 and value or nil
    end
  end
  return found
end

--- Follows a name such as `FOV` or `settings.fov` to its literal, if nothing else reads it.
---@package
---@param expression retake.viewer.Expression
---@param value any What it gave.
---@return retake.viewer.Expression
function Trace:resolve(expression, value)
  local document = expression.document
  local path = document:slice(expression.from, expression.to)
  local holder, key = path:match "([%a_][%w_]*)%.([%a_][%w_]*)$"
  if not holder or path:find "[^%w_.]" then
    return document:resolve(expression)
  end
  local fields = {}
  for _, each in ipairs(self.documents) do
    fields = values.extended(fields, table.unpack(each:fields_with(key, value)))
  end
  return self:count_reads(holder, key) == 1 and #fields == 1 and fields[1] or expression
end

---@param items retake.viewer.Item[]
---@param call retake.viewer.Call
---@return boolean
local function could_give(items, call)
  for index, value in pairs(call.arguments) do
    local item = items[index]
    local given = item and item.document:literal(item.from, item.to)
    if given ~= nil and given ~= value then
      return false
    end
  end
  return true
end

--- Follows a parameter that is read only here to its argument, as in `line(1, 3, "Halt.")`. The
--- call is known by its arguments, so two that could be the same are left alone.
---@package
---@param item retake.viewer.Expression
---@param call retake.viewer.Call
---@return retake.viewer.Expression
function Trace:argument_for(item, call)
  local name, found = item.document:slice(item.from, item.to), {}
  for position, parameter in ipairs(call.parameters) do
    local is_it = parameter == name and item.document:is_only_read_in_function(item.from)
    for _, document in ipairs(is_it and self.documents or {}) do
      for _, items in ipairs(document:calls(call.name)) do
        found[#found + 1] = could_give(items, call) and items[position] or nil
      end
    end
  end
  return #found == 1 and found[1] or item
end

--- Changes the text of `old` so that it gives `new`, or raises an error that says why it cannot.
---@param draft retake.viewer.Draft
---@param old any
---@param new any
---@param expression? retake.viewer.Expression What gave it, if that is known.
function Trace:rewrite(draft, old, new, expression)
  if old == new then
    return
  end
  expression = expression and self:resolve(expression, old)
  local inner = Definitions.of(old)
  local arguments = expression and getmetatable(old) == "vec3" and arguments_of_vec3(expression)
  if inner then
    self:rewrite_definition(draft, inner, assert(Definitions.of(new)).current)
  elseif extends(old, new) then
    local site = self.sites[values.original(old)] or expression and site_of(expression)
    self:rewrite_fields(draft, old, new, site)
  elseif expression and arguments then
    self:rewrite_fields(draft, { old:unpack() }, { new:unpack() },
      { document = expression.document, open = arguments })
  elseif expression then
    draft:replace(expression, new)
  else
    error("it does not come straight from a table in the script", 0)
  end
end

---@package
---@param draft retake.viewer.Draft
---@param old table
---@param new table
---@param site? retake.viewer.Site
function Trace:rewrite_fields(draft, old, new, site)
  local items = site and site.document:items(site.open) or {}
  for key, value in retake.pairs(new) do
    local item = item_with(items, key)
    if site and old[key] == nil and not item then
      draft:add(site.document, site.open, { [key] = value })
    elseif old[key] ~= value then
      local call = site and site.call
      self:rewrite(draft, old[key], value, item and call and self:argument_for(item, call) or item)
    end
  end
end

--- A call that has no table of options is given one.
---@param draft retake.viewer.Draft
---@param definition retake.viewer.Definition
---@param options table What its options should be.
function Trace:rewrite_definition(draft, definition, options)
  if definition.current then
    return self:rewrite(draft, definition.current, options)
  end
  local document = self:document(definition.file)
  local name = definition.maker:match "[^.]*$"
  local callee = document and document:find(assert(definition.line), name)
  if not document or not callee or document:kind(callee + 1) ~= "(" then
    error(("the call of `%s` that needs %s was not found")
      :format(definition.maker, literal.of(options)), 0)
  end
  draft:add(document, callee + 1, { options })
end

return Trace
