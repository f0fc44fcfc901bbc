-- Press "rewind" and the hero snaps back along the last three seconds, health and all, while the
-- rest of the world goes on.
local retake = require "retake"

local world = retake.world()
local hero = world:spawn { name = "hero", model = retake.mannequin, data = { health = 100 } }
local clips = retake.mannequin.clips
local animator = world:animator { entity = hero }

world:brain { name = "main" }
world:vcam {
  follow = hero, look_at = hero,
  body = retake.body.follow { offset = { 0, 3, -6 }, binding = "world", damping = 0.4 },
  aim = retake.aim.composer { offset = { 0, 1, 0 } },
}

hero:on("tick", function(dt)
  local way = world.input:axis "move"
  hero.position = hero.position + way * 4 * dt
  hero:face(way)
  animator:crossfade(way:length() > 0 and clips.run or clips.idle, 0.2)
end)

-- A patch of fire, and a cart that takes no notice of recalls.
local fire = world:spawn {
  name = "fire", shape = { box = { 6, 0.1, 4 } }, position = { 0, 0, 10 }, color = { 1, 0.4, 0 },
}
fire:every(0.25, function()
  if hero.position:distance(fire.position) < 2.5 then
    hero.data.health = hero.data.health - 10
  end
end)
local cart = world:spawn { name = "cart", shape = { box = { 1, 1, 2 } }, position = { 4, 0.5, 0 } }
cart:on("tick", function(dt) cart.position = cart.position + cart.forward * dt end)

local recall = world:recorder { name = "recall", seconds = 3, only = { hero } }
world:on("tick", function()
  if world.input:pressed "rewind" and recall.status == "recording" then
    recall:rewind { speed = 6 }
  end
end)

return world
