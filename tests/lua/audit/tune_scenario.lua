local Setting = require "retake.tune.setting"
local command = require "tests.support.command"
local scenario = require "retake.scenario"
local search = require "retake.tune.search"

scenario("200 runs find the floor of a tilted, bumpy bowl in six settings", function(t)
  -- Every term is 0 at the centre and positive elsewhere, so the best score is 1.
  local center, runs = { 0.3, 0.8, 0.55, 0.1, 0.65, 0.4 }, 0
  local function score(point)
    local sum, before = 1, 0
    for axis, value in ipairs(point) do
      local gap = value - center[axis]
      sum, before = sum + 8 * axis * (gap + before / 2) ^ 2 + 0.05 * (1 - math.cos(40 * gap)), gap
    end
    return sum
  end
  local best = search { start = { 1, 0, 1, 1, 0, 1 }, runs = 200, seed = 1, score = function(points)
    local scores = {}
    for index, point in ipairs(points) do scores[index], runs = score(point), runs + 1 end
    return scores
  end }
  t:equal(runs, 200)
  t:near(best.score, 1, 0.1)
end)

-- The camera ends (height, -back) from the hero, and the script wants it at (2, -5).
local SCENE = [[
local retake = require "retake"
local world = retake.world()
local brain, hero = world:brain {}, world:spawn {}
world:vcam { name = "chase.cam", follow = hero,
  body = retake.body.follow { offset = { 0, 7, -1 } } }
%s
return world, function() return brain.output.position:distance { 0, 2, -5 } end
]]

scenario("it follows a script's own score, the same on any number of cores", function(t)
  local folder <close> = command.folder()
  local scene, outputs = folder:write("it's.lua", SCENE:format ""), {}
  for jobs = 1, 2 do
    outputs[jobs] = select(2, command.run("tune", scene, "--seconds", 0.05, "--runs", 30, "--vary",
      "chase.cam.body.offset.y=0..8", "chase.cam.body.offset.z=-9..-1", "--jobs", jobs))
  end
  t:equal(outputs[1], outputs[2])
  local before, after = outputs[1]:match "score +(%S+) +(%S+)"
  t:near(tonumber(before), math.sqrt(5 ^ 2 + 4 ^ 2), 1e-3)
  t:near(tonumber(after), 0, 0.5)

  local pasted = folder:write("pasted.lua", SCENE:format(outputs[1]:match "%-%- Paste.*"))
  local _, json = command.run("audit", pasted, "--seconds", 0.05, "--json")
  t:near(tonumber(json:match '"score": ([^,]+)'), tonumber(after), 1e-3)
end)

scenario("the Lua to paste finds a vcam that has the name of an entity", function(t)
  local world = t:world()
  local entity, vcam = world:spawn { name = "door" }, world:vcam { name = "door" }
  local setting = assert(Setting.find(world, "door.position.y"))
  setting:set(3)
  local line = setting:as_lua()
  setting:set(0)
  assert(load(line, "pasted", "t", { world = world }))()
  t:equal({ entity.position.y, vcam.position.y }, { 0, 3 })
end)

scenario("it plays every take", function(t)
  local folder <close> = command.folder()
  local scene =
    folder:write("scene.lua", (SCENE:format "":gsub("brain.output.*%} end", "world.tick end")))
  for _, seconds in ipairs { 1, 2 } do
    command.run("run", scene, "--seconds", seconds, "--record", folder.path .. "/" .. seconds
      .. ".take")
  end
  local status, output =
    command.run("tune", scene, "--runs", 2, "--vary", "chase.cam.priority=0..1",
    "--input", folder.path .. "/1.take", folder.path .. "/2.take")
  command.expect(output, "None of 2 runs beat the script's own score of 90.")
  t:equal(status, 0)
end)

scenario("a wrong setting or range is named before any run", function(t)
  local folder <close> = command.folder()
  local scene = folder:write("scene.lua", SCENE:format "")
  for vary, message in pairs {
    ["chase.cam.body.dampng=0..1"] = "did you mean 'damping'?",
    ["chase.cam.lens.fov=0..300"] = "fov",
    ["chase.cam.aim.damping=0..1"] = "'aim' is nil",
    ["chase.cam.name=0..1"] = "expected a number there",
    ["other.body.damping=0..1"] = "unknown object 'other'",
    ["chase.cam.body.damping=2..1"] = "a range from low to high",
  } do
    local status, output = command.run("tune", scene, "--seconds", 0.1, "--vary", vary)
    command.expect(output, message)
    t:equal(status ~= 0, true)
  end
end)
