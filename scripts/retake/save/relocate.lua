--- Finds a file that a script read during play, after the game's folder or the working folder has
--- changed. The file goes by the way to it from that script.
local internal = require("retake.core").internal
local paths = require "retake.paths"

local relocate = {}

---@param path string
---@return string[]
local function names_in(path)
  local names = {}
  for name in paths.with_slashes(path):gmatch "[^/]+" do
    names[#names + 1] = name ~= "." and name or nil
  end
  return names
end

--- It gives nil where the two paths alone do not tell.
---@param folder string
---@param path string
---@return string?
local function way_from(folder, path)
  if paths.is_absolute(folder) ~= paths.is_absolute(path) then
    return nil
  end
  local from, to, shared = names_in(folder), names_in(path), 0
  while from[shared + 1] and from[shared + 1] == to[shared + 1] do
    shared = shared + 1
  end
  for i = shared + 1, #from do
    if from[i] == ".." then
      return nil
    end
  end
  return ("../"):rep(#from - shared) .. table.concat(to, "/", shared + 1)
end

--- Adds `script` and `way` to the arguments of a call that has just read the file at the first.
---@param arguments table
---@param script string The calling script's path.
function relocate.note(arguments, script)
  arguments[1] = internal.input_path(arguments[1], "path")
  arguments.way = way_from(paths.folder(script), arguments[1])
  arguments.script = arguments.way and paths.name(script)
end

--- A load is not the script that read the file, so the next save takes the way from this one.
---@param saved table
---@param arguments table Those with which the load has read it.
function relocate.carry_over(saved, arguments)
  arguments.way, arguments.script = saved.way, saved.script
end

---@param path string
---@return boolean
local function exists(path)
  local file <close> = io.open(path, "rb")
  return file ~= nil
end

--- The file's present path, if a script of the saved name has it at the end of the saved way.
---@param arguments table
---@param survey retake.save.Survey
---@return string?
function relocate.find(arguments, survey)
  if type(arguments.way) ~= "string" then
    return nil
  end
  local is_tried = {}
  repeat
    for _, known in ipairs(survey.functions) do
      local script = known.file == arguments.script and known.source:match "^@(.*)"
      if script and not is_tried[script] then
        is_tried[script] = true
        local path = paths.folder(script) .. arguments.way
        if exists(path) then
          return path
        end
      end
    end
  until not survey:widen()
end

return relocate
