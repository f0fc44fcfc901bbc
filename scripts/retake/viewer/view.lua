--- The middle of the window: the brains' pictures, or the director's view.
local Director = require "retake.viewer.director"
local Viewport = require "retake.viewer.viewport"
local cameras = require "retake.viewer.cameras"
local comparison = require "retake.viewer.comparison"
local handles = require "retake.viewer.handles"
local layout = require "retake.viewer.layout"
local picture = require "retake.viewer.picture"
local ui = require "retake.viewer.ui"
local zones = require "retake.viewer.zones"

---@class retake.viewer.View
---@field area? retake.viewer.Rect
---@field package pictures { area: retake.viewer.Rect, brain: retake.Brain? }[] As last drawn.
local View = {}
View.__index = View

---@return retake.viewer.View
function View.new()
  return setmetatable({ pictures = {} }, View)
end

--- A small picture in the top right corner, under those that are there already.
---@param area retake.viewer.Rect
---@param aspect number
---@param place integer
---@return retake.viewer.Rect
local function inset(area, aspect, place)
  local height = math.min(area.height / 3, area.width / 3 / aspect)
  local width, top = height * aspect, area.y + 10 + place * (height + 6)
  return ui.rect(area.x + area.width - width - 10, top, width, height)
end

---@package
---@param app retake.viewer.App
---@param stage retake.viewer.Stage
---@param mouse { x: number, y: number }
function View:draw_director(app, stage, mouse)
  local canvas, area, session = stage.canvas, assert(self.area), assert(app.session)
  local brain, chosen = stage.world:objects("brain")[1], app.editor:vcam()
  local shown = cameras.shown_by(brain) or cameras.framing(stage, 1)
  app.flight:follow(shown.position:lerp(shown.subject or shown.position, 0.6),
    math.max(4, cameras.focus(shown, stage.low, stage.high)))
  local camera, aspect = app.flight:camera(), brain and brain.aspect or 16 / 9
  local insets = { brain and inset(area, aspect, 0) }
  local frame = chosen and not (brain and brain.live == chosen) and inset(area, aspect, #insets)
  insets[#insets + 1] = frame or nil
  Director.draw(stage, area, camera, session, app.shown, { chosen = chosen, insets = insets })
  canvas:clip(area)
  handles.draw(canvas, handles.list(session), Viewport.new(camera, area), chosen, mouse)
  canvas:clip()

  self.pictures = { brain and { area = insets[1], brain = brain } }
  if brain then
    picture.draw_brain(stage, self.pictures[1].area, brain, app.shown)
    ui.outline(canvas, self.pictures[1].area, ui.accent)
  end
  if frame then
    local name = cameras.name_of(chosen)
    canvas:shot(frame, chosen.state, aspect, cameras.focus(chosen.state, stage.low, stage.high),
      app.shown.sharp)
    ui.label(canvas, name, frame.x + 8, frame.y + 18, ui.color_of(name))
    ui.outline(canvas, frame, ui.color_of(name))
  end
end

---@param app retake.viewer.App
---@param area retake.viewer.Rect
---@param mouse { x: number, y: number }
function View:draw(app, area, mouse)
  local world = assert(app.session).world
  self.area = area
  if app.shown.comparison and not app.shown.director and not app.preview then
    area = comparison.draw(app, area)
  end
  local stage = picture.safe_stage(app.canvas, world)
  if app.shown.director then
    self:draw_director(app, stage, mouse)
  else
    self.pictures = layout.views(world, area)
    picture.draw(stage, area, app.shown)
  end
end

---@param app retake.viewer.App
---@param press retake.viewer.Event
---@return retake.viewer.Drag? drag Nil if the press is the game's.
function View:press(app, press)
  local brains = assert(app.session).world:objects "brain"
  for index, each in ipairs(app.shown.guides and self.pictures or {}) do
    local drag = brains[index] and ui.contains(each.area, press.x, press.y)
      and zones.drag(app.editor, each.area, brains[index].live, press)
    if drag then
      return drag
    end
  end
  if not app.shown.director or not self.area then
    return nil
  end
  local flight = app.flight
  local viewport = Viewport.new(flight:camera(), self.area)
  local handle = handles.pick(handles.list(assert(app.session)), viewport, press)
  if handle then
    flight.is_following = false -- Or the view would move with the camera that is being dragged.
    return handles.drag(app, handle, viewport, press)
  end
  return function(event)
    (press.shift and flight.pan or flight.orbit)(flight, event.dx or 0, event.dy or 0)
  end
end

---@param app retake.viewer.App
---@param event retake.viewer.Event
---@return boolean taken
function View.wheel(_, app, event)
  if app.shown.director then
    app.flight:dolly(event.value)
  end
  return app.shown.director == true
end

return View
