-- Assets that a game makes during play are made again by a process that has never had them.
local command = require "tests.support.command"
local retake = require "retake"
local saves = require "tests.support.saves"
local scenario = require "retake.scenario"

local function step(world) world:step() end

-- One node, which a clip lifts. Its keys are in a file of their own.
local GLTF = [[{ "asset": { "version": "2.0" }, "nodes": [{ "name": "lid" }],
  "buffers": [{ "uri": "keys.bin", "byteLength": 32 }],
  "bufferViews": [{ "buffer": 0, "byteLength": 32 }],
  "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR" },
    { "bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "VEC3" }],
  "animations": [{ "samplers": [{ "input": 0, "output": 1 }],
    "channels": [{ "sampler": 0, "target": { "node": 0, "path": "translation" } }] }] }]]
local KEYS = ("<" .. ("f"):rep(8)):pack(0, 1, 0, 0, 0, 0, 3, 0)

local function record_lap(world)
  local car = world:spawn { name = "car" }
  car:on("tick", function(dt) car.position = car.position + { 0, 0, dt } end)
  return world:recorder()
end

local function lap_bytes()
  local world = retake.world()
  local recorder = record_lap(world)
  world:run(1)
  return recorder:take():serialize()
end

local function write_game(folder, name, prefix)
  folder:write(name .. "/files/chest.gltf", GLTF)
  folder:write(name .. "/files/keys.bin", KEYS)
  folder:write(name .. "/files/lap.take", lap_bytes())
  folder:write(name .. "/code/wave.lua", ([[
    local retake = require "retake"
    return function(world)
      local prefix = %s
      world:spawn { name = "car", model = retake.load_model(prefix .. "chest.gltf") }
      world:sequencer { sequence = retake.load_take(prefix .. "lap.take"):sequence() }:play()
    end]]):format(prefix))
  folder:write(name .. "/main.lua", [[
    local wave, world = require "code.wave", require("retake").world()
    world:after(0.1, function() wave(world) end)
    world:after(0.7, function() print(world:find("car").position.z, world:hash()) end)
    return world]])
end

for how, prefix in retake.pairs {
  ["beside a module"] = '"../files/"',
  ["from the script's path"] = 'arg[0]:gsub("main.lua$", "files/")',
} do
  scenario(("files read during play, %s, are found after each move"):format(how), function(t)
    local first <close> = command.folder()
    local second <close> = command.folder()
    local third <close> = command.folder()
    write_game(first, "game", prefix)
    write_game(second, "moved/here", prefix)
    write_game(third, ".", prefix)
    local save = first.path .. "/quick.save"
    local function run(folder, ...)
      local status, output = folder:run("run", ...)
      assert(status == 0, output)
      return output
    end
    local unbroken = run(first, "game/main.lua", "--seconds", "1")
    assert(tonumber(unbroken:match "%S+") > 0.5)
    run(first, "game/main.lua", "--seconds", "0.2", "--save", save)
    t:equal(run(first, "game/main.lua", "--seconds", "1", "--load", save), unbroken)
    run(second, "moved/here/main.lua", "--seconds", "0.2", "--load", save, "--save", save)
    t:equal(run(third, "main.lua", "--seconds", "1", "--load", save), unbroken)

    os.remove(third.path .. "/files/chest.gltf")
    command.expect(select(2, third:run("run", "main.lua", "--load", save)), "files/chest.gltf")
  end)
end

scenario("a ghost goes on from a take that was recorded during play", function(t)
  local recorders = {}
  saves.check_goes_on(t, function()
    local world = t:world()
    recorders[world] = record_lap(world)
    return world
  end, function(world, number)
    if number == 20 then
      local lap = recorders[world]:take():sequence { only = { "car" } }
      world:sequencer { sequence = lap, bindings = { car = world:spawn {} } }:play()
    end
    world:step()
  end, 25, 20)
end)

local function reader_of(pack)
  return function(path) return pack[path] end
end

for form, make_files in retake.pairs { table = retake.constant, closure = reader_of } do
  scenario(("a save keeps only the files that a model took from a %s"):format(form), function(t)
    local bytes = saves.check_goes_on(t, function() return t:world() end, function(world, number)
      if number == 2 then
        local files = make_files { ["keys.bin"] = KEYS, ["music.ogg"] = "another file" }
        local model = retake.load_model("chest.gltf", { bytes = GLTF, files = files, scale = 2 })
        world:animator { entity = world:spawn { model = model } }:play(model.clips[1])
      end
      world:step()
    end, 5, 5)
    local script = require("retake.core").internal.describe_save(bytes).script
    assert(script:find(KEYS, 1, true) and not script:find("another file", 1, true))
  end)
end

scenario("a definition may be an instance of a class", function(t)
  saves.check_goes_on(t, function()
    local world, Scene = t:world(), {}
    world:spawn { name = "lamp" }
    world:after(0.1, function()
      local scene = setmetatable({ tracks = { retake.track.property {
        target = "lamp", property = "position.y", { keys = { { 0, 0 }, { 2, 8 } } },
      } } }, Scene)
      world:sequencer { sequence = retake.sequence(scene) }:play()
    end)
    return world
  end, step, 15, 10)
end)

scenario("a long definition is saved too", function(t)
  local first, second, keys = t:world(), t:world(), {}
  first:step()
  for i = 1, 60000 do keys[i] = { i, i } end
  first.data.curve = retake.curve(keys)
  second:deserialize(first:serialize())
  t:equal(second:hash(), first:hash())
end)

scenario("a save may name the clock", function(t)
  local first, second = t:world(), t:world()
  first:step()
  first.data.now = os.time
  second:deserialize(first:serialize())
  t:equal(second.data.now, os.time)
end)

scenario("a damaged file is named, with what happened to it", function(t)
  local folder <close>, bytes = command.folder(), t:world():serialize()
  for words, damaged in pairs {
    ["its line ends were changed"] = (bytes:gsub("\r\n", "\n")),
    ["1 byte follows its end"] = bytes .. "\n",
  } do
    folder:write("quick.save", damaged)
    command.expect(select(2, folder:run("inspect", "quick.save")),
      "quick.save: the save is damaged: " .. words)
  end
end)
