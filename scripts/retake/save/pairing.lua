--- Pairs saved values with those of the loading script that stand in the same places. A paired
--- table or variable is written in place, so the script's own aliases stay good.
---
--- A paired node gets `live`. That of a variable is a closure, and `slot` numbers the upvalue.
local Survey = require "retake.save.survey"
local code = require "retake.save.code"
local frames = require "retake.save.frames"
local library = require "retake.save.library"

---@class retake.save.Pairing
---@field access retake.save.Access
---@field graph retake.save.Graph
---@field survey retake.save.Survey
---@field claimed table<any, true> The live values and variables that have been paired.
---@field anchors table<any, string>
---@field variables table<string, table|false> What `find_variable` has found, by key.
---@field hints any[] For each of the graph's `held`, the value that is in its place now.
---@field queues table[] Those of the script's own values are paired first, and list items last.
local Pairing = {}
Pairing.__index = Pairing

local getupvalue, setupvalue, type = debug.getupvalue, debug.setupvalue, type

local OWN, NAMED, LISTED = 1, 2, 3

--- The other sorts say all that they are, and need no counterpart.
local IS_PAIRED = { table = true, closure = true, asset = true, constant = true, other = true }

--- The function of this script that a saved closure is of.
---@param node retake.save.Node
---@param hint? retake.save.Function
---@return retake.save.Function?
function Pairing:function_of(node, hint)
  local description, survey = self.graph.functions[node.description], self.survey
  if not description then
    return code.CELL
  elseif description.found == nil then
    local found = code.find(description, survey.functions)
    if not found then
      -- What the world itself reaches wins over another run of the script that is still about.
      local edited = code.find(description, survey.functions, self.graph.digests, hint)
      found = edited and (edited == hint or edited.file == description[1]) and edited
        or survey:widen() and code.find(description, survey.functions) or edited
        or code.find(description, survey.functions, self.graph.digests, hint)
    end
    description.found = found or false
  end
  return description.found or nil
end

--- Proposes a pair, which is made when its turn comes and if it still can be.
---@param node any
---@param live any
---@param rank integer
function Pairing:propose(node, live, rank)
  if type(node) == "table" and IS_PAIRED[node.sort] and node.live == nil and live ~= nil then
    local queue = self.queues[rank]
    queue[#queue + 1], queue[#queue + 2] = node, live
  end
end

---@param variable retake.save.Node
---@param closure function
---@param number integer
---@param declared { key: string, is_of_file: boolean }
function Pairing:pair_variable(variable, closure, number, declared)
  local id = debug.upvalueid(closure, number)
  if not self.claimed[id] then
    local is_own = declared.is_of_file and not variable.is_state
    variable.live, variable.slot, self.claimed[id] = closure, number, true
    variable.key, variable.is_own = declared.key, is_own
    if type(variable.value) == "table" then
      local _, value = getupvalue(closure, number)
      self:propose(variable.value, value, is_own and OWN or NAMED)
    end
  end
end

local variables_by_function = setmetatable({}, { __mode = "k" })

--- What is known of each upvalue, by its name.
---@param known retake.save.Function
---@return table<any, any> variables Each has `number`, `key`, `is_of_file` and `is_inherited`.
function Pairing.variables_of(known)
  local variables = variables_by_function[known]
  -- More becomes known when the outermost function so far turns out to have a parent.
  if not variables or variables[1].parent then
    variables = { code.root_of(known) }
    for number = 1, code.upvalue_count(known) do
      local key, is_of_file, is_inherited = code.variable(known, number)
      variables[known.prototype.upvalues[number].name or "(no name)"] =
        { number = number, key = key, is_of_file = is_of_file, is_inherited = is_inherited }
    end
    variables_by_function[known] = variables
  end
  return variables
end

---@param node retake.save.Node
---@param live function
---@return boolean
function Pairing:pair_closure(node, live)
  local known, roles = code.of(live)
  if self:function_of(node, known) ~= known or (roles == false) ~= (node.roles == false) then
    return false
  end
  local variables, upvalues = Pairing.variables_of(known), node.upvalues
  for i = 1, upvalues.n, 3 do
    local variable = variables[upvalues[i]]
    if variable and not upvalues[i + 1].live then
      self:pair_variable(upvalues[i + 1], live, variable.number, variable)
    end
  end
  return true
end

---@param node retake.save.Node
---@param live table
---@param rank integer
function Pairing:pair_table(node, live, rank)
  local entries = node.entries
  node.is_own = rank == OWN and node.role ~= "state"
  if node.metatable then
    self:propose(node.metatable, debug.getmetatable(live), node.is_own and OWN or NAMED)
  end
  for i = 1, entries.n, 2 do
    local key = entries[i]
    if type(entries[i + 1]) == "table" and type(key) ~= "table" then
      self:propose(entries[i + 1], rawget(live, key),
        node.is_own and OWN or type(key) == "string" and NAMED or LISTED)
    end
  end
end

---@param node retake.save.Node
---@param live any
---@param rank integer
function Pairing:try(node, live, rank)
  local sort = self.access.classify(live)
  if node.sort == "asset" and sort == "asset" then
    node.hint = node.hint or live
  elseif node.sort == "constant" and sort == "constant" then
    node.hint = node.hint or live
  elseif sort ~= node.sort or node.live ~= nil or self.claimed[live] then
    return
  elseif sort == "other" and type(live) ~= "number" and type(live) ~= "string" and live then
    node.live = live
  elseif sort == "closure" and self:pair_closure(node, live) then
    node.live, self.claimed[live] = live, true
  -- A table that a module holds must not be overwritten with another's contents.
  elseif sort == "table" and node.role ~= "definition"
    and (self.anchors[live] == nil or node.anchor or rank == OWN) then
    node.live, self.claimed[live] = live, true
    self:pair_table(node, live, rank)
  end
end

function Pairing:settle()
  local rank = OWN
  while rank <= LISTED do
    local queue = self.queues[rank]
    if queue[queue.next] then
      queue.next = queue.next + 2
      self:try(queue[queue.next - 2], queue[queue.next - 1], rank)
      rank = OWN
    else
      rank = rank + 1
    end
  end
end

--- Finds an asset that the loading script has made, and pairs the functions inside it.
---@param node retake.save.Node
---@return any asset, string? failure
function Pairing:find_asset(node)
  local match = self.access.match
  local asset = match(node.index, node.hint, false)
  if not asset and node.hint then
    asset = match(node.index, node.hint, true)
  end
  if not asset then
    self.survey:widen()
    asset = match(node.index, node.hint, false) or match(node.index, node.hint, true)
  end
  if not asset then
    self.access.offer(require "retake.mannequin")
    return match(node.index, node.hint, true)
  end
  local within = self.access.values_within(asset)
  for i = 1, node.within.n do
    self:propose(node.within[i], within[i], OWN)
  end
  return asset
end

--- A closure that was made during play may capture a variable that the set-up's closures have too.
---@param node retake.save.Node
function Pairing:pair_outer_variables(node)
  local known = self:function_of(node)
  if not known then
    return
  end
  for i = 1, node.upvalues.n, 3 do
    local saved, variable = node.upvalues[i + 1], Pairing.variables_of(known)[node.upvalues[i]]
    if variable and not saved.live and (variable.is_of_file or variable.is_inherited) then
      local closure, number = self:find_variable(variable.key, variable.is_of_file)
      if closure and number then
        self:pair_variable(saved, closure, number, variable)
      end
    end
  end
end

--- A file's variable is the one nearest to the world. Any other must be the only one of its name.
---@param key string
---@param is_of_file boolean
---@return function? closure, integer? number
function Pairing:find_variable(key, is_of_file)
  local found = self.variables[key]
  if found == nil then
    found = false
    for _, known in ipairs(self.survey.functions) do
      local variables = self.survey.closures[known] and Pairing.variables_of(known) or {}
      for name, variable in next, variables do
        for _, closure in ipairs(name ~= 1 and variable.key == key
          and self.survey.closures[known] or {}) do
          local id = debug.upvalueid(closure, variable.number)
          found = found or { closure, variable.number, id = id }
          found.is_ambiguous = found.is_ambiguous or found.id ~= id and not is_of_file
        end
      end
    end
    if not found and is_of_file and self.survey:widen() then
      return self:find_variable(key, is_of_file)
    end
    self.variables[key] = found
  end
  if found and not found.is_ambiguous then
    return found[1], found[2]
  end
end

--- It stands for nil as the value of a table.
local function NIL() end

--- Without `locals`, a variable of a function that is still running is the script's own, as it is
--- for a task. Such a variable is a slot of a stack, so a value that is written to it shows there.
function Pairing:find_open_variables()
  local nodes, values = self.graph.nodes, {}
  for i = 1, #nodes do
    local node = nodes[i]
    if node.slot and not node.is_state and not node.is_own then
      local _, value = getupvalue(node.live, node.slot)
      values[node] = value == nil and NIL or value
      setupvalue(node.live, node.slot, node)
    end
  end
  Survey.each_on_stack(function(value)
    if values[value] ~= nil then
      value.is_own = true
    end
  end)
  for node, value in next, values do
    if value == NIL then
      value = nil
    end
    setupvalue(node.live, node.slot, value)
  end
end

---@param saved table
---@param live retake.save.Stack
function Pairing:propose_frames(saved, live)
  local function outermost(values)
    local last, first_register
    for at, first in frames.each(values) do
      last, first_register = at, first
    end
    return last, first_register
  end
  local at, first = outermost(saved)
  local live_at, live_first = outermost(live)
  if at and live_at then
    self:propose(saved[at], live[live_at], NAMED)
    for i = 0, math.min(saved[at + 3], live[live_at + 3]) - 1 do
      self:propose(saved[first + i], live[live_first + i], LISTED)
    end
  end
end

function Pairing:propose_roots()
  local access, graph = self.access, self.graph
  local all_data, stacks, hints = access.all_data(), {}, self.hints
  local by_anchor
  by_anchor, self.anchors = library.anchors(access.classify)
  for _, stack in ipairs(access.all_stacks(false)) do
    stacks[stack.object] = stack
  end
  self.survey:search(function(add)
    for i, held in ipairs(graph.held) do
      hints[i] = select(3, access.asset_at(held[1]))
      add(hints[i])
    end
    for _, value in ipairs(access.all_held()) do
      add(value)
    end
    for _, data in next, all_data do
      add(data)
    end
    add(stacks)
  end)
  for _, data in ipairs(graph.data) do
    data[1].made = access.object_at(data[1].index)
    local live = all_data[data[1].made]
    if live and data[2].sort == "table" and not data[2].live and not self.claimed[live] then
      data[2].live, self.claimed[live] = live, true
      self:pair_table(data[2], live, NAMED)
    end
  end
  for i, held in ipairs(graph.held) do
    self:propose(held[2], hints[i], NAMED)
  end
  for _, stack in ipairs(graph.stacks) do
    local live = stacks[access.object_at(stack[1].index)]
    if live and live.has_frames then
      self:propose_frames(stack[2], live)
    end
  end
  for i = 1, #graph.nodes do
    local node = graph.nodes[i]
    if node.anchor then
      self:propose(node, by_anchor[node.anchor], OWN)
    end
  end
end

---@param access retake.save.Access
---@param graph retake.save.Graph
---@return retake.save.Pairing
return function(access, graph)
  local self = setmetatable({
    access = access, graph = graph, survey = Survey.new(access), claimed = {}, variables = {},
    hints = {},
    queues = { { next = 1 }, { next = 1 }, { next = 1 } }, variables_of = Pairing.variables_of,
  }, Pairing)
  self:propose_roots()
  self:settle()
  for i = 1, #graph.nodes do
    local node = graph.nodes[i]
    if node.sort == "asset" and node.within.n > 0 then
      node.live = self:find_asset(node)
      self:settle()
    elseif node.sort == "closure" and not node.live then
      self:pair_outer_variables(node)
      self:settle()
    end
  end
  self:find_open_variables()
  return self
end
