--- The timeline: shots, cuts, blends, sections, markers and the audit's findings, over a plot of
--- the camera's motion.
local Labels = require "retake.viewer.labels"
local findings = require "retake.viewer.findings"
local plot = require "retake.viewer.plot"
local retake = require "retake"
local ui = require "retake.viewer.ui"

local GUTTER, MARGIN = 112, 12
local RULER, SHOTS, SECTIONS, FINDINGS, PLOT = 24, 20, 15, 16, 54
local MOST_TRACKS = 5
local SHORTEST_SPAN, LONGEST_SPAN = 10, 60 -- Seconds.

---@class retake.viewer.Block
---@field first integer A tick.
---@field last integer
---@field name string

---@class retake.viewer.Timeline: retake.viewer.Pane
---@field package first number The ticks at its two ends.
---@field package last number
---@field package tracks { name: string, blocks: retake.viewer.Block[] }[]
---@field package described table<any, table[]> Each sequence's tracks.
local Timeline = { side = "bottom" }
Timeline.__index = Timeline

---@return retake.viewer.Timeline
function Timeline.new()
  local described = setmetatable({}, { __mode = "k" })
  return setmetatable({ first = 0, last = 1, tracks = {}, described = described }, Timeline)
end

---@param tick number
---@return number x
function Timeline:x_of(tick)
  local width = self.area.width - GUTTER - MARGIN
  return self.area.x + GUTTER + width * (tick - self.first) / (self.last - self.first)
end

---@param x number
---@return number tick
function Timeline:tick_at(x)
  local width = self.area.width - GUTTER - MARGIN
  return self.first + (self.last - self.first) * (x - self.area.x - GUTTER) / width
end

---@param blocks retake.viewer.Block[]
---@param tick integer
---@param name string?
local function extend(blocks, tick, name)
  local block = blocks[#blocks]
  if block and block.name == name and block.last == tick - 1 then
    block.last = tick
  elseif name then
    blocks[#blocks + 1] = { first = tick - 1, last = tick, name = name }
  end
end

--- The latest section to have started, of those that cover the time. Events are a moment long.
---@param track table
---@param time number
---@param moment number
---@return string? name
local function section_at(track, time, moment)
  local found
  for _, section in ipairs(track.sections) do
    if section.start <= time and time < math.max(section.stop, section.start + moment) then
      found = section.name or track.property or track.kind
    end
  end
  return found
end

--- Sections go where they were played, so a slowed or looped sequence is drawn as it happened.
---@package
---@param session retake.viewer.Session
---@param playheads table<integer, retake.viewer.Playhead>
function Timeline:add_tracks(session, playheads)
  local rows, moment = {}, 3 / session.world.tick_rate
  for tick = math.floor(self.first), math.min(session.recorder.last_tick, math.ceil(self.last)) do
    local playhead = playheads[tick]
    local sequence = playhead and playhead.sequence
    if sequence then
      self.described[sequence] = self.described[sequence] or sequence.tracks
    end
    for _, track in ipairs(self.described[sequence] or {}) do
      local row = rows[track]
      local section = (row or #self.tracks < MOST_TRACKS)
        and section_at(track, playhead.time, moment)
      if section and not row then
        row = { name = track.name or track.target or track.kind, blocks = {} }
        rows[track], self.tracks[#self.tracks + 1] = row, row
      end
      if section then
        extend(row.blocks, tick, section)
      end
    end
  end
end

---@param app retake.viewer.App
---@return boolean
function Timeline.is_shown(_, app)
  return app.shown.timeline and not app.preview
end

---@param app retake.viewer.App
---@param press retake.viewer.Event
---@return retake.viewer.Drag?
function Timeline:press(app, press)
  return press.control == "mouse_left" and function(event)
    app:seek(self:tick_at(event.x))
  end or nil
end

--- Chooses the ticks to show, and gives the height that it needs.
---@param app retake.viewer.App
---@return number height
function Timeline:size(app)
  local session = assert(app.session)
  local recorder, tick, rate = session.recorder, session.world.tick, session.world.tick_rate
  local seconds = (recorder.last_tick - recorder.first_tick) / rate
  local span = rate * math.min(LONGEST_SPAN, SHORTEST_SPAN * (seconds // SHORTEST_SPAN + 1))
  local first = math.min(math.max(self.first, tick - span), tick)
  self.first = seconds < LONGEST_SPAN and recorder.first_tick or first
  self.last, self.tracks = self.first + span, {}
  for _, playheads in retake.pairs(session.history.playheads) do
    self:add_tracks(session, playheads)
  end
  return RULER + SHOTS + #self.tracks * SECTIONS + FINDINGS + PLOT + 14
end

---@package
---@param canvas retake.viewer.Canvas
---@param blocks retake.viewer.Block[]
---@param y number
---@param height number
---@param opacity number
function Timeline:draw_blocks(canvas, blocks, y, height, opacity)
  for _, block in ipairs(blocks) do
    local x = self:x_of(math.max(block.first, self.first))
    local width = math.max(2, self:x_of(block.last) - x - 1)
    canvas:rect(x, y, width, height, ui.faded(ui.color_of(block.name), opacity), 3)
    canvas:text(ui.fit(canvas, block.name, 11, width - 8), x + 5, y + height // 2, 11, ui.text)
  end
end

---@package
---@param canvas retake.viewer.Canvas
---@param shots table<integer, retake.viewer.Shot>
---@param last integer
---@param y number
function Timeline:draw_shots(canvas, shots, last, y)
  local live, blends, cuts = {}, {}, {}
  for tick = math.floor(self.first), last do
    local shot = shots[tick] or {}
    extend(live, tick, shot.live)
    extend(blends, tick, shot.blending and shot.live or nil)
    cuts[#cuts + 1] = shot.jumped and shots[tick - 1] and tick - 1 or nil
  end
  self:draw_blocks(canvas, live, y, SHOTS - 2, 0.45)
  for _, blend in ipairs(blends) do
    canvas:line(self:x_of(blend.first), y + SHOTS - 2, self:x_of(blend.last), y, 0xFFFFFFB0)
  end
  for _, tick in ipairs(cuts) do
    canvas:rect(self:x_of(tick) // 1 - 1, y - 2, 2, SHOTS + 2, ui.red)
  end
end

---@package
---@param canvas retake.viewer.Canvas
---@param world retake.World
function Timeline:draw_ruler(canvas, world)
  local rate, y = world.tick_rate, self.area.y + RULER / 2
  local step = (self.last - self.first) / rate > 20 and 5 or 1
  local pixels = self:x_of(rate) - self:x_of(0)
  step = step * pixels < 36 and 2 * step or step
  for count = math.ceil(self.first / rate / step), math.floor((self.last - 1) / rate / step) do
    local x = self:x_of(count * step * rate) // 1
    canvas:rect(x, y - 2, 1, 12, ui.well)
    canvas:text(("%d s"):format(count * step), x + 4, y + 2, 10, ui.dim)
  end
end

--- Where markers crowd, those nearest to `near` keep their names.
---@package
---@param canvas retake.viewer.Canvas
---@param world retake.World
---@param near number A tick.
function Timeline:draw_markers(canvas, world, near)
  local shown, y = {}, self.area.y + RULER / 2
  for _, recorder in ipairs(world:objects "recorder") do
    for _, marker in ipairs(recorder.markers) do
      if marker.tick >= self.first and marker.tick <= self.last then
        shown[#shown + 1] = marker
        canvas:rect(self:x_of(marker.tick) // 1, y, 1, self.area.height - RULER / 2 - 6,
          ui.faded(ui.ghost, 0.6))
      end
    end
  end
  table.sort(shown, function(a, b) return math.abs(a.tick - near) < math.abs(b.tick - near) end)
  local labels = Labels.new(canvas, self.area)
  for _, marker in ipairs(shown) do
    labels:at(marker.name, self:x_of(marker.tick) // 1, y, ui.ghost)
  end
end

---@param app retake.viewer.App
---@param area retake.viewer.Rect
---@param mouse { x: number, y: number }
function Timeline:draw(app, area, mouse)
  local canvas, session, mode = app.canvas, assert(app.session), app.mode
  local world, left = session.world, area.x + MARGIN
  local last = math.min(session.recorder.last_tick, math.ceil(self.last))
  canvas:rect(area.x, area.y, area.width, area.height, ui.panel)
  canvas:text(("%s %.2f s"):format(mode == "paused" and "❚❚" or "▶", world.tick / world.tick_rate),
    left, area.y + RULER / 2 + 2, 13, mode == "playing" and ui.red or ui.text)

  local y = area.y + RULER + 2
  canvas:text(ui.fit(canvas, session.history.main or "no brain", 11, GUTTER - 20), left,
    y + SHOTS / 2 - 1, 11, ui.dim)
  self:draw_shots(canvas, session.history.shots[session.history.main] or {}, last, y)
  y = y + SHOTS
  for _, track in ipairs(self.tracks) do
    canvas:text(ui.fit(canvas, track.name, 11, GUTTER - 20), left, y + SECTIONS // 2, 11, ui.dim)
    self:draw_blocks(canvas, track.blocks, y, SECTIONS - 1, 0.25)
    y = y + SECTIONS
  end
  local found = findings.list(session)
  local row = ui.rect(area.x + GUTTER, y + 1, area.width - GUTTER - MARGIN, FINDINGS - 1)
  canvas:text(("%d finding%s"):format(#found, #found == 1 and "" or "s"), left, y + FINDINGS // 2,
    11, found[1] and ui.red or ui.dim)
  findings.paint(canvas, found, self, row)
  plot.draw(canvas, session, self, ui.rect(row.x, y + FINDINGS + 4, row.width, PLOT))
  self:draw_ruler(canvas, world)
  self:draw_markers(canvas, world,
    ui.contains(area, mouse.x, mouse.y) and self:tick_at(mouse.x) or world.tick)

  local x = self:x_of(world.tick) // 1
  canvas:rect(x, area.y + 8, 1, area.height - 14, ui.text)
  ui.dot(canvas, x + 0.5, area.y + 8, 4, ui.text)
  local at = { x = x, bottom = area.y - 28, right = area.x + area.width }
  if ui.contains(row, mouse.x, mouse.y) then
    at.x = mouse.x
    findings.label(canvas, found,
      { first = self:tick_at(mouse.x - 3), last = self:tick_at(mouse.x + 3) }, at)
  elseif mode ~= "playing" then
    findings.label(canvas, found, { first = world.tick, last = world.tick }, at)
  end
end

return Timeline
