-- The mannequin's meshes: an artist's wooden figure with dark ball joints, and a visor and a badge
-- that show which way it faces.

local retake = require "retake"
local lathe = require "retake.mannequin.lathe"
local skeleton = require "retake.mannequin.skeleton"
local vec3, rest = retake.vec3, skeleton.rest

---@param name string
---@param color number[] Linear.
---@return retake.mannequin.Mesh
local function new_mesh(name, color)
  return {
    name = name, node = "root", skin = 1, color = color,
    positions = {}, normals = {}, joints = {}, weights = {}, indices = {},
  }
end

local wood = new_mesh("body", { 0.80, 0.58, 0.34 })
local joints = new_mesh("joints", { 0.13, 0.075, 0.05 })
local trim = new_mesh("trim", { 0.02, 0.30, 0.36 })

--- Adds a shape between two points that are given from its bone.
---@param mesh retake.mannequin.Mesh
---@param bone string
---@param from retake.Vec3
---@param to retake.Vec3
---@param shape table The rest of a retake.mannequin.Shape.
local function part(mesh, bone, from, to, shape)
  shape.bone, shape.from, shape.to = bone, rest[bone] + from, rest[bone] + to
  lathe(mesh, shape)
end

---@param bone string
---@param radius number
local function ball(bone, radius)
  part(joints, bone, vec3(0, -radius, 0), vec3(0, radius, 0), { width = { radius } })
end

--- Stops short of both joints, so that their balls show.
---@param bone string
---@param child string
---@param radii number[]
local function limb(bone, child, radii)
  local span = rest[child] - rest[bone]
  local gap = span:normalized() * 0.016
  part(wood, bone, gap, span - gap, { width = radii, blunt = 6 })
end

part(wood, "hips", vec3(0, -0.095, -0.005), vec3(0, 0.1, 0),
  { width = { 0.13, 0.19, 0.125 }, depth = { 0.1, 0.125, 0.09 }, blunt = 3.5 })
part(joints, "spine", vec3(0, -0.08, 0), vec3(0, 0.15, 0),
  { width = { 0.108 }, depth = { 0.08 }, blunt = 3, bends_to = "chest" })
part(wood, "chest", vec3(0, -0.075, 0), vec3(0, 0.275, 0.005),
  { width = { 0.12, 0.145, 0.2, 0.175 }, depth = { 0.088, 0.115, 0.14, 0.08 }, blunt = 4.5 })
part(trim, "chest", vec3(0, 0.14, 0.1), vec3(0, 0.14, 0.122), { width = { 0.034 }, blunt = 4 })
part(joints, "neck", vec3(0, -0.03, 0), vec3(0, 0.13, 0.005),
  { width = { 0.05, 0.036, 0.042 }, blunt = 5, bends_to = "head" })
part(wood, "head", vec3(0, -0.035, 0.03), vec3(0, 0.21, 0.005),
  { width = { 0.062, 0.088, 0.088 }, depth = { 0.07, 0.105, 0.105 }, blunt = 2.3 })
part(trim, "head", vec3(0, 0.078, 0.055), vec3(0, 0.128, 0.053),
  { width = { 0.072, 0.076 }, depth = { 0.066 }, blunt = 4 })

for _, side in ipairs(skeleton.sides) do
  local p, x = side.prefix, side.sign
  ball(p .. "upper_arm", 0.052)
  limb(p .. "upper_arm", p .. "lower_arm", { 0.05, 0.058, 0.036 })
  ball(p .. "lower_arm", 0.036)
  limb(p .. "lower_arm", p .. "hand", { 0.038, 0.052, 0.03, 0.027 })
  ball(p .. "hand", 0.025)
  part(wood, p .. "hand", vec3(0.01 * x, 0, 0), vec3(0.175 * x, -0.012, 0),
    { width = { 0.032, 0.055, 0.034 }, depth = { 0.022, 0.022, 0.012 }, blunt = 3 })
  part(wood, p .. "hand", vec3(0.025 * x, -0.004, 0.018), vec3(0.1 * x, -0.022, 0.066),
    { width = { 0.017, 0.012 }, blunt = 3 })

  ball(p .. "upper_leg", 0.068)
  limb(p .. "upper_leg", p .. "lower_leg", { 0.078, 0.092, 0.06, 0.052 })
  ball(p .. "lower_leg", 0.049)
  limb(p .. "lower_leg", p .. "foot", { 0.048, 0.08, 0.036, 0.034 })
  ball(p .. "foot", 0.034)
  part(wood, p .. "foot", vec3(0, -0.046, -0.062), vec3(0, -0.056, 0.14),
    { width = { 0.036, 0.044, 0.05 }, depth = { 0.042, 0.052, 0.025 }, blunt = 5 })
  part(wood, p .. "toes", vec3(0, -0.003, -0.012), vec3(0, -0.009, 0.075),
    { width = { 0.049, 0.043 }, depth = { 0.025, 0.02 }, blunt = 3 })
end

return { wood, joints, trim }
