--- Between the world and the space in which a sequence's places are written.
local retake = require "retake"

local vec3 = retake.vec3

local space = {}

---@param entity retake.Entity
---@param point retake.Vec3 In the entity's space.
---@return retake.Vec3
function space.from_entity(entity, point)
  local m = entity:matrix()
  return vec3(m[1], m[2], m[3]) * point.x + vec3(m[5], m[6], m[7]) * point.y
    + vec3(m[9], m[10], m[11]) * point.z + vec3(m[13], m[14], m[15])
end

---@param sequencer retake.Sequencer? With none, the space is the world's.
---@param point retake.Vec3
---@return retake.Vec3
function space.to_world(sequencer, point)
  if not sequencer then
    return point
  end
  point = sequencer.origin_position + sequencer.origin_rotation * point
  local origin = sequencer.origin
  if origin and sequencer.use_origin_scale then
    return space.from_entity(origin, point)
  end
  return origin and origin.render_position + origin.render_rotation * point or point
end

--- Gives the inverse of `to_world`, which outlives the sequencer's world.
---@param sequencer retake.Sequencer?
---@return fun(point: retake.Vec3): retake.Vec3
function space.from_world(sequencer)
  local zero = space.to_world(sequencer, vec3(0, 0, 0))
  local x = space.to_world(sequencer, vec3(1, 0, 0)) - zero
  local y = space.to_world(sequencer, vec3(0, 1, 0)) - zero
  local z = space.to_world(sequencer, vec3(0, 0, 1)) - zero
  local volume = x:dot(y:cross(z))
  return function(point)
    local way = point - zero
    return vec3(way:dot(y:cross(z)), way:dot(z:cross(x)), way:dot(x:cross(y))) / volume
  end
end

---@param sequencer retake.Sequencer
---@return retake.Quat
function space.rotation(sequencer)
  local origin = sequencer.origin
  return origin and origin.render_rotation * sequencer.origin_rotation or sequencer.origin_rotation
end

--- A section that plays a sub-sequence.
---@class retake.viewer.Nested
---@field sequence retake.Sequence The one that has the section.
---@field track integer
---@field section integer
---@field info table Its entry in `sequence.tracks`.

--- Describing a sequence makes many tables, and the viewer asks on every frame.
---@type table<retake.Sequence, retake.viewer.Nested[]>
local nested_in = setmetatable({}, { __mode = "k" })

---@param sequence retake.Sequence
---@return retake.viewer.Nested[]
local function sub_sequences(sequence)
  if not nested_in[sequence] then
    nested_in[sequence] = {}
    for track, described in ipairs(sequence.tracks) do
      for index, info in ipairs(described.sections) do
        if info.sequence then
          table.insert(nested_in[sequence],
            { sequence = sequence, track = track, section = index, info = info })
        end
      end
    end
  end
  return nested_in[sequence]
end

--- The sub-sequence sections that lead from one sequence down to another, or nil.
---@param sequence retake.Sequence
---@param wanted retake.Sequence
---@return retake.viewer.Nested[]?
function space.nesting(sequence, wanted)
  if sequence == wanted then
    return {}
  end
  for _, nested in ipairs(sub_sequences(sequence)) do
    local steps = space.nesting(nested.info.sequence, wanted)
    if steps then
      table.insert(steps, 1, nested)
      return steps
    end
  end
end

--- The sequencer that plays a sequence, alone or inside another. One that is running comes first.
---@param world retake.World
---@param sequence retake.Sequence
---@return retake.Sequencer?
function space.player_of(world, sequence)
  local stopped
  for _, sequencer in ipairs(world:objects "sequencer") do
    if space.nesting(sequencer.sequence, sequence) then
      if sequencer.status ~= "stopped" then
        return sequencer
      end
      stopped = stopped or sequencer
    end
  end
  return stopped
end

return space
