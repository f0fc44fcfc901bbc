--- What a drag on a sequence's timeline does to the times in its options.
local Definitions = require "retake.viewer.edit.definitions"
local literal = require "retake.viewer.source.literal"
local outlines = require "retake.viewer.edit.outline"
local retake = require "retake"
local values = require "retake.viewer.edit.values"

local retime = {}

--- The core takes a time within a microsecond of a frame for that frame.
local DIGITS, SAME_TIME = 6, 1e-6

--- Times that move together. The first is the one under the mouse.
---@class retake.viewer.Grip
---@field times retake.viewer.Time[]
---@field low number How far the first may go.
---@field high number
---@field trimmed? retake.viewer.Section It loses or gains its beginning.

--- A time in the notation that the script used for it: seconds, frames or a timecode.
---@param outline retake.viewer.Outline
---@param old any
---@param seconds number
---@return number|string
local function notated(outline, old, seconds)
  local frame = values.round(seconds * outline.rate)
  if type(old) ~= "string" then
    return values.round(seconds, DIGITS)
  elseif old:find "[:;]" and frame % 1 == 0 then
    return retake.timecode(frame // 1 | 0, outline.options.rate or 30, old:find ";" ~= nil)
  end
  return old:find "s$" and literal.number(values.round(seconds, DIGITS)) .. "s"
    or literal.number(frame) .. "f"
end

--- A time that names a marker stays tied to it, so it is the marker that moves.
---@param outline retake.viewer.Outline
---@param path any[]
---@return any[]
local function written_at(outline, path)
  local given = Definitions.at(outline.options, path)
  for _, marker in ipairs(outline.markers) do
    if marker.name == given then
      return marker.path
    end
  end
  return path
end

---@param outline retake.viewer.Outline
---@return number
local function latest(outline)
  return outline.options.duration and outline.duration or math.huge
end

--- A key, an event or a marker.
---@param outline retake.viewer.Outline
---@param point retake.viewer.Time
---@return retake.viewer.Grip
function retime.point(outline, point)
  local frame = 1 / outline.rate
  return {
    times = { point }, low = point.low and point.low + frame or 0,
    high = point.high and point.high - frame or latest(outline),
  }
end

--- A whole section, with its keys. One that simply spans the sequence goes on doing so.
---@param outline retake.viewer.Outline
---@param section retake.viewer.Section
---@return retake.viewer.Grip
function retime.section(outline, section)
  local moves_ends = section.has_bounds or not section.keys[1]
  local times = moves_ends and { section.start, section.stop } or {}
  table.move(section.keys, 1, #section.keys, #times + 1, times)
  local first, last = math.huge, 0
  for _, each in ipairs(times) do
    first, last = math.min(first, each.time), math.max(last, each.time)
  end
  local held = times[1].time
  return { times = times, low = held - first, high = latest(outline) - (last - held) }
end

--- One end of a section. With `row`, a neighbour that meets it there follows, so a cut stays a cut.
---@param outline retake.viewer.Outline
---@param section retake.viewer.Section
---@param side "start"|"stop"
---@param row? retake.viewer.Row
---@return retake.viewer.Grip
function retime.edge(outline, section, side, row)
  local grip = { times = {}, low = 0, high = latest(outline) }
  ---@param each retake.viewer.Section
  ---@param its_side string
  local function take(each, its_side)
    table.insert(grip.times, each[its_side])
    if its_side == "start" then
      grip.trimmed = each.has_offset and each or nil
      grip.high = math.min(grip.high, each.stop.time - 1 / outline.rate)
    else
      grip.low = math.max(grip.low, each.start.time + 1 / outline.rate)
    end
  end
  take(section, side)
  local facing = side == "start" and "stop" or "start"
  for _, other in ipairs(row and row.sections or {}) do
    if other ~= section and math.abs(other[facing].time - section[side].time) < SAME_TIME then
      take(other, facing)
    end
  end
  return grip
end

--- The nearest frame, unless the time is within `reach` of a marker or the end of another section.
---@param outline retake.viewer.Outline
---@param grip retake.viewer.Grip
---@param time number
---@param reach number
---@return number
function retime.snap(outline, grip, time, reach)
  local snapped, held = math.floor(time * outline.rate + 0.5) / outline.rate, grip.times[1].time
  ---@param magnet retake.viewer.Time
  local function attract(magnet)
    local distance = math.abs(magnet.time - time)
    if distance < reach and math.abs(magnet.time - held) > SAME_TIME then
      snapped, reach = magnet.time, distance
    end
  end
  for _, marker in ipairs(outline.markers) do
    attract(marker)
  end
  for _, row in ipairs(outline.rows) do
    for _, section in ipairs(row.sections) do
      attract(section.start)
      attract(section.stop)
    end
  end
  return snapped
end

--- What is left of a trimmed clip or sound plays when it did, so a line stays in step.
---@param outline retake.viewer.Outline
---@param section retake.viewer.Section
---@param shift number
---@return retake.viewer.Revision?
local function trimmed_offset(outline, section, shift)
  local given = Definitions.at(outline.options, section.path)
  local inner, rate = Definitions.of(section.info.sequence), given.rate or 1
  if rate <= 0 then
    return nil
  end
  -- An offset into a sub-sequence is a time of that one, with its frames and markers.
  local clock = inner and outlines.of(inner) or outline
  local old = outlines.seconds_of(clock.options, given.offset or 0)
  local offset = math.max(math.min(0, old), old + shift * rate)
  return {
    path = values.extended(section.path, "offset"),
    value = math.abs(offset - old) >= SAME_TIME and notated(clock, given.offset, offset)
      or given.offset,
  }
end

--- The options that put the grip at that time, or as near as it may go.
---@param outline retake.viewer.Outline
---@param grip retake.viewer.Grip
---@param time number
---@return retake.viewer.Revision[]
function retime.move(outline, grip, time)
  local held, revisions = grip.times[1].time, {}
  local shift = math.max(math.min(grip.low, held), math.min(math.max(grip.high, held), time)) - held
  for index, each in ipairs(grip.times) do
    local path = written_at(outline, each.path)
    local old = Definitions.at(outline.options, path)
    revisions[index] = { path = path, value = old }
    if math.abs(shift) >= SAME_TIME then
      revisions[index].value = notated(outline, old, each.time + shift)
    end
  end
  revisions[#revisions + 1] = grip.trimmed and trimmed_offset(outline, grip.trimmed, shift)
  return revisions
end

return retime
