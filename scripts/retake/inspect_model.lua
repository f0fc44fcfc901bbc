--- What `retake inspect` says of a model, as plain tables.
local retake = require "retake"

local inspect_model = {}

--- Less travel than this share of the model's size is sway or rounding.
local LEAST_TRAVEL = 0.02

---@param items any[]
---@param describe fun(item: any): table
---@return table[]
local function each(items, describe)
  local described = {}
  for i, item in ipairs(items) do
    described[i] = describe(item)
  end
  return described
end

--- The nodes that may carry the whole model, topmost first: the way down to its hips, or else
--- into the largest branch for as long as that holds most of the nodes.
---@param nodes table[]
---@param hips string?
---@return integer[]
local function trunk_of(nodes, hips)
  local sizes, open, ready = {}, {}, {}
  for _, node in ipairs(nodes) do
    open[node.parent or 0] = (open[node.parent or 0] or 0) + 1
  end
  for i = 1, #nodes do
    ready[#ready + 1] = not open[i] and i or nil
  end
  local last, largest_root
  for _, i in ipairs(ready) do -- Children come before their parent, which joins once they are done.
    local parent = nodes[i].parent
    sizes[i] = (sizes[i] or 0) + 1
    if nodes[i].name == hips or not hips and not last and sizes[i] > #nodes / 2 then
      last = i
    end
    if parent then
      sizes[parent], open[parent] = (sizes[parent] or 0) + sizes[i], open[parent] - 1
      ready[#ready + 1] = open[parent] == 0 and parent or nil
    elseif sizes[i] > (sizes[largest_root] or 0) then
      largest_root = i
    end
  end
  local upwards, trunk = {}, {}
  last = last or largest_root
  while last do
    upwards[#upwards + 1], last = last, nodes[last].parent
  end
  for i = #upwards, 1, -1 do
    trunk[#trunk + 1] = upwards[i]
  end
  return trunk
end

---@param model retake.Model
---@param count integer
---@return number
local function size_of(model, count)
  local rest, size = model:sample(), 0
  for node = 1, count do
    size = math.max(size, (rest:node(node)):length())
  end
  return size
end

--- How far the topmost node that ends the clip somewhere else has gone along the ground.
---@param model retake.Model
---@param clip retake.Clip
---@param trunk integer[]
---@param least number
---@return table?
local function root_travel(model, clip, trunk, least)
  local first, last = model:sample(clip, 0), model:sample(clip, clip.duration)
  for _, node in ipairs(trunk) do
    local offset = last:node(node) - first:node(node)
    local distance = math.sqrt(offset.x ^ 2 + offset.z ^ 2)
    if distance > least then
      return { node = model.nodes[node].name, distance = distance, offset = { offset:unpack() } }
    end
  end
  return nil
end

---@param model retake.Model
---@param clip retake.Clip
---@return table?
local function gait_of(model, clip)
  if not model.avatar then
    return nil
  end
  local gait = clip:gait(model)
  return {
    speed = gait.speed, velocity = { gait.velocity:unpack() }, in_place = gait.in_place,
    footfalls = gait.footfalls,
  }
end

---@param model retake.Model
---@return table
local function humanoid_of(model)
  local mapped, avatar = pcall(retake.avatar, { model = model })
  if not mapped then
    return { mapped = false, reason = tostring(avatar):gsub("^avatar[^:]*: ", "", 1) }
  end
  return { mapped = true, bones = avatar.bones, leg_length = avatar.leg_length }
end

---@param model retake.Model
---@param summary table
---@return table
local function memory_of(model, summary)
  local clips, images = 0, 0
  for _, clip in ipairs(summary.clips) do
    clips = clips + clip.bytes
  end
  for _, image in ipairs(summary.images) do
    images = images + image.bytes
  end
  local geometry = math.max(0, model.bytes - images)
  return { total = model.bytes + clips, geometry = geometry, images = images, clips = clips }
end

---@param mesh table
---@return table
local function describe_mesh(mesh)
  local vertices = #mesh.positions // 3
  return {
    name = mesh.name, node = mesh.node, skin = mesh.skin, image = mesh.image, vertices = vertices,
    triangles = (mesh.indices and #mesh.indices or vertices) // 3,
    morph_targets = #mesh.morph_targets,
  }
end

--- Indices count from 1.
---@param path string
---@param model retake.Model
---@return table
function inspect_model.summarize(path, model)
  local nodes, humanoid = model.nodes, humanoid_of(model)
  local trunk = trunk_of(nodes, humanoid.bones and humanoid.bones.hips)
  local least = math.max(1e-4, LEAST_TRAVEL * size_of(model, #nodes))
  local summary = {
    file = path, name = model.name, humanoid = humanoid, warnings = model.warnings,
    nodes = each(nodes, function(node) return { name = node.name, parent = node.parent } end),
    meshes = each(model.meshes, describe_mesh),
    skins = each(model.skins, function(skin)
      return { name = skin.name, joints = #skin.joints }
    end),
    images = each(model.images, function(image)
      return { name = image.name, media_type = image.media_type, bytes = #image.bytes }
    end),
    cameras = model.cameras,
    splines = each(model.splines, function(spline)
      return { name = spline.name, length = spline.length, closed = spline.closed }
    end),
    springs = each(model.springs, function(spring) return { node = spring.node } end),
    clips = each(model.clips, function(clip)
      return {
        name = clip.name, duration = clip.duration, bytes = clip.bytes,
        root_travel = root_travel(model, clip, trunk, least), gait = gait_of(model, clip),
      }
    end),
  }
  summary.memory = memory_of(model, summary)
  return summary
end

return inspect_model
