-- The mannequin's clips, all in place. The feet hold still on the ground when it is moved at
-- 1.4 m/s for the walk and 4 m/s for the run. Both land the left foot first, so they blend in step.

local retake = require "retake"
local make_clip = require "retake.mannequin.posing"
local math = retake.math
local vec3 = retake.vec3

---@param cycles number
---@return number
local function wave(cycles)
  return math.cos(2 * math.pi * cycles)
end

--- Eases from 0 to 1 as `at` goes from `from` to `to`.
---@param at number
---@param from number
---@param to number
---@return number
local function ramp(at, from, to)
  local t = math.max(0, math.min(1, (at - from) / (to - from)))
  return t * t * (3 - 2 * t)
end

--- Eases from 0 up to 1 at `peak`, and back.
---@param at number
---@param from number
---@param peak number
---@param to number
---@return number
local function bump(at, from, peak, to)
  return ramp(at, from, peak) - ramp(at, peak, to)
end

---@class retake.mannequin.Gait
---@field name string
---@field duration number Of two steps.
---@field speed number
---@field contact number The share of the cycle for which a foot is down.
---@field heel_rise number When in the cycle the heel starts to rise.
---@field reach number How far ahead a foot lands.
---@field track number How far from the middle.
---@field strike number The foot's tip as it lands.
---@field push number The foot's tip as it leaves.
---@field lift number
---@field carry number The share of the ground's speed that a foot keeps as it leaves and lands.
---@field crouch number
---@field bob number
---@field lowest number When in the cycle the hips are lowest.
---@field sway number
---@field lean number
---@field twist number
---@field arm { swing: number, back: number, spread: number, elbow: number, pump: number }

---@param gait retake.mannequin.Gait
---@param phase number 0 as this foot lands.
---@return retake.mannequin.Foot
local function stepping_foot(gait, phase)
  local stride = gait.speed * gait.duration
  local rise = math.max(0, (phase - gait.heel_rise) / (gait.contact - gait.heel_rise))
  if phase <= gait.contact then
    local tip = gait.strike * (1 - ramp(phase, 0, gait.contact / 5)) + gait.push * rise * rise
    return { x = gait.track, z = gait.reach - stride * phase, lift = 0, tip = tip }
  end
  local t = (phase - gait.contact) / (1 - gait.contact)
  local drift = gait.carry * stride * (1 - gait.contact) * t * (1 - t) * (1 - 2 * t)
  return {
    x = gait.track,
    z = gait.reach - stride * gait.contact * (1 - ramp(t, 0, 1)) - drift,
    lift = gait.lift * 27 / 4 * t * (1 - t) ^ 2 + 0.02 * math.sin(math.pi * t) ^ 2,
    tip = gait.push + (gait.strike - gait.push) * ramp(t, 0.05, 1)
      + gait.push * t * math.pow(1 - t, 4) * 3,
  }
end

---@param gait retake.mannequin.Gait
---@param phase number 0 as the foot on this side lands.
---@return retake.mannequin.Arm
local function swinging_arm(gait, phase)
  local arm = gait.arm
  local forwards = -wave(phase + (0.6 - gait.contact) / 3)
  return {
    swing = arm.swing * forwards - arm.back,
    spread = arm.spread,
    elbow = arm.elbow + arm.pump * forwards,
  }
end

---@param gait retake.mannequin.Gait
---@return retake.Clip
local function locomotion(gait)
  local events = { { 0, "step", "left" }, { gait.duration / 2, "step", "right" } }
  return make_clip({ name = gait.name, duration = gait.duration, events = events }, function(phase)
    local left, right = phase % 1, (phase + 0.5) % 1
    local on_left = wave(left - gait.contact / 2)
    local height = -gait.crouch - gait.bob * wave(2 * (left - gait.lowest))
    return {
      shift = vec3(gait.sway * on_left, height, 0),
      lean = gait.lean,
      twist = gait.twist * wave(left),
      tilt = 2 * on_left,
      feet = { stepping_foot(gait, left), stepping_foot(gait, right) },
      arms = { swinging_arm(gait, left), swinging_arm(gait, right) },
    }
  end)
end

local idle = make_clip({ name = "idle", duration = 4 }, function(phase)
  local on_left, breath = wave(phase - 0.25), wave(2 * phase)
  local arm = { swing = -2 + breath, spread = 8.5 - 0.7 * breath, elbow = 15 + 1.5 * breath }
  return {
    shift = vec3(0.014 * on_left, -0.007 - 0.0015 * breath, 0.01),
    lean = 1.5 + breath,
    twist = 1.2 * wave(phase),
    tilt = 1.2 * on_left,
    feet = {
      { x = 0.12, z = 0.02, lift = 0, tip = 0 },
      { x = 0.12, z = -0.02, lift = 0, tip = 0 },
    },
    arms = { arm, arm },
  }
end)

local walk = locomotion {
  name = "walk", duration = 1, speed = 1.4,
  contact = 0.6, heel_rise = 0.3, reach = 0.33, track = 0.08, strike = -18, push = 56,
  lift = 0.025, carry = 0.8, crouch = 0.03, bob = 0.019, lowest = 0.01, sway = 0.018,
  lean = 4, twist = 6, arm = { swing = 20, back = 3, spread = 8, elbow = 22, pump = 11 },
}

local run = locomotion {
  name = "run", duration = 0.7, speed = 4,
  contact = 0.3, heel_rise = 0.1, reach = 0.275, track = 0.065, strike = -8, push = 66,
  lift = 0.34, carry = 0.5, crouch = 0.066, bob = 0.036, lowest = 0.14, sway = 0.008,
  lean = 13, twist = 8, arm = { swing = 36, back = 6, spread = 12, elbow = 86, pump = 14 },
}

-- It leaves the ground and lands again by itself, at the speed that gravity asks.
local JUMP_SECONDS, TAKE_OFF, LANDING = 1.3, 0.35, 0.85
local LAUNCH_SPEED = 9.81 * (LANDING - TAKE_OFF) / 2
local TIPTOE_HEIGHT, CROUCH_DEPTH = 0.055, 0.2

--- The hips' height, from standing, at a time before take-off or after landing.
---@param gap number Seconds from the moment that the feet leave or meet the ground.
---@param span number Seconds from that moment to standing.
---@return number
local function crouching(gap, span)
  local fall = TIPTOE_HEIGHT + CROUCH_DEPTH
  local deepest = 2 * fall / LAUNCH_SPEED * 0.8
  if gap < deepest then
    return fall * math.pow(1 - gap / deepest, 1.6) - CROUCH_DEPTH
  end
  return -CROUCH_DEPTH * (1 - ramp(gap, deepest, span))
end

local jump = make_clip({
  name = "jump", duration = JUMP_SECONDS, loop = false,
  events = { { TAKE_OFF, "take_off" }, { LANDING, "land" } },
}, function(phase)
  local time = phase * JUMP_SECONDS
  local flight = math.max(0, 9.81 / 2 * (time - TAKE_OFF) * (LANDING - time))
  local height = time < TAKE_OFF and crouching(TAKE_OFF - time, TAKE_OFF)
    or time > LANDING and crouching(time - LANDING, JUMP_SECONDS - LANDING)
    or TIPTOE_HEIGHT + flight
  local load, absorb = bump(time, 0, 0.19, 0.38), bump(time, 0.78, 1.02, JUMP_SECONDS)
  local tuck, reach = bump(time, TAKE_OFF, 0.6, LANDING), bump(time, 0.19, 0.48, 1.15)
  local tip = 40 * (ramp(time, 0.27, TAKE_OFF) - ramp(time, LANDING, 0.93)) - 15 * tuck
  local lift = flight + 0.16 * tuck
  local arm = {
    swing = -1 - 48 * load + 85 * reach + 25 * absorb,
    spread = 8 + 14 * reach,
    elbow = 16 + 30 * reach + 20 * absorb,
  }
  return {
    shift = vec3(0, height - 0.0085, 0.01 - 0.1 * (load + absorb)),
    lean = 2.5 + 34 * load + 6 * tuck + 26 * absorb,
    twist = 0,
    tilt = 0,
    feet = {
      { x = 0.12, z = 0.02 + 0.04 * tuck, lift = lift, tip = tip },
      { x = 0.12, z = -0.02 - 0.08 * tuck, lift = lift, tip = tip },
    },
    arms = { arm, arm },
  }
end)

return { idle, walk, run, jump }
