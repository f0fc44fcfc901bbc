local command = require "tests.support.command"
local scenario = require "retake.scenario"
local system = require "retake.system"

-- This is how frames reach ffmpeg. Text mode would change the line ends, and stop at the Ctrl-Z.
scenario("a pipe to a program carries bytes as they are", function(t)
  local folder <close> = command.folder()
  local bytes = "a\nb\r\n\26\0"
  local script = folder:write("check.lua",
    ("os.exit(io.read 'a' == (%q):rep(1e5) and 7 or 1)"):format(bytes))
  local pipe = assert(system.spawn("w", command.path, "run", script))
  pipe:write(bytes:rep(1e5))
  t:equal({ pipe:close() }, { nil, "exit", 7 })
end)

scenario("a program with two pipes answers each line before it has the next", function(t)
  local folder <close> = command.folder()
  local script = folder:write("double.lua",
    "for line in io.lines() do io.write(2 * line, '\\n'):flush() end print 'end' os.exit(7)")
  local output, input = assert(system.spawn("rw", command.path, "run", script))
  for number = 1, 3 do
    input:write(number, "\n"):flush()
    t:equal(output:read "l", tostring(2 * number))
  end
  t:equal({ input:close(), output:read "a", output:close() }, { true, "end\n", nil, "exit", 7 })
  -- POSIX lets a missing program fail at its start or at its end. Under an emulator it is the end.
  output, input = system.spawn("rw", folder.path .. "/missing")
  t:equal(output and input:close() and output:close(), nil)
end)

scenario("a program's input lasts until its output is closed, and no longer", function(t)
  local folder <close> = command.folder()
  local script = folder:write("count.lua", "os.exit(#io.read 'a')")
  local output, input = assert(system.spawn("rw", command.path, "run", script))
  input:write "abc"
  t:equal({ { output:close() }, io.type(input) }, { { nil, "exit", 3 }, "closed file" })

  local weak = setmetatable({}, { __mode = "v" })
  weak.output, input = assert(system.spawn("rw", command.path, "run", script))
  collectgarbage()
  input:write "abcd"
  t:equal({ weak.output:close() }, { nil, "exit", 4 })
end)
