-- The mannequin's bones: 1.8 m tall in a T pose, facing +Z with its left at +X. No bone is turned
-- at rest, so each one's axes are the model's.

local retake = require "retake"
local vec3 = retake.vec3

---@class retake.mannequin.Skeleton
local skeleton = {
  ---@type { name: string, parent: string?, position: retake.Vec3 }[]
  nodes = {},
  ---@type table<string, retake.Vec3> Where each bone rests, in model space.
  rest = {},
  ---@type table<string, integer> Each bone's place in `nodes`.
  index = {},
  ---@type { prefix: string, sign: number }[]
  sides = { { prefix = "left_", sign = 1 }, { prefix = "right_", sign = -1 } },
}

---@param name string
---@param parent string?
---@param rest retake.Vec3
local function bone(name, parent, rest)
  local position = parent and rest - skeleton.rest[parent] or rest
  table.insert(skeleton.nodes, { name = name, parent = parent, position = position })
  skeleton.rest[name] = rest
  skeleton.index[name] = #skeleton.nodes
end

bone("root", nil, vec3(0, 0, 0))
bone("hips", "root", vec3(0, 0.97, 0))
bone("spine", "hips", vec3(0, 1.08, 0))
bone("chest", "spine", vec3(0, 1.22, 0))
bone("neck", "chest", vec3(0, 1.49, 0))
bone("head", "neck", vec3(0, 1.59, 0))
for _, side in ipairs(skeleton.sides) do
  local p, x = side.prefix, side.sign
  bone(p .. "shoulder", "chest", vec3(0.04 * x, 1.435, 0))
  bone(p .. "upper_arm", p .. "shoulder", vec3(0.195 * x, 1.435, 0))
  bone(p .. "lower_arm", p .. "upper_arm", vec3(0.48 * x, 1.435, 0))
  bone(p .. "hand", p .. "lower_arm", vec3(0.73 * x, 1.435, 0))
  bone(p .. "upper_leg", "hips", vec3(0.095 * x, 0.93, 0))
  bone(p .. "lower_leg", p .. "upper_leg", vec3(0.095 * x, 0.505, 0))
  bone(p .. "foot", p .. "lower_leg", vec3(0.095 * x, 0.08, 0))
  bone(p .. "toes", p .. "foot", vec3(0.095 * x, 0.025, 0.13))
end

return skeleton
