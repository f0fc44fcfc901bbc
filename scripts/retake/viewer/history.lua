--- What the cameras and sequencers did on each tick, for trails, the timeline and the plot.
local cameras = require "retake.viewer.cameras"

---@class retake.viewer.Shot One brain on one tick.
---@field position retake.Vec3
---@field rotation retake.Quat
---@field output retake.viewer.Camera
---@field live? string
---@field blending boolean
---@field jumped boolean By a cut or a warp.
---@field speed number Metres a second.
---@field turn_rate number Degrees a second.

---@class retake.viewer.Playhead
---@field sequence retake.Sequence
---@field time number

---@class retake.viewer.History All by name, and then by tick.
---@field shots table<string, table<integer, retake.viewer.Shot>> Of brains.
---@field places table<string, table<integer, retake.Vec3>> Of vcams.
---@field playheads table<string, table<integer, retake.viewer.Playhead>>
---@field faults table<integer, table<retake.audit.Kind, retake.audit.Moment>> Only by tick.
---@field main? string The oldest brain's name.
local History = {}
History.__index = History

---@return retake.viewer.History
function History.new()
  return setmetatable({ shots = {}, places = {}, playheads = {}, faults = {} }, History)
end

---@param lanes table<string, table>
---@param object any
---@return table
local function lane_of(lanes, object)
  local name = cameras.name_of(object)
  lanes[name] = lanes[name] or {}
  return lanes[name]
end

---@param brain retake.Brain
---@param before? retake.viewer.Shot
---@param seconds number Since then.
---@return retake.viewer.Shot
local function shot_of(brain, before, seconds)
  local output, live, jumped = brain.output, brain.live, brain.jumped
  local position, rotation = output.position, output.rotation
  before = not jumped and before and before.live and before or nil
  return {
    position = position, rotation = rotation, output = output, jumped = jumped,
    live = live and cameras.name_of(live), blending = brain.blend ~= nil,
    speed = before and position:distance(before.position) / seconds or 0,
    turn_rate = before and rotation:angle_to(before.rotation) / seconds or 0,
  }
end

--- Call it after each frame.
---@param world retake.World
---@param from integer The tick at which the frame began.
function History:note(world, from)
  local last = world.tick
  local first = math.min(from + 1, last)
  for _, lanes in ipairs { self.shots, self.places, self.playheads } do
    for _, lane in pairs(lanes) do
      table.move({}, first, last, first, lane)
    end
  end
  ---@param lane table
  ---@param value any
  local function fill(lane, value)
    for tick = first, last do
      lane[tick] = value
    end
  end
  for _, brain in ipairs(world:objects "brain") do
    local lane = lane_of(self.shots, brain)
    fill(lane, shot_of(brain, lane[first - 1], (last - first + 1) / world.tick_rate))
    self.main = self.main or cameras.name_of(brain)
  end
  for _, vcam in ipairs(cameras.vcams(world)) do
    fill(lane_of(self.places, vcam), vcam.state.position)
  end
  for _, sequencer in ipairs(world:objects "sequencer") do
    if sequencer.status ~= "stopped" then
      local playhead = { sequence = sequencer.sequence, time = sequencer.time }
      fill(lane_of(self.playheads, sequencer), playhead)
    end
  end
end

--- Keeps what an audit has found in a frame. A tick with several frames has the faults of all.
---@param audit retake.Audit?
---@param from integer The tick at which the frame began.
---@param last integer
function History:note_faults(audit, from, last)
  table.move({}, from + 1, last, from + 1, self.faults)
  local has_picture = audit and audit.brain.alive and audit.brain.live
  for kind, moment in pairs(audit and has_picture and audit.open or {}) do
    self.faults[last] = self.faults[last] or {}
    self.faults[last][kind] = moment
  end
end

--- A brain's path, broken where it jumped.
---@param name string
---@param first integer
---@param last integer
---@return retake.viewer.Point[]
function History:path(name, first, last)
  local points, shots = {}, self.shots[name] or {}
  for tick = first, last do
    local shot = shots[tick]
    if not shot or not shot.live or shot.jumped then
      points[#points + 1] = false
    end
    points[#points + 1] = shot and shot.live and shot.position or nil
  end
  return points
end

return History
