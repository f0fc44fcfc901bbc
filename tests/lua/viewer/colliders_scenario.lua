local colliders = require "retake.viewer.colliders"
local retake = require "retake"
local scenario = require "retake.scenario"
local vec3 = retake.vec3

local rig = retake.model { nodes = {
  { name = "head", position = { 0, 1, 0 }, scale = 3 },
  { name = "hair", parent = "head", position = { 0, 0, -1 } },
} }

-- The entity is twice the size and faces +X, so the head is at (5, 2, 0).
local function each_point(t, collider, check)
  collider.node = "head"
  local entity = t:world():spawn {
    model = rig:with_springs { { node = "hair" }, colliders = { collider } },
    position = { 5, 0, 0 }, rotation = { yaw = 90 }, scale = 2,
  }
  local count = 0
  for _, point in pairs(colliders.outlines(entity)) do
    if point then
      check(point)
      count = count + 1
    end
  end
  assert(count > 16)
end

scenario("a sphere's outline has the entity's scale, and not its node's", function(t)
  each_point(t, { radius = 0.1, offset = { 0, 0, 0.5 } }, function(point)
    t:near(point:distance { 8, 2, 0 }, 0.2, 1e-5)
  end)
end)

scenario("a capsule's outline keeps its radius from the line between its ends", function(t)
  each_point(t, { radius = 0.1, tail = { 0, 0, 0.5 } }, function(point)
    t:near(point:distance(vec3(math.max(5, math.min(8, point.x)), 2, 0)), 0.2, 1e-5)
  end)
end)

scenario("a plane's outline lies in it, but for a line on its free side", function(t)
  each_point(t, { normal = { 0, 0, 1 } }, function(point)
    assert(math.abs(point.x - 5) < 1e-5 or point:distance { 5.25, 2, 0 } < 1e-5)
  end)
end)
