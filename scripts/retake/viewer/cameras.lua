--- A world's cameras as the viewer knows them, and cameras of the viewer's own.
local retake = require "retake"

local cameras = {}

local FOV = 35
local MOST_VCAMS = 64

--- The oldest vcams: with thousands, no more could be told apart.
---@param world retake.World
---@return any[]
function cameras.vcams(world)
  return table.move(world:objects "vcam", 1, MOST_VCAMS, 1, {})
end

---@type table<any, { given: string?, name: string }>
local names = setmetatable({}, { __mode = "k" })

--- What to call an object, which is the same after a reload. One that has no name, or the name of
--- an older one, is numbered among its like, so that a new vcam with a name renumbers none.
---@param object any
---@return string
function cameras.name_of(object)
  if not names[object] or names[object].given ~= object.name then
    local counts = {}
    for _, each in ipairs(object.world:objects(object.kind)) do
      local given = each.name
      local count = (counts[given or ""] or 0) + 1
      counts[given or ""] = count
      names[each] = names[each] and names[each].given == given and names[each] or {
        given = given,
        name = not given and ("%s %d"):format(object.kind, count)
          or count > 1 and ("%s (%d)"):format(given, count) or given,
      }
    end
  end
  return names[object].name
end

---@param world retake.World
---@param name string As `name_of` gives it.
---@return any vcam
function cameras.named(world, name)
  for _, vcam in ipairs(cameras.vcams(world)) do
    if cameras.name_of(vcam) == name then
      return vcam
    end
  end
end

--- A brain's picture; nil if there is no brain, or it has never had a camera to show.
---@param brain retake.Brain?
---@return retake.viewer.Camera?
function cameras.shown_by(brain)
  if brain and (brain.live or brain.output.position ~= retake.vec3()) then
    return brain.output --[[@as retake.viewer.Camera]]
  end
end

--- A vcam's body, aim, noise and extensions, each with the keys that lead to it.
---@param vcam retake.Vcam
---@return { component: any, path: any[] }[]
function cameras.components(vcam)
  local found = {}
  for _, slot in ipairs { "body", "aim", "noise" } do
    found[#found + 1] = vcam[slot] and { component = vcam[slot], path = { slot } }
  end
  for index, extension in ipairs(vcam.extensions) do
    found[#found + 1] = { component = extension, path = { "extensions", index } }
  end
  return found
end

---@type table<string, table<string, true>>
local properties_by_kind = {}

--- The value of a property that the object may not have.
---@param object any
---@param name string
---@return any
function cameras.optional(object, name)
  local properties = properties_by_kind[object.kind]
  if not properties then
    properties = {}
    for _, field in ipairs(retake.fields(object)) do
      properties[field.name] = true
    end
    properties_by_kind[object.kind] = properties
  end
  return properties[name] and object[name]
end

---@param subject retake.Vec3
---@param distance number
---@param yaw number The direction of view, as is the pitch.
---@param pitch number
---@return retake.viewer.Camera
function cameras.orbit(subject, distance, yaw, pitch)
  local y_axis, x_axis = retake.vec3(0, 1, 0), retake.vec3(1, 0, 0)
  local rotation = retake.quat.axis_angle(y_axis, yaw + 180) * retake.quat.axis_angle(x_axis, pitch)
  return {
    position = subject + rotation * retake.vec3(0, 0, distance), rotation = rotation,
    subject = subject, projection = "perspective", fov = FOV, ortho_size = distance,
    near = distance / 100, far = distance * 200,
  }
end

--- By world: the sphere that the viewer's own camera holds in view.
---@type table<any, { center: retake.Vec3, radius: number }>
local framed = setmetatable({}, { __mode = "k" })

--- A three-quarter view of all that is visible, whatever its units. It moves only when something
--- would leave the picture, so it does not breathe with an animation.
---@param stage retake.viewer.Stage
---@param aspect number
---@return retake.viewer.Camera
function cameras.framing(stage, aspect)
  local low, high = stage.low or retake.vec3(-1, 0, -1), stage.high or retake.vec3(1, 2, 1)
  local center, radius = low:lerp(high, 0.5), math.max(low:distance(high) / 2, 1e-3)
  local held = framed[stage.world] or { center = center, radius = 1.1 * radius }
  held.radius = math.max(held.radius, radius)
  local gap, slack = held.center:distance(center), held.radius - radius
  if gap > slack then
    held.center = center:lerp(held.center, slack / gap)
  end
  framed[stage.world] = stage.low and held
  local half_angle = math.atan(math.tan(math.rad(FOV / 2)) * math.min(1, aspect))
  return cameras.orbit(held.center, held.radius / math.sin(half_angle), -150, -14)
end

--- How far away what a camera is showing lies.
---@param camera retake.viewer.Camera
---@param low retake.Vec3? The bounds of all that is visible.
---@param high retake.Vec3?
---@return number
function cameras.focus(camera, low, high)
  local size = low and high and low:distance(high) or 10
  local subject = camera.subject or low and high and low:lerp(high, 0.5) or camera.position
  return math.max(camera.position:distance(subject), math.min(size / 2, 4))
end

return cameras
