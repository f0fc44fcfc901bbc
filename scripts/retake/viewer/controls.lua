--- Turns keys, the mouse and gamepads into a world's input actions.
local retake = require "retake"

local STICK_DEAD_ZONE = 0.15
local DEGREES_A_PIXEL = 0.2

--- A letter after "@" is the key in that position on a US keyboard, whatever is printed on it.
local stock = {
  move = { left = "@a", right = "@d", forward = "@w", back = "@s" },
  look = { left = "left", right = "right", forward = "up", back = "down" },
  jump = { "space", "pad_a" },
  fire = { "mouse_left", "@f", "pad_righttrigger" },
  rewind = { "@r", "pad_leftshoulder" },
}
local sticks = { move = "pad_left", look = "pad_right" }

---@class retake.viewer.Controls
---@field bindings table<string, table> By action: the stock ones, and the script's over them.
---@field package values table<string, number> By control.
---@field package tapped table<string, number> What went down since the last frame.
---@field package travel retake.Vec3 The mouse's, in degrees.
---@field package wheel number
local Controls = {}
Controls.__index = Controls

---@return retake.viewer.Controls
function Controls.new()
  return setmetatable({
    bindings = stock, values = {}, tapped = {}, travel = retake.vec3(), wheel = 0,
  }, Controls)
end

---@param bound table<string, table> The script's.
function Controls:rebind(bound)
  self.bindings = {}
  for _, bindings in ipairs { stock, bound } do
    for action, controls in pairs(bindings) do
      self.bindings[action] = controls
    end
  end
end

---@param control string
---@return boolean
function Controls:is_bound(control)
  for _, controls in pairs(self.bindings) do
    for _, each in pairs(controls) do
      if each == control then
        return true
      end
    end
  end
  return false
end

---@param event retake.viewer.Event
function Controls:notice(event)
  if event.control == "mouse" then
    self.travel = self.travel + retake.vec3(event.dx, -event.dy, 0) * DEGREES_A_PIXEL
  elseif event.control == "wheel" then
    self.wheel = self.wheel + event.value
  else
    local value = math.abs(event.value) < STICK_DEAD_ZONE and 0 or event.value
    for _, control in ipairs { event.control, event.position and "@" .. event.position } do
      self.values[control] = value
      if value == 1 and not event.repeated then
        self.tapped[control] = value
      end
    end
  end
end

--- Drops what has happened since the last frame, and keeps what is still held.
function Controls:forget()
  self.tapped, self.travel, self.wheel = {}, retake.vec3(), 0
end

--- A tap that is over between two frames still lasts for one.
---@package
---@param control string?
---@return number
function Controls:value(control)
  return self.tapped[control] or self.values[control] or 0
end

---@package
---@param keys table<string, string>
---@param stick? string
---@return number right
---@return number forward
function Controls:axis(keys, stick)
  local x = self:value(keys.right) - self:value(keys.left) + self:value(stick and stick .. "x")
  local y = self:value(keys.forward) - self:value(keys.back) - self:value(stick and stick .. "y")
  local length = math.max(1, math.sqrt(x * x + y * y))
  return x / length, y / length
end

--- Call it before each frame.
---@param input retake.Input The world's.
function Controls:feed(input)
  for action, controls in retake.pairs(self.bindings) do
    local value = 0
    for _, control in ipairs(controls) do
      if control == "wheel" and self.wheel ~= 0 then
        input:add(action, self.wheel)
      elseif math.abs(self:value(control)) > math.abs(value) then
        value = self:value(control)
      end
    end
    if #controls > 0 then
      input:set(action, value)
    else
      local right, forward = self:axis(controls, sticks[action])
      input:set(action, retake.vec3(right, 0, forward))
    end
  end
  if self.travel:length() > 0 then
    input:add("look", self.travel)
  end
  self:forget()
end

return Controls
