--- The viewer's window: its loop, its layout, and where the mouse's presses go.
local App = require "retake.viewer.app"
local Director = require "retake.viewer.director"
local Timeline = require "retake.viewer.timeline"
local keys = require "retake.viewer.keys"
local picture = require "retake.viewer.picture"
local system = require "retake.system"
local ui = require "retake.viewer.ui"

local SHORTEST_FRAME, WATCH_PERIOD = 1 / 120, 0.1
local QUICK_RELOAD = 0.15 -- Seconds. Quicker than this, a drag in a pause replays as it goes.

--- Follows the mouse from a press to its release.
---@alias retake.viewer.Drag fun(event: retake.viewer.Event, released: boolean)

---@class retake.viewer.Window
---@field package app retake.viewer.App
---@field package timeline retake.viewer.Timeline
---@field package director retake.viewer.Director
---@field package mouse { x: number, y: number }
---@field package drag? retake.viewer.Drag
---@field package looking boolean
---@field package shifted boolean
---@field package retuned? retake.viewer.History A replay is due, with this as its ghost.
---@field package saving boolean A file has changed, and may not be whole yet.
---@field package title? string
local Window = {}
Window.__index = Window

--- A change is written at once, and the take is then replayed with it from the start.
---@package
---@param session retake.viewer.Session
---@param press retake.viewer.Event
---@return retake.viewer.Drag?
function Window:start_tuning(session, press)
  local app = self.app
  local path, value_at = app.panel:press(session.world, press.x, press.y)
  return path and value_at and function(event, released)
    local vcam = app.panel:vcam(app.session.world)
    local value = value_at(event.x - press.x)
    local accepted, refusal = pcall(app.tuning.set, app.tuning, vcam, path, value)
    if not accepted then
      app:say(tostring(refusal))
    end
    if released or app.mode ~= "playing" and app.load_seconds < QUICK_RELOAD then
      self.retuned = session.history
    end
  end
end

---@package
---@param press retake.viewer.Event
---@return retake.viewer.Drag? drag Nil if the press is the game's.
function Window:start_drag(press)
  local app, session = self.app, self.app.session
  if app.captured or not session then
    return nil
  elseif app.shown.timeline and ui.contains(self.timeline.area, press.x, press.y) then
    return function(event) app:seek(self.timeline:tick_at(event.x)) end
  elseif app.shown.panel and ui.contains(app.panel.area, press.x, press.y) then
    return self:start_tuning(session, press) or function() end
  elseif app.shown.director then
    return function(event)
      local move = self.shifted and self.director.pan or self.director.turn
      move(self.director, event.dx or 0, event.dy or 0)
    end
  end
end

---@package
---@param event retake.viewer.Event
---@return boolean taken Whether the game is not to see it.
function Window:handle_mouse(event)
  local app, control = self.app, event.control
  self.mouse = event.x and event or self.mouse
  if control == "mouse_right" then
    self.looking = event.value == 1
  elseif control == "mouse_left" and event.value == 1 then
    self.drag = self:start_drag(event)
  end
  local drag = self.drag
  if drag and (control == "mouse" or control == "mouse_left") then
    local released = control == "mouse_left" and event.value == 0
    self.drag = not released and drag or nil
    drag(event, released)
    return true
  elseif control ~= "wheel" then
    return control == "mouse" and not (self.looking or app.captured)
  elseif app.shown.panel and ui.contains(app.panel.area, self.mouse.x, self.mouse.y) then
    app.panel:scroll_by(-event.value)
    return true
  elseif app.shown.director then
    self.director:dolly(event.value)
    return true
  end
  return false
end

---@package
function Window:replay_if_retuned()
  if self.retuned then
    self.app:reload { ghost = self.retuned }
    self.retuned = nil
  end
end

---@package
---@param event retake.viewer.Event
function Window:handle(event)
  local app = self.app
  if event.shift ~= nil then
    self.shifted = event.shift
  end
  local shortcut = keys.find(event, app.controls)
  if shortcut then
    self:replay_if_retuned()
    shortcut.run(app, event)
  elseif not self:handle_mouse(event) then
    app.controls:notice(event)
  end
end

---@param canvas retake.viewer.Canvas
---@param area retake.viewer.Rect
---@param failure string
local function draw_failure(canvas, area, failure)
  local lines = ui.wrap(canvas, failure:gsub("\t", "    "), 14, area.width - 64)
  local count = math.min(#lines, 12)
  canvas:rect(area.x + 16, area.y + 40, area.width - 32, 20 * count + 20, 0x5A1218F0, 8)
  for index = 1, count do
    canvas:text(lines[index], area.x + 32, area.y + 40 + 20 * index, 14, ui.text)
  end
end

--- Gives the area that is left for the picture.
---@package
---@param area retake.viewer.Rect
---@param session retake.viewer.Session
---@return retake.viewer.Rect
function Window:draw_session(area, session)
  local app, canvas, shown = self.app, self.app.canvas, self.app.shown
  local below = shown.timeline and self.timeline:prepare(session) or 0
  local beside = shown.panel and app.panel.width or 0
  local view = ui.rect(0, 0, math.max(1, area.width - beside), math.max(1, area.height - below))
  -- A failing draw callback must not close the window. The next frame reports its error.
  local drawn, drawings = pcall(session.world.drawings, session.world)
  local stage = picture.stage(canvas, session.world, drawn and drawings or {})
  if shown.director then
    self.director:draw(stage, view, session, shown)
  else
    picture.draw(stage, view, shown)
  end
  if shown.timeline then
    self.timeline:draw(canvas, ui.rect(0, view.height, view.width, below), session, app.mode)
  end
  if shown.panel then
    app.panel:draw(canvas, ui.rect(view.width, 0, beside, area.height), session.world, app.tuning,
      self.mouse)
  end
  return view
end

---@package
function Window:draw()
  local app, canvas = self.app, self.app.canvas
  local width, height = canvas:size()
  local whole = ui.rect(0, 0, width, height)
  canvas:begin(width, height, ui.background, app.mode ~= "paused" or self.drag ~= nil)
  local view = app.session and self:draw_session(whole, app.session) or whole
  if app.notice then
    local text_width = canvas:text(app.notice.text, 0, 0, 12, 0)
    ui.label(canvas, app.notice.text, math.max(0, view.width - text_width - 22), view.height - 18)
  end
  if app.failure then
    draw_failure(canvas, view, app.failure)
  end
  if app.shown.keys then
    keys.draw(canvas, whole, app.controls)
  end
  canvas:present()

  local title = ("%s: %s at tick %d, version %d%s - Retake"):format(app.options.path:match "[^/]*$",
    app.mode, app.session and app.session.world.tick or 0, app.loads,
    app.failure and ", error" or "")
  if title ~= self.title then
    self.title = title
    canvas:set_title(title)
  end
end

--- Reloads once the files have stood still for one look, since a save may come in pieces.
---@package
---@return boolean reloaded
function Window:watch_files()
  local changed, was_saving = self.app.sources:refresh(), self.saving
  self.saving = changed
  if was_saving and not changed then
    self.app:reload()
  end
  return was_saving and not changed
end

--- Returns when the window is closed.
---@param canvas retake.viewer.Canvas
---@param options retake.viewer.AppOptions
function Window.run(canvas, options)
  local app = App.new(canvas, options)
  local self = setmetatable({
    app = app, timeline = Timeline.new(), director = Director.new(), mouse = { x = 0, y = 0 },
  }, Window)
  local last_frame, last_watch, stale = system.now(), 0, true
  while not app.closed do
    local is_still = app.mode == "paused" or not app.session
    local period = is_still and not stale and WATCH_PERIOD or SHORTEST_FRAME
    for _, event in ipairs(canvas:events(last_frame + period - system.now())) do
      self:handle(event)
      stale = true
    end
    self:replay_if_retuned()
    local now = system.now()
    if now - last_watch >= WATCH_PERIOD then
      last_watch, stale = now, self:watch_files() or stale
    end
    if app.notice and now > app.notice.expires then
      app.notice, stale = nil, true
    end
    app:advance(is_still and 0 or now - last_frame)
    if stale or not is_still then
      self:draw()
    end
    last_frame, stale = now, false
  end
end

return Window
