--- Draws the parts of a sequence's timeline. Every type of track is drawn in the same way.
local literal = require "retake.viewer.source.literal"
local ui = require "retake.viewer.ui"
local waveform = require "retake.viewer.waveform"

local track_painter = {}

local LEAST_GAP = 56 -- Pixels between two numbers on the ruler.

---@param tracks retake.viewer.Tracks
---@param path any[]
---@return boolean
local function is_selected(tracks, path)
  return tracks.selected ~= nil and literal.path(tracks.selected) == literal.path(path)
end

---@param canvas retake.viewer.Canvas
---@param row retake.viewer.Row
---@param x number
---@param y number
---@param tracks retake.viewer.Tracks
function track_painter.name(canvas, row, x, y, tracks)
  local indent = row.kind == "keys" and 12 or 0
  local color = ui.faded(row.kind == "keys" and ui.dim or ui.text, row.muted and 0.4 or 1)
  canvas:text(ui.fit(canvas, row.label, 11, tracks.gutter - 20 - indent), x + indent,
    y + tracks.row_height // 2, 11, color)
end

--- Counts seconds, or frames once a second is wide enough for that.
---@param canvas retake.viewer.Canvas
---@param outline retake.viewer.Outline
---@param tracks retake.viewer.Tracks
function track_painter.ruler(canvas, outline, tracks)
  local area, least = tracks.area, tracks:time_at(LEAST_GAP) - tracks:time_at(0)
  local per_second = least < 0.3 and outline.rate or 1
  local step, rung = 1, 0
  while step < least * per_second do
    step, rung = step * (rung % 3 == 1 and 2.5 or 2), rung + 1
  end
  for count = math.ceil(tracks.first * per_second / step), tracks.last * per_second // step do
    local x = tracks:x_of(count * step / per_second) // 1
    canvas:rect(x, area.y + 10, 1, area.height, ui.well)
    local number = ("%.0f%s"):format(count * step, per_second == 1 and " s" or "f")
    canvas:text(number, x + 4, area.y + 14, 10, ui.dim)
  end
  local ending = math.max(area.x, tracks:x_of(outline.duration))
  canvas:rect(ending, area.y, math.max(0, area.x + area.width - ending), area.height, ui.background)
end

---@param canvas retake.viewer.Canvas
---@param row retake.viewer.Row
---@param section retake.viewer.Section
---@param y number
---@param tracks retake.viewer.Tracks
local function draw_section(canvas, row, section, y, tracks)
  local info, start, stop = section.info, section.start.time, section.stop.time
  local left = math.max(tracks:x_of(start), tracks.area.x)
  local right = math.min(tracks:x_of(stop), tracks.area.x + tracks.area.width)
  local box = ui.rect(left, y + 1, math.max(2, right // 1 - left // 1 - 1), tracks.row_height - 2)
  local color, bottom = ui.color_of(info.name or row.kind), box.y + box.height
  canvas:rect(box.x, box.y, box.width, box.height, ui.faded(color, row.muted and 0.12 or 0.4), 3)
  waveform.draw(canvas, box, info, tracks:time_at(box.x), tracks:time_at(box.x + box.width),
    ui.faded(color, 0.45))
  if info.ease_in > 0 then
    canvas:line(tracks:x_of(start), bottom, tracks:x_of(start + info.ease_in), box.y, 0xFFFFFF70)
  end
  if info.ease_out > 0 then
    canvas:line(tracks:x_of(stop - info.ease_out), box.y, tracks:x_of(stop), bottom, 0xFFFFFF70)
  end
  local x, room = math.max(left, tracks:x_of(tracks.first)) + 5, right
  for _, other in ipairs(row.sections) do
    room = other.start.time > start and math.min(room, tracks:x_of(other.start.time)) or room
  end
  canvas:text(ui.fit(canvas, (info.name or ""):gsub("%s+", " "), 11, room - x - 3), x,
    y + tracks.row_height // 2, 11, ui.text)
  if is_selected(tracks, section.path) then
    ui.outline(canvas, box, ui.text)
  end
end

--- A name has the room up to the next point, so names never pile up.
---@param canvas retake.viewer.Canvas
---@param points retake.viewer.Time[]
---@param middle number
---@param color integer
---@param tracks retake.viewer.Tracks
local function draw_points(canvas, points, middle, color, tracks)
  for _, point in ipairs(points) do
    if point.time >= tracks.first and point.time <= tracks.last then
      local x, room = tracks:x_of(point.time), tracks.area.width
      for _, other in ipairs(point.name and points or {}) do
        room = other.time > point.time and math.min(room, tracks:x_of(other.time) - x - 14) or room
      end
      canvas:line(x - 2.5, middle - 2.5, x + 2.5, middle + 2.5,
        is_selected(tracks, point.path) and ui.text or color, 7)
      canvas:text(ui.fit(canvas, point.name or "", 11, room), x + 8, middle, 11, color)
    end
  end
end

---@param canvas retake.viewer.Canvas
---@param row retake.viewer.Row
---@param y number
---@param tracks retake.viewer.Tracks
function track_painter.row(canvas, row, y, tracks)
  for _, section in ipairs(row.sections) do
    if section.stop.time >= tracks.first and section.start.time <= tracks.last then
      draw_section(canvas, row, section, y, tracks)
    end
  end
  draw_points(canvas, row.points, y + tracks.row_height // 2,
    ui.faded(row.kind == "keys" and ui.blue or ui.accent, row.muted and 0.4 or 1), tracks)
end

---@param canvas retake.viewer.Canvas
---@param markers retake.viewer.Time[]
---@param tracks retake.viewer.Tracks
function track_painter.markers(canvas, markers, tracks)
  local top = tracks:y_of(0)
  for _, marker in ipairs(markers) do
    local x = tracks:x_of(marker.time) // 1
    canvas:rect(x, top + 8, 1, tracks.area.height, ui.faded(ui.ghost, 0.4))
  end
  draw_points(canvas, markers, top + 7, ui.ghost, tracks)
end

return track_painter
