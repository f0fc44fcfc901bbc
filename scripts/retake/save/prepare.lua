--- Plans a load. New tables, closures and assets are made at once, since nothing else sees them.
--- Whatever would change the loading script's own values waits for the commit.
local code = require "retake.save.code"
local encoding = require "retake.save.encoding"
local frames = require "retake.save.frames"
local library = require "retake.save.library"
local pair = require "retake.save.pairing"
local list_privileged = require "retake.save.privileged"
local read_graph = require "retake.save.graph"
local registry = require "retake.task.twins"
local relocate = require "retake.save.relocate"

---@class retake.save.Plan
---@field access retake.save.Access
---@field pairing retake.save.Pairing
---@field library table<string, any>
---@field library_names table<any, string>
---@field privileged? table<any, string>
---@field unfilled retake.save.Node[]
---@field tables retake.save.Node[] Those that the commit finishes.
---@field variables retake.save.Node[] Those that the commit sets to their `value`.
---@field changes function[] The rest of what the commit does.
---@field is_edited boolean
local Plan = {}
Plan.__index = Plan

local getupvalue, upvalueid, type = debug.getupvalue, debug.upvalueid, type

local makers = {}

---@param format string
---@param ... any
---@return any
local function refuse(format, ...)
  error(format:format(...), 0)
end

--- The value that a saved one stands for. A table or a closure may still be empty.
---@param saved any
---@return any
function Plan:value_of(saved)
  if type(saved) ~= "table" then
    return saved
  end
  local made = saved.made
  if made == nil then
    -- No value is false, so this tells a node that needs itself.
    saved.made = false
    made = makers[saved.sort](self, saved)
    saved.made = made
  elseif made == false then
    encoding.malformed()
  end
  return made
end

function makers.object(self, node)
  return self.access.object_at(node.index)
end

function makers.vector(self, node)
  return self.access.make_vector(node.type, node.floats)
end

function makers.library(self, node)
  return self.library[node.name]
    or refuse("the save needs '%s', which this release lacks", node.name)
end

---@param value any
function Plan:refuse_if_privileged(value)
  self.privileged = self.privileged or list_privileged(self.library_names)
  if self.privileged[value] then
    refuse("the save puts '%s' where the script does not have it", self.privileged[value])
  end
end

--- As `value_of`, for a place that holds `present` now.
---@param saved any
---@param present any
---@return any
function Plan:value_over(saved, present)
  if present ~= nil and type(saved) == "table" and saved.sort == "other"
    and rawequal(saved.live, present) then
    return present
  end
  return self:value_of(saved)
end

function makers.other(self, node)
  self:refuse_if_privileged(node.live)
  return node.live
    or refuse("the save holds a %s, and the script has none in its place", node.label)
end

function makers.constant(self, node)
  local survey = self.pairing.survey
  return node.hint and select(2, self.access.classify(node.hint)) == node.digest and node.hint
    or survey.constants[node.digest] or node.hint
    or survey:widen() and survey.constants[node.digest]
    or refuse "the save needs a constant that the script has not made; make it at set-up"
end

function makers.asset(self, node)
  local asset, failure = node.live, nil
  if not asset then
    asset, failure = self.pairing:find_asset(node)
  end
  -- Its functions stay what they are, and take their saved variables.
  for i = 1, node.within.n do
    local each = node.within[i]
    if type(each) == "table" and each.live ~= nil then
      table.insert(self.unfilled, { needs = each })
    end
  end
  return asset or error(failure, 0)
end

function makers.built(self, node)
  local access, arguments = self.access, self:value_of(node.arguments)
  local count = type(arguments) == "table" and rawget(arguments, "n")
  if math.type(count) ~= "integer" or count > 8 then
    encoding.malformed()
  end
  local asset
  if node.builder == "part" then
    asset = access.parts_of(arguments[1])[arguments[2]]
  else
    local builder = access.builders[node.builder]
      or refuse("the save needs '%s', which this release lacks", node.builder)
    local is_built, result = pcall(builder,
      relocate.find(arguments, self.pairing.survey) or arguments[1],
      table.unpack(arguments, 2, count))
    if is_built and access.recipes[result] then
      relocate.carry_over(arguments, access.recipes[result].arguments)
    end
    -- A file may be where the script finds it, and not where this does.
    asset = is_built and result
      or self.pairing.survey:widen() and access.match(node.index, nil, true)
      or refuse("the save needs an asset that cannot be made again: %s", result)
  end
  access.provide(node.index, asset or encoding.malformed())
  return asset
end

---@param node retake.save.Node
function Plan:fill_table(node)
  local entries, live = node.entries, node.live
  local contents = live and {} or node.made
  for i = 1, entries.n, 2 do
    local key, value = entries[i], entries[i + 1]
    if type(key) == "table" then
      key = self:value_of(key) or encoding.malformed()
    end
    if type(value) == "table" then
      value = self:value_over(value, live and rawget(live, key))
    end
    contents[key] = value
  end
  local metatable = node.metatable
    and self:value_over(node.metatable, live and debug.getmetatable(live))
  if metatable and type(metatable) ~= "table" then
    encoding.malformed()
  end
  node.entries, node.metatable = contents, metatable
  self.tables[#self.tables + 1] = node
end

--- By now its `entries` and its `metatable` are real ones.
---@param node retake.save.Node
function Plan:commit_table(node)
  local live = node.live
  if live then
    for key, value in next, live do
      live[key] = self:stays(value) and value or nil
    end
    for key, value in next, node.entries do
      rawset(live, key, value)
    end
  end
  debug.setmetatable(node.made, node.metatable or nil)
  if node.borrowed then
    self.access.set_borrowed(node.made, node.borrowed == 1)
  end
end

--- A method that an edit has added stays, and so does a recorder, which is outside time.
---@param value any
---@return boolean
function Plan:stays(value)
  if type(value) == "function" then
    return self.is_edited and self.access.classify(value) == "closure"
      and not self.pairing.claimed[value] and not self.pairing.graph.digests[code.of(value).digest]
  end
  local kind = self.access.locals and getmetatable(value)
  return kind == "recorder" or kind == "snapshot"
end

function makers.table(self, node)
  node.made = node.live or {}
  if node.role == "definition" then
    self:fill_table(node)
  elseif not node.is_own then
    table.insert(self.unfilled, node)
  end
  return node.made
end

---@return function
local function new_variable()
  local variable = nil ---@type any
  return function() return variable end
end

--- Most variables of a set-up hold the same number or object as they did.
---@param node retake.save.Node
---@return boolean
function Plan:is_unchanged(node)
  local saved = node.value
  local _, present = getupvalue(node.live, node.slot)
  local kind = type(saved)
  if kind == "table" then
    return saved.sort == "object" and rawequal(self:value_of(saved), present)
  end
  -- Floats that are equal may still differ, as 0.0 and -0.0 do.
  return saved == present and (kind ~= "number" or math.type(saved) == "integer"
    and math.type(present) == "integer")
end

--- A variable stands for a closure that has it, as the upvalue `slot`.
function makers.variable(self, node)
  if not node.is_own and not (node.live and self:is_unchanged(node)) then
    self.unfilled[#self.unfilled + 1] = node
  end
  node.slot = node.slot or 1
  return node.live or new_variable()
end

---@param node retake.save.Node
function Plan:fill_variable(node)
  local _, present = getupvalue(node.made, node.slot)
  node.value = self:value_over(node.value, present)
  self.variables[#self.variables + 1] = node
end

---@param node retake.save.Node
function Plan:commit_variable(node)
  local _, old = getupvalue(node.made, node.slot)
  if type(old) == "function" or not self:stays(old) then
    debug.setupvalue(node.made, node.slot, node.value)
  end
end

--- An upvalue that the save lacks is the script's globals, or a variable that an edit has added.
---@param known retake.save.Function
---@param name string
---@return function closure, integer number
function Plan:find_unsaved(known, name)
  local variable = self.pairing.variables_of(known)[name]
  local closure, number = self.pairing:find_variable(variable.key, variable.is_of_file
    or name == "_ENV")
  if not closure and name == "_ENV" then
    closure, number = new_variable(), 1
    debug.setupvalue(closure, 1, _G)
  end
  return closure or refuse("the function at %s:%d now uses '%s', which the save does not hold",
    known.file, known.prototype.first_line, name), number or 1
end

--- The saved marks and roles, for the upvalues that the function has now.
---@param node retake.save.Node
---@param known retake.save.Function
---@return string marks, string roles
local function translate_marks(node, known)
  local upvalues, saved, marks, roles = node.upvalues, {}, {}, {}
  for i = 1, upvalues.n, 3 do
    saved[upvalues[i]] = i
  end
  local skipped = 0
  for number = 1, code.upvalue_count(known) do
    local at = saved[known.prototype.upvalues[number].name]
    skipped = skipped + (at and 0 or 1)
    marks[number] = at and upvalues[at + 2] == "+" and "+" or "-"
    roles[number] = node.roles and at and node.roles:sub(at // 3 + 1 + skipped):find "^%+" and "+"
      or "-"
  end
  return table.concat(marks), table.concat(roles)
end

--- The variable that a closure was saved with under a name.
---@param node retake.save.Node
---@param name any
---@return retake.save.Node?
local function saved_variable(node, name)
  local upvalues = node.upvalues
  for i = 1, upvalues.n, 3 do
    if upvalues[i] == name then
      return upvalues[i + 1]
    end
  end
end

--- Gives a new closure its variables at once, and one of the script's own at the commit.
---@param node retake.save.Node
---@param known retake.save.Function
---@param closure function
function Plan:join_variables(node, known, closure)
  for name, variable in next, self.pairing.variables_of(known) do
    local shared = saved_variable(node, name)
    local other, number
    if shared then
      other = self:value_of(shared)
      number = shared.slot
      if shared.live and shared.key ~= variable.key then
        self:refuse_if_privileged(select(2, getupvalue(other, number)))
      end
    elseif name ~= 1 and not node.live then
      other, number = self:find_unsaved(known, name)
    end
    if other and not node.live then
      debug.upvaluejoin(closure, variable.number, other, number)
    elseif other and (other ~= closure or number ~= variable.number)
      and upvalueid(closure, variable.number) ~= upvalueid(other, number) then
      table.insert(self.changes, function()
        debug.upvaluejoin(closure, variable.number, other, number)
        registry.twins[closure] = node.roles and closure or nil
      end)
    end
  end
end

---@param description table
---@return any
function Plan:refuse_function(description)
  local cause = "has not loaded that file; require it at set-up"
  for _, known in ipairs(self.pairing.survey.functions) do
    cause = known.file == description[1] and "has none like it" or cause
  end
  return refuse("the save needs the function that was at %s:%d, and the script %s",
    description[1], description[2], cause)
end

function makers.closure(self, node)
  local description = self.pairing.graph.functions[node.description]
  local known = self.pairing:function_of(node) or self:refuse_function(description)
  local is_of_task = node.roles or known == code.CELL
  local marks, roles = "", ""
  if is_of_task or node.has_marks then
    marks, roles = translate_marks(node, known)
  end
  local closure = node.live or code.instantiate(known, is_of_task and roles)
  self:join_variables(node, known, closure)
  if node.has_marks then
    table.insert(self.changes, function() self.access.get_marks(true)[closure] = marks end)
  end
  return closure
end

---@return retake.save.Stack[]
function Plan:make_stacks()
  local saved, stacks = {}, self.access.all_stacks(true)
  for _, stack in ipairs(self.pairing.graph.stacks) do
    saved[self:value_of(stack[1]) or encoding.malformed()] = stack[2]
  end
  for _, stack in ipairs(stacks) do
    local values = saved[stack.object] or encoding.malformed()
    stack.n = values.n
    for i = 1, values.n do
      stack[i] = self:value_of(values[i])
    end
    if stack.has_frames then
      frames.number_calls(stack)
    end
  end
  return stacks
end

---@param access retake.save.Access
---@param bytes string
---@return function commit
return function(access, bytes)
  local graph = read_graph(bytes)
  if graph.locals ~= nil and graph.locals ~= access.locals then
    refuse("the save is of a world with `locals = %s`, and this one has not", graph.locals)
  end
  local self = setmetatable({
    access = access, pairing = pair(access, graph), unfilled = {}, tables = {}, variables = {},
    changes = {}, is_edited = false,
  }, Plan)
  self.library, self.library_names = library.list(access.classes)
  for _, known in ipairs(self.pairing.survey.functions) do
    self.is_edited = self.is_edited or not graph.digests[known.digest]
  end
  for i, held in ipairs(graph.held) do
    access.provide(held[1], self:value_over(held[2], self.pairing.hints[i]))
  end
  local data, stacks = {}, self:make_stacks()
  for _, each in ipairs(graph.data) do
    data[self:value_of(each[1]) or encoding.malformed()] = self:value_of(each[2])
  end
  for _, node in ipairs(self.unfilled) do
    if node.sort == "table" then
      self:fill_table(node)
    elseif node.sort == "variable" then
      self:fill_variable(node)
    else
      self:value_of(node.needs)
    end
  end

  return function()
    for owner, old in next, access.all_data() do
      if self.pairing.claimed[old] then
        access.set_data(owner, nil)
      end
    end
    for _, node in ipairs(self.tables) do
      self:commit_table(node)
    end
    for _, node in ipairs(self.variables) do
      self:commit_variable(node)
    end
    for _, change in ipairs(self.changes) do
      change()
    end
    for owner, each in next, data do
      access.set_data(owner, each)
    end
    for _, stack in ipairs(stacks) do
      access.set_stack(stack.object, stack, stack.n)
    end
  end
end
