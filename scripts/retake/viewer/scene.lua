--- The world that `view` and `render` show: a script's, or one made to look at a model file.
local paths = require "retake.paths"
local retake = require "retake"
local script = require "retake.script"

local scene = {}

local model_endings = {
  glb = true, gltf = true, vrm = true, vrma = true, fbx = true, bvh = true, dae = true,
}

--- Plays one clip, on the ground. With no brain, the picture frames it.
---@param canvas retake.viewer.Canvas
---@param path string
---@param clip_name? string
---@return retake.World world
local function preview(canvas, path, clip_name)
  local model, world = retake.load_model(path), retake.world()
  local entity = world:spawn { name = paths.name(path), model = model }
  local clip = clip_name and model:clip(math.tointeger(clip_name) or clip_name) or model.clips[1]
  if clip then
    world:animator { entity = entity }:play(clip)
  end
  local low, high = canvas:stage(world)
  if low and high and low.y < -0.05 * low:distance(high) then
    entity.position = retake.vec3(0, -low.y, 0)
  end
  return world
end

---@param canvas? retake.viewer.Canvas Only the preview of a model needs one.
---@param path string
---@param arguments string[]
---@return retake.World world
function scene.load(canvas, path, arguments)
  -- It needs the viewer's C module, which `retake help` must do without.
  require("retake.viewer.sounds").begin_scene(path)
  if model_endings[path:lower():match "%.(%w+)$"] then
    return preview(assert(canvas, "showing a model needs the viewer"), path, arguments[1])
  end
  return (script.run_scene(path, arguments, "to be drawn"))
end

local LARGEST_PICTURE = 8192

--- Parses a flag's value.
---@param text string
---@return integer[]? size
---@return string? expected
function scene.parse_size(text)
  local width, height = text:match "^(%d+)[xX](%d+)$"
  width, height = math.tointeger(width), math.tointeger(height)
  if width and height and math.min(width, height) >= 16
    and math.max(width, height) <= LARGEST_PICTURE then
    return { width, height }
  end
  return nil, ("WIDTHxHEIGHT, each from 16 to the limit of %d"):format(LARGEST_PICTURE)
end

return scene
