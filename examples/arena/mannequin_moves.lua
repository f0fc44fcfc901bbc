-- Fighting moves for the mannequin, which comes with none. Each is its idle with some tracks added.
local retake = require "retake"
local vec3, turn = retake.vec3, retake.quat.axis_angle

local X, Y, Z = vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1)
local HIP_HEIGHT = 0.96

--- The right arm rests along -X. This points it another way.
---@param direction retake.Vector
---@return retake.Quat
local function pointing(direction)
  local to = vec3(direction):normalized()
  return turn((-X):cross(to), math.deg(math.acos(-to.x)))
end

---@class arena.Pose
---@field [1] number Its time, as a share of the move.
---@field arm? retake.Vector Where the sword arm points.
---@field twist? number Degrees that the chest turns to the left.
---@field lean? number Degrees that it bends forwards.
---@field tumble? number Degrees that the whole body pitches forwards.
---@field tuck? number From 0 to 1: how far the knees are drawn up.
---@field hips? number Their height.
---@field travel? number Metres forwards.

---@param name string
---@param seconds number
---@param poses arena.Pose[]
---@return retake.Clip
local function move(name, seconds, poses)
  local tracks, by_target = {}, {}
  for _, pose in ipairs(poses) do
    ---@param node string
    ---@param property string
    ---@param value any
    local function key(node, property, value)
      local track = by_target[node .. property] or { node = node, property = property, keys = {} }
      tracks[#tracks + 1] = not by_target[node .. property] and track or nil
      by_target[node .. property] = track
      table.insert(track.keys, { pose[1] * seconds, value })
    end
    local bend, tuck = turn(Y, (pose.twist or 0) / 2) * turn(X, (pose.lean or 0) / 2), pose.tuck
      or 0
    key("root", "position", Z * (pose.travel or 0))
    key("hips", "position", Y * (pose.hips or HIP_HEIGHT - 0.5 * tuck ^ 2))
    key("hips", "rotation", turn(X, pose.tumble or 0))
    key("spine", "rotation", bend)
    key("chest", "rotation", bend)
    key("right_upper_arm", "rotation", pointing(pose.arm or { -0.2, -1, 0.1 }))
    for _, side in ipairs { "left_", "right_" } do
      key(side .. "upper_leg", "rotation", turn(X, -10 - 105 * tuck))
      key(side .. "lower_leg", "rotation", turn(X, 18 + 120 * tuck))
    end
  end
  return retake.mannequin.clips.idle:with { name = name, range = { 0, seconds }, tracks = tracks }
end

return {
  slash = move("slash", 0.7, {
    { 0 }, { 0.25, arm = { -1, 0.4, -0.3 }, twist = -45 },
    { 0.38, arm = { -0.3, 0, 1 }, twist = 0, lean = 12, tuck = 0.15 },
    { 0.55, arm = { 0.5, -0.3, 1 }, twist = 55, lean = 15, tuck = 0.15 }, { 1 },
  }),
  backhand = move("backhand", 0.7, {
    { 0, arm = { 0.3, -0.4, 1 }, twist = 30 }, { 0.25, arm = { 0.6, 0.2, 0.8 }, twist = 65 },
    { 0.38, arm = { 0, 0, 1 }, twist = 0, lean = 10, tuck = 0.15 },
    { 0.55, arm = { -1, -0.1, 0.1 }, twist = -45, tuck = 0.15 }, { 1 },
  }),
  chop = move("chop", 0.9, {
    { 0 }, { 0.15, arm = { -0.5, 0.3, 1 } }, { 0.35, arm = { -0.1, 1, -0.2 }, lean = -18 },
    { 0.45, arm = { 0.1, 0.5, 1 }, lean = 10, twist = 15, tuck = 0.1 },
    { 0.6, arm = { 0.1, -0.2, 1 }, lean = 45, twist = 15, tuck = 0.3 }, { 1 },
  }),
  roll = move("roll", 0.7, {
    { 0 }, { 0.15, tumble = 45, lean = 50, tuck = 0.5, hips = 0.8, travel = 0.5 },
    { 0.35, tumble = 140, lean = 90, tuck = 1, hips = 0.62, travel = 1.5 },
    { 0.55, tumble = 250, lean = 90, tuck = 1, hips = 0.25, travel = 2.4 },
    { 0.78, tumble = 360, lean = 60, tuck = 0.9, hips = 0.4, travel = 3 },
    { 1, tumble = 360, travel = 3.2 },
  }),
  flinch = move("flinch", 0.5, { { 0 }, { 0.25, lean = -35, twist = 20, tuck = 0.15 }, { 1 } }),
  fall = move("fall", 0.9, {
    { 0 }, { 0.35, lean = -25, tumble = -15, tuck = 0.4 },
    { 0.75, tumble = -80, tuck = 0.3, hips = 0.2, arm = { -1, 0, 0.3 } },
    { 1, tumble = -90, hips = 0.13, arm = { -1, -0.2, 0 } },
  }),
  taunt = move("taunt", 1.6, {
    { 0 }, { 0.2, arm = { -0.5, 0.2, 1 } }, { 0.4, arm = { -0.3, 1, 0.1 }, lean = -12 },
    { 0.65, arm = { -0.3, 1, 0.1 }, lean = -12 }, { 0.8, arm = { -0.2, 0, 1 } }, { 1 },
  }),
}
