--- `t:matches_take`: compares what a scenario did with a saved take.
local check_options = require "retake.options"
local compare = require "retake.scenario.compare"
local internal = require("retake.core").internal
local paths = require "retake.paths"
local retake = require "retake"
local script = require "retake.script"

local takes = {}

--- Set by `--update`: saves the take in place of comparing with it.
takes.update = false

--- Raised by a scenario that has run without a recorder, to be run again with one. So only the
--- scenarios that compare takes pay for recording.
takes.NEEDS_RECORDING = {}

--- An existing take is found as other files are. A new one goes beside the scenario.
---@param path string
---@return string path
---@return boolean exists
local function locate(path)
  local exists, found = pcall(internal.input_path, path, "t:matches_take")
  local folder = paths.is_absolute(path) and "" or paths.folder(internal.where())
  return exists and found or folder .. path, exists
end

---@param expected retake.Take
---@param actual retake.Take
---@param tolerance table
---@return string? complaint
local function complaint_of(expected, actual, tolerance)
  local found = expected:difference(actual, tolerance)
  if found then
    return ("first differs at tick %d: %s '%s': %s: expected %s, got %s"):format(found.tick,
      found.kind, found.name, found.field, compare.show(found.expected), compare.show(found.actual))
  elseif expected.last_tick ~= actual.last_tick or expected.tick_rate ~= actual.tick_rate then
    return ("expected it to end at tick %d, at %d a second, got tick %d, at %d"):format(
      expected.last_tick, expected.tick_rate, actual.last_tick, actual.tick_rate)
  end
  return nil
end

--- Fails unless each named entity, animator and brain did on every tick what it does in the take.
--- If the scenario has run no frame yet, the take's own frames and input are replayed first.
---@param t retake.Scenario
---@param path string
---@param options? number|{ tolerance?: number, degrees?: number } 1e-4, and 0.01° for rotations.
function takes.matches_take(t, path, options)
  options = check_options("t:matches_take", options, { tolerance = "number", degrees = "number" },
    "tolerance")
  if type(path) ~= "string" then
    internal.fail("t:matches_take: expected a path, got " .. compare.show(path))
  end
  local world = t:driven_world "t:matches_take"
  local file, exists = locate(path)
  if not exists and not takes.update then
    internal.fail(("t:matches_take: there is no %s; `retake test --update` saves it"):format(file))
  end

  local recorder = t.recorders[world]
  if t.time == 0 then
    recorder = recorder or world:recorder {}
    if exists then
      retake.load_take(file):replay(world)
    end
  elseif not recorder then
    error(takes.NEEDS_RECORDING)
  end
  local actual = script.finish_take(recorder)
  if takes.update then
    actual:save(file)
    print("saved " .. file)
    return
  end
  local complaint = complaint_of(retake.load_take(file), actual, {
    distance = options.tolerance,
    degrees = options.degrees or options.tolerance and 100 * options.tolerance,
  })
  if complaint then
    internal.fail(("t:matches_take: %s: %s\n(if that is intended, run `retake test --update`)")
      :format(path, complaint))
  end
end

return takes
