--- Outlines of the colliders that springs meet.
local retake = require "retake"
local ui = require "retake.viewer.ui"
local vec3 = retake.vec3

local colliders = {}

local SEGMENTS, MOST_ENTITIES = 16, 8
--- A plane has no size, so it is shown as a disc of this radius, in the model's units.
local DISC_RADIUS = 0.25

--- Two unit vectors at right angles to each other and to the axis.
---@param axis retake.Vec3
---@return retake.Vec3, retake.Vec3
local function across(axis)
  local first = axis:cross(math.abs(axis.y) < 0.9 and vec3(0, 1, 0) or vec3(1, 0, 0)):normalized()
  return first, axis:cross(first)
end

--- Appends a share of a circle that starts at `center + from` and turns towards `center + to`.
---@param points retake.viewer.Point[]
---@param center retake.Vec3
---@param from retake.Vec3
---@param to retake.Vec3
---@param share number
local function arc(points, center, from, to, share)
  for step = 0, SEGMENTS * share do
    local angle = 2 * math.pi * step / SEGMENTS
    points[#points + 1] = center + from * math.cos(angle) + to * math.sin(angle)
  end
end

--- A sphere is a capsule whose ends are one point.
---@param points retake.viewer.Point[]
---@param head retake.Vec3
---@param tail retake.Vec3
---@param radius number
local function capsule(points, head, tail, radius)
  local axis = head:distance(tail) > 1e-6 and (tail - head):normalized() or vec3(0, 1, 0)
  local u, v = across(axis)
  for _, side in ipairs { u * radius, v * radius } do
    arc(points, tail, side, axis * radius, 0.5)
    arc(points, head, -side, axis * -radius, 0.5)
    points[#points + 1] = tail + side
    points[#points + 1] = false
  end
  for _, center in ipairs { head, tail } do
    arc(points, center, u * radius, v * radius, 1)
    points[#points + 1] = false
  end
end

--- A line from the middle of the disc shows the free side.
---@param points retake.viewer.Point[]
---@param center retake.Vec3
---@param normal retake.Vec3
---@param radius number
local function disc(points, center, normal, radius)
  local u, v = across(normal)
  arc(points, center, u * radius, v * radius, 1)
  for _, point in ipairs { false, center, center + normal * radius / 2, false } do
    points[#points + 1] = point
  end
end

--- The lines in the world, as of the last tick. A `false` ends each.
---@param entity retake.Entity
---@return retake.viewer.Point[]
function colliders.outlines(entity)
  local matrix, points = entity:matrix(), {}
  local size = vec3(matrix[5], matrix[6], matrix[7]):length()
  for _, collider in ipairs(entity.model.springs.colliders or {}) do
    local position, rotation, scale = entity:node(collider.node)
    local head = position + rotation * (scale * collider.offset)
    if collider.shape == "plane" then
      local normal = collider.normal --[[@as retake.Vec3]]
      disc(points, head, (rotation * normal):normalized(), DISC_RADIUS * size)
    else
      local tail = position + rotation * (scale * collider.tail)
      capsule(points, head, collider.shape == "capsule" and tail or head, collider.radius * size)
    end
  end
  return points
end

---@param canvas retake.viewer.Canvas
---@param world retake.World
function colliders.draw(canvas, world)
  local drawn = 0
  for _, entity in ipairs(world:objects "entity") do
    if entity.springs and drawn < MOST_ENTITIES then
      drawn = drawn + 1
      canvas:path(colliders.outlines(entity), ui.faded(ui.ghost, 0.8), 1)
    end
  end
end

return colliders
