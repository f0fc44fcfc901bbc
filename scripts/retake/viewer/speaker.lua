--- Plays the window's world on the sound device, which it opens when there is first a sound.
local Soundtrack = require "retake.viewer.soundtrack"
local native = require "retake.viewer.native"
local sounds = require "retake.viewer.sounds"

--- The device plays this many seconds behind the picture, so that an uneven frame leaves no gap.
local CUSHION = 0.05
local LONGEST_QUEUE = 0.5

---@class retake.viewer.Speaker
---@field package device? retake.viewer.SoundDevice|false It is false if there is none.
---@field package world? retake.World
---@field package soundtrack? retake.viewer.Soundtrack
local Speaker = {}
Speaker.__index = Speaker

---@param on_warning fun(text: string)
---@return retake.viewer.Speaker
function Speaker.new(on_warning)
  sounds.on_warning = on_warning
  return setmetatable({}, Speaker)
end

---@package
---@param samples string
function Speaker:play(samples)
  if self.device == nil then
    local device, reason = native.open_speaker()
    self.device = device or false
    if not device then
      sounds.warn("there is no sound device, so nothing will be heard: " .. reason)
    end
  end
  local device = self.device
  if not device or samples == "" or device:queued() > LONGEST_QUEUE then
    return
  elseif device:queued() == 0 then
    device:queue(native.mix(math.floor(CUSHION * native.sample_rate), {}))
  end
  device:queue(samples)
end

--- Call this once for each frame of the window.
---@param world retake.World? It is nil while nothing is playing.
---@param seconds number This much real time has passed.
function Speaker:follow(world, seconds)
  if world ~= self.world then
    self.world, self.soundtrack = world, world and Soundtrack.new(world)
  elseif self.soundtrack then
    local samples = self.soundtrack:advance(math.min(seconds, LONGEST_QUEUE))
    if self.soundtrack.heard then
      self:play(samples)
    end
  end
end

return Speaker
