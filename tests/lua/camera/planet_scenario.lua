-- Cameras under an `up` that turns, as on a small planet.
local retake = require "retake"
local scenario = require "retake.scenario"

local body, aim, quat, vec3 = retake.body, retake.aim, retake.quat, retake.vec3

local rigs = {
  { body.orbit { pitch = -20, yaw = 30, damping = 0.3 } },
  { body.orbit { pitch = -20, turns_with_target = true } },
  { body.orbit { pitch = -20, recenter = 0 } },
  { body.follow { binding = "yaw" }, aim.composer { dead_zone = 0.5 } },
  { body.follow { binding = "lazy" }, aim.look_at() },
  { body.third_person(), aim.pan_tilt { pitch = -10 } },
  { body.lock(), aim.pan_tilt { yaw = 70 } },
}

--- Walks the hero half a degree a tick about each axis that `axis_at` gives, and calls `check`.
local function walk(t, rig, ticks, axis_at, check)
  local world = t:world()
  local hero, brain = world:spawn { position = { 0, 20, 0 } }, world:brain()
  world:vcam { follow = hero, body = rig[1], aim = rig[2] }
  world:step()
  for tick = 1, ticks do
    local before = brain.output
    hero.rotation = hero.rotation * quat.axis_angle(axis_at(tick), 0.5)
    hero.position, brain.up = hero.rotation * vec3(0, 20, 0), hero.rotation * vec3(0, 1, 0)
    world:step()
    check(brain, before, hero)
  end
end

scenario("right round a planet, an orbit turns just as its hero does", function(t)
  walk(t, { body.orbit { pitch = -20 } }, 720, function() return vec3(1, 0, 0) end,
    function(brain, before, hero)
      t:near(before.rotation:angle_to(brain.output.rotation), 0.5, 0.01)
      t:near(brain:relative { 0, 0, 1 }, hero.rotation * vec3(0, 0, 1), 1e-3)
    end)
end)

scenario("on any walk, no camera spins or flips, and its horizon stays level", function(t)
  for seed, rig in ipairs(rigs) do
    local dice = t:world { seed = seed }
    local heading = 2 * math.pi * dice:random()
    local function axis_at(tick)
      -- It goes straight to the far pole, and wanders from there.
      heading = heading + (tick > 380 and (dice:random() - 0.4) / 20 or 0)
      return vec3(math.cos(heading), 0, math.sin(heading))
    end
    walk(t, rig, 900, axis_at, function(brain, before)
      t:near(brain.output.rotation, before.rotation, 2.5)
      t:near(brain.output.right:dot(brain.up), 0, 1e-3)
    end)
  end
end)

scenario("the axes that were carried round rewind", function(t)
  local world = t:world()
  local brain, recorder = world:brain(), world:recorder {}
  world:vcam { aim = aim.pan_tilt() }
  world:step()
  for _, up in ipairs { { 1, 0, 0 }, { 0, 0, 1 }, { 0, 1, 0 } } do
    brain.up = up
    world:step()
  end
  -- A triangle of three right angles turns what is carried round it by a fourth.
  t:near(brain.output.forward, { -1, 0, 0 }, 1e-5)
  recorder:seek { tick = 1 }
  world:step()
  t:near(brain.output.forward, { 0, 0, 1 }, 1e-5)
end)
