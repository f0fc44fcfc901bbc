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

---@class retake.save.Plan
---@field access retake.save.Access
---@field pairing retake.save.Pairing
---@field library table<string, any>
---@field library_names table<any, string>
---@field privileged? table<any, string>
---@field unfilled retake.save.Node[]
---@field changes function[]
---@field is_edited boolean
local Plan = {}
Plan.__index = Plan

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
  elseif saved.made == nil then
    if saved.is_being_made then
      encoding.malformed()
    end
    saved.is_being_made = true
    saved.made = makers[saved.sort](self, saved)
  end
  return saved.made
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
    local is_built, result = pcall(builder, table.unpack(arguments, 1, count))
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
  local entries, target, live = node.entries, node.made, node.live
  local contents = live and {} or target
  for i = 1, entries.n, 2 do
    local key = self:value_of(entries[i])
    rawset(contents, key == nil and encoding.malformed() or key,
      self:value_over(entries[i + 1], live and rawget(live, key)))
  end
  local metatable = self:value_over(node.metatable, live and debug.getmetatable(live)) or nil
  if metatable and type(metatable) ~= "table" then
    encoding.malformed()
  end
  table.insert(self.changes, function()
    if live then
      for key, value in next, live do
        live[key] = self:stays(value) and value or nil
      end
      for key, value in next, contents do
        rawset(live, key, value)
      end
    end
    debug.setmetatable(target, metatable)
    if node.borrowed then
      self.access.set_borrowed(target, node.borrowed == 1)
    end
  end)
end

--- A method that an edit has added stays, and so does a recorder, which is outside time.
---@param value any
---@return boolean
function Plan:stays(value)
  if type(value) == "function" then
    return self.is_edited and self.access.classify(value) == "closure"
      and not self.pairing.claimed[value] and not self.pairing.graph.digests[code.of(value).digest]
  end
  local kind = getmetatable(value)
  return self.access.locals and (kind == "recorder" or kind == "snapshot")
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
  if type(saved) == "table" then
    saved = saved.sort == "object" and self:value_of(saved) or node
  end
  local _, present = debug.getupvalue(node.live[1], node.live[2])
  return type(saved) ~= "number" and rawequal(saved, present)
    or math.type(saved) == "integer" and math.type(present) == "integer" and saved == present
end

function makers.variable(self, node)
  if not node.is_own and not (node.live and self:is_unchanged(node)) then
    table.insert(self.unfilled, node)
  end
  return node.live or { new_variable(), 1 }
end

---@param node retake.save.Node
function Plan:fill_variable(node)
  local closure, number = node.made[1], node.made[2]
  local value = self:value_over(node.value, select(2, debug.getupvalue(closure, number)))
  table.insert(self.changes, function()
    local _, old = debug.getupvalue(closure, number)
    if type(old) == "function" or not self:stays(old) then
      debug.setupvalue(closure, number, value)
    end
  end)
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

function makers.closure(self, node)
  local description = self.pairing.graph.functions[node.description]
  local known = self.pairing:function_of(node) or refuse("the save needs the function that was at "
    .. "%s:%d, and the script has none like it", description[1], description[2])
  local variables, upvalues = self.pairing.variables_of(known), node.upvalues
  local saved, marks, roles = {}, {}, {}
  for i = 1, upvalues.n, 3 do
    saved[upvalues[i]] = i
  end
  local skipped = 0
  for number = 1, code.upvalue_count(known) do
    local name = known.prototype.upvalues[number].name
    local at = saved[name]
    skipped = skipped + (at and 0 or 1)
    marks[number] = at and upvalues[at + 2] == "+" and "+" or "-"
    roles[number] = node.roles and at and node.roles:sub(at // 3 + 1 + skipped):find "^%+" and "+"
      or "-"
  end
  local closure = node.live
    or code.instantiate(known, (node.roles or known == code.CELL) and table.concat(roles))
  for name, variable in next, variables do
    local other, number
    if saved[name] then
      local shared = upvalues[saved[name] + 1]
      local place = self:value_of(shared)
      other, number = place[1], place[2]
      if shared.live and shared.key ~= variable.key then
        self:refuse_if_privileged(select(2, debug.getupvalue(other, number)))
      end
    elseif name ~= 1 and not node.live then
      other, number = self:find_unsaved(known, name)
    end
    if other and not node.live then
      debug.upvaluejoin(closure, variable.number, other, number)
    elseif other
      and debug.upvalueid(closure, variable.number) ~= debug.upvalueid(other, number) then
      table.insert(self.changes, function()
        debug.upvaluejoin(closure, variable.number, other, number)
        registry.twins[closure] = node.roles and closure or nil
      end)
    end
  end
  if node.has_marks then
    table.insert(self.changes, function()
      self.access.get_marks(true)[closure] = table.concat(marks)
    end)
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
    access = access, pairing = pair(access, graph), unfilled = {}, changes = {}, is_edited = false,
  }, Plan)
  self.library, self.library_names = library.list(access.classes)
  for _, known in ipairs(self.pairing.survey.functions) do
    self.is_edited = self.is_edited or not graph.digests[known.digest]
  end
  for _, held in ipairs(graph.held) do
    access.provide(held[1], self:value_over(held[2], select(3, access.asset_at(held[1]))))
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
