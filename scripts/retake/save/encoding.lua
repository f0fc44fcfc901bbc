--- The bytes of a script's values: nested lists of plain values. docs/save_format.md has the tags.
local encoding = {}

local NIL, FALSE, TRUE, INTEGER, FLOAT, STRING, NODE, LIST, SMALL = 0, 1, 2, 3, 4, 5, 6, 7, 8
local DEEPEST = 8
local pack, unpack, char, byte, math_type = string.pack, string.unpack, string.char, string.byte,
  math.type

---@return any
function encoding.malformed()
  error("the save's script values are malformed", 0)
end

--- A list is a table with `n` or a length. A table with `number` stands for that node.
---@param list table
---@param parts string[]
---@param count integer
---@return integer count
local function put_list(list, parts, count)
  local length = list.n or #list
  count = count + 1
  parts[count] = pack("<BI4", LIST, length)
  for i = 1, length do
    local value = list[i]
    local kind = type(value)
    if kind == "table" and not value.number then
      count = put_list(value, parts, count)
    else
      count = count + 1
      if kind == "table" then
        parts[count] = pack("<BI4", NODE, value.number)
      elseif kind == "string" then
        parts[count] = pack("<Bs4", STRING, value)
      elseif kind ~= "number" then
        parts[count] = char(value == nil and NIL or value and TRUE or FALSE)
      elseif math_type(value) == "float" then
        parts[count] = pack("<Bd", FLOAT, value)
      else
        parts[count] = value >= 0 and value < 256 - SMALL and char(SMALL + value)
          or pack("<Bi8", INTEGER, value)
      end
    end
  end
  return count
end

---@param list table
---@return string
function encoding.write(list)
  local parts = {}
  put_list(list, parts, 0)
  return table.concat(parts)
end

---@param bytes string
---@return table list Each list has `n`, and each mention of a node is the same `{ number = n }`.
---@return table<integer, table> nodes Those tables, by number.
function encoding.read(bytes)
  local at, nodes = 1, {}
  local function take(depth)
    local tag = byte(bytes, at)
    local value
    at = at + 1
    if tag >= SMALL then
      return tag - SMALL
    elseif tag <= TRUE then
      return ({ [FALSE] = false, [TRUE] = true })[tag]
    elseif tag <= STRING then
      value, at = unpack(tag == STRING and "<s4" or tag == FLOAT and "<d" or "<i8", bytes, at)
      return value
    end
    value, at = unpack("<I4", bytes, at)
    if tag == NODE then
      nodes[value] = nodes[value] or { number = value }
      return nodes[value]
    end
    assert(depth < DEEPEST)
    local list = { n = value }
    for i = 1, value do
      list[i] = take(depth + 1)
    end
    return list
  end
  local is_read, list = pcall(take, 0)
  if not is_read or type(list) ~= "table" or not list.n or at ~= #bytes + 1 then
    encoding.malformed()
  end
  return list, nodes
end

return encoding
