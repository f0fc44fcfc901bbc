--- LuaLS annotations for all that is written in C.

--- These may have properties of a script's own, but a class that takes any name hides misspellings.
local closed = { entity = true, animator = true, vcam = true }
--- `vcam.body` and its kin read as the live component, which may be of any type.
local slots = { body = true, aim = true, noise = true }

---@param entry generate.Entry
---@return string
local function comment(entry)
  return entry.help .. (entry.notes and entry.notes ~= "" and " (" .. entry.notes .. ")" or "")
end

---@param lines string[]
---@param name string
---@param entry generate.Entry
local function add_field(lines, name, entry)
  -- Brackets end a function's type, whose results would otherwise run on into the comment.
  local type = entry.type:find "^fun%(" and "(" .. entry.type .. ")" or entry.type
  lines[#lines + 1] = ("---@field %s %s # %s"):format(name, type, comment(entry))
end

---@param lines string[]
---@param class generate.Class
---@param entry generate.Entry
local function add_method(lines, class, entry)
  local type = class.sort == "functions" and entry.type or entry.type:gsub("^fun%((%)?)",
    function(close) return "fun(self: " .. class.name .. (close == ")" and ")" or ", ") end)
  add_field(lines, entry.name, { name = entry.name, type = type, help = entry.help })
end

---@param events generate.Entry[]
---@param can_declare boolean Whether a script can add events of its own.
---@return generate.Entry
local function on_method(events, can_declare)
  local names, calls = {}, {}
  for index, event in ipairs(events) do
    names[index], calls[index] = '"' .. event.name .. '"', event.name .. event.type:sub(4)
  end
  names[#names + 1] = can_declare and "string" or nil
  return {
    name = "on",
    type = "fun(event: " .. table.concat(names, "|") .. ", handler: function): retake.Connection",
    help = "Calls the function at each event: " .. table.concat(calls, ", ") .. ".",
  }
end

---@param lines string[]
---@param class generate.Class
---@param classes generate.Class[]
local function add_class(lines, class, classes)
  local is_object = class.sort == "object" and class.title ~= "object"
  local parent = is_object and ": retake.Object" or class.sort == "asset" and ": retake.Asset" or ""
  if class.title == "vec3" or class.title == "quat" or class.title == "color" then
    parent = ""
  elseif is_object and class.family == "vcam" then
    parent = ": retake.Vcam"
  end
  lines[#lines + 1] = class.help and "\n--- " .. class.help or ""
  lines[#lines + 1] = "---@class " .. class.name .. parent
  for _, entry in ipairs(class.properties) do
    add_field(lines, entry.name, entry)
  end
  for _, entry in ipairs(class.functions) do
    add_method(lines, class, entry)
  end
  if #class.events > 0 then
    local can_declare = class.title == "entity" or class.title == "world"
    add_method(lines, class, on_method(class.events, can_declare))
  end
  for _, other in ipairs(class.title == "vcam" and classes or {}) do
    local name = other.title:match "^extension%.(.*)"
    if name then
      add_field(lines, name, { name = name, type = other.name, help = "Its first such extension." })
    end
  end
  local is_open = slots[class.title] or class.is_dynamic and not closed[class.family or class.title]
  lines[#lines + 1] = is_open and "---@field [string] any" or nil

  if class.sort == "struct" or class.sort == "object" then
    lines[#lines + 1] = ("\n---@class %sOptions%s"):format(class.name,
      is_object and ": retake.ObjectOptions" or "")
  end
  for _, entry in ipairs(class.sort ~= "asset" and class.options or {}) do
    add_field(lines, entry.name .. "?", entry)
  end
end

---@param classes generate.Class[]
---@return string
return function(classes)
  local lines = { "---@meta", "-- Made from the bindings and field tables by scripts/generate.sh." }
  for _, class in ipairs(classes) do
    add_class(lines, class, classes)
  end
  lines[#lines + 1] = "\n---@class retake"
  for _, class in ipairs(classes) do
    local group = class.sort == "functions" and class.title:match "^retake%.(.*)"
    if group and group ~= "internal" then
      lines[#lines + 1] = ("---@field %s %s"):format(group, class.name)
    end
  end
  return table.concat(lines, "\n") .. "\n"
end
