--- Checks of what a brain shows. Each makes a function for `t:always` or `t:eventually`.
local check_options = require "retake.options"
local internal = require("retake.core").internal
local retake = require "retake"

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

--- No solid, but the subject's own, is between the camera and the subject: the centre of an
--- entity's shape, or its origin plus `offset`.
---@param brain retake.Brain
---@param subject retake.Subject
---@param options? { offset?: retake.Vector, radius?: number, ignore?: retake.Entity[] }
---@return retake.Check
function checks.unoccluded(_, brain, subject, options)
  check_brain("t:unoccluded", brain)
  options = check_options("t:unoccluded", options,
    { offset = "any", radius = "number", ignore = "table" })
  -- The ray stops short, so that the ground which the subject stands on does not hide it.
  local shortfall = 0.001 + (options.radius or 0)
  return function()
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
    local eye = brain.output.position
    local distance = eye:distance(point) - shortfall
    local cast = { radius = options.radius, ignore = ignore }
    local hit = distance > 0 and brain.world:raycast(eye, point - eye, distance, cast)
    return not hit, hit and ("expected %s unoccluded, got %s in the way, %.3f m from the camera")
      :format(object or point, hit.entity or "a solid", hit.distance) or nil
  end
end

--- The camera is inside no solid, nor within `radius` of one.
---@param brain retake.Brain
---@param options? number|{ radius?: number }
---@return retake.Check
function checks.clear_of_solids(_, brain, options)
  check_brain("t:clear_of_solids", brain)
  local radius = check_options("t:clear_of_solids", options, { radius = "number" }, "radius").radius
  return function()
    local eye = brain.output.position
    for _, entity in ipairs(brain.world:overlap(eye, radius or 0)) do
      if entity.solid then
        return false, ("expected the camera clear of solids, got it at %s, %s %s"):format(
          eye, radius and ("within %g m of"):format(radius) or "inside", entity)
      end
    end
    return true
  end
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

--- The camera keeps within limits of acceleration, turn rate and speed. Cuts, warps and seeks are
--- excused. A camera that moves only on ticks is measured from tick to tick.
---@param brain retake.Brain
---@param options? { max_acceleration?: number, max_turn_rate?: number, max_speed?: number }
---@return retake.Check
function checks.smooth(_, brain, options)
  check_brain("t:smooth", brain)
  local limits = check_options("t:smooth", options,
    { max_acceleration = "number", max_turn_rate = "number", max_speed = "number" })
  if not next(limits) then
    limits = { max_acceleration = 100, max_turn_rate = 720 }
  end
  local world = brain.world
  local by_frame, by_tick, last_tick, suspicion
  local moved_between_ticks = 0 -- How many of the coming ticks are too close to such a move.
  local in_step = true -- Whether the last frame was a whole number of ticks.
  return function(dt, ticks)
    dt, ticks = dt or (1 / world.tick_rate), ticks or 1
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
