--- Reads the graph that write.lua wrote, and refuses one whose nodes do not fit each other.
local encoding = require "retake.save.encoding"

local malformed, type = encoding.malformed, type

--- Its `sort` decides which fields it has; see lua_bindings/save/decoding.c.
---@alias retake.save.Node table<string, any>

---@class retake.save.Graph
---@field locals boolean
---@field functions table[] Descriptions, as `code.describe` gives them.
---@field digests table<integer, true> Those of every function that the saved script had.
---@field nodes retake.save.Node[]
---@field held table[] Each is an asset's number and its value.
---@field data table[] Each is an object and its table.
---@field stacks table[] Each is an object and its values.

---@param value any
---@return any sort It is nil or false for what is no node.
local function sort_of(value)
  return type(value) == "table" and value.sort
end

---@param value any
---@return boolean
local function is_list(value)
  return type(value) == "table" and not value.sort
end

--- A list or a variable is nothing that a script could hold.
---@param value any
---@return boolean
local function is_value(value)
  return type(value) ~= "table" or value.sort ~= nil and value.sort ~= "variable"
end

---@param list any
---@return boolean
local function are_values(list)
  if not is_list(list) then
    return false
  end
  for i = 1, list.n do
    if not is_value(list[i]) then
      return false
    end
  end
  return true
end

--- What each sort of node needs beyond the types of its fields.
---@type table<string, fun(node: retake.save.Node, function_count: integer): boolean>
local fits = {}

function fits.closure(node, function_count)
  local upvalues = node.upvalues
  for i = 1, upvalues.n, 3 do
    local name, mark = upvalues[i], upvalues[i + 2]
    if type(name) ~= "string" or name == "_ENV" or sort_of(upvalues[i + 1]) ~= "variable"
      or type(mark) ~= "string" or #mark > 1 then
      return false
    end
  end
  return node.description >= 0 and node.description <= function_count
end

function fits.table(node)
  local entries = node.entries
  for i = 1, entries.n, 2 do
    local key = entries[i]
    if key == nil or key ~= key then
      return false
    end
  end
  return entries.n % 2 == 0 and are_values(entries) and is_value(node.metatable)
end

function fits.asset(node)
  return are_values(node.within)
end

function fits.built(node)
  return node.arguments.sort == "table"
end

function fits.variable(node)
  return is_value(node.value)
end

--- What each item of the other lists must be.
---@type table<string, fun(item: table): boolean>
local fits_in = {}

function fits_in.functions(item)
  return type(item[1]) == "string" and math.type(item[2]) == "integer"
    and math.type(item[3]) == "integer" and type(item[4]) == "string"
end

function fits_in.held(item)
  return math.type(item[1]) == "integer" and is_value(item[2])
end

function fits_in.data(item)
  return sort_of(item[1]) == "object" and type(item[2]) == "table" and is_value(item[2])
end

function fits_in.stacks(item)
  return sort_of(item[1]) == "object" and are_values(item[2])
end

---@param bytes string
---@return retake.save.Graph
return function(bytes)
  if bytes == "" then
    return { functions = {}, digests = {}, nodes = {}, held = {}, data = {}, stacks = {} }
  end
  local graph = encoding.read(bytes) ---@type any
  local packed = graph.digests ---@type any
  graph.digests = {}
  for at = 1, #packed - 3, 4 do
    graph.digests[("<I4"):unpack(packed, at)] = true
  end
  local nodes, function_count = graph.nodes, graph.functions.n
  for i = 1, #nodes do
    local check = fits[nodes[i].sort]
    if check and not check(nodes[i], function_count) then
      malformed()
    end
  end
  for name, check in next, fits_in do
    local list = graph[name]
    for i = 1, list.n do
      if not is_list(list[i]) or not check(list[i]) then
        malformed()
      end
    end
  end
  return graph
end
