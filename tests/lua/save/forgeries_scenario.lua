-- A forged save has a right checksum and one wrong value. It must be refused, or do no harm.
-- RETAKE_FORGERIES=100000 tries every one, in place of a few.
local editor = require "tests.support.save_editor"
local forgeries = require "tests.support.forgeries"
local random_world = require "tests.support.random_world"
local retake = require "retake"
local scenario = require "retake.scenario"
local script = require "retake.script"

local TRIALS, SEED = tonumber(os.getenv "RETAKE_FORGERIES") or 8, 3

local function build(t)
  local world = random_world.fill(t:world { seed = SEED, interpolate = true })
  world:on("warning", function() end)
  return world
end

local played
local function played_save(t)
  if not played then
    local world = build(t)
    for frame = 1, 100 do random_world.run_frame(world, SEED, frame) end
    played = world:serialize()
  end
  return played
end

-- An error is no harm, because the script may miss what the forger took away.
local function go_on(world)
  pcall(world.update, world, 0.03)
  for _, system in ipairs(random_world.systems) do pcall(system.observe, world, function() end) end
end

for _, part in ipairs { "state", "script" } do
  scenario(("a save with forged %s is refused or harmless"):format(part), function(t)
    local list, world = forgeries["of_" .. part](played_save(t), SEED), build(t)
    for number = 1, #list, math.max(#list // TRIALS, 1) do
      local before = world:hash()
      if pcall(world.deserialize, world, list[number].make()) then
        go_on(world)
        world:destroy()
        world = build(t)
      else
        assert(world:hash() == before, list[number].label)
      end
    end
  end)
end

scenario("a save with a forged module or constant is refused or harmless", function()
  local FOLDER = "tests/lua/save/fixture/"
  local file <close> = assert(io.open(FOLDER .. "version_2_from_play.save", "rb"))
  local list = forgeries.of_script(file:read "a", SEED)
  for number = 1, #list, math.max(#list // (4 * TRIALS), 1) do
    package.loaded.quest = nil
    local world = script.run(FOLDER .. "from_play.lua")
    local before = world:hash()
    if pcall(world.deserialize, world, list[number].make()) then
      pcall(world.run, world, 0.5)
    else
      assert(world:hash() == before and package.loaded.quest == nil, list[number].label)
    end
    world:destroy()
  end
end)

local function expect_refusal(world, bytes, words)
  local worked, message = pcall(world.deserialize, world, bytes)
  assert(not worked, "it was accepted, though " .. words)
  assert(message:find(words, 1, true), message)
end

scenario("state that would crash a later tick is refused by name", function(t)
  local by_label, world = {}, build(t)
  for _, each in ipairs(forgeries.of_state(played_save(t), SEED)) do by_label[each.label] = each end
  for label, words in pairs {
    ["animator: layers.current.state = 32767"] = "layers.current",
    ["animator: layers is empty"] = "layers",
    ["animator: .owner = unlike"] = "owner: expected entity",
    ["entity: .owner = itself"] = "belongs to itself",
    ["entity: properties.type = 255"] = "properties.type",
    ["original value: claims.holder = itself"] = "claims.holder",
    ["vcam: .components = itself"] = "components",
    ["brain: .detour.choice = 255"] = "detour.choice",
    ["cast:  is gone"] = "cast",
    ["task stack:  is gone"] = "stack",
  } do
    expect_refusal(world, assert(by_label[label], label).make(), words)
  end
end)

for _, kind in ipairs { "world", "frame clock", "input" } do
  scenario(("a save cannot have the %s taken away as a spawnable"):format(kind), function(t)
    local world = t:world()
    world:sequencer { sequence = retake.sequence { duration = 1, spawnables = { drone = {} } } }
      :play()
    world:step()
    local save = editor.read(world:serialize())
    local _, marks = editor.find(save, "original value")
    for number, object in ipairs(save.objects) do
      if save.kinds[object.kind].name == kind then
        marks[1].parts[1][1].owner = editor.count(number)
      end
    end
    world:deserialize(editor.write(save))
    world.input:set("fire", true)
    world:update(2 / 60)
    t:equal(world.tick, 3)
    local bytes = world:serialize()
    t:equal(#select(2, editor.find(editor.read(bytes), kind)), 1)
  end)
end

-- ---- A script's values ----

local NODES, STACKS = 4, 7

local function run(source) return assert(load(source, "=game"))() end

-- `change` gets the script's section as nested lists, and a function that finds a node.
local function forge(world, change)
  local save = editor.read(world:serialize())
  local root = editor.read_script(save.script)
  change(root, function(is_wanted)
    for number, node in ipairs(root[NODES]) do
      if is_wanted(node) then return node, number end
    end
    error "there is no such node"
  end)
  save.script = editor.write_script(root)
  return editor.write(save)
end

local function closure_with(upvalue)
  return function(node) return node[1] == "closure" and node[6][1] == upvalue end
end

local CALLER = [[
  local world = require("retake").world { locals = true }
  local act, system = math.floor, os
  world:on("tick", function() return system end)
  world:on("tick", function() act(1) end)
  return world
]]

scenario("a save can name nothing that runs commands, loads code or writes files", function()
  for _, name in ipairs { "os.execute", "io.open", "load", "dofile", "require", "debug.sethook",
    "string.dump", "package.loadlib", "_G", "world:save", "retake.internal.write_file" } do
    expect_refusal(run(CALLER), forge(run(CALLER), function(_, find)
      find(function(node) return node[2] == "math.floor" end)[2] = name
    end), ("needs '%s'"):format(name))
  end
end)

scenario("`os` stays where the script has it, and a save cannot move it", function()
  run(CALLER):deserialize(run(CALLER):serialize())
  expect_refusal(run(CALLER), forge(run(CALLER), function(root, find)
    local _, system = find(function(node) return node[1] == "other" end)
    root[NODES][find(closure_with "act")[6][2].number][3] = { number = system }
  end), "puts 'os' where")
  expect_refusal(run(CALLER), forge(run(CALLER), function(_, find)
    find(closure_with "act")[6][2] = find(closure_with "system")[6][2]
  end), "puts 'os' where")
end)

scenario("a save cannot reach the globals through `_ENV`", function()
  expect_refusal(run(CALLER), forge(run(CALLER), function(_, find)
    find(closure_with "act")[6][1] = "_ENV"
  end), "malformed")
end)

-- `kept` is captured, and has the register that the loop uses later.
local WAITER = [[
  local retake = require "retake"
  local world = retake.world { locals = true }
  world:task(function()
    do
      local kept = 1
      world.data.get = function() return kept end
    end
    for lap = 1, 9 do world.data.list = { lap, retake.wait(1) } end
  end)
  return world
]]

scenario("a task cannot be resumed with registers that the virtual machine trusts", function()
  -- A stack is a condition and then a frame: a function, a call, two counts, and the registers.
  local CALL, HEIGHT, CELL, LOOP, LIST = 3, 5, 6, 7, 12
  run(WAITER):deserialize(forge(run(WAITER), function() end))
  for _, case in ipairs {
    { CALL, "elsewhere", "waits or locals have changed" }, { HEIGHT, 2 }, { LOOP, "text" },
    { LOOP + 2, 0.5 }, { LIST, 7 }, { CELL, "its own function" },
  } do
    expect_refusal(run(WAITER), forge(run(WAITER), function(root)
      local values = root[STACKS][1][2]
      values[case[1]] = case[1] == CELL and values[2] or case[2]
    end), case[3] or "malformed")
  end
end)

scenario("a task's result that no stack could hold is refused, and changes nothing", function(t)
  local first, world, count = t:world(), t:world(), 1000000
  first:task(function() return "done" end)
  first:step(2)
  local save = editor.read(first:serialize())
  local from, to = save.script:find(editor.write_script { "done" }, 1, true)
  save.script = save.script:sub(1, from - 1) .. string.pack("<BI4", 7, count)
    .. ("\0"):rep(count) .. save.script:sub(to + 1)
  expect_refusal(world, editor.write(save), "malformed")
  t:equal(world.tick, 0)
end)
