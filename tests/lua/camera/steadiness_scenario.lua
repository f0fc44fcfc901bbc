-- A target that moves steadily on ticks, under every body and aim, on every kind of frame.
local retake = require "retake"
local scenario = require "retake.scenario"

local body, aim, vec3 = retake.body, retake.aim, retake.vec3

local SPEED = 6
local LAG = SPEED / math.log(100) -- Behind a damping of 1 s.
local FRAMES = { ["144 Hz"] = { 1 / 144 }, uneven = { 0.003, 0.021, 0.011, 0.04 } }

local bodies = {
  lock = body.lock { offset = { 0, 1, -5 }, damping = 1 },
  follow = body.follow { offset = { 0, 2, -5 }, damping = 1 },
  framing = body.framing { damping = 1 },
  ["framing with zones"] = body.framing {
    screen = { 0.1, -0.1 }, dead_zone = 0.1, lookahead = 0.3, damping = 1,
  },
  orbit = body.orbit { pitch = -15, damping = 1 },
  third_person = body.third_person { distance = 5, damping = 1 },
  dolly = body.dolly { spline = { { -5, 2, -8 }, { 55, 2, -8 } }, auto = true, damping = 1 },
}

local aims = {
  none = false,
  look_at = aim.look_at { offset = { 0, 1, 0 } },
  composer = aim.composer { damping = 0.5 },
  ["composer with zones"] = aim.composer {
    offset = { 0, 1, 0 }, dead_zone = 0.05, lookahead = 0.2, damping = 1,
  },
  pan_tilt = aim.pan_tilt { pitch = -10, damping = 0.5 },
  same_as_follow = aim.same_as_follow { damping = 0.5 },
}

local function chase(t, options, interpolate)
  local world = t:world { interpolate = interpolate }
  local brain, hero = world:brain(), world:spawn()
  options.follow, options.rotation = hero, { yaw = 0 }
  local vcam = world:vcam(options)
  hero:on("tick", function() hero.position = vec3(SPEED * world.time, 0, 0) end)
  return world, brain, hero, vcam
end

--- How far the hero strays on screen in the two seconds after five of settling.
local function stray(t, options, interpolate, frames)
  local world, brain, hero = chase(t, options, interpolate)
  local settled, furthest, frame = nil, 0, 0
  while world.time < 7 do
    frame = frame + 1
    world:update(frames[frame % #frames + 1])
    if world.time > 5 then
      local x, y = brain:project(hero.render_position)
      settled = settled or vec3(x, y, 0)
      furthest = math.max(furthest, settled:distance { x, y, 0 })
    end
  end
  return furthest
end

for body_name, each_body in retake.pairs(bodies) do
  scenario(("%s holds its target still on screen under every aim"):format(body_name), function(t)
    for aim_name, each_aim in retake.pairs(aims) do
      for frames_name, frames in retake.pairs(FRAMES) do
        for _, interpolate in ipairs { false, true } do
          local options = { body = each_body, aim = each_aim or nil }
          t:near(stray(t, options, interpolate, frames), 0, 1e-4,
            ("%s, %s, interpolate = %s"):format(aim_name, frames_name, interpolate))
        end
      end
    end
  end)
end

scenario("an aim at the framed target does not swing the camera round it", function(t)
  for _, name in ipairs { "look_at", "composer", "composer with zones" } do
    for _, looks_at_part in ipairs { false, true } do
      local world, brain, hero, vcam = chase(t, { body = bodies.framing, aim = aims[name] })
      vcam.look_at = looks_at_part and world:spawn { parent = hero, position = { 0, 1, 0 } } or nil
      world:run(3)
      vcam:snap()
      world:run(3)
      t:near(brain.output.position - hero.position, { -LAG, 0, -10 }, 1e-3, name)
    end
  end
end)

scenario("a script still turns a framing camera that has such an aim", function(t)
  local world, brain, hero, vcam = chase(t, { body = bodies.framing, aim = aims.look_at })
  world:run(1)
  vcam.rotation = { yaw = 180 }
  world:run(4)
  t:near(brain.output.position - hero.position, { -LAG, 0, 10 }, 1e-3)

  vcam.extensions = { retake.extension.custom {
    before = function(state) state.rotation = { yaw = 90 } end,
  } }
  world:run(4)
  t:near(brain.output.position - hero.position, { -10 - LAG, 0, 0 }, 1e-3)
end)

scenario("an aim at something else lines a framing camera up with the two", function(t)
  local world = t:world()
  local brain = world:brain()
  world:vcam {
    follow = world:spawn(), look_at = world:spawn { position = { 30, 0, 0 } },
    body = body.framing(), aim = aim.look_at(),
  }
  world:run(1)
  t:near(brain.output.position, { -10, 0, 0 }, 1e-3)
end)
