--- Loading a user's script, and telling the user where it failed.
local internal = require("retake.core").internal
local paths = require "retake.paths"

local script = {}

local library = paths.with_slashes(debug.getinfo(1, "S").source):match "^@(.*/)" or ""

---@param line string Of a traceback.
---@return boolean
local function is_ours(line)
  local file = paths.with_slashes(line):match "^%s*(.-):%d+:"
  if not file then
    return true
  end
  -- Lua shortens a long path to "...its/end".
  local folder = file:match "^%.%.%.(.*)" and library:sub(-16) or library
  return file:find(folder, 1, true) ~= nil
end

--- A message handler: the error, and the traceback without Retake's own frames.
---@param failure any
---@param moment? string A line to follow the error.
---@return string
function script.describe_failure(failure, moment)
  local frames = {}
  for line in internal.traceback(failure):gmatch "\n([^\n]+)" do
    if not is_ours(line) then
      frames[#frames + 1] = line
    end
  end
  return tostring(failure) .. (moment and "\n" .. moment or "")
    .. (#frames > 0 and "\nstack traceback:\n" .. table.concat(frames, "\n") or "")
end

--- Runs a script as `lua` would, with `require` also looking beside it.
---@param path string
---@param arguments? string[]
---@return any ... What it returns.
function script.run(path, arguments)
  arguments = arguments or {}
  local chunk, failure = loadfile(path, "t")
  if not chunk then
    error(failure, 0)
  end
  local folder = paths.folder(path):gsub("^$", "./")
  local beside = folder .. "?.lua;" .. folder .. "?/init.lua;"
  if not package.path:find(beside, 1, true) then
    package.path = package.path .. ";" .. beside
  end
  rawset(_G, "arg", { [0] = path, table.unpack(arguments) })
  return chunk(table.unpack(arguments))
end

---@param value any
---@return boolean
function script.is_world(value)
  return getmetatable(value) == "world"
end

--- Runs a script that must return its world.
---@param path string
---@param arguments string[]
---@param purpose string Such as "to be drawn".
---@return retake.World world
---@return any second What else it returns.
function script.run_scene(path, arguments, purpose)
  local world, second = script.run(path, arguments)
  if not script.is_world(world) then
    error(("%s must return its world %s: end it with `return world`"):format(path, purpose), 0)
  end
  return world, second
end

--- Keeps what a script prints out of a command's own output.
function script.print_to_stderr()
  io.output(io.stderr)
  rawset(_G, "print", function(...)
    local parts = table.pack(...)
    for index = 1, parts.n do
      parts[index] = tostring(parts[index])
    end
    io.stderr:write(table.concat(parts, "\t"), "\n")
  end)
end

--- Resumes any recorder that the script has left rewinding or playing.
---@param world retake.World
function script.stop_playback(world)
  for _, each in ipairs(world:objects "recorder") do
    if each.status ~= "recording" then
      each:resume()
    end
  end
end

---@param recorder retake.Recorder
---@return retake.Take
function script.finish_take(recorder)
  script.stop_playback(recorder.world)
  return recorder:take()
end

--- Parses a flag's value.
---@param text string
---@return number? seconds
---@return string? expected
function script.parse_seconds(text)
  local seconds = tonumber(text)
  if seconds and seconds >= 0 and seconds < math.huge then
    return seconds
  end
  return nil, "a number of seconds, 0 or more"
end

return script
