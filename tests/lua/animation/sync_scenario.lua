-- Sync markers, thresholds from ground speeds, and footsteps that alternate.
local retake = require "retake"
local scenario = require "retake.scenario"
local slider = require "tests.support.slider"
local clips = retake.mannequin.clips

-- A loop whose feet land at these shares of it, starting with the left. The body's x is its share.
local function gait(name, length, landings, how)
  local list = {}
  for i, share in ipairs(landings) do
    list[i] = { share * length, i % 2 == 1 and "left" or "right" }
  end
  return slider.clip(name, 0, 1, { duration = length })
    :with { events = list, markers = how == "markers" and list or nil }
end

local walk, run = gait("walk", 1, { 0.2, 0.7 }), gait("run", 0.6, { 0.9, 0.3 })
local limp = gait("limp", 3, { 0.1, 0.2, 0.6, 0.8 }, "markers")

local function shares(animator)
  local found = {}
  for _, each in ipairs(animator:clips()) do found[each.name] = each.time / each.clip.duration end
  return found
end

local function log_of(animator)
  local log = {}
  animator:on("event", function(name) log[#log + 1] = name end)
  return log
end

local function assert_alternates(log, least)
  assert(#log >= least, #log)
  for i = 2, #log do assert(log[i] ~= log[i - 1], "step " .. i .. " repeats " .. log[i]) end
end

local function playing(t, options, x, world_options)
  local world, animator, body = slider.scene(t, nil, world_options)
  options.parameter = "x"
  animator:play(retake.blend_1d(options))
  animator:set("x", x)
  return world, animator, body
end

scenario("synced clips reach each marker together, after the mean of their steps", function(t)
  local world, animator = playing(t, { sync = true, { 0, walk }, { 1, run } }, 0.5,
    { tick_rate = 100 })
  t:near(shares(animator).walk, 0.2)
  t:near(shares(animator).run, 0.9)
  world:run((0.5 + 0.24) / 2)
  t:near({ shares(animator).walk, shares(animator).run }, { 0.7, 0.3 })
  world:run((0.5 + 0.36) / 2 + 10 * 0.8)
  t:near({ shares(animator).walk, shares(animator).run }, { 0.2, 0.9 })
  t:near(animator:state().duration, 0.8)
end)

scenario("a clip with all the weight keeps its own rhythm, over several strides", function(t)
  for _, tick_rate in ipairs { 1, 60 } do
    for _, speed in ipairs { 1, -1 } do
      local world, animator, x = playing(t, { sync = true, { 0, walk }, { 1, limp } }, 1,
        { tick_rate = tick_rate })
      animator.speed = speed
      for second = 1, 7 do
        world:run(1)
        t:near(x(), (0.1 + speed * second / 3) % 1, 1e-4)
      end
    end
  end
end)

scenario("a tree with no events keeps its rhythm on steady ticks too", function(t)
  local quiet = limp:with { events = {} }
  local world, _, x = playing(t, { sync = true, { 0, quiet } }, 0)
  for tick = 1, 400 do
    world:step()
    if tick % 180 ~= 162 then t:near(x(), (0.1 + tick / 180) % 1, 1e-4) end
  end
end)

scenario("footsteps alternate however the parameter moves, with or without sync", function(t)
  local trees = {
    { { 0, walk }, { 0.5, gait("jog", 0.8, { 0.3, 0.8 }) },
      { 1, gait("dash", 0.5, { 0.95, 0.4 }) } },
    { sync = true, { 0, walk }, { 0.5, limp }, { 1, run } },
  }
  for _, tree in ipairs(trees) do
    for _, case in ipairs { { 60, 1 }, { 60, -1 }, { 3, 1 } } do
      local world, animator = playing(t, tree, 0, { tick_rate = case[1] })
      animator.speed = case[2]
      local log = log_of(animator)
      world:on("tick", function()
        if world:random() < 0.3 then animator:set("x", world:random()) end
      end)
      world:run(30)
      assert_alternates(log, 50)
      t:near(#log, 2 * math.abs(animator:state().normalized_time), 2)
    end
  end
end)

scenario("without sync, clips keep their phase and the heaviest its events", function(t)
  local world, animator = playing(t, { { 0, walk }, { 1, gait("jog", 1, { 0.3, 0.8 }) } }, 0)
  local times = {}
  animator:on("event", function() times[#times + 1] = world.time end)
  world:run(0.25)
  animator:set("x", 0.75)
  world:run(1.1)
  t:near({ shares(animator).walk, shares(animator).jog }, { 0.35, 0.35 })
  t:near(times, { 0.2, 0.8, 1.3 })
end)

scenario("a clip with no markers keeps to the stride, and an inner tree is synced too", function(t)
  local inner = retake.blend_1d { parameter = "x", { 0, walk }, { 1, run } }
  local world, animator = playing(t, { sync = true, { 0, slider.clip("idle", 0) }, { 1, inner } },
    0.5, { tick_rate = 1000 })
  world:run(0.5 * 0.5 + 0.25 * 0.5 + 0.25 * 0.24)
  local found = shares(animator)
  t:near({ found.idle, found.walk, found.run }, { 0.5, 0.7, 0.3 })
end)

scenario("footfalls are found, and keep a mirrored clip foot to foot", function(t)
  local function reach(sync)
    local world = t:world()
    local hero = world:spawn { model = retake.mannequin }
    local animator = world:animator { entity = hero }
    animator:play(retake.blend_1d { parameter = "x", sync = sync,
      { 0, clips.walk }, { 1, clips.walk:with { mirror = true } } })
    animator:set("x", 0.5)
    local widest = 0
    for _ = 1, 80 do
      world:step()
      widest = math.max(widest, math.abs(hero:node("left_foot").z - hero:node("right_foot").z))
    end
    return widest
  end
  assert(reach(false) < 0.1 and reach(true) > 0.5)
end)

scenario("a synced transition starts as far through the same step", function(t)
  for _, blend in ipairs { "crossfade", "inertial" } do
    local world, animator = slider.scene(t)
    animator:play(walk)
    world:run(0.95)
    animator:crossfade(run, 0.2, { sync = true, blend = blend })
    local state = animator:state()
    t:near((state.next_normalized_time or state.normalized_time) % 1, 0.6)
  end
end)

scenario("a synced cross-fade keeps one cadence, at any tick rate, and one footstep", function(t)
  local ends = {}
  for _, tick_rate in ipairs { 1, 60 } do
    local world, animator = slider.scene(t, { default = "walk", states = { walk = walk, run = run },
      transitions = { { from = "walk", to = "run", exit_time = 0.7, duration = 2, sync = true } } },
      { tick_rate = tick_rate })
    local log = log_of(animator)
    world:run(2)
    local found = shares(animator)
    local step = (found.walk - 0.2) % 1 * 2
    t:near(found.run, (step < 1 and 0.9 + 0.4 * step or 0.3 + 0.6 * (step - 1)) % 1, 1e-5)
    world:run(2)
    assert_alternates(log, 9)
    ends[#ends + 1] = shares(animator).run
  end
  t:near(ends[1], ends[2], 1e-5)
end)

scenario("a transition with no marker in common starts where it would have", function(t)
  local world, animator = slider.scene(t)
  animator:play(slider.clip("idle", 0))
  world:run(0.4)
  animator:crossfade(run, 0.2, { sync = true })
  t:equal(animator:state().next_time, 0)
end)

scenario("root motion follows a synced clip's own time", function(t)
  local moving = retake.clip { duration = 3, markers = limp.markers, tracks = {
    { node = "body", property = "position", keys = { { 0, { 0, 0, 0 } }, { 3, { 0, 0, 6 } } } },
  } }:with { root_motion = { node = "body" } }
  local world, animator = playing(t, { sync = true, { 0, moving }, { 1, run } }, 0)
  animator.root_motion = true
  world:run(4)
  t:near(animator.entity.position.z, 8, 1e-3)
end)

scenario("thresholds come from ground speeds", function(t)
  local tree = retake.blend_1d { parameter = "speed", thresholds = "speed",
    clips.run, clips.idle, { clips.walk, speed = 0.5 } }
  t:near(tree:weights(0), { 0, 1, 0 })
  t:near(tree:weights(0.35), { 0, 0.5, 0.5 }, 0.03)
  t:near(tree:weights((0.7 + 4) / 2), { 0.5, 0, 0.5 }, 0.03)
  local plane = retake.blend_2d { parameters = { "x", "z" }, thresholds = "speed",
    clips.idle, clips.walk, { clips.walk, speed = -1 } }
  t:near(plane:weights(0, -1.4), { 0, 0, 1 }, 0.03)
end)

scenario("markers are kept, and cut with their clip", function(t)
  t:equal(limp:with { range = { 0.5, 2 } }.markers[1].name, "right")
  t:near(limp:with { range = { 0.5, 2 } }.markers[2].time, 1.3)
  t:raises(function() walk:with { markers = { { 2, "left" } } } end, "markers[1]: its time, 2")
end)

scenario("a tree that cannot be synced or measured says why", function(t)
  local function refused(options, text)
    options.parameter = "x"
    t:raises(function() retake.blend_1d(options) end, text)
  end
  local hop = walk:with { name = "hop", markers = { { 0, "both" } } }
  refused({ sync = true, { 0, walk }, { 1, hop } }, "'walk' has left, right, but 'hop' has both")
  refused({ sync = true, { 0, slider.clip("idle", 0) } }, "sync: none of its clips")
  refused({ thresholds = "speed", clips.walk, walk }, "thresholds: [2]")
  refused({ thresholds = "speed", { 1, clips.walk } }, "without a threshold")
  refused({ thresholds = "speed", clips.walk, clips.walk }, "[2] 'walk' have the same speed")
  refused({ thresholds = "speed", clips.idle, clips.jump }, "'idle' and [2] 'jump' both stand")
end)
