--- The files that a script has loaded, and whether any has been saved since.
local internal = require("retake.core").internal
local lexer = require "retake.viewer.source.lexer"
local native = require "retake.viewer.native"
local paths = require "retake.paths"
local retake = require "retake"

-- The viewer's own reading goes past the spies.
local open, load_file = io.open, loadfile

---@class retake.viewer.Sources
---@field texts retake.viewer.Texts Of the Lua files that were loaded since `unload`.
---@field substitute? fun(path: string, text: string): string Gives the text to run for a Lua file.
---@field stamps table<string, string|false> By path; false while it is missing.
---@field package written table<string, true> By the script itself, which must not set off reloads.
---@field modules string[] The script's own, which a reload must load again.
local Sources = {}
Sources.__index = Sources

---@param path string
---@return string?
function Sources.read(path)
  local file <close> = open(path, "rb")
  return file and file:read "a"
end

---@param path string
---@return boolean
function Sources.is_writable(path)
  local file <close> = open(path, "r+b")
  return file ~= nil
end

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
    self:add(paths.folder(path) .. uri:gsub("%%(%x%x)", function(hex)
      return string.char(tonumber(hex, 16))
    end))
  end
end

--- The path by which this file was first loaded. With two, one write would replace the other.
---@package
---@param path string
---@param text string
---@return string
function Sources:first_spelling(path, text)
  for known, known_text in pairs(self.texts) do
    if self.stamps[known] == self.stamps[path] and known_text == text then
      return known
    end
  end
  return path
end

--- As `loadfile`. It keeps the text, so that a later write can tell if the file has changed.
---@package
---@param path any
---@param ... any
---@return function? chunk
---@return string? failure
function Sources:load(path, ...)
  self:add(path)
  local chunk, failure = load_file(path, ...)
  local is_source = chunk and type(path) == "string" and not self.written[path]
  local text = is_source and Sources.read(path) or nil
  if not text or text:find "^\27" then
    return chunk, failure
  end
  local spelling = self:first_spelling(path, text)
  self.texts[spelling] = text
  if self.substitute then
    text = self.substitute(spelling, text)
    return load(text:sub(lexer.start_of_code(text)), "@" .. path, ...)
  end
  return chunk
end

--- The spies report to this one.
---@type retake.viewer.Sources?
local watching

--- From now on, notes each file that Lua or Retake is asked to read.
---@return retake.viewer.Sources
function Sources.start()
  if not watching then
    watching = setmetatable({}, Sources)
    watching:spy()
  end
  watching.stamps, watching.written, watching.texts = {}, {}, {}
  watching.modules = watching.modules or {}
  return watching
end

--- Notes a file that the viewer reads for the script. It does nothing before `start`.
---@param path string
function Sources.watch(path)
  if watching then
    watching:add(path)
  end
end

---@package
function Sources:spy()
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
  ---@param path any
  local function must_load(path)
    local chunk, failure = self:load(path)
    return chunk or error(failure, 0)
  end
  rawset(_G, "loadfile", function(...) return self:load(...) end)
  rawset(_G, "dofile", function(path) return must_load(path)() end)
  spy_on(io, "lines", function(path) self:add(path) end)
  spy_on(io, "open", on_open)
  spy_on(retake, "load_model", on_asset)
  spy_on(retake, "load_take", on_asset)
  table.insert(package.searchers, 2, function(name)
    local path = name ~= "retake" and not name:find "^retake%."
      and package.searchpath(name, package.path)
    if path then
      table.insert(self.modules, name)
      return must_load(path), path
    end
  end)
end

--- Call it before the script runs again.
function Sources:unload()
  for _, name in ipairs(self.modules) do
    package.loaded[name] = nil
  end
  self.modules, self.texts = {}, {}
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
