local internal = require("retake.core").internal
local paths = require "retake.paths"
local system = require "retake.system"

local library = paths.with_slashes(debug.getinfo(1, "S").source):match "^@(.*)/commands/"

---@param name string
---@return string
local function template(name)
  local file <close> = assert(io.open(library .. "/starter/" .. name, "rb"))
  return file:read "a"
end

--- Tells lua-language-server where Retake's annotations are.
---@return string
local function editor_settings()
  local modules = library:match("^(.*)/"):gsub('[%c"\\]', function(character)
    return ("\\u%04x"):format(character:byte())
  end)
  return ('{\n  "runtime.version": "Lua 5.4",\n  "workspace.library": ["%s/retake"],\n'
    .. '  "runtime.path": ["?.lua", "?/init.lua", "%s/?.lua", "%s/?/init.lua"]\n}\n')
    :format(modules, modules, modules)
end

---@param path string
---@return string? failure
local function make_folders(path)
  for _, folder in ipairs(paths.folders_down_to(path)) do
    local made, failure = system.make_folder(folder)
    if not made then
      return failure
    end
  end
  return system.kind_of(path) ~= "folder" and path .. " is not a folder" or nil
end

--- Spells a path so that it can be pasted into this system's shell.
---@param path string
---@return string
local function quoted(path)
  if not path:find "[^%w_./:\128-\255-]" then
    return path
  end
  local on_windows = package.config:sub(1, 1) == "\\"
  return on_windows and '"' .. path .. '"' or "'" .. path:gsub("'", [['\'']]) .. "'"
end

---@type retake.Command
return {
  summary = "Starts a project: a scene, a scenario, and settings for an editor.",
  usage = "DIR",
  operands = { 1, 1 },
  flags = {},
  run = function(call)
    local folder = paths.with_slashes(call.operands[1]):gsub("(.)/+$", "%1")
    local files = {
      { path = folder .. "/scene.lua", text = template "scene.lua" },
      -- Under another name here, so that `retake test` does not find the template.
      { path = folder .. "/scene_scenario.lua", text = template "scene.scenario.lua" },
      { path = folder .. "/.luarc.json", text = editor_settings() },
    }
    for _, file in ipairs(files) do
      local kind, is_link = system.kind_of(file.path)
      if kind or is_link then
        return 1, file.path .. " already exists, so nothing was written"
      end
    end
    local failure = make_folders(folder)
    if failure then
      return 1, failure
    end
    for _, file in ipairs(files) do
      internal.write_file(file.path, file.text)
      print("wrote " .. file.path)
    end
    print(("\nTry:\n  retake test %s\n  retake view %s")
      :format(quoted(folder), quoted(files[1].path)))
  end,
}
