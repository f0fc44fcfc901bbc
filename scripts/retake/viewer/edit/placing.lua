--- The settings that put a vcam at a place, which depend on its body.
local retake = require "retake"
local values = require "retake.viewer.edit.values"

local vec3 = retake.vec3

local placing = {}

---@alias retake.viewer.Placer fun(point: retake.Vec3): retake.viewer.Revision[]

---@param target any An entity, a group or a vcam.
---@return retake.Vec3
---@return retake.Quat
local function place_of(target)
  if target.kind == "entity" then
    return target.world_position, target.world_rotation
  elseif target.kind == "group" then
    return target.position, target.rotation
  end
  return target.state.position, target.state.rotation * retake.quat(0, 1, 0, 0)
end

---@param rotation retake.Quat
---@param binding string
---@return retake.Quat
local function bound_axes(rotation, binding)
  local yaw, pitch = rotation:angles()
  if binding == "world" then
    return retake.quat(0, 0, 0, 1)
  elseif binding == "full" then
    return rotation
  end
  return retake.quat { yaw = yaw, pitch = binding == "no_roll" and pitch or 0 }
end

--- By the kind of body. Each reads what it needs at once, since a replay replaces the world.
---@type table<string, fun(vcam: any, body: any): retake.viewer.Placer?>
local placers = {}

placers["body.follow"] = function(vcam, body)
  if not vcam.follow or body.binding == "lazy" or body.binding == "on_assign" then
    return nil
  end
  local start, offset = vcam.position, body.offset
  local to_axes = bound_axes(select(2, place_of(vcam.follow)), body.binding):inverse()
  return function(point)
    local moved = offset + to_axes * (point - start)
    return { { path = { "body", "offset" }, value = values.point(moved, offset) } }
  end
end

placers["body.orbit"] = function(vcam, body)
  if not vcam.follow then
    return nil
  end
  local position, rotation = place_of(vcam.follow)
  local pivot = position + rotation * body.offset
  local heading = body.turns_with_target and rotation:angles() or 0
  return function(point)
    local yaw, pitch = retake.quat.look(pivot - point):angles()
    return {
      { path = { "body", "yaw" }, value = values.round((yaw - heading + 180) % 360 - 180, 2) },
      { path = { "body", "pitch" }, value = values.round(pitch, 2) },
      { path = { "body", "radius" }, value = values.round(pivot:distance(point)) },
    }
  end
end

placers["body.dolly"] = function(_, body)
  local spline = body.spline
  return not body.auto and function(point)
    return { { path = { "body", "progress" }, value = values.round(spline:nearest(point), 4) } }
  end or nil
end

--- Gives a function from a point to the settings that put the vcam there, or else the reason.
---@param vcam retake.Vcam
---@return retake.viewer.Placer?
---@return string? reason
function placing.placer(vcam)
  local body, start = vcam.body --[[@as any]], vcam.position
  if vcam.kind ~= "vcam" then
    return nil, "its children place it"
  elseif not body then
    return function(point)
      return { { path = { "position" }, value = values.point(point, start) } }
    end
  end
  local placer = placers[body.kind] and placers[body.kind](vcam, body)
  return placer, not placer and ("its %s places it"):format(body.kind) or nil
end

--- The settings that give a vcam a camera's place, and its direction too unless something aims it.
---@param vcam retake.Vcam
---@param camera retake.viewer.Camera
---@return retake.viewer.Revision[]?
---@return string? reason
function placing.at_camera(vcam, camera)
  local placer, reason = placing.placer(vcam)
  local revisions = placer and placer(camera.position)
  local body = vcam.body --[[@as any]]
  if revisions and not vcam.aim and not (body and body.kind == "body.orbit") then
    local angles = values.camera_angles(camera.rotation, 2)
    table.insert(revisions, { path = { "rotation" }, value = angles })
  end
  return revisions, reason
end

--- The options of a vcam that shows what a camera does. It waits for a shot or a script to call
--- on it, unless the world has no other.
---@param world retake.World
---@param camera retake.viewer.Camera
---@return table
function placing.new_vcam(world, camera)
  local number = 1
  while world:find("camera_" .. number) do
    number = number + 1
  end
  local options = {
    name = "camera_" .. number, position = values.point(camera.position, vec3()),
    rotation = values.shaped(nil, values.camera_angles(camera.rotation, 2)),
    lens = { fov = values.round(camera.fov, 2) },
  }
  if world:objects("vcam")[1] then
    options.enabled = false
  end
  return options
end

return placing
