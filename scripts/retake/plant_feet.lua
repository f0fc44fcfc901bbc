--- `retake.plant_feet`: keeps a humanoid's feet on uneven ground. Copy it and change it freely.
---
--- Clips are made for a level floor at the entity's height. On each tick this finds the real ground
--- under each foot, raises or lowers the foot by the difference, and sinks the hips as far as the
--- lower foot needs.
local check_options = require "retake.options"
local retake = require "retake"

local UP = retake.vec3(0, 1, 0)

--- The shortest turn from straight up to a surface's normal.
---@param normal retake.Vec3
---@return retake.Quat
local function tilt_to(normal)
  return retake.quat.axis_angle(UP:cross(normal), math.deg(math.acos(math.min(normal.y, 1))))
end

---@class retake.PlantFeetOptions
---@field reach? number How far above and below the entity to look for ground (0.5 m).
---@field damping? number Seconds for a foot to settle on a new height (0.15).

--- With a controller, one of its layers must have `ik = true`.
---@param animator retake.Animator
---@param options? retake.PlantFeetOptions
---@return retake.Connection connection Disconnect it, and let go of both feet, to stop.
return function(animator, options)
  options = check_options("plant_feet", options, { reach = "number", damping = "number" })
  local reach, damping = options.reach or 0.5, options.damping or 0.15
  local entity, world = animator.entity, animator.world
  local avatar = assert(assert(entity.model).avatar, "plant_feet: the model has no avatar")

  -- In `data`, so that it rewinds. Heights are in the world: a step up does not jolt the feet.
  entity.data.planted = {}

  ---@param foot string
  ---@return number rise From the level floor to the ground under the foot.
  local function plant(foot)
    local planted, floor = entity.data.planted, entity.world_position.y
    local position, rotation = entity:node(assert(avatar:bone(foot)))
    local above = retake.vec3(position.x, floor + reach, position.z)
    local hit = world:raycast(above, -UP, 2 * reach, { ignore = entity })
    local ground = hit and hit.position.y or floor
    local height = retake.damp(planted[foot] or ground, ground, damping, 1 / world.tick_rate)
    planted[foot] = math.max(floor - reach, math.min(height, floor + reach))
    animator:set_ik(foot, {
      position = position + UP * (planted[foot] - floor),
      rotation = hit and tilt_to(hit.normal) * rotation or rotation,
    })
    return planted[foot] - floor
  end

  return animator:on("ik", function()
    local lowest = math.min(plant "left_foot", plant "right_foot", 0)
    animator:set_body_offset { 0, lowest, 0 }
  end)
end
