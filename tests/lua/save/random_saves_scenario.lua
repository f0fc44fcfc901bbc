-- RETAKE_SEEDS=100 runs more worlds than the usual few.
local random_world = require "tests.support.random_world"
local saves = require "tests.support.saves"
local scenario = require "retake.scenario"

for seed = 1, tonumber(os.getenv "RETAKE_SEEDS") or 4 do
  scenario(("random world %d goes on from a save"):format(seed), function(t)
    local function build()
      local world = random_world.fill(t:world {
        seed = seed, interpolate = seed % 3 == 0, locals = seed % 4 >= 2,
      })
      if seed % 5 <= 1 then world:recorder() end
      return world
    end
    local function frame(world, number) random_world.run_frame(world, seed, number) end
    saves.check_goes_on(t, build, frame, 20 + seed * 37 % 90, 30)
  end)
end
