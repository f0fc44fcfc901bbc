--- What the files that are dropped on a page do to its scene.
local formats = require "retake.page.formats"
local paths = require "retake.paths"
local retake = require "retake"

local drop = {}

-- The viewer spies on this from its first scene on, and a trial must not count as the scene's.
local load_model = retake.load_model

---@class retake.page.DroppedFile
---@field name string It may be in a folder that was dropped.
---@field bytes string

---@param files retake.page.DroppedFile[]
---@param kind string
---@return retake.page.DroppedFile?
function drop.first(files, kind)
  for _, file in ipairs(files) do
    if formats.kind_of(file.name) == kind then
      return file
    end
  end
end

--- Raises an error if the model cannot be read, before it can replace one that could.
---@param model retake.page.DroppedFile
---@param files retake.page.DroppedFile[]
function drop.check_model(model, files)
  local complaint = formats.check_model(model.name, model.bytes)
  if complaint then
    error(complaint, 0)
  end
  load_model(model.name, { bytes = model.bytes, files = function(name)
    for _, file in ipairs(files) do
      if file.name == paths.folder(model.name) .. name then
        return file.bytes
      end
    end
  end })
end

--- The file of this name that the scene has read or looked for, if there is one.
---@param app retake.viewer.App
---@param name string
---@return string? path
function drop.namesake(app, name)
  for path in retake.pairs(app.loader.sources.stamps) do
    if paths.name(path) == paths.name(name) then
      return path
    end
  end
end

--- Gives the script a model as its first argument, and takes it back unless the script loads it.
---@param app retake.viewer.App
---@param path string
---@return boolean accepted
---@return string? failure The script's, if it tried the model.
function drop.offer(app, path)
  local loader = app.loader
  local old = loader.arguments
  loader.arguments = { path, table.unpack(old, 2) }
  loader.sources.stamps[path] = nil
  app:reload { quietly = true }
  local is_used, failure = loader.sources.stamps[path] ~= nil, app.failure
  if is_used and not failure then
    return true
  end
  loader.arguments, loader.sources.stamps[path] = old, nil
  return false, is_used and failure or nil
end

return drop
