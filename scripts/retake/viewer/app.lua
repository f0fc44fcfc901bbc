--- What the viewer's window can do. window.lua decides when, and draws it.
local Controls = require "retake.viewer.controls"
local Panel = require "retake.viewer.panel"
local Session = require "retake.viewer.session"
local Sources = require "retake.viewer.sources"
local Tuning = require "retake.viewer.tuning"
local scene = require "retake.viewer.scene"
local script = require "retake.script"
local system = require "retake.system"
local viewer = require "retake.viewer"

local NOTICE_SECONDS = 4
local MOST_LAG = 0.25 -- Seconds. A machine that falls further behind plays in slow motion.

---@alias retake.viewer.Mode "playing"|"reviewing"|"paused"

---@class retake.viewer.AppOptions
---@field path string
---@field arguments string[]
---@field take? retake.Take To start from.
---@field record? string Where to save takes.

---@class retake.viewer.App
---@field canvas retake.viewer.Canvas
---@field options retake.viewer.AppOptions
---@field session? retake.viewer.Session The last that loaded.
---@field sources retake.viewer.Sources
---@field controls retake.viewer.Controls
---@field tuning retake.viewer.Tuning
---@field panel retake.viewer.Panel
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
    canvas = canvas, options = options, sources = Sources.start(), controls = Controls.new(),
    tuning = Tuning.new(), panel = Panel.new(), shown = { status = true, timeline = true },
    mode = options.take and "reviewing" or "playing", loads = 0, load_seconds = 0, lag = 0,
    captured = false, closed = false,
  }, App)
  self:reload()
  self:say "F1 shows the keys"
  return self
end

---@param text string
function App:say(text)
  self.notice = { text = text, expires = system.now() + NOTICE_SECONDS }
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

--- Builds a fresh world, replays the take in it, and lands on the same tick.
---@param how? { fresh?: boolean, ghost?: retake.viewer.History } `fresh` drops the take.
function App:reload(how)
  how = how or {}
  local old, started = self.session, system.now()
  self.sources:refresh()
  self:try(function()
    local tick = old and not how.fresh and old.world.tick or -math.huge
    local take = not how.fresh and (old and old:take() or self.options.take) or nil
    self.sources:unload()
    viewer.bindings = {}
    local world = scene.load(self.canvas, self.options.path, self.options.arguments)
    if take and take.tick_rate ~= world.tick_rate then
      error(("the take was played at %d ticks a second, and the world now runs at %d. "
        .. "Ctrl+N starts a new take."):format(take.tick_rate, world.tick_rate), 0)
    end
    local session = Session.new(world, self.tuning, take)
    session:seek(tick)
    session.ghost = take and old and (how.ghost or old.history) or nil
    self.session, self.failure, self.loads = session, nil, self.loads + 1
    self.controls:rebind(viewer.bindings)
    self.load_seconds = system.now() - started
    self:say(("Loaded in %.0f ms"):format(1000 * self.load_seconds))
    if old then
      old.world:destroy()
    end
  end)
end

---@param mode retake.viewer.Mode
function App:set_mode(mode)
  local session = self.session
  if mode == "reviewing" and session and session.world.tick == session.recorder.last_tick then
    self:seek(-math.huge)
  end
  self.mode, self.lag = mode, 0
end

---@param tick number
function App:seek(tick)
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

--- Steps through what is recorded, and past its end runs new ticks.
---@param ticks integer
function App:step_by(ticks)
  local session = self.session
  if session then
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
  if not session or self.mode ~= "playing" then
    self.controls:forget()
  end
  if not session or self.mode == "paused" then
    return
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
  self.captured, self.shown.keys = captured, false
  self.canvas:capture_mouse(captured)
end

---@param step integer
function App:choose_vcam(step)
  if self.session then
    self.panel:choose(self.session.world, self.shown.panel and step or 0)
    self.shown.panel = true
  end
end

--- As it is at the start of the take, before play has moved its angles or its progress. It is
--- printed too, as a clipboard may not outlive the window.
function App:copy_vcam()
  local session = self.session
  local vcam = session and self.panel:vcam(session.world)
  if session and vcam then
    local text, tick = Tuning.as_lua(vcam), session.world.tick
    session:seek(-math.huge)
    text = vcam.alive and Tuning.as_lua(vcam) or text
    session:seek(tick)
    io.stdout:write(text):flush()
    self:say(self.canvas:copy(text) and "Copied the vcam as Lua" or "Printed the vcam as Lua")
  end
end

function App:undo_tuning()
  self.tuning.changes = {}
  self:reload()
end

--- Beside the script, under a name that is not in use, unless --record gave one.
function App:save_take()
  local session, path = self.session, self.options.record
  local stem, number = self.options.path:gsub("%.%w+$", ""), 1
  while not path do
    local name = number == 1 and stem .. ".take" or ("%s-%d.take"):format(stem, number)
    path, number = not system.kind_of(name) and name or nil, number + 1
  end
  local saved, failure = pcall(function()
    assert(session, "nothing has been played"):take():save(path)
  end)
  self:say(saved and "Saved " .. path or tostring(failure))
  io.stdout:write(self.notice.text, "\n"):flush()
end

return App
