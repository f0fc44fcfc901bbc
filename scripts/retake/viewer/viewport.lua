--- Between a perspective camera's picture and the world, with no need to draw.
local retake = require "retake"

local vec3 = retake.vec3

--- Seen at a flatter angle than this sine, a level plane turns a pixel into too many metres.
local FLATTEST = 0.15

---@class retake.viewer.Viewport
---@field camera retake.viewer.Camera
---@field area retake.viewer.Rect
---@field package focal_length number In pixels.
local Viewport = {}
Viewport.__index = Viewport

---@param camera retake.viewer.Camera
---@param area retake.viewer.Rect
---@return retake.viewer.Viewport
function Viewport.new(camera, area)
  local focal_length = area.height / 2 / math.tan(math.rad(camera.fov / 2))
  return setmetatable({ camera = camera, area = area, focal_length = focal_length }, Viewport)
end

---@param point retake.Vec3
---@return number? x Nil if the point is behind the camera.
---@return number y
function Viewport:project(point)
  local area, seen = self.area, self.camera.rotation:inverse() * (point - self.camera.position)
  local scale = self.focal_length / -seen.z
  return -seen.z > self.camera.near and area.x + area.width / 2 + seen.x * scale or nil,
    area.y + area.height / 2 - seen.y * scale
end

---@param x number
---@param y number
---@return retake.Vec3 direction
function Viewport:ray(x, y)
  local area = self.area
  local seen = vec3(x - area.x - area.width / 2, area.y + area.height / 2 - y, -self.focal_length)
  return self.camera.rotation * seen:normalized()
end

--- Where a point goes when its picture is dragged to a pixel: level, or else straight up and down.
---@param point retake.Vec3
---@param x number
---@param y number
---@param is_vertical? boolean
---@return retake.Vec3? moved Nil if the pixel is beyond the horizon.
function Viewport:drag(point, x, y, is_vertical)
  local eye, ray = self.camera.position, self:ray(x, y)
  local way = (point - eye):normalized()
  local is_level = not is_vertical and math.abs(way.y) > FLATTEST
  local normal = is_level and vec3(0, 1, 0) or vec3(way.x, 0, way.z)
  local distance = (point - eye):dot(normal) / ray:dot(normal)
  if not (distance > 0 and distance < self.camera.far) then
    return nil
  end
  local hit = eye + ray * distance
  return is_vertical and vec3(point.x, hit.y, point.z) or vec3(hit.x, point.y, hit.z)
end

return Viewport
