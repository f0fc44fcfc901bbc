-- Locked feet, on characters that are moved by code.
local retake = require "retake"

local model = retake.mannequin:with { avatar = retake.mannequin.avatar }
local tree = retake.blend_1d {
  parameter = "speed",
  { 0, retake.mannequin.clips.idle }, { 1.4, retake.mannequin.clips.walk },
  { 4, retake.mannequin.clips.run },
}

-- The other files' calls expect these parameters and states of every animator.
local controller = retake.controller {
  parameters = { speed = "float", jump = "trigger" },
  default = "move",
  states = { move = tree, jump = retake.mannequin.clips.jump },
  transitions = {
    { from = "move", to = "jump", when = "jump", duration = 0.2 },
    { from = "jump", to = "move", exit_time = 0.9 },
  },
}

local function walkers(world)
  local found = {}
  for _, animator in ipairs(world:objects "animator") do
    found[#found + 1] = animator.entity.model == model and animator or nil
  end
  return found
end

local function on_walker(call)
  return function(world, dice)
    local animator = dice.among(walkers(world))
    if animator then call(animator, dice) end
  end
end

return {
  setup = function(world)
    local hero = world:spawn { model = model }
    local animator = world:animator { entity = hero, controller = controller, foot_lock = true }
    animator:set("speed", 1)
    hero:on("tick", function(dt) hero.position = hero.position + retake.vec3(0.4, 0, 1) * dt end)
  end,
  calls = {
    on_walker(function(animator, dice) animator:set("speed", dice.number(0, 4)) end),
    on_walker(function(animator, dice) animator.foot_lock = dice.chance(0.7) end),
    on_walker(function(animator, dice) animator.stride_warping = dice.chance(0.7) end),
    on_walker(function(animator, dice)
      animator.entity.rotation = { yaw = dice.number(0, 360) }
    end),
  },
  observe = function(world, see)
    for _, animator in ipairs(walkers(world)) do
      see(animator.entity:node "left_toes", animator.entity:node "right_lower_leg")
    end
  end,
}
