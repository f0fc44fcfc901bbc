-- A save of format version 1. Never make it again: a release that cannot load it is wrong.
local editor = require "tests.support.save_editor"
local retake = require "retake"
local scenario = require "retake.scenario"
local script = require "retake.script"

local FOLDER = "tests/lua/save/fixture/"

local function build() return (script.run(FOLDER .. "scene.lua")) end

local function read_fixture()
  local file <close> = assert(io.open(FOLDER .. "version_1.save", "rb"))
  return editor.read(file:read "a")
end

scenario("the version 1 fixture loads and goes on", function(t)
  local world = build()
  world:load(FOLDER .. "version_1.save")
  t:equal(world.tick, 30)
  t:equal(world:find "crate 2".position.x, 2)
  t:equal(world:find "crate 3", nil)
  t:near(world:find "lamp".position.y, 2, 1e-5)
  assert(world:find "drone" and world:find "near")

  local dice = t:world { seed = 7 }
  t:equal(world.data.roll, dice:random(1000000))
  t:equal(world:random(), dice:random())

  world:step(60)
  t:equal(world.data.ticks, 90)
  t:equal(world.data.gold, 12)
  t:equal(world.data.bang, 3)
  t:equal(world:find "hero".data.last, "crate 2")
  t:equal(world:objects "animator"[1]:state().name, "walk")
  t:near(world:find "lamp".position.y, 6, 1e-5)
end)

scenario("the version 1 fixture of characters and rigs loads and goes on", function(t)
  local world = script.run(FOLDER .. "features.lua")
  world:load(FOLDER .. "version_1_features.save")
  t:equal(world.tick, 30)
  t:equal(world:find "floppy".position.x, 6 - world.origin.x)
  t:equal(math.abs(world.origin.x), 100)
  t:equal(world:find "floppy".detail, 1)
  t:equal(world:find "floppy".springs.wind, retake.vec3(3, 0, 0))
  t:near(world:sounds()[1].time, 0.25, 1.01 / 60)
  assert(world:find "chase" and world:find "face")

  world:step(120)
  t:near(world:find "locked".position.z, 2.5, 1e-4)
  local matched = world:find "matched".position + world.origin
  assert(matched.x > 1 and matched.z > 1, "it has stopped following its steering")
  t:equal(#world:sounds(), 0)
end)

scenario("a field that a save lacks gets its default", function(t)
  local save, world = read_fixture(), build()
  local rows = editor.find(save, "entity").parts[1].rows
  for i = #rows, 1, -1 do
    if rows[i].name == "scale" then table.remove(rows, i) end
  end
  t:equal(world:find "lamp".scale, retake.vec3(2, 2, 2))
  world:deserialize(editor.write(save))
  t:equal(world:find "lamp".scale, retake.vec3(1, 1, 1))
  t:equal(world:find "crate 2".position.x, 2)
end)

scenario("fields go by name, and one that this release lacks is passed over", function(t)
  local save, world, plain = read_fixture(), build(), build()
  plain:deserialize(editor.write(save))
  local kind, entities = editor.find(save, "entity")
  local rows = kind.parts[1].rows
  table.insert(rows, 1, table.remove(rows))
  table.insert(rows, 3, { name = "charm", type = "double", count = 1 })
  for _, entity in ipairs(entities) do entity.parts[1][1].charm = string.pack("<d", 0.5) end
  world:deserialize(editor.write(save))
  t:equal(world:hash(), plain:hash())
end)
