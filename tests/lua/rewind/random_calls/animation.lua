local retake = require "retake"
local slider = require "tests.support.slider"

local walk = slider.clip("walk", 0, 1, { events = { { 0.2, "step" }, { 0.7, "step" } } })
local run = slider.clip("run", 2, 5,
  { duration = 0.7, events = { { 0.2, "step" }, { 0.6, "step" } } })
local synced = retake.blend_1d { parameter = "speed", sync = true, { 0, walk }, { 1, run } }
local jump = slider.clip("jump", 9, 3, { duration = 0.5, loop = false })
  :with { windows = { { 0.1, 0.35, "air" } } }
local wave = slider.clip("wave", -1, 1, { nodes = { "arm" }, duration = 0.4 })
local spin = retake.clip { duration = 1, tracks = {
  { node = "arm", property = "rotation", keys = { { 0, { yaw = 40 } }, { 1, { pitch = 80 } } } },
  { property = "color", keys = { { 0, { 1, 0, 0 } } } },
} }

local controller = retake.controller {
  parameters = { speed = "float", jump = "trigger" },
  default = "move",
  states = {
    move = { motion = retake.blend_1d { parameter = "speed", { 0, walk }, { 1, run } } },
    jump = { motion = jump },
  },
  transitions = {
    { from = "move", to = "jump", when = "jump", duration = 0.3 },
    { from = "jump", to = "move", when = "jump and in_window('air')", between = { 0.5, 0.8 },
      blend = "inertial" },
    { from = "jump", to = "move", exit_time = 0.9 },
  },
  layers = { { name = "wave", mask = { "arm" }, states = { wave = { motion = wave } } } },
}

local function add_character(world, place)
  local entity = world:spawn { model = slider.model, position = place }
  local animator = world:animator { entity = entity, controller = controller }
  animator:on("event", function() entity.data.steps = (entity.data.steps or 0) + 1 end)
  animator:on("enter", function(state) entity.data.state = state end)
  animator:on("window", function(name, open) entity.data[name] = open end)
  return animator
end

local function on_animator(call)
  return function(_, dice)
    dice.with("animator", function(animator)
      if animator.entity.model == slider.model then call(animator, dice) end
    end)
  end
end

return {
  setup = function(world) add_character(world) end,
  calls = {
    function(world, dice) add_character(world, dice.place()) end,
    on_animator(function(animator, dice)
      animator:set("speed", dice.number(0, 1), { damping = dice.among { 0, 0.5 } })
    end),
    on_animator(function(animator, dice)
      animator:trigger("jump", dice.chance(0.5) and { expires = 0.2 } or nil)
    end),
    on_animator(function(animator, dice)
      animator:crossfade(dice.among { "move", "jump", run, synced }, dice.number(0.1, 1),
        { sync = dice.chance(0.5) })
    end),
    on_animator(function(animator, dice)
      local options = { blend = "inertial", layer = dice.among(animator.layers) }
      animator:crossfade(dice.among { run, wave, spin }, dice.number(0.1, 1), options)
    end),
    on_animator(function(animator, dice) animator:play("move", { time = dice.number(0, 1) }) end),
    on_animator(function(animator, dice) animator:set_layer_weight("wave", dice.number(0, 1)) end),
    on_animator(function(animator, dice) animator:queue(dice.among { "move", jump }) end),
    on_animator(function(animator, dice) animator:stop(dice.number(0, 0.5)) end),
    on_animator(function(animator, dice)
      local mode = dice.among { "override", "additive" }
      local layer = animator:add_layer { mode = mode, weight = 0.5 }
      animator:play(wave, { layer = layer })
    end),
    on_animator(function(animator) animator.entity:socket "hand" end),
    function(world, dice)
      add_character(world):on("pose", function(pose)
        pose:set_local_node("arm", { position = dice.place() })
      end)
    end,
    on_animator(function(animator, dice) animator.speed = dice.number(-1, 2) end),
  },
  observe = function(world, see)
    for _, animator in ipairs(world:objects "animator") do
      local state = animator:state()
      see(state.name, state.time, state.next, state.progress, animator:get "jump")
      if animator.entity.model == slider.model then
        see(animator.entity:node "body")
        see(animator.entity:node "hand")
      end
    end
  end,
}
