--- A number in a world, named by a path such as "chase.body.damping" or "chase.body.offset.y".
local internal = require("retake.core").internal
local retake = require "retake"

---@class retake.tune.Setting
---@field path string
---@field package name string Of the object.
---@field package keys (string|integer)[]
---@field package object any
local Setting = {}
Setting.__index = Setting

---@param text string
---@return (string|integer)[]
local function split_keys(text)
  local keys = {}
  for key in text:gsub("%[(%d+)%]", ".%1"):gmatch "[^.]+" do
    keys[#keys + 1] = math.tointeger(key) or key
  end
  return keys
end

--- An object's name may have dots in it too, so each dot is tried in turn.
---@param world retake.World
---@param path string
---@return retake.tune.Setting? setting Nil if the world has no such object yet.
function Setting.find(world, path)
  for dot in path:gmatch "()%." do
    local name = path:sub(1, dot - 1)
    local object = world:find(name, "vcam") or world:find(name)
    if object then
      local keys = split_keys(path:sub(dot + 1))
      return setmetatable({ path = path, name = name, object = object, keys = keys }, Setting)
    end
  end
  return nil
end

---@param world retake.World
---@param path string
---@return string message
function Setting.missing(world, path)
  local names = {}
  for _, vcam in ipairs(world:objects "vcam") do
    names[vcam.name or vcam] = vcam.name and true
  end
  return ("%s: %s"):format(path, internal.unknown("object", path:match "^[^.]*", names))
end

--- A vector is a value, so one of its components is set by replacing it whole.
---@package
---@return any holder
---@return string|integer key
---@return string? component
function Setting:locate()
  local holder, keys = self.object, self.keys
  for index = 1, #keys - 1 do
    local inner = holder[keys[index]]
    if index == #keys - 1 and getmetatable(inner) == "vec3" then
      return holder, keys[index], keys[#keys] --[[@as string]]
    elseif type(inner) ~= "userdata" and type(inner) ~= "table" then
      error(("%s: '%s' is %s"):format(self.path, keys[index], inner), 0)
    end
    holder = inner
  end
  return holder, keys[#keys]
end

--- The mean of its components, for a vector that one number stands for.
---@return number
function Setting:get()
  local holder, key, component = self:locate()
  local value = component and holder[key][component] or holder[key]
  if getmetatable(value) == "vec3" then
    return (value.x + value.y + value.z) / 3
  end
  return type(value) == "number" and value
    or error(("%s: expected a number there, got %s"):format(self.path, value), 0)
end

---@param value number
function Setting:set(value)
  local holder, key, component = self:locate()
  if component then
    local old = holder[key]
    local parts = { x = old.x, y = old.y, z = old.z }
    parts[component] = old[component] and value
    holder[key] = retake.vec3(parts.x, parts.y, parts.z)
  else
    holder[key] = value
  end
end

--- The statement that gives it its present value.
---@return string
function Setting:as_lua()
  local holder, key, component = self:locate()
  -- An older object of another kind may have the vcam's name.
  local is_first = self.object.world:find(self.name) == self.object
  local target = (is_first and "world:find(%q)" or 'world:find(%q, "vcam")'):format(self.name)
  for index = 1, #self.keys - (component and 1 or 0) do
    local each = self.keys[index]
    target = target .. (type(each) == "number" and "[%d]" or ".%s"):format(each)
  end
  local vector = holder[key]
  return component and ("%s = { %.6g, %.6g, %.6g }"):format(target, vector.x, vector.y, vector.z)
    or ("%s = %.6g"):format(target, self:get())
end

return Setting
