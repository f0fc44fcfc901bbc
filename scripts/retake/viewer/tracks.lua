--- A sequence's own timeline: all its tracks, sections, keys and markers, to scrub and to drag.
local Definitions = require "retake.viewer.edit.definitions"
local outline = require "retake.viewer.edit.outline"
local retime = require "retake.viewer.edit.retime"
local track_painter = require "retake.viewer.track_painter"
local ui = require "retake.viewer.ui"

local GUTTER, MARGIN, HEADER, MARKERS, ROW = 150, 12, 24, 16, 18
local REACH, CLICK = 5, 2 -- Pixels.
local LARGEST_SHARE = 0.45 -- Of the window's height.
local FEWEST_FRAMES = 8 -- That it zooms in to.

---@class retake.viewer.Tracks: retake.viewer.Pane
---@field first number The times at its two ends.
---@field last number
---@field selected? any[] The path of the section or the time that was last pressed.
---@field package key? string Of the sequence that those times were chosen for.
---@field package scroll integer How many rows are hidden above.
local Tracks = { side = "bottom", row_height = ROW, gutter = GUTTER }
Tracks.__index = Tracks

---@return retake.viewer.Tracks
function Tracks.new()
  return setmetatable({ first = 0, last = 1, scroll = 0 }, Tracks)
end

---@param app retake.viewer.App
---@return retake.viewer.Outline
---@return retake.viewer.Definition
local function shown_by(app)
  local definition = assert(assert(app.preview):definition(assert(app.session)))
  return outline.of(definition), definition
end

---@param app retake.viewer.App
---@return boolean
function Tracks.is_shown(_, app)
  return app.preview ~= nil and app.preview:definition(assert(app.session)) ~= nil
end

---@param app retake.viewer.App
---@param room retake.viewer.Rect
---@return number
function Tracks:size(app, room)
  local shown, definition = shown_by(app)
  if self.key ~= definition.key then
    self.key, self.scroll, self.selected = definition.key, 0, nil
    self.first, self.last = 0, math.max(shown.duration, 1) * 1.02
  end
  local most_rows = math.max(1, (room.height * LARGEST_SHARE - HEADER - MARKERS) // ROW)
  return HEADER + MARKERS + ROW * math.min(#shown.rows, most_rows) + 4
end

---@param time number
---@return number x
function Tracks:x_of(time)
  local width = self.area.width - GUTTER - MARGIN
  return self.area.x + GUTTER + width * (time - self.first) / (self.last - self.first)
end

---@param x number
---@return number time
function Tracks:time_at(x)
  local width = self.area.width - GUTTER - MARGIN
  return self.first + (self.last - self.first) * (x - self.area.x - GUTTER) / width
end

---@param row integer 0 is that of the markers.
---@return number top
function Tracks:y_of(row)
  return self.area.y + HEADER + (row == 0 and 0 or MARKERS + (row - 1 - self.scroll) * ROW)
end

--- What is at a pixel. An end of a section is found from inside that section first.
---@package
---@param shown retake.viewer.Outline
---@param at { x: number, y: number, shift?: boolean }
---@return retake.viewer.Grip?
---@return retake.viewer.Section?
function Tracks:grip_at(shown, at)
  local below = at.y - self.area.y - HEADER - MARKERS
  local row = below >= 0 and shown.rows[below // ROW + 1 + self.scroll]
    or below < 0 and below >= -MARKERS and { points = shown.markers, sections = {} }
  if not row or at.x < self.area.x + GUTTER - REACH then
    return nil
  end
  local grip, found, nearest = nil, nil, REACH + 1
  for _, point in ipairs(row.points) do
    local distance = math.abs(self:x_of(point.time) - at.x)
    if distance < nearest then
      grip, nearest = retime.point(shown, point), distance
    end
  end
  for _, section in ipairs(row.sections) do
    local left, right = self:x_of(section.start.time), self:x_of(section.stop.time)
    local is_inside = at.x >= left and at.x < right
    local side = at.x < (left + right) / 2 and "start" or "stop"
    local distance = math.abs(self:x_of(section[side].time) - at.x)
    local rank = distance + (is_inside and 0 or 0.5)
    if distance <= math.min(REACH, (right - left) / 3 + 1) and rank < nearest then
      grip = retime.edge(shown, section, side, not at.shift and row or nil)
      found, nearest = section, rank
    elseif is_inside and nearest > REACH then
      grip, found = retime.section(shown, section), section
    end
  end
  return grip, found
end

---@param app retake.viewer.App
---@param press retake.viewer.Event
---@return retake.viewer.Drag?
function Tracks:press(app, press)
  local shown, definition = shown_by(app)
  local grip, section = self:grip_at(shown, press)
  if press.control ~= "mouse_left" then
    return function(event) self:pan(self:time_at(0) - self:time_at(event.dx or 0)) end
  elseif press.x < self.area.x + GUTTER - REACH then
    return nil
  elseif not grip then
    return function(event)
      app:scrub(math.floor(self:time_at(event.x) * shown.rate + 0.5) / shown.rate)
    end
  end
  local key, has_moved = assert(definition.key), false
  local offset = grip.times[1].time - self:time_at(press.x)
  self.selected = section and section.path or grip.times[1].path
  return function(event)
    has_moved = has_moved or math.abs(event.x - press.x) > CLICK
    if has_moved then
      local reach = self:time_at(REACH - 1) - self:time_at(0)
      local time = retime.snap(shown, grip, self:time_at(event.x) + offset, reach)
      app.editor:revise(key, retime.move(shown, grip, time))
      app:say(("%.3f s, frame %.0f"):format(time, time * shown.rate))
    end
  end
end

---@package
---@param seconds number
function Tracks:pan(seconds)
  seconds = math.max(seconds, -self.first)
  self.first, self.last = self.first + seconds, self.last + seconds
end

--- Over the names it scrolls the rows. Over the tracks it zooms about the mouse. Shift pans.
---@param app retake.viewer.App
---@param event retake.viewer.Event
---@return boolean taken
function Tracks:wheel(app, event)
  local shown, span = shown_by(app), self.last - self.first
  if event.x < self.area.x + GUTTER then
    self.scroll = math.floor(self.scroll - event.value)
  elseif event.shift then
    self:pan(-event.value * span / 10)
  else
    local widest = 2 * math.max(shown.duration, 1)
    local zoomed = math.max(FEWEST_FRAMES / shown.rate, math.min(widest, span * 0.8 ^ event.value))
    local held = self:time_at(event.x)
    self.first = math.max(0, held - (held - self.first) * zoomed / span)
    self.last = self.first + zoomed
  end
  return true
end

--- Makes the selected shot film with a vcam.
---@param app retake.viewer.App
---@param vcam retake.Vcam?
function Tracks:assign(app, vcam)
  local definition = self:is_shown(app) and select(2, shown_by(app))
  local path = definition and self.selected and { table.unpack(self.selected) } or {}
  path[#path + 1] = "vcam"
  if not (definition and Definitions.at(definition.current, path)) then
    return app:say "First click a shot on the sequence's timeline"
  elseif not (vcam and vcam.name) then
    return app:say "First choose a vcam that has a name"
  end
  app.editor:revise(assert(definition.key), { { path = path, value = vcam.name } })
  app.editor:finish()
end

---@param app retake.viewer.App
---@param area retake.viewer.Rect
---@param mouse { x: number, y: number }
function Tracks:draw(app, area, mouse)
  local canvas, preview, shown, definition = app.canvas, assert(app.preview), shown_by(app)
  local rows = (area.height - HEADER - MARKERS) // ROW
  self.scroll = math.max(0, math.min(self.scroll, #shown.rows - rows)) // 1 | 0
  if app.mode ~= "paused" and (preview.time < self.first or preview.time > self.last) then
    self:pan(preview.time - self.first)
  end
  canvas:rect(area.x, area.y, area.width, area.height, ui.panel)
  canvas:text(("%s %.2f s  %.0ff"):format(app.mode == "paused" and "❚❚" or "▶", preview.time,
    preview.time * shown.rate), area.x + MARGIN, area.y + HEADER / 2 + 1, 13, ui.text)
  canvas:text(ui.fit(canvas, assert(definition.key), 11, GUTTER - 20), area.x + MARGIN,
    self:y_of(0) + MARKERS // 2 - 1, 11, ui.accent)
  local last_row = math.min(#shown.rows, self.scroll + rows)
  for index = self.scroll + 1, last_row do
    track_painter.name(canvas, shown.rows[index], area.x + MARGIN, self:y_of(index), self)
  end
  if rows < #shown.rows then
    local share = rows * ROW / #shown.rows
    local top = self:y_of(self.scroll + 1) + self.scroll * share
    canvas:rect(area.x + 3, top, 3, rows * share, ui.dim)
  end

  canvas:clip(ui.rect(area.x + GUTTER - REACH, area.y, area.width - GUTTER + REACH, area.height))
  track_painter.ruler(canvas, shown, self)
  for index = self.scroll + 1, last_row do
    track_painter.row(canvas, shown.rows[index], self:y_of(index), self)
  end
  track_painter.markers(canvas, shown.markers, self)
  local grip = ui.contains(area, mouse.x, mouse.y) and self:grip_at(shown, mouse)
  for _, each in ipairs(grip and grip.times or {}) do
    canvas:rect(self:x_of(each.time) // 1, area.y + HEADER, 1, area.height,
      ui.faded(ui.accent, 0.6))
  end
  local x = self:x_of(preview.time) // 1
  canvas:rect(x, area.y + 8, 1, area.height - 10, ui.text)
  ui.dot(canvas, x + 0.5, area.y + 8, 4, ui.text)
  canvas:clip()
end

return Tracks
