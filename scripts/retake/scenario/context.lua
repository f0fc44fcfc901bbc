--- The `t` that a scenario's body is given: its world, its clock, its input and its assertions.
local camera_checks = require "retake.scenario.camera_checks"
local check_options = require "retake.options"
local compare = require "retake.scenario.compare"
local internal = require("retake.core").internal
local retake = require "retake"
local rewind_check = require "retake.rewind_check"
local script = require "retake.script"
local takes = require "retake.scenario.takes"

--- Gives true, or false and why not. After a frame it is given the frame's dt and ticks.
---@alias retake.Check fun(dt?: number, ticks?: integer): any, string?

---@class retake.Outcome
---@field status "passed"|"failed"|"skipped"|"unrecorded" The last asks for a run that records.
---@field message? string
---@field world? retake.World The one that the scenario was driving.

---@class retake.Scenario
---@field time number Unscaled seconds of frames so far. It never rewinds.
---@field recorders table<retake.World, retake.Recorder>
---@field last_checks function[] They run once the body has returned.
---@field package records boolean Whether each world is recorded from the start.
---@field package current? retake.World
---@field package watched table<retake.World, true>
---@field package checks { check: retake.Check, where: string, world: retake.World? }[]
---@field package cues table[] Scripted input that is still to come, latest first.
---@field package held string[] Actions to release after the next tick.
local Scenario = {}
Scenario.__index = Scenario

local TIME_TOLERANCE = 1e-6

--- The scenario that is running, for a watchdog to ask where it is.
---@type retake.Scenario?
Scenario.running = nil

---@param subject string
---@param seconds any
local function check_seconds(subject, seconds)
  if type(seconds) ~= "number" or not (seconds >= 0 and seconds < math.huge) then
    internal.fail(subject .. ": expected seconds, 0 or more, got " .. compare.show(seconds))
  end
end

---@param note any
---@param format string
---@param ... any
local function fail(note, format, ...)
  internal.fail((note ~= nil and tostring(note) .. ": " or "") .. format:format(...))
end

-- Worlds

---@package
function Scenario:give_due_input()
  local now = self.time + TIME_TOLERANCE
  while self.current and #self.cues > 0 and self.cues[#self.cues][1] <= now do
    for action, value in retake.pairs(table.remove(self.cues)) do
      if action ~= 1 then
        self.current.input:set(action, value)
      end
    end
  end
end

--- A function that returns nothing passes, so that it may use assertions of its own.
---@param ... any
---@return string? reason
local function reason_to_fail(...)
  local holds, reason = ...
  if holds or select("#", ...) == 0 then
    return nil
  end
  return reason and tostring(reason) or "expected it to hold, got " .. tostring(holds)
end

---@package
---@param world retake.World
---@param dt number
---@param ticks integer
function Scenario:after_frame(world, dt, ticks)
  if rewind_check.is_replaying then
    return
  end
  if world == self.current then
    self.time = self.time + dt
    while ticks > 0 and #self.held > 0 do
      world.input:set(table.remove(self.held), false)
    end
  end
  for _, entry in ipairs(self.checks) do
    local reason = (entry.world or self.current) == world and reason_to_fail(entry.check(dt, ticks))
    if reason then
      error(("%st:always: %s"):format(entry.where, reason), 0)
    end
  end
  self:give_due_input()
end

--- Makes a world the one that the scenario drives.
---@param world retake.World
---@return retake.World world
function Scenario:use(world)
  if not script.is_world(world) then
    internal.fail("t:use: expected a world, got " .. compare.show(world))
  end
  self.current = world
  if not self.watched[world] then
    self.watched[world] = true
    internal.watch(world, { frame = function(dt, ticks) self:after_frame(world, dt, ticks) end })
    self.recorders[world] = self.records and world:recorder {} or nil
  end
  self:give_due_input()
  return world
end

--- A new world, to drive.
---@param options? retake.WorldOptions
---@return retake.World
function Scenario:world(options)
  return self:use(retake.world(options))
end

--- Runs a scene, found beside the scenario or from the working folder, to drive what it returns.
---@param path string
---@param ... string Its arguments.
---@return retake.World
function Scenario:load(path, ...)
  local world = script.run(internal.input_path(path, "t:load"), { ... })
  if not script.is_world(world) then
    internal.fail(("t:load: %s must return its world, not %s"):format(path, compare.show(world)))
  end
  return self:use(world)
end

---@param subject string
---@return retake.World
function Scenario:driven_world(subject)
  if not self.current then
    internal.fail(subject .. ": there is no world yet; start with t:world, t:load or t:use")
  end
  return self.current
end

-- Input and time

--- Sets actions at scenario times: `{ { 0, move = { 0, 0, 1 } }, { 2, jump = true } }`.
---@param cues table[]
function Scenario:input(cues)
  if type(cues) ~= "table" or (#cues == 0 and pairs(cues)(cues)) then
    internal.fail "t:input: expected a list of { time, action = value }"
  end
  -- A throwaway world refuses a bad value now, at this line, and not when its time comes.
  local probe = retake.world()
  for index, cue in ipairs(cues) do
    check_seconds(("t:input[%d]"):format(index), type(cue) == "table" and cue[1])
    for action, value in pairs(cue) do
      if action ~= 1 then
        probe.input:set(action, value)
      end
    end
  end
  for _, cue in ipairs(cues) do
    local place = 1
    while self.cues[place] and self.cues[place][1] > cue[1] do
      place = place + 1
    end
    table.insert(self.cues, place, cue)
  end
  self:give_due_input()
end

--- Holds an action down for the next tick.
---@param action string
function Scenario:press(action)
  self:driven_world("t:press").input:set(action, true)
  table.insert(self.held, action)
end

---@package
---@param subject string
---@param seconds number
---@param options? { fps?: number }
---@param done? fun(): any
---@return boolean stopped Whether `done` ended it.
function Scenario:drive(subject, seconds, options, done)
  check_seconds(subject, seconds)
  local fps = check_options(subject, options, { fps = "number" }).fps
  if fps == 0 or fps == math.huge then
    internal.fail(("%s: fps: must be above 0 and finite"):format(subject))
  end
  local world = self:driven_world(subject)
  for _ = 1, math.floor((seconds + TIME_TOLERANCE) * (fps or world.tick_rate) + 0.5) do
    if not fps then
      world:step()
    elseif 1 / fps <= world.max_frame_time then
      world:update(1 / fps)
    else
      -- The scenario asked for frames this long, so none of their time is dropped.
      local longest = world.max_frame_time
      world.max_frame_time = 1 / fps
      world:update(1 / fps)
      world.max_frame_time = longest
    end
    if done and done() then
      return true
    end
  end
  return false
end

--- Drives the world: a tick a frame, or at `fps` frames a second.
---@param seconds number
---@param options? { fps?: number }
function Scenario:run(seconds, options)
  self:drive("t:run", seconds, options)
end

--- Makes the check after every frame from now on.
---@param check retake.Check
---@return fun() stop
function Scenario:always(check)
  if type(check) ~= "function" then
    internal.fail("t:always: expected a function, got " .. compare.show(check))
  end
  local entry = { check = check, where = internal.where(), world = self.current }
  table.insert(self.checks, entry)
  return function()
    entry.check = function() end
  end
end

--- Drives the world until the check holds, and fails if it has not within the seconds (10).
---@param check retake.Check
---@param seconds? number
---@param options? { fps?: number }
function Scenario:eventually(check, seconds, options)
  if type(check) ~= "function" then
    internal.fail("t:eventually: expected a function, got " .. compare.show(check))
  end
  seconds = seconds or 10
  check_seconds("t:eventually", seconds)
  local holds, reason
  local function try()
    holds, reason = check()
    return holds
  end
  if not try() and not self:drive("t:eventually", seconds, options, try) then
    fail("t:eventually", "expected it to hold within %g s, %s", seconds,
      reason and "but " .. tostring(reason) or "got " .. tostring(holds))
  end
end

-- Assertions. Each takes a last argument that is put before its message.

--- Tables are compared by their contents.
---@param actual any
---@param expected any
---@param note? any
function Scenario.equal(_, actual, expected, note)
  local path, got, wanted = compare.difference(actual, expected)
  if path then
    fail(note, "expected %s, got %s%s", compare.show(wanted), compare.show(got),
      path ~= "" and " at " .. path or "")
  end
end

--- Numbers, vectors and lists by their distance; rotations by the degrees between them.
---@param actual any
---@param expected any
---@param tolerance? number 1e-6 if left out.
---@param note? any
function Scenario.near(_, actual, expected, tolerance, note)
  tolerance = check_options("t:near", { tolerance = tolerance }, { tolerance = "number" }).tolerance
  local gap = compare.distance(actual, expected)
  if not gap or gap ~= gap or gap > (tolerance or 1e-6) then
    fail(note, "expected %s within %g, got %s%s", compare.show(expected), tolerance or 1e-6,
      compare.show(actual), gap and (", which is %g away"):format(gap) or "")
  end
end

--- Fails unless the function raises, with `text` in its message if that is given.
---@param body function
---@param text? string Plain text, not a pattern.
---@return any failure
function Scenario.raises(_, body, text)
  if type(body) ~= "function" then
    internal.fail("t:raises: expected a function, got " .. compare.show(body))
  end
  local ok, failure = pcall(body)
  if ok or not tostring(failure):find(text or "", 1, true) then
    fail(nil, "expected an error%s, got %s", text and " with " .. compare.show(text) or "",
      ok and "none" or compare.show(tostring(failure)))
  end
  return failure
end

--- Ends the scenario, which counts as skipped.
---@param reason? string
function Scenario.skip(_, reason)
  error { skipped = reason or "skipped" }
end

Scenario.matches_take = takes.matches_take
Scenario.in_frame = camera_checks.in_frame
Scenario.unoccluded = camera_checks.unoccluded
Scenario.audit = camera_checks.audit
Scenario.smooth = camera_checks.smooth
Scenario.clear_of_solids = camera_checks.clear_of_solids

-- Running

--- "at tick 30 (0.500 s)", once there is a world.
---@return string?
function Scenario:moment()
  local world = self.current
  return world and world.alive and ("at tick %d (%.3f s)"):format(world.tick, world.time) or nil
end

---@param body fun(t: retake.Scenario)
---@param records? boolean
---@return retake.Outcome
function Scenario.execute(body, records)
  local t = setmetatable({
    time = 0, records = records, recorders = {}, watched = {}, checks = {}, cues = {}, held = {},
    last_checks = {},
  }, Scenario)
  -- A callback that asserts has `t` as an upvalue, and `locals` must not rewind it.
  internal.leave_alone(t)
  Scenario.running = t
  local function run()
    body(t)
    for _, check in ipairs(t.last_checks) do
      check()
    end
  end
  local ok, outcome = xpcall(run, function(failure)
    if failure == takes.NEEDS_RECORDING then
      return { status = "unrecorded" }
    elseif type(failure) == "table" and failure.skipped then
      return { status = "skipped", message = failure.skipped }
    end
    return { status = "failed", message = script.describe_failure(failure, t:moment()) }
  end)
  Scenario.running = nil
  if not ok and type(outcome) ~= "table" then
    outcome = { status = "failed", message = tostring(outcome) }
  end
  outcome = ok and { status = "passed" } or outcome
  outcome.world = t.current
  return outcome --[[@as retake.Outcome]]
end

return Scenario
