-- A ghost race: a recorded lap runs beside you.
--
--     retake view examples/ghost_race.lua                 against a pace lap; save yours as a take
--     retake view examples/ghost_race.lua -- best.take    against that
local retake = require "retake"

local SPEED, FINISH_Z = 4, 12
local clips = retake.mannequin.clips

local controller = retake.controller {
  parameters = { speed = "float" },
  states = {
    move = {
      motion = retake.blend_1d { parameter = "speed", { 0, clips.idle }, { SPEED, clips.run } },
    },
  },
}

---@return retake.World
local function new_track()
  local world = retake.world()
  local hero = world:spawn { name = "hero", model = retake.mannequin }
  local animator = world:animator { entity = hero, controller = controller }
  hero:on("tick", function(dt)
    local stick = world.input:axis "move"
    local velocity = retake.vec3(-stick.x, 0, stick.z) * SPEED
    hero:move(velocity * dt)
    hero:face(velocity)
    animator:set("speed", velocity:length())
  end)
  return world
end

--- A lap in a world of its own: a step to the left, then 3 m/s to the line.
---@return retake.Take
local function pace_lap()
  local world = new_track()
  local recorder = world:recorder {}
  world.input:set("move", { -0.5, 0, 0 })
  world:run(0.5)
  world.input:set("move", { 0, 0, 0.75 })
  world:run(FINISH_Z / 3)
  world.input:set("move", { 0, 0, 0 })
  world:step()
  return recorder:take()
end

local path = ...
local lap = path and retake.load_take(path) or pace_lap()

local world = new_track()
local hero = world:find "hero"
world:spawn { shape = { box = { 6, 0.02, 0.3 } }, position = { 0, 0, FINISH_Z } }

-- The ghost has the same controller, so the take's parameters animate it.
local ghost = world:spawn { name = "ghost", model = retake.mannequin, color = { 0.4, 0.8, 1 } }
world:animator { entity = ghost, controller = controller }
world:sequencer {
  sequence = lap:sequence { only = { "hero" } }, bindings = { hero = ghost }, finish = "keep",
}:play()

world:on("late_tick", function()
  for _, runner in ipairs { hero, ghost } do
    if not world.data.winner and runner.position.z >= FINISH_Z - 0.001 then
      world.data.winner = runner.name
    end
  end
end)

world:brain { name = "main" }
world:vcam {
  name = "chase", follow = hero, look_at = hero,
  body = retake.body.follow { offset = { 0, 2.5, -5 }, binding = "world", damping = 0.5 },
  aim = retake.aim.composer { offset = { 0, 1, 0 } },
}

return world
