-- A combo of three attacks. A press is remembered briefly, and leads on to the next attack only
-- if it is still waiting when this one has landed. A blow from outside breaks in at any moment.
--
--     retake view examples/combo.lua                    the built-in mannequin
--     retake view examples/combo.lua -- character.glb   any model; it uses what attacks it has
--
-- Input: "fire" attacks, and "jump" takes a blow.
local retake = require "retake"
local character = require "character"

local path = ...
local model = path and retake.load_model(path) or retake.mannequin
local ATTACK_SECONDS, LANDS_AT, BUFFER_SECONDS = 0.8, 0.4, 0.45

local idle = character.clip(model, { "idle", "survey" })
local chest, arm = character.chest(model), character.right_arm(model)

--- The model's own clip, or a stand-in that turns the chest and swings an arm out and back.
---@param name string
---@param words string[]
---@param turn { yaw: number, pitch: number, arm: number }
local function action(name, words, turn)
  local own = character.find(model.clips, words)
  return own and own:with { name = name, loop = false }
    or character.bake(model, idle, { name = name, duration = ATTACK_SECONDS, loop = false },
      function(phase)
        local reach = math.sin(math.pi * phase ^ 0.75) ^ 2
        return {
          [arm] = retake.quat.axis_angle({ 1, 0, 0 }, -turn.arm * reach),
          [chest] = retake.quat.axis_angle({ 0, 1, 0 }, turn.yaw * reach)
            * retake.quat.axis_angle({ 1, 0, 0 }, turn.pitch * reach),
        }
      end)
end

--- A state that takes the same time whatever its clip's length, and lands its blow by an event.
---@param clip any
---@param damage integer
local function attack(clip, damage)
  return {
    motion = clip:with { events = { { LANDS_AT * clip.duration, "hit", damage } } },
    speed = clip.duration / ATTACK_SECONDS,
  }
end

local jab = action("jab", { "jab", "stab" }, { yaw = 20, pitch = 5, arm = 85 })
local hook = action("hook", { "cross", "slice" }, { yaw = 60, pitch = 10, arm = 75 })
local smash = action("smash", { "sword_attack", "chop" }, { yaw = 10, pitch = 35, arm = 160 })
local flinch = action("flinch", { "hit" }, { yaw = -15, pitch = -25, arm = 20 })

local controller = retake.controller {
  name = "combo",
  parameters = { attack = "trigger", hurt = "trigger" },
  default = "idle",
  states = {
    idle = idle,
    flinch = flinch,
    combo = {
      tags = { "attacking" },
      default = "jab",
      states = { jab = attack(jab, 10), hook = attack(hook, 15), smash = attack(smash, 40) },
      transitions = {
        { from = "jab", to = "hook", when = "attack", exit_time = 0.6, duration = 0.1 },
        { from = "hook", to = "smash", when = "attack", exit_time = 0.6, duration = 0.1 },
        { from = "any", to = "exit", exit_time = 0.9 },
      },
    },
  },
  transitions = {
    { from = "any", to = "flinch", when = "hurt", duration = 0.05, to_self = true },
    { from = "idle", to = "combo", when = "attack", duration = 0.1 },
    { from = "combo", to = "idle", duration = 0.2 },
    { from = "flinch", to = "idle", exit_time = 0.8 },
  },
}

local world = retake.world()
local hero = world:spawn { name = "hero", model = model }
local animator = world:animator { entity = hero, controller = controller }
local dummy = world:spawn {
  name = "dummy", position = { 0, 0, 1.1 },
  shape = { capsule = { 0.3, 1.7 }, center = { 0, 0.85, 0 } },
}
dummy.data.damage = 0

hero:on("tick", function()
  if world.input:pressed "fire" then
    animator:trigger("attack", { expires = BUFFER_SECONDS })
  end
  if world.input:pressed "jump" then
    animator:trigger "hurt"
  end
end)

-- A clip that is fading out still fires its events, so a broken attack is told by its tag.
animator:on("event", function(name, damage)
  if name == "hit" and animator:has_tag "attacking" then
    dummy.data.damage = dummy.data.damage + damage
  end
end)

world:brain { name = "main" }
world:vcam {
  name = "side", position = { -3.5, 1.5, 1 }, look_at = hero,
  aim = retake.aim.composer { offset = { 0, 1, 0.5 } },
}

return world
