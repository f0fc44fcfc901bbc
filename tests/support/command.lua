-- Runs the built command as a user would, on files made for the test.
local command = {}

local build = os.getenv "RETAKE_BUILD_DIR" or "build"
command.path = build .. "/bin/retake"

function command.quote(word)
  return "'" .. word:gsub("'", [['\'']]) .. "'"
end

-- Gives the exit status, and all that was printed.
function command.shell(line)
  local pipe = assert(io.popen(line .. " 2>&1"))
  local output = pipe:read "a"
  return select(3, pipe:close()), output
end

function command.run(...)
  local words = { command.quote(command.path) }
  for _, word in ipairs { ... } do
    words[#words + 1] = command.quote(tostring(word))
  end
  return command.shell(table.concat(words, " "))
end

local Folder = {}
Folder.__index = Folder

function Folder:write(name, text)
  local path = self.path .. "/" .. name
  command.shell("mkdir -p " .. command.quote(path:match "^(.*)/"))
  local file <close> = assert(io.open(path, "wb"))
  file:write(text)
  return path
end

function Folder:read(name)
  local file <close> = assert(io.open(self.path .. "/" .. name, "rb"))
  return file:read "a"
end

function Folder:__close()
  command.shell("rm -rf " .. command.quote(self.path))
end

-- An empty folder, for a `<close>` variable.
function command.folder()
  local _, path = command.shell "mktemp -d"
  return setmetatable({ path = path:gsub("\n$", "") }, Folder)
end

function command.expect(output, text)
  if not output:find(text, 1, true) then
    error(("expected '%s' in:\n%s"):format(text, output), 2)
  end
end

return command
