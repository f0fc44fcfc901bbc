-- Hold "rewind" and time runs backwards: the dead rise, and the newly spawned are unmade. The
-- golden key is immune, so it drifts on whatever time does.
local retake = require "retake"

local world = retake.world()
local hero = world:spawn { name = "hero", model = retake.mannequin }
world:animator { entity = hero }:play(retake.mannequin.clips.idle)

world:brain { name = "main" }
world:vcam {
  follow = hero, look_at = hero,
  body = retake.body.follow { offset = { 0, 6, -9 }, damping = 0.5 },
  aim = retake.aim.composer {},
}

local key = world:spawn {
  name = "key", shape = { sphere = 0.2 }, color = { 1, 0.8, 0.1 }, position = { -3, 1, 0 },
  rewindable = false,
}
key:on("tick", function(dt) key.position = key.position + retake.vec3(0.25 * dt, 0, 0) end)

hero:on("tick", function(dt) hero.position = hero.position + world.input:axis "move" * 4 * dt end)

-- Every second an enemy comes for the hero, and dies on reaching them.
world.data.deaths = 0
world:every(1, function()
  local bearing = retake.quat.axis_angle({ 0, 1, 0 }, world:random(360))
  local enemy = world:spawn {
    name = "enemy", shape = { sphere = 0.4 }, color = { 0.8, 0.2, 0.2 },
    position = hero.position + bearing * retake.vec3(0, 0, 6),
  }
  enemy:on("tick", function(dt)
    local way = hero.position - enemy.position
    enemy.position = enemy.position + way:normalized() * 2 * dt
    if way:length() < 1 then
      world.data.deaths = world.data.deaths + 1
      enemy:destroy()
    end
  end)
end)

-- `frame` callbacks run during a rewind, and see live input.
local recorder
world:on("frame", function()
  if world.input:pressed "rewind" then
    recorder:rewind { speed = 2, hold = true }
  elseif world.input:released "rewind" then
    recorder:resume()
  end
end)

-- Made last, so that the start of history has the whole scene in it.
recorder = world:recorder { name = "time", seconds = 10 }

return world
