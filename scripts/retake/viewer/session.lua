--- One world in the viewer, with all that has been played in it. A reload makes another session.
local History = require "retake.viewer.history"
local drive = require "retake.drive"
local script = require "retake.script"

local SMOOTH_RATE = 60

---@class retake.viewer.Session
---@field world retake.World
---@field recorder retake.Recorder The viewer's own, which covers the whole world.
---@field history retake.viewer.History
---@field ghost? retake.viewer.History Of the session before.
---@field definitions retake.viewer.Definitions What its script has defined.
---@field texts retake.viewer.Texts Of the Lua files that its script has loaded.
---@field package tuning retake.viewer.Tuning
---@field package known_take? retake.Take Until another frame runs.
local Session = {}
Session.__index = Session

---@param world retake.World Fresh from its script.
---@param tuning retake.viewer.Tuning
---@param take? retake.Take To replay, to its end.
---@param observe? fun(world: retake.World) It is called before each frame, and at the end.
---@return retake.viewer.Session
function Session.new(world, tuning, take, observe)
  tuning:apply(world)
  local self = setmetatable({
    world = world, tuning = tuning, recorder = world:recorder {}, history = History.new(),
  }, Session)
  local next_frame = drive.frames(world, { input = take, seconds = not take and 0 or nil })
  repeat until not self:run_frame(function()
    if observe then
      observe(world)
    end
    return next_frame()
  end)
  return self
end

---@package
---@param frame fun(): any
---@return any result
function Session:run_frame(frame)
  local from = self.world.tick
  self.known_take = nil
  self.tuning:apply(self.world)
  local result = frame()
  -- A frame of a rewind or a play only shows ticks that have been noted already.
  if result and self.world.tick == self.recorder.last_tick then
    self.history:note(self.world, from)
  end
  return result
end

--- Frames are of a fixed length, so that a slow machine makes the same take as a quick one. A
--- world that interpolates between slow ticks gets several a tick.
---@return number seconds
---@return integer per_tick
function Session:frame_length()
  local world = self.world
  local per_tick = world.interpolate and math.ceil(SMOOTH_RATE / world.tick_rate) or 1
  return 1 / (world.tick_rate * per_tick), per_tick
end

--- Runs one frame, which drops whatever was recorded after this tick.
function Session:step()
  local seconds, per_tick = self:frame_length()
  self:run_frame(function()
    if per_tick > 1 then
      self.world:update(seconds)
    else
      self.world:step()
    end
    return true
  end)
end

--- Goes to the nearest tick that is recorded. Before the first frame there is no picture.
---@param tick number
function Session:seek(tick)
  local recorder = self.recorder
  for _, each in ipairs(self.world:objects "recorder") do
    if each.status ~= "recording" then
      each:resume()
    end
  end
  tick = math.min(recorder.last_tick, math.max(recorder.first_tick + 1, math.floor(tick + 0.5)))
  recorder:seek { tick = tick }
end

---@return retake.Take take
function Session:take()
  self.known_take = self.known_take or script.finish_take(self.recorder)
  return self.known_take
end

return Session
