local retake = require "retake"

-- Spawns an entity whose x, and `data.steps`, count the ticks that it has had.
return function(world, options)
  local entity = world:spawn(options)
  entity:on("tick", function()
    entity.position = entity.position + retake.vec3(1, 0, 0)
    entity.data.steps = (entity.data.steps or 0) + 1
  end)
  return entity
end
