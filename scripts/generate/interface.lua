--- The interface as the bindings and field tables declare it, gathered into classes.
local internal = require("retake.core").internal

---@class generate.Entry A property, an option, a function or an event.
---@field name string
---@field type string As LuaLS writes it.
---@field help string
---@field notes? string Its default and range.
---@field writable? boolean

---@class generate.Class
---@field title string What scripts call it: "entity", "body.follow".
---@field name string Its type.
---@field help? string
---@field sort "object"|"asset"|"struct"|"options"|"functions"
---@field family? string
---@field is_dynamic? boolean
---@field properties generate.Entry[]
---@field options generate.Entry[]
---@field functions generate.Entry[]
---@field events generate.Entry[]

local classes, by_name = {}, {}

---@param title string
---@return string
local function type_name(title)
  return "retake." .. title:gsub("[%s._]*(%w)(%w*)", function(first, rest)
    return first:upper() .. rest
  end)
end

---@param title string
---@param sort string
---@param name? string
---@return generate.Class class
---@return boolean is_new
local function class_of(title, sort, name)
  name = name or type_name(title)
  local known = by_name[name]
  by_name[name] = known or {
    title = title, name = name, sort = sort, properties = {}, options = {}, functions = {},
    events = {},
  }
  classes[#classes + 1] = not known and by_name[name] or nil
  return by_name[name], not known
end

--- A later entry replaces one of its name, as in the bindings.
---@param list generate.Entry[]
---@param entry generate.Entry
local function put(list, entry)
  for index, other in ipairs(list) do
    if other.name == entry.name then
      list[index] = entry
      return
    end
  end
  list[#list + 1] = entry
end

---@param value any
---@return string
local function literal(value)
  if type(value) == "userdata" then
    return (tostring(value):gsub("^%w+%((.*)%)$", "{%1}"))
  end
  return type(value) == "string" and ('"%s"'):format(value)
    or type(value) == "number" and ("%g"):format(value) or tostring(value)
end

---@param field table
---@return string
local function notes_of(field)
  local notes, default = {}, field.default
  if field.type == "damping" and default and default.x == default.y and default.x == default.z then
    default = default.x
  end
  if field.type == "vec2" and default then
    notes[1] = ("{%g, %g}"):format(default.x, default.y)
  elseif default ~= nil and field.type ~= "quat" then
    notes[1] = literal(default)
  end
  if field.max then
    notes[#notes + 1] = ("from %g to %g"):format(field.min, field.max)
  elseif field.positive or field.min then
    notes[#notes + 1] = field.positive and "above 0" or ("at least %g"):format(field.min)
  end
  return table.concat(notes, "; ")
end

local given_as = {
  vec2 = "retake.Vector", vec3 = "retake.Vector", quat = "retake.Rotation",
  color = "retake.Color|number[]", damping = "number|retake.Vector", curve = "retake.Easing",
}
local read_as = {
  vec2 = "retake.Vec3", vec3 = "retake.Vec3", quat = "retake.Quat", color = "retake.Color",
}

local add_fields

---@param field table
---@param is_option boolean
---@return string
local function type_of(field, is_option)
  if field.choices then
    return '"' .. table.concat(field.choices, '"|"') .. '"'
  elseif field.nested then
    local class, is_new = class_of(field.nested.name, "struct")
    if is_new then
      add_fields(class, field.nested, true)
    end
    local options = class.name .. "Options"
    return is_option and options or class.name .. (field.writable and "|" .. options or "")
  elseif field.type == "object" or field.type == "asset" then
    local kinds = (field.refers_to or "any"):gsub("[^|]+", function(kind)
      return (kind == "any" or kind == "host value") and "any" or type_name(kind)
    end)
    return kinds .. ((is_option or field.required or kinds == "any") and "" or "|nil")
  end
  local given = (given_as[field.type] or field.type) .. (field.uniform and "|number" or "")
  if is_option or not read_as[field.type] then
    return given
  end
  return read_as[field.type] .. (field.writable and "|table" or "")
    .. (field.uniform and "|number" or "")
end

---@param class generate.Class
---@param fields table[]
---@param are_options boolean
function add_fields(class, fields, are_options)
  for _, field in ipairs(fields) do
    local notes = (are_options or field.writable) and notes_of(field) or ""
    local function entry(is_option)
      return { name = field.name, type = type_of(field, is_option), help = field.help or "",
        notes = notes, writable = field.writable }
    end
    put(class.properties, entry(false))
    if are_options or field.writable then
      put(class.options, entry(true))
    end
  end
end

---@param class generate.Class
---@param members table[]
local function add_members(class, members)
  for _, member in ipairs(members) do
    local entry = { name = member.name, type = member.signature, help = member.help,
      writable = member.writable }
    put(member.is_function and class.functions or class.properties, entry)
    if member.writable then
      put(class.options, entry)
    end
  end
end

local component_slots = { body = true, aim = true, noise = true, extension = true }

--- The kind "body.follow" comes with the function `retake.body.follow`, which makes its asset.
---@param class generate.Class
local function add_component_function(class)
  local slot, name = class.title:match "^(%w+)%.(.*)$"
  if component_slots[slot] then
    put(class_of("retake." .. slot, "functions", type_name(slot) .. "Functions").functions, {
      name = name, help = class.help or "",
      type = ("fun(options?: %sOptions): %s"):format(class.name, type_name(slot)),
    })
  end
end

---@param declaration table
local function add_kind(declaration)
  local title = declaration.kind:find " connection$" and "connection" or declaration.kind
  local class, is_new = class_of(title, "object")
  if is_new then
    class.help, class.is_dynamic = declaration.help, declaration.is_dynamic
    class.family = declaration.family ~= title and declaration.family or nil
    add_fields(class, declaration.options, true)
    add_fields(class, declaration.fields, false)
    for _, event in ipairs(declaration.events) do
      put(class.events, { name = event.name, type = ("fun(%s)"):format(event.parameters or ""),
        help = event.help })
    end
    add_component_function(class)
  end
  add_members(class, declaration.members)
end

local CALLBACK = "fun(animator: retake.Animator, path: string)"

--- Options that Lua may write in more ways than their field tables say.
local spellings = {
  state = {
    speed = "number|string", on_enter = CALLBACK, on_exit = CALLBACK,
    on_update = "fun(animator: retake.Animator, dt: number)",
  },
}

--- A table that builds an asset. Its nested parts are added to the class in scripts/retake/types.
---@param declaration table
local function add_options(declaration)
  local fields = declaration.options
  local class = class_of(fields.name .. " options", "options")
  for _, field in ipairs(fields) do
    -- A negative default here stands for none.
    local is_unset = type(field.default) == "number" and field.default < 0
    put(class.options, {
      name = field.name, help = field.help or "", notes = is_unset and "" or notes_of(field),
      type = (spellings[fields.name] or {})[field.name] or type_of(field, true),
    })
  end
end

local form_types = {
  time = "retake.Time", range = "retake.Time[]", any = "any", aliases = "table<string, string>",
  handler = "fun(section: retake.SectionUpdate, target: any)",
}
--- These keys spell an option that has another name in C, so its help does not suit them.
local key_help = {
  keys = "Keys of `{time, value}`, in place of one `value`.",
  range = "The part of the clip to play, as `{from, to}`.",
  on_enter = "It is called when a section is entered.",
  update = "It is called each time a section is evaluated.",
  on_exit = "It is called when a section is left.",
}

---@param title string
---@param fields table[]
---@return generate.Class
local function add_track_options(title, fields)
  local class = class_of(title .. " options", "options")
  for _, field in ipairs(fields) do
    local has_default = not field.form or field.form == "time"
    put(class.options, {
      name = field.name, help = key_help[field.name] or field.help,
      notes = has_default and not field.required and notes_of(field) or "",
      type = field.name == "keys" and "retake.Keys" or form_types[field.form]
        or type_of(field, true) .. (field.form == "keyed" and "|retake.Keys" or ""),
    })
  end
  return class
end

--- A type of track comes with its function, its options and those of its sections or events.
---@param track table
local function add_track(track)
  local functions = class_of("retake.track", "functions", "retake.TrackFunctions").functions
  local class = add_track_options(track.name .. " track", track.track)
  local item = track.event and add_track_options("event", track.event)
    or add_track_options(track.name .. " section", track.section)
  put(class.options, {
    name = "[integer]", type = item.name, help = track.event and "Its events." or "Its sections.",
  })
  put(functions, {
    name = track.name, type = ("fun(track: %s): retake.Track"):format(class.name),
    help = track.help,
  })
end

class_of("retake", "functions", "retake")
for _, declaration in ipairs(internal.describe()) do
  local group = declaration.group
  if declaration.kind then
    add_kind(declaration)
  elseif declaration.options then
    add_options(declaration)
  elseif declaration.asset then
    local class = class_of(declaration.asset, "asset")
    class.family = declaration.family
    add_members(class, declaration.members)
  else
    add_members(group and class_of("retake." .. group, "functions", type_name(group) .. "Functions")
      or by_name.retake, declaration.members)
  end
end
for _, track in ipairs(internal.describe_tracks()) do
  add_track(track)
end

return classes --[[@as generate.Class[] ]]
