--- The values that every process has, by name. A save is untrusted, so it can name nothing that
--- runs commands, loads code or writes files. Saves hold these names, so none may ever go.
local core = require "retake.core"
local paths = require "retake.paths"

local library = {}

local GLOBALS = "assert error getmetatable ipairs next pairs pcall print rawequal rawget rawlen "
  .. "rawset select setmetatable tonumber tostring type xpcall"
local STANDARD = { "math", "string", "table", "utf8", "coroutine" }
local CLOCKS = { "clock", "date", "difftime", "time" }
local BARRED = { dump = true, save = true, export = true, internal = true, viewer = true }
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

---@param classes table<string, table>
---@return table<string, any> values, table<any, string> names
function library.list(classes)
  local values, names = {}, {}
  local function add(name, value)
    if type(value) == "function" or type(value) == "table" then
      values[name] = value
      -- The least name wins, so that the order of `next` does not matter.
      names[value] = names[value] and names[value] < name and names[value] or name
    end
  end
  local function add_members(prefix, members, depth)
    for key, value in next, members do
      if type(key) == "string" and not BARRED[key] then
        add(prefix .. key, depth == 0 and type(value) == "table" and value[1] or value)
        if depth > 1 and type(value) == "table" then
          add_members(prefix .. key .. ".", value, depth - 1)
        end
      end
    end
  end
  for name in GLOBALS:gmatch "%S+" do
    add(name, _G[name])
  end
  for _, name in ipairs(STANDARD) do
    add(name, package.loaded[name])
    add_members(name .. ".", package.loaded[name] or {}, 1)
  end
  for _, name in ipairs(CLOCKS) do
    add("os." .. name, (package.loaded.os or {})[name])
  end
  for _, name in ipairs(MODULES) do
    local module = require(name)
    add(name, module)
    add_members(name .. ".", type(module) == "table" and module or {}, 1)
  end
  add("retake", package.loaded.retake)
  add_members("retake.", core, 2)
  for kind, members in next, classes do
    add_members(kind .. ":", members, 0)
  end
  for kind, value in next, { vec3 = core.vec3(), quat = core.quat() } do
    for _, members in next, { select(2, debug.getupvalue(debug.getmetatable(value).__index, 1)) } do
      add_members(kind .. ":", type(members) == "table" and members or {}, 1)
    end
  end
  add("(step of ipairs)", ipairs {})
  add("(step of pairs)", (core.internal.ordered_pairs {}))
  add("(next of a task)", core.internal.ordered_next)
  return values, names
end

return library
