--- An object's options, as its field tables list them.
local cameras = require "retake.viewer.cameras"
local internal = require("retake.core").internal
local retake = require "retake"
local values = require "retake.viewer.edit.values"

local settings = {}

---@class retake.viewer.Setting One field of a vcam, its lens or one of its components.
---@field path any[] The keys that lead to it from the vcam.
---@field field retake.Field

---@class retake.viewer.Group
---@field title string
---@field path any[]
---@field settings retake.viewer.Setting[]

---@param object any
---@param path any[]
---@return any holder
---@return any key
local function locate(object, path)
  for step = 1, #path - 1 do
    object = object[path[step]]
  end
  return object, path[#path]
end

---@param object any
---@param path any[]
---@return any
function settings.read(object, path)
  local holder, key = locate(object, path)
  return holder[key]
end

---@param object any
---@param path any[]
---@param value any
function settings.write(object, path, value)
  local holder, key = locate(object, path)
  holder[key] = value
end

--- Runs `body` while the vcam has its own settings, and not those that a track is giving it. What
--- `body` writes is what the vcam goes back to when the track ends.
---@generic T
---@param vcam retake.Vcam
---@param body fun(): T?
---@return T
function settings.beneath_tracks(vcam, body)
  internal.swap_originals(vcam)
  local _ <close> = setmetatable({}, { __close = function() internal.swap_originals(vcam) end })
  return body()
end

---@param groups retake.viewer.Group[]
---@param title string
---@param path any[]
---@param fields retake.Field[]
---@param skipped table<string, any>
local function add_group(groups, title, path, fields, skipped)
  local group = { title = title, path = path, settings = {} }
  groups[#groups + 1] = group
  for _, field in ipairs(fields) do
    local inner = values.extended(path, field.name)
    if field.option and field.writable and not skipped[field.name] then
      if field.fields then
        add_group(groups, field.name, inner, field.fields, {})
      else
        table.insert(group.settings, { path = inner, field = field })
      end
    end
  end
end

--- Of a lens's `fov` and `focal_length`, one only follows from the other.
---@param object any
---@param path any[]
---@return boolean
function settings.is_derived(object, path)
  return path[1] == "lens" and path[2] == (object.lens.physical and "fov" or "focal_length")
end

--- The options of any object but a vcam.
---@param object any
---@return retake.viewer.Group[]
function settings.of_object(object)
  local groups = {}
  add_group(groups, object.kind, {}, retake.fields(object), {})
  return groups
end

---@param vcam retake.Vcam
---@return retake.viewer.Group[]
function settings.of_vcam(vcam)
  local groups = {}
  -- Where a body, an aim or children decide the place, it is a result and not a setting.
  local is_manager = vcam.kind ~= "vcam"
  add_group(groups, vcam.kind, {}, retake.fields(vcam), {
    name = true, body = true, aim = true, noise = true,
    position = is_manager or vcam.body, rotation = is_manager or vcam.aim,
  })
  for _, each in ipairs(cameras.components(vcam)) do
    local component = each.component
    add_group(groups, component.kind, each.path, retake.fields(component), { name = true })
  end
  return groups
end

return settings
