-- Scenarios of what only Windows does. scripts/ports/windows.sh runs them.
local command = require "tests.support.command"
local paths = require "retake.paths"
local retake = require "retake"
local scenario = require "retake.scenario"
local system = require "retake.system"

scenario("drives and shares are parts of a path", function(t)
  t:equal(paths.folder [[C:\games/one\a.lua]], [[C:\games/one\]])
  t:equal(paths.name "C:a.lua", "a.lua")
  t:equal({ paths.is_absolute [[D:\a]], paths.is_absolute [[\\server\share]],
    paths.is_absolute [[a\b]] }, { true, true, false })
  t:equal(paths.folders_down_to [[C:\a\b\]], { [[C:\a]], [[C:\a\b]] })
  t:equal(paths.folders_down_to [[\\server\share\a]], { [[\\server\share\a]] })
end)

scenario("a file that another program holds is kept, and the error names it", function(t)
  local folder <close> = command.folder()
  local path = folder:write("held.take", "precious")
  local held <close> = assert(io.open(path))
  local world = retake.world()
  local recorder = world:recorder()
  world:step()
  t:raises(function() recorder:take():save(path) end, "held.take: cannot replace it")
  t:equal(held:read "a", "precious")
  t:equal(command.list(folder.path), { "held.take" })
end)

-- Windows refuses to remove a file for as long as a process has it open.
scenario("a time-out also ends what the scenario started", function(t)
  local folder <close> = command.folder()
  local held = folder:write("held", "")
  local holder = folder:write("hold.lua", [[
    local _ <close> = assert(io.open(...))
    print "holding"
    io.stdout:flush()
    for _ = 1, 1e11 do end]])
  local test = folder:write("a_scenario.lua", ([[
    local system = require "retake.system"
    require "retake.scenario"("waits", function()
      local pipe = system.spawn("r", system.executable(), "run", %q, "--", %q)
      print(pipe:read "l" .. (os.remove(%q) and " in vain" or " firmly"))
      io.stdout:flush()
      pipe:read "a"
    end)]]):format(holder, held, held))
  local _, output = command.run("test", test, "--timeout", 10)
  command.expect(output, "timed out")
  command.expect(output, "holding firmly")
  local deadline = system.now() + 10
  repeat until os.remove(held) or system.now() > deadline
  t:equal(system.kind_of(held), nil)
end)
