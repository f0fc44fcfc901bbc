-- A character in a walled yard, with a ramp, stairs and coins, under an orbit camera.
--
--     retake view examples/third_person.lua      actions: move, look, jump
local retake = require "retake"
local vec3 = retake.vec3

local SPEED, JUMP_SPEED, GRAVITY = 4, 6.5, 18
local TAKE_OFF = 0.27 -- How far into the jump clip the crouch ends.
local GRASS, STONE = { 0.33, 0.47, 0.3 }, { 0.62, 0.6, 0.56 }
local CLAY, GOLD = { 0.76, 0.46, 0.3 }, { 1, 0.8, 0.2 }

local world = retake.world { interpolate = true }

-- The level.

---@param name string
---@param size number[]
---@param position number[]
---@param color number[]
local function block(name, size, position, color)
  world:spawn {
    name = name, shape = { box = size }, position = position, color = color, solid = true,
  }
end

block("ground", { 41, 1, 41 }, { 0, -0.5, 0 }, GRASS)
for _, side in ipairs { -20, 20 } do
  block("wall", { 41, 3, 1 }, { 0, 1.5, side }, STONE)
  block("wall", { 1, 3, 39 }, { side, 1.5, 0 }, STONE)
end
for z = -12, -4, 4 do
  block("pillar", { 1, 4, 1 }, { -7, 2, z }, STONE)
end
block("terrace", { 10, 2, 6 }, { 10, 1, 13 }, STONE)
for step = 1, 9 do
  block("stair", { 3, 0.2 * step, 0.4 }, { 13, 0.1 * step, 6.2 + 0.4 * step }, CLAY)
end
-- The ramp turns about its foot, and rises 2 m in 6 to meet the terrace.
local ramp_length = math.sqrt(2 ^ 2 + 6 ^ 2)
world:spawn {
  name = "ramp", position = { 7, 0, 4 }, rotation = { pitch = math.deg(math.atan(2, 6)) },
  shape = { box = { 3, 0.4, ramp_length }, center = { 0, -0.2, ramp_length / 2 } },
  color = CLAY, solid = true,
}

-- The character and the camera.

local hero = world:spawn {
  name = "hero", model = retake.mannequin,
  shape = { capsule = { 0.4, 1.8 }, center = { 0, 0.9, 0 } },
}
local clips = retake.mannequin.clips
local animator = world:animator {
  entity = hero,
  controller = retake.controller {
    parameters = { speed = "float", grounded = { "bool", true } },
    default = "move",
    states = {
      move = {
        motion = retake.blend_1d {
          parameter = "speed", { 0, clips.idle }, { 1.4, clips.walk }, { SPEED, clips.run },
        },
      },
      jump = { motion = clips.jump },
    },
    transitions = {
      { from = "move", to = "jump", when = "not grounded", duration = 0.1, offset = TAKE_OFF },
      { from = "jump", to = "move", when = "grounded", duration = 0.15 },
    },
  },
}

local brain = world:brain { name = "main" }
world:vcam {
  name = "orbit", follow = hero, look_at = hero, lens = { fov = 55 },
  -- It is slower up and down, to take the jolt out of jumps and landings.
  body = retake.body.orbit { radius = 6, pitch = -20, input = "look", damping = { 0.4, 0.9, 0.4 } },
  aim = retake.aim.composer { offset = { 0, 1.2, 0 }, damping = 0.2 },
  extensions = { retake.extension.deocclude { radius = 0.25 } },
}

hero.data = { velocity = vec3(0, 0, 0), rise = 0, grounded = true, coins = 0 }
hero:on("tick", function(dt)
  local data = hero.data
  local way = brain:relative(world.input:axis "move")
  if way:length() > 1 then
    way = way:normalized()
  end
  data.velocity = retake.damp(data.velocity, way * SPEED, 0.3, dt)
  if way:length() > 0 then
    local heading = retake.quat.axis_angle({ 0, 1, 0 }, math.deg(math.atan(way.x, way.z)))
    hero.rotation = hero.rotation:slerp(heading, retake.damp(0, 1, 0.3, dt))
  end
  if data.grounded and world.input:pressed "jump" then
    data.rise = JUMP_SPEED
  end

  data.rise = data.rise - GRAVITY * dt
  local result = hero:move((data.velocity + vec3(0, data.rise, 0)) * dt)
  if result.grounded or (result.ceiling and data.rise > 0) then
    data.rise = 0
  end
  data.grounded = result.grounded
  animator:set("speed", data.velocity:length())
  animator:set("grounded", data.grounded)
end)

for _, position in ipairs { { 0, 1, 8 }, { 7, 3, 13 }, { 13, 3, 13 }, { -9, 1, -8 } } do
  local coin = world:spawn {
    name = "coin", shape = { sphere = 0.35 }, scale = { 1, 1, 0.25 }, position = position,
    color = GOLD, trigger = true, physics = { gravity = 0, spin = { 0, 180, 0 } },
  }
  coin:on("enter", function(other)
    if other == hero then
      hero.data.coins = hero.data.coins + 1
      coin:destroy()
    end
  end)
end

return world
