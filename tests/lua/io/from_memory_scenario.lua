local command = require "tests.support.command"
local retake = require "retake"
local scenario = require "retake.scenario"

-- One node that slides 2 m along x in a second, with its keys in another file.
local SLIDER = [[{
  "asset": { "version": "2.0" },
  "scenes": [{ "nodes": [0] }],
  "nodes": [{ "name": "box" }],
  "buffers": [{ "uri": "keys/my%20slide.bin", "byteLength": 32 }],
  "bufferViews": [{ "buffer": 0, "byteLength": 32 }],
  "accessors": [
    { "bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR" },
    { "bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "VEC3" }],
  "animations": [{ "name": "slide", "samplers": [{ "input": 0, "output": 1 }],
    "channels": [{ "sampler": 0, "target": { "node": 0, "path": "translation" } }] }]
}]]
local KEYS = string.pack("<ffffffff", 0, 1, 0, 0, 0, 2, 0, 0)

local function load(files)
  return retake.load_model("ships/slider.gltf", { bytes = SLIDER, files = files })
end

scenario("a model's other files come from a table or a function", function(t)
  local function give(path)
    collectgarbage()
    return path == "keys/my slide.bin" and KEYS or nil
  end
  for _, files in ipairs { { ["keys/my slide.bin"] = KEYS }, give } do
    local model, world = load(files), t:world()
    t:equal(model.name, "slider")
    local entity = world:spawn { model = model }
    world:animator { entity = entity }:play(model.clips.slide)
    world:step(30)
    t:near(entity:socket "box".world_position, retake.vec3(1, 0, 0), 1e-4)
  end
end)

scenario("a file that is not supplied is named, with the cause", function(t)
  t:raises(function() load {} end, "keys/my slide.bin: `files` has no such file")
  t:raises(function() load(function() error "the pack is shut" end) end, "the pack is shut")
  t:raises(function() load(function() return 5 end) end, "`files` gave a number, not a string")
  t:raises(function() load(function() return "short" end) end, "truncated at 5 bytes")
  t:raises(function() load() end, "no folder was given")
  t:raises(function() load(5) end, "files: expected a table or a function")
end)

scenario("a take goes to memory as it goes to a file, and comes back", function(t)
  local folder <close> = command.folder()
  local world = t:world()
  local ball, recorder = world:spawn { name = "ball" }, world:recorder()
  world:on("tick", function() ball.position = { world.tick, 0, 0 } end)
  world:step(10)
  local take, path = recorder:take(), folder.path .. "/run.take"
  take:save(path)
  local file <close> = assert(io.open(path, "rb"))
  local bytes = take:serialize()
  t:equal(bytes, file:read "a")
  t:equal(retake.deserialize_take(bytes):value("ball", "position", 7), retake.vec3(7, 0, 0))
  t:raises(function() retake.deserialize_take(bytes:sub(1, -2)) end, "is cut short")
end)
