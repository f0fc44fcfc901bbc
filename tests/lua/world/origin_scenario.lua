-- A shift of the origin changes every point by the same amount, and nothing else.
local random_world = require "tests.support.random_world"
local retake = require "retake"
local scenario = require "retake.scenario"

local vec3 = retake.vec3
local OFFSET = vec3(32, -8, 16)
local JOINTS = { "head", "left_hand", "right_hand", "left_foot", "right_foot" }

scenario("a walk of 1 m far out warns once, and is whole after a shift", function(t)
  for _, distance in ipairs { 1e3, 1e4, 1e5 } do
    local world, warnings = t:world(), {}
    world:on("warning", function(message) warnings[#warnings + 1] = message end)
    world:spawn {
      shape = { box = { 200, 1, 200 } }, position = { 0, -0.5, distance }, solid = true,
    }
    local hero = world:spawn {
      shape = { capsule = { 0.4, 1.8 }, center = { 0, 0.9, 0 } }, position = { 0, 0.01, distance },
    }
    hero:on("tick", function(dt) hero:move { 0, -2 * dt, 0.2 * dt } end)
    world:run(1)
    t:equal(#warnings, distance > 4096 and 1 or 0)
    world:shift_origin { 0, 0, distance }
    local start = hero.position.z
    world:run(5)
    t:near(hero.position.z - start, 1, 1e-4)
    t:equal(world.origin, vec3(0, 0, distance))
  end
end)

scenario("scripts hear of a shift at once, and a rewind undoes it", function(t)
  local world = t:world()
  local hero = world:spawn { position = { 1, 2, 3 } }
  local hat = world:spawn { parent = hero, position = { 0, 1, 0 } }
  hero.data.home = vec3(5, 0, 0)
  world:on("origin_shifted", function(offset) hero.data.home = hero.data.home - offset end)
  world:after(0.1, function() world:shift_origin(OFFSET) end)
  local recorder, hash = world:recorder(), world:hash()
  world:step(10)
  t:equal(hat.position, vec3(0, 1, 0))
  t:equal(hat.world_position, vec3(1, 3, 3) - OFFSET)
  t:equal(hero.data.home, vec3(5, 0, 0) - OFFSET)
  recorder:seek { tick = 0 }
  t:equal(world:hash(), hash)
  t:raises(function() world:shift_origin { 0 / 0, 0, 0 } end, "offset")
  t:raises(function() world:shift_origin { 1e20, 0, 0 } end, "limit")
  t:equal(world:hash(), hash)
end)

-- The hero walks 1 m a tick, and the origin shifts on tick 10.
for _, mode in ipairs { "whole", "only", "except" } do
  scenario(("a slow rewind (%s) crosses a shift without a jump"):format(mode), function(t)
    local world = t:world()
    local hero, tree = world:spawn {}, world:spawn { position = { 7, 0, 0 } }
    hero:on("tick", function()
      hero.position = hero.position + vec3(1, 0, 0)
      if world.tick == 10 then world:shift_origin(OFFSET) end
    end)
    local recorder = world:recorder {
      only = mode == "only" and hero or nil, except = mode == "except" and tree or nil,
    }
    world:step(12)
    recorder:rewind { speed = 0.25 }
    for frame = 1, 20 do
      world:step()
      t:near(hero.render_position + world.origin, { 12 - frame / 4, 0, 0 }, 1e-5)
      t:equal(tree.position + world.origin, vec3(7, 0, 0))
    end
  end)
end

-- It runs the same frames twice from one snapshot, the second time after a shift.
local function expect_unseen(t, world, frames, points)
  local snapshot, runs = world:snapshot(), { {}, {} }
  for run, seen in ipairs(runs) do
    snapshot:restore()
    if run == 2 then world:shift_origin(OFFSET) end
    for _ = 0, frames do
      for _, point in ipairs(points()) do seen[#seen + 1] = point + world.origin end
      world:update(1 / 50)
    end
  end
  t:equal(#runs[2], #runs[1])
  for i, point in ipairs(runs[1]) do t:near(runs[2][i], point, 2e-3) end
end

-- A socket is an entity, so it brings a pose into the comparison.
local function add_sockets(world)
  for _, entity in ipairs(world:entities()) do
    for _, joint in ipairs(entity.model == retake.mannequin and JOINTS or {}) do
      entity:socket(joint)
    end
  end
end

local function places_in(world)
  local points = {}
  for _, entity in ipairs(world:entities()) do points[#points + 1] = entity.render_position end
  for _, vcam in ipairs(world:objects "vcam") do points[#points + 1] = vcam.state.position end
  for _, brain in ipairs(world:objects "brain") do
    points[#points + 1] = brain.output.position + brain.output.rotation * vec3(0, 0, -1)
  end
  return points
end

scenario("rails, bounds, blends, impulses, keys and IK goals stay where they were", function(t)
  local world = t:world { interpolate = true }
  local hero = world:spawn { name = "hero", physics = { velocity = { 2, 0, 0 } } }
  world:spawn { name = "door", position = { 1, 1, 1 } }
  world:spawn { name = "lift", position = { 2, 0, 2 } }
  world:brain { default_blend = 1 }
  world:vcam {
    follow = hero, aim = retake.aim.composer { damping = 0.5, lookahead = 0.2 },
    body = retake.body.dolly { spline = retake.spline { { -9, 2, 5 }, { 9, 2, 5 } }, auto = true },
  }
  local chase = world:vcam {
    follow = hero, priority = -1, body = retake.body.follow { damping = 0.5 },
    extensions = {
      retake.extension.confine { min = { -9, 0, -4 }, max = { 9, 9, 9 }, damping = 0.2 },
      retake.extension.confine { polygon = { { -9, -9 }, { 0.5, -9 }, { 0.5, 9 }, { -9, 9 } } },
      retake.extension.impulse_listener {},
    },
  }
  local keys = { { 0, { 0, 0, 0 } }, { 0.5, { 3, 0, 0 } } }
  world:sequencer {
    sequence = retake.sequence {
      duration = 2,
      tracks = {
        retake.track.transform { target = "door", { start = 0, stop = 0.5, position = keys } },
        retake.track.property {
          target = "lift", property = "position.y", { start = 0, stop = 0.5, value = 3 },
        },
      },
    },
  }:play()
  local actor = world:spawn { model = retake.mannequin }
  local animator = world:animator { entity = actor }
  animator:play(retake.mannequin.clips.idle)
  animator:set_ik("left_hand", { position = { 0.3, 1.2, 0.3 }, hint = { 1, 1, 0 } })
  local hand = actor:socket "left_hand"
  world:run(0.1)
  chase.priority = 1
  world:impulse { position = { 0, 0, 0 }, radius = 10, duration = 1 }
  world:run(0.1)
  t:near(hand.world_position, { 0.3, 1.2, 0.3 }, 0.01)
  expect_unseen(t, world, 40, function() return places_in(world) end)
end)

for _, rig in ipairs { "third_person", "over_the_shoulder", "lock_on" } do
  scenario(("the %s rig takes the same way among solids after a shift"):format(rig), function(t)
    local world = t:world { interpolate = true }
    local function block(size, position)
      world:spawn { shape = { box = size }, position = position, solid = true }
    end
    block({ 40, 1, 40 }, { 0, -0.5, 0 })
    block({ 40, 3, 0.5 }, { 0, 1.5, -2 })
    block({ 4, 0.2, 4 }, { 6, 2, 0 })
    for x = 1, 9, 2 do block({ 0.5, 3, 0.5 }, { x, 1.5, 1.5 }) end
    local hero = world:spawn { model = retake.mannequin }
    world:animator { entity = hero }:play(retake.mannequin.clips.walk)
    hero:on("tick", function(dt) hero.position = hero.position + vec3(3 * dt, 0, 0) end)
    local enemy = world:spawn { position = { 5, 0, 8 } }
    world:brain { default_blend = 1, avoid_solids = true }
    retake.rigs[rig](hero, rig == "lock_on" and enemy or nil)
    local far = world:vcam { position = { 4, 2, 6 }, follow = hero, priority = -1,
      aim = retake.aim.composer {} }
    world:after(1.5, function() far.priority = 100 end)
    world:run(0.2)
    add_sockets(world)
    expect_unseen(t, world, 125, function() return places_in(world) end)
  end)
end

scenario("a clip that keys a position goes on from the same place, and fades out there", function(t)
  local world = t:world()
  local keys = { { 0, { 0, 0, 0 } }, { 2, { 4, 0, 0 } } }
  local slide = retake.clip { tracks = { { property = "position", keys = keys } } }
  local turn = retake.clip { tracks = { { property = "rotation", keys = { { 0, { yaw = 9 } } } } } }
  local lift = world:spawn { position = { 0, 5, 0 } }
  for _, entity in ipairs { lift, world:spawn { parent = lift } } do
    local animator = world:animator { entity = entity }
    animator:play(slide)
    world:after(0.7, function() animator:play(turn, { fade = 0.3 }) end)
  end
  world:run(0.5)
  t:near(lift.position, { 1, 0, 0 }, 1e-5)
  expect_unseen(t, world, 30, function() return places_in(world) end)
  t:near(lift.position + world.origin, { 0, 5, 0 }, 1e-5)
end)

scenario("a door that first opens after a shift opens where it stands", function(t)
  local world = t:world()
  local keys = { { 0, { 3, 0, 0 } }, { 1, { 3, 2, 0 } } }
  local door = world:spawn { position = { 3, 0, 0 } }
  local animator = world:animator { entity = door }
  world:shift_origin(OFFSET)
  animator:play(retake.clip { tracks = { { property = "position", keys = keys } } })
  world:run(0.5)
  t:near(door.position + world.origin, { 3, 1, 0 }, 1e-5)
end)

scenario("a sequence's clips, and the vcams that it spawns later, stay where they were", function(t)
  local world = t:world()
  world:brain()
  local cart = world:spawn { name = "cart", model = retake.mannequin }
  local function sliding(property, from, to)
    return retake.clip { tracks = { { property = property, keys = { { 0, from }, { 2, to } } } } }
  end
  local lift = world:spawn { name = "lift", model = retake.mannequin }
  local along, up = sliding("position", { 0, 0, 0 }, { 4, 0, 0 }), sliding("position.y", 1, 5)
  local rail = retake.spline { { 0, 0, 5 }, { 8, 0, 5 }, straight = true }
  world:sequencer { sequence = retake.sequence {
    duration = 2,
    spawnables = {
      dolly = { start = 0.5, enabled = true,
        body = retake.body.dolly { spline = rail, progress = 0.5 } },
      boxed = { start = 0.5, enabled = true, follow = "cart", body = retake.body.lock(),
        extensions = { retake.extension.confine { min = { -1, -1, -1 }, max = { 1, 1, 1 } } } },
    },
    tracks = {
      retake.track.animation { target = "cart", { clip = along } },
      retake.track.animation { target = "lift", { clip = up } },
    },
  } }:play()
  world:step(10)
  world:shift_origin(OFFSET)
  world:step(50)
  t:near(cart.position + OFFSET, { 2, 0, 0 }, 1e-4)
  t:near(lift.position + OFFSET, { 0, 3, 0 }, 1e-4)
  t:near(world:find("dolly").state.position + OFFSET, { 4, 0, 5 }, 1e-3)
  t:near(world:find("boxed").state.position + OFFSET, { 1, 0, 0 }, 1e-4)
end)

scenario("a dolly whose target is on the axis of its track keeps to one side", function(t)
  local world = t:world()
  local hero = world:spawn { position = { 0, 0, -0.1 } }
  local spline = retake.spline { { -5, 1, 0 }, { 0, 2, 5 }, { 5, 1, 0 } }
  local vcam = world:vcam {
    follow = hero, body = retake.body.dolly { spline = spline, auto = true },
  }
  for tick = 1, 6 do
    hero.position = vec3(tick % 2 == 0 and 1e-5 or -1e-5, 0, -0.1)
    world:step()
    t:equal(vcam.state.position.x < 0, true)
  end
end)

scenario("a shift does not make a child solid enter the trigger that stands on it", function(t)
  local world, entered = t:world(), 0
  local level = world:spawn { position = { 1000.1, 0.3, 7.7 } }
  local floor = world:spawn {
    parent = level, position = { 0.013, -0.77, 0.21 }, shape = { box = { 9, 1, 9 } }, solid = true,
  }
  local zone = world:spawn { position = { 1000, 0, 8 }, shape = { sphere = 1 }, trigger = true }
  zone:on("enter", function() entered = entered + 1 end)
  for _, offset in ipairs { { 1000, 0, 0 }, { -333.3, 0.7, 21.9 }, { 333, -5, 0.1 } } do
    world:step()
    world:shift_origin(offset)
  end
  world:step()
  t:equal(entered, 0)
  floor.position = floor.position + vec3(0, 1e-4, 0)
  world:step()
  t:equal(entered, 1)
end)

for seed = 1, tonumber(os.getenv "RETAKE_SEEDS") or 4 do
  scenario(("random world %d does not show a shift"):format(seed), function(t)
    local world = random_world.fill(t:world { seed = seed, interpolate = seed % 2 == 0 })
    for frame = 1, 100 do random_world.run_frame(world, seed, frame) end
    -- The scripts hold points of their own, which they do not move.
    for _, kind in ipairs { "timer", "connection" } do
      for _, each in ipairs(world:objects(kind)) do each:destroy() end
    end
    add_sockets(world)
    expect_unseen(t, world, 8, function() return places_in(world) end)
  end)
end
