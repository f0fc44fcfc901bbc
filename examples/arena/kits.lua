-- A kit is all that depends on the model: its clips, its size and where it holds its sword.
local retake = require "retake"

local kits = {}

---@class arena.Kit
---@field model retake.Model
---@field scale number
---@field clips table<string, retake.Clip>
---@field hits table<string, number[]> When each attack hurts, in shares of its clip.
---@field hand string The node that holds the sword.
---@field blade retake.Quat Turns +Y along the blade, in that node's space.
---@field hidden_meshes? string[]
---@field has_sword? boolean Whether the model has one of its own.

---@return arena.Kit
local function mannequin()
  local own = retake.mannequin.clips
  local clips = { idle = own.idle, walk = own.walk, run = own.run }
  for key, clip in pairs(require "mannequin_moves") do
    clips[key] = clip
  end
  return {
    model = retake.mannequin, scale = 1, clips = clips, hand = "right_hand",
    hits = { slash = { 0.28, 0.58 }, backhand = { 0.28, 0.58 }, chop = { 0.38, 0.65 } },
    blade = retake.quat.axis_angle({ 0, 1, 0 }, 35) * retake.quat.axis_angle({ 0, 0, 1 }, 90),
  }
end

---@param model retake.Model
---@return arena.Kit
local function knight(model)
  local clips = {}
  for key, name in pairs {
    idle = "Idle", walk = "Walking_A", run = "Running_A", roll = "Dodge_Forward",
    slash = "1H_Melee_Attack_Slice_Diagonal", backhand = "1H_Melee_Attack_Slice_Horizontal",
    chop = "1H_Melee_Attack_Chop", flinch = "Hit_A", fall = "Death_A", taunt = "Cheer",
  } do
    clips[key] = model:clip(name)
  end
  -- Its dodge is only a short hop, so its root gets a longer way to go.
  local length = clips.roll.duration
  clips.roll = clips.roll:with { tracks = { { node = "root", property = "position", keys = {
    { 0, { 0, 0, 0 } }, { 0.7 * length, { 0, 0, 3.6 } }, { length, { 0, 0, 4 } },
  } } } }
  return {
    model = model, scale = 0.8, clips = clips, hand = "handslot.r", blade = retake.quat(),
    hits = { slash = { 0.3, 0.55 }, backhand = { 0.17, 0.45 }, chop = { 0.5, 0.72 } },
    has_sword = true,
    hidden_meshes = {
      "2H_Sword", "1H_Sword_Offhand", "Badge_Shield", "Rectangle_Shield", "Spike_Shield",
    },
  }
end

---@param path? string Of knight.glb.
---@return arena.Kit
function kits.load(path)
  return path and knight(retake.load_model(path)) or mannequin()
end

return kits
