-- Smooth, closed shapes turned about an axis, added to a skinned mesh.

local retake = require "retake"
local skeleton = require "retake.mannequin.skeleton"
local math = retake.math
local vec3 = retake.vec3

local RINGS, SEGMENTS = 16, 16

---@class retake.mannequin.Mesh
---@field positions retake.Vec3[]
---@field normals retake.Vec3[]
---@field joints integer[][]
---@field weights number[][]
---@field indices integer[]

---@class retake.mannequin.Shape
---@field bone string
---@field from retake.Vec3
---@field to retake.Vec3
---@field width number[] Radii along the axis, as a Bezier curve's points: in X, or in Z for an arm.
---@field depth number[]? The same at right angles to those, if it differs.
---@field blunt number? 2, the default, gives an ellipsoid; more gives flatter ends.
---@field bends_to string? A second bone, which takes over towards the far end.

---@param points number[]
---@param t number
---@return number
local function bezier(points, t)
  local level = { table.unpack(points) }
  for count = #level - 1, 1, -1 do
    for i = 1, count do
      level[i] = level[i] + (level[i + 1] - level[i]) * t
    end
  end
  return level[1]
end

--- Rings crowd towards the ends, where the surface turns fastest.
---@param shape retake.mannequin.Shape
---@param ring integer
---@return number along, number width, number depth
local function section(shape, ring)
  local angle, power = math.pi * ring / RINGS, 2 / (shape.blunt or 2)
  local cosine = math.cos(angle)
  local along = 0.5 - 0.5 * math.pow(math.abs(cosine), power) * (cosine < 0 and -1 or 1)
  local swell = ring % RINGS == 0 and 0 or math.pow(math.sin(angle), power)
  local width, depth = bezier(shape.width, along), bezier(shape.depth or shape.width, along)
  return along, swell * width, swell * depth
end

---@param mesh retake.mannequin.Mesh
---@param shape retake.mannequin.Shape
local function add_vertices(mesh, shape)
  local axis = (shape.to - shape.from):normalized()
  local across = math.abs(axis.x) > 0.5 and vec3(0, 0, 1) or vec3(1, 0, 0)
  local through = axis:cross(across):normalized()
  across = through:cross(axis)
  local joints = { skeleton.index[shape.bone], skeleton.index[shape.bends_to or shape.bone], 1, 1 }

  for ring = 0, RINGS do
    local along, width, depth = section(shape, ring)
    local center = shape.from:lerp(shape.to, along)
    local share = shape.bends_to and along * along or 0
    for segment = 1, ring % RINGS == 0 and 1 or SEGMENTS do
      local angle = 2 * math.pi * segment / SEGMENTS
      local at = center + across * (width * math.cos(angle)) + through * (depth * math.sin(angle))
      -- The ground flattens the soles.
      table.insert(mesh.positions, vec3(at.x, math.max(at.y, 0), at.z))
      table.insert(mesh.normals, vec3(0, 0, 0))
      table.insert(mesh.joints, joints)
      table.insert(mesh.weights, { 1 - share, share, 0, 0 })
    end
  end
end

---@param mesh retake.mannequin.Mesh
---@param a integer
---@param b integer
---@param c integer
local function add_triangle(mesh, a, b, c)
  if a == b or b == c then
    return
  end
  local at = mesh.positions
  local facing = (at[b] - at[a]):cross(at[c] - at[a])
  for _, corner in ipairs { a, b, c } do
    table.insert(mesh.indices, corner)
    mesh.normals[corner] = mesh.normals[corner] + facing
  end
end

---@param mesh retake.mannequin.Mesh
---@param shape retake.mannequin.Shape
return function(mesh, shape)
  local first = #mesh.positions + 1
  add_vertices(mesh, shape)
  local last = #mesh.positions

  --- The first and last rings are single points.
  ---@param ring integer
  ---@param segment integer
  ---@return integer
  local function vertex(ring, segment)
    return math.max(first, math.min(last, first + 1 + (ring - 1) * SEGMENTS + segment % SEGMENTS))
  end
  for ring = 0, RINGS - 1 do
    for segment = 0, SEGMENTS - 1 do
      local near, far = vertex(ring, segment), vertex(ring + 1, segment + 1)
      add_triangle(mesh, near, vertex(ring, segment + 1), far)
      add_triangle(mesh, near, far, vertex(ring + 1, segment))
    end
  end
  for i = first, last do
    mesh.normals[i] = mesh.normals[i]:normalized()
  end
end
