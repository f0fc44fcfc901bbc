-- Humanoid clips, root motion, target matching and IK.
local retake = require "retake"

local model = retake.mannequin

-- The clip as muscles, giving up the travel of its centre of mass.
local function travelling(clip, edits)
  edits.humanoid, edits.root_motion = true, edits.root_motion or true
  return clip:with(edits)
end

local curve = retake.clip { name = "curve", duration = 0.6, tracks = {
  { node = "root", property = "position", keys = { { 0, { 0, 0, 0 } }, { 0.6, { 0.5, 0, 1 } } } },
  { node = "root", property = "rotation", keys = { { 0, { yaw = 0 } }, { 0.6, { yaw = 50 } } } },
} }
local veer = travelling(curve:with { humanoid = model }, { mirror = true })
local stride = curve:with { root_motion = { node = "root", bake = { "rotation" } } }
local walk = travelling(model.clips.walk, { root_motion = { bake = { "y" } } })
local leap = travelling(model.clips.jump, { loop = false, range = { 0.1, 0.6 } })
local sway = model.clips.run:with { humanoid = true, additive = true, mirror = true }

local controller = retake.controller {
  parameters = { speed = "float", jump = "trigger" },
  ik = true,
  default = "move",
  states = {
    move = {
      motion = retake.blend_1d { parameter = "speed", { 0, walk }, { 0.5, veer }, { 1, stride } },
      foot_ik = true,
    },
    jump = { motion = leap },
  },
  transitions = {
    { from = "move", to = "jump", when = "jump", duration = 0.3 },
    { from = "jump", to = "move", exit_time = 0.9, interrupt = "destination" },
  },
  layers = {
    { name = "sway", mode = "additive", mask = { "arms" }, ik = true, states = { sway = sway } },
  },
}

local errand = retake.sequence { duration = 1, tracks = {
  retake.track.animation {
    target = "actor", optional = true,
    { start = 0, stop = 0.6, clip = veer, ease_in = 0.2 },
    { start = 0.4, stop = 1, clip = stride },
  },
} }

local LIMBS = { "left_hand", "right_hand", "left_foot", "right_foot" }

local function add_humanoid(world, place)
  local entity = world:spawn { model = model, position = place }
  return world:animator { entity = entity, controller = controller, root_motion = true }
end

local function humanoids(world)
  local found = {}
  for _, animator in ipairs(world:objects "animator") do
    found[#found + 1] = animator.entity.model == model and animator or nil
  end
  return found
end

local function on_humanoid(call)
  return function(world, dice)
    local animator = dice.among(humanoids(world))
    if animator then call(animator, dice, world) end
  end
end

return {
  setup = function(world) add_humanoid(world):set("speed", 0.7) end,
  calls = {
    function(world, dice)
      local animator = add_humanoid(world, dice.place())
      animator:on("ik", function()
        animator:set_ik("left_hand", { position = animator.entity:node "head", weight = 0.5 })
      end)
    end,
    function(world, dice)
      local animator = add_humanoid(world, dice.place())
      animator:on("move", function(travel) animator.entity:move(travel * 0.5) end)
    end,
    on_humanoid(function(animator, dice)
      animator:crossfade(dice.among { "move", "jump", veer, stride }, dice.number(0.1, 0.6))
    end),
    on_humanoid(function(animator, dice) animator:set("speed", dice.number(0, 1)) end),
    on_humanoid(function(animator) animator:trigger "jump" end),
    on_humanoid(function(animator, dice) animator.speed = dice.number(-1, 2) end),
    on_humanoid(function(animator, dice) animator.root_motion = dice.chance(0.8) end),
    on_humanoid(function(animator, dice)
      animator:play("move", { time = 0 })
      animator:match_target {
        part = dice.among { "root", "body", "left_hand", "right_foot" },
        position = dice.place(), rotation = { yaw = dice.number(-180, 180) },
        weight = dice.number(0.5, 1), stop = dice.number(0.1, 1),
      }
    end),
    on_humanoid(function(animator, dice)
      animator:set_ik(dice.among(LIMBS), dice.chance(0.8) and {
        position = dice.place(), hint = dice.place(), rotation = { pitch = dice.number(-40, 40) },
        weight = dice.number(0, 1),
      } or nil)
    end),
    on_humanoid(function(animator, dice)
      animator:look_at(dice.chance(0.8) and { position = dice.place() } or nil)
    end),
    on_humanoid(function(animator, dice)
      animator:set_body_offset { 0, dice.number(-0.2, 0), 0 }
    end),
    on_humanoid(function(animator, dice)
      retake.plant_feet(animator, { damping = dice.number(0, 0.3) })
    end),
    on_humanoid(function(animator, _, world)
      -- By name, since a sequencer that is bound to what has been destroyed refuses to play.
      animator.entity.name = "actor"
      world:sequencer { sequence = errand, finish = "keep" }:play()
    end),
  },
  observe = function(world, see)
    for _, animator in ipairs(humanoids(world)) do
      see(animator.delta_position, animator.delta_rotation, animator.matching)
      see(animator:muscles().left_lower_arm_bend, animator.entity:node "head")
      for _, limb in ipairs(LIMBS) do see(animator.entity:node(limb)) end
    end
  end,
}
