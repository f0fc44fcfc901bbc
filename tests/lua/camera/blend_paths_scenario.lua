local retake = require "retake"
local scenario = require "retake.scenario"

local vec3 = retake.vec3

local function blending(t, first, second)
  local world = t:world()
  local brain = world:brain { default_blend = { duration = 2, curve = "linear" } }
  local hero = world:spawn()
  first.look_at, second.look_at = first.aim and hero, second.aim and hero
  local a = world:vcam(first)
  world:step()
  return world, brain, hero, a, world:vcam(second)
end

--- Steps, and fails if the picture moves or turns further than this in any one frame.
local function step_within(t, world, brain, metres, degrees)
  local before = brain.output
  world:step()
  t:near(brain.output.position, before.position, metres)
  t:near(brain.output.rotation, before.rotation, degrees)
end

scenario("the subject crosses the screen steadily under a level horizon, from anywhere", function(t)
  for _, hint in ipairs { "linear", "spherical", "cylindrical" } do
    for _, from in ipairs { { 6, 5, 1 }, { 0, 2, 5 }, { 0, 0, 5 }, { 0, 9, 0 }, { 0.1, 3, 5 } } do
      local on_top = from[1] == 0 and from[3] == 0
      local start = on_top and vec3(0, 0, 0) or vec3(-0.2, 0.1, 0)
      local world, brain, hero = blending(t,
        { position = from, aim = retake.aim.composer { screen = start }, lens = { fov = 40 } },
        {
          position = { 0, 2, -5 },
          aim = retake.aim.composer { screen = { 0.3, -0.1 } },
          blend_hint = hint,
        })
      for frame = 1, 120 do
        step_within(t, world, brain, 0.3, 4)
        local x, y = brain:project(hero.position)
        t:near(vec3(x, y, 0), start:lerp(vec3(0.3, -0.1, 0), frame / 120), 1e-4)
        t:near(brain.output.right.y, 0, 1e-4)
      end
    end
  end
end)

scenario("hints go straight, round a cylinder, or round a sphere", function(t)
  local slant = 7.5 * math.cos(math.atan(8, 6) / 2) / math.sqrt(2)
  for hint, halfway in pairs {
    linear = { 2.5, 4, 3 },
    cylindrical = { 5.5 / math.sqrt(2), 4, 5.5 / math.sqrt(2) },
    spherical = { slant, 7.5 * math.sin(math.atan(8, 6) / 2), slant },
  } do
    local look = retake.aim.look_at()
    local world, brain = blending(t, { position = { 5, 0, 0 }, aim = look },
      { position = { 0, 8, 6 }, aim = look, blend_hint = hint })
    world:run(1)
    t:near(brain.output.position, halfway, 1e-4)
  end
end)

scenario("a blend keeps to its side when the cameras turn past each other", function(t)
  for _, axis in ipairs { { 0, 1, 0 }, { 1, 0, 0 }, { 0, 0, 1 } } do
    local world, brain, _, _, b = blending(t, {}, {})
    for frame = 1, 120 do
      b.rotation = retake.quat.axis_angle(axis, 150 + frame * 2)
      step_within(t, world, brain, 0, 6)
    end
  end
  for _, hint in ipairs { "linear", "spherical" } do
    local look = retake.aim.look_at()
    local world, brain, _, _, b = blending(t, { position = { 0, 2, 5 }, aim = look },
      { aim = look, blend_hint = hint })
    for frame = 1, 120 do
      b.position = retake.quat.axis_angle({ 0, 1, 0 }, 120 + frame) * vec3(0, 2, 5)
      step_within(t, world, brain, 0.5, 4)
    end
  end
end)

scenario("a blend stays continuous when a camera or its target is destroyed", function(t)
  for victim = 1, 3 do
    local look = retake.aim.look_at()
    local world, brain, hero, a, b = blending(t, { position = { 5, 2, 0 }, aim = look },
      { position = { 0, 2, 5 }, aim = look })
    world:run(1);
    ({ hero, a, b })[victim]:destroy()
    for _ = 1, 90 do
      step_within(t, world, brain, 0.07, 1.2)
    end
  end
end)

scenario("interrupted on every tick, a blend stays bounded and continuous", function(t)
  local world, brain = blending(t, {}, {})
  local vcams = {}
  for i = 1, 5 do
    vcams[i] = world:vcam {
      position = { 3 * i, 0, 0 },
      rotation = { yaw = 170 + 10 * i },
      priority = -1,
    }
  end
  local function recorded_bytes()
    local recorder = world:recorder()
    local bytes = recorder.bytes
    recorder:destroy()
    return bytes
  end
  local early
  for tick = 1, 1000 do
    local vcam = vcams[tick % 5 + 1]
    vcam.priority = tick
    step_within(t, world, brain, 15 / 120 + 1e-4, 40 / 120 + 1e-3)
    early = tick == 50 and recorded_bytes() or early
  end
  t:near(recorded_bytes(), early, early / 4)
  t:near(brain.output.position.x, 9, 0.5)
end)
