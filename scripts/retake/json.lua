--- Writes plain values as JSON, with keys in order.
local retake = require "retake"

local json = {}

---@param text string
---@return string
local function quoted(text)
  if not utf8.len(text) then
    text = text:gsub("[\128-\255]", "?")
  end
  return '"' .. text:gsub('[%c"\\]', function(c)
    return c:find "%c" and ("\\u%04x"):format(c:byte()) or "\\" .. c
  end) .. '"'
end

--- An empty table is a list, and a number that is not finite is null.
---@param value any
---@param indent? string
---@return string
function json.encode(value, indent)
  if type(value) == "number" then
    local format = math.type(value) == "integer" and "%d" or "%.9g"
    return value - value == 0 and format:format(value) or "null"
  elseif type(value) == "boolean" then
    return tostring(value)
  elseif type(value) ~= "table" then
    return quoted(tostring(value))
  elseif pairs(value)(value) == nil then
    return "[]"
  end
  indent = indent or "\n"
  local inner, is_list, items = indent .. "  ", value[1] ~= nil, {}
  for key, item in (is_list and ipairs or retake.pairs)(value) do
    items[#items + 1] = (is_list and "" or quoted(key) .. ": ") .. json.encode(item, inner)
  end
  local body = inner .. table.concat(items, "," .. inner) .. indent
  return is_list and "[" .. body .. "]" or "{" .. body .. "}"
end

return json
