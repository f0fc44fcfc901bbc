-- Turns a description of a stance into bone rotations, and a stance over time into a clip. Legs are
-- solved from where the feet should be, which is what keeps those on the ground.

local retake = require "retake"
local skeleton = require "retake.mannequin.skeleton"
local math = retake.math
local vec3, rest = retake.vec3, skeleton.rest

local X, Y, Z = vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1)
local turn = retake.quat.axis_angle
local KEYS_PER_SECOND = 60
local THIGH = rest.left_upper_leg:distance(rest.left_lower_leg)
local SHIN = rest.left_lower_leg:distance(rest.left_foot)
local HEEL = vec3(0, -rest.left_foot.y, -0.045)
local BALL = rest.left_toes - rest.left_foot

---@class retake.mannequin.Foot
---@field x number Out from the middle.
---@field z number Where the ankle would be if the foot lay flat.
---@field lift number
---@field tip number Degrees: onto the toes, or if negative back onto the heel.

---@class retake.mannequin.Arm
---@field swing number Degrees forwards from hanging.
---@field spread number Degrees out from the side.
---@field elbow number

---@class retake.mannequin.Stance
---@field shift retake.Vec3 Of the hips, from rest.
---@field lean number Degrees forwards, at the chest.
---@field twist number Degrees that the left hip leads; the shoulders answer it.
---@field tilt number Degrees that the left hip is raised.
---@field feet retake.mannequin.Foot[] Left, then right.
---@field arms retake.mannequin.Arm[]

---@alias retake.mannequin.Rotations table<string, retake.Quat>

---@param rotations retake.mannequin.Rotations
---@param stance retake.mannequin.Stance
local function pose_trunk(rotations, stance)
  local lean, twist, tilt = stance.lean, stance.twist, stance.tilt
  rotations.hips = turn(Y, -twist) * turn(X, 0.5 * lean) * turn(Z, tilt)
  rotations.spine = turn(Y, twist) * turn(X, 0.3 * lean) * turn(Z, -0.7 * tilt)
  rotations.chest = turn(Y, twist) * turn(X, 0.2 * lean) * turn(Z, -0.6 * tilt)
  -- The gaze stays ahead.
  rotations.neck = turn(Y, -0.5 * twist) * turn(X, -0.3 * lean) * turn(Z, 0.3 * tilt)
  rotations.head = turn(Y, -0.5 * twist) * turn(X, -0.4 * lean)
end

---@param rotations retake.mannequin.Rotations
---@param side { prefix: string, sign: number }
---@param arm retake.mannequin.Arm
local function pose_arm(rotations, side, arm)
  local p, sign = side.prefix, side.sign
  rotations[p .. "shoulder"] = turn(Y, -0.12 * arm.swing * sign)
  rotations[p .. "upper_arm"] = turn(X, -arm.swing) * turn(Z, (arm.spread - 90) * sign)
  rotations[p .. "lower_arm"] = turn(Y, -arm.elbow * sign)
  rotations[p .. "hand"] = turn(Z, -8 * sign)
end

--- The thigh's rotation in model space and the knee's bend, with the knee pointing forwards.
---@param reach retake.Vec3 From the hip to the ankle.
---@return retake.Quat thigh, number bend
local function solve_leg(reach)
  local length = math.min(reach:length(), THIGH + SHIN)
  local at_hip = math.acos(math.min(1, (THIGH ^ 2 + length ^ 2 - SHIN ^ 2) / (2 * THIGH * length)))
  local at_ankle = math.asin(math.sin(at_hip) * THIGH / SHIN)
  local sideways = math.atan(reach.x, -reach.y)
  local forwards = math.asin(reach.z / reach:length())
  local thigh = turn(Z, math.deg(sideways)) * turn(X, -math.deg(forwards + at_hip))
  return thigh, math.deg(at_hip + at_ankle)
end

---@param rotations retake.mannequin.Rotations
---@param side { prefix: string, sign: number }
---@param foot retake.mannequin.Foot
---@param hips retake.Vec3
local function pose_leg(rotations, side, foot, hips)
  local p = side.prefix
  local sole = turn(X, foot.tip)
  local pivot = foot.tip > 0 and BALL or HEEL
  local flat = vec3(foot.x * side.sign, rest.left_foot.y + foot.lift, foot.z)
  local ankle = flat + pivot - sole * pivot
  local hip = hips + rotations.hips * (rest[p .. "upper_leg"] - rest.hips)
  local thigh, bend = solve_leg(ankle - hip)
  local knee = turn(X, bend)
  rotations[p .. "upper_leg"] = rotations.hips:inverse() * thigh
  rotations[p .. "lower_leg"] = knee
  rotations[p .. "foot"] = (thigh * knee):inverse() * sole
  -- The toes lie flat on the ground, and straighten as they leave it.
  local pressed = math.max(0, 1 - foot.lift / 0.09)
  rotations[p .. "toes"] = turn(X, -math.max(foot.tip, 0) * pressed)
end

---@param stance retake.mannequin.Stance
---@return retake.Vec3 hips, retake.mannequin.Rotations rotations
local function solve(stance)
  local hips, rotations = rest.hips + stance.shift, {}
  pose_trunk(rotations, stance)
  for i, side in ipairs(skeleton.sides) do
    pose_arm(rotations, side, stance.arms[i])
    pose_leg(rotations, side, stance.feet[i], hips)
  end
  return hips, rotations
end

--- Makes a clip from `options`, which lacks only its tracks.
---@param options { name: string, duration: number, loop: boolean?, events: table? }
---@param stance_at fun(phase: number): retake.mannequin.Stance From 0 to 1 over the clip.
---@return retake.Clip
return function(options, stance_at)
  local tracks = { { node = "hips", property = "position", keys = {} } }
  for i = 2, #skeleton.nodes do
    tracks[i] = { node = skeleton.nodes[i].name, property = "rotation", keys = {} }
  end
  local steps = math.floor(options.duration * KEYS_PER_SECOND + 0.5)
  for step = 0, steps do
    local phase = step / steps
    local hips, rotations = solve(stance_at(phase))
    for i, track in ipairs(tracks) do
      track.keys[step + 1] = { phase * options.duration, i == 1 and hips or rotations[track.node] }
    end
  end
  return retake.clip {
    name = options.name, duration = options.duration, loop = options.loop, events = options.events,
    tracks = tracks,
  }
end
