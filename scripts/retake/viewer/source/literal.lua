--- Values as the Lua that a person would write for them.
local lexer = require "retake.viewer.source.lexer"
local retake = require "retake"

local literal = {}

local DEEPEST = 64

--- The shortest text that gives the same number. Most settings are 32-bit, and need few digits.
---@param number number
---@return string
function literal.number(number)
  if math.abs(number) == math.huge then
    return number < 0 and "-math.huge" or "math.huge"
  elseif math.tointeger(number) then
    return ("%d"):format(number)
  end
  local size = string.unpack("f", string.pack("f", number)) == number and "f" or "d"
  local text
  for digits = 1, 17 do
    text = ("%." .. digits .. "g"):format(number)
    if string.unpack(size, string.pack(size, text + 0.0)) == number then
      break
    end
  end
  return text
end

---@param text string
---@return string
local function quoted(text)
  return (("%q"):format(text):gsub("\\\n", "\\n"))
end

--- A step of a path, such as `.lens` or `[2]`.
---@param key any
---@return string
function literal.index(key)
  return lexer.is_name(key) and "." .. key or "[" .. literal.of(key) .. "]"
end

---@param path any[]
---@return string
function literal.path(path)
  local steps = {}
  for index, key in ipairs(path) do
    steps[index] = literal.index(key)
  end
  return table.concat(steps)
end

--- A field of a constructor, such as `fov = 40`.
---@param key any
---@param text string Its value.
---@return string
function literal.field(key, text)
  return ("%s = %s"):format(literal.index(key):gsub("^%.", ""), text)
end

---@param texts string[]
---@return string
function literal.braces(texts)
  return #texts == 0 and "{}" or "{ " .. table.concat(texts, ", ") .. " }"
end

--- These keys come first, in this order, as they do in the manual.
local leading = { "name", "position", "rotation", "yaw", "pitch", "roll" }

---@param value table
---@return any[] keys Those outside its list part.
local function named_keys(value)
  local keys, is_listed = {}, {}
  for _, key in ipairs(leading) do
    keys[#keys + 1], is_listed[key] = value[key] ~= nil and key or nil, true
  end
  for key in retake.pairs(value) do
    local in_list = math.type(key) == "integer" and key >= 1 and key <= #value
    keys[#keys + 1] = not in_list and not is_listed[key] and key or nil
  end
  return keys
end

---@alias retake.viewer.Writer fun(value: any): string Writes an object, an asset or a function.

---@param value table
---@param other? retake.viewer.Writer
---@param depth? integer
---@return string[]
function literal.fields(value, other, depth)
  local texts = {}
  depth = (depth or 0) + 1
  if depth > DEEPEST then
    error("a table holds itself", 0)
  end
  for index = 1, #value do
    texts[index] = literal.of(value[index], other, depth)
  end
  for _, key in ipairs(named_keys(value)) do
    texts[#texts + 1] = literal.field(key, literal.of(value[key], other, depth))
  end
  return texts
end

local has_parts = { vec3 = true, quat = true, color = true }

---@param value any
---@param other? retake.viewer.Writer
---@param depth? integer
---@return string
function literal.of(value, other, depth)
  if type(value) == "number" then
    return literal.number(value)
  elseif type(value) == "string" then
    return quoted(value)
  elseif type(value) == "table" then
    return literal.braces(literal.fields(value, other, depth))
  elseif has_parts[getmetatable(value)] then
    return ("retake.%s(%s)"):format(getmetatable(value),
      table.concat(literal.fields { value:unpack() }, ", "))
  elseif other and type(value) ~= "boolean" and value ~= nil then
    return other(value)
  end
  return tostring(value)
end

--- A new value in the style of the text that it replaces: hexadecimal, `2.0` or single quotes.
---@param value any
---@param old string
---@return string
function literal.in_style_of(value, old)
  local text = literal.of(value)
  local prefix = old:match "^%-?%s*(0[xX])%x+$"
  if prefix and text:find "^%-?%d+$" then
    local digits = (old:find "[a-f]" and "%x" or "%X"):format(math.abs(value))
    return (value < 0 and "-" or "") .. prefix .. digits
  elseif old:find "^%-?%s*%d+%.0*$" and text:find "^%-?%d+$" then
    return text .. ".0"
  elseif old:find "^'" and text:find "^\"[^'\\]*\"$" then
    return "'" .. text:sub(2, -2) .. "'"
  end
  return text
end

--- A call with a field on each line.
---@param callee string
---@param fields string[]
---@return string
function literal.call(callee, fields)
  local lines = { callee .. " {" }
  for index, field in ipairs(fields) do
    lines[index + 1] = "  " .. field .. ","
  end
  return table.concat(lines, "\n") .. "\n}"
end

return literal
