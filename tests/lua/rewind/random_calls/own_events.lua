local mannequin = require "retake.mannequin"

return {
  setup = function(world)
    world.events = { "scored" }
    world:on("scored", function(by) world.data.score = (world.data.score or 0) + by end)
    world:on("draw", function(draw) draw:text(world.data.score or 0, { 0, 0 }) end)
  end,
  calls = {
    function(world, dice)
      local extra = world:spawn { model = mannequin, hidden_meshes = { mannequin.meshes[1].name } }
      extra:after(dice.number(0, 0.5), function() extra:destroy() end)
    end,
    function(world, dice) world:emit("scored", dice.number(0, 1)) end,
    function(world, dice)
      local entity = dice.object "entity"
      entity.events = { "poked" }
      entity:on("poked", function() world:emit("scored", world:random()) end)
      entity:after(dice.number(0, 0.5), function() entity:emit "poked" end)
    end,
  },
  observe = function(world, see)
    for _, drawing in ipairs(world:drawings()) do see(drawing.text) end
  end,
}
