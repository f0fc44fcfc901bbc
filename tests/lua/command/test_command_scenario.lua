local command = require "tests.support.command"
local scenario = require "retake.scenario"

local HEAD = 'local scenario = require "retake.scenario"\n'

local MIXED = HEAD .. [[
local runs = 0
scenario("first", function(t) runs = runs + 1; leaked = true; t:equal(runs, 1) end)
scenario("a < b & \"c\" #1", function(t)
  t:world():run(0.5)
  t:near(1.5, 1, 0.1)
end)
scenario("last", function(t) runs = runs + 1; t:equal({ runs, leaked }, { 1 }); print "not ok" end)
]]

scenario("each scenario starts fresh, and a failure says where, when and what", function(t)
  local folder <close> = command.folder()
  folder:write("deep/mixed_scenario.lua", MIXED)
  folder:write("helper.lua", "error 'not a scenario'")
  local status, output = command.run("test", folder.path)
  command.expect(output, "mixed_scenario.lua:6: expected 1 within 0.1, got 1.5")
  command.expect(output, "at tick 30 (0.500 s)")
  t:equal(output:match "[^\n]*\n$", "2 passed, 1 failed\n")
  t:equal(output:find "[\27\r]", nil)
  t:equal(status, 1)
end)

scenario("a filter and shards choose scenarios, and finding none fails", function(t)
  local folder <close> = command.folder()
  t:equal(command.run("test", folder.path), 1)
  local path = folder:write("mixed_scenario.lua", MIXED)
  command.expect(select(2, command.run("test", path, "--filter", "st")), "2 passed, 0 failed")
  command.expect(select(2, command.run("test", path, "--shard", "1/2")), "2 passed, 0 failed")
  command.expect(select(2, command.run("test", path, "--shard", "2/2")), "0 passed, 1 failed")
  t:equal(command.run("test", path, "--filter", "nothing"), 1)
  t:equal(command.run("test", path, "--shard", "3/2"), 2)
end)

scenario("TAP and JUnit keep odd names and printed lines as text", function()
  local folder <close> = command.folder()
  local path = folder:write("mixed_scenario.lua", MIXED)
  local _, tap = command.run("test", path, "--tap", "--junit", folder.path .. "/out.xml")
  command.expect(tap, '1..3\nok 1 - first\nnot ok 2 - a < b & "c" \\#1\n')
  command.expect(tap, "ok 3 - last\n# not ok\n")
  local xml = folder:read "out.xml"
  command.expect(xml, '<testsuites tests="3" failures="1"')
  command.expect(xml, 'name="a &lt; b &amp; &quot;c&quot; #1"')
end)

scenario("a hang, an exit or a broken file fails alone", function(t)
  local folder <close> = command.folder()
  folder:write("a_scenario.lua", "this is not Lua")
  folder:write("b_scenario.lua", HEAD .. [[
    scenario("swallows", function() while true do pcall(function() while true do end end) end end)
    scenario("spins", function() coroutine.wrap(function() while true do end end)() end)
    scenario("leaves", function() os.exit(0) end)
    scenario("passes", function() end)]])
  local status, output = command.run("test", folder.path, "--timeout", "1.5")
  command.expect(output, "a_scenario.lua:1: syntax error")
  command.expect(output, "b_scenario.lua:2: timed out")
  command.expect(output, "1 passed, 4 failed")
  t:equal(status, 1)
end)

scenario("a new project passes its own scenario, and is never overwritten", function(t)
  local folder <close> = command.folder()
  local project = folder.path .. "/my game"
  t:equal(command.run("new", project), 0)
  command.expect(select(2, command.run("test", project)), "1 passed, 0 failed")
  t:equal(command.run("run", project .. "/scene.lua", "--check-rewind", "--seconds", 1), 0)
  command.expect(folder:read "my game/.luarc.json", "workspace.library")
  folder:write("my game/scene.lua", "mine")
  t:equal(command.run("new", project), 1)
  t:equal(folder:read "my game/scene.lua", "mine")
end)

scenario("a shell reads the folder that `new` suggests as one word", function(t)
  command.need_shell()
  local folder <close> = command.folder()
  local project = folder.path .. "/Ann's $HOME game"
  local output = select(2, command.run("new", project))
  local tested, viewed = output:match "retake test ([^\n]*)\n  retake view ([^\n]*)"
  t:equal(select(2, command.shell(("printf '[%%s]' %s %s"):format(tested, viewed))),
    ("[%s][%s/scene.lua]"):format(project, project))
end)

scenario("a trace has a row for each named thing on each tick, with names as text", function(t)
  local folder <close> = command.folder()
  local path = folder:write("scene.lua", [[
    local retake = require "retake"
    local world = retake.world { tick_rate = 2 }
    local mover = world:spawn { name = '=a,"b"' }
    mover:on("tick", function(dt) mover.position = mover.position + { 4 * dt, 0, 0 } end)
    world:spawn {}
    world:brain { name = "main" }
    world:vcam { name = "still", position = { 0, 1, 0 }, lens = { fov = 30 } }
    local wait = retake.clip { name = "wait", duration = 1 }
    world:animator { entity = mover }:play(wait)
    world:step()
    return world]])
  local _, output = command.run("run", path, "--seconds", 0.5, "--trace", folder.path .. "/t.csv")
  t:equal(output, "")
  local csv = folder:read "t.csv"
  t:equal(select(2, csv:gsub("\n", "")), 1 + 2 * 3)
  command.expect(csv, [[2,1,entity,"'=a,""b""",4,0,0,0,0,0,1,,,,]] .. "\n")
  command.expect(csv, [[2,1,animator,"'=a,""b""",,,,,,,,,wait,,]] .. "\n")
  command.expect(csv, "2,1,brain,main,0,1,0,0,0,0,1,30,still,,\n")
end)
