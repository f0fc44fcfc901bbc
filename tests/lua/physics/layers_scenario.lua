local retake = require "retake"
local scenario = require "retake.scenario"

local SKIN = 0.0005

-- Walls whose near faces are at z = 2, 4 and 6.
local function corridor(t)
  local world = t:world {}
  for index, layer in ipairs { "glass", "default", "glassy" } do
    world:spawn { name = layer, layer = layer ~= "default" and layer or nil, solid = true,
      shape = { box = { 9, 9, 1 } }, position = { 0, 0, 2 * index + 0.5 } }
  end
  return world
end

scenario("casts and overlaps find only the layers that they list", function(t)
  local world = corridor(t)
  local function cast(layers)
    local hit = world:raycast({ 0, 0, 0 }, { 0, 0, 1 }, 20, { layers = layers })
    return hit and hit.distance
  end
  t:equal({ cast(), cast { "default" }, cast { "glassy" }, cast { "glassy", "default" } },
    { 2, 4, 6, 4 })
  t:equal(cast {}, nil)
  t:equal(world:overlap({ 0, 0, 4 }, 9, { layers = { "glass" } }), { world:find "glass" })
  world:find("glass").layer = nil
  t:equal({ world:find("glass").layer, cast { "default" } }, { "default", 2 })
end)

scenario("a move and a body take their own layers, or else the entity's", function(t)
  local world = corridor(t)
  local function ball(physics)
    return world:spawn { shape = { sphere = 0.5 }, layers = { "default" }, physics = physics }
  end
  local walker, ghost = ball(), ball()
  walker:move { 0, 0, 9 }
  ghost:move({ 0, 0, 9 }, { layers = { "glassy" } })
  local thrown = ball { gravity = 0, velocity = { 0, 0, 9 } }
  local shot = ball { gravity = 0, velocity = { 0, 0, 9 }, layers = { "glassy" } }
  world:run(1)
  t:near({ walker.position.z, ghost.position.z, thrown.position.z, shot.position.z },
    { 3.5 - SKIN, 5.5 - SKIN, 3.5 - SKIN, 5.5 - SKIN }, 1e-5)
  t:equal({ walker.layers, shot.physics.layers }, { { "default" }, { "glassy" } })
end)

scenario("a trigger follows changes of layer, and they rewind", function(t)
  local world, log = t:world {}, {}
  local gate = world:spawn { shape = { sphere = 2 }, trigger = { layers = { "enemy" } } }
  local visitor = world:spawn { shape = { sphere = 0.5 } }
  for _, event in ipairs { "enter", "exit" } do
    gate:on(event, function() log[#log + 1] = event .. world.tick end)
  end
  local recorder = world:recorder {}
  world:step(2)
  visitor.layer = "enemy"
  world:step(2)
  visitor.layer = "corpse"
  world:step(2)
  t:equal(log, { "enter3", "exit5" })
  recorder:seek { tick = 3 }
  t:equal(visitor.layer, "enemy")
end)

scenario("a script's own cast is told the layers", function(t)
  local asked
  local world = retake.world { raycast = function(_, _, _, options) asked = options.layers end }
  world:spawn { shape = { sphere = 1 }, layers = { "a", "b" } }:move { 1, 0, 0 }
  t:equal(asked, { "a", "b" })
end)

scenario("wrong layers are refused by name", function(t)
  local world = t:world {}
  t:raises(function() world:spawn { layer = "a|b" } end, "layer: must be one name")
  t:raises(function() world:spawn { layers = { "a", 2 } } end, "layers[2]: expected a string")
  t:raises(function() world:spawn { layers = { a = true } } end, "layers")
  t:raises(function() world:spawn { layers = { "" } } end, "cannot be empty")
end)
