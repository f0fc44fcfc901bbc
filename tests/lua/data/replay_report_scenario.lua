-- What the rewind check says about the script, in `retake run` and in `retake test`.
local command = require "tests.support.command"
local scenario = require "retake.scenario"

local SCENE = [[
local world, count = require("retake").world { locals = %s }, 0
local hero = world:spawn { name = "hero" }
world:on("tick", function() world.data.ticks = world.tick end)
hero:on("tick", function()
  if world.input:down "fire" or world.tick == 200 then count = count + 1; %s end
end)
world:on("late_tick", function() world.data.shots = hero.data.shots end)
return world
]]

scenario("the report names the first callback that differs, and its line", function(t)
  for _, deed in ipairs {
    "hero.position = { count, 0, 0 }",
    "hero.data.shots = count",
    "if count == 1 then world:spawn {} end",
  } do
    local folder <close> = command.folder()
    local path = folder:write("scene.lua", SCENE:format(false, deed))
    local status, output = command.run("run", path, "--seconds", 3.5, "--check-rewind")
    t:equal(status, 1)
    command.expect(output, ("the 'tick' callback of entity 'hero' at %s:4"):format(path))
  end
end)

scenario("the report names a task, a custom component or a custom section too", function(t)
  for _, case in ipairs {
    { "hero:task(function()\n while true do retake.wait(); hero.position = drift() end end)",
      "was the task[^\n]* at %s:5" },
    { "world:vcam { name = 'eye', body = retake.body.custom {\n"
      .. " update = function(state) state.position = drift() end } }",
      "'custom component' callback of vcam 'eye' at %s:5" },
    { "local track = retake.track.custom { { start = 0, stop = 1 },\n"
      .. " update = function() hero.position = drift() end }\n"
      .. "world:sequencer { name = 'intro',"
      .. " sequence = retake.sequence { tracks = { track } } }:play()",
      "'custom section' callback of sequencer 'intro' at %s:5" },
  } do
    local folder <close> = command.folder()
    local path = folder:write("scene.lua", [[
local retake = require "retake"
local world = retake.world(); local hero = world:spawn {}; world:on("late_tick", function() end)
function drift() COUNT = (COUNT or 0) + 1; return { COUNT, 0, 0 } end
]] .. case[1] .. "\nreturn world")
    local status, output = command.run("run", path, "--seconds", 0.2, "--check-rewind")
    t:equal(status, 1)
    assert(output:find(case[2]:format((path:gsub("%p", "%%%0")))), output)
  end
end)

scenario("`retake test --check-rewind` replays each scenario with its input", function(t)
  local function test(locals, ...)
    local folder <close> = command.folder()
    folder:write("scene.lua", SCENE:format(locals, "hero.data.shots = count"))
    return command.run("test", folder:write("game_scenario.lua", [[
      require "retake.scenario"("fires", function(t)
        local world = t:load "scene.lua"
        t:input { { 0.25, fire = true }, { 0.5, fire = false }, { 2, fire = true } }
        t:run(1)
        t:equal(world.data.shots, 15)
      end)
    ]]), ...)
  end
  t:equal(test(false), 0)
  t:equal(test(true, "--check-rewind"), 0)
  local status, output = test(false, "--check-rewind")
  t:equal(status, 1)
  command.expect(output, "at tick 16")
  command.expect(output, "data.shots was 1, and 16 in the replay")
  command.expect(output, "scene.lua:4")
end)
