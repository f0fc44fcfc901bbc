-- Runs worlds for state_test.c, and hands each to its audit now and then.
local audit = ...
local random_world = require "tests.support.random_world"
local retake = require "retake"

for seed = 1, 6 do
  local world = random_world.fill(retake.world { seed = seed, interpolate = seed % 3 == 0 })
  for frame = 1, 150 do
    random_world.run_frame(world, seed, frame)
    if frame % 10 == 0 then audit(world) end
  end
  world:destroy()
end

-- Random worlds leave out what records them, and have few sorts of value in their data.
local world = retake.world()
local hero, curve = world:spawn { name = "hero" }, retake.curve "linear"
hero.data.items = { "sword", 2.5, true, retake.vec3(1, 2, 3) }
world.data = { [hero] = curve, [curve] = hero, [7] = hero.data }
local recorder = world:recorder()
world:include { record = function() return { lives = 2 } end, restore = function() end }
recorder:include { record = function() return { score = 3 } end, restore = function() end }
world:step()
recorder:mark "start"
world:snapshot()
audit(world)
world:destroy()
