--- Replaces the text of scripts without ever losing any.
local Sources = require "retake.viewer.sources"
local internal = require("retake.core").internal
local retake = require "retake"
local system = require "retake.system"

local files = {}

---@alias retake.viewer.Texts table<string, string> By path.

--- Raises an error if a file no longer has that text.
---@param texts retake.viewer.Texts
function files.check_unchanged(texts)
  for path, text in retake.pairs(texts) do
    if Sources.read(path) ~= text then
      error(("%s has changed since it was loaded, so nothing was written"):format(path), 0)
    end
  end
end

--- Keeps the text beside the file, under the first number that is free or has this text already.
---@param path string
---@param text string
---@return string backup
local function back_up(path, text)
  for number = 1, math.maxinteger do
    local backup = ("%s.%d.bak"):format(path, number)
    if not system.kind_of(backup) then
      internal.write_file(backup, text)
    end
    if Sources.read(backup) == text then
      return backup
    end
  end
  error "there is no free name for a backup"
end

--- Undoes the writes that came before one that failed.
---@param written string[]
---@param old retake.viewer.Texts
---@param backup_of table<string, string>
---@return string outcome
local function put_back(written, old, backup_of)
  local stuck = {}
  for _, path in ipairs(written) do
    if not pcall(internal.write_file, path, old[path]) then
      stuck[#stuck + 1] = ("%s keeps its new text, and the old is in %s")
        :format(path, backup_of[path])
    end
  end
  return stuck[1] and table.concat(stuck, "; ") or "no file was changed"
end

--- Writes every backup before any file, and each file through a temporary one. If a write fails,
--- the files before it get their old text back.
---@param old retake.viewer.Texts What the files must still hold.
---@param new retake.viewer.Texts
---@return string[] backups
function files.replace(old, new)
  local backups, replaced = {}, {}
  for path in retake.pairs(new) do
    replaced[path] = old[path]
    if not Sources.is_writable(path) then
      error(("%s is read-only or missing, so nothing was written"):format(path), 0)
    end
  end
  files.check_unchanged(replaced)
  local backup_of, written = {}, {}
  for path in retake.pairs(new) do
    backup_of[path] = back_up(path, old[path])
    backups[#backups + 1] = backup_of[path]
  end
  for path, text in retake.pairs(new) do
    local succeeded, failure = pcall(internal.write_file, path, text)
    if not succeeded then
      error(("%s; %s"):format(failure, put_back(written, old, backup_of)), 0)
    end
    written[#written + 1] = path
  end
  return backups
end

return files
