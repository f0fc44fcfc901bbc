local retake = require "retake"

local SHAPES = { { sphere = 0.6 }, { box = { 2, 1, 2 } }, { capsule = { 0.4, 1.8 } } }

local function on_shaped(call)
  return function(_, dice)
    local entity = dice.object "entity"
    if entity.shape and not entity.parent then call(entity, dice) end
  end
end

return {
  setup = function(world)
    world:spawn { shape = { box = { 40, 1, 40 } }, position = { 0, -0.5, 0 }, solid = true }
  end,
  calls = {
    function(world, dice)
      local place = retake.vec3(dice.place())
      local lift = world:spawn { shape = { box = 3 }, position = place, solid = true,
        carries = true }
      lift:on("tick", function() lift.rotation = { yaw = 40 * world.time } end)
      world:spawn { shape = { box = 1 }, position = place + retake.vec3(1, 2.01, 0), physics = {} }
    end,
    function(world, dice)
      world:spawn {
        shape = { sphere = 0.5 }, position = dice.place(),
        physics = { velocity = dice.place(), bounce = dice.number(0, 0.9) },
      }
    end,
    function(world, dice)
      world:spawn { shape = dice.among(SHAPES), position = dice.place(), solid = true }
    end,
    function(world, dice)
      local gate = world:spawn {
        shape = { box = { 4, 4, 4 } }, position = dice.place(), trigger = true,
      }
      gate:on("enter", function(other) gate.data.last, gate.data.roll = other, world:random() end)
      gate:on("exit", function(other) gate.data.left = other end)
    end,
    on_shaped(function(entity, dice)
      entity.layer = dice.among { "default", "ghost" }
      entity.layers = dice.among { { "default" }, { "ghost", "default" }, false } or nil
    end),
    on_shaped(function(entity, dice)
      entity.data.grounded = entity:move(retake.vec3(dice.place()) - retake.vec3(0, 2, 0)).grounded
    end),
    on_shaped(function(entity, dice)
      if entity.physics then entity.physics.velocity = dice.place() end
    end),
    function(world, dice)
      local hit = world:raycast(dice.place(), { 1, -1, 0 }, 20, { radius = dice.among { 0, 0.3 } })
      world.data.hit, world.data.near = hit and hit.entity, world:overlap(dice.place(), 2)
    end,
  },
  observe = function(world, see)
    local hit = world:raycast({ -9, 1, 0 }, { 1, -0.1, 0 }, 30, { radius = 0.5 })
    see(hit and hit.distance, table.unpack(world:overlap({ 0, 1, 0 }, 3)))
    for _, entity in ipairs(world:entities()) do see(entity.physics and entity.physics.velocity) end
  end,
}
