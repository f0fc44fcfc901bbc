-- What goes wrong is reported, and what is stopped really stops.
local command = require "tests.support.command"
local retake = require "retake"
local scenario = require "retake.scenario"

local RETAKE = command.quote(command.path)

local function failure_of(call)
  local ok, message = pcall(call)
  assert(not ok, "the call should have failed")
  return message
end

scenario("a snapshot refuses a file name, and keeps what it held", function(t)
  local world = t:world()
  local snapshot = world:snapshot()
  world:step(3)
  t:raises(function() snapshot:save "slot1.sav" end, "writes no file")
  t:raises(function() snapshot:restore "slot1.sav" end, "reads no file")
  t:equal(snapshot.tick, 0)
  t:equal(world.tick, 3)
end)

scenario("an argument that is ignored at a cost is a warning, as release 1 took it", function(t)
  local world, warnings = retake.world(), {}
  world:on("warning", function(message) warnings[#warnings + 1] = message end)
  local crate, recorder = world:spawn(), world:recorder()
  world:snapshot "slot1.sav"
  world:snapshot { only = { crate } }
  recorder:take "run.take"
  world:destroy(crate)
  local expected = { "ignores its", "ignores its", "writes no file", "frees the whole world" }
  for i, part in ipairs(expected) do
    assert(warnings[i]:find(part, 1, true), warnings[i])
  end
  t:equal(#warnings, 4)
end)

local CLIPS = retake.mannequin.clips
local WITHOUT_IK = retake.controller {
  default = "idle", states = { idle = CLIPS.idle, fight = { states = { slash = CLIPS.jump } } },
}

local function steered(tags)
  return function(_, animator)
    animator:steer { tags = tags }
    animator:play(retake.motion_database {
      model = retake.mannequin, clips = { CLIPS.idle, { CLIPS.walk, tags = "slow" } },
    })
  end
end

local function filmed(state)
  return function(world, animator)
    world:brain()
    world:state_camera {
      animator = animator, states = { [state] = world:vcam(), ["*"] = world:vcam() },
    }
  end
end

local function staged(track)
  return function(world)
    world:sequencer { sequence = retake.sequence { duration = 1, tracks = { track } } }:play()
  end
end

for _, case in ipairs {
  { "a misspelt tag before its database plays", steered "slwo", "(did you mean 'slow'?)" },
  { "a right tag before its database plays", steered "slow" },
  { "planted feet with no IK layer", function(_, animator) retake.plant_feet(animator) end,
    "ik = true" },
  { "an ik handler with no IK layer", function(_, animator) animator:on("ik", error) end,
    "ik = true" },
  { "a state camera's misspelt state", filmed "idel", "(did you mean 'idle'?)" },
  { "a state camera's sub-machine", filmed "fight" },
  { "a state camera's motion from a script", filmed "jump" },
  { "an event after the end", staged(retake.track.event { { 5, "boom" } }), "at 5 s never plays" },
  { "an event at the end", staged(retake.track.event { { 1, "boom" } }) },
  { "a section after the end", staged(retake.track.fade { { start = 2 } }), "never plays" },
} do
  local name, build, expected = table.unpack(case)
  scenario(name .. (expected and " gives one warning" or " gives no warning"), function(t)
    local world, warnings = t:world(), {}
    world:on("warning", function(message) warnings[#warnings + 1] = message end)
    local hero = world:spawn { model = retake.mannequin }
    build(world, world:animator { entity = hero, controller = WITHOUT_IK })
    world:step(30)
    t:equal(#warnings, expected and 1 or 0, warnings[1])
    assert(not expected or warnings[1]:find(expected, 1, true), warnings[1])
  end)
end

scenario("a replay runs only from a tick at which a frame began", function(t)
  local source = retake.world()
  source:step(10)
  local recorder = source:recorder()
  for _ = 1, 5 do source:update(2 / 60) end
  local take = recorder:take()
  for tick = 0, 25 do
    local world = retake.world()
    world:step(tick)
    if tick >= 10 and tick < 20 and tick % 2 == 0 then
      take:replay(world)
      t:equal(world.tick, 20)
    else
      t:raises(function() take:replay(world) end, "the world is at tick " .. tick)
      t:raises(function() take:replay(world, 1) end, "frame 1 began at tick 10")
      t:equal(world.tick, tick)
    end
  end
end)

scenario("a name in bindings that no track uses is a warning", function(t)
  local world, warnings = t:world(), {}
  world:on("warning", function(message) warnings[#warnings + 1] = message end)
  local lamp = world:spawn { name = "lamp" }
  local sequence = retake.sequence {
    duration = 1,
    tracks = { retake.track.visibility { target = "light", { start = 0, stop = 1 } } },
  }
  world:sequencer { sequence = sequence, bindings = { light = lamp } }
  t:equal(#warnings, 0)
  world:sequencer { sequence = sequence, bindings = { light = lamp, villain = lamp } }
  t:equal(#warnings, 1)
  command.expect(warnings[1], "bindings: unknown target 'villain'; no track uses it")
end)

scenario("one slip in a name brings a suggestion, and an unrelated name brings none", function(t)
  local world = t:world { seed = 18 }
  for _, name in ipairs { "position", "rotation", "visible", "parent", "scale", "color" } do
    for _ = 1, 8 do
      local at = world:random(#name)
      local slip = name:sub(1, at - 1) .. "q" .. name:sub(at + 1)
      t:raises(function() world:spawn { [slip] = 1 } end, "did you mean '" .. name .. "'")
    end
  end
  for _, name in ipairs { "banana", "hp", "x", "health", "inventory", "qqqqqqqq" } do
    local message = failure_of(function() world:spawn { [name] = 1 } end)
    command.expect(message, "'" .. name .. "'")
    t:equal(message:match "did you mean.*", nil)
  end
end)

scenario("output to a full disk fails the command", function(t)
  local folder <close> = command.folder()
  local script = folder:write("a.lua", "print 'hello'")
  local test = folder:write("a_scenario.lua", "require 'retake.scenario'('a', function() end)")
  for _, words in ipairs { "run " .. script, "test --tap " .. test, "--version" } do
    local status, output = command.shell(("{ %s %s >/dev/full; }"):format(RETAKE, words))
    t:equal(status, 1)
    command.expect(output, "cannot write to standard output")
  end
end)

-- The scenario and a program that it starts both hold the pipe on descriptor 9, so the output ends
-- only once both have ended. If either survives, it says so after a while.
scenario("a killed `retake test` leaves no process running", function(t)
  local folder <close> = command.folder()
  local test = folder:write("a_scenario.lua", ([[
    require "retake.scenario"("waits", function()
      os.execute "echo > %s/started; sleep 10; echo survived >&9"
    end)
  ]]):format(folder.path))
  for _, signal in ipairs { "KILL", "TERM" } do
    local _, output = command.shell(([[
      { mkfifo %s/started; %s test %s 9>&1 & read -r _ < %s/started; kill -%s $!
        rm %s/started; echo killed; }]])
      :format(folder.path, RETAKE, test, folder.path, signal, folder.path))
    t:equal(output:match "killed", "killed")
    t:equal(output:match "survived", nil)
  end
end)

-- This is the hook that `lua` sets on Ctrl-C. Here it lets the call of `run` itself pass.
scenario("an interrupt stops a world that has no callbacks", function(t)
  local world = retake.world()
  world:step() -- The first frame calls Lua once.
  local run, calls = world.run, 0
  t:raises(function()
    debug.sethook(function()
      calls = calls + 1
      if calls == 2 then
        debug.sethook()
        error "interrupted!"
      end
    end, "c")
    run(world, 100)
  end, "interrupted!")
  t:equal(world.tick, 2)
end)
