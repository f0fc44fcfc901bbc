local retake = require "retake"

return {
  calls = {
    -- The other systems build around (0, 0, 0), so the origin never strays far.
    function(world, dice)
      if dice.chance(0.3) then
        world:shift_origin(retake.vec3(dice.number(-1, 1), 0, dice.number(-1, 1)) - world.origin)
      end
    end,
  },
  observe = function(world, see) see(world.origin) end,
}
