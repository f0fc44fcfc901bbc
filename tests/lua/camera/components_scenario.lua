local retake = require "retake"
local scenario = require "retake.scenario"

local body, aim, vec3 = retake.body, retake.aim, retake.vec3

local function rig(t, options)
  local world = t:world()
  local brain, hero = world:brain { aspect = 2 }, world:spawn()
  options.follow = hero
  local vcam = world:vcam(options)
  world:step()
  return world, brain, hero, vcam
end

local function screen(brain, point)
  return vec3(brain:project(point))
end

scenario("a camera straight above its target looks down, and on it keeps its rotation", function(t)
  for _, look in ipairs { aim.look_at(), aim.composer { damping = 1 } } do
    local world, brain, _, vcam = rig(t, { position = { 0, 10, 0 }, aim = look })
    local rotation = brain.output.rotation
    t:near(brain.output.forward, { 0, -1, 0 })
    t:near(rotation.x ^ 2 + rotation.y ^ 2 + rotation.z ^ 2 + rotation.w ^ 2, 1)
    vcam.position = { 0, 0, 0 }
    world:step(2)
    t:near(brain.output.rotation, rotation, 0)
  end
end)

scenario("after a warp every body and aim is at its offset on the next frame", function(t)
  local bodies = {
    body.lock { offset = { 0, 1, -3 }, damping = 1 },
    body.follow { damping = 1 },
    body.follow { damping = 1, binding = "lazy" },
    body.follow { damping = 1, binding = "yaw" },
    body.framing { damping = 1, dead_zone = 0.2, lookahead = 0.5 },
    body.orbit { damping = 1, pitch = -20 },
    body.third_person { damping = 1 },
  }
  local aims = {
    aim.look_at(),
    aim.composer { damping = 1, lookahead = 0.5 },
    aim.pan_tilt { yaw = 30, damping = 1 },
    aim.same_as_follow { damping = 1 },
  }
  for i, moves in ipairs(bodies) do
    for j, turns in ipairs(aims) do
      local world, brain, hero = rig(t, { body = moves, aim = turns })
      world:run(3)
      local before = brain.output
      hero:warp { 1000, 0, 0 }
      world:step()
      t:equal(brain.jumped, true)
      for _ = 1, 2 do
        t:near(brain.output.position - hero.position, before.position, 1e-3, i .. ", " .. j)
        t:near(brain.output.rotation, before.rotation, 0.01, i .. ", " .. j)
        world:step(10)
      end
    end
  end
end)

scenario("framing has a dead zone, a soft zone and damping", function(t)
  local world, brain, hero = rig(t, {
    lens = { fov = 90 }, -- At a depth of 10, the screen is 40 m by 20 m.
    body = body.framing { screen = { 0, -0.1 }, dead_zone = 0.1, soft_zone = 0.5, damping = 1 },
  })
  t:near(brain.output.position, { 0, 2, 10 }, 1e-5)
  hero.position = { 1.9, 0, 0 }
  world:run(1)
  t:near(brain.output.position, { 0, 2, 10 }, 1e-5)
  hero.position = { 100, 0, 0 }
  world:step()
  t:near(screen(brain, hero.position), { 0.25, -0.1, 10 }, 1e-5)
  world:run(1)
  t:near(brain.output.position.x, 98 - 0.08, 1e-3)
end)

scenario("lookahead leads by the target's velocity, but never out of the soft zone", function(t)
  for _, options in ipairs {
    { lens = { fov = 90 }, body = body.framing { lookahead = 0.5, soft_zone = 0.6 } },
    { lens = { fov = 90 }, body = body.follow { offset = { 0, 0, 10 } },
      aim = aim.composer { lookahead = 0.5, soft_zone = 0.6 } },
  } do
    local world, brain, hero, vcam = rig(t, options)
    hero:on("tick", function(dt)
      hero.position = hero.position + vec3(8 * dt, 0, 0)
    end)
    world:run(4)
    t:near(screen(brain, hero.position + vec3(4, 0, 0)).x, 0, 1e-4)
    local part = vcam.aim or vcam.body
    part.lookahead = 5
    world:run(1)
    t:near(screen(brain, hero.position).x, -0.3, 1e-4)
  end
end)

scenario("an orbit's angles are its direction of view, and it turns the short way", function(t)
  local world, brain, _, vcam = rig(t, { body = body.orbit { yaw = 90, pitch = -30, radius = 4 } })
  t:near(brain.output.position, { -4 * math.cos(math.rad(30)), 2, 0 }, 1e-5)
  t:near(screen(brain, { 0, 0, 0 }), { 0, 0, 4 }, 1e-5)
  vcam.body = body.orbit { yaw = 350, damping = 1 }
  world:step()
  vcam.body.yaw = 10
  local travelled = 0
  for _ = 1, 180 do
    local before = brain.output.rotation
    world:step()
    travelled = travelled + before:angle_to(brain.output.rotation)
  end
  t:near(travelled, 20, 0.01)
end)

scenario("an orbit passes through its rings and stops at the outer ones", function(t)
  local rings = { { 0, 5 }, { height = 4, radius = 2 }, { -1, 3 } }
  local world, brain, _, vcam = rig(t, { body = body.orbit { rings = rings } })
  t:near(brain.output.position, { 0, 0, -5 }, 1e-5)
  for pitch, place in pairs { [-90] = { 0, 4, -2 }, [90] = { 0, -1, -3 } } do
    vcam.body.pitch = pitch
    world:step()
    t:near(brain.output.position, place, 1e-5)
  end
end)

scenario("input turns an orbit within its limits, and it recentres when left alone", function(t)
  local world, _, hero, vcam = rig(t, {
    body = body.orbit {
      input = "look", sensitivity = 2, pitch_range = { -40, 10 }, recenter = { wait = 1, time = 1 },
    },
  })
  world.input:add("look", { 15, 50, 0 })
  world:step(2)
  t:near(vcam.body.yaw, -30)
  t:near(vcam.body.pitch, 10)
  world.input:set("look", { 0.5, 0, 0 })
  world:run(1)
  t:near(vcam.body.yaw, -120, 1e-3)
  world.input:set("look", { 0, 0, 0 })
  hero.rotation = { yaw = -20 }
  world:run(1)
  t:near(vcam.body.yaw, -120, 1e-3)
  world:run(1)
  t:near(vcam.body.yaw, -21, 1e-3)
end)

scenario("pan_tilt keeps within its yaw range, and same_as_follow shares a forward", function(t)
  local world, brain, hero, vcam = rig(t, {
    aim = aim.pan_tilt { yaw = 120, yaw_range = { -90, 90 } },
  })
  t:near(brain.output.forward, { 1, 0, 0 })
  vcam.aim = aim.same_as_follow()
  hero.rotation = { yaw = 40, pitch = 25, roll = 10 }
  world:step()
  t:near(brain.output.forward, hero.forward)
  t:near(brain.output.up, hero.up)
end)

scenario("third_person is behind the right shoulder, and is pulled in by a wall", function(t)
  local world, brain, hero = rig(t, {
    body = body.third_person { shoulder = { 1, 1.5, 0 }, distance = 4 },
  })
  hero.shape, hero.solid = { sphere = 2 }, true
  world:step()
  t:near(brain.output.position, hero.right + vec3(0, 1.5, -4), 1e-5)
  t:near(brain.output.forward, hero.forward)
  world:spawn { position = { 0, 0, -3.5 }, shape = { box = { 20, 20, 1 } }, solid = true }
  world:step()
  t:near(brain.output.position, { -0.7, 1.5, -2.8 }, 2e-3)
end)

scenario("a spline is travelled at constant speed, open or closed", function(t)
  local points = {}
  for i, degrees in ipairs { 0, 10, 25, 45, 70, 90, 120, 150, 180, 200, 230, 260, 290, 315, 340 } do
    points[i] = { 10 * math.cos(math.rad(degrees)), 0, 10 * math.sin(math.rad(degrees)) }
  end
  local loop = retake.spline { points = points, closed = true }
  for _, point in ipairs(points) do
    t:near(loop:at(loop:nearest(point)), point, 1e-4)
  end
  t:near(retake.spline {
    { 0, 0, 0 },
    { 3, 0, 0 },
    { 3, 4, 0 },
    straight = true,
    closed = true,
  }.length, 12)
  for _, spline in ipairs {
    loop,
    retake.spline { { 0, 0, 0 }, { 1, 0, 0 }, { 9, 3, 0 }, { 30, 0, 4 } },
  } do
    for i = 0, 499 do
      t:near(spline:at(i / 500):distance((spline:at((i + 1) / 500))), spline.length / 500, 1e-4)
      t:near(spline:at(spline:nearest((spline:at(i / 500)))), (spline:at(i / 500)), 1e-4)
    end
  end
  t:near(loop:at(1.25), (loop:at(0.25)))
  t:raises(function() retake.spline { { 1, 1, 1 }, { 1, 1, 1 } } end, "at least 2")
end)

scenario("a dolly runs at its speed, or goes to the point nearest its target", function(t)
  local track = retake.spline { { 0, 2, 0 }, { 1, 2, 0 }, { 20, 2, 0 } }
  local world, brain, hero, vcam = rig(t, { body = body.dolly { spline = track, progress = 0.25 } })
  t:near(brain.output.position, { 5, 2, 0 }, 1e-4)
  vcam.body.speed = 3
  world:run(2)
  t:near(brain.output.position, { 11, 2, 0 }, 1e-4)
  vcam.body.auto, hero.position = true, { 16, 0, 7 }
  world:step()
  t:near(vcam.body.progress, 0.8, 1e-5)
end)

scenario("noise is seeded, bounded, and no part of the damping", function(t)
  local function trace(seed)
    local profile = { { frequency = 3, position = { 0.5, 0, 0 } } }
    local world, brain, _, vcam = rig(t, {
      body = body.follow { offset = { 0, 0, 5 }, damping = 1 },
      noise = retake.noise.perlin { profile = profile, seed = seed },
    })
    local xs, widest = {}, 0
    for i = 1, 300 do
      world:step()
      xs[i] = brain.output.position.x
      widest = math.max(widest, math.abs(xs[i]))
    end
    t:near(widest, 0.35, 0.15)
    vcam.noise.amplitude = 0
    world:step()
    t:near(brain.output.position, { 0, 0, 5 }, 0)
    t:equal(world:random(), retake.world():random())
    return table.concat(xs, " ")
  end
  t:equal(trace(1), trace(1))
  t:equal(trace(1) == trace(2), false)
  t:raises(function() retake.noise.perlin { profile = "handhold" } end, "did you mean 'handheld'")
end)

scenario("a model's camera follows its animated node, with the file's lens", function(t)
  local model = retake.load_model "crane.gltf"
  local world = t:world()
  local brain = world:brain()
  local set = world:spawn { model = model, position = { 0, 0, 5 } }
  world:animator { entity = set }:play(retake.clip {
    duration = 2,
    tracks = {
      { node = "arm", property = "position", keys = { { 0, { 0, 0, 0 } }, { 2, { 0, 4, 0 } } } },
    },
  })
  local vcam = set:vcam("wide", { lens = { far = 50 } })
  world:run(1)
  t:equal(brain.live, vcam)
  t:near(brain.output.position, { 1, 2, 5 }, 1e-3)
  t:near(brain.output.forward, { 0, 0, -1 })
  t:near(brain.output.fov, math.deg(0.5), 1e-4)
  t:near(brain.output.near, 0.25)
  t:equal(brain.output.far, 50)
  t:raises(function() set:vcam "wid" end, "did you mean 'wide'")
end)

scenario("custom components run in order, each vcam with data of its own", function(t)
  local log = {}
  local function note(name)
    return function() log[#log + 1] = name end
  end
  local climb = body.custom {
    data = { nested = { height = 0 } },
    on_activate = note "activate",
    on_warp = function(_, shift) log[#log + 1] = "warp " .. shift.x end,
    update = function(state, dt, data, vcam)
      log[#log + 1] = "body"
      data.nested.height = data.nested.height + dt
      state.position = vcam.follow.position + vec3(0, data.nested.height, 0)
    end,
  }
  local world, brain, hero, vcam = rig(t, {
    body = climb,
    aim = aim.custom { update = note "aim" },
    noise = retake.noise.custom { update = note "noise" },
    extensions = {
      retake.extension.custom {
        before = note "0", after_body = note "1", after_aim = note "2", after_noise = note "3",
        after_finalize = function(state) state.lens.fov = state.fov / 2 end,
      },
    },
  })
  hero:warp { 7, 0, 0 }
  world:step()
  t:equal(table.concat(log, " "), "activate 0 body 1 aim 2 noise 3 warp 7.0 0 body 1 aim 2 noise 3")
  local other = world:vcam { follow = hero, body = climb, priority = -1 }
  world:step(58)
  t:near(brain.output.position, { 7, 1, 0 })
  t:equal(brain.output.fov, 30)
  t:near(vcam.body.data.nested.height, 1)
  t:near(other.body.data.nested.height, 58 / 60)
end)

scenario("a custom component may fail, or destroy its own vcam", function(t)
  local world, brain, _, vcam = rig(t, { position = { 1, 2, 3 } })
  vcam.body = body.custom { update = function(state) state.position = { 0 / 0, 0, 0 } end }
  t:raises(function() world:step() end, "NaN")
  t:equal(world.tick, 2)
  vcam.body = body.custom { update = function(_, _, _, own) own:destroy() end }
  vcam.aim = aim.look_at()
  world:step(2)
  t:equal(vcam.alive, false)
  t:near(brain.output.position, { 1, 2, 3 })
end)

scenario("huge places and zero scale give a finite picture", function(t)
  for _, moves in ipairs {
    body.follow { damping = 1 },
    body.framing(),
    body.orbit(),
    body.third_person(),
  } do
    local world, brain, hero = rig(t, { body = moves, aim = aim.composer { lookahead = 1 } })
    hero.scale = 0
    for _, x in ipairs { 1e30, -3e38, 3e38, 0 } do
      hero.position = { x, x, 0 }
      world:step(2)
      t:near(brain.output.forward:length(), 1, 1e-5)
      t:equal(brain.output.position.x * 0 == 0, true)
    end
  end
end)
