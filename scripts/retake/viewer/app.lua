--- What the viewer's window can do. window.lua decides when, and draws it.
local Controls = require "retake.viewer.controls"
local Editor = require "retake.viewer.editor"
local Flight = require "retake.viewer.flight"
local Loader = require "retake.viewer.loader"
local Preview = require "retake.viewer.preview"
local new_panes = require "retake.viewer.panes"
local outline = require "retake.viewer.edit.outline"
local script = require "retake.script"
local system = require "retake.system"
local viewer = require "retake.viewer"

local NOTICE_SECONDS = 4
local MOST_LAG = 0.25 -- Seconds. A machine that falls further behind plays in slow motion.

---@alias retake.viewer.Mode "playing"|"reviewing"|"paused"

---@class retake.viewer.AppOptions
---@field path string
---@field arguments string[]
---@field load? string A saved world to start from.
---@field take? retake.Take To start from.
---@field record? string Where to save takes.

---@class retake.viewer.App
---@field canvas retake.viewer.Canvas
---@field options retake.viewer.AppOptions
---@field session? retake.viewer.Session The last that loaded.
---@field preview? retake.viewer.Preview While a sequence's own timeline is open.
---@field loader retake.viewer.Loader
---@field controls retake.viewer.Controls
---@field editor retake.viewer.Editor
---@field flight retake.viewer.Flight
---@field panes retake.viewer.Panes
---@field field? retake.viewer.Field The number that is being typed.
---@field card? string A report, which stays until it is dismissed.
---@field shown table<string, boolean> Overlays and panels.
---@field mode retake.viewer.Mode
---@field failure? string
---@field notice? { text: string, expires: number }
---@field loads integer How many worlds it has had.
---@field load_seconds number How long the last took.
---@field captured boolean
---@field closed boolean
---@field package lag number Real time that has not been played yet.
local App = {}
App.__index = App

---@param canvas retake.viewer.Canvas
---@param options retake.viewer.AppOptions
---@return retake.viewer.App
function App.new(canvas, options)
  local self = setmetatable({
    canvas = canvas, options = options,
    loader = Loader.new(canvas, options.path, options.arguments),
    controls = Controls.new(), flight = Flight.new(), panes = new_panes(),
    shown = { status = true, timeline = true },
    mode = options.take and "reviewing" or "playing", loads = 0, load_seconds = 0, lag = 0,
    captured = false, closed = false,
  }, App)
  self.loader.save = options.load
  self.editor = Editor.new(self)
  self:reload()
  self:say "F1 shows the keys"
  return self
end

---@param text string
function App:say(text)
  self.notice = { text = text, expires = system.now() + NOTICE_SECONDS }
end

--- Puts Lua on the clipboard. It is printed too, as a clipboard may not outlive the window.
---@param lua string
---@return boolean copied
function App:offer(lua)
  io.stdout:write(lua):flush()
  return self.canvas:copy(lua)
end

--- Shows what is too long or too important for a notice.
---@param text string
---@param lua? string To be pasted into the script.
function App:report(text, lua)
  io.stdout:write(text, "\n"):flush()
  self.card = text
  if lua and lua ~= "" then
    self.card = ("%s\nThis Lua was %s, for you to paste:\n%s"):format(text,
      self:offer(lua) and "copied" or "printed", lua)
  end
end

--- Gives the keyboard to a field, or with nil takes it back and ends the step that the field made.
---@param field retake.viewer.Field?
function App:type_into(field)
  self.field = field
  self.canvas:take_text(field ~= nil)
  if not field then
    self.editor:finish()
  end
end

--- What has been played.
---@return retake.Take
function App:take()
  return self.preview and self.preview.take
    or assert(self.session, "nothing has been played"):take()
end

--- Runs what may fail because of the script. A failure is shown until the next world loads.
---@param body function
---@return boolean succeeded
function App:try(body)
  local succeeded, failure = xpcall(body, script.describe_failure)
  if not succeeded then
    self.failure = failure
    io.stderr:write("retake: ", failure, "\n")
  end
  return succeeded
end

---@class retake.viewer.Reload
---@field fresh? boolean It drops the take.
---@field ghost? retake.viewer.Session To compare with, in place of the last one.
---@field quietly? boolean
---@field without_preview? boolean

--- Builds a fresh world, replays the take in it, and lands on the same tick.
---@param how? retake.viewer.Reload
function App:reload(how)
  how = how or {}
  local old, started = self.session, system.now()
  self.loader.sources:refresh()
  local has_loaded = self:try(function()
    local tick = self.preview and self.preview.tick or old and old.world.tick
    local take = not how.fresh and (old and self:take() or self.options.take) or nil
    local session = self.loader:load(self.editor.tuning, take)
    self.preview = not (how.fresh or how.without_preview) and self.preview or nil
    -- Before its first frame a world has no picture, and a pause would never run that frame.
    if self.mode ~= "playing" and session.recorder.last_tick == session.recorder.first_tick then
      session:step()
    end
    session:seek(not how.fresh and tick or -math.huge)
    self.session, self.failure, self.loads = session, nil, self.loads + 1
    if old then
      session:succeed(old, take and (how.ghost or old))
    end
    self.controls:rebind(viewer.bindings)
    if self.preview then
      self.preview:enter(session)
      self.preview:show(session, self.preview.time)
    end
    self.load_seconds = system.now() - started
    if not how.quietly then
      self:say(("Loaded in %.0f ms"):format(1000 * self.load_seconds))
    end
  end)
  if old and not has_loaded then
    old.definitions:activate()
  end
end

--- Opens a sequence's own timeline, or goes back to the take.
function App:toggle_preview()
  local session = assert(self.session)
  self.mode = "paused"
  if self.preview then
    return self:reload { without_preview = true, quietly = true, ghost = session.ghost }
  end
  self.preview = Preview.open(session)
  if not self.preview then
    return self:say "The script has made no sequence"
  end
  self.preview:enter(session)
  self:scrub(self.preview.time)
end

---@param step integer
function App:choose_sequence(step)
  if self.preview then
    self.preview:choose(assert(self.session), step)
    self.mode = "paused"
    self:reload { quietly = true }
  end
end

--- Shows a time of the sequence that is being previewed.
---@param time number
function App:scrub(time)
  self.mode = "paused"
  assert(self.preview):show(assert(self.session), time)
end

---@package
---@return retake.viewer.Outline?
function App:previewed()
  local definition = self.preview and self.preview:definition(assert(self.session))
  return definition and outline.of(definition)
end

---@param mode retake.viewer.Mode
function App:set_mode(mode)
  local session, previewed = self.session, self:previewed()
  if previewed then
    local time = assert(self.preview).time
    self:scrub(mode ~= "paused" and time >= previewed.duration and 0 or time)
  elseif mode == "reviewing" and session and session.world.tick == session.recorder.last_tick then
    self:seek(-math.huge)
  elseif mode == "paused" and session and not self.preview
    and session.recorder.last_tick == session.recorder.first_tick then
    self:play_frame(session) -- A pause before the first frame would have no picture.
  end
  self.mode, self.lag = mode, 0
end

---@param tick number
function App:seek(tick)
  if self.preview then
    return self:scrub(tick) -- Only Home and End seek here, and those are infinite in any unit.
  end
  self.mode = "paused"
  self:try(function() return self.session and self.session:seek(tick) end)
end

--- Runs one live frame.
---@package
---@param session retake.viewer.Session
function App:play_frame(session)
  self.controls:feed(session.world.input)
  if not self:try(function() session:step() end) then
    self.mode = "paused"
  end
end

--- Steps through what is recorded, and past its end runs new ticks. A preview steps by frames.
---@param ticks integer
function App:step_by(ticks)
  local session, previewed = self.session, self:previewed()
  if previewed then
    self:scrub((math.floor(self.preview.time * previewed.rate + 0.5) + ticks) / previewed.rate)
  elseif session and not self.preview then
    local wanted = session.world.tick + ticks
    self:seek(wanted)
    for _ = 1, (wanted - session.world.tick) * select(2, session:frame_length()) do
      self:play_frame(session)
    end
  end
end

--- Plays or reviews the real time that has gone by.
---@param seconds number
function App:advance(seconds)
  local session = self.session
  if not session or self.mode ~= "playing" or self.preview then
    self.controls:forget()
  end
  if not session or self.mode == "paused" then
    return
  elseif self.preview then
    local time = self.preview.time + math.min(seconds, MOST_LAG)
    self.preview:show(session, time, true)
    return self.preview.time < time and self:scrub(time) or nil
  end
  local length = self.mode == "playing" and session:frame_length() or 1 / session.world.tick_rate
  self.lag = math.min(self.lag + seconds, math.max(MOST_LAG, length))
  local frames, give_up = self.lag // length, system.now() + MOST_LAG
  self.lag = self.lag - frames * length
  if self.mode == "reviewing" then
    self:seek(session.world.tick + frames)
    self.mode = session.world.tick < session.recorder.last_tick and "reviewing" or "paused"
  end
  while self.mode == "playing" and frames > 0 and system.now() < give_up do
    self:play_frame(session)
    frames = frames - 1
  end
end

---@param captured boolean
function App:capture(captured)
  self.captured, self.shown.keys, self.card = captured, false, nil
  self.canvas:capture_mouse(captured)
end

---@param step integer
function App:choose_vcam(step)
  self.editor:choose((self.shown.panel or self.shown.director) and step or 0)
  self.shown.panel = self.shown.panel or not self.shown.director
end

--- Beside the script, under a name that is not in use, unless --record gave one.
function App:save_take()
  local path = self.options.record
  local stem, number = self.options.path:gsub("%.%w+$", ""), 1
  while not path do
    local name = number == 1 and stem .. ".take" or ("%s-%d.take"):format(stem, number)
    path, number = not system.kind_of(name) and name or nil, number + 1
  end
  local saved, failure = pcall(function() self:take():save(path) end)
  local session = self.session
  local warning = saved and session and session.overrides:has_any_until(self:take().last_tick)
    and ". It lacks the parameters that you set by hand, so it will play differently" or ""
  self:say(saved and "Saved " .. path .. warning or tostring(failure))
  io.stdout:write(self.notice.text, "\n"):flush()
end

return App
