--- Scores a brain's picture over a whole run: `retake audit`, `retake tune` and `t:audit` use it.
local Layers = require "retake.audit.layers"
local cuts = require "retake.audit.cuts"
local internal = require("retake.core").internal
local retake = require "retake"
local sight = require "retake.audit.sight"
local subject = require "retake.audit.subject"

--- A turn or a zoom that exceeds the motion so far by more than these degrees is a pop.
local POP_TURN, POP_ZOOM = 20, 5
local WORST_OF_A_KIND = 5

--- What each figure adds to the score. The last three tell a good camera from a passable one, so
--- that tuning has a slope to follow where nothing is plainly wrong.
local WEIGHTS = {
  inside = 1000, off_screen = 300, hidden = 100,
  pops = 1, jump_cuts = 0.5, line_crossings = 0.5, -- These are for each one in a minute.
  off_center = 10, acceleration = 0.2, turn_acceleration = 0.005,
}

---@alias retake.audit.Kind "inside"|"off_screen"|"hidden"|"pop"|"jump_cut"|"line_crossing"

---@class retake.audit.Moment One thing that went wrong, over frames in a row.
---@field kind retake.audit.Kind
---@field time number When it starts, in seconds of the run.
---@field tick integer The world's, when it starts.
---@field seconds number
---@field frames integer
---@field camera string
---@field text string
---@field severity number It ranks moments of one kind.

---@class retake.audit.Report
---@field frames integer
---@field seconds number
---@field inside number The share of frames in which the camera is in a solid or passes through one.
---@field off_screen number The share in which a subject is off screen.
---@field hidden number The share in which a subject is on screen, but behind a solid.
---@field popping number The share in which it pops.
---@field pops integer
---@field largest_step number In metres, cuts aside.
---@field cuts integer
---@field jump_cuts integer
---@field line_crossings integer
---@field off_center number The mean square of how far out the subject is, with 1 on the edge.
---@field acceleration number The root mean square, in m/s².
---@field turn_acceleration number The same in °/s².
---@field score number The weighted sum of the faults. Lower is better.
---@field worst retake.audit.Moment[] The worst few of each kind, worst first.

---@class retake.audit.Options
---@field subject? retake.Entity|retake.Group|fun(): any Who should be seen, whatever the vcam.
---@field ignore? retake.Entity[] Solids that do not count.
---@field layers? string[] The layers of the solids that count.

---@class retake.Audit
---@field brain retake.Brain
---@field moments retake.audit.Moment[] All of them, in order of time.
---@field open table<retake.audit.Kind, retake.audit.Moment> Those that the last frame was part of.
---@field layers retake.audit.Layers
---@field package options retake.audit.Options
---@field package tracker retake.audit.Tracker
---@field package sums table<string, number>
---@field package last? retake.audit.Picture
---@field package pair? retake.Entity[]
local Audit = {}
Audit.__index = Audit

---@type retake.audit.Kind[]
Audit.kinds = { "inside", "off_screen", "hidden", "pop", "jump_cut", "line_crossing" }

--- Watches every frame from now on. It is no part of the world's state.
---@param brain retake.Brain
---@param options? retake.audit.Options
---@return retake.Audit
function Audit.start(brain, options)
  local self = setmetatable({
    brain = brain, options = options or {}, tracker = sight.tracker(brain), moments = {}, open = {},
    sums = setmetatable({}, { __index = function() return 0 end }),
    layers = Layers.watch(brain.world, options and options.layers),
  }, Audit)
  internal.watch(brain.world, { frame = function(dt, ticks) self:note(dt, ticks) end })
  return self
end

---@alias retake.audit.Faults table<retake.audit.Kind, { text: string, severity: number? }?>

---@package
---@param shot retake.audit.Shot
---@param more? retake.Entity[]
---@return retake.CastOptions
function Audit:filter(shot, more)
  local ignore = { shot.mount }
  for _, list in ipairs { self.options.ignore or {}, more } do
    for _, entity in ipairs(list) do
      ignore[#ignore + 1] = entity.alive and entity or nil
    end
  end
  return { ignore = ignore, layers = self.options.layers }
end

---@package
---@param picture retake.audit.Picture
---@param move retake.audit.Move?
---@param faults retake.audit.Faults
---@return retake.Entity? solid The one that the camera is inside.
function Audit:check_solids(picture, move, faults)
  local world, eye, filter = self.brain.world, picture.output.position, self:filter(picture.shot)
  local solid = world:solid_at(eye, filter)
  local was_inside = self.open.inside ~= nil
  local hit = not solid and not was_inside and sight.passed_through(world, move, eye, filter)
  if solid or hit then
    faults.inside = { text = solid and ("inside %s"):format(solid)
      or ("through %s"):format(hit and hit.entity or "a solid") }
  end
  return solid
end

---@package
---@param picture retake.audit.Picture
---@param solid retake.Entity?
---@param faults retake.audit.Faults
function Audit:check_subjects(picture, solid, faults)
  local brain, shot, output = self.brain, picture.shot, picture.output
  local filter, farthest = self:filter(shot, shot.subjects), 0
  for _, entity in ipairs(shot.subjects) do
    local on_screen, is_seen, obstacle = false, false, solid
    for index, point in ipairs(subject.points_of(entity, shot)) do
      local edge = sight.edge_of(brain, point, output)
      farthest = index == 1 and math.max(farthest, math.min(edge, 1)) or farthest
      on_screen = on_screen or edge <= 1
      if edge <= 1 and not is_seen and (not solid or solid == entity) then
        local hit = sight.obstacle(brain.world, output.position, point, filter)
        is_seen, obstacle = not hit, hit and hit.entity
      end
    end
    if not on_screen then
      faults.off_screen = { text = ("%s is off screen"):format(entity) }
    elseif not is_seen then
      faults.hidden = { text = ("%s is behind %s"):format(entity, obstacle or "a solid") }
    end
  end
  self.sums.off_center = self.sums.off_center + farthest ^ 2
end

---@package
---@param move retake.audit.Move
---@param faults retake.audit.Faults
function Audit:check_move(move, faults)
  local sums = self.sums
  sums.largest_step = math.max(sums.largest_step, move.distance)
  sums.moves = sums.moves + 1
  sums.acceleration = sums.acceleration + move.acceleration ^ 2
  sums.turn_acceleration = sums.turn_acceleration + move.turn_acceleration ^ 2
  local far, turn = move.surprise / sight.POP_DISTANCE, move.turn_surprise / POP_TURN
  local severity = math.max(far, turn, move.zoom_surprise / POP_ZOOM)
  if severity > 1 then
    faults.pop = { severity = severity,
      text = severity == far and ("it jumps %.2f m"):format(move.distance)
        or severity == turn and ("it turns %.0f° at once"):format(move.turn_surprise)
        or ("it zooms %.0f° at once"):format(move.zoom_surprise) }
  end
end

---@package
---@param before retake.audit.Picture
---@param picture retake.audit.Picture
---@param faults retake.audit.Faults
function Audit:check_cut(before, picture, faults)
  self.sums.cuts = self.sums.cuts + 1
  local jump = cuts.jump_cut(before, picture)
  local crossing, pair = cuts.crossing(before, picture, self.brain.up:normalized(), self.pair)
  self.pair = pair
  faults.jump_cut = jump and { text = jump }
  faults.line_crossing = crossing and { text = crossing }
end

--- A blend from one subject to another has to leave the first behind.
---@package
---@param shot retake.audit.Shot
---@param chosen any
---@return boolean
function Audit:is_between_subjects(shot, chosen)
  local blend = self.brain.blend
  return not chosen and blend ~= nil and blend.from ~= nil
    and subject.shot_of(blend.from).subjects[1] ~= shot.subjects[1]
end

---@package
---@param faults retake.audit.Faults
---@param camera retake.Vcam
---@param dt number
function Audit:record(faults, camera, dt)
  for _, kind in ipairs(Audit.kinds) do
    local fault, moment = faults[kind], self.open[kind]
    if fault and not moment then
      moment = { kind = kind, time = self.sums.seconds, tick = self.brain.world.tick, seconds = 0,
        frames = 0, camera = camera.name or camera.kind, text = fault.text, severity = 0 }
      table.insert(self.moments, moment)
    end
    if fault then
      moment.frames, moment.seconds = moment.frames + 1, moment.seconds + dt
      moment.text = (fault.severity or 0) > moment.severity and fault.text or moment.text
      moment.severity = math.max(moment.severity, fault.severity or moment.seconds)
    end
    self.open[kind] = fault and moment
  end
end

---@package
---@param dt number
---@param ticks integer
function Audit:note(dt, ticks)
  local brain, sums, before = self.brain, self.sums, self.last
  sums.seconds = sums.seconds + dt
  if not brain.alive then
    return
  end
  self.layers:note()
  if not brain.live then
    return
  end
  local chosen = self.options.subject
  chosen = type(chosen) == "function" and chosen() or type(chosen) ~= "function" and chosen or nil
  local shot, faults = subject.shot_of(brain.live, chosen), {}
  local point = shot.subjects[1] and subject.points_of(shot.subjects[1], shot)[1]
  ---@type retake.audit.Picture
  local picture = { output = brain.output, shot = shot, point = point }
  if before and point and before.shot.subjects[1] == shot.subjects[1] then
    picture.velocity = ticks > 0 and dt > 0 and (point - before.point) / dt or before.velocity
  end
  local move = self.tracker:follow(picture.output, dt, ticks)
  self.last, sums.frames = picture, sums.frames + 1

  -- Nothing shows under a full fade, which is how a game hides what it must.
  if brain.world:fade() < 1 then
    local solid = self:check_solids(picture, move, faults)
    if not self:is_between_subjects(shot, chosen) then
      self:check_subjects(picture, solid, faults)
    end
    if move then
      self:check_move(move, faults)
    elseif before and brain.jumped and before.shot.vcam ~= shot.vcam then
      self:check_cut(before, picture, faults)
    end
  end
  self:record(faults, shot.vcam, dt)
end

--- The worst few moments of each kind, with the kinds in order of how bad they are.
---@return retake.audit.Moment[]
function Audit:worst()
  local by_kind, worst = {}, {}
  for _, moment in ipairs(self.moments) do
    by_kind[moment.kind] = by_kind[moment.kind] or {}
    table.insert(by_kind[moment.kind], moment)
  end
  for _, kind in ipairs(Audit.kinds) do
    local moments = by_kind[kind] or {}
    table.sort(moments, function(a, b)
      return a.severity > b.severity or a.severity == b.severity and a.time < b.time
    end)
    table.move(moments, 1, math.min(#moments, WORST_OF_A_KIND), #worst + 1, worst)
  end
  return worst
end

--- The figures so far.
---@return retake.audit.Report
function Audit:report()
  local sums, frames, counts = self.sums, {}, {}
  for _, kind in ipairs(Audit.kinds) do
    frames[kind], counts[kind] = 0, 0
  end
  for _, moment in ipairs(self.moments) do
    frames[moment.kind] = frames[moment.kind] + moment.frames
    counts[moment.kind] = counts[moment.kind] + 1
  end
  local total, moves = math.max(sums.frames, 1), math.max(sums.moves, 1)
  local report = {
    frames = sums.frames, seconds = sums.seconds, worst = self:worst(),
    inside = frames.inside / total, off_screen = frames.off_screen / total,
    hidden = frames.hidden / total, popping = frames.pop / total, pops = counts.pop,
    largest_step = sums.largest_step, cuts = sums.cuts, jump_cuts = frames.jump_cut,
    line_crossings = frames.line_crossing, off_center = sums.off_center / total,
    acceleration = math.sqrt(sums.acceleration / moves),
    turn_acceleration = math.sqrt(sums.turn_acceleration / moves), score = 0,
  }
  -- In a fixed order, so that the sum has the same bits on every run.
  for figure, weight in retake.pairs(WEIGHTS) do
    local is_count = math.type(report[figure]) == "integer"
    local value = is_count and report[figure] * 60 / math.max(sums.seconds, 1) or report[figure]
    report.score = report.score + weight * value
  end
  return report
end

return Audit
