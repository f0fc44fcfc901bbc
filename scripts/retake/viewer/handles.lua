--- What can be dragged in the director's view: vcams, the points of splines, and position keys.
local Definitions = require "retake.viewer.edit.definitions"
local cameras = require "retake.viewer.cameras"
local placing = require "retake.viewer.edit.placing"
local retake = require "retake"
local space = require "retake.viewer.edit.space"
local ui = require "retake.viewer.ui"
local values = require "retake.viewer.edit.values"

local handles = {}

local REACH, CLICK = 10, 3 -- Pixels.
--- A longer list is a capture or a formula, which nobody drags point by point.
local MOST_POINTS = 200

---@class retake.viewer.Handle
---@field position retake.Vec3
---@field vcam? retake.Vcam
---@field definition? retake.viewer.Definition Of a point, as are the next two.
---@field path? any[]
---@field sequencer? retake.Sequencer In whose space it is written.
---@field previous? retake.Vec3 The key before a position key.

---@param list retake.viewer.Handle[]
---@param definition retake.viewer.Definition
---@param path any[]
---@param sequencer? retake.Sequencer
local function add_point(list, definition, path, sequencer)
  local given = Definitions.at(definition.current, path)
  if type(given) == "table" and given.position then
    given, path = given.position, values.extended(path, "position")
  end
  local point = type(given) ~= "table" and given
    or retake.vec3(given[1] or given.x or 0, given[2] or given.y or 0, given[3] or given.z or 0)
  list[#list + 1] = {
    position = space.to_world(sequencer, point), definition = definition, path = path,
    sequencer = sequencer,
  }
end

---@param list retake.viewer.Handle[]
---@param definition retake.viewer.Definition?
---@param path any[] To the spline's options.
---@param sequencer? retake.Sequencer
local function add_spline(list, definition, path, sequencer)
  local options = definition and Definitions.at(definition.current, path)
  if definition and type(options) == "table" then
    path = options.points and values.extended(path, "points") or path
    local count = #(options.points or options)
    for index = 1, count <= MOST_POINTS and count or 0 do
      add_point(list, definition, values.extended(path, index), sequencer)
    end
  end
end

--- The keys of an entity that has a parent are not in the sequence's space, so they get no handle.
---@param list retake.viewer.Handle[]
---@param definition retake.viewer.Definition
---@param sequencer retake.Sequencer
local function add_sequence(list, definition, sequencer)
  for number, track in ipairs(definition.current and definition.current.tracks or {}) do
    local target = track.type == "transform" and sequencer.world:find(track.target, "entity")
    local is_free = track.type == "transform" and not (target and target.parent)
    for index, section in ipairs(is_free and track or {}) do
      local path, keys = { "tracks", number, index }, section.position
      local is_keyed = type(keys) == "table" and type(keys[1]) == "table" and #keys <= MOST_POINTS
      for key = 1, is_keyed and (section.mode or "absolute") == "absolute" and #keys or 0 do
        add_point(list, definition, values.extended(path, "position", key, 2), sequencer)
        list[#list].previous = key > 1 and list[#list - 1].position or nil
      end
      if type(section.spline) == "table" then
        add_spline(list, definition, values.extended(path, "spline"), sequencer)
      else
        add_spline(list, Definitions.of(section.spline), {}, sequencer)
      end
    end
  end
end

---@param session retake.viewer.Session
---@return retake.viewer.Handle[]
function handles.list(session)
  local list, world = {}, session.world
  for _, vcam in ipairs(cameras.vcams(world)) do
    list[#list + 1] = { position = vcam.state.position, vcam = vcam }
    add_spline(list, Definitions.of(vcam.body and cameras.optional(vcam.body, "spline")), {})
  end
  for _, definition in ipairs(session.definitions:made_by "sequence") do
    local sequencer = space.player_of(world, definition.made)
    if sequencer then
      add_sequence(list, definition, sequencer)
    end
  end
  return list
end

--- The nearest to a pixel. A point wins over a vcam that stands on it, as a dolly's often does.
---@param list retake.viewer.Handle[]
---@param viewport retake.viewer.Viewport
---@param at { x: number, y: number }
---@return retake.viewer.Handle?
function handles.pick(list, viewport, at)
  local nearest, reach = nil, REACH
  for _, handle in ipairs(list) do
    local x, y = viewport:project(handle.position)
    local distance = x and math.sqrt((x - at.x) ^ 2 + (y - at.y) ^ 2) + (handle.vcam and 1 or 0)
    if distance and distance < reach then
      nearest, reach = handle, distance
    end
  end
  return nearest
end

---@param app retake.viewer.App
---@param handle retake.viewer.Handle
---@return fun(point: retake.Vec3)
local function mover(app, handle)
  local vcam, editor = handle.vcam, app.editor
  if not vcam then
    local to_local, key = space.from_world(handle.sequencer), assert(handle.definition.key)
    local start = to_local(handle.position)
    local given = Definitions.at(handle.definition.current, handle.path)
    return function(point)
      local moved = values.point(to_local(point), start)
      -- An axis that has not moved keeps the script's own digits.
      for axis, name in ipairs { "x", "y", "z" } do
        local old = type(given) == "table" and given[axis] or given[name] or 0
        moved[axis] = math.abs(moved[axis] - old) < 5e-4 and old or moved[axis]
      end
      editor:revise(key, { { path = handle.path, value = moved } })
    end
  end
  local name, placer, reason = cameras.name_of(vcam), placing.placer(vcam)
  local to_own = vcam.position - handle.position -- Noise and extensions move only its picture.
  editor.chosen = name
  return function(point)
    if placer then
      editor:tune(name, placer(point + to_own))
    else
      app:say(("'%s' cannot be dragged: %s"):format(name, reason))
    end
  end
end

--- A click chooses a vcam. A drag keeps the height, or with Shift changes only the height.
---@param app retake.viewer.App
---@param handle retake.viewer.Handle
---@param viewport retake.viewer.Viewport
---@param press retake.viewer.Event
---@return retake.viewer.Drag
function handles.drag(app, handle, viewport, press)
  local move, has_moved = mover(app, handle), false
  local x, y = viewport:project(handle.position)
  return function(event)
    local dx, dy = event.x - press.x, event.y - press.y
    has_moved = has_moved or math.abs(dx) + math.abs(dy) > CLICK
    local point = has_moved and viewport:drag(handle.position, x + dx, y + dy, press.shift)
    if point then
      move(point)
    end
  end
end

---@param canvas retake.viewer.Canvas
---@param list retake.viewer.Handle[]
---@param viewport retake.viewer.Viewport
---@param chosen? retake.Vcam
---@param mouse { x: number, y: number }
function handles.draw(canvas, list, viewport, chosen, mouse)
  local hovered = handles.pick(list, viewport, mouse)
  for _, handle in ipairs(list) do
    local x, y = viewport:project(handle.position)
    local radius, vcam = handle == hovered and 6 or 4, handle.vcam
    if handle.previous then
      canvas:path({ handle.previous, handle.position }, ui.faded(ui.text, 0.4))
    end
    if x and vcam then
      ui.dot(canvas, x, y, radius + 2, vcam == chosen and ui.text or ui.glass)
      ui.dot(canvas, x, y, radius, ui.color_of(cameras.name_of(vcam)))
    elseif x then
      canvas:rect(x - radius - 1, y - radius - 1, 2 * radius + 2, 2 * radius + 2, ui.glass)
      canvas:rect(x - radius, y - radius, 2 * radius, 2 * radius, ui.text)
    end
  end
end

return handles
