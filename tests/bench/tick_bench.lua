-- What a character's `tick` callback costs when it sets a parameter and moves its entity.
--     retake run tests/bench/tick_bench.lua [-- TICKS]
local retake = require "retake"

local CHARACTERS, TICKS = 1000, tonumber(arg and arg[1]) or 150

local vec3 = retake.vec3
local controller = retake.controller { parameters = { speed = "float" }, states = { walk = {} } }

local scripts = {
  {
    "with properties and vec3s",
    function(entity, animator)
      local velocity = vec3(0, 0, 1.5)
      return function(dt)
        local position = entity.position + velocity * dt
        animator:set("speed", position.z)
        entity.position = position
      end
    end,
  },
  {
    "with plain numbers",
    function(entity, animator)
      return function(dt)
        local x, y, z = entity:get_position()
        animator:set("speed", z)
        entity:set_position(x, y, z + 1.5 * dt)
      end
    end,
  },
}

-- It times the callbacks alone, between a first and a last one of its own. The collector's work
-- comes in bursts, so a round is several ticks long.
local function nanoseconds(make_callback)
  local TICKS_A_ROUND = 10
  local world = retake.world()
  local clock = { spent = 0 }
  world:on("tick", function() clock.start = os.clock() end)
  for _ = 1, CHARACTERS do
    local entity = world:spawn()
    local animator = world:animator { entity = entity, controller = controller }
    entity:on("tick", make_callback(entity, animator))
  end
  world:on("tick", function() clock.spent = clock.spent + os.clock() - clock.start end)
  local best = math.huge
  for _ = 1, TICKS // TICKS_A_ROUND do
    clock.spent = 0
    world:step(TICKS_A_ROUND)
    best = math.min(best, clock.spent / TICKS_A_ROUND)
  end
  return best * 1e9 / CHARACTERS
end

for _, script in ipairs(scripts) do
  print(("%-28s %6.0f ns"):format(script[1], nanoseconds(script[2])))
end
