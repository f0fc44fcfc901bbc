-- Run and jump across two pits to the flag. A fall goes back to the last checkpoint.
--
--     retake view examples/side_scroller.lua      actions: move, jump
local retake = require "retake"
local vec3 = retake.vec3

local SPEED, JUMP_SPEED, GRAVITY = 5, 9, 22
local COYOTE_TIME = 0.1 -- A jump still counts this long after leaving a ledge.
local TAKE_OFF = 0.35 -- Seconds into the jump clip, past its crouch.
local GRASS, BRICK = { 0.36, 0.58, 0.32 }, { 0.72, 0.4, 0.28 }
local BLUE, GOLD = { 0.3, 0.55, 0.95 }, { 1, 0.8, 0.2 }

local world = retake.world { interpolate = true }

---@param left number
---@param right number
---@param top number
---@param depth number
---@param color number[]
local function platform(left, right, top, depth, color)
  world:spawn {
    name = "platform", shape = { box = { right - left, depth, 3 } }, color = color, solid = true,
    position = { (left + right) / 2, top - depth / 2, 0 },
  }
end

platform(-7, -6, 6, 10, BRICK)
platform(-6, 8, 0, 4, GRASS)
platform(10.5, 20, 0, 4, GRASS)
platform(13, 16, 2.6, 0.4, BRICK)
platform(22, 36, 1, 5, GRASS)
platform(36, 37, 7, 11, BRICK)

local hero = world:spawn {
  name = "hero", model = retake.mannequin, rotation = { yaw = 90 },
  shape = { capsule = { 0.35, 1.8 }, center = { 0, 0.9, 0 } },
}
local animator = world:animator { entity = hero }
local clips = retake.mannequin.clips

hero.data = { run = 0, rise = 0, airborne = 0, checkpoint = hero.position, won = false }
hero:on("tick", function(dt)
  local data, input = hero.data, world.input
  local way = input:axis("move").x
  data.run = retake.damp(data.run, way * SPEED, 0.2, dt)
  hero:face { way, 0, 0 }
  if input:pressed "jump" and data.airborne < COYOTE_TIME then
    data.rise, data.airborne = JUMP_SPEED, COYOTE_TIME
    animator:crossfade(clips.jump, 0.1, { time = TAKE_OFF })
  end

  data.rise = data.rise - GRAVITY * dt
  local result = hero:move(vec3(data.run, data.rise, 0) * dt)
  if result.grounded or (result.ceiling and data.rise > 0) then
    data.rise = 0
  end
  data.airborne = result.grounded and 0 or data.airborne + dt
  if result.grounded then
    animator:crossfade(way == 0 and clips.idle or clips.run, 0.15)
  end

  if hero.position.y < -6 then
    hero:warp(data.checkpoint)
    data.run, data.rise = 0, 0
  end
end)

-- A pole with a tall, unseen trigger, so that no jump clears it.
---@param name string
---@param position number[]
---@param color number[]
---@param reached fun(place: retake.Vec3)
local function flag(name, position, color, reached)
  local gate = world:spawn {
    name = name, position = position, shape = { box = { 0.5, 20, 3 } }, trigger = true,
    visible = false,
  }
  local foot = gate.position - vec3(0, 0, 1)
  world:spawn { position = foot, shape = { box = { 0.08, 3, 0.08 }, center = { 0, 1.5, 0 } } }
  world:spawn {
    position = foot, shape = { box = { 0.9, 0.6, 0.04 }, center = { 0.5, 2.65, 0 } }, color = color,
  }
  gate:on("enter", function(other)
    if other == hero then
      reached(gate.position)
    end
  end)
end

flag("checkpoint", { 17.5, 0, 0 }, BLUE, function(place) hero.data.checkpoint = place end)
flag("goal", { 32, 1, 0 }, GOLD, function() hero.data.won = true end)

world:brain { name = "main" }
world:vcam {
  name = "side", follow = hero, lens = { projection = "orthographic", ortho_size = 5.5 },
  body = retake.body.follow { offset = { 2, 2, 12 }, binding = "world", damping = { 0.6, 1.5, 0 } },
}

return world
