local footwork = require "tests.support.footwork"
local retake = require "retake"
local scenario = require "retake.scenario"
local shared_file = require "tests.support.shared_file"
local vec3, quat = retake.vec3, retake.quat

local UP, MOST_SLIDE = vec3(0, 1, 0), 0.05
local mannequin = retake.mannequin
local clips, courses = mannequin.clips, footwork.courses
local tree = footwork.tree(mannequin, clips.idle, clips.walk, clips.run)

local function spawn(world, entity, options)
  entity, options = entity or {}, options or {}
  entity.model = entity.model or mannequin
  local hero = world:spawn(entity)
  options.entity, options.foot_lock = hero, options.foot_lock ~= false
  return hero, world:animator(options)
end

local function driven(world, course, driver, entity, options)
  local hero, animator = spawn(world, entity, options)
  footwork.drive(hero, animator, course, driver)
  animator:play(driver.tree or tree)
  return hero, animator
end

local function walking(world, velocity, entity, options)
  local hero, animator = spawn(world, entity, options)
  animator:play "walk"
  hero:on("tick", function(dt) hero:move(velocity * dt) end)
  return hero, animator
end

local function assert_planted(result, least_down)
  assert(result.slide < MOST_SLIDE, ("the feet slide at %.3f m/s"):format(result.slide))
  -- Feet that hovered would not slide either.
  assert(result.down > (least_down or 0.5), ("the feet are down for %.2f"):format(result.down))
end

local function legs_of(hero)
  local points = {}
  for _, bone in ipairs { "hips", "left_lower_leg", "left_toes", "right_foot", "right_toes" } do
    points[#points + 1] = hero:node(bone) - hero.world_position
  end
  return points
end

local function assert_same_legs(t, a, b, tolerance)
  for i = 1, #a do t:near(a[i], b[i], tolerance) end
end

-- How far a toe goes from front to back along a direction, in a cycle.
local function step_length(world, hero, direction)
  local least, most = math.huge, -math.huge
  for _ = 1, 60 do
    world:step()
    local along = (hero:node "left_toes" - hero.position):dot(direction)
    least, most = math.min(least, along), math.max(most, along)
  end
  return most - least
end

local function yaw_of(hero, left, right)
  local across = hero:node(left) - hero:node(right)
  return math.deg(math.atan(-across.z, across.x))
end

-- Holding -----------------------------------------------------------------------------------------

for name, course in retake.pairs(courses) do
  scenario("feet hold through the course " .. name .. ", and jolt no more than a run", function(t)
    local world = t:world()
    local result = footwork.measure(world, driven(world, course, { speed = 2 }), 5)
    assert_planted(result)
    -- A sprinter's knee turns at up to about 1,200° a second.
    assert(result.knee < 1200 / 60, "a knee turns by " .. result.knee)
    assert(result.hips < 1, "the hips jolt by " .. result.hips)
  end)
end

scenario("without it, the same feet slide", function(t)
  local world = t:world()
  local hero = driven(world, courses.about_turn, { speed = 2 }, nil, { foot_lock = false })
  assert(footwork.measure(world, hero, 3).slide > 4 * MOST_SLIDE)
  t:equal(#world:objects "modifier", 0)
end)

for file, names in retake.pairs {
  universal = { "Idle_Loop", "Walk_Loop", "Jog_Fwd_Loop" },
  knight = { "Idle", "Walking_A", "Running_A" },
} do
  scenario(file .. "'s feet hold, moved by code and by root motion", function(t)
    local model = retake.load_model(shared_file(t, "models/" .. file .. ".glb"))
    local idle, walk, run = model.clips[names[1]], model.clips[names[2]], model.clips[names[3]]
    for _, root_motion in ipairs { false, true } do
      if root_motion then
        walk, run = footwork.travelling(model, walk), footwork.travelling(model, run)
      end
      local function measure(foot_lock)
        local world = t:world()
        local driver = { speed = 2, tree = footwork.tree(model, idle, walk, run) }
        local hero = driven(world, courses.about_turn, driver, { model = model },
          { root_motion = root_motion, foot_lock = foot_lock })
        return footwork.measure(world, hero, 3)
      end
      assert_planted(measure(true), measure(false).down * 2 / 3)
    end
  end)
end

scenario("an idle is left as it is", function(t)
  local world = t:world()
  local locked, animator = spawn(world)
  local free, other = spawn(world, nil, { foot_lock = false })
  animator:play "idle"
  other:play "idle"
  world:run(1)
  assert_same_legs(t, legs_of(locked), legs_of(free), 1e-3)
end)

for _, blend in ipairs { "linear", "inertial" } do
  scenario("after a stop with a " .. blend .. " blend, the feet step into the idle", function(t)
    local world = t:world()
    local hero, animator = spawn(world)
    animator:play "walk"
    local moving = hero:on("tick", function(dt) hero:move { 0, 0, 1.4 * dt } end)
    world:run(1.1)
    moving:disconnect()
    animator:crossfade("idle", 0.25, blend == "inertial" and { blend = blend } or nil)
    assert_planted(footwork.measure(world, hero, 1.5), 0.9)
    -- The idle's toes are at z = 0.13 ± 0.02, and a foot may stay 7% of a leg from its place.
    t:near(hero:node "left_toes" - hero.position, { 0.12, 0.025, 0.15 }, 0.06)
    t:near(hero:node "right_toes" - hero.position, { -0.12, 0.025, 0.11 }, 0.06)
  end)
end

scenario("a character that turns on the spot steps round", function(t)
  local world = t:world()
  local hero, animator = spawn(world)
  animator:play "idle"
  hero:on("tick", function()
    hero.rotation = quat.axis_angle(UP, math.min(world.tick * 2, 180))
  end)
  assert_planted(footwork.measure(world, hero, 2.5), 0.9)
  t:near(hero:node "left_toes", { -0.12, 0.025, -0.15 }, 0.06)
end)

scenario("feet hold at other tick rates, sizes and speeds of play", function(t)
  for _, case in ipairs { { 30, 1, 1 }, { 144, 1, 1 }, { 60, 0.5, 1 }, { 60, 3, 0.7 } } do
    local world, size = t:world { tick_rate = case[1] }, case[2]
    local hero = driven(world, courses.about_turn, { speed = 1.4 * size }, { scale = size },
      { speed = case[3] })
    assert_planted(footwork.measure(world, hero, 2.5))
  end
  local world = t:world()
  local mirrored = driven(world, courses.about_turn, { speed = 1.4 }, { scale = { -1, 1, 1 } })
  assert_planted(footwork.measure(world, mirrored, 2.5))
end)

-- A jump in the pose is as large in a short tick as in a long one, and smooth motion is not.
scenario("no knee jumps as a foot lands or leaves, in slow motion", function(t)
  local model = retake.load_model(shared_file(t, "models/knight.glb"))
  local own = footwork.tree(model, model.clips.Idle, model.clips.Walking_A, model.clips.Running_A)
  local function knee_at(time_scale)
    local world = t:world()
    world.time_scale = time_scale
    local hero = driven(world, courses.zigzag, { speed = 3, tree = own }, { model = model })
    return footwork.measure(world, hero, 3 / time_scale).knee
  end
  local usual, slow = knee_at(1), knee_at(1 / 16)
  assert(slow < usual / 8, ("a knee turns by %g, and by %g at full speed"):format(slow, usual))
end)

scenario("a step goes on in very slow motion", function(t)
  local function legs_at(time_scale)
    local world = t:world()
    local hero = walking(world, vec3(0, 0, 1.4), nil, { stride_warping = false })
    hero:on("tick", function(dt) hero:move { 0, 0, -0.4 * dt } end)
    world:run(1.6)
    world.time_scale = time_scale
    world:run(0.25 / time_scale)
    return legs_of(hero)
  end
  assert_same_legs(t, legs_at(1 / 200), legs_at(1 / 4), 0.02)
end)

scenario("the floor stops a toe that the animation sinks, until the lock is off", function(t)
  local low = clips.walk:with { tracks = {
    { node = "root", property = "position", keys = { { 0, { 0, -0.03, 0 } } } },
  } }
  local world, floor = t:world(), mannequin:sample():node("left_toes").y
  local hero, animator = walking(world, vec3(0, 0, 1.4))
  animator:play(low)
  local function lowest_toe()
    local lowest = math.huge
    world:run(1)
    for _ = 1, 60 do
      world:step()
      lowest = math.min(lowest, hero:node("left_toes").y, hero:node("right_toes").y)
    end
    return lowest
  end
  t:near(lowest_toe(), floor, 1e-3)
  animator.foot_lock = false
  assert(lowest_toe() < floor - 0.025)
end)

-- Warping -----------------------------------------------------------------------------------------

scenario("the stride follows the real speed, unless that is turned off", function(t)
  local function length_at(speed, options)
    local world = t:world()
    local hero = walking(world, vec3(0, 0, speed), nil, options)
    world:run(1)
    return step_length(world, hero, vec3(0, 0, 1)), hero:node("left_toes").z - hero.position.z
  end
  local own, ahead = length_at(1.4, { foot_lock = false })
  t:near(length_at(1.4), own, 0.03)
  t:near(length_at(0.7), own / 2, 0.05)
  -- The cycle ends as the left foot lands, which without warping it does where the clip has it.
  t:near(select(2, length_at(0.7, { stride_warping = false })), ahead, 0.05)
  assert(select(2, length_at(0.7)) < ahead - 0.1)
end)

scenario("the hips and steps turn to the real direction, and the chest does not", function(t)
  local way = quat.axis_angle(UP, 45) * vec3(0, 0, 1)
  local world = t:world()
  local hero = walking(world, way * 1.4)
  local free = walking(world, vec3(0, 0, 1.4), nil, { foot_lock = false })
  local square = walking(world, way * 1.4, nil, { orientation_warping = false })
  world:run(1)
  assert_planted(footwork.measure(world, hero, 1), 0.9)
  local function turn(entity, bone)
    return yaw_of(entity, "left_" .. bone, "right_" .. bone)
      - yaw_of(free, "left_" .. bone, "right_" .. bone)
  end
  t:near(turn(hero, "upper_leg"), 45, 0.5)
  t:near(turn(hero, "upper_arm"), 0, 0.5)
  t:near(turn(square, "upper_leg"), 0, 1e-3)
  t:near(step_length(world, hero, way), step_length(world, free, vec3(0, 0, 1)), 0.03)
end)

scenario("a walk that is moved backwards keeps its hips to the front", function(t)
  local world = t:world()
  local hero = walking(world, vec3(0, 0, -1))
  world:run(1)
  assert_planted(footwork.measure(world, hero, 1.25))
  t:near(yaw_of(hero, "left_upper_leg", "right_upper_leg"), 0, 7)
end)

-- The ground --------------------------------------------------------------------------------------

local function sailing(deck)
  deck:on("tick", function(dt)
    deck.position = deck.position + vec3(3, 0.5 * math.cos(deck.world.time * 2), 1) * dt
    deck.rotation = quat.axis_angle(UP, 40 * dt) * deck.rotation
  end)
  return deck
end

scenario("feet hold on a platform that carries them", function(t)
  local world = t:world()
  local deck = sailing(world:spawn {
    shape = { box = { 30, 1, 30 }, center = { 0, -0.5, 0 } }, solid = true, carries = true,
  })
  local capsule = { capsule = { 0.2, 1.8 }, center = { 0, 0.9, 0 } }
  local hero, animator = spawn(world, { shape = capsule })
  animator:play "walk"
  hero:on("tick", function(dt) hero:move(hero.forward * 1.2 * dt - UP * dt) end)
  world:run(0.2)
  assert_planted(footwork.measure(world, hero, 2, { ground = deck }), 0.9)
end)

scenario("feet hold on a parent that moves and is no solid, standing and walking", function(t)
  local world = t:world()
  local deck = sailing(world:spawn { rotation = { roll = 10 } })
  local hero, animator = spawn(world, { parent = deck })
  animator:play "idle"
  t:near(footwork.measure(world, hero, 1, { ground = deck }).pop, 0, 0.01)
  animator:crossfade("walk", 0.2)
  hero:on("tick", function(dt) hero.position = hero.position + vec3(0, 0, 1.1 * dt) end)
  assert_planted(footwork.measure(world, hero, 2, { ground = deck }), 0.9)
end)

scenario("a foot holds as its walker boards a parent that moves", function(t)
  local world = t:world()
  local deck = world:spawn {}
  local hero, animator = spawn(world)
  animator:play "walk"
  hero:on("tick", function(dt) hero.position = hero.position + vec3(0, 0, 1.4 * dt) end)
  world:run(1.2)
  local toes = hero:node "left_toes"
  hero.parent = deck
  world:step()
  deck:on("tick", function(dt) deck.position = deck.position + vec3(3 * dt, 0, 0) end)
  world:step(3)
  t:near(hero:node "left_toes" - deck.position, toes, 1e-3)
end)

scenario("a parent that a game moves in place of the character is not its ground", function(t)
  local world = t:world()
  local body = world:spawn {}
  local hero, animator = spawn(world, { parent = body })
  animator:play "walk"
  body:on("tick", function(dt) body:move { 0, 0, 1.1 * dt } end)
  assert_planted(footwork.measure(world, hero, 2), 0.9)
end)

scenario("with plant_feet, a foot holds on its own stair", function(t)
  local world = t:load "examples/stairs.lua"
  local hero = world:find "hero"
  world:objects("animator")[1].foot_lock = true
  local function stair_under(toe)
    local hit = world:raycast(toe + UP, -UP, 3, { ignore = { hero } })
    return hit.position.y
  end
  world:run(1)
  assert_planted(footwork.measure(world, hero, 3, { floor = stair_under }), 0.7)
  assert(hero.position.y > 0.7)
end)

scenario("a character that falls takes no steps", function(t)
  local world = t:world()
  local hero, animator = spawn(world)
  local free, other = spawn(world, nil, { foot_lock = false })
  animator:play "idle"
  other:play "idle"
  hero:on("tick", function() hero.position = vec3(3, 5 - 4.9 * world.time, 0) * world.time end)
  world:run(0.6)
  for _ = 1, 20 do
    world:step()
    assert_same_legs(t, legs_of(hero), legs_of(free), 2e-3)
  end
end)

scenario("a warp or a shift of the origin does not show in the legs", function(t)
  local function legs_after(jump)
    local world = t:world()
    local hero = walking(world, vec3(0, 0, 1))
    world:run(1.2)
    local before = legs_of(hero)
    jump(world, hero)
    assert_same_legs(t, legs_of(hero), before, 1e-4)
    world:step(3)
    return legs_of(hero)
  end
  local plain = legs_after(function() end)
  assert_same_legs(t, legs_after(function(world) world:shift_origin { 100, 5, 0 } end), plain, 1e-3)
  -- One tick's travel is lost, as nothing says which part of the move was the warp.
  assert_same_legs(t, legs_after(function(_, hero) hero:warp { 0.4, 0, 1 } end), plain, 0.03)
  assert_same_legs(t, legs_after(function(_, hero) hero.position = { 50, 0, 0 } end), plain, 0.03)
end)

-- With the other features -------------------------------------------------------------------------

scenario("a planted toe is drawn still between ticks", function(t)
  local world = t:world { interpolate = true, tick_rate = 30 }
  local hero = walking(world, vec3(0, 0, 1))
  local socket = hero:socket "left_toes"
  world:run(1.15)
  local first = socket.render_position
  for _ = 1, 40 do
    world:update(1 / 144)
    t:near({ socket.render_position.x, socket.render_position.z }, { first.x, first.z }, 2e-3)
  end
end)

scenario("turning it off lets go smoothly and leaves nothing behind", function(t)
  local world = t:world()
  local hero, animator = walking(world, vec3(0.7, 0, 0.7))
  local free = walking(world, vec3(0.7, 0, 0.7), nil, { foot_lock = false })
  local usual = footwork.measure(world, hero, 1.3)
  animator.foot_lock = false
  assert(footwork.measure(world, hero, 1.2).pop <= usual.pop)
  t:equal(legs_of(hero), legs_of(free))
  t:equal(#world:objects "modifier", 0)
end)

scenario("a goal for a foot, and a sequence's clip, have their way", function(t)
  local world = t:world()
  local hero, animator = spawn(world, { name = "hero" })
  animator:play "idle"
  world:run(0.1)
  animator:set_ik("left_foot", { position = { 0.15, 0.1, 0.04 } })
  world:run(0.4)
  t:near(hero:node "left_foot", { 0.15, 0.1, 0.04 }, 1e-3)
  animator:set_ik("left_foot", nil)
  world:sequencer { sequence = retake.sequence { duration = 1, tracks = {
    retake.track.animation { target = "hero", { start = 0, stop = 1, clip = clips.walk } },
  } } }:play()
  world:run(0.75)
  t:near(hero:node "left_toes", mannequin:sample(clips.walk, 0.75):node "left_toes", 1e-3)
end)

scenario("a hand stays on its goal while the hips turn and sink", function(t)
  local world = t:world()
  local hero, animator = walking(world, vec3(1.5, 0, 1))
  local function handle() return hero.position + vec3(-0.2, 1.2, 0.3) end
  animator:on("ik", function() animator:set_ik("right_hand", { position = handle() }) end)
  t:always(function() t:near(hero:node "right_hand", handle(), 1e-3) end)
  t:run(1)
end)

scenario("it rewinds, also under a recorder with `only`", function(t)
  for _, only in ipairs { false, true } do
    local world = t:world()
    local hero, animator = walking(world, vec3(0.5, 0, 0.8), nil, { foot_lock = false })
    local recorder = world:recorder { only = only and { hero } or nil }
    world:step(5)
    animator.foot_lock = true
    local seen = {}
    for tick = 6, 80 do
      world:step()
      seen[tick] = legs_of(hero)
    end
    recorder:seek { tick = 40 }
    for tick = 40, 60 do
      t:equal(legs_of(hero), seen[tick])
      world:step()
    end
    recorder:seek { tick = 2 }
    t:equal({ animator.foot_lock, #world:objects "modifier" }, { false, 0 })
  end
end)

scenario("it needs a humanoid, and bears a change of model", function(t)
  local world = t:world()
  local door = retake.model { nodes = { { name = "hips" } } }
  t:raises(function() spawn(world, { model = door }) end,
    "foot_lock: the entity's model has no avatar")
  local _, other = spawn(world, { model = door }, { foot_lock = false })
  t:raises(function() other.foot_lock = true end, "no avatar")
  t:equal(other.foot_lock, false)
  local hero = walking(world, vec3(0, 0, 1))
  world:run(0.3)
  hero.model = door
  world:step(2)
  hero.model = mannequin
  assert_planted(footwork.measure(world, hero, 1), 0.9)
end)
