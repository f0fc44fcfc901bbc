-- Inertial transitions: what the joints, the root and the driven values do.
local retake = require "retake"
local scenario = require "retake.scenario"
local slider = require "tests.support.slider"
local quat, vec3 = retake.quat, retake.vec3

local INERTIAL = { blend = "inertial" }
local zero, ten = slider.clip("zero", 0), slider.clip("ten", 10)

-- What is left of an offset that began at rest: one minus the smoother step.
local function left(u)
  u = math.min(u, 1)
  return 1 - u ^ 3 * (10 - 15 * u + 6 * u * u)
end

local function ramp(from, speed, nodes)
  return slider.clip("ramp", from, from + 10 * speed,
    { duration = 10, loop = false, nodes = nodes })
end

local function turning(keys)
  return retake.clip { duration = 1, loop = false,
    tracks = { { node = "arm", property = "rotation", keys = keys } } }
end

local function rotation_of(animator, node)
  return (select(2, animator.entity:node(node)))
end

scenario("a still joint settles along the quintic, and only the new clip plays", function(t)
  local world, animator, x = slider.scene(t)
  animator:play(zero)
  world:step()
  animator:crossfade(ten, 0.5, INERTIAL)
  t:near(x(), 0)
  t:equal(animator:weights(), { ten = 1 })
  t:equal({ animator:state().name, animator:state().next }, { "ten" })
  for tick = 1, 29 do
    world:step()
    t:near(x(), 10 - 10 * left(tick / 30), 1e-5)
  end
  world:step()
  t:equal(x(), 10)
end)

scenario("a joint keeps its velocity, and never passes the new pose", function(t)
  for _, speed in ipairs { -8, -1, 0.5, 2, 4, 9, 40 } do
    local world, animator, x = slider.scene(t, nil, { tick_rate = 1000 })
    animator:play(ramp(-0.1 * speed, speed))
    world:run(0.1)
    local start = x()
    animator:crossfade(slider.clip("one", 1), 0.5, INERTIAL)
    t:near(x(), start, 1e-5)
    world:step()
    t:near((x() - start) * 1000, speed, 0.02 * speed * speed / 8 + 0.01)
    local last = x()
    for _ = 2, 500 do
      world:step()
      assert(x() <= 1 and (speed < 0 or x() >= last - 1e-6), speed)
      last = x()
    end
    t:equal(x(), 1)
  end
end)

scenario("a joint keeps its spin, also about another axis and half a turn away", function(t)
  for _, pitch in ipairs { 0, 60, 179.9 } do
    local world, animator = slider.scene(t, nil, { tick_rate = 200 })
    local tilt = quat.axis_angle({ 1, 0, 0 }, pitch)
    animator:play(turning { { 0, { yaw = -20 } }, { 1, { yaw = 80 } } })
    world:run(0.2)
    animator:crossfade(turning { { 0, tilt }, { 1, tilt * quat.axis_angle({ 0, 0, 1 }, 90) } }, 1,
      INERTIAL)
    t:near(rotation_of(animator, "arm"), quat(0, 0, 0, 1), 0.02)
    world:run(0.01)
    t:near(rotation_of(animator, "arm"), quat.axis_angle({ 0, 1, 0 }, 1), 0.05)
    for _ = 3, 200 do
      local before = rotation_of(animator, "arm")
      world:step()
      t:near(rotation_of(animator, "arm"), before, 2.5)
    end
    t:near(rotation_of(animator, "arm"), tilt * quat.axis_angle({ 0, 0, 1 }, 90), 0.01)
  end
end)

scenario("an interruption keeps the place and the velocity, and ends on time", function(t)
  local world, animator, x = slider.scene(t, nil, { tick_rate = 1000 })
  animator:play(zero)
  animator:crossfade(ten, 1, INERTIAL)
  world:run(0.5)
  animator:crossfade(ten, 5, INERTIAL)
  animator:crossfade(slider.clip("far", 99), 1, INERTIAL)
  animator:crossfade(zero, 0.4, INERTIAL)
  t:near(x(), 5, 1e-4)
  world:step()
  t:near((x() - 5) * 1000, 10 * 1.875, 0.05)
  for _ = 2, 400 do
    world:step()
    assert(x() >= 0)
  end
  t:equal(x(), 0)
end)

scenario("interrupted on every tick, the pose and the state stay bounded", function(t)
  local world = t:world()
  local hero = world:spawn { model = retake.mannequin }
  local animator = world:animator { entity = hero }
  local _, slid, x = slider.scene(t)
  local names = { "idle", "walk", "run", "jump" }
  for tick = 1, 1200 do
    local seconds = 0.05 + world:random() * 0.5
    animator:crossfade(names[world:random(4)], seconds,
      { blend = "inertial", time = world:random() })
    slid:crossfade(tick % 2 == 0 and zero or ten, 0.25, INERTIAL)
    world:step()
    t:run(1 / 60)
    assert(x() >= 0 and x() <= 10)
    t:near(hero:node("hips").y, 0.95, 0.5)
    assert(hero:node("head").y > hero:node("hips").y + 0.3)
  end
  t:equal(#world:objects "inertia", 1)
  world:run(0.7)
  t:equal(#world:objects "inertia", 0)
end)

scenario("a stepped key or the seam of a loop is not taken for speed", function(t)
  local world, animator, x = slider.scene(t, { blend = "inertial", default = "saw",
    states = { saw = slider.clip("saw", 0, 1), rest = slider.clip("rest", 2) },
    transitions = { { from = "saw", to = "rest", exit_time = 1, duration = 1 } } })
  world:run(1)
  t:near(x(), 1, 1e-4)
  world:step()
  t:near(x(), 1 + 1 / 60, 1e-3)

  animator:play(slider.clip("saw", 0, 1))
  world:run(1)
  animator:crossfade(zero, 0.3)
  for _ = 1, 18 do
    world:step()
    t:near(x(), 0.03, 0.031)
  end
end)

scenario("it takes over from a cross-fade, and a cross-fade from it", function(t)
  local world, animator, x = slider.scene(t, nil, { tick_rate = 1000 })
  animator:play(zero)
  animator:crossfade(ten, 1)
  world:run(0.3)
  animator:crossfade(slider.clip("far", 20), 1, INERTIAL)
  world:step()
  t:near(x(), 3.01, 1e-4)
  local before = x()
  animator:crossfade(zero, 0.2)
  t:near(x(), before)
  world:run(1)
  t:equal(x(), 0)
  animator:crossfade(ten, 1, INERTIAL)
  world:run(0.1)
  animator:play(ten)
  t:equal(x(), 10)
end)

scenario("one large step gives the pose that small ones do", function(t)
  local function after(tick_rate)
    local world, _, x = slider.scene(t, { blend = "inertial", default = "a",
      states = { a = slider.clip("a", 0, 2), b = slider.clip("b", 5, 1), c = ten },
      transitions = { { from = "a", to = "b", exit_time = 0.31, duration = 0.6 },
        { from = "b", to = "c", exit_time = 0.33, duration = 0.7 } } }, { tick_rate = tick_rate })
    world:run(1)
    return x()
  end
  assert(after(60) < 9)
  t:near(after(1), after(60), 1e-3)
end)

scenario("a layer settles from what is beneath it, and leaves other joints alone", function(t)
  for _, options in ipairs { {}, { weight = 0.5 }, { mode = "additive" }, { space = "model" } } do
    local weight, adds = options.weight or 1, options.mode == "additive"
    local base = ramp(0, 3, { "body", "arm" })
    local reach = slider.clip("reach", 10, 10, { nodes = { "body", "arm" } })
    options.name, options.mask, options.default = "arms", { "arm" }, "none"
    options.states = { none = {},
      reach = adds and reach:with { additive = { clip = base } } or reach }
    options.transitions = { { from = "none", to = "reach", when = "go", duration = 1 } }
    local world, animator, x = slider.scene(t, { blend = "inertial", parameters = { go = "bool" },
      states = { base = base }, layers = { options } })
    world:run(0.5)
    animator:set("go", true)
    world:step()
    t:near(x "arm", 3 * world.time, 2e-3)
    for _ = 2, 60 do
      world:step()
      t:near(x "body", 3 * world.time, 1e-5)
    end
    t:near(x "arm", adds and 14.5 or 4.5 + 5.5 * weight, 1e-4)
    animator:stop(1, { layer = "arms" })
    t:near(x "arm", adds and 14.5 or 4.5 + 5.5 * weight, 1e-4)
    animator:set_layer_weight("arms", weight / 2)
    t:near(x "arm", adds and 9.5 or 4.5 + 2.75 * weight, 1e-4)
  end
end)

scenario("a synced layer settles with its leader", function(t)
  local arm = { nodes = { "arm" } }
  local world, animator, x = slider.scene(t, { default = "a", states = { a = zero, b = ten },
    layers = { { name = "arms", sync = "base",
      states = { a = slider.clip("low", 1, 1, arm), b = slider.clip("high", 3, 3, arm) } } } })
  world:step()
  animator:crossfade("b", 1, INERTIAL)
  world:run(0.25)
  t:near({ x "body", x "arm" }, { 10 - 10 * left(0.25), 3 - 2 * left(0.25) }, 1e-4)
end)

scenario("mirrored and retargeted clips keep every bone in its place", function(t)
  local world = t:world()
  local clips = retake.mannequin.clips
  local hero = world:spawn { model = retake.mannequin }
  local animator = world:animator { entity = hero, foot_ik = true }
  animator:play(clips.run)
  local others = { clips.walk:with { mirror = true }, clips.jump:with { humanoid = true } }
  for _, clip in ipairs(others) do
    world:run(0.15)
    local hand, foot = hero:node "left_hand", hero:node "right_foot"
    animator:crossfade(clip, 0.3, INERTIAL)
    t:near(hero:node "left_hand", hand, 5e-4)
    t:near(hero:node "right_foot", foot, 5e-4)
  end
end)

local function walking(speed, degrees)
  return retake.clip { duration = 1, tracks = {
    { node = "body", property = "position", keys = { { 0, { 0, 0, 0 } }, { 1, { 0, 0, speed } } } },
    { node = "body", property = "rotation", keys = { { 0, {} }, { 1, { yaw = degrees or 0 } } } },
  } }:with { root_motion = { node = "body" } }
end

scenario("the root keeps its speed, and goes as far as in a cross-fade", function(t)
  for _, tick_rate in ipairs { 1, 60 } do
    local world, animator = slider.scene(t, nil, { tick_rate = tick_rate })
    animator.root_motion = true
    animator:play(walking(4))
    world:run(1)
    animator:crossfade(zero, 0.5, INERTIAL)
    world:step()
    if tick_rate == 60 then t:near(animator.delta_position.z * 60, 4, 1e-3) end
    world:run(2)
    t:near(animator.entity.position, { 0, 0, 4 + 4 * 0.25 }, 1e-3)
  end
end)

scenario("the root keeps its turn and its speed through an interruption", function(t)
  local world, animator = slider.scene(t)
  animator.root_motion = true
  animator:play(walking(0, 60))
  world:run(0.5)
  animator:crossfade(walking(4), 1, INERTIAL)
  world:run(0.5)
  animator:crossfade(zero, 1, INERTIAL)
  world:step()
  t:near(animator.delta_position:length() * 60, 2, 0.01)
  t:near(animator.delta_rotation, quat.axis_angle({ 0, 1, 0 }, 0.5), 0.01)
end)

scenario("properties and morph weights settle too", function(t)
  local model = retake.model { nodes = { { name = "face", morph_weights = { 0, 0 } } } }
  local world = t:world()
  local hero = world:spawn { model = model, properties = { glow = 1.0 } }
  local animator = world:animator { entity = hero }
  animator:crossfade(retake.clip { duration = 1, tracks = {
    { property = "glow", keys = { { 0, 5 } } },
    { node = "face", property = "morph_weights", keys = { { 0, { 0, 1 } } } } } }, 1, INERTIAL)
  world:run(0.25)
  t:near(hero.glow, 5 - 4 * left(0.25), 1e-5)
  t:near(hero:morph_weights "face", { 0, 1 - left(0.25) }, 1e-5)
  world:run(1)
  animator:stop(1, INERTIAL)
  world:run(0.5)
  t:near(hero.glow, 3, 1e-5)
  world:run(0.5)
  t:equal(hero.glow, 1)
end)

scenario("between ticks, it is drawn as a faster clock would have it", function(t)
  local controller = retake.controller { blend = "inertial", default = "a",
    states = { a = ramp(0, 2), b = ramp(7, -1), c = ramp(-3, 1) },
    transitions = { { from = "a", to = "b", exit_time = 0.037, duration = 0.25 },
      { from = "b", to = "c", exit_time = 0.043, duration = 0.25 } } }
  local world, animator = slider.scene(t, controller, { tick_rate = 10, interpolate = true })
  local socket = animator.entity:socket "body"
  local fine, _, x = slider.scene(t, controller, { tick_rate = 100 })
  world:update(0.1)
  for _ = 1, 130 do
    world:update(0.01)
    fine:step()
    t:near(socket.render_position.x, x(), 2e-3)
  end
end)

scenario("a sequence covers it, and uncovers it where it would have been", function(t)
  local world, animator, x = slider.scene(t)
  animator:play(zero)
  animator:crossfade(ten, 1, INERTIAL)
  world:sequencer { sequence = retake.sequence { tracks = { retake.track.animation {
    target = "hero", { stop = 0.3, clip = slider.clip("cover", -4) } } } } }:play()
  world:run(0.25)
  t:near(x(), -4)
  world:run(0.25)
  t:near(x(), 5, 1e-4)
end)

scenario("it rewinds, also when only its entity does", function(t)
  for _, only in ipairs { false, true } do
    local world, animator, x = slider.scene(t)
    local recorder = world:recorder { only = only and { animator.entity } or nil }
    local seen = {}
    for tick = 1, 80 do
      -- These jumps leave the animator itself the same, and differ only in their offsets.
      if tick > 10 and tick <= 40 then
        animator:crossfade(ten, 0.3, { blend = "inertial", time = 0 })
      end
      world:step()
      seen[tick] = x()
    end
    for _, tick in ipairs { 30, 20, 5, 45, 80, 12 } do
      recorder:seek { tick = tick }
      t:equal(x(), seen[tick])
    end
  end
end)

scenario("another model drops the offsets of the old one", function(t)
  local world, animator, x = slider.scene(t)
  animator:crossfade(ten, 1, INERTIAL)
  world:step()
  animator.entity.model = retake.model { nodes = { { name = "other" }, { name = "body" } } }
  t:equal({ animator.entity:node "other", x() }, { vec3(0, 0, 0), 10 })
end)
