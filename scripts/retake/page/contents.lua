--- Finds the files that a scene needs: those that it reads as it runs, and those that it names.
local Sources = require "retake.viewer.sources"
local formats = require "retake.page.formats"
local lexer = require "retake.viewer.source.lexer"
local paths = require "retake.paths"
local retake = require "retake"
local system = require "retake.system"

---@class retake.page.Contents
---@field files table<string, string> By the path that the scene asks for.
---@field search string[] The templates of `package.path` that have found a module.
---@field package scripts table<string, true> The Lua files of the present scene.
---@field package folder string Of the present scene.
local Contents = {}
Contents.__index = Contents

---@return retake.page.Contents
function Contents.new()
  return setmetatable({ files = {}, search = {}, scripts = {}, folder = "" }, Contents)
end

--- Packs a file if there is one.
---@param path string
---@return string? bytes
function Contents:add_file(path)
  if not self.files[path] and system.kind_of(path) == "file" then
    self.files[path] = Sources.read(path)
  end
  return self.files[path]
end

--- Some exporters do not escape a URI, so "a b.bin" may be a file called "a%20b.bin".
---@param path string
---@return string
local function name_on_disk(path)
  local folder = paths.folder(path)
  for _, name in ipairs(not system.kind_of(path) and system.list(folder .. ".") or {}) do
    local plain = name:gsub("%%(%x%x)", function(hex) return string.char(tonumber(hex, 16)) end)
    if folder .. plain == path then
      return folder .. name
    end
  end
  return path
end

--- Reads the model, to learn which buffers and images it asks for.
---@package
---@param path string
---@param bytes string
function Contents:add_companions(path, bytes)
  -- A scene may name a broken model and never load it, or catch the error.
  pcall(retake.load_model, path, { bytes = bytes, files = function(name)
    return self:add_file(name_on_disk(paths.folder(path) .. name))
  end })
end

---@package
---@param name string
function Contents:add_module(name)
  if name == "retake" or name:find "^retake%." then
    return
  end
  for template in package.path:gmatch "[^;]+" do
    local path = package.searchpath(name, template)
    if path then
      self.search[#self.search + 1] = template
      return self:add(path)
    end
  end
  if package.loaded[name] and package.searchpath(name, package.cpath) then
    error(("a page cannot hold the C module '%s'"):format(name), 0)
  end
end

--- A sound or a module may be needed only after a key is pressed, so the text is read for them too.
---@package
---@param path string
---@param text string
function Contents:add_named(path, text)
  local tokens = load(text:sub(lexer.start_of_code(text)), "", "t") and lexer.tokens(text) or {}
  for index, token in ipairs(tokens) do
    local name = token.kind == "string" and assert(load("return " .. token.text))()
    local call = name and tokens[index - (tokens[index - 1].text == "(" and 2 or 1)]
    if name and call and call.text == "require" then
      self:add_module(name)
    elseif name and formats.kind_of(name) and not name:find "%c" then
      local exists = self:add(paths.folder(path) .. name) or self:add(self.folder .. name)
        or self:add(name)
      -- Windows opens such a name, so the fault would show only in the finished page.
      if exists and paths.with_slashes(name) ~= name then
        error(("%s:%d: a page cannot open a path with backslashes: write '%s'")
          :format(path, token.line, paths.with_slashes(name)), 0)
      end
    end
  end
end

--- Packs a file, with whatever it needs in its turn.
---@param path string
---@param is_script? boolean It is Lua, whatever its name.
---@return true? exists
function Contents:add(path, is_script)
  local is_new, bytes = not self.files[path], self:add_file(path)
  local kind = is_script and "script" or formats.kind_of(path)
  if bytes and kind == "script" and not self.scripts[path] then
    self.scripts[path] = true
    self:add_named(path, bytes)
  elseif bytes and kind == "model" and is_new then
    self:add_companions(path, bytes)
  end
  return bytes and true
end

--- Packs a file or a whole folder that the user has asked for.
---@param path string
function Contents:include(path)
  if system.kind_of(path) == "folder" then
    for _, name in ipairs(assert(system.list(path))) do
      local inner = paths.join(path, name)
      local kind, is_link = system.kind_of(inner)
      if not name:find "^%." and not (kind == "folder" and is_link) then
        self:include(inner)
      end
    end
  elseif not self:add(path) then
    error(("cannot include %s: no such file, or it cannot be read"):format(path), 0)
  end
end

--- Packs what a scene has read.
---@param path string
---@param sources retake.viewer.Sources
---@param includes string[]
---@return string[] scripts The scene's own is the first.
function Contents:add_scene(path, sources, includes)
  self.scripts, self.folder = {}, paths.folder(path)
  local read = {}
  for each in retake.pairs(sources.stamps) do
    read[#read + 1] = each
  end
  for _, each in ipairs(read) do
    local is_model = self:add(each, sources.texts[each] ~= nil) and formats.kind_of(each) == "model"
    local complaint = is_model and formats.check_model(each, self.files[each])
    if complaint then
      error(complaint, 0)
    end
  end
  for _, name in ipairs(sources.modules) do
    self:add_module(name)
  end
  for _, each in ipairs(includes) do
    self:include(each)
  end
  local scripts = {}
  for each in retake.pairs(self.scripts) do
    table.insert(scripts, each == path and 1 or #scripts + 1, each)
  end
  return scripts
end

--- Packs a sound from where the viewer would look for it.
---@param name string
function Contents:add_sound(name)
  local _ = self:add_file(self.folder .. name) or self:add_file(name)
end

return Contents
