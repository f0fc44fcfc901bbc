-- Runs the built command as a user would, on files made for the test.
local paths = require "retake.paths"
local system = require "retake.system"

local command = {}

command.on_windows = package.config:sub(1, 1) == "\\"
-- With the variable, the tests drive another build, such as one that runs under Wine.
command.path = os.getenv "RETAKE_COMMAND" or system.executable()

local function skip(reason)
  assert(require("retake.scenario.context").running, reason):skip(reason)
end

local function finish(pipe)
  local output = pipe:read "a"
  return select(3, pipe:close()), output
end

-- Gives the exit status, and all that was printed. Without the program, the scenario is skipped.
function command.program(name, ...)
  local pipe, reason = system.spawn("r", name, ...)
  return finish(pipe or skip(("it needs %s: %s"):format(name, reason)))
end

function command.run(...)
  return finish(assert(system.spawn("r", command.path, ...)))
end

-- Splits a line at its spaces.
function command.words(line)
  local words = {}
  for word in line:gmatch "%S+" do
    words[#words + 1] = word
  end
  return table.unpack(words)
end

function command.quote(word)
  return "'" .. word:gsub("'", [['\'']]) .. "'"
end

-- For a test of what only a POSIX shell or a POSIX system can do.
function command.need_shell()
  if command.on_windows then
    skip "it needs a POSIX shell"
  end
end

function command.shell(line)
  command.need_shell()
  return finish(assert(io.popen(line .. " 2>&1")))
end

-- As `run`, but without what goes to standard error. The system's own shell parts the two.
function command.run_for_output(...)
  local line = ('"%s" "%s"'):format(command.path, table.concat({ ... }, '" "'))
  return finish(assert(io.popen(command.on_windows and ('"%s 2>nul"'):format(line)
    or line .. " 2>/dev/null")))
end

-- The names in a folder, in order. With a pattern, only those that match it.
function command.list(folder, pattern)
  local names = {}
  for _, name in ipairs(assert(system.list(folder))) do
    names[#names + 1] = name:find(pattern or "") and name or nil
  end
  table.sort(names)
  return names
end

local Folder = {}
Folder.__index = Folder

function Folder:write(name, text)
  local path = self.path .. "/" .. name
  for _, folder in ipairs(paths.folders_down_to(paths.folder(name))) do
    assert(system.make_folder(self.path .. "/" .. folder))
  end
  local file <close> = assert(io.open(path, "wb"))
  file:write(text)
  return path
end

function Folder:read(name)
  local file <close> = assert(io.open(self.path .. "/" .. name, "rb"))
  return file:read "a"
end

-- Runs the command with this as its working folder.
function Folder:run(...)
  local before = assert(system.resolve ".")
  assert(system.enter_folder(self.path))
  local status, output = command.run(...)
  assert(system.enter_folder(before))
  return status, output
end

local function remove_all(path)
  local kind, is_link = system.kind_of(path)
  for _, name in ipairs(kind == "folder" and not is_link and system.list(path) or {}) do
    remove_all(path .. "/" .. name)
  end
  system.remove(path)
end

function Folder:__close()
  remove_all(self.path)
end

-- An empty folder, for a `<close>` variable.
function command.folder()
  local name = os.tmpname()
  -- Wine's names are in the root of the drive. On POSIX the name is a file already.
  local path = (command.on_windows and os.getenv "TEMP" .. "/" .. paths.name(name) or name) .. "d"
  remove_all(path)
  assert(system.make_folder(path))
  os.remove(name)
  return setmetatable({ path = paths.with_slashes(assert(system.resolve(path))) }, Folder)
end

function command.expect(output, text)
  if not output:find(text, 1, true) then
    error(("expected '%s' in:\n%s"):format(text, output), 2)
  end
end

return command
