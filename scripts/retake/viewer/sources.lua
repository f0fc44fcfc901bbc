--- The files that a script has loaded, and whether any has been saved since.
local internal = require("retake.core").internal
local native = require "retake.viewer.native"
local retake = require "retake"

---@class retake.viewer.Sources
---@field package stamps table<string, string|false> By path; false while it is missing.
---@field package written table<string, true> By the script itself, which must not set off reloads.
---@field package modules string[] The script's own, which a reload must load again.
local Sources = {}
Sources.__index = Sources

---@param path any
function Sources:add(path)
  if type(path) == "string" and self.stamps[path] == nil and not self.written[path] then
    self.stamps[path] = native.stamp(path) or false
  end
end

--- A text glTF names further files: its buffers and images.
---@param path string
function Sources:add_asset(path)
  self:add(path)
  local file <close> = path:lower():find "%.gltf$" and io.open(path) or nil
  for uri in (file and file:read "a" or ""):gmatch '"uri"%s*:%s*"([^":]+)"' do
    self:add((path:match "^.*/" or "") .. uri:gsub("%%(%x%x)", function(hex)
      return string.char(tonumber(hex, 16))
    end))
  end
end

--- From now on, notes each file that Lua or Retake is asked to read.
---@return retake.viewer.Sources
function Sources.start()
  local self = setmetatable({ stamps = {}, written = {}, modules = {} }, Sources)
  ---@param holder table
  ---@param name string
  ---@param notice function
  local function spy_on(holder, name, notice)
    local original = holder[name]
    rawset(holder, name, function(...)
      notice(...)
      return original(...)
    end)
  end
  ---@param path any
  ---@param mode any
  local function on_open(path, mode)
    if type(path) == "string" and tostring(mode):find "[wa+]" then
      self.written[path], self.stamps[path] = true, nil
    end
    self:add(path)
  end
  ---@param path any
  local function on_asset(path)
    local found, resolved = pcall(internal.input_path, path, "")
    if found then
      self:add_asset(resolved)
    end
  end
  for name, holder in pairs { loadfile = _G, dofile = _G, lines = io } do
    spy_on(holder, name, function(path) self:add(path) end)
  end
  spy_on(io, "open", on_open)
  spy_on(retake, "load_model", on_asset)
  spy_on(retake, "load_take", on_asset)
  table.insert(package.searchers, 2, function(name)
    local path = name ~= "retake" and not name:find "^retake%."
      and package.searchpath(name, package.path)
    if path then
      self:add(path)
      table.insert(self.modules, name)
    end
  end)
  return self
end

--- Call it before the script runs again.
function Sources:unload()
  for _, name in ipairs(self.modules) do
    package.loaded[name] = nil
  end
  self.modules = {}
end

--- Takes the files as they are now to be the ones that were loaded.
---@return boolean changed
function Sources:refresh()
  local changed = false
  for path, stamp in pairs(self.stamps) do
    self.stamps[path] = native.stamp(path) or false
    changed = changed or self.stamps[path] ~= stamp
  end
  return changed
end

return Sources
