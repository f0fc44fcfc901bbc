local retake = require "retake"
local scenario = require "retake.scenario"

local function fails(t, text, body)
  return t:raises(function() scenario.run(body) end, text)
end

local function filmed(t, vcam_options)
  local world = t:world()
  return world, world:brain {}, world:vcam(vcam_options or { lens = { fov = 90 } })
end

scenario("assertions fail when they should, and say what was expected", function(t)
  fails(t, "expected 2, got 3 at .a[1]", function(s) s:equal({ a = { 3 } }, { a = { 2 } }) end)
  fails(t, "which is 5 away", function(s) s:near(retake.vec3(3, 4, 0), { 0, 0, 0 }, 4.9) end)
  fails(t, "which is 30 away", function(s) s:near(retake.quat(), { yaw = 30 }, 29) end)
  fails(t, "got", function(s) s:near(0 / 0, 0, 1) end)
  fails(t, "got nil", function(s) s:near(nil, 0, 1) end)
  fails(t, "expected an error, got none", function(s) s:raises(function() end) end)
  fails(t, 'with "b", got "a"', function(s) s:raises(function() error("a", 0) end, "b") end)
  t:near(retake.quat(0, 0, 0, -1), retake.quat(), 1e-6)
end)

scenario("always is checked after every frame, and eventually stops at the first", function(t)
  fails(t, "at tick 31", function(s)
    local world = s:world()
    s:always(function() return world.tick <= 30 end)
    world:run(1)
  end)
  local world = t:world()
  local untouched = world:hash()
  t:always(function() t:near(world.time, t.time, 1 / 60) end)
  t:equal(world:hash(), untouched)
  t:eventually(function() return world.tick == 45 end, 1)
  t:equal(world.tick, 45)
  fails(t, "within 0.5 s", function(s)
    s:world()
    s:eventually(function() return false end, 0.5)
  end)
end)

scenario("scripted input comes at scenario time, at any frame rate and through a seek", function(t)
  for _, fps in ipairs { 2, 30, 144 } do
    scenario.run(function(s)
      local world, presses = s:world(), {}
      world:on("tick", function()
        presses[#presses + 1] = world.input:pressed "jump" and world.tick or nil
      end)
      local recorder = world:recorder {}
      s:input { { 1.5, jump = true }, { 2, jump = false } }
      s:run(1, { fps = fps })
      recorder:seek { tick = 0 }
      s:run(2, { fps = fps })
      s:press "jump"
      s:run(1, { fps = fps })
      t:equal(presses, { 31, 121 })
      t:equal(world.input:down "jump", false)
    end)
  end
end)

scenario("in_frame follows the pinhole projection, with a margin", function(t)
  local _, brain = filmed(t)
  t:run(0.1)
  -- At 90°, a point 4 m up and 5 m ahead is 0.4 of the screen above the centre.
  t:equal(t:in_frame(brain, { 0, 4, -5 }, { margin = 0.09 })(), true)
  t:equal(t:in_frame(brain, { 0, 4, -5 }, { margin = 0.11 })(), false)
  t:equal(t:in_frame(brain, { 0, 0, 5 })(), false)
  fails(t, "expected entity 'bird' in frame", function(s)
    local world, eye = filmed(s)
    local bird = world:spawn { name = "bird", position = { 0, 0, -5 } }
    bird:on("tick", function(dt) bird.position = bird.position + { 0, 10 * dt, 0 } end)
    s:always(s:in_frame(eye, bird))
    s:run(1)
  end)
end)

scenario("smooth measures acceleration and turn rate, on frames or on ticks", function(t)
  for _, case in ipairs { { "frame", 144 }, { "tick", 144 }, { "tick", 45 }, { "tick", 60 } } do
    local function film(limits)
      return function(s)
        local world, brain, vcam = filmed(s)
        local time = 0
        world:on(case[1], function(dt)
          time = time + dt
          vcam.position, vcam.rotation = { 5 * time ^ 2, 0, 0 }, { yaw = 50 * time }
        end)
        s:always(s:smooth(brain, limits))
        s:run(0.5, { fps = case[2] })
      end
    end
    scenario.run(film { max_acceleration = 10.5, max_turn_rate = 51 })
    fails(t, "acceleration at most 9.5", film { max_acceleration = 9.5 })
    fails(t, "turn rate at most 49", film { max_turn_rate = 49 })
  end
end)

scenario("smooth excuses a cut and a warp, but not a jump", function(t)
  local function film(event)
    return function(s)
      local world = s:world()
      local brain, hero = world:brain { default_blend = { duration = 0 } }, world:spawn {}
      world:vcam { follow = hero, body = retake.body.follow { damping = 0 } }
      world:after(0.5, function() event(world, hero) end)
      s:always(s:smooth(brain, { max_acceleration = 1 }))
      s:run(1, { fps = 144 })
    end
  end
  scenario.run(film(function(world) world:vcam { priority = 99, position = { 9, 9, 9 } } end))
  scenario.run(film(function(_, hero) hero:warp { 100, 0, 0 } end))
  fails(t, "acceleration", film(function(_, hero) hero.position = { 1, 0, 0 } end))
end)

scenario("unoccluded sees a wall in the way, but not the subject or its floor", function(t)
  local world, brain = filmed(t, { position = { 0, 2, 5 } })
  world:spawn { shape = { box = { 20, 1, 20 } }, position = { 0, -0.5, 0 }, solid = true }
  local hero = world:spawn { shape = { capsule = { 0.4, 1.8 }, center = { y = 1 } }, solid = true }
  t:always(t:unoccluded(brain, hero))
  t:always(t:unoccluded(brain, { 3, 0, 0 }))
  t:run(0.1)
  world:spawn { name = "wall", shape = { box = { 1, 4, 0.1 } }, position = { z = 2 }, solid = true }
  t:raises(function() t:run(0.1) end, "got entity 'wall' in the way")
end)

scenario("clear_of_solids fails inside a solid, or within its radius of one", function(t)
  local world, brain, vcam = filmed(t, { position = { 0, 0, 1.5 } })
  world:spawn { name = "rock", shape = { sphere = 1 }, solid = true }
  world:spawn { shape = { sphere = 9 }, trigger = true }
  t:always(t:clear_of_solids(brain))
  t:run(0.1)
  t:equal({ t:clear_of_solids(brain, 0.49)(), (t:clear_of_solids(brain, 0.51)()) }, { true, false })
  vcam.position = { 0, 0, 0.9 }
  t:raises(function() t:run(0.1) end, "inside entity 'rock'")
end)

scenario("t:smooth's defaults pass each stock rig, for a hero who turns at once", function(t)
  for name, rig in retake.pairs(retake.rigs) do
    for _, fps in ipairs { 60, 144 } do
      local world = t:world { interpolate = fps > 60 }
      local brain, hero = world:brain {}, world:spawn {}
      local has_enemy = name == "lock_on" or name == "two_fighters"
      local enemy = has_enemy and world:spawn { position = { 3, 0, 12 } }
      rig(hero, name == "rail" and { { 3, 2, -5 }, { 3, 2, 30 } } or enemy or nil)
      hero:on("tick", function(dt)
        hero:move(retake.quat.axis_angle({ 0, 1, 0 }, 120 * (world.tick // 40)) * { 0, 0, 4 * dt })
      end)
      t:always(t:smooth(brain))
      t:run(2.5, { fps = fps })
    end
  end
end)
