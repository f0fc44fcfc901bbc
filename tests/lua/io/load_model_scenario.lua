-- These run from the project's root.
local command = require "tests.support.command"
local retake = require "retake"
local scenario = require "retake.scenario"

local function inspect(...)
  local status, output = command.run("inspect", ...)
  return output, status
end

local function assert_contains(text, part)
  assert(text:find(part, 1, true), ("'%s' is not in:\n%s"):format(part, text))
end

scenario("a model is found beside the script, then from the working folder", function(t)
  for _, path in ipairs { "models/door.gltf", "tests/lua/io/models/door.gltf" } do
    local door = retake.load_model(path)
    t:equal(door.name, "door")
    t:equal(door.nodes[1].parent, 2)
    t:near(door:sample(door.clips.open, 0.5):node "leaf", { 2, 0, 0 }, 1e-4)
  end
end)

scenario("the folder is that of the script that makes the call", function(t)
  local source = "return require('retake').load_model 'door.gltf'"
  t:equal(load(source, "@tests/lua/io/models/scene.lua")().name, "door")
  t:raises(load(source, "@tests/scene.lua"), "beside the script (tests/door.gltf)")
end)

scenario("a bad file or path is an error at the script's line", function(t)
  local failure = t:raises(function() retake.load_model "models/broken.gltf" end,
    "broken.gltf: nodes[0].children[0]: nodes[7] does not exist")
  assert_contains(failure, "load_model_scenario.lua:")
  t:raises(function() retake.load_model "absent.glb" end, "absent.glb: cannot open it")
  t:raises(function() retake.load_model "models" end, "it is a folder")
  t:raises(function() retake.load_model "" end, "load_model: path: is empty")
  t:raises(function() retake.load_model {} end, "load_model: path: expected a string")
end)

scenario("inspect gives an account of a model", function(t)
  local output, status = inspect "tests/lua/io/models/door.gltf"
  t:equal(status, 0)
  assert_contains(output, "door.gltf: 2 nodes, 1 mesh, 0 skins, 1 clip\nMemory: ")
  assert_contains(output, "Nodes (2)\n  frame\n    leaf\n")
  assert_contains(output, "1  panel  at leaf  3 vertices  1 triangle\n")
  assert_contains(output, "1  open  1.500 s")
end)

scenario("inspect fails on a bad file with its place, and no traceback", function(t)
  local output, status = inspect "tests/lua/io/models/broken.gltf"
  t:equal(status, 1)
  t:equal(output, "retake: tests/lua/io/models/broken.gltf: nodes[0].children[0]: "
    .. "nodes[7] does not exist: the file has 1\n")
  t:equal(select(2, inspect()), 2)
end)

scenario("inspect gives root travel and the humanoid mapping, or why there is none", function(t)
  local models = (os.getenv "RETAKE_SHARED_DIR" or "../shared") .. "/models/"
  if not io.open(models .. "fox.glb") then
    t:skip("no models in " .. models)
  end
  local output = inspect(models .. "universal.glb")
  assert(output:find "Roll_RM[^\n]*travels 4%.99 on root", output)
  assert(output:find "Walk_Loop[^\n]*in place", output)
  assert(output:find "left_upper_arm +DEF%-upper_arm%.L", output)
  assert(inspect(models .. "fox.glb"):find "Humanoid: no: %S")
end)

scenario("inspect lists splines and springs", function(t)
  local shared = os.getenv "RETAKE_SHARED_DIR" or "../shared"
  if not io.open(shared .. "/faults/hall.glb") then
    t:skip("no files in " .. shared)
  end
  assert(inspect(shared .. "/faults/hall.glb"):find "Splines %(1%)\n  1  Rail  [%d.]+ m  closed\n")
  local output = inspect(shared .. "/vrm/Godette_vrm_v4.vrm")
  assert(output:find "Springs %(16%)\n +1  FrontHair_Center_L\n")
end)

scenario("inspect --json keeps any name as text", function(t)
  local folder <close> = dofile("tests/support/command.lua").folder()
  local name = '"a\\"b\\\\c\\u000aé"'
  local path = folder:write("a.gltf",
    '{"asset":{"version":"2.0"},"nodes":[{"name":' .. name .. "}]}")
  local output, status = inspect("--json", path)
  t:equal(status, 0)
  assert_contains(output, '"nodes": [\n    {\n      "name": ' .. name .. "\n    }\n  ]")
  assert_contains(output, '"mapped": false')
  assert_contains(output, '"clips": [],')
end)
