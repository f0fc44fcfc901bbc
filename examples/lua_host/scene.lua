-- The script's half: what is in the world and how it behaves. The host steps it and draws it.
local retake = require "retake"

local world = retake.world()
local hero = world:spawn { name = "hero", model = retake.mannequin }
local animator = world:animator { entity = hero }
animator:play "walk"

hero:on("tick", function(dt)
  hero.position = hero.position + world.input:axis "move" * 1.5 * dt
end)

local brain = world:brain()
world:vcam {
  follow = hero,
  body = retake.body.follow { offset = { 0, 2, -5 }, damping = 0 },
  aim = retake.aim.composer { offset = { 0, 1, 0 } },
}

return world, brain
