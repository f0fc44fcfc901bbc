local paths = require "retake.paths"
local scenario = require "retake.scenario"
local system = require "retake.system"

local folder = paths.folder(debug.getinfo(1, "S").source:sub(2))

---@param ... string
---@return string output
local function play(...)
  local pipe <close> =
    assert(system.spawn("r", system.executable(), "run", folder .. "main.lua", "--", ...))
  return pipe:read "a"
end

scenario("two processes come to the same hash over a bad network", function(t)
  local output = play("1")
  local function result(side)
    local hash, kicks, rollbacks, lost = output:match(
      side .. ": tick 600, hash (%w+), score %S+ (%d+) kicks heard, (%d+) rollbacks, (%d+) packets")
    assert(hash, output)
    -- Otherwise equal hashes would show nothing.
    assert(tonumber(kicks) > 0 and tonumber(rollbacks) > 0 and tonumber(lost) > 0, output)
    return hash
  end
  t:equal(result "guest", result "host")
end)

scenario("a desync is reported by its object and field", function()
  local output = play("2", "desync")
  assert(output:find "desync by tick 330: entity 'score'[^\n]*blue[^\n]*99", output)
end)
