--- The director's view: the scene from outside, with every camera, its trail and its rail.
local Labels = require "retake.viewer.labels"
local cameras = require "retake.viewer.cameras"
local retake = require "retake"
local drawings = require "retake.viewer.drawings"
local space = require "retake.viewer.edit.space"
local ui = require "retake.viewer.ui"

local vec3 = retake.vec3

local TRAIL_SECONDS = 10
local SPLINE_STEPS = 96

local Director = {}

--- A small pyramid, or a box for an orthographic lens, with a peak to show which way is up.
---@param canvas retake.viewer.Canvas
---@param camera retake.viewer.Camera
---@param aspect number
---@param depth number
---@param color integer
function Director.frustum(canvas, camera, aspect, depth, color)
  local flat = camera.projection == "orthographic"
  local half_angle = math.rad(math.min(camera.fov, 120) / 2)
  local half = flat and camera.ortho_size or depth * math.tan(half_angle)
  local shift = camera.shift or vec3(0, 0, 0)
  ---@param x number
  ---@param y number
  ---@param z number
  local function at(x, y, z)
    x, y = x + 2 * shift.x, y + 2 * shift.y
    return camera.position + camera.rotation * vec3(x * half * aspect, y * half, -z)
  end
  local rim = {}
  for index, corner in ipairs { { -1, -1 }, { 1, -1 }, { 1, 1 }, { -1, 1 }, { -1, -1 } } do
    rim[index] = at(corner[1], corner[2], depth)
    canvas:path({ flat and at(corner[1], corner[2], 0) or camera.position, rim[index] }, color, 1.5)
  end
  canvas:path(rim, color, 1.5)
  canvas:path({ at(-0.3, 1, depth), at(0, 1.4, depth), at(0.3, 1, depth) }, color, 1.5)
end

---@param canvas retake.viewer.Canvas
---@param spline retake.Spline
---@param place? fun(point: retake.Vec3): retake.Vec3
local function draw_spline(canvas, spline, place)
  local points = {}
  for step = 0, SPLINE_STEPS do
    local point = spline:at(step / SPLINE_STEPS)
    points[step + 1] = place and place(point) or point
  end
  canvas:path(points, ui.faded(ui.text, 0.7), 2.5)
end

---@param canvas retake.viewer.Canvas
---@param sequencer retake.Sequencer
---@param sequence retake.Sequence
---@param seen table<retake.Sequence, true>
local function draw_sequence_splines(canvas, sequencer, sequence, seen)
  ---@param point retake.Vec3
  local function place(point)
    return space.to_world(sequencer, point)
  end
  seen[sequence] = true
  for _, track in ipairs(sequence.tracks) do
    for _, section in ipairs(track.sections) do
      if section.spline then
        draw_spline(canvas, section.spline, place)
      elseif section.sequence and not seen[section.sequence] then
        draw_sequence_splines(canvas, sequencer, section.sequence, seen)
      end
    end
  end
end

--- The splines that cameras and sequences run along.
---@param canvas retake.viewer.Canvas
---@param world retake.World
function Director.splines(canvas, world)
  for _, vcam in ipairs(cameras.vcams(world)) do
    local spline = vcam.body and cameras.optional(vcam.body, "spline")
    if spline then
      draw_spline(canvas, spline)
    end
  end
  for _, sequencer in ipairs(world:objects "sequencer") do
    draw_sequence_splines(canvas, sequencer, sequencer.sequence, {})
  end
end

--- Rings round the solids that the picture does not show: the hidden, and those inside models.
---@param canvas retake.viewer.Canvas
---@param entity retake.Entity
local function outline_solid(canvas, entity)
  local shape = entity.shape
  if not (shape and (shape.box or shape.sphere or shape.capsule)) then
    return
  end
  local center = vec3(shape.center or vec3())
  local radius = shape.sphere or shape.capsule and shape.capsule[1]
  local half = shape.box and vec3(shape.box) / 2
    or vec3(radius, shape.capsule and shape.capsule[2] / 2 or radius, radius)
  local sides, stretch = shape.box and 4 or 16, shape.box and math.sqrt(2) or 1
  local rings = { {}, {} }
  for side = 0, sides do
    local angle = 2 * math.pi * (side + 0.5) / sides
    for level, ring in ipairs(rings) do
      local corner = vec3(stretch * math.sin(angle), 2 * level - 3, stretch * math.cos(angle))
      ring[side + 1] = space.from_entity(entity, center + half * corner)
    end
    if side % (sides // 4) == 0 then
      canvas:path({ rings[1][side + 1], rings[2][side + 1] }, 0x7EDC9A90)
    end
  end
  canvas:path(rings[1], 0x7EDC9A90)
  canvas:path(rings[2], 0x7EDC9A90)
end

--- The chosen vcam's trail is wide, has a dark rim and a dot for each second, and lies on top.
---@param canvas retake.viewer.Canvas
---@param session retake.viewer.Session
---@param chosen? string
local function draw_trails(canvas, session, chosen)
  local world, history, ghost = session.world, session.history, session.ghost
  local span = TRAIL_SECONDS * world.tick_rate
  local first = math.max(session.recorder.first_tick, world.tick - span)
  local last = math.min(session.recorder.last_tick, world.tick + span)
  ---@param name string
  local function trail_of(name)
    local points, places = {}, history.places[name] or {}
    for tick = first, last, 2 do
      points[#points + 1] = places[tick] or false
    end
    return points
  end
  for name in retake.pairs(history.places) do
    if name ~= chosen then
      canvas:path(trail_of(name), ui.faded(ui.color_of(name), 0.4))
    end
  end
  for name in retake.pairs(ghost and ghost.history.shots or {}) do
    canvas:path(assert(ghost).history:path(name, first, last), ui.faded(ui.ghost, 0.8), 2)
  end
  if chosen then
    local points, places = trail_of(chosen), history.places[chosen] or {}
    canvas:path(points, ui.background, 7)
    canvas:path(points, ui.color_of(chosen), 5)
    for second = math.ceil(first / world.tick_rate), last // world.tick_rate do
      local place = places[math.floor(second * world.tick_rate)]
      local x, y = canvas:project(place or vec3())
      if place and x then
        ui.dot(canvas, x, y, 5.5, ui.background)
        ui.dot(canvas, x, y, 4.5, ui.color_of(chosen))
      end
    end
  end
  -- It is narrower, so it shows as a core where the chosen vcam was live.
  for name in retake.pairs(history.shots) do
    canvas:path(history:path(name, first, last), ui.accent, 1.5)
  end
end

--- Where labels crowd, the chosen vcam keeps its own, and then the live one.
---@param canvas retake.viewer.Canvas
---@param session retake.viewer.Session
---@param labels retake.viewer.Labels
---@param chosen? retake.Vcam
local function draw_labels(canvas, session, labels, chosen)
  local world, done = session.world, {}
  ---@param vcam retake.Vcam?
  local function label(vcam)
    local x, y = canvas:project(vcam and vcam.state.position or vec3())
    if vcam and x and not done[vcam] then
      done[vcam] = true
      labels:beside(cameras.name_of(vcam), x, y, ui.color_of(cameras.name_of(vcam)))
    end
  end
  for _, vcam in ipairs(cameras.vcams(world)) do
    local x, y = canvas:project(vcam.state.position)
    if x then
      labels:avoid(x, y)
    end
  end
  label(chosen)
  for _, brain in ipairs(world:objects "brain") do
    label(brain.live)
  end
  -- A sequence's own timeline shows another moment than the take's tick.
  local ghost = not session.is_spoilt and session.ghost
  for _, shots in retake.pairs(ghost and ghost.history.shots or {}) do
    local x, y = canvas:project(shots[world.tick] and shots[world.tick].position or vec3())
    if shots[world.tick] and x then
      ui.dot(canvas, x, y, 4, ui.ghost)
      labels:beside("before", x, y, ui.ghost)
    end
  end
  for _, vcam in ipairs(cameras.vcams(world)) do
    label(vcam)
  end
end

---@param canvas retake.viewer.Canvas
---@param world retake.World
---@param depth number
local function draw_cameras(canvas, world, depth)
  local brains = world:objects "brain"
  for _, vcam in ipairs(cameras.vcams(world)) do
    Director.frustum(canvas, vcam.state, brains[1] and brains[1].aspect or 16 / 9, 0.8 * depth,
      ui.color_of(cameras.name_of(vcam)))
  end
  for _, brain in ipairs(brains) do
    Director.frustum(canvas, brain.output, brain.aspect, depth, ui.accent)
  end
end

---@param stage retake.viewer.Stage
---@param area retake.viewer.Rect
---@param camera retake.viewer.Camera
---@param session retake.viewer.Session
---@param overlays retake.viewer.Overlays
---@param focus { chosen: retake.Vcam?, insets: retake.viewer.Rect[] } Labels avoid the insets.
function Director.draw(stage, area, camera, session, overlays, focus)
  local canvas, world, aspect = stage.canvas, stage.world, area.width / area.height
  local distance = camera.position:distance(assert(camera.subject))
  canvas:shot(area, camera, aspect, distance)

  canvas:clip(area)
  drawings.paint(canvas, area, stage.drawings, function(item) return item.space == "world" end)
  if overlays.skeletons then
    canvas:bones(0x7EF0C8FF, 1.5)
  end
  for _, entity in ipairs(world:entities()) do
    if entity.model and entity.shape or entity.solid and not entity.visible then
      outline_solid(canvas, entity)
    end
  end
  Director.splines(canvas, world)
  draw_trails(canvas, session, focus.chosen and cameras.name_of(focus.chosen))
  draw_cameras(canvas, world, distance / 22)
  draw_labels(canvas, session, Labels.new(canvas, area, focus.insets), focus.chosen)
  canvas:clip()
end

return Director
