-- Compares a model with what ufbx made of the same file, as the README in shared/fbx defines.
local retake = require "retake"

local vec3 = retake.vec3

local function column(matrix, number)
  return vec3(table.unpack(matrix, 3 * number - 2, 3 * number))
end

local function transformed(m, v)
  return vec3(m[1], m[2], m[3]) * v.x + vec3(m[5], m[6], m[7]) * v.y
    + vec3(m[9], m[10], m[11]) * v.z + vec3(m[13], m[14], m[15])
end

local function is_placed(found, expected, reach)
  for i = 1, 3 do
    local axis, own = column(expected, i), vec3(table.unpack(found, 4 * i - 3, 4 * i - 1))
    local cosine = own:normalized():dot(axis:normalized())
    if axis:length() > 1e-9 and cosine < math.cos(math.rad(1)) then
      return false
    end
  end
  return (vec3(found[13], found[14], found[15]) - column(expected, 4)):length() <= 0.005 * reach
end

-- Readers order nodes differently, so a name that repeats may be any node of that name.
local function check_nodes(model, pose, reference, expected, when)
  local named, reach = {}, 1e-4
  for number, node in ipairs(model.nodes) do
    named[node.name] = named[node.name] or {}
    table.insert(named[node.name], number)
  end
  for i, matrix in ipairs(expected) do
    reach = math.max(reach, column(matrix, 4):length(), column(reference.rest[i], 4):length())
  end
  for i, name in ipairs(reference.names) do
    local found = name == ""
    for _, node in ipairs(named[name] or {}) do
      found = found or is_placed(pose:matrix(node), expected[i], reach)
    end
    assert(found, ("node '%s' is missing or misplaced %s"):format(name, when))
  end
end

local function vertex_at(mesh, weights, i)
  local point = column(mesh.positions, i)
  for number, target in ipairs(mesh.morph_targets) do
    point = point + column(target.positions, i) * weights[number]
  end
  return point
end

local function bounds_of(model)
  local rest = model:sample()
  local bounds = { math.huge, math.huge, math.huge, -math.huge, -math.huge, -math.huge }
  for _, mesh in ipairs(model.meshes) do
    local skin = model.skins[mesh.skin]
    for i = 1, #mesh.positions // 3 do
      local own = vertex_at(mesh, model.nodes[mesh.node].morph_weights, i)
      local point = skin and vec3(0, 0, 0) or transformed(rest:matrix(mesh.node), own)
      for at = 4 * i - 3, skin and 4 * i or 0 do
        local joint = mesh.joints[at]
        local bound = transformed(skin.inverse_bind_matrices[joint], own)
        point = point + transformed(rest:matrix(skin.joints[joint]), bound) * mesh.weights[at]
      end
      for axis, value in ipairs { point.x, point.y, point.z } do
        bounds[axis] = math.min(bounds[axis], value)
        bounds[axis + 3] = math.max(bounds[axis + 3], value)
      end
    end
  end
  return bounds
end

local function check_bounds(model, expected)
  local found = bounds_of(model)
  local size = math.max(expected[4] - expected[1], expected[5] - expected[2],
    expected[6] - expected[3])
  for i = 1, 6 do
    assert(math.abs(found[i] - expected[i]) <= 0.02 * size,
      ("bounds[%d] is %g, not %g"):format(i, found[i], expected[i]))
  end
end

local function check_cameras(model, expected)
  local named = {}
  for _, camera in ipairs(model.cameras) do
    named[camera.name] = camera
  end
  for _, lens in ipairs(expected) do
    local camera = assert(named[lens.name], "no camera " .. lens.name)
    assert((camera.projection == "orthographic") == lens.orthographic, "projection: " .. lens.name)
    assert(lens.orthographic or math.abs(camera.fov - lens.fov) <= 0.5, "fov of " .. lens.name)
  end
end

-- Raises an error at the first difference.
return function(model, reference)
  check_nodes(model, model:sample(), reference, reference.rest, "at rest")
  check_cameras(model, reference.cameras)
  if reference.bounds then
    check_bounds(model, reference.bounds)
  end
  for _, take in ipairs(reference.clips) do
    local clip = model:clip(take.name)
    assert(math.abs(clip.duration - take.duration) <= 1e-5 * math.max(take.duration, 1),
      ("'%s' lasts %g s, not %g"):format(take.name, clip.duration, take.duration))
    for _, sample in ipairs(take) do
      check_nodes(model, model:sample(clip, sample.time), reference, sample.nodes,
        ("in '%s' at %g s"):format(take.name, sample.time))
    end
  end
end
