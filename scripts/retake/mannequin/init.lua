-- retake.mannequin: a humanoid made in code, so that examples and tests need no files.

local retake = require "retake"
local skeleton = require "retake.mannequin.skeleton"

local joints = {}
for i, node in ipairs(skeleton.nodes) do
  joints[i] = node.name
end

return retake.model {
  name = "mannequin",
  nodes = skeleton.nodes,
  skins = { { name = "mannequin", joints = joints } },
  meshes = require "retake.mannequin.body",
  clips = require "retake.mannequin.clips",
}
