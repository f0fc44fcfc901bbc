-- One walk on three bodies, which share no bone's name and no proportion.
--
--     retake view examples/three_bodies.lua                         bodies made in code
--     retake view examples/three_bodies.lua -- a.glb b.fbx c.glb    the first one's walk on all
local retake = require "retake"
local character = require "character"

--- The mannequin, stretched and under other names.
---@param name string
---@param stretch retake.Vec3
local function body(name, stretch)
  local nodes, joints, meshes = {}, {}, {}
  for i, node in ipairs(retake.mannequin.nodes) do
    local p = node.position
    joints[i] = name .. i
    nodes[i] = {
      name = joints[i], parent = node.parent and name .. node.parent,
      position = { p.x * stretch.x, p.y * stretch.y, p.z * stretch.z },
    }
  end
  local factors = { [0] = stretch.z, stretch.x, stretch.y }
  for i, mesh in ipairs(retake.mannequin.meshes) do
    local positions = {}
    for j, value in ipairs(mesh.positions) do
      positions[j] = value * factors[j % 3]
    end
    meshes[i] = {
      node = joints[mesh.node], skin = mesh.skin, positions = positions, normals = mesh.normals,
      joints = mesh.joints, weights = mesh.weights, indices = mesh.indices, color = mesh.color,
    }
  end
  return retake.model {
    name = name, nodes = nodes, skins = { { joints = joints } }, meshes = meshes,
  }
end

local models = {
  retake.mannequin,
  body("stout", retake.vec3(1.2, 0.6, 1.2)),
  body("lanky", retake.vec3(0.9, 1.3, 0.9)),
}
for i, path in ipairs { ... } do
  models[i] = retake.load_model(path)
end

local walk = character.clip(models[1], { "walking_a", "walk" }):with { humanoid = true }

local world = retake.world()
for i, model in ipairs(models) do
  local walker = world:spawn {
    name = "walker" .. i, model = model, position = { 1.6 * (i - 2), 0, 0 },
  }
  world:animator { entity = walker }:play(walk)
end

world:brain { name = "main" }
world:vcam { name = "front", position = { 0, 1.1, 5 } }

return world
