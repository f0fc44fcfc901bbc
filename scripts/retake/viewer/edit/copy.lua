--- A vcam as the Lua that builds it again. What cannot be written out raises an error, because a
--- copy that loads and films differently is worse than none.
local Definitions = require "retake.viewer.edit.definitions"
local function_text = require "retake.viewer.edit.function_text"
local literal = require "retake.viewer.source.literal"
local retake = require "retake"
local settings = require "retake.viewer.edit.settings"
local values = require "retake.viewer.edit.values"

local copy = {}

--- Nearer to the vertical than this, yaw and roll lose their precision.
local STEEPEST_PITCH = 80

---@param entity retake.Entity
---@return boolean
local function is_socket(entity)
  local parent = entity.parent
  if not (parent and parent.model and entity.name) then
    return false
  end
  local count = #parent:children()
  local has_node, socket = pcall(parent.socket, parent, entity.name)
  if #parent:children() > count then
    socket:destroy()
  end
  return has_node and socket == entity
end

--- An expression that finds this very object, even if an older one has its name.
---@param object any
---@return string
function copy.reference(object)
  local world, name = object.world, object.name
  local parent = object.kind == "entity" and object.parent
  if parent and is_socket(object) then
    return ("%s:socket %s"):format(copy.reference(parent), literal.of(name))
  end
  for _, path in ipairs { name, name and parent and parent.name and parent.name .. "/" .. name } do
    if path and world:find(path) == object then
      return "world:find " .. literal.of(path)
    end
  end
  for index, each in ipairs(world:objects(object.kind)) do
    if each == object then
      return ("world:objects(%q)[%d]"):format(object.kind, index)
    end
  end
  error(("its %s no longer exists"):format(object.kind), 0)
end

--- The call that the copy will be pasted over.
---@type retake.viewer.Definition?
local destination

local written

--- A group that a rig made goes when the rig's call is replaced, so it is written out too.
---@param group any
---@return string
local function group_text(group)
  local definition = Definitions.of(group)
  local options = definition and values.copy(definition.current)
  if options and #(options.members or options) == #group.members then
    options.name, options.center, options.rotation = group.name, group.center, group.rotation
    local call = "world:group " .. literal.of(options, written)
    return group.name and copy.reference(group) .. " or " .. call or call
  end
  return copy.reference(group)
end

--- Writes what is no plain value.
---@param value any
---@return string
function written(value)
  if type(value) == "function" then
    return function_text(value, destination)
  end
  local is_object, world = pcall(function() return value.world end)
  local definition = Definitions.of(value)
  if is_object and world then
    return value.kind == "group" and group_text(value) or copy.reference(value)
  elseif definition then
    return ("retake.%s %s"):format(definition.maker, literal.of(definition.current or {}, written))
  end
  error(("its %s was not made from a table in the script"):format(getmetatable(value)), 0)
end

---@param vcam retake.Vcam
---@param setting retake.viewer.Setting
---@param value any
---@return string
local function setting_text(vcam, setting, value)
  local kind = setting.field.type
  if type(value) ~= "userdata" then
    return literal.of(value, written)
  elseif kind == "vec2" then
    return literal.of { value.x, value.y }
  elseif getmetatable(value) == "vec3" then
    return literal.of { value:unpack() }
  elseif kind == "quat" then
    local angles = values.camera_angles(value, 4)
    local is_steep = math.abs(angles.pitch) > STEEPEST_PITCH
    return literal.of(is_steep and value or values.shaped(nil, angles))
  elseif kind == "object" or Definitions.of(value) then
    return written(value)
  end
  -- A noise profile or a polygon is made from its shorthand, and cannot be read back.
  local shorthand = Definitions.at(vcam, setting.path)
  return literal.of(shorthand or setting.field.name == "profile" and value.name or value, written)
end

---@param setting retake.viewer.Setting
---@param value any
---@return boolean
local function is_default(setting, value)
  local default = setting.field.default
  if setting.field.type == "damping" and type(value) == "number" then
    return default == retake.vec3(value, value, value)
  end
  return value == nil or value == default
end

--- The settings that differ from their defaults, with those of the structs inside.
---@param vcam retake.Vcam
---@param groups retake.viewer.Group[]
---@param group retake.viewer.Group
---@return string[]
local function options_of(vcam, groups, group)
  local options = {}
  for _, setting in ipairs(group.settings) do
    local name, value = setting.field.name, settings.read(vcam, setting.path)
    if not is_default(setting, value) and not settings.is_derived(vcam, setting.path) then
      options[#options + 1] = literal.field(name, setting_text(vcam, setting, value))
    end
  end
  for _, other in ipairs(groups) do
    local is_inside = literal.path(other.path) == literal.path(group.path) .. "." .. other.title
    local nested = is_inside and options_of(vcam, groups, other) or {}
    if #nested > 0 then
      options[#options + 1] = literal.field(other.title, literal.braces(nested))
    end
  end
  return options
end

---@param vcam retake.Vcam
---@param groups retake.viewer.Group[]
---@param group retake.viewer.Group
---@return string
local function component_text(vcam, groups, group)
  local options = options_of(vcam, groups, group)
  if group.title:find "%.custom$" then
    local data = Definitions.at(vcam, values.extended(group.path, "data"))
      or settings.read(vcam, group.path).data
    options[#options + 1] = next(data) and literal.field("data", literal.of(data, written)) or nil
  end
  return ("retake.%s %s"):format(group.title, literal.braces(options))
end

local vcam_text

--- Only the script's options tell the holds, blends and states of a manager's children.
---@param manager any
---@param fields string[]
local function add_children(manager, fields)
  local definition, count = Definitions.of(manager), 0
  local options = definition and definition.current or {}
  ---@param child any
  local function inline(child)
    count = count + 1
    return (vcam_text(child):gsub("\n", "\n  "))
  end
  local listed = table.move(options, 1, #options, 1, {})
  for _, key in ipairs { "children", "shots", "states" } do
    local children = options[key] or key == "children" and listed[1] and listed
    fields[#fields + 1] = children and literal.field(key, literal.of(children, inline)) or nil
  end
  if count ~= #manager.children then
    error("its children were not all given when it was made", 0)
  end
  local blends = manager.kind ~= "mixer" and manager.blends or {}
  fields[#fields + 1] = blends[1] and literal.field("blends", literal.of(blends, written))
end

---@param vcam retake.Vcam
---@return string
local function call_text(vcam)
  local groups, extensions = settings.of_vcam(vcam), {}
  local fields = options_of(vcam, groups, groups[1])
  if vcam.name then
    table.insert(fields, 1, literal.field("name", literal.of(vcam.name)))
  end
  -- A body or an aim may start from the place that the vcam was given.
  for key, decider in retake.pairs { position = "body", rotation = "aim" } do
    local given = vcam[decider] and Definitions.at(vcam, { key })
    fields[#fields + 1] = given and literal.field(key, literal.of(given)) or nil
  end
  for _, group in ipairs(groups) do
    local text = group.title:find "%." and component_text(vcam, groups, group)
    if text and group.path[1] == "extensions" then
      extensions[#extensions + 1] = "    " .. text .. ",\n"
    elseif text then
      fields[#fields + 1] = literal.field(group.path[1], text)
    end
  end
  fields[#fields + 1] = extensions[1] and "extensions = {\n" .. table.concat(extensions) .. "  }"
  for _, key in ipairs { "properties", "data" } do
    fields[#fields + 1] = next(vcam[key]) and literal.field(key, literal.of(vcam[key], written))
  end
  if vcam.kind ~= "vcam" then
    add_children(vcam, fields)
  end
  return literal.call("world:" .. vcam.kind, fields)
end

---@param vcam retake.Vcam
---@return string
function vcam_text(vcam)
  return settings.beneath_tracks(vcam, function() return call_text(vcam) end)
end

--- The call that would make the vcam as it is now, apart from what tracks are doing to it.
---@param vcam retake.Vcam
---@return string
function copy.vcam(vcam)
  destination = Definitions.of(vcam)
  return vcam_text(vcam) .. "\n"
end

return copy
