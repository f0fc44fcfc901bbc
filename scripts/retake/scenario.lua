--- `scenario(name, body)` declares a test. `retake test` collects them; under busted each becomes
--- an `it`; anywhere else it runs at once.
local Scenario = require "retake.scenario.context"
local internal = require("retake.core").internal

---@class retake.DeclaredScenario
---@field name string
---@field body fun(t: retake.Scenario)

---@class retake.ScenarioModule
---@field collected? retake.DeclaredScenario[] Set by a runner that wants to choose what runs.
---@overload fun(name: string, body: fun(t: retake.Scenario))
local scenario = {}

--- Runs a body now, and raises if it fails: for use inside another framework's test.
---@param body fun(t: retake.Scenario)
function scenario.run(body)
  local outcome = Scenario.execute(body)
  if outcome.status == "unrecorded" then
    outcome = Scenario.execute(body, true)
  end
  if outcome.status == "failed" then
    error(outcome.message, 0)
  elseif outcome.status == "skipped" and package.loaded.busted then
    package.loaded.busted.pending(outcome.message)
  end
end

--- Busted calls a test through `safe("it", ...)`, and takes no new tests from inside one.
---@return boolean
local function inside_busted_test()
  for level = 2, math.huge do
    local frame = debug.getinfo(level, "S")
    if not frame then
      break
    elseif frame.source:find "busted" and select(2, debug.getlocal(level, 1)) == "it" then
      return true
    end
  end
  return false
end

return setmetatable(scenario --[[@as table]], {
  ---@param name string
  ---@param body fun(t: retake.Scenario)
  __call = function(_, name, body)
    if type(name) ~= "string" or type(body) ~= "function" then
      internal.fail("scenario: expected a name and a function")
    elseif scenario.collected then
      table.insert(scenario.collected, { name = name, body = body })
    elseif package.loaded.busted and not inside_busted_test() then
      package.loaded.busted.it(name, function() scenario.run(body) end)
    else
      scenario.run(body)
    end
  end,
}) --[[@as retake.ScenarioModule]]
