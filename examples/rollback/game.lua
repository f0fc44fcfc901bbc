-- Two players and a ball. Nothing here knows of the network, but for the line about sounds.
--
--     retake view examples/rollback/game.lua    play red, alone
--
-- Input: "move" and "fire" for red, and "move2" and "fire2" for blue.
local retake = require "retake"

local SPEED, REACH, LENGTH, WIDTH = 4, 1.3, 12, 8
local UP = retake.vec3(0, 1, 0)
local clips = retake.mannequin.clips

local world = retake.world { locals = true }
local score = world:spawn { name = "score", properties = { red = 0, blue = 0 } }

--- The kicks that were heard. A global never rewinds, just as a loudspeaker does not.
---@type integer[]
_G.sounds = {}

local function add_wall(size, position)
  world:spawn { shape = { box = size }, position = position, solid = true }
end
add_wall({ LENGTH + 4, 1, WIDTH + 2 }, { 0, -0.5, 0 })
for side = -1, 1, 2 do
  add_wall({ LENGTH + 4, 1, 1 }, { 0, 0.5, side * (WIDTH + 1) / 2 })
  add_wall({ 1, 1, WIDTH }, { side * (LENGTH + 3) / 2, 0.5, 0 })
end

local ball = world:spawn {
  name = "ball", shape = { sphere = 0.25 }, position = { 0, 2, 0 }, physics = { bounce = 0.6 },
}

world:task(function()
  while true do
    retake.wait_until(function() return math.abs(ball.position.x) > LENGTH / 2 end)
    local scorer = ball.position.x > 0 and "red" or "blue"
    score[scorer] = score[scorer] + 1
    retake.wait(0.5)
    ball.position = UP * 2
    ball.physics.velocity = retake.vec3(0, 0, world:random() - 0.5)
  end
end)

local function kick(direction)
  ball.physics.velocity = direction * (5 + 3 * world:random()) + UP * 2
  local dust = world:spawn { name = "dust", shape = { sphere = 0.1 }, position = ball.position }
  dust:after(0.4, function() dust:destroy() end)
  if not world.resimulating then
    table.insert(_G.sounds, world.tick)
  end
end

local controller = retake.controller {
  parameters = { speed = "float" },
  states = {
    move = retake.blend_1d { parameter = "speed", { 0, clips.idle }, { SPEED, clips.run } },
  },
}

local function add_player(name, color, side, move, fire)
  local player = world:spawn {
    name = name, model = retake.mannequin, color = color, position = { -side, 0, 0 },
    shape = { capsule = { 0.3, 1.8 }, center = { 0, 0.9, 0 } },
  }
  local animator = world:animator { entity = player, controller = controller }
  player:on("tick", function(dt)
    local stick = world.input:axis(move)
    local velocity = retake.vec3(stick.x, 0, -stick.z) * SPEED
    player:move(velocity * dt)
    player:face(velocity)
    animator:set("speed", velocity:length(), { damping = 0.2 })
    if world.input:pressed(fire) and player.position:distance(ball.position) < REACH then
      kick(retake.vec3(side, 0, -stick.z / 2))
    end
  end)
end
add_player("red", { 0.9, 0.3, 0.2 }, 1, "move", "fire")
add_player("blue", { 0.2, 0.4, 0.9 }, -1, "move2", "fire2")

world:brain { name = "main" }
world:vcam { name = "stand", position = { 0, 7, 9 }, look_at = ball, aim = retake.aim.composer {} }

return world
