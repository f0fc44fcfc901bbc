local retake = require "retake"
local scenario = require "retake.scenario"

-- The platform starts to move after a quarter of a second, when its riders have landed.
local function ferry(t, options)
  local world = t:world {}
  local ship = world:spawn {}
  local parent = options.on_ship and ship or nil
  local platform = world:spawn { parent = parent, shape = { box = { 8, 1, 8 } },
    position = { 0, -0.5, 0 }, solid = true, carries = options.carries ~= false }
  local hero = world:spawn { parent = parent, position = { 2, 0.01, 0 },
    shape = { capsule = { 0.4, 1.8 }, center = { 0, 0.9, 0 } } }
  local crate = world:spawn { shape = { box = 1 }, position = { 0, 0.51, 2 }, physics = {} }
  local function walk(dt) hero:move { 0, -2 * dt, 0 } end
  if options.walks_first then hero:on("tick", walk) end
  world:on("tick", function() options.move(platform, math.max(0, world.time - 0.25), ship) end)
  if not options.walks_first then hero:on("tick", walk) end
  return world, hero, crate
end

local function glide(rise)
  return function(platform, time) platform.position = { 3 * time, rise * time - 0.5, 0 } end
end

scenario("a platform carries walkers and bodies, up or down, whichever moves first", function(t)
  for _, case in ipairs { { 6, true }, { 6, false }, { -6, true }, { -6, false } } do
    local rise = case[1]
    local world, hero, crate = ferry(t, { move = glide(rise), walks_first = case[2] })
    world:run(1.25)
    t:near(hero.position, { 5, rise, 0 }, 1e-3)
    t:near(crate.position, { 3, rise + 0.5, 2 }, 1e-3)
  end
end)

scenario("a solid that does not ask for it carries nothing", function(t)
  local world, hero = ferry(t, { move = glide(0), carries = false })
  world:run(1.25)
  t:near(hero.position, { 2, 0, 0 }, 1e-3)
end)

scenario("a turning platform turns its riders, only once under a shared parent", function(t)
  for _, on_ship in ipairs { false, true } do
    local world, hero = ferry(t, { on_ship = on_ship, move = function(platform, time, ship)
      (on_ship and ship or platform).rotation = { yaw = 90 * time }
    end })
    world:run(1.25)
    t:near(hero.world_position, { 0, 0, -2 }, 1e-3)
    t:near(hero.forward, { 1, 0, 0 }, 1e-3)
  end
end)

scenario("a wall holds a rider back, and a ride replays", function(t)
  local world, hero = ferry(t, { move = glide(0) })
  world:spawn { shape = { box = { 1, 2, 2 } }, position = { 4.5, 1.1, 0 }, solid = true }
  local recorder = world:recorder {}
  world:run(1.25)
  t:near(hero.position, retake.vec3(3.6, 0, 0), 1e-3)
  local hash = world:hash()
  recorder:seek { tick = 30 }
  world:step(45)
  t:equal(world:hash(), hash)
end)

scenario("a rewind with `only` puts a rider that has jumped off back on its platform", function(t)
  local world = t:world {}
  local platform = world:spawn { shape = { box = { 8, 1, 8 } }, position = { 0, -0.5, 0 },
    solid = true, carries = true }
  local hero = world:spawn { shape = { sphere = 0.5 }, position = { 2, 0.6, 0 } }
  hero:move { 0, -1, 0 }
  local recorder = world:recorder { only = hero }
  world:step(2)
  hero:move { 0, 2, 0 }
  world:step(2)
  recorder:seek { tick = 1 }
  platform.position = { 1, -0.5, 0 }
  world:step()
  t:near(hero.position, { 3, 0.5, 0 }, 1e-3)
end)

scenario("a platform that is a body carries its riders within the same tick", function(t)
  local world = t:world()
  local older = world:spawn { shape = { sphere = 0.5 }, position = { -2, 1.01, 0 }, physics = {} }
  local raft = world:spawn { shape = { box = { 9, 1, 9 } }, solid = true, carries = true,
    physics = { gravity = 0 } }
  local newer = world:spawn { shape = { sphere = 0.5 }, position = { 2, 1.01, 0 }, physics = {} }
  local walker = world:spawn { shape = { sphere = 0.5 }, position = { 0, 1.01, 0 } }
  walker:on("tick", function(dt) walker:move { 0, -2 * dt, 0 } end)
  world:step(20)
  raft.physics.velocity = { 0, 0, 6 }
  for tick = 1, 30 do
    world:step()
    for _, rider in ipairs { older, newer, walker } do
      t:near(rider.position.z, 0.1 * tick, 1e-4)
    end
  end
end)
