--- Shows any moment of a sequence, whether or not it has played. It pauses the world and seeks a
--- sequencer, which spoils that world. So it keeps the take, from which the next world is built.
local Definitions = require "retake.viewer.edit.definitions"
local outline = require "retake.viewer.edit.outline"
local space = require "retake.viewer.edit.space"

local LOWEST_PRIORITY = -1e9

---@class retake.viewer.Preview
---@field key string The sequence's.
---@field time number
---@field take retake.Take
---@field tick integer Where the take was left.
---@field failure? string Why the sequence cannot be shown.
---@field package sequencer? retake.Sequencer
local Preview = {}
Preview.__index = Preview

---@param session retake.viewer.Session
---@return retake.viewer.Definition[]
function Preview.sequences(session)
  return session.definitions:made_by "sequence"
end

--- A sequence that is playing is the likeliest to be wanted, and then one that has a sequencer.
---@param session retake.viewer.Session
---@return retake.viewer.Preview? preview Nil if the script has no sequence.
function Preview.open(session)
  local sequences = Preview.sequences(session)
  local chosen, time, is_playing = sequences[#sequences], 0, false
  for _, sequencer in ipairs(session.world:objects "sequencer") do
    local definition = Definitions.of(sequencer.sequence)
    if definition and not is_playing then
      is_playing = sequencer.status ~= "stopped"
      chosen, time = definition, is_playing and sequencer.time or 0
    end
  end
  return chosen and chosen.key and setmetatable({
    key = chosen.key, time = time, tick = session.world.tick,
  }, Preview) or nil
end

--- A script that was saved meanwhile may have lost the sequence, and then another stands in.
---@param session retake.viewer.Session
---@return retake.viewer.Definition?
function Preview:definition(session)
  return session.definitions.by_key[self.key] or Preview.sequences(session)[1]
end

---@param session retake.viewer.Session
---@param step integer
function Preview:choose(session, step)
  local sequences, shown = Preview.sequences(session), self:definition(session)
  for index, definition in ipairs(sequences) do
    if definition == shown then
      self.key, self.time = sequences[(index - 1 + step) % #sequences + 1].key or self.key, 0
    end
  end
end

--- With no sequencer of the script's, the targets that do not exist yet are left out.
---@param world retake.World
---@param sequence retake.Sequence
---@return retake.Sequencer
local function stand_in(world, sequence)
  local bindings = {}
  for _, track in ipairs(sequence.tracks) do
    local is_spawned = track.kind == "spawnable"
    if track.target then
      bindings[track.target] = not is_spawned and { optional = true } or nil
    end
  end
  return world:sequencer { sequence = sequence, bindings = bindings }
end

--- The time of the outer sequence at which one inside it is at this time.
---@param outer retake.Sequence
---@param inner retake.Sequence
---@param time number
---@return number
local function outer_time(outer, inner, time)
  local steps = assert(space.nesting(outer, inner))
  for index = #steps, 1, -1 do
    local step = steps[index]
    local info = step.info
    local given = Definitions.at(step.sequence, { "tracks", step.track, step.section }) or {}
    local options = assert(Definitions.of(info.sequence)).current or {}
    local offset = outline.seconds_of(options, given.offset or 0)
    time = info.start + (time - offset) / (given.rate or 1)
    time = math.max(info.start, math.min(info.stop, time))
  end
  return time
end

---@package
---@param world retake.World
---@param sequence retake.Sequence
---@param is_playing boolean
function Preview:pose(world, sequence, is_playing)
  if not (self.sequencer and self.sequencer.alive and self.sequencer.world == world) then
    self.sequencer = space.player_of(world, sequence) or stand_in(world, sequence)
  end
  local sequencer = assert(self.sequencer)
  sequencer:seek(outer_time(sequencer.sequence, sequence, self.time))
  if is_playing then
    sequencer:play()
  else
    sequencer:pause()
  end
end

--- Takes over a session's world. Call it once for each, before `show`.
---@param session retake.viewer.Session
function Preview:enter(session)
  local world = session.world
  self.take, session.is_spoilt = session:take(), true
  world.paused, world.interpolate, self.sequencer = true, false, nil
  for _, brain in ipairs(world:objects "brain") do
    brain.update, brain.blend_update = "late", "late"
  end
end

--- A disabled vcam is not placed until it goes live, but a director wants to see every shot. So
--- each runs for one frame, at a priority that keeps it off the screen.
---@param world retake.World
local function place_disabled_vcams(world)
  local priorities = {}
  for _, vcam in ipairs(world:objects "vcam") do
    if not vcam.enabled then
      priorities[vcam], vcam.priority = vcam.priority, LOWEST_PRIORITY
      vcam.enabled = true
      vcam:snap()
    end
  end
  local _ <close> = setmetatable({}, { __close = function()
    for vcam, priority in pairs(priorities) do
      if vcam.alive then
        vcam.enabled, vcam.priority = false, priority
      end
    end
  end })
  if next(priorities) then
    world:update(0)
  end
end

--- Cameras are snapped, so that a moment looks the same from whichever side it is reached.
---@param session retake.viewer.Session
---@param time number
---@param is_playing? boolean
function Preview:show(session, time, is_playing)
  local definition, world = self:definition(session), session.world
  if not definition then
    self.failure = "the script has no sequence"
    return
  end
  self.time = math.max(0, math.min(outline.of(definition).duration, time))
  local shown, failure = pcall(function()
    self:pose(world, definition.made, is_playing == true)
    place_disabled_vcams(world)
    for _, vcam in ipairs(world:objects "vcam") do
      vcam:snap()
    end
    world:update(0)
  end)
  self.failure = not shown and tostring(failure):gsub("^%S+%.lua:%d+: ", "") or nil
end

return Preview
