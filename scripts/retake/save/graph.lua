--- Reads the graph that write.lua wrote, and refuses one whose nodes have the wrong shape.
local encoding = require "retake.save.encoding"

local type = type

--- Its `sort` decides which fields it has; see SHAPES.
---@alias retake.save.Node table<string, any>

---@class retake.save.Graph
---@field locals boolean
---@field functions table[] Descriptions, as `code.describe` gives them.
---@field digests table<integer, true> Those of every function that the saved script had.
---@field nodes retake.save.Node[]
---@field held table[] Each is an asset's number and its value.
---@field data table[] Each is an object and its table.
---@field stacks table[] Each is an object and its values.

--- Each field's name and the types that it may have.
---@type table<any, any[]>
local SHAPES = {
  object = { "index:integer" },
  vector = { "type:integer", "floats:string" },
  library = { "name:string" },
  other = { "label:string" },
  constant = { "anchor:string boolean", "digest:integer" },
  asset = { "index:integer", "anchor:string boolean", "within:list" },
  built = { "index:integer", "builder:string", "arguments:node" },
  table = { "anchor:string boolean", "role:string", "borrowed:integer boolean",
    "metatable:node boolean", "entries:list" },
  closure = { "anchor:string boolean", "description:integer", "roles:string boolean",
    "has_marks:boolean", "upvalues:list" },
  variable = { "is_state:boolean", "value:node boolean integer float string nil" },
}
for _, shape in next, SHAPES do
  for i, field in ipairs(shape) do
    local name, types = field:match "(.*):(.*)"
    shape[i] = { name = name }
    for word in types:gmatch "%S+" do
      shape[i][word] = true
    end
  end
end

---@param value any
---@return string
local function type_of(value)
  local kind = type(value)
  if kind == "table" then
    return value.number and "node" or "list"
  end
  return kind == "number" and math.type(value) or kind
end

---@param condition any
local function expect(condition)
  return condition or encoding.malformed()
end

---@param list any
---@param ... string The type of each item, where "any" is any value.
local function expect_items(list, ...)
  expect(type_of(list) == "list")
  for i = 1, select("#", ...) do
    local kind, wanted = type_of(list[i]), select(i, ...)
    expect(kind == wanted or wanted == "any" and kind ~= "list")
  end
end

---@param list table
local function expect_values(list)
  for i = 1, list.n do
    local value = list[i]
    expect(type(value) ~= "table" or value.sort and value.sort ~= "variable")
  end
end

---@param node retake.save.Node
---@param function_count integer
local function check_node(node, function_count)
  if node.sort == "closure" then
    expect(node.description >= 0 and node.description <= function_count and node.roles ~= true)
    expect(node.upvalues.n % 3 == 0)
    for i = 1, node.upvalues.n, 3 do
      local name, variable, mark = node.upvalues[i], node.upvalues[i + 1], node.upvalues[i + 2]
      expect(type(name) == "string" and name ~= "_ENV" and type(mark) == "string" and #mark <= 1
        and type(variable) == "table" and variable.sort == "variable")
    end
  elseif node.sort == "table" then
    expect_values(node.entries)
    expect(node.metatable ~= true and node.entries.n % 2 == 0)
    for i = 1, node.entries.n, 2 do
      expect(node.entries[i] ~= nil and node.entries[i] == node.entries[i])
    end
  elseif node.sort == "asset" then
    expect_values(node.within)
  elseif node.sort == "variable" then
    expect(type(node.value) ~= "table" or node.value.sort ~= "variable")
  end
end

---@param bytes string
---@return retake.save.Graph
return function(bytes)
  if bytes == "" then
    return { functions = {}, digests = {}, nodes = {}, held = {}, data = {}, stacks = {} }
  end
  local list, mentioned = encoding.read(bytes)
  expect_items(list, "boolean", "list", "string", "list", "list", "list", "list")
  local graph = { locals = list[1], functions = list[2], digests = {}, nodes = {}, held = list[5],
    data = list[6], stacks = list[7] }
  for at = 1, #list[3] - 3, 4 do
    graph.digests[("<I4"):unpack(list[3], at)] = true
  end
  for number = 1, list[4].n do
    local fields, node = list[4][number], mentioned[number] or { number = number }
    node.sort, graph.nodes[number] = type(fields) == "table" and fields[1], node
    local shape = SHAPES[node.sort] or encoding.malformed()
    for i = 1, #shape do
      local field, value = shape[i], fields[i + 1]
      if not field[type_of(value)] then
        encoding.malformed()
      end
      node[field.name] = value
    end
  end
  for _, node in next, mentioned do
    expect(node.sort)
  end
  for _, node in ipairs(graph.nodes) do
    check_node(node, graph.functions.n)
  end
  for i = 1, graph.functions.n do
    expect_items(graph.functions[i], "string", "integer", "integer", "string")
  end
  for i = 1, graph.held.n do
    expect_items(graph.held[i], "integer", "any")
    expect_values(graph.held[i])
  end
  for i = 1, graph.data.n do
    expect_items(graph.data[i], "node", "node")
    expect(graph.data[i][1].sort == "object" and graph.data[i][2].sort ~= "variable")
  end
  for i = 1, graph.stacks.n do
    expect_items(graph.stacks[i], "node", "list")
    expect(graph.stacks[i][1].sort == "object")
    expect_values(graph.stacks[i][2])
  end
  return graph
end
