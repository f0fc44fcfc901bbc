--- Settings changed in the viewer, which are laid over each fresh world; and a vcam as Lua.
local cameras = require "retake.viewer.cameras"
local retake = require "retake"

---@class retake.viewer.Setting One field of a vcam, its lens or one of its components.
---@field path any[] The keys that lead to it from the vcam.
---@field field retake.Field

---@class retake.viewer.Group
---@field title string
---@field path any[]
---@field settings retake.viewer.Setting[]

---@class retake.viewer.Change
---@field vcam string
---@field path any[]
---@field value any
---@field scripted any What the script gave, once it is known.

---@class retake.viewer.Tuning
---@field changes table<string, retake.viewer.Change>
---@field package applied table<retake.viewer.Change, any> To which world.
local Tuning = {}
Tuning.__index = Tuning

---@return retake.viewer.Tuning
function Tuning.new()
  return setmetatable({ changes = {}, applied = {} }, Tuning)
end

---@param vcam retake.Vcam
---@param path any[]
---@return any holder
---@return any key
local function locate(vcam, path)
  local holder = vcam
  for step = 1, #path - 1 do
    holder = holder[path[step]]
  end
  return holder, path[#path]
end

---@param vcam retake.Vcam
---@param path any[]
---@return any
function Tuning.read(vcam, path)
  local holder, key = locate(vcam, path)
  return holder[key]
end

---@param vcam retake.Vcam
---@param path any[]
---@param value any
local function write(vcam, path, value)
  local holder, key = locate(vcam, path)
  holder[key] = value
end

---@param path any[]
---@param key any
---@return any[]
local function extended(path, key)
  local longer = { table.unpack(path) }
  longer[#longer + 1] = key
  return longer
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
    if field.option and field.writable and not skipped[field.name] then
      if field.fields then
        add_group(groups, field.name, extended(path, field.name), field.fields, {})
      else
        table.insert(group.settings, { path = extended(path, field.name), field = field })
      end
    end
  end
end

--- All of a vcam's options, from the field tables.
---@param vcam retake.Vcam
---@return retake.viewer.Group[]
function Tuning.groups(vcam)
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

---@param vcam retake.Vcam
---@param path any[]
---@return string
function Tuning.key(vcam, path)
  return cameras.name_of(vcam) .. "\0" .. table.concat(path, ".")
end

--- Writes to the live vcam, and remembers. A value that the vcam refuses raises its error.
---@param vcam retake.Vcam
---@param path any[]
---@param value any
function Tuning:set(vcam, path, value)
  write(vcam, path, value)
  local key = Tuning.key(vcam, path)
  local change = self.changes[key] or { vcam = cameras.name_of(vcam), path = path }
  change.value, self.changes[key], self.applied[change] = value, change, vcam.world
end

--- A change lasts until the script itself gives that setting a new value, or loses it.
---@param change retake.viewer.Change
---@param vcam retake.Vcam
local function apply_change(change, vcam)
  local scripted = Tuning.read(vcam, change.path)
  assert(change.scripted == nil or change.scripted == scripted)
  write(vcam, change.path, change.value)
  change.scripted = scripted
end

--- Call it before each frame of a fresh world, as a vcam may be made at any time.
---@param world retake.World
function Tuning:apply(world)
  for key, change in retake.pairs(self.changes) do
    for _, vcam in ipairs(self.applied[change] ~= world and cameras.vcams(world) or {}) do
      if cameras.name_of(vcam) == change.vcam then
        self.applied[change] = world
        self.changes[key] = pcall(apply_change, change, vcam) and change or nil
        break
      end
    end
  end
end

---@param ... number
---@return string
local function list(...)
  local texts = {}
  for index, number in ipairs { ... } do
    texts[index] = ("%.6g"):format(number)
  end
  return #texts == 1 and texts[1] or "{ " .. table.concat(texts, ", ") .. " }"
end

---@param field retake.Field
---@param value any
---@return string
function Tuning.literal(field, value)
  if type(value) == "number" then
    return math.abs(value) == math.huge and (value < 0 and "-" or "") .. "math.huge" or list(value)
  elseif field.type == "names" and value then
    return ("{ " .. ("%q"):rep(#value, ", ") .. " }"):format(table.unpack(value))
  elseif type(value) ~= "userdata" then
    return type(value) == "function" and "nil --[[a function]]" or type(value) == "table"
      and "nil --[[a table]]" or ("%q"):format(value)
  elseif field.type == "vec2" then
    return list(value.x, value.y)
  elseif field.type == "quat" then
    return "retake.quat(" .. list(value:unpack()):sub(3, -3) .. ")"
  elseif field.type == "object" then
    return value.name and ("world:find %q"):format(value.name) or "nil --[[no name]]"
  elseif field.type == "asset" or field.type == "curve" then
    -- An asset cannot be written out, so this is the variable that most likely holds it.
    return (value.name or ""):match "^[%a_][%w_]*$" or field.name
  end
  return list(value:unpack())
end

--- The settings that differ from their defaults, with those of the structs inside.
---@param vcam retake.Vcam
---@param groups retake.viewer.Group[]
---@param index integer
---@return string[]
local function options_of(vcam, groups, index)
  local options, group = {}, groups[index]
  for _, setting in ipairs(group.settings) do
    local field, value = setting.field, Tuning.read(vcam, setting.path)
    local default = field.default
    if field.type == "damping" and type(value) == "number" then
      default = default.x == default.y and default.y == default.z and default.x
    end
    -- A lens that was given no focal length has one that follows from its `fov`.
    local follows = field.name == "focal_length" and not vcam.lens.physical
    if value ~= nil and value ~= default and not follows then
      options[#options + 1] = ("%s = %s"):format(field.name, Tuning.literal(field, value))
    end
  end
  for inner, other in ipairs(groups) do
    local is_inside = table.concat(other.path, ".")
      == table.concat(extended(group.path, other.title), ".")
    local nested = is_inside and options_of(vcam, groups, inner) or {}
    if #nested > 0 then
      options[#options + 1] = ("%s = { %s }"):format(other.title, table.concat(nested, ", "))
    end
  end
  return options
end

--- The call that would make the vcam as it is now.
---@param vcam retake.Vcam
---@return string
function Tuning.as_lua(vcam)
  local groups = Tuning.groups(vcam)
  local lines, extensions = options_of(vcam, groups, 1), {}
  if vcam.name then
    table.insert(lines, 1, ("name = %q"):format(vcam.name))
  end
  for index, group in ipairs(groups) do
    if group.title:find "%." then
      local options = table.concat(options_of(vcam, groups, index), ", ")
      local call = "retake." .. group.title .. (#options > 0 and " { " .. options .. " }" or " {}")
      if group.path[1] == "extensions" then
        extensions[#extensions + 1] = "    " .. call .. ",\n"
      else
        lines[#lines + 1] = group.path[1] .. " = " .. call
      end
    end
  end
  if vcam.kind ~= "vcam" then
    lines[#lines + 1] = "-- and its children, as before"
  end
  if #extensions > 0 then
    lines[#lines + 1] = "extensions = {\n" .. table.concat(extensions) .. "  }"
  end
  return ("world:%s {\n  %s%s}\n"):format(vcam.kind, table.concat(lines, ",\n  "),
    #lines > 0 and ",\n" or "")
end

return Tuning
