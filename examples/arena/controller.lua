-- The state machine that every fighter shares. Its times are shares of a move, so that they suit
-- any kit's clips.
local retake = require "retake"

--- A state that plays a clip once in the given seconds.
---@param clip retake.Clip
---@param seconds number
---@param tag string
---@param windows? table<string, number[]> Each from one share of the clip to another.
---@return retake.StateOptions
local function once(clip, seconds, tag, windows)
  local in_seconds = {}
  for name, span in retake.pairs(windows or {}) do
    table.insert(in_seconds, { span[1] * clip.duration, span[2] * clip.duration, name })
  end
  return {
    motion = clip:with { loop = false, windows = in_seconds },
    speed = clip.duration / seconds, tags = { tag, "busy" },
  }
end

---@param kit arena.Kit
---@return retake.Controller
return function(kit)
  local clips, hits = kit.clips, kit.hits
  local roll = clips.roll:with { root_motion = { node = "root", bake = { "y", "rotation" } } }
  local attacks = { "slash", "backhand", "chop" }
  return retake.controller {
    name = "fighter",
    blend = "inertial",
    parameters = {
      speed = "float", attack = "trigger", roll = "trigger", hurt = "trigger", dead = "bool",
    },
    default = "move",
    states = {
      move = retake.blend_1d {
        parameter = "speed", { 0, clips.idle }, { 1.4, clips.walk }, { 4, clips.run },
      },
      slash = once(clips.slash, 0.7, "attacking", { hit = hits.slash, cancel = { 0.58, 1 } }),
      backhand = once(clips.backhand, 0.7, "attacking",
        { hit = hits.backhand, cancel = { 0.58, 1 } }),
      chop = once(clips.chop, 0.9, "attacking", { hit = hits.chop, cancel = { 0.75, 1 } }),
      roll = once(roll, 0.7, "rolling", { invulnerable = { 0.05, 0.7 } }),
      flinch = once(clips.flinch, 0.8, "hurt"),
      fall = once(clips.fall, 0.9, "dead"),
    },
    transitions = {
      { from = "any", to = "fall", when = "dead", duration = 0.1 },
      { from = "any", to = "flinch", when = "hurt and not dead", duration = 0.05, to_self = true },
      { from = "move", to = "roll", when = "roll", duration = 0.05 },
      { from = "move", to = "slash", when = "attack", duration = 0.08 },
      { from = attacks, to = "roll", when = "roll and in_window('cancel')", duration = 0.05 },
      { from = "slash", to = "backhand", when = "attack and in_window('cancel')", duration = 0.1 },
      { from = "backhand", to = "chop", when = "attack and in_window('cancel')", duration = 0.1 },
      { from = "roll", to = "slash", when = "attack", between = { 0.8, 1 }, duration = 0.1 },
      { from = { "slash", "backhand", "chop", "flinch" }, to = "move", exit_time = 0.9,
        duration = 0.15 },
      { from = "roll", to = "move", exit_time = 1, duration = 0.1 },
    },
  }
end
