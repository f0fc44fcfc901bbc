local retake = require "retake"
local scenario = require "retake.scenario"

scenario("rays and spheres meet turned and scaled shapes where arithmetic says", function(t)
  local world = t:world {}
  local function distance(options, radius)
    options.solid, options.position = true, { 0, 0, 10 }
    local entity = world:spawn(options)
    local hit = world:raycast({ 0, 0, 0 }, { 0, 0, 3 }, 100, { radius = radius })
    t:equal(hit.entity, entity)
    entity:destroy()
    return hit.distance
  end
  t:near(distance { shape = { box = { 2, 2, 2 } }, scale = { 1, 1, 3 } }, 7, 1e-5)
  t:near(distance({ shape = { box = 2 }, rotation = { yaw = 45 } }, 0.5), 9.5 - 2 ^ 0.5, 1e-5)
  local aside = { sphere = 1, center = { 0.6, 0, 0 } }
  t:near(distance { shape = aside }, 9.2, 1e-5)
  t:near(distance { shape = aside, scale = { 1, 2, 4 } }, 6.8, 1e-5)
  t:near(distance({ shape = { capsule = { 0.5, 4 } }, rotation = { pitch = 90 } }, 1), 7, 1e-5)
end)

scenario("a cast sees solids, but for those ignored and those it starts in", function(t)
  local world = t:world {}
  local cart = world:spawn {}
  local near = world:spawn { parent = cart, shape = { box = 1 }, solid = true }
  local far = world:spawn { shape = { box = 1 }, solid = true, position = { 5, 0, 0 } }
  local ghost = world:spawn { shape = { box = 1 }, position = { -2, 0, 0 } }
  local from, way = { -5, 0, 0 }, { 1, 0, 0 }
  t:equal(world:raycast(from, way, 20).entity, near)
  t:equal(world:raycast(from, way, 4.4), nil)
  t:equal(world:raycast(from, way, 20, { ignore = cart }).entity, far)
  t:equal(world:raycast(from, way, 20, { among = "all" }).entity, ghost)
  t:equal(world:raycast({ 0, 0, 0 }, way).entity, far)
  cart.position = { 1, 0, 0 }
  t:near(world:raycast(from, way).position, { 0.5, 0, 0 }, 1e-6)
  local found = world:overlap({ 0, 0, 0 }, 1.6)
  t:equal(#found, 2)
  t:equal(found[1], near)
  t:equal(found[2], ghost)
  t:equal(#world:overlap({ 0, 0, 0 }, 1.6, { among = "solids" }), 1)
end)

scenario("a model is a solid, with no gap at its seams", function(t)
  local world = t:world {}
  local model = retake.model {
    nodes = { { name = "floor", position = { 0, 1, 0 } } },
    meshes = { { node = "floor", indices = { 1, 2, 3, 1, 3, 4 },
      positions = { { -5, 0, -5 }, { 5, 0, -5 }, { 5, 0, 5 }, { -5, 0, 5 } } } },
  }
  world:spawn { model = model, solid = true, scale = 2, rotation = { yaw = 90 } }
  t:near(world:raycast({ 3, 5, -3 }, { 0, -1, 0 }).distance, 3, 1e-6)
  for _, shape in ipairs { { box = 1 }, { sphere = 0.5 } } do
    local hero = world:spawn { shape = shape, position = { -3, 2.5, 1 } }
    for _ = 1, 60 do t:equal(hero:move({ 0.1, -0.01, 0 }).grounded, true) end
    t:near(hero.position, { 3, 2.5, 1 }, 1e-3)
  end
end)

scenario("a host's function takes over casts and moves", function(t)
  local world = t:world { raycast = function(from, direction, _, options)
    if direction.y >= 0 then return nil end
    return { distance = math.max(0, (options.radius - from.y) / direction.y), normal = { 0, 1, 0 } }
  end }
  t:near(world:raycast({ 1, 4, 0 }, { 0, -2, 0 }, 10).position, { 1, 0, 0 }, 1e-6)
  t:equal(world:raycast({ 1, 4, 0 }, { 0, -2, 0 }, 3), nil)
  local ball = world:spawn { shape = { sphere = 0.5 }, position = { 0, 3, 0 } }
  t:equal(ball:move({ 0, -9, 0 }).grounded, true)
  t:near(ball.position.y, 0.5, 1e-3)
  world.raycast = function() error "no physics today" end
  t:raises(function() world:raycast({ 0, 0, 0 }, { 0, 1, 0 }) end, "no physics today")
end)

scenario("a shape reads back, and a wrong one is refused by name", function(t)
  local world = t:world {}
  local hero = world:spawn { name = "hero", shape = { capsule = { 0.5, 2 } }, solid = true }
  t:raises(function() hero.shape = { sphere = -1 } end, "shape.sphere: must be at least 0")
  t:raises(function() hero.shape = { spere = 1 } end, "sphere")
  t:raises(function() hero.shape = { box = 1, sphere = 1 } end, "already a box")
  t:raises(function() hero.shape = { mesh = true } end, "needs a model")
  t:raises(function() hero.physics = { bounce = 2 } end, "physics.bounce")
  t:raises(function() hero:move { 0 / 0, 0, 0 } end, "NaN")
  t:equal(table.concat(world:spawn({ shape = hero.shape }).shape.capsule, " "), "0.5 2.0")
  t:equal(hero.solid, true)
end)
