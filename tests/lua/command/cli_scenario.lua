local command = require "tests.support.command"
local retake = require "retake"
local scenario = require "retake.scenario"

scenario("help and the version succeed, and a wrong call exits 2", function(t)
  for _, case in ipairs {
    { 0, "inspect", "--help" },
    { 0, "--seconds", "run", "--help" },
    { 0, "retake " .. retake.version, "--version" },
    { 2, "did you mean 'run'", "rnu" },
    { 2, "did you mean '--seconds'", "run", "a.lua", "--second", "1" },
    { 2, "expected a number of seconds", "run", "a.lua", "--seconds=soon" },
    { 2, "usage: retake run", "run" },
    { 1, "cannot open no such.lua", "run", "no such.lua" },
  } do
    local status, output = command.run(table.unpack(case, 3))
    command.expect(output, case[2])
    t:equal(status, case[1])
  end
end)

scenario("run passes arguments and steps the returned world, with a BOM and CRLF too", function(t)
  local folder <close> = command.folder()
  local path = folder:write("my scene.lua", "\xEF\xBB\xBF" .. table.concat({
    'local world = require("retake").world { tick_rate = 4 }',
    "io.write(..., arg[2])",
    'world:on("tick", function() io.write(" ", world.tick) end)',
    "return world",
  }, "\r\n"))
  local status, output = command.run("run", "--seconds", "1", path, "--", "a", "--b")
  t:equal(output, "a--b 1 2 3 4")
  t:equal(status, 0)
end)

scenario("an error in a callback gives its file, line and traceback, and exits 1", function(t)
  local folder <close> = command.folder()
  local path = folder:write("broken.lua", [[
    local world = require("retake").world()
    local function misplace() world:spawn { position = "here" } end
    world:after(1, function()
      misplace()
    end)
    return world]])
  local status, output = command.run("run", path)
  command.expect(output, "broken.lua:2: entity: position: expected a vector")
  command.expect(output, "broken.lua:4:")
  t:equal(status, 1)
end)
