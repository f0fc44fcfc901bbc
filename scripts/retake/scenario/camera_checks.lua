--- Checks of what a brain shows. Each makes a function for `t:always` or `t:eventually`.
local Layers = require "retake.audit.layers"
local check_options = require "retake.options"
local internal = require("retake.core").internal
local report = require "retake.audit.report"
local retake = require "retake"
local sight = require "retake.audit.sight"

local checks = {}

--- An entity, a group, a point, or a function that gives one of them.
---@alias retake.Subject any

---@param check string
---@param brain any
local function check_brain(check, brain)
  if getmetatable(brain) ~= "brain" then
    internal.fail(("%s: expected a brain, got %s"):format(check, tostring(brain)))
  end
end

---@param subject retake.Subject
---@param offset? retake.Vector
---@return retake.Vec3? point Nil if it is destroyed.
---@return any object
local function locate(subject, offset)
  if type(subject) == "function" then
    subject = subject()
  end
  local point
  if type(subject) ~= "userdata" or getmetatable(subject) == "vec3" then
    point, subject = retake.vec3(subject), nil
  elseif not subject.alive then
    return nil, subject
  else
    point = subject.kind == "entity" and subject.render_position or subject.position
  end
  return offset and point + offset or point, subject
end

--- The subject is between the near and far planes, and `margin` (a share of the screen) inside the
--- edges. An entity counts as its origin, plus any `offset`.
---@param brain retake.Brain
---@param subject retake.Subject
---@param options? number|{ margin?: number, offset?: retake.Vector }
---@return retake.Check
function checks.in_frame(_, brain, subject, options)
  check_brain("t:in_frame", brain)
  options = check_options("t:in_frame", options, { margin = "number", offset = "any" }, "margin")
  local edge = 0.5 - (options.margin or 0)
  return function()
    local point, object = locate(subject, options.offset)
    if not point then
      return false, ("expected %s in frame"):format(object)
    end
    local x, y, depth = brain:project(point)
    local output = brain.output
    if depth < output.near or depth > output.far then
      return false, ("expected %s in frame, from %g to %g m ahead, got %.3f m"):format(
        object or point, output.near, output.far, depth)
    elseif math.abs(x) <= edge and math.abs(y) <= edge then
      return true
    end
    return false, ("expected %s in frame, within ±%g, got (%.3f, %.3f)"):format(
      object or point, edge, x, y)
  end
end

--- The scenario fails at its end if one of the layers never had a solid.
---@param t retake.Scenario
---@param check string
---@param layers retake.audit.Layers
---@return retake.audit.Layers
local function expect_solids(t, check, layers)
  local where = internal.where()
  table.insert(t.last_checks, function()
    local fault = layers:fault()
    if fault then
      error(("%s%s: layers: %s"):format(where, check, fault), 0)
    end
  end)
  return layers
end

--- No solid, but the subject's own, is between the camera and the subject: the centre of an
--- entity's shape, or its origin plus `offset`.
---@param t retake.Scenario
---@param brain retake.Brain
---@param subject retake.Subject
---@param options? { offset?: retake.Vector, radius?: number, ignore?: table, layers?: string[] }
---@return retake.Check
function checks.unoccluded(t, brain, subject, options)
  check_brain("t:unoccluded", brain)
  options = check_options("t:unoccluded", options,
    { offset = "any", radius = "number", ignore = "table", layers = "table" })
  local layers = expect_solids(t, "t:unoccluded", Layers.watch(brain.world, options.layers))
  return function()
    layers:note()
    local point, object = locate(subject, options.offset)
    if not point then
      return false, ("expected %s unoccluded"):format(object)
    end
    local ignore = { table.unpack(options.ignore or {}) }
    if object and object.kind == "entity" then
      ignore[#ignore + 1] = object
      if object.shape and not options.offset then
        point = point + object.render_rotation * (object.shape.center * object.scale)
      end
    end
    local eye, filter = brain.output.position, { ignore = ignore, layers = options.layers }
    local around = brain.world:solid_at(eye, filter)
    if around then
      return false, ("expected %s unoccluded, got the camera inside %s"):format(
        object or point, around)
    end
    filter.radius = options.radius
    local hit = sight.obstacle(brain.world, eye, point, filter)
    return not hit, hit and ("expected %s unoccluded, got %s in the way, %.3f m from the camera")
      :format(object or point, hit.entity or "a solid", hit.distance) or nil
  end
end

--- The camera is inside no solid, nor within `radius` of one, and has not flown through one since
--- the frame before.
---@param t retake.Scenario
---@param brain retake.Brain
---@param options? number|{ radius?: number, ignore?: retake.Entity[], layers?: string[] }
---@return retake.Check
function checks.clear_of_solids(t, brain, options)
  check_brain("t:clear_of_solids", brain)
  options = check_options("t:clear_of_solids", options,
    { radius = "number", ignore = "table", layers = "table" }, "radius")
  local world, radius, tracker = brain.world, options.radius, sight.tracker(brain)
  local filter = { ignore = options.ignore, layers = options.layers, among = "solids" }
  local layers = expect_solids(t, "t:clear_of_solids", Layers.watch(world, options.layers))
  return function(dt, ticks)
    layers:note()
    local output = brain.output
    local eye = output.position
    local move = tracker:follow(output, dt or (1 / world.tick_rate), ticks or 1)
    local around = world:solid_at(eye, filter)
    local near = radius and world:overlap(eye, radius, filter)[1]
    local passed = sight.passed_through(world, move, eye, filter)
    local fault = around and ("inside %s"):format(around)
      or near and ("within %g m of %s"):format(radius, near)
      or passed and ("after passing through %s"):format(passed.entity or "a solid")
    return not fault,
      fault and ("expected the camera clear of solids, got it at %s, %s"):format(eye, fault) or nil
  end
end

--- Audits every frame from now on. The scenario fails at its end if a figure is past its limit.
---@param t retake.Scenario
---@param brain retake.Brain
---@param options? retake.audit.Options|table<string, number>
---@return retake.Audit
function checks.audit(t, brain, options)
  check_brain("t:audit", brain)
  local types = { subject = "any", ignore = "table", layers = "table" }
  for _, figure in ipairs(report.figures) do
    types[report.limit_name(figure)] = "number"
  end
  local checked, where = check_options("t:audit", options, types), internal.where()
  local audit = require("retake.audit").start(brain, checked)
  expect_solids(t, "t:audit", audit.layers)
  table.insert(t.last_checks, function()
    local figures = audit:report()
    local breaches = report.breaches(figures, checked)
    if #breaches > 0 then
      error(("%st:audit: %s\n%s"):format(where, table.concat(breaches, "; "), report.text(figures)),
        0)
    end
  end)
  return audit
end

---@class retake.CameraMotion What a camera did between its last two samples.
---@field position retake.Vec3
---@field rotation retake.Quat
---@field dt? number
---@field velocity? retake.Vec3
---@field speed? number
---@field acceleration? number
---@field turn_rate? number

---@param before retake.CameraMotion?
---@param output retake.CameraState
---@param dt number
---@return retake.CameraMotion
local function motion_after(before, output, dt)
  local now = { position = output.position, rotation = output.rotation }
  if before then
    now.dt, now.velocity = dt, (now.position - before.position) / dt
    now.speed, now.turn_rate = now.velocity:length(), now.rotation:angle_to(before.rotation) / dt
    now.acceleration = before.velocity
      and now.velocity:distance(before.velocity) / ((dt + before.dt) / 2)
  end
  return now
end

local units = { acceleration = "m/s²", speed = "m/s", turn_rate = "°/s" }

---@param motion retake.CameraMotion
---@param limits table<string, number>
---@return string? reason
local function excess_of(motion, limits)
  for measure, unit in retake.pairs(units) do
    local limit, value = limits["max_" .. measure], motion[measure]
    if limit and value and value > limit then
      return ("expected smooth motion, with %s at most %g %s, got %.4g"):format(
        measure:gsub("_", " "), limit, unit, value)
    end
  end
  return nil
end

local IN_THE_OPEN = { acceleration = 100, turn_rate = 720 }
--- A wall stops a camera at once. At 60 frames a second, this still fails a jump of 0.25 m.
local AMONG_SOLIDS = { acceleration = 900, turn_rate = 1080 }
local NEAR = 6 -- Metres from the camera, which is about the length of its line of sight.
--- A camera that looks ahead passes on a multiple of its target's jolt, a little late.
local JOLT_GAIN, JOLT_SECONDS = 3, 0.25

--- Whether the live camera gives way to solids, and has one other than its target near it.
---@param brain retake.Brain
---@return boolean
local function is_among_solids(brain)
  local live = brain.live
  if not live then
    return false
  end
  local gives_way = live.body and live.body.kind == "body.third_person"
  for _, extension in ipairs(live.extensions) do
    gives_way = gives_way or extension.kind == "extension.deocclude"
  end
  local target = live.follow and live.follow.kind == "entity" and live.follow or nil
  local filter = { among = "solids", ignore = target }
  return gives_way and brain.world:overlap(brain.output.position, NEAR, filter)[1] ~= nil
end

--- Gives a function for each frame, which says by how many m/s the velocity of what the camera
--- follows has lately changed in one frame. A game's hero starts and turns at once.
---@param brain retake.Brain
---@return fun(dt: number): number
local function watch_for_jolts(brain)
  local target, position, velocity
  local jolt, age = 0, 0
  return function(dt)
    local followed = brain.live and brain.live.follow
    local now = followed and followed.kind ~= "vcam" and locate(followed) or nil
    local moving = now and followed == target and dt > 0 and (now - position) / dt or nil
    local change = moving and velocity and moving:distance(velocity) or 0
    target, position, velocity, age = followed, now, moving, age + dt
    if change >= jolt or age > JOLT_SECONDS then
      jolt, age = change, 0
    end
    return jolt
  end
end

--- The camera keeps within limits of acceleration, turn rate and speed. Cuts, warps and seeks are
--- excused. A camera that moves only on ticks is measured from tick to tick.
---@param brain retake.Brain
---@param options? { max_acceleration?: number, max_turn_rate?: number, max_speed?: number }
---@return retake.Check
function checks.smooth(_, brain, options)
  check_brain("t:smooth", brain)
  local limits = check_options("t:smooth", options,
    { max_acceleration = "number", max_turn_rate = "number", max_speed = "number" })
  local latest_jolt = not pairs(limits)(limits) and watch_for_jolts(brain)
  local world = brain.world
  local by_frame, by_tick, last_tick, suspicion
  local moved_between_ticks = 0 -- How many of the coming ticks are too close to such a move.
  local in_step = true -- Whether the last frame was a whole number of ticks.
  return function(dt, ticks)
    dt, ticks = dt or (1 / world.tick_rate), ticks or 1
    if latest_jolt then
      -- A change of speed that is smooth at 60 frames a second is no worse in a shorter frame.
      local usual = is_among_solids(brain) and AMONG_SOLIDS or IN_THE_OPEN
      local change = usual.acceleration * math.max(dt, 1 / 60) + JOLT_GAIN * latest_jolt(dt)
      limits = { max_acceleration = change / math.max(dt, 1e-6), max_turn_rate = usual.turn_rate }
    end
    local was_in_step = in_step
    in_step = math.abs(dt * world.tick_rate - ticks) < 1e-6
    local output = brain.output
    local was_sought = last_tick and world.tick ~= last_tick + ticks
    last_tick = world.tick
    if brain.jumped or was_sought or dt == 0 then
      by_frame, by_tick, suspicion = motion_after(nil, output, 0), nil, nil
      return true
    end
    by_frame = motion_after(by_frame, output, dt)
    local reason = suspicion or excess_of(by_frame, limits)
    suspicion = nil
    if ticks > 0 then
      by_tick = motion_after(by_tick, output, ticks / world.tick_rate)
      if reason and moved_between_ticks == 0 and not (in_step and was_in_step) then
        reason = excess_of(by_tick, limits)
      end
      moved_between_ticks = math.max(moved_between_ticks - 1, 0)
    elseif (by_frame.speed or 0) > 0 or (by_frame.turn_rate or 0) > 0 then
      moved_between_ticks = 2
    else
      -- It may only be waiting for the next tick, which will tell.
      suspicion, reason = reason, nil
    end
    return not reason, reason
  end
end

return checks
