-- What common calls cost from Lua, in time and in garbage, less an empty call in the same loop.
--     retake run tests/bench/calls_bench.lua
local retake = require "retake"

local CALLS, RUNS = 20000, 30

local vec3 = retake.vec3
local world = retake.world()
local hero = world:spawn()
local animator = world:animator { entity = hero }
local vcam = world:vcam { follow = hero }
local input, step = world.input, vec3(1, 0, 0)

local calls = {
  { "entity.position", function() return hero.position end },
  { "entity:get_position()", function() return hero:get_position() end },
  { "entity.position = vec3(x, y, z)", function(i) hero.position = vec3(i, 0, 0) end },
  { "entity:set_position(x, y, z)", function(i) hero:set_position(i, 0, 0) end },
  { "entity.world_position", function() return hero.world_position end },
  { "entity:get_world_position()", function() return hero:get_world_position() end },
  { "entity:set_rotation(x, y, z, w)", function(i) hero:set_rotation(0, i, 0, 1) end },
  { "animator:set(name, number)", function(i) animator:set("speed", i / 4) end },
  { "animator:get(name)", function() return animator:get("speed") end },
  { "vcam.priority = number", function(i) vcam.priority = i end },
  { "input:down(name)", function() return input:down("jump") end },
  { "a + b, of vec3s", function() return step + step end },
  { "v.x", function() return step.x end },
}

local function nanoseconds(call)
  local best = math.huge
  for _ = 1, RUNS do
    local start = os.clock()
    for i = 1, CALLS do
      call(i)
    end
    best = math.min(best, os.clock() - start)
  end
  return best * 1e9 / CALLS
end

local function garbage(call)
  collectgarbage("stop")
  local before = collectgarbage("count")
  for i = 1, CALLS do
    call(i)
  end
  local bytes = (collectgarbage("count") - before) * 1024
  collectgarbage("restart")
  return bytes / CALLS
end

local empty = nanoseconds(function() end)
print(("%-34s %6s %6s"):format("", "ns", "bytes"))
for _, call in ipairs(calls) do
  print(("%-34s %6.0f %6.0f"):format(call[1], nanoseconds(call[2]) - empty, garbage(call[2])))
end
