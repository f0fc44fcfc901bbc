-- Moving in any direction by a 2D blend tree, while a layer waves with the upper body alone.
--
--     retake view examples/locomotion.lua                    the built-in mannequin
--     retake view examples/locomotion.lua -- character.glb   any model with idle, walk and run
--
-- Input: "move" walks, "run" held makes it a run, and "fire" waves.
local retake = require "retake"
local character = require "character"

local path = ...
local model = path and retake.load_model(path) or retake.mannequin
local WALK_SPEED, RUN_SPEED = 1.4, 4
local UP, FORWARD = { 0, 1, 0 }, { 0, 0, 1 }

local idle = character.clip(model, { "idle", "survey" })
local walk = character.clip(model, { "walking_a", "walk" })
local run = character.clip(model, { "running_a", "run", "jog", "walk" })
local chest, arm = character.chest(model), character.right_arm(model)

--- The model's own, or else a walk with the hips turned aside and the chest turned back.
---@param side string
---@param degrees number
local function strafe(side, degrees)
  local hips = (character.find(model.nodes, { "hip", "pelvis" }) or model.nodes[1]).name
  return character.find(model.clips, { "strafe_" .. side })
    or character.bake(model, walk, { name = "strafe_" .. side }, function()
      return {
        [chest] = retake.quat.axis_angle(UP, -0.7 * degrees),
        [hips] = retake.quat.axis_angle(UP, degrees),
      }
    end)
end

local wave = character.bake(model, idle, { name = "wave", duration = 1.5, loop = false },
  function(phase)
    local raised = -135 + 20 * math.sin(phase * 6 * math.pi)
    return { [arm] = retake.quat.axis_angle(FORWARD, raised) }
  end)

local controller = retake.controller {
  name = "locomotion",
  parameters = { right = "float", forward = "float", wave = "trigger" },
  states = {
    move = retake.blend_2d {
      parameters = { "right", "forward" }, mode = "freeform_directional",
      { { 0, 0 }, idle },
      { { 0, WALK_SPEED }, walk },
      { { 0, RUN_SPEED }, run },
      { { 0, -WALK_SPEED }, walk, speed = -1 },
      { { -WALK_SPEED, 0 }, strafe("left", 80) },
      { { WALK_SPEED, 0 }, strafe("right", -80) },
    },
  },
  layers = {
    {
      name = "upper_body", mask = { chest },
      default = "rest",
      states = { rest = {}, wave = wave }, -- A state with no motion lets the base layer show.
      transitions = {
        { from = "rest", to = "wave", when = "wave" },
        { from = "wave", to = "rest", exit_time = 0.8 },
      },
    },
  },
}

local world = retake.world()
local hero = world:spawn { name = "hero", model = model }
local animator = world:animator { entity = hero, controller = controller }

hero:on("tick", function(dt)
  local way = world.input:axis "move"
  if way:length() > 1 then
    way = way:normalized()
  end
  local runs = world.input:down "run" and way.z > 0
  animator:set("right", way.x * WALK_SPEED, { damping = 0.4 })
  animator:set("forward", way.z * (runs and RUN_SPEED or WALK_SPEED), { damping = 0.4 })
  if world.input:pressed "fire" then
    animator:trigger("wave", { expires = 0.3 })
  end
  -- The body moves by the same damped numbers as the tree, so that the feet keep pace with it.
  local velocity = hero.right * animator:get "right" + hero.forward * animator:get "forward"
  hero.position = hero.position + velocity * dt
end)

world:brain { name = "main" }
world:vcam {
  name = "chase", follow = hero, look_at = hero,
  body = retake.body.follow { offset = { 0, 1.8, -4 }, damping = 0.6 },
  aim = retake.aim.composer { offset = { 0, 1.1, 0 } },
}

return world
