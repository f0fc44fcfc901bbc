--- `scenario(name, body)` declares a test, for `retake test` to run.
local retake = require "retake"
local internal = require("retake.core").internal

---@class retake.Scenario What a scenario's body is given, as `t`.
local Scenario = {}
Scenario.__index = Scenario

---@param options? table
---@return any world
function Scenario.world(_, options)
  return retake.world(options)
end

--- Ends the scenario, which counts as skipped.
---@param reason string
function Scenario.skip(_, reason)
  error { skipped = reason }
end

---@param actual any
---@param expected any
function Scenario.equal(_, actual, expected)
  if actual ~= expected then
    internal.fail(("expected %s, got %s"):format(expected, actual))
  end
end

--- Numbers and vectors by their distance, rotations by the angle between them in degrees.
---@param actual any
---@param expected any
---@param tolerance? number
function Scenario.near(_, actual, expected, tolerance)
  local gap
  if type(actual) == "number" then
    gap = math.abs(actual - expected)
  elseif getmetatable(actual) == "quat" then
    gap = actual:angle_to(expected)
  else
    gap = retake.vec3(actual):distance(expected)
  end
  if gap ~= gap or gap > (tolerance or 1e-6) then
    internal.fail(("expected %s, got %s, which is %g away"):format(expected, actual, gap))
  end
end

---@param body function
---@param text? string Must stand in the message.
---@return any failure
function Scenario.raises(_, body, text)
  local ok, failure = pcall(body)
  if ok or not tostring(failure):find(text or "", 1, true) then
    internal.fail(("expected an error with '%s', got %s"):format(text, ok and "none" or failure))
  end
  return failure
end

local declared = {}

return setmetatable({ declared = declared }, {
  ---@param name string
  ---@param body fun(t: retake.Scenario)
  __call = function(_, name, body)
    declared[#declared + 1] = { name = name, run = function() body(setmetatable({}, Scenario)) end }
  end,
})
