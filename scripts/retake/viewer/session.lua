--- One world in the viewer, with all that has been played in it. A reload makes another session.
local Audit = require "retake.audit"
local History = require "retake.viewer.history"
local Overrides = require "retake.viewer.animator.overrides"
local Transitions = require "retake.viewer.animator.transitions"
local drive = require "retake.drive"
local internal = require("retake.core").internal
local script = require "retake.script"

local SMOOTH_RATE = 60

---@class retake.viewer.Session
---@field world retake.World
---@field recorder retake.Recorder The viewer's own, which covers the whole world.
---@field history retake.viewer.History
---@field transitions retake.viewer.Transitions
---@field overrides retake.viewer.Overrides
---@field ghost? retake.viewer.Session The one before, to compare with.
---@field ghost_last_tick integer After this tick, the ghost had other input or none.
---@field is_spoilt? boolean A sequence's own timeline has taken its world over.
---@field is_closed? boolean
---@field is_sought? boolean Its world is just as it was recorded.
---@field definitions retake.viewer.Definitions What its script has defined.
---@field texts retake.viewer.Texts Of the Lua files that its script has loaded.
---@field package tuning retake.viewer.Tuning
---@field package audit? retake.Audit Of the oldest brain.
---@field package watcher { changes: retake.viewer.StateChange[], before_tick: function }
---@field package is_live boolean Its take has been replayed, so each frame is a new one.
---@field package is_altered? boolean Its world shows overrides that no tick has had yet.
---@field package known_take? retake.Take Until another frame runs.
local Session = {}
Session.__index = Session

---@param world retake.World Fresh from its script.
---@param tuning retake.viewer.Tuning
---@param take? retake.Take To replay, to its end.
---@param observe? fun(world: retake.World) It is called before each frame, and at the end.
---@param overrides? retake.viewer.Overrides Those of the take.
---@return retake.viewer.Session
function Session.new(world, tuning, take, observe, overrides)
  tuning:apply(world)
  local self = setmetatable({
    world = world, tuning = tuning, recorder = world:recorder {}, history = History.new(),
    transitions = Transitions.new(), overrides = overrides or Overrides.new(), ghost_last_tick = 0,
    is_live = false,
  }, Session)
  self.watcher = {
    changes = {}, before_tick = function() self.overrides:run_tick(world, self.is_live) end,
  }
  internal.watch_animators(world, self.watcher)
  local next_frame = drive.frames(world, { input = take, seconds = not take and 0 or nil })
  repeat until not self:run_frame(function()
    if observe then
      observe(world)
    end
    return next_frame()
  end)
  self.is_live = true
  return self
end

--- Keeps another session to compare with, and closes whichever that makes needless.
---@param old retake.viewer.Session The one that this replaces.
---@param ghost? retake.viewer.Session
function Session:succeed(old, ghost)
  self.ghost = ghost and not ghost.is_closed and ghost or ghost and old
  if self.ghost then
    self.ghost_last_tick = self.ghost == old and self.recorder.last_tick or old.ghost_last_tick
  end
  for _, each in ipairs { old, old.ghost } do
    each.ghost = nil
    if each ~= self.ghost then
      each.is_closed = true
      each.world:destroy()
    end
  end
end

---@param frame fun(): any
---@return any result
function Session:run_frame(frame)
  local from = self.world.tick
  self.known_take, self.is_sought, self.watcher.changes = nil, false, {}
  self.tuning:apply(self.world)
  if not (self.audit and self.audit.brain.alive) then
    local brain = self.world:objects("brain")[1]
    self.audit = brain and Audit.start(brain)
  end
  local result = frame()
  -- A frame of a rewind or a play only shows ticks that have been noted already.
  if result and self.world.tick == self.recorder.last_tick then
    self.history:note(self.world, from)
    self.history:note_faults(self.audit, from, self.world.tick)
    self.transitions:note(self.watcher.changes, from, self.world.tick)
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
  self:restore()
  self.ghost_last_tick = math.min(self.ghost_last_tick, self.world.tick)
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
  self.is_sought, self.is_altered = true, false
end

--- Takes back what `show_overrides` did, since a replay would not have it.
---@package
function Session:restore()
  if self.is_altered then
    self:seek(self.world.tick)
  end
end

--- In a pause, shows the pose that the overridden parameters give. It lasts until time moves.
function Session:show_overrides()
  self:seek(self.world.tick)
  Overrides.apply(self.world, self.overrides.present)
  self.is_sought, self.is_altered = false, true
end

---@return retake.Take take
function Session:take()
  self:restore()
  self.known_take = self.known_take or script.finish_take(self.recorder)
  return self.known_take
end

return Session
