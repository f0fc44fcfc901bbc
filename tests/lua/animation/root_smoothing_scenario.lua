-- The `smoothing` and `velocity` of root motion.
local retake = require "retake"
local scenario = require "retake.scenario"

-- It goes 2 m in its one second, and sways 5 cm to each side four times.
local keys = {}
for i = 0, 120 do
  keys[i + 1] = { i / 120, { 0.05 * math.sin(i / 120 * 8 * math.pi), 0, i / 60 } }
end
local swaying = retake.clip { tracks = { { node = "root", property = "position", keys = keys } } }

local function play(clip)
  local world = retake.world { tick_rate = 120 }
  local hero = world:spawn { model = retake.mannequin }
  world:animator { entity = hero, root_motion = true }:play(clip)
  return world, hero
end

scenario("smoothing leaves the sway in the pose, and the joints where they were", function(t)
  local world, hero = play(swaying:with { root_motion = { node = "root", smoothing = 0.5 } })
  for tick = 1, 240 do
    world:step()
    t:near(hero.position, { 0, 0, tick / 60 }, 1e-3)
    t:near(hero:node "root", { 0.05 * math.sin(tick / 120 * 8 * math.pi), 0, tick / 60 }, 1e-3)
  end
end)

scenario("smoothing keeps the speed at both ends of a clip that does not loop", function(t)
  local world, hero =
    play(swaying:with { loop = false, root_motion = { node = "root", smoothing = 0.5 } })
  for _ = 1, 120 do
    world:step()
    t:near(hero.animator.delta_position.z * 120, 2, 0.02)
  end
end)

scenario("a velocity moves the entity and leaves the pose alone", function(t)
  local walk = retake.mannequin.clips.walk
  local world, hero = play(walk:with {
    root_motion = { bake = { "position", "rotation" }, velocity = { 0, 0, 1.4 } },
  })
  local still, twin = play(walk)
  world:run(2.25)
  still:run(2.25)
  t:near(hero.position, { 0, 0, 3.15 }, 1e-4)
  t:near(hero:node "left_foot" - hero.position, retake.vec3((twin:node "left_foot")), 1e-4)
  t:raises(function() walk:with { root_motion = { smoothing = -1 } } end,
    "smoothing: must be from 0")
end)
