-- A character and a camera that follows it. `retake view scene.lua` shows it, and reloads on save.
local retake = require "retake"

local SPEED = 4

local world = retake.world { interpolate = true, locals = true }
local clips = retake.mannequin.clips

local hero = world:spawn { name = "hero", model = retake.mannequin }
local animator = world:animator {
  entity = hero,
  controller = retake.controller {
    parameters = { speed = "float" },
    default = "move",
    states = {
      move = {
        motion = retake.blend_1d {
          parameter = "speed", { 0, clips.idle }, { 1.4, clips.walk }, { SPEED, clips.run },
        },
      },
    },
  },
}

local brain = world:brain { name = "main" }
world:vcam {
  name = "chase", follow = hero, look_at = hero,
  body = retake.body.follow { offset = { 0, 2, -5 }, binding = "world", damping = 1 },
  aim = retake.aim.composer { offset = { 0, 1, 0 }, damping = 0.3 },
}

-- Locals and `data` both rewind. The velocity is in `data` so that other files can read it.
hero.data.velocity = retake.vec3()
hero:on("tick", function(dt)
  local wanted = brain:relative(world.input:axis "move") * SPEED
  local velocity = retake.damp(hero.data.velocity, wanted, 0.4, dt)
  hero.data.velocity = velocity
  hero.position = hero.position + velocity * dt
  hero:face(velocity)
  animator:set("speed", velocity:length())
end)

return world
