--- Draws the waveform of an audio section, for a timeline.
local sounds = require "retake.viewer.sounds"

local waveform = {}

--- The loudest sample between two times of a file that may repeat.
---@param sound retake.viewer.Sound
---@param first number
---@param last number
---@param loop boolean
---@return number
local function peak(sound, first, last, loop)
  local duration = sound:duration()
  if not loop or duration == 0 then
    return sound:peak(first, last)
  end
  local laps = first // duration * duration
  first, last = first - laps, last - laps
  return math.max(sound:peak(first, last), sound:peak(0, last - duration))
end

--- It draws nothing for a section that has no sound.
---@param canvas retake.viewer.Canvas
---@param area retake.viewer.Rect
---@param section table This is a row of a track's `sections`.
---@param from number The area's left edge is this time of the section's own sequence.
---@param to number Its right edge is this time.
---@param color integer
function waveform.draw(canvas, area, section, from, to, color)
  local sound = section.file and sounds.get(section.file)
  if not sound then
    return
  end
  ---@param column integer
  ---@return number
  local function file_time(column)
    local time = from + (to - from) * column / area.width
    time = math.max(section.start, math.min(section.stop, time))
    return section.offset + (time - section.start) * section.rate
  end
  for column = 0, math.floor(area.width) - 1 do
    local loudest = peak(sound, file_time(column), file_time(column + 1), section.loop)
    if loudest > 0 then
      local height = math.max(1, math.min(1, loudest) * area.height)
      canvas:rect(area.x + column, area.y + (area.height - height) / 2, 1, height, color)
    end
  end
end

return waveform
