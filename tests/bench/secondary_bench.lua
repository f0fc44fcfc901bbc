-- What springs and locked feet add to a character's tick, when its pose is read on every tick.
--     retake run tests/bench/secondary_bench.lua
local retake = require "retake"

local CHARACTERS, TICKS, ROUNDS = 50, 60, 5
local shared = os.getenv "RETAKE_SHARED_DIR" or "../shared"
local walk = retake.mannequin.clips.walk:with { humanoid = true }

-- Each character walks a circle of its own, slower than its clip.
local function crowd(model, equip)
  local world, heroes = retake.world(), {}
  for i = 1, CHARACTERS do
    local hero = world:spawn { model = model, position = { 3 * i, 0, 0 } }
    local animator = world:animator { entity = hero }
    animator:play(walk, { time = i / CHARACTERS })
    equip(hero, animator)
    heroes[i] = hero
  end
  return function()
    local start = os.clock()
    for _ = 1, TICKS do
      local rotation = retake.quat.axis_angle({ 0, 1, 0 }, world.tick)
      local step = rotation * retake.vec3(0, 0, 1 / 60)
      for _, hero in ipairs(heroes) do
        hero.position, hero.rotation = hero.position + step, rotation
      end
      world:step()
      world:update_poses()
    end
    return (os.clock() - start) / TICKS / CHARACTERS * 1e6
  end
end

local function compare(name, model, equip)
  local plain, equipped = crowd(model, function(hero)
    if hero.springs then hero.springs.weight = 0 end
  end), crowd(model, equip)
  local without, with = math.huge, math.huge
  for _ = 1, ROUNDS do
    without, with = math.min(without, plain()), math.min(with, equipped())
  end
  print(("%-52s %6.2f µs, %6.2f without: %.1f times"):format(name, with, without, with / without))
end

local girl = retake.load_model(shared .. "/vrm/Godette_vrm_v4.vrm")
local springs = girl.springs
compare(("%d springs and %d colliders on %d nodes"):format(#springs, #springs.colliders,
  #girl.nodes),
  girl, function() end)
compare("foot_lock on universal.glb", retake.load_model(shared .. "/models/universal.glb"),
  function(_, animator) animator.foot_lock = true end)
