local retake = require "retake"

-- Every component that works with no options, so that a new one joins by itself.
local components = {}
for _, group in ipairs { "body", "aim", "noise", "extension" } do
  components[group] = {}
  for _, make in retake.pairs(rawget(retake, group) or {}) do
    local works = pcall(function() retake.world():vcam {}:add(make {}) end)
    if works then table.insert(components[group], make) end
  end
end
assert(components.body[1] and components.aim[1], "no camera component was found")

local function any_component(dice, group)
  local make = dice.among(components[group])
  return make and make {}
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
        body = any_component(dice, "body"), aim = any_component(dice, "aim"),
        noise = any_component(dice, "noise"),
        extensions = { any_component(dice, "extension") },
      }
    end,
    on_vcam(function(vcam) if not vcam.name then vcam:destroy() end end),
    on_vcam(function(vcam, _, world) vcam.priority = world:random(5) end),
    on_vcam(function(vcam) vcam.enabled = not vcam.enabled end),
    on_vcam(function(vcam, dice) vcam.look_at = dice.object "entity" end),
    on_vcam(function(vcam, dice) vcam.lens.fov = dice.number(20, 90) end),
    on_vcam(function(vcam, dice) vcam.body = any_component(dice, "body") end),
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
