--- Draws what a world's brains show. The window and every file go through here.
local cameras = require "retake.viewer.cameras"
local colliders = require "retake.viewer.colliders"
local drawings = require "retake.viewer.drawings"
local guides = require "retake.viewer.guides"
local matching = require "retake.viewer.matching"
local layout = require "retake.viewer.layout"
local subtitles = require "retake.viewer.subtitles"
local ui = require "retake.viewer.ui"

local picture = {}

---@class retake.viewer.Overlays
---@field guides? boolean Thirds, zones and the tracked point.
---@field status? boolean The live camera and blend, and animator states.
---@field skeletons? boolean
---@field comparison? boolean The picture is one of two, and too small for animator states.
---@field sharp? boolean It leaves out depth of field.

--- What every shot of one moment shares.
---@class retake.viewer.Stage
---@field canvas retake.viewer.Canvas
---@field world retake.World
---@field drawings retake.Drawing[]
---@field low? retake.Vec3 The bounds of all that is visible.
---@field high? retake.Vec3

---@param canvas retake.viewer.Canvas
---@param world retake.World
---@param list? retake.Drawing[] It stands in for the world's drawings.
---@return retake.viewer.Stage
function picture.stage(canvas, world, list)
  local low, high = canvas:stage(world)
  list = list or world:drawings()
  return { canvas = canvas, world = world, low = low, high = high, drawings = list }
end

--- A failing draw callback must not close the window. The next frame reports its error.
---@param canvas retake.viewer.Canvas
---@param world retake.World
---@return retake.viewer.Stage
function picture.safe_stage(canvas, world)
  local drawn, list = pcall(world.drawings, world)
  return picture.stage(canvas, world, drawn and list or {})
end

--- With no brain, or one that has no camera to show, the viewer frames the whole scene.
---@param stage retake.viewer.Stage
---@param view retake.viewer.Rect
---@param brain retake.Brain?
---@param overlays retake.viewer.Overlays
function picture.draw_brain(stage, view, brain, overlays)
  local canvas, aspect = stage.canvas, brain and brain.aspect or view.width / view.height
  local camera = cameras.shown_by(brain) or cameras.framing(stage, aspect)
  canvas:shot(view, camera, aspect, cameras.focus(camera, stage.low, stage.high), overlays.sharp)
  canvas:clip(view)
  local amount, color = stage.world:fade()
  if amount > 0 then
    canvas:rect(view.x, view.y, view.width, view.height, ui.faded(ui.from_linear(color), amount))
  end
  drawings.paint(canvas, view, stage.drawings, function(item)
    return item.brain == nil or item.brain == brain
  end)
  subtitles.paint(canvas, view, stage.world:subtitles())
  if overlays.guides or overlays.status then
    matching.paths(canvas, stage.world)
  end
  if overlays.skeletons then
    canvas:bones(ui.glass, 4)
    canvas:bones(0x7EF0C8FF, 1.5)
  end
  if overlays.skeletons or overlays.guides then
    colliders.draw(canvas, stage.world)
  end
  if overlays.guides then
    guides.composition(canvas, view, brain)
  end
  if overlays.status and brain then
    ui.label(canvas, ("%s: %s"):format(cameras.name_of(brain), guides.live_camera(brain)),
      view.x + 8, view.y + 18)
  end
  canvas:clip()
end

--- A viewport for each brain.
---@param stage retake.viewer.Stage
---@param area retake.viewer.Rect
---@param overlays retake.viewer.Overlays
function picture.draw(stage, area, overlays)
  local views = layout.views(stage.world, area)
  for _, view in ipairs(views) do
    picture.draw_brain(stage, view.area, view.brain, overlays)
    if #views > 1 then
      ui.outline(stage.canvas, view.area, ui.background)
    end
  end
  if overlays.status and not overlays.comparison then
    guides.animators(stage.canvas, views[1].area, stage.world)
  end
end

return picture
