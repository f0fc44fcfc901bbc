local scenario = require "retake.scenario"
local system = require "retake.system"

local folder = debug.getinfo(1, "S").source:match "^@(.-)[^/]*$"

---@param arguments string
---@return string output
local function play(arguments)
  local pipe <close> = assert(io.popen(
    ("'%s' run '%smain.lua' -- %s 2>&1"):format(system.executable(), folder, arguments)))
  return pipe:read "a"
end

scenario("two processes come to the same hash over a bad network", function(t)
  local output = play "1"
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
  local output = play "2 desync"
  assert(output:find "desync by tick 330: entity 'score'[^\n]*blue[^\n]*99", output)
end)
