local scenario = require "retake.scenario"
local script = require "retake.script"

---@param failure any
---@return any
local function describe(failure)
  local skipped = type(failure) == "table" and failure.skipped
  return skipped and failure or script.describe_failure(failure)
end

---@type retake.Command
return {
  summary = "Runs scenarios.",
  usage = "FILE...",
  operands = { 1, math.huge },
  flags = {},
  run = function(call)
    for _, path in ipairs(call.operands) do
      script.run(path)
    end
    local passed, failed, skipped = 0, 0, 0
    for _, each in ipairs(scenario.declared) do
      local ok, failure = xpcall(each.run, describe)
      if ok then
        passed = passed + 1
      elseif type(failure) == "table" then
        skipped = skipped + 1
      else
        failed = failed + 1
        print(("FAILED %s\n%s\n"):format(each.name, failure))
      end
    end
    print(("%d passed, %d failed%s"):format(passed, failed,
      skipped > 0 and (", %d skipped"):format(skipped) or ""))
    return (failed > 0 or #scenario.declared == 0) and 1 or 0
  end,
}
