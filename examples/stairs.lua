-- Feet on stairs: the walk was made for a level floor, and IK puts each foot on its step.
local retake = require "retake"

local RISE, TREAD, STEPS, SPEED = 0.15, 0.7, 6, 1.4

local world = retake.world()
world:spawn { shape = { box = { 20, 1, 40 } }, position = { 0, -0.5, 0 }, solid = true,
  color = { 0.55, 0.6, 0.55 } }
for step = 1, STEPS do
  local length = 2 * TREAD * (STEPS + 1 - step)
  world:spawn {
    shape = { box = { 3, RISE, length } }, solid = true, color = { 0.75, 0.6, 0.45 },
    position = { 0, RISE * (step - 0.5), 2 + TREAD * STEPS },
  }
end

local hero = world:spawn {
  name = "hero", model = retake.mannequin,
  shape = { capsule = { 0.2, 1.8 }, center = { 0, 0.9, 0 } },
}
local animator = world:animator { entity = hero }
animator:play "walk"
retake.plant_feet(animator)

hero.data.walking = true
hero:on("tick", function(dt)
  hero:move { 0, -2 * dt, hero.data.walking and SPEED * dt or 0 }
end)

world:brain { name = "main" }
world:vcam {
  follow = hero, look_at = hero, lens = { fov = 40 },
  body = retake.body.follow { offset = { -4, 1.2, 1 }, damping = { 0, 1, 0 } },
  aim = retake.aim.composer { offset = { 0, 0.8, 0 }, damping = 0.5 },
}

return world
