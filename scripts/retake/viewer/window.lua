--- The viewer's window: its loop, its layout, and where each event goes.
local App = require "retake.viewer.app"
local Speaker = require "retake.viewer.speaker"
local View = require "retake.viewer.view"
local cards = require "retake.viewer.cards"
local keys = require "retake.viewer.keys"
local paths = require "retake.paths"
local system = require "retake.system"
local ui = require "retake.viewer.ui"

local SHORTEST_FRAME, WATCH_PERIOD = 1 / 120, 0.1

---@class retake.viewer.Window
---@field app retake.viewer.App
---@field view retake.viewer.View
---@field stale boolean The next frame must draw.
---@field package speaker retake.viewer.Speaker
---@field package last_frame number
---@field package last_watch number
---@field package mouse { x: number, y: number }
---@field package drag? retake.viewer.Drag
---@field package button? string The one that began the drag.
---@field package looking boolean The right button is down over the picture.
---@field package shifted boolean
---@field package saving boolean A file has changed, and may not be whole yet.
---@field package title? string
local Window = {}
Window.__index = Window

---@param app retake.viewer.App
---@return retake.viewer.Window
function Window.new(app)
  return setmetatable({ app = app, view = View.new(), mouse = { x = 0, y = 0 } }, Window)
end

---@package
---@return retake.viewer.Pane?
function Window:pane_under_mouse()
  for _, pane in ipairs(self.app.panes) do
    if pane:is_shown(self.app) and ui.contains(pane.area, self.mouse.x, self.mouse.y) then
      return pane
    end
  end
end

---@package
---@return boolean
function Window:is_flying()
  return self.looking and self.app.shown.director == true
end

---@package
---@param press retake.viewer.Event
---@return retake.viewer.Drag? drag Nil if the press is the game's.
function Window:start_drag(press)
  local app = self.app
  if app.field then
    app.field:commit(app)
    app:type_into(nil)
  end
  app.card = nil
  local pane = self:pane_under_mouse()
  if pane then
    return pane.press and pane:press(app, press) or function() end
  end
  return press.control == "mouse_left" and self.view:press(app, press) or nil
end

---@package
---@param event retake.viewer.Event
---@return boolean taken Whether the game is not to see it.
function Window:handle_mouse(event)
  local app, control = self.app, event.control
  self.mouse, event.shift = event.x and event or self.mouse, self.shifted
  if app.captured or not app.session then
    return false
  elseif control == "wheel" then
    local pane = self:pane_under_mouse() or self.view
    event.x, event.y = self.mouse.x, self.mouse.y
    return pane.wheel ~= nil and pane:wheel(app, event)
  elseif control ~= "mouse" and event.value == 1 and not self.drag then
    self.drag, self.button = self:start_drag(event), control
  end
  local drag, released = self.drag, control == self.button and event.value == 0
  if drag and (control == "mouse" or control == self.button) then
    drag(event, released)
    if released then
      self.drag = nil
      app.editor:finish()
    end
    return true
  elseif control == "mouse_right" then
    self.looking = event.value == 1
  elseif control == "mouse" and self:is_flying() then
    app.flight:look(event.dx, event.dy)
    return true
  end
  return control == "mouse" and not self.looking
end

--- A key that is let go always reaches the game, or it would seem to be held for ever.
---@package
---@param event retake.viewer.Event
---@return boolean taken
function Window:handle_key(event)
  local app = self.app
  if app.field and (event.text or event.position and event.value == 1) then
    if app.field:handle(app, event) then
      app:type_into(nil)
    end
    return true
  elseif event.text or app.flight:steer(event, self:is_flying()) then
    return true
  end
  local shortcut = keys.find(event, app.controls, app.mode == "playing" and not app.preview)
  if shortcut and (app.session or not shortcut.edits) then
    self.drag = nil
    app.editor:finish()
    shortcut.run(app, event)
  end
  return shortcut ~= nil
end

---@param event retake.viewer.Event
function Window:handle(event)
  if event.position then
    self.shifted = event.shift
  end
  local is_mouse = event.control == "wheel" or event.control:find "^mouse"
  if not (is_mouse and self.handle_mouse or self.handle_key)(self, event) then
    self.app.controls:notice(event)
  end
end

--- Gives the area that is left for the picture.
---@package
---@param room retake.viewer.Rect
---@return retake.viewer.Rect
function Window:draw_session(room)
  local app, shown = self.app, {}
  for _, pane in ipairs(app.panes) do
    if pane:is_shown(app) then
      local size, width, height = pane:size(app, room), room.width, room.height
      local is_right = pane.side == "right"
      room = ui.rect(0, 0, math.max(1, is_right and width - size or width),
        math.max(1, is_right and height or height - size))
      pane.area = is_right and ui.rect(room.width, 0, size, height)
        or ui.rect(0, room.height, width, size)
      shown[#shown + 1] = pane
    end
  end
  self.view:draw(app, room, self.mouse)
  for _, pane in ipairs(shown) do
    pane:draw(app, pane.area, self.mouse)
  end
  return room
end

---@package
---@return string
function Window:describe()
  local app = self.app
  local moment = app.preview and ("%.3f s of %s"):format(app.preview.time, app.preview.key)
    or ("tick %d"):format(app.session and app.session.world.tick or 0)
  return ("%s%s: %s at %s, version %d%s - Retake"):format(
    next(app.editor.tuning.changes) and "*" or "", paths.name(app.options.path), app.mode,
    moment, app.loads, app.failure and ", error" or "")
end

function Window:draw()
  local app, canvas = self.app, self.app.canvas
  local width, height = canvas:size()
  local whole = ui.rect(0, 0, width, height)
  canvas:begin(width, height, ui.background,
    app.mode ~= "paused" or self.drag ~= nil or self:is_flying())
  cards.draw(app, app.session and self:draw_session(whole) or whole)
  if app.shown.keys then
    keys.draw(canvas, whole, app.controls)
  end
  canvas:present()
  local title = self:describe()
  if title ~= self.title then
    self.title = title
    canvas:set_title(title)
  end
end

--- Reloads once the files have stood still for one look, since a save may come in pieces.
---@package
---@return boolean reloaded
function Window:watch_files()
  local changed, was_saving = self.app.loader.sources:refresh(), self.saving
  self.saving = changed
  if was_saving and not changed then
    self.drag = nil
    self.app:reload()
    self.app.editor:finish()
  end
  return was_saving and not changed
end

--- Loads the scene. Whoever opens a window calls `frame` for it from then on.
---@param canvas retake.viewer.Canvas
---@param options retake.viewer.AppOptions
---@return retake.viewer.Window
function Window.open(canvas, options)
  local self = Window.new(App.new(canvas, options))
  self.speaker = Speaker.new(function(text) self.app:say(text) end)
  self.last_frame, self.last_watch, self.stale = system.now(), 0, true
  return self
end

---@package
---@return boolean
function Window:is_still()
  return (self.app.mode == "paused" or not self.app.session) and not self:is_flying()
end

--- Handles the events, plays the time since the last frame, and draws if anything has changed.
---@param events retake.viewer.Event[]
---@param now number As `system.now` gives it.
function Window:frame(events, now)
  local app, is_still = self.app, self:is_still()
  for _, event in ipairs(events) do
    self:handle(event)
    self.stale = true
  end
  app.editor:catch_up()
  if now - self.last_watch >= WATCH_PERIOD then
    self.last_watch, self.stale = now, self:watch_files() or self.stale
  end
  if app.notice and now > app.notice.expires then
    app.notice, self.stale = nil, true
  end
  local seconds = is_still and 0 or math.max(0, now - self.last_frame)
  app.flight:fly(self:is_flying() and math.min(seconds, 0.25) or 0, self.shifted)
  app:advance(seconds)
  self.speaker:follow(app.mode ~= "paused" and app.session and app.session.world or nil, seconds)
  if self.stale or not is_still then
    self:draw()
  end
  self.last_frame, self.stale = now, false
end

--- Returns when the window is closed.
---@param canvas retake.viewer.Canvas
---@param options retake.viewer.AppOptions
function Window.run(canvas, options)
  local self = Window.open(canvas, options)
  local app = self.app
  -- However the loop ends, even by an error, the work is not lost.
  local _ <close> = setmetatable({}, { __close = function()
    if next(app.editor.tuning.changes) then
      io.stdout:write("-- These changes were not written to the script.\n", app.editor:unwritten())
    end
  end })
  while not app.closed do
    local period = self:is_still() and not self.stale and WATCH_PERIOD or SHORTEST_FRAME
    local events = canvas:events(self.last_frame + period - system.now())
    self:frame(events, system.now())
  end
end

return Window
