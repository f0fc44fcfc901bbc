-- Characters that play a motion database, in a controller's state or at a script's word.
local retake = require "retake"

local model = retake.mannequin:with_springs {}
local clips = model.clips
local database = retake.motion_database {
  model = model,
  clips = {
    clips.idle, clips.walk,
    { clips.run, tags = "fast" },
    { clips.walk:with { loop = false }, velocity = { 0, 0, 1.4 }, tags = "short" },
  },
}

-- The other systems call any animator, and expect these parameters and states.
local controller = retake.controller {
  parameters = { speed = "float", jump = "trigger" },
  ik = true,
  default = "move",
  states = { move = database, jump = clips.jump },
  transitions = {
    { from = "move", to = "jump", when = "jump" },
    { from = "jump", to = "move", exit_time = 0.3, blend = "inertial" },
  },
}

local function walkers(world)
  local found = {}
  for _, animator in ipairs(world:objects "animator") do
    found[#found + 1] = animator.entity.model == model and animator or nil
  end
  return found
end

local function add_walker(world)
  local entity = world:spawn { model = model }
  world:animator { entity = entity, controller = controller, root_motion = true }
    :steer { velocity = { 1, 0, 1 } }
end

local function on_walker(call)
  return function(world, dice)
    local animator = dice.among(walkers(world))
    if animator then call(animator, dice) end
  end
end

return {
  setup = add_walker,
  calls = {
    add_walker,
    on_walker(function(animator, dice)
      animator:steer {
        velocity = dice.chance(0.8) and dice.place() or nil,
        facing = dice.chance(0.3) and dice.place() or nil,
        tags = dice.chance(0.3) and "short" or nil,
        without = dice.chance(0.3) and "fast" or nil,
      }
    end),
    on_walker(function(animator, dice) animator:crossfade(database, dice.number(0, 0.4)) end),
  },
  observe = function(world, see)
    for _, animator in ipairs(walkers(world)) do
      local why = animator:explain()
      see(animator.entity:node "left_foot")
      if why then see(why.time, why.cost, why.stride) end
    end
  end,
}
