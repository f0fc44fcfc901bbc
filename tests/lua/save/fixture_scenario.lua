-- Saves of each format version. Never make one again: a release that cannot load it is wrong.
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

-- Both are in the middle of two loops over `retake.pairs`, of which a task runs one.
for version = 1, 2 do
  scenario(("the version %d fixture of Retake's own closures goes on"):format(version), function(t)
    local file <close> = assert(io.open(("%sversion_%d_loops.save"):format(FOLDER, version), "rb"))
    local bytes = file:read "a"

    -- To a release that has rewritten the function, the saved one looks like no other.
    local save = editor.read(bytes)
    local root, count = editor.read_script(save.script), 0
    for _, description in ipairs(root[2]) do
      if description[1] == "retake.pairs" then
        description[2], description[3], description[4], count = 999, 12345, "abcdefgh", count + 1
      end
    end
    t:equal(count, 1)
    save.script = editor.write_script(root)

    for _, each in ipairs { bytes, editor.write(save) } do
      local world = script.run(FOLDER .. "loops.lua")
      world:deserialize(each)
      t:equal({ world.data.bought, world.data.listed }, { "apple1bread2", "apple" })
      world:run(2)
      t:equal(world.data.bought, "apple1bread2cheese3dates4")
      t:equal(world.data.listed, "applebreadcheesedates")
    end
  end)
end

scenario("the version 2 fixture of a module, a constant and a named value goes on", function(t)
  local world = script.run(FOLDER .. "from_play.lua")
  world:load(FOLDER .. "version_2_from_play.save")
  world:run(0.5)
  t:equal(world.data, { gold = 20, has_console = true, is_required = true })
end)

scenario("a save may hold every name of Retake's own that version 2 could write", function(t)
  local world = t:world()
  world.data.names = { math.floor }
  local save = editor.read(world:serialize())
  local root = editor.read_script(save.script)
  local nodes, entries = root[4], {}
  for name in io.lines(FOLDER .. "version_2_names.txt") do
    nodes.n = nodes.n + 1
    nodes[nodes.n] = { "library", (name:gsub("\r$", "")) }
    table.move({ nodes.n, { number = nodes.n } }, 1, 2, #entries + 1, entries)
  end
  for _, node in ipairs(nodes) do
    if node[1] == "table" and node[6][1] == 1 then node[6] = entries end
  end
  save.script = editor.write_script(root)
  world:deserialize(editor.write(save))
  for i = 1, #entries, 2 do assert(world.data.names[entries[i]]) end
  assert(#entries > 200)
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
