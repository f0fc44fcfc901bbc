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

-- A load checks that objects fit each other, and must not refuse what a partial rewind leaves.
for seed = 1, tonumber(os.getenv "RETAKE_SEEDS") or 1 do
  scenario(("random world %d loads after rewinds of its parts"):format(seed), function(t)
    local function build()
      return random_world.fill(t:world { seed = seed, interpolate = seed % 2 == 1 })
    end
    local world, other, dice = build(), build(), random_world.dice_of(t:world { seed = seed })
    for round = 1, 4 do
      world:step(20)
      local some = {}
      for _, kind in ipairs { "entity", "entity", "animator", "vcam", "brain", "sequencer" } do
        some[#some + 1] = dice.chance(0.6) and dice.object(kind) or nil
      end
      local part = world:recorder { [round % 2 == 0 and "only" or "except"] = some }
      world:step(20)
      part:seek { ago = dice.number(0, 0.3) }
      part:destroy()
      other:deserialize(world:serialize())
      t:equal(tostring(other:difference(world:serialize())), "nil")
      t:equal(other:hash(), world:hash())
    end
  end)
end
