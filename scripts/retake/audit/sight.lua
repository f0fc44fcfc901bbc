--- What a camera can see, and whether it is in a solid. The audit and the scenario checks share it.
local retake = require "retake"

local sight = {}

--- A move that differs from the camera's motion so far by more than this many metres is a pop.
sight.POP_DISTANCE = 0.5

--- The ray stops this short, so that the ground which a subject stands on does not hide it.
local SHORTFALL = 0.001

---@param brain retake.Brain
---@param point retake.Vec3
---@param output retake.CameraState
---@return number edge How far out it is: 0 in the middle, 1 on the edge, and infinite out of depth.
function sight.edge_of(brain, point, output)
  local x, y, depth = brain:project(point)
  if depth < output.near or depth > output.far then
    return math.huge
  end
  return 2 * math.max(math.abs(x), math.abs(y))
end

--- The first solid between the eye and the point. A ray misses a box that it starts in, so the
--- caller asks `world:solid_at` about the eye.
---@param world retake.World
---@param eye retake.Vec3
---@param point retake.Vec3
---@param cast retake.CastOptions
---@return retake.Hit?
function sight.obstacle(world, eye, point, cast)
  local distance = eye:distance(point) - SHORTFALL - (cast.radius or 0)
  return distance > 0 and world:raycast(eye, point - eye, distance, cast) or nil
end

---@class retake.audit.Move What a camera did since it last moved.
---@field from retake.Vec3
---@field distance number In metres.
---@field surprise number How much further it went than its speed so far would have taken it.
---@field turn_surprise number The same for its rotation, in degrees.
---@field zoom_surprise number The same for its field of view, in degrees.
---@field acceleration number In m/s².
---@field turn_acceleration number In °/s².

--- Follows a brain's picture from frame to frame. Cuts, warps and seeks are not moves.
---@class retake.audit.Tracker
---@field package brain retake.Brain
---@field package output? retake.CameraState
---@field package tick? integer
---@field package waited number Seconds since it last moved.
---@field package rates? { velocity: retake.Vec3, turn: number, zoom: number }
local Tracker = {}
Tracker.__index = Tracker

---@param brain retake.Brain
---@return retake.audit.Tracker
function sight.tracker(brain)
  return setmetatable({ brain = brain, waited = 0 }, Tracker)
end

--- Call it after each frame.
---@param output retake.CameraState
---@param dt number
---@param ticks integer
---@return retake.audit.Move? move Nil if it jumped on purpose, or waits for the next tick.
function Tracker:follow(output, dt, ticks)
  local before, tick = self.output, self.brain.world.tick
  local was_sought = self.tick and tick ~= self.tick + ticks
  self.output, self.tick, self.waited = output, tick, self.waited + dt
  if not before or self.brain.jumped or was_sought or dt == 0 then
    self.rates, self.waited = nil, 0
    return nil
  elseif ticks == 0 and output.position == before.position
    and output.rotation == before.rotation then
    return nil
  end
  local seconds, travel = self.waited, output.position - before.position
  local rates = {
    velocity = travel / seconds,
    turn = output.rotation:angle_to(before.rotation) / seconds,
    zoom = math.abs(output.fov - before.fov) / seconds,
  }
  local old = self.rates or rates
  self.rates, self.waited = rates, 0
  return {
    from = before.position, distance = travel:length(),
    surprise = (rates.velocity:length() - old.velocity:length()) * seconds,
    turn_surprise = (rates.turn - old.turn) * seconds,
    zoom_surprise = (rates.zoom - old.zoom) * seconds,
    acceleration = rates.velocity:distance(old.velocity) / seconds,
    turn_acceleration = math.abs(rates.turn - old.turn) / seconds,
  }
end

--- The solid that a camera flew through between two frames. One that it popped past does not count.
---@param world retake.World
---@param move retake.audit.Move?
---@param eye retake.Vec3
---@param filter retake.CastOptions
---@return retake.Hit?
function sight.passed_through(world, move, eye, filter)
  if move and move.distance > 0 and move.surprise <= sight.POP_DISTANCE then
    return world:raycast(move.from, eye - move.from, move.distance, filter)
  end
  return nil
end

--- A point in an entity's own space, as it is drawn.
---@param entity retake.Entity
---@param point retake.Vec3
---@return retake.Vec3
function sight.point_on(entity, point)
  return entity.render_position + entity.render_rotation * (retake.vec3(point) * entity.scale)
end

return sight
