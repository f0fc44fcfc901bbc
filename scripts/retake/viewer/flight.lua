--- The director's camera. It orbits what the brain shows until it is flown, and then stays put.
local cameras = require "retake.viewer.cameras"
local retake = require "retake"

local vec3 = retake.vec3

local DEGREES_A_PIXEL = 0.3
local BRISK = 4 -- Times as fast, with Shift.

--- By the key's position, in the camera's own axes. Q and E go along the world's vertical.
local directions = { w = vec3(0, 0, -1), s = vec3(0, 0, 1), a = vec3(-1, 0, 0), d = vec3(1, 0, 0) }
local lifts = { q = vec3(0, -1, 0), e = vec3(0, 1, 0) }

---@class retake.viewer.Flight
---@field is_following boolean
---@field package yaw number
---@field package pitch number
---@field package pivot retake.Vec3
---@field package distance? number
---@field package fov? number That of a vcam that it has looked through.
---@field package held table<string, boolean> By the key's position.
local Flight = {}
Flight.__index = Flight

---@return retake.viewer.Flight
function Flight.new()
  return setmetatable({ yaw = -60, pitch = -28, pivot = vec3(), is_following = true, held = {} },
    Flight)
end

--- Call it before each picture.
---@param middle retake.Vec3
---@param reach number The scene's scale.
function Flight:follow(middle, reach)
  self.pivot = self.is_following and middle or self.pivot
  self.distance = self.distance or (4 * reach)
end

---@return retake.viewer.Camera
function Flight:camera()
  local camera = cameras.orbit(self.pivot, self.distance or 16, self.yaw, self.pitch)
  camera.fov = self.fov or camera.fov
  return camera
end

---@param dx number Pixels.
---@param dy number
function Flight:orbit(dx, dy)
  self.yaw = self.yaw - DEGREES_A_PIXEL * dx
  self.pitch = math.max(-89, math.min(89, self.pitch - DEGREES_A_PIXEL * dy))
end

---@package
---@param way retake.Vec3
function Flight:move(way)
  self.pivot, self.is_following = self.pivot + way, false
end

--- Turns the camera where it stands.
---@param dx number
---@param dy number
function Flight:look(dx, dy)
  local eye = self:camera().position
  self:orbit(dx / 2, dy / 2)
  self:move(eye - self:camera().position)
end

---@param dx number
---@param dy number
function Flight:pan(dx, dy)
  self:move(self:camera().rotation * vec3(-dx, dy, 0) * ((self.distance or 0) / 900))
end

---@param clicks number
function Flight:dolly(clicks)
  self.distance = self.distance and math.max(0.01, math.min(1e6, self.distance * 0.88 ^ clicks))
end

--- Goes to a vcam's place and lens, without its roll.
---@param state retake.viewer.Camera
function Flight:look_through(state)
  self.yaw, self.pitch = (state.rotation * retake.quat(0, 1, 0, 0)):angles()
  self.distance = state.subject and math.max(0.5, state.position:distance(state.subject)) or 5
  self.fov = state.fov
  self:move(state.position - self:camera().position)
end

--- Notes a key that flies, which it takes only while the right button is down.
---@param event retake.viewer.Event
---@param is_flying boolean
---@return boolean taken
function Flight:steer(event, is_flying)
  local key = event.position
  if not key or not (directions[key] or lifts[key]) then
    return false
  end
  self.held[key] = event.value == 1
  return is_flying and event.value == 1
end

--- It covers half the way to its pivot in a second, so the wheel also sets its speed.
---@param seconds number
---@param is_brisk boolean
function Flight:fly(seconds, is_brisk)
  local way, rotation = vec3(), self:camera().rotation
  for key, is_held in pairs(self.held) do
    way = is_held and way + (lifts[key] or rotation * directions[key]) or way
  end
  if seconds > 0 and way:length() > 0 then
    self:move(way:normalized() * ((self.distance or 0) / 2 * seconds * (is_brisk and BRISK or 1)))
  end
end

return Flight
