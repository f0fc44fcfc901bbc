--- Turns what a world says is sounding into samples. It compares the world's list with the last
--- one, so it follows a seek, a rewind or a change of speed without being told of them.
local native = require "retake.viewer.native"
local sounds = require "retake.viewer.sounds"

--- A voice that moves more than this many times faster than it should has jumped.
local FASTEST_GLIDE = 4
local ONE_SHOT_SECONDS = 10

---@class retake.viewer.Soundtrack
---@field heard boolean Whether any voice has been mixed.
---@field package world retake.World
---@field package tick integer
---@field package owed number These seconds have passed and are not mixed yet.
---@field package voices retake.viewer.Playing[] These were sounding as the last block ended.
local Soundtrack = {}
Soundtrack.__index = Soundtrack

---@class retake.viewer.Playing: retake.PlayingSound
---@field sound retake.viewer.Sound
---@field is_still? boolean It did not move in the last block.

---@param playing retake.viewer.Playing
local function warn_if_cut_off(playing)
  local source = playing.source
  if source.kind == "sound" and source.duration == ONE_SHOT_SECONDS
    and playing.sound:duration() > playing.to then
    sounds.warn(("sound '%s' lasts %.1f s, and is cut off after %d s: give it a duration")
      :format(playing.file, playing.sound:duration(), ONE_SHOT_SECONDS))
  end
end

---@param world retake.World
---@return retake.viewer.Playing[]
local function listen(world)
  local voices = {}
  for _, playing in ipairs(world:sounds() --[[@as table[] ]]) do
    playing.sound = sounds.get(playing.file)
    if playing.sound then
      warn_if_cut_off(playing)
      voices[#voices + 1] = playing
    end
  end
  return voices
end

---@param world retake.World
---@return retake.viewer.Soundtrack
function Soundtrack.new(world)
  return setmetatable({
    world = world, tick = world.tick, owed = 0, voices = listen(world), heard = false,
  }, Soundtrack)
end

---@param playing retake.viewer.Playing
---@param times number[] These are for the block's beginning and its end, as are the volumes.
---@param volumes number[]
---@return retake.viewer.Voice
local function voice(playing, times, volumes)
  return {
    sound = playing.sound, loop = playing.loop, from = playing.from, to = playing.to,
    first_time = times[1], last_time = times[2],
    first_volume = volumes[1], last_volume = volumes[2],
  }
end

---@param playing retake.viewer.Playing
---@param time number
---@return boolean
local function is_at_an_end(playing, time)
  return time <= playing.from + 1e-6 or time >= playing.to - 1e-6
end

--- A sound keeps its attack where its section begins. Anywhere else it fades in, or it would click.
---@param now retake.viewer.Playing
---@param seconds number
---@return retake.viewer.Voice
local function entering(now, seconds)
  local first = now.time - now.rate * seconds
  return voice(now, { first, now.time },
    { is_at_an_end(now, first) and now.volume or 0, now.volume })
end

---@param before retake.viewer.Playing
---@param seconds number
---@return retake.viewer.Voice
local function leaving(before, seconds)
  local last = before.time + (before.is_still and 0 or before.rate * seconds)
  return voice(before, { before.time, last },
    { before.volume, is_at_an_end(before, last) and before.volume or 0 })
end

---@param before retake.viewer.Playing
---@param now retake.viewer.Playing
---@param seconds number
---@return retake.viewer.Voice? voice It is nil if the voice has jumped, or stands still.
local function continuing(before, now, seconds)
  local moved = math.abs(now.time - before.time)
  now.is_still = moved == 0
  if now.is_still or moved > FASTEST_GLIDE * seconds * math.max(1, math.abs(now.rate)) then
    return nil
  end
  local fades_in = before.is_still and not is_at_an_end(before, before.time)
  local result = voice(now, { before.time, now.time },
    { fades_in and 0 or before.volume, now.volume })
  result.to = math.huge
  return result
end

---@package
---@param seconds number
---@return retake.viewer.Voice[]
function Soundtrack:voices_over(seconds)
  local present, unmatched, voices = listen(self.world), {}, {}
  for _, before in ipairs(self.voices) do
    unmatched[before.source] = unmatched[before.source] or {}
    unmatched[before.source][before.section] = before
  end
  for _, now in ipairs(present) do
    local before = unmatched[now.source] and unmatched[now.source][now.section]
    local joined = before and continuing(before, now, seconds)
    if joined then
      unmatched[now.source][now.section] = nil
    end
    voices[#voices + 1] = joined or not now.is_still and entering(now, seconds) or nil
  end
  for _, before in ipairs(self.voices) do
    if unmatched[before.source][before.section] then
      voices[#voices + 1] = leaving(before, seconds)
    end
  end
  self.voices = present
  -- A voice that stands still would hold the speaker at one sample.
  for index = #voices, 1, -1 do
    if voices[index].first_time == voices[index].last_time then
      table.remove(voices, index)
    end
  end
  return voices
end

--- Sounds move on ticks, and frames do not keep step with those. So a block is as long as the ticks
--- that ran, unless real time has gone another way, as it does in a pause or a replay.
---@package
---@return number seconds
function Soundtrack:next_block_length()
  local tick_length = 1 / self.world.tick_rate
  local ticked = math.abs(self.world.tick - self.tick) * tick_length
  if math.abs(self.owed - ticked) < 2 * tick_length then
    return ticked
  end
  return math.max(0, self.owed)
end

--- Call this after each frame of the world.
---@param seconds number This much real time has passed.
---@return string samples They are stereo floats, and may be none.
function Soundtrack:advance(seconds)
  self.owed = self.owed + seconds
  local count = math.floor(self:next_block_length() * native.sample_rate + 0.5)
  if count == 0 then
    return ""
  end
  local length = count / native.sample_rate
  local voices = self:voices_over(length)
  self.tick, self.owed = self.world.tick, self.owed - length
  self.heard = self.heard or #voices > 0
  return native.mix(count, voices)
end

return Soundtrack
