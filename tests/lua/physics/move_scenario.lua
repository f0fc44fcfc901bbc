local scenario = require "retake.scenario"

local function box(world, size, position, rotation)
  world:spawn { shape = { box = size }, position = position, rotation = rotation, solid = true }
end

local function level(t, form)
  local world = t:world {}
  local shape = form or { capsule = { 0.4, 1.8 } }
  shape.center = { 0, 0.9, 0 }
  box(world, { 100, 1, 100 }, { 0, -0.5, 0 })
  return world, world:spawn { shape = shape }
end

-- Its surface rises along +Z from the floor at z = 2.
local function ramp(world, degrees)
  return world:spawn { shape = { box = { 10, 1, 20 }, center = { 0, -0.5, 10 } }, solid = true,
    position = { 0, 0, 2 }, rotation = { pitch = degrees } }
end

local function walk(t, hero, x, z, moves)
  for _ = 1, moves do t:equal(hero:move({ x, -0.003, z }).grounded, true) end
end

scenario("it slides along a wall into a corner, at any speed", function(t)
  local world, hero = level(t)
  box(world, { 0.01, 4, 50 }, { 2.005, 2, 0 })
  box(world, { 50, 4, 0.01 }, { 0, 2, 8.005 })
  walk(t, hero, 0.1, 0.1, 50)
  t:near(hero.position, { 1.6, 0, 5 }, 2e-3)
  t:equal(hero:move({ 1e5, -1, 1e5 }).wall, true)
  t:near(hero.position, { 1.6, 0, 7.6 }, 2e-3)
end)

scenario("it climbs low steps and not tall ones", function(t)
  for height, climbs in pairs { [0.1] = true, [0.3] = true, [0.35] = false, [1] = false } do
    for _, form in ipairs { { capsule = { 0.4, 1.8 } }, { box = { 0.8, 1.8, 0.8 } } } do
      for _, moves in ipairs { 1, 60, 400 } do
        local world, hero = level(t, form)
        box(world, { 4, height, 8 }, { 0, height / 2, 6 })
        walk(t, hero, 0, 4 / moves, moves)
        t:near(hero.position, climbs and { 0, height, 4 } or { 0, 0, 1.6 }, 5e-3)
      end
    end
  end
end)

scenario("it goes up and down stairs on the ground", function(t)
  local world, hero = level(t)
  for i = 1, 6 do box(world, { 4, 0.2 * i, 8 }, { 0, 0.1 * i, 5 + 0.3 * i }) end
  walk(t, hero, 0, 0.07, 70)
  t:near(hero.position, { 0, 1.2, 4.9 }, 5e-3)
  walk(t, hero, 0, -0.07, 70)
  t:near(hero.position, { 0, 0, 0 }, 5e-3)
end)

scenario("it keeps to a ramp both ways, and does not creep", function(t)
  local world, hero = level(t)
  ramp(world, 30)
  walk(t, hero, 0, 0.1, 80)
  local slope = math.rad(30)
  t:near(hero.position, { 0, 6 * math.tan(slope) + 0.4 / math.cos(slope) - 0.4, 8 }, 2e-3)
  local before = world:hash()
  walk(t, hero, 0, 0, 100)
  t:equal(world:hash(), before)
  walk(t, hero, 0, -0.1, 80)
  t:near(hero.position, { 0, 0, 0 }, 2e-3)
end)

scenario("a steep slope is a wall from below and a slide from above", function(t)
  local world, hero = level(t)
  ramp(world, 60)
  walk(t, hero, 0, 0.1, 80)
  local foot = { 0, 0, 2 - 0.4 * math.tan(math.rad(30)) }
  t:near(hero.position, foot, 2e-3)
  hero:warp { 0, 6, 4 }
  for _ = 1, 100 do hero:move { 0, -0.1, 0 } end
  t:near(hero.position, foot, 2e-3)
end)

scenario("it gets out of the floor, jumps, and meets the ceiling", function(t)
  local world, hero = level(t)
  box(world, { 4, 1, 4 }, { 0, 3.5, 0 })
  hero.position = { 0, -0.45, 0 }
  t:equal(hero:move({ 1, 0, 0 }).grounded, true)
  t:near(hero.position, { 1, 0, 0 }, 1e-3)
  local result = hero:move { 0, 5, 0 }
  t:equal(result.grounded, false)
  t:equal(result.ceiling, true)
  t:near(hero.position.y, 1.2, 1e-3)
  local ghost = world:spawn {}
  ghost:move { 0, -5, 0 }
  t:near(ghost.position, { 0, -5, 0 }, 0)
end)
