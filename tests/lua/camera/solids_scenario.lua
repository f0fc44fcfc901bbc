-- One camera among solids: keeping out of them, and keeping its target in sight.
local retake = require "retake"
local scenario = require "retake.scenario"

local aim, body, extension = retake.aim, retake.body, retake.extension
local rigs, vec3 = retake.rigs, retake.vec3

local capsule = { capsule = { 0.5, 2 }, center = { 0, 1, 0 } }

local function solid(world, position, size, layer)
  return world:spawn { position = position, shape = { box = size }, solid = true, layer = layer }
end

--- The camera wants to be at (0, 3, 5), and looks at a hero's (0, 1, 0).
local function rig(t, options, vcam)
  local world = t:world()
  local brain, hero = world:brain { aspect = 2 }, world:spawn()
  vcam = vcam or {}
  vcam.follow, vcam.body = hero, vcam.body or body.follow { offset = { 0, 3, 5 } }
  vcam.aim, vcam.extensions = aim.look_at { offset = { 0, 1, 0 } }, { extension.deocclude(options) }
  return world, brain, hero, world:vcam(vcam)
end

local function largest_step(world, brain, frames)
  world:step()
  local largest = 0
  for _ = 1, frames do
    local last = brain.output.position
    world:step()
    largest = math.max(largest, last:distance(brain.output.position))
  end
  return largest
end

-- ---- Out of solids ----

scenario("the corners of the near plane stay out of a wall", function(t)
  local world, brain = rig(t, { radius = 0 }, { lens = { fov = 90, near = 0.2 } })
  solid(world, { 0, 0, 3 }, { 50, 50, 2 })
  world:step()
  -- The corners are at (0.4, 0.2, 0.2) from the eye.
  t:near(brain.output.position.z, 2 - math.sqrt(0.24), 1e-4)
end)

for name, options in retake.pairs {
  orbit = { body = body.orbit { offset = { -0.6, 1.5, 0 }, turns_with_target = true } },
  composer = {
    body = body.follow { offset = { -0.6, 1.5, -3 }, binding = "yaw" },
    aim = aim.composer { offset = { -0.6, 1.5, 0 } },
  },
} do
  scenario(("a pivot that an %s's offset puts in a wall stays outside"):format(name), function(t)
    local world = t:world()
    local brain, hero = world:brain(), world:spawn()
    solid(world, { -0.65, 0, 0 }, { 0.3, 50, 50 })
    options.follow, options.extensions = hero, { extension.deocclude() }
    world:vcam(options)
    world:step()
    t:near(brain.output.position.x, -0.3, 2e-3)
    t:equal(brain.output.position.z < -2.99, true, "it keeps its distance along the wall")
    t:always(function() return brain.output.position.x >= -0.3 - 1e-4 end)
    for tick = 1, 180 do
      hero.rotation = { yaw = tick * 2 }
      world:step()
    end
  end)
end

scenario("a pivot above a low ceiling is brought under it", function(t)
  local world = t:world()
  local brain = world:brain()
  solid(world, { 0, 1.5, 0 }, { 50, 0.4, 50 })
  world:vcam {
    follow = world:spawn(), body = body.orbit { offset = { 0, 1.5, 0 } },
    extensions = { extension.deocclude() },
  }
  world:step()
  t:near(brain.output.position, { 0, 1.1, -5 }, 2e-3)
end)

for name, keep in retake.pairs {
  confine = { extensions = { extension.confine { max = { 99, 99, 1.8 } } } },
  deocclude = { extensions = { extension.deocclude() } },
  ["an easing deocclude"] = { extensions = { extension.deocclude { ease_in = 1, max_speed = 9 } } },
  third_person = { extensions = {}, body = body.third_person { shoulder = { 0, 0, 0 } } },
} do
  scenario(("neither noise nor an impulse takes %s past its limit"):format(name), function(t)
    local world = t:world()
    local brain = world:brain()
    solid(world, { 0, 0, 2.5 }, { 50, 50, 1 })
    table.insert(keep.extensions, extension.impulse_listener())
    world:vcam {
      follow = world:spawn { rotation = { yaw = 180 } }, extensions = keep.extensions,
      body = keep.body or body.follow { offset = { 0, 0, 5 } },
      noise = retake.noise.perlin { profile = { { frequency = 5, position = 0.5 } } },
    }
    world:impulse { direction = { 0, 0, 0.5 } }
    local furthest, widest = 0, 0
    for _ = 1, 120 do
      world:step()
      furthest = math.max(furthest, brain.output.position.z)
      widest = math.max(widest, math.abs(brain.output.position.x))
    end
    -- A slide ends a millimetre clear of the wall.
    t:equal(furthest <= 1.8 + 1e-6 and furthest >= 1.799 - 1e-6, true, furthest)
    t:equal(widest > 0.05, true, "it still shakes along the wall")
  end)
end

scenario("an extension that is listed later cannot push the camera into a wall", function(t)
  local world, brain, _, vcam = rig(t, {})
  solid(world, { 1.5, 0, 0 }, { 1, 50, 50 })
  vcam:add(extension.custom {
    after_finalize = function(state) state.position = state.position + vec3(1.5, 0, 0) end,
  })
  world:step()
  t:near(brain.output.position, { 0.8, 3, 5 }, 2e-3)
end)

scenario("min_distance holds behind a thin solid, and goes round a thick one", function(t)
  local world, brain = rig(t, { min_distance = 2 }, { body = body.follow { offset = { 0, 1, 5 } } })
  local wall = solid(world, { 0, 0, 1 }, { 50, 50, 0.1 })
  world:step()
  t:near(brain.output.position, { 0, 1, 2 }, 1e-4)
  wall:destroy()
  solid(world, { 0, 0, 3 }, { 50, 50, 4 })
  world:step()
  local distance = brain.output.position:distance { 0, 1, 0 }
  t:equal(distance >= 2, true, distance)
  t:equal(brain.output.position.z <= 0.8 + 1e-4, true)
  t:near(vec3(brain:project { 0, 1, 0 }), { 0, 0, distance }, 1e-3)
end)

scenario("a solid that moves into a waiting camera pushes it aside", function(t)
  local world, brain = rig(t, { max_speed = 10, patience = 9 })
  local crate = solid(world, { -2, 3, 5 }, { 1, 1, 1 })
  crate:on("tick", function(dt) crate.position = crate.position + vec3(2 * dt, 0, 0) end)
  t:always(function() return #world:overlap(brain.output.position, 0.19) == 0 end)
  t:run(4)
  t:near(brain.output.position, { 0, 3, 5 }, 1e-3)
end)

-- ---- In sight ----

scenario("keep_height comes nearer without coming down", function(t)
  local world, brain = rig(t, { strategy = "keep_height" })
  solid(world, { 0, 0, 3 }, { 50, 50, 2 })
  world:step()
  t:near(brain.output.position, { 0, 3, 1.8 }, 1e-3)
  t:near(brain.output.forward, vec3(0, -2, -1.8):normalized(), 1e-3)
end)

scenario("slide goes round a pillar at its full distance", function(t)
  local world, brain = rig(t, { strategy = "slide" })
  solid(world, { 0, 0, 3 }, { 0.6, 50, 0.6 })
  world:step()
  t:near(vec3(brain:project { 0, 1, 0 }), { 0, 0, math.sqrt(29) }, 1e-3)
  t:always(t:unoccluded(brain, vec3(0, 1, 0)))
  t:run(0.1)
end)

scenario("ease_in is in front of a wall by the time that the wall arrives", function(t)
  local steps = {}
  for _, ease_in in ipairs { 0, 0.8 } do
    local world, brain, hero = rig(t, { ease_in = ease_in })
    solid(world, { 15, 0, 2.5 }, { 20, 50, 1 })
    hero:on("tick", function(dt) hero:move { 4 * dt, 0, 0 } end)
    table.insert(steps, largest_step(world, brain, 150))
    t:near(brain.output.position.z, 1.8, 1e-3)
  end
  t:equal(steps[1] > 2.5 and steps[2] < 0.3, true, table.concat(steps, ", "))
end)

scenario("max_speed takes a surprised camera round a solid, not through it", function(t)
  local world, brain = rig(t, { max_speed = 6 })
  world:step()
  solid(world, { 0.3, 0, 2.5 }, { 1.5, 50, 1 })
  t:always(function() return #world:overlap(brain.output.position, 0.19) == 0 end)
  t:near(largest_step(world, brain, 180), 0.1, 1e-3)
  t:near(brain.output.position.z, 1.8, 2e-3)
end)

scenario("a camera that is shut out gives up and jumps to its target", function(t)
  local world, brain = rig(t, { max_speed = 6 })
  world:step()
  solid(world, { 0, 0, 2.5 }, { 500, 500, 1 })
  world:run(1)
  t:near(brain.output.position.z, 1.8, 2e-3)
end)

scenario("a camera cuts through a door that shuts on the hero's trail", function(t)
  local world = t:world()
  local brain, hero = world:brain(), world:spawn()
  rigs.third_person(hero)
  hero:on("tick", function(dt) hero:move { 0, 0, world.time < 2 and 4 * dt or 0 } end)
  world:run(1.9)
  solid(world, { 0, 0, 5 }, { 500, 500, 0.2 })
  t:eventually(function() return brain.jumped end, 2)
  t:equal(brain.output.position.z > 5.1, true)
end)

scenario("a pole goes by, unless it stays in the way", function(t)
  local world, brain, hero = rig(t, { ease_in = 0.5, max_speed = 14, patience = 0.5 })
  solid(world, { 2, 0, 2.5 }, { 0.15, 50, 0.15 })
  for tick = 1, 60 do
    hero.position = { tick / 15, 0, 0 }
    world:step()
    t:near(brain.output.position.z, 5, 1e-5)
  end
  hero.position = { 2, 0, 0 }
  world:run(2)
  t:near(brain.output.position.z, 2.425 - 0.2, 2e-3)
end)

local function walk_by(t, speed, prepare)
  local world = t:world()
  local brain, hero = world:brain(), world:spawn { shape = capsule, solid = true }
  local enemy = world:spawn {
    shape = capsule, solid = true, position = { -1.5, 0, -1.3 }, layer = "enemy",
  }
  enemy:on("tick", function(dt) enemy:move { speed * dt, 0, 0 } end)
  prepare(hero, enemy)
  return largest_step(world, brain, 240)
end

scenario("an enemy who walks by does not move the camera, and one who dawdles does so gently",
  function(t)
    t:equal(walk_by(t, 2, function(hero) rigs.third_person(hero) end), 0)
    local step = walk_by(t, 0.5, function(hero) rigs.third_person(hero) end)
    t:equal(step > 0 and step <= 14 / 60 + 1e-4, true, step)
  end)

scenario("ignore and layers leave a solid out", function(t)
  local function with(options)
    return walk_by(t, 0.5, function(hero, enemy)
      rigs.third_person(hero, { extensions = { extension.deocclude(options(enemy)) } })
    end)
  end
  t:equal(with(function() return {} end) > 2, true)
  t:equal(with(function(enemy) return { ignore = { enemy } } end), 0)
  t:equal(with(function(enemy) return { ignore = enemy.world:group { enemy } } end), 0)
  t:equal(with(function() return { layers = { "default" } } end), 0)
  t:equal(walk_by(t, 0.5, function(hero, enemy)
    rigs.over_the_shoulder(hero).body.ignore = { enemy }
  end), 0)
end)

scenario("ignore refuses what is not a list of up to eight entities", function(t)
  local thing = t:world():spawn()
  local nine = { thing, thing, thing, thing, thing, thing, thing, thing, thing }
  t:raises(function() extension.deocclude { ignore = nine } end, "limit of 8")
  t:raises(function() extension.deocclude { ignore = { "enemy" } } end, "ignore[1]")
  local stranger = retake.world():spawn()
  t:raises(function() extension.deocclude { ignore = { thing, stranger } } end, "another world")
end)

scenario("a pillar that hides only the enemy does not pull the camera past the hero", function(t)
  for target, z in retake.pairs { auto = -5, follow = -5, look_at = 4.7 } do
    local world = t:world()
    local brain = world:brain()
    solid(world, { 0, 0, 4 }, { 1, 50, 1 })
    world:vcam {
      follow = world:spawn(), look_at = world:spawn { position = { 0, 0, 8 } },
      body = body.follow { offset = { 0, 0, -5 } }, aim = aim.look_at(),
      extensions = { extension.deocclude { target = target } },
    }
    world:step()
    t:near(brain.output.position.z, z, 1e-3, target)
  end
end)

-- ---- The stock rigs ----

scenario("in the open, avoiding solids changes nothing, however fast the player turns", function(t)
  local world = t:world { interpolate = true }
  world:brain()
  local hero, enemy = world:spawn(), world:spawn { position = { 0, 0, 12 } }
  hero:on("tick", function() hero.position = vec3(4 * math.sin(world.time), 0, 0) end)
  local bare = { extensions = { extension.lock_on() } }
  local twins = {
    { rigs.third_person(hero), rigs.third_person(hero, { extensions = {} }) },
    { rigs.over_the_shoulder(hero), rigs.over_the_shoulder(hero) },
    { rigs.lock_on(hero, enemy), rigs.lock_on(hero, enemy, bare) },
  }
  twins[2][2].body.avoid_solids = false
  for frame = 1, 400 do
    for _, pair in ipairs(twins) do
      for _, vcam in ipairs(pair) do
        local look = vcam.name == "over_the_shoulder" and vcam.aim or vcam.body
        if frame % 100 == 0 and vcam.name ~= "lock_on" then look.yaw = look.yaw + 150 end
      end
    end
    world:update(frame % 3 == 0 and 1 / 30 or 1 / 144)
    for _, pair in ipairs(twins) do
      t:equal(pair[1].state.position, pair[2].state.position, pair[1].name)
      t:near(pair[1].state.rotation, pair[2].state.rotation, 1e-3, pair[1].name)
    end
  end
end)

scenario("lock_on stands off the line, turns at its rate, and needs something to turn", function(t)
  local world = t:world()
  world:brain()
  local hero, enemy = world:spawn(), world:spawn { position = { 9, 0, 0 } }
  local camera = rigs.lock_on(hero, enemy)
  world:step()
  t:near(camera.body.yaw, 102, 1e-4)
  camera.lock_on.turn_rate, enemy.position = 60, { 0, 0, 9 }
  world:run(1)
  t:near(camera.body.yaw, 42, 1e-3)
  enemy:destroy()
  world:run(1)
  t:near(camera.body.yaw, 42, 1e-3)
  world:vcam { follow = hero, look_at = world:spawn { position = { 1, 0, 0 } },
    extensions = { extension.lock_on() } }
  local warnings = {}
  world:on("warning", function(message) table.insert(warnings, message) end)
  world:step(3)
  t:equal(#warnings, 1)
  assert(warnings[1]:find("needs an orbit body or a pan_tilt aim", 1, true))
end)

scenario("two_fighters stays side on, and on its side when they swap", function(t)
  local world = t:world()
  world:brain()
  local a, b = world:spawn { position = { -2, 0, 0 } }, world:spawn { position = { 2, 0, 0 } }
  local camera = rigs.two_fighters(a, b)
  a.position, b.position = b.position, a.position
  world:step()
  t:near(camera.body.yaw, 180, 1e-4)
  b.position = { 0, 0, 2 }
  world:step()
  t:near(camera.body.yaw, 225, 1e-4)
end)

scenario("lock_on and two_fighters film the same when they are copied as Lua", function(t)
  require("tests.support.pictures").need_viewer(t)
  local Tuning = require "retake.viewer.tuning"
  for _, name in ipairs { "lock_on", "two_fighters" } do
    local world = t:world()
    local hero = world:spawn { name = "hero" }
    local enemy = world:spawn { name = "enemy", position = { 0, 0, -8 } }
    local pillar = solid(world, { 0, 0, 3 }, { 3, 9, 1 })
    local original = rigs[name](hero, enemy)
    pillar.name, original.follow.name = "pillar", "followed"
    if name == "lock_on" then original.deocclude.ignore = { pillar } end
    local environment = { world = world, retake = retake, math = math }
    local copy = assert(load("return " .. Tuning.as_lua(original), "copy", "t", environment))()
    hero:on("tick", function(dt) hero:move { 2 * dt, 0, 0 } end)
    world:run(1)
    t:near(copy.state.position, original.state.position, 1e-4, name)
  end
end)

scenario("lock_on's turn rate does not hold back a slower turn between ticks", function(t)
  local world = t:world { interpolate = true }
  local hero, enemy = world:spawn(), world:spawn { position = { 0, 0, 9 } }
  local camera = rigs.lock_on(hero, enemy)
  enemy:on("tick", function()
    enemy.position = vec3(math.sin(world.time * 1.5), 0, math.cos(world.time * 1.5)) * 9
  end)
  for _ = 1, 144 do
    world:update(1 / 144)
    t:near(camera.body.yaw, math.deg(math.atan(enemy.position.x, enemy.position.z)) + 12, 1e-3)
  end
end)
