--- The values that the viewer gives to options, kept in the shape that the script gave them.
local literal = require "retake.viewer.source.literal"
local retake = require "retake"

local values = {}

local AXES, ANGLES = { "x", "y", "z" }, { "yaw", "pitch", "roll" }

---@type table<table, table>
local originals = setmetatable({}, { __mode = "k" })

--- A shallow copy, which remembers the script's own table.
---@param original table?
---@return table
function values.copy(original)
  local copy = {}
  for key, value in pairs(original or {}) do
    copy[key] = value
  end
  originals[copy] = original and values.original(original)
  return copy
end

---@param copy table
---@return table
function values.original(copy)
  return originals[copy] or copy
end

---@param path any[]
---@param ... any
---@return any[]
function values.extended(path, ...)
  return table.move({ ... }, 1, select("#", ...), #path + 1, { table.unpack(path) })
end

---@param number number
---@param digits? integer Decimal places; 3 is a millimetre.
---@return number
function values.round(number, digits)
  return tonumber(("%." .. (digits or 3) .. "f"):format(number)) + 0.0
end

--- A 32-bit number as its decimal: 0.1, and not 0.100000001490116.
---@param number number
---@return number
function values.tidy(number)
  return tonumber(literal.number(number)) or number
end

--- A point as a list, rounded along the axes on which it has moved.
---@param point retake.Vec3
---@param old retake.Vec3
---@return number[]
function values.point(point, old)
  local parts = {}
  for index, axis in ipairs(AXES) do
    local has_moved = math.abs(point[axis] - old[axis]) >= 5e-4
    parts[index] = has_moved and values.round(point[axis]) or values.tidy(old[axis])
  end
  return parts
end

--- Where a camera with this rotation looks.
---@param rotation retake.Quat
---@param digits? integer
---@return { yaw: number, pitch: number, roll: number }
function values.camera_angles(rotation, digits)
  local angles = {}
  for index, angle in ipairs { (rotation * retake.quat(0, 1, 0, 0)):angles() } do
    angles[ANGLES[index]] = values.round(angle, digits)
  end
  return angles
end

--- Puts parts into a copy of the old table. An unchanged part keeps its digits, and a zero that
--- was left out stays out.
---@param old table?
---@param keys any[]
---@param parts number[]
---@return table
local function with_parts(old, keys, parts)
  local new = values.copy(old)
  for index, part in ipairs(parts) do
    local was = new[keys[index]] or 0
    if string.pack("f", was + 0.0) ~= string.pack("f", part + 0.0) then
      new[keys[index]] = part
    end
  end
  return new
end

--- The new value, written the way the old one was, so that as little text as possible changes.
---@param old any
---@param new any
---@return any
function values.shaped(old, new)
  if type(new) ~= "table" then
    return new
  elseif new.yaw then
    local is_angles = type(old) == "table" and (old.yaw or old.pitch or old.roll)
    return with_parts(is_angles and old or { yaw = new.yaw }, ANGLES,
      { new.yaw, new.pitch or 0, new.roll or 0 })
  elseif type(old) == "table" then
    return with_parts(old, #old > 0 and { 1, 2, 3 } or AXES, new)
  elseif getmetatable(old) == "vec3" then
    return retake.vec3(new[1], new[2], new[3] or 0)
  end
  local is_uniform = new[1] == new[2] and new[1] == (new[3] or new[1])
  return type(old) == "number" and is_uniform and new[1] or new
end

return values
