--- The values that every process has, by name. A save is untrusted, so it can name nothing that
--- runs commands, loads code or writes files. Saves hold these names, so none may ever go.
--- lua_bindings/save/standard.c lists most of them.
local core = require "retake.core"
local paths = require "retake.paths"

local library = {}

local BARRED = { save = true, export = true }
local FOLDER = paths.with_slashes(debug.getinfo(1, "S").source):match "^(.*)save/library%.lua$"

--- These are the parts of the Lua half whose functions a game hands to its world.
local MODULES = { "retake.pairs", "retake.plant_feet", "retake.rigs", "retake.shots" }

--- For a file of the Lua half, its module's name.
---@param source string
---@return string?
function library.module_of(source)
  source = paths.with_slashes(source)
  return source:sub(1, #FOLDER) == FOLDER
    and "retake." .. source:sub(#FOLDER + 1):gsub("%.lua$", ""):gsub("/", ".") or nil
end

---@param access retake.save.Access
---@return table<string, any> values, table<any, string> names
function library.list(access)
  local values, names = {}, {}
  local function add(name, value)
    if type(value) == "function" or type(value) == "table" then
      values[name] = value
      -- The least name wins, so that the order of `next` does not matter.
      names[value] = names[value] and names[value] < name and names[value] or name
    end
  end
  -- A class has each of its members in a list.
  local function add_members(prefix, members, are_listed)
    for key, value in next, members do
      if type(key) == "string" and not BARRED[key] then
        add(prefix .. key, are_listed and type(value) == "table" and value[1] or value)
      end
    end
  end
  for name, value in next, access.standard_values() do
    add(name, value)
  end
  for _, name in ipairs(MODULES) do
    local module = require(name)
    add(name, module)
    add_members(name .. ".", type(module) == "table" and module or {})
  end
  for kind, members in next, access.classes do
    add_members(kind .. ":", members, true)
  end
  for kind, value in next, { vec3 = core.vec3(), quat = core.quat() } do
    for _, members in next, { select(2, debug.getupvalue(debug.getmetatable(value).__index, 1)) } do
      add_members(kind .. ":", type(members) == "table" and members or {})
    end
  end
  if package.loaded.utf8 then
    add("(step of utf8.codes)", (package.loaded.utf8.codes ""))
    add("(lax step of utf8.codes)", (package.loaded.utf8.codes("", true)))
  end
  add("(step of ipairs)", ipairs {})
  add("(step of pairs)", (core.internal.ordered_pairs {}))
  add("(next of a task)", core.internal.ordered_next)
  return values, names
end

return library
