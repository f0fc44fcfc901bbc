-- A vault by `match_target`: one clip clears any wall, because the hand is steered onto its top.
--
--     retake view examples/vault.lua -- 1.3     a wall of that height
local retake = require "retake"

local HEIGHT, WALL_Z = tonumber((...)) or 1.0, 6
local HAND_DOWN, LANDED = 0.45, 0.9 -- Normalized times of the vault.

local model = retake.mannequin
local hips = model:sample():node "hips"

-- The clip is keyed here, as an animator would for a wall 1 m high and 1.2 m ahead.
---@param node string
---@param keys table
local function turn(node, keys)
  return { node = node, property = "rotation", interpolation = "cubic", keys = keys }
end
local vault = retake.clip {
  name = "vault", duration = 1, loop = false,
  tracks = {
    { node = "root", property = "position", keys = { { 0, { 0, 0, 0 } }, { 1, { 0, 0, 2.6 } } } },
    { node = "hips", property = "position", interpolation = "cubic", keys = {
      { 0, hips }, { 0.45, hips + { -0.2, 0.3, 0 } }, { 0.9, hips - { 0, 0.15, 0 } }, { 1, hips },
    } },
    turn("hips", { { 0, {} }, { 0.45, { roll = -60 } }, { 0.9, {} } }),
    turn("left_upper_arm", { { 0, { roll = -70 } }, { 0.45, { roll = -30 } },
      { 1, { roll = -70 } } }),
    turn("right_upper_arm", { { 0, { roll = 70 } }, { 0.45, { roll = 10 } },
      { 1, { roll = 70 } } }),
    turn("left_upper_leg", { { 0, {} }, { 0.45, { pitch = 80, roll = -35 } }, { 0.9, {} } }),
    turn("right_upper_leg", { { 0, {} }, { 0.45, { pitch = 70, roll = -40 } }, { 0.9, {} } }),
    turn("left_lower_leg", { { 0, {} }, { 0.45, { pitch = -70 } }, { 0.9, {} } }),
    turn("right_lower_leg", { { 0, {} }, { 0.45, { pitch = -50 } }, { 0.9, {} } }),
  },
}:with { root_motion = { node = "root" } }

local world = retake.world()
world:spawn { name = "wall", shape = { box = { 4, HEIGHT, 0.3 } }, color = { 0.75, 0.6, 0.45 },
  position = { 0, HEIGHT / 2, WALL_Z } }
local hero = world:spawn { name = "hero", model = model }

local animator = world:animator {
  entity = hero, root_motion = true,
  controller = retake.controller {
    parameters = { vault = "trigger" },
    default = "run",
    states = {
      run = { motion = model.clips.run },
      vault = {
        motion = vault,
        on_enter = function(self)
          self:match_target {
            part = "left_hand", position = { 0.4, HEIGHT + 0.03, WALL_Z }, stop = HAND_DOWN,
          }
        end,
      },
    },
    transitions = {
      { from = "run", to = "vault", when = "vault", duration = 0.15 },
      { from = "vault", to = "run", exit_time = LANDED, duration = 0.1 },
    },
  },
}

hero:on("tick", function(dt)
  local state = animator:state()
  if (state.next or state.name) == "run" then
    hero.position = hero.position + hero.forward * 4 * dt
    if hero.position.z > WALL_Z - 1.5 and hero.position.z < WALL_Z then
      animator:trigger "vault"
    end
  elseif not animator.matching and state.normalized_time < LANDED - 0.05 and not state.next then
    -- The hand has left the wall: come down to the ground again, wherever the clip leads.
    animator:match_target {
      part = "root", position = { 0, 0, 0 }, weight = { 0, 1, 0 }, stop = LANDED - 0.05,
    }
  end
end)

world:brain { name = "main" }
world:vcam {
  look_at = hero, position = { -5, 1.6, WALL_Z + 3 }, lens = { fov = 40 },
  aim = retake.aim.composer { offset = { 0, 1, 0 }, damping = 0.3 },
}

return world
