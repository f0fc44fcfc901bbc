--- What a page holds, as one string of bytes. Names and contents may be any bytes at all.
local retake = require "retake"

local bundle = {}

---@class retake.page.Scene
---@field path string Of its script or its model.
---@field arguments string[]
---@field scripts string[] The Lua files that the editor shows.
---@field take? string The path of the take that it starts with.
---@field title string
---@field summary string
---@field poster? string A JPEG, for a gallery.

---@class retake.page.Bundle
---@field scenes retake.page.Scene[]
---@field files table<string, string> By the path that the script asks for.
---@field search string[] The templates of `package.path` by which its modules were found.

---@param value table|string|integer
---@param pieces string[]
local function put(value, pieces)
  if type(value) == "string" then
    pieces[#pieces + 1] = string.pack("<c1s4", "s", value)
  elseif type(value) == "number" then
    pieces[#pieces + 1] = string.pack("<c1i4", "i", value)
  else
    pieces[#pieces + 1] = "{"
    for key, item in retake.pairs(value --[[@as table]]) do
      put(key, pieces)
      put(item, pieces)
    end
    pieces[#pieces + 1] = "}"
  end
end

---@param bytes string
---@param at integer
---@return any value
---@return integer after
local function get(bytes, at)
  local tag = bytes:sub(at, at)
  if tag ~= "{" then
    return string.unpack(tag == "s" and "<s4" or "<i4", bytes, at + 1)
  end
  local value = {}
  at = at + 1
  while bytes:sub(at, at) ~= "}" do
    local key, after = get(bytes, at)
    value[key], at = get(bytes, after)
  end
  return value, at + 1
end

---@param contents retake.page.Bundle
---@return string bytes
function bundle.pack(contents)
  local pieces = {}
  put(contents, pieces)
  return table.concat(pieces)
end

---@param bytes string
---@return retake.page.Bundle
function bundle.unpack(bytes)
  return (get(bytes, 1))
end

return bundle
