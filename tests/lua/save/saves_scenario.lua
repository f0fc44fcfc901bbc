local command = require "tests.support.command"
local retake = require "retake"
local saves = require "tests.support.saves"
local scenario = require "retake.scenario"
local script = require "retake.script"

local function refusal(call, ...)
  local worked, message = pcall(call, ...)
  assert(not worked, "it was accepted")
  return message
end

local function expect_refusal(words, call, ...)
  local message = refusal(call, ...)
  assert(message:find(words, 1, true), message)
end

local function run(source) return assert(load(source, "=game"))() end

for _, at in ipairs { 0, 170 } do
  scenario("the arena goes on from a save at tick " .. at, function(t)
    local function frame(world, number)
      world.input:set("fire", number % 20 < 3)
      world:step()
    end
    local bytes = saves.check_goes_on(t, function() return script.run "examples/arena/main.lua" end,
      frame, at, 30)
    assert(#bytes < 64 * 1024)
  end)
end

scenario("another process goes on from a save", function(t)
  local half, whole, rest = os.tmpname(), os.tmpname(), os.tmpname()
  local scene = "examples/arena/main.lua"
  t:equal((command.run("run", scene, "--seconds", "2", "--save", half)), 0)
  t:equal((command.run("run", scene, "--seconds", "3", "--save", whole)), 0)
  t:equal((command.run("run", scene, "--load", half, "--seconds", "1", "--save", rest)), 0)
  assert(select(2, command.run("inspect", half)):find "tick 120")
  local world, file <close> = script.run(scene), assert(io.open(rest, "rb"))
  world:load(whole)
  t:equal(world.tick, 180)
  t:equal(world:difference(file:read "a"), nil)
  for _, path in ipairs { half, whole, rest } do os.remove(path) end
end)

scenario("assets that a callback defines are made again", function(t)
  saves.check_goes_on(t, function()
    local world = t:world()
    local lamp = world:spawn { name = "lamp" }
    world:after(0.1, function()
      world:sequencer { sequence = retake.sequence { tracks = {
        retake.track.transform { target = "lamp",
          { position = { { 0, { 0, 0, 0 } }, { 1, { world:random(9), 0, 0 } } } } },
        retake.track.event { { 0.4, "ping", { size = 3 } } },
      } } }:play()
      world:vcam { follow = lamp,
        body = retake.body.dolly { spline = { { 0, 0, 0 }, { 1, 2, 3 } } } }
    end)
    return world
  end, function(world) world:step() end, 15, 30)
end)

local GAME = [[
  local retake = require "retake"
  local world = retake.world { locals = true }
  local hero = world:spawn { name = "hero" }
  world:task(function()
    local laps = 0
    while true do
      retake.wait(0.1)
      laps = laps + 1
      hero.data.score = laps * 10
    end
  end)
  world:after(0, function()
    hero:every(0.1, function() hero.data.beats = (hero.data.beats or 0) + 1 end)
  end)
  return world, hero
]]

local function saved_game()
  local world = run(GAME)
  world:step(20)
  return world:serialize()
end

scenario("a save survives moved lines, new constants and a new object", function(t)
  local world, hero = run("\n\n" .. GAME:gsub("%* 10", "* 11"):gsub("or 0%) %+ 1", "or 0) + 100")
    :gsub("local hero", "world:spawn { name = 'tree' } local hero"))
  world:deserialize(saved_game())
  t:equal(hero.data.score, 30)
  local beats = hero.data.beats
  world:step(6)
  t:equal(hero.data.score, 44)
  t:equal(hero.data.beats, beats + 100)
end)

scenario("a function that an edit has removed is named, and nothing changes", function(t)
  local world = run((GAME:gsub("hero:every[^\n]*", "")))
  local before = world:hash()
  expect_refusal("game:13", world.deserialize, world, saved_game())
  t:equal(world:hash(), before)
end)

scenario("damaged bytes are refused with their cause", function(t)
  local world, bytes = run(GAME), saved_game()
  local before = world:hash()
  for words, bad in pairs {
    empty = "", ["not a save"] = "hello, world", truncated = bytes:sub(1, -9),
    checksum = bytes:sub(1, 40) .. string.char(bytes:byte(41) ~ 1) .. bytes:sub(42),
    ["version 9"] = bytes:sub(1, 8) .. "\9" .. bytes:sub(10),
  } do
    expect_refusal(words, world.deserialize, world, bad)
  end
  t:equal(world:hash(), before)
end)

scenario("a save cannot bring in a function that runs commands", function(t)
  local world = t:world()
  world.data.run = os.execute
  local other = t:world()
  expect_refusal("has none in its place", other.deserialize, other, world:serialize())
end)

for place, line in pairs {
  ["data.brains[2]"] = "hero.data.brains = { 1, coroutine.create(print) }",
  ["in think, which the function at game:3 uses"] =
    "local think = coroutine.wrap(print) world:after(9, function() think() end)",
  ["in ai.plans[2], which"] =
    "local ai = { plans = { 1, coroutine.create(print) } } hero:after(9, function() return ai end)",
} do
  scenario(("a coroutine stops a save, and the old file stays: %s"):format(place), function(t)
    local world, spoil = run([[local retake = require "retake"
      local world = retake.world() local hero = world:spawn { name = "hero" }
      return world, function() ]] .. line .. " end")
    local path = os.tmpname()
    world:step(2)
    world:save(path)
    spoil()
    world:step()
    local message = refusal(world.save, world, path)
    assert(message:find "a coroutine" and message:find(place, 1, true), message)
    world:load(path)
    os.remove(path)
    t:equal(world.tick, 2)
  end)
end

scenario("a gmatch iterator stops a save too", function(t)
  local world, words = t:world(), ("a b"):gmatch "%a"
  world:on("tick", function() return words() end)
  expect_refusal("a gmatch iterator in words", world.serialize, world)
end)

scenario("a stripped function stops a save, since its upvalues have no names", function(t)
  local world = t:world()
  local source = "local a, b = 1, 2 return function() a, b = b, a end"
  world:on("tick", load(string.dump(load(source), true))())
  expect_refusal("do not strip", world.serialize, world)
end)

scenario("a load puts back variables that hold false, nil and the other zero", function(t)
  local world, get, set = run [[
    local world = require("retake").world { locals = true }
    local function make()
      local a, b, c = false, nil, -0.0
      return function() return a, b, c end, function(...) a, b, c = ... end
    end
    local get, set = make()
    world.data.get = get
    return world, get, set
  ]]
  local bytes = world:serialize()
  set(nil, false, 0.0)
  world:deserialize(bytes)
  local a, b, c = get()
  t:equal(a, false)
  t:equal(b, nil)
  t:equal(1 / c, -math.huge)
end)

scenario("a save, a load and a refusal leave the garbage collector as it was", function(t)
  local world, edited = run(GAME), run((GAME:gsub("hero:every[^\n]*", "")))
  for _, is_running in ipairs { false, true } do
    collectgarbage(is_running and "restart" or "stop")
    world:deserialize(saved_game())
    refusal(edited.deserialize, edited, saved_game())
    t:equal(collectgarbage "isrunning", is_running)
  end
end)

for _, mode in ipairs { "incremental", "generational" } do
  scenario(("loads in a row leave no growing garbage: %s"):format(mode), function(t)
    local world = t:world()
    for number = 1, 500 do world.data[number] = {} end
    local bytes, former_mode = world:serialize(), collectgarbage(mode)
    world:deserialize(bytes)
    collectgarbage()
    local live = collectgarbage "count"
    for _ = 1, 100 do world:deserialize(bytes) end
    local grown = collectgarbage "count" / live
    collectgarbage(former_mode)
    -- Either mode starts a full collection when the heap has doubled.
    assert(grown < 4, grown)
  end)
end

scenario("a difference names the object and the field", function(t)
  local here, there = run(GAME), run(GAME)
  there:find "hero".visible = false
  t:equal(tostring(here:difference(there:serialize())),
    "entity 'hero': visible is true here, and false in the other world")
end)

scenario("included state is saved, with the objects that it names", function(t)
  local function build()
    local world, state = t:world(), {}
    world:include { record = function() return state.kept end,
      restore = function(kept) state.kept = kept end }
    return world, state
  end
  local first, state = build()
  first:step()
  state.kept = { gold = 7, pet = first:spawn { name = "cat" } }
  local second, loaded = build()
  second:deserialize(first:serialize())
  t:equal(loaded.kept.gold, 7)
  t:equal(loaded.kept.pet, second:find "cat")
end)

scenario("a light userdata is not taken for the value at its address", function(t)
  local game = assert(load [[
    local world, count = require("retake").world { locals = true }, 0
    local address = debug.upvalueid(function() return count end, 1)
    world:on("tick", function() count, world.data.sort = count + 1, type(address) end)
    return world, function() return count, type(address) end]])
  local first, second, read = game(), game()
  first:step(3)
  second:deserialize(first:serialize())
  t:equal({ read() }, { 3, "userdata" })
end)

-- Its `restore` cannot take a save from after the hero's death.
local fussy_game = assert(load [[
  local world, bank = require("retake").world { locals = true }, { gold = 0 }
  local hero, laps = world:spawn { name = "hero" }, 0
  world:include { record = function() return bank.gold end,
    restore = function(gold) bank.gold = gold end }
  world:include { record = function() return world:find "hero" ~= nil end,
    restore = function(is_alive) assert(is_alive, "there is no hero") end }
  hero:every(1 / 60, function() laps, bank.gold = laps + 1, bank.gold + 10 end)
  world:after(0.5, function() hero:destroy() end)
  return world, function() return { laps, bank.gold, hero.name } end]])

for _, ticks in ipairs { 0, 7 } do
  scenario(("a load whose `restore` raises goes back to tick %d"):format(ticks), function(t)
    local first, unbroken, world, read = fussy_game(), fussy_game(), fussy_game()
    first:run(1)
    for _ = 1, ticks do world:step() end
    local message = refusal(world.deserialize, world, first:serialize())
    assert(message:find "there is no hero" and not message:find "is loaded", message)
    t:equal(read(), { ticks, 10 * ticks, "hero" })
    world:step(20 - ticks)
    unbroken:step(20)
    t:equal(world:hash(), unbroken:hash())
  end)
end

scenario("a world that cannot be saved has no way back, and its failed load says so", function(t)
  local first, world = fussy_game(), fussy_game()
  first:run(1)
  world.data.brain = coroutine.create(print)
  expect_refusal("the save is loaded, but: ", world.deserialize, world, first:serialize())
  t:equal(world.tick, 60)
end)

scenario("a file at the end of a long chain from the set-up is found in its place", function()
  local CHAIN = [[
    local world, chain = require("retake").world(), { log = io.stderr }
    for _ = 1, 120000 do chain = { chain } end
    world:on("tick", function() return chain end)
    return world]]
  local world = run(CHAIN)
  world:step()
  assert(world:serialize())
end)

scenario("a callback's save and load wait for the frame's end, and history restarts", function(t)
  local world, path = t:world(), os.tmpname()
  local recorder = world:recorder()
  world:on("frame", function()
    if world.input:pressed "save" then world:save(path) end
    if world.input:pressed "load" then world:load(path) end
  end)
  world:step(4)
  world.input:set("save", true)
  world:step(6)
  world.input:set("load", true)
  world:step()
  os.remove(path)
  t:equal(world.tick, 5)
  t:equal(recorder.first_tick, 5)
end)
