local retake = require "retake"

-- Whatever components there are, each with its defaults, but for those that need more.
local NEEDS_OPTIONS = { custom = true, dolly = true, confine = true }

local function any_component(dice, makers)
  local names = {}
  for name in retake.pairs(makers or {}) do
    if not NEEDS_OPTIONS[name] then names[#names + 1] = name end
  end
  return names[1] and makers[dice.among(names)] {}
end

local function on_vcam(call)
  return function(world, dice)
    dice.with("vcam", function(vcam) call(vcam, dice, world) end)
  end
end

return {
  setup = function(world)
    local brain = world:brain { name = "main", default_blend = { duration = 0.6 } }
    brain:on("activated", function() world.data.shots = (world.data.shots or 0) + 1 end)
    world:vcam { name = "fixed", position = { 9, 2, 0 }, enabled = false }
  end,
  calls = {
    function(world, dice)
      local target = dice.object "entity"
      world:vcam {
        follow = target, look_at = target, position = dice.place(), priority = world:random(3),
        standby = dice.among { "always", "round_robin", "never" },
        body = any_component(dice, retake.body), aim = any_component(dice, retake.aim),
        noise = any_component(dice, rawget(retake, "noise")),
        extensions = { any_component(dice, rawget(retake, "extension")) },
      }
    end,
    on_vcam(function(vcam) if not vcam.name then vcam:destroy() end end),
    on_vcam(function(vcam, _, world) vcam.priority = world:random(5) end),
    on_vcam(function(vcam) vcam.enabled = not vcam.enabled end),
    on_vcam(function(vcam, dice) vcam.look_at = dice.object "entity" end),
    on_vcam(function(vcam, dice) vcam.lens.fov = dice.number(20, 90) end),
    on_vcam(function(vcam, dice) vcam.body = any_component(dice, retake.body) end),
    on_vcam(function(vcam) vcam:snap() end),
    on_vcam(function(vcam, dice, world)
      local override = world:find "main":override()
      override:set(nil, vcam, dice.number(0, 1))
      world:after(dice.number(0, 0.5), function() override:release() end)
    end),
    function(world, dice) world:find "main".update = dice.among { "smart", "late", "fixed" } end,
    function(world, dice)
      local entity = dice.object "entity"
      entity.position = entity.position + world:find "main":relative { 0, 0, 0.1 }
    end,
  },
  observe = function(world, see)
    local brain = world:find "main"
    local picture, blend = brain.output, brain.blend
    see(picture.position, picture.rotation, picture.fov, brain.active, blend and blend.weight)
    for _, vcam in ipairs(world:objects "vcam") do see(vcam.state.position, brain:is_live(vcam)) end
  end,
}
