-- Detail levels, which must change nothing that the test compares but the levels themselves.
return {
  setup = function(world)
    world:set_detail { { interval = 2 }, { interval = 5, joint_size = 0.3 } }
  end,
  calls = {
    function(_, dice)
      dice.object("entity").detail = dice.chance(0.8) and dice.among { 0, 1, 2 } or nil
    end,
  },
  observe = function(world, see)
    for _, entity in ipairs(world:objects "entity") do
      if entity.detail then see(entity.detail) end
    end
  end,
}
