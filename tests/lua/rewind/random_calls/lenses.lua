-- Lenses, focus, cameras' own properties, volumes, banked rails, aiming and shots by name.
local retake = require "retake"

local banked = retake.spline {
  { -4, 1, 0 }, { 0, 2, 4, roll = 30 }, { 4, 1, 0, roll = -10 }, closed = true,
}

local function with_lens(world, dice, options)
  options.priority = world:random(8)
  options.lens = {
    focal_length = dice.number(20, 90), shift = { dice.number(-0.2, 0.2), 0 },
    projection = dice.among { "perspective", "orthographic" },
  }
  options.properties = { glow = dice.number(0, 1), grade = dice.among { "day", "night" } }
  return options
end

return {
  calls = {
    function(world, dice)
      world:vcam(with_lens(world, dice, {
        follow = dice.object "entity", focus_target = dice.object "entity", focus_damping = 0.5,
        body = retake.body.dolly { spline = banked, auto = true, trail = 1, damping = 0.3 },
        extensions = { retake.extension.aim_point { layers = { "default" } } },
      }))
    end,
    function(world, dice)
      local actor, other = dice.object "entity", dice.object "entity"
      if actor and other and actor ~= other then
        local name = dice.among { "close_up", "medium", "full", "over_the_shoulder", "two_shot" }
        retake.shots[name](actor, other, with_lens(world, dice, {}))
      end
    end,
    function(world, dice)
      local room = world:spawn { shape = { sphere = 4 }, position = dice.place(), trigger = true }
      world:vcam { volume = room, follow = dice.object "entity", volume_margin = 0.2, priority = 9 }
    end,
    function(_, dice)
      dice.with("vcam", function(vcam) vcam.focus_target = dice.object "entity" end)
      dice.with("brain", function(brain) brain.up = { dice.number(-1, 1), 1, 0 } end)
    end,
  },
  observe = function(world, see)
    for _, brain in ipairs(world:objects "brain") do
      local output = brain.output
      see(output.focal_length, output.focus_distance, output.properties.glow)
    end
  end,
}
