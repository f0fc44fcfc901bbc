-- A save made before an edit to a controller or a sequence loads after it.
local scenario = require "retake.scenario"

local function run(source, old, new)
  if old then
    local from, to = assert(source:find(old, 1, true))
    source = source:sub(1, from - 1) .. new .. source:sub(to + 1)
  end
  return assert(load(source, "=game"))()
end

local function expect_refusal(t, world, bytes, words)
  local before = world:hash()
  local worked, message = pcall(world.deserialize, world, bytes)
  assert(not worked and message:find(words, 1, true), message or "it was accepted")
  t:equal(world:hash(), before)
end

local ANIMATED = [[
  local retake = require "retake"
  local clips, world = retake.mannequin.clips, retake.world()
  local animator = world:animator {
    entity = world:spawn { name = "hero", model = retake.mannequin },
    controller = retake.controller {
      name = "moves", default = "idle",
      parameters = { speed = "float" },
      states = { idle = clips.idle, walk = clips.walk },
      transitions = { { from = "idle", to = "walk", when = "speed > 1", duration = 0.5 } },
    },
  }
  return world, animator
]]

local function mid_transition()
  local world, animator = run(ANIMATED)
  animator:set("speed", 2)
  world:step(10)
  return world:serialize(), world
end

scenario("a transition goes on after states are added before its own", function(t)
  local bytes, first = mid_transition()
  local world, animator = run(ANIMATED, "states = {",
    "states = { bolt = clips.run, jump = clips.jump,")
  world:deserialize(bytes)
  for _ = 1, 2 do
    t:equal(world:find "hero":node "left_foot", first:find "hero":node "left_foot")
    world:step(25)
    first:step(25)
  end
  t:equal(animator:state().name, "walk")
end)

scenario("a parameter keeps its value, and a new one has its default", function(t)
  local world, animator = run(ANIMATED, "parameters = {", 'parameters = { armour = { "float", 7 },')
  world:deserialize((mid_transition()))
  t:equal(animator:get "speed", 2)
  t:equal(animator:get "armour", 7)
end)

scenario("a state that was playing and has gone is named", function(t)
  expect_refusal(t, run((ANIMATED:gsub("walk =", "stroll ="):gsub('"walk"', '"stroll"'))),
    mid_transition(), "state 'base.walk'")
end)

local CUTSCENE = [[
  local retake = require "retake"
  local track, world = retake.track, retake.world()
  local lamp = world:spawn { name = "lamp", position = { 5, 0, 0 } }
  world:spawn { name = "door" }
  world:brain {}
  world:vcam { name = "close" }
  local player = world:sequencer { sequence = retake.sequence {
    name = "intro", duration = 2, spawnables = { drone = {} },
    tracks = {
      track.property { target = "lamp", property = "position.y",
        { keys = { { 0, 0 }, { 2, 8 } } } },
      track.camera { { vcam = "close" } },
    },
  } }
  player:play()
  return world, lamp
]]

local function mid_cutscene()
  local world = run(CUTSCENE)
  world:step(30)
  return world:serialize()
end

scenario("a cutscene goes on after a track is added before its own", function(t)
  local world, lamp = run(CUTSCENE, "tracks = {",
    'tracks = { track.property { target = "door", property = "position.z", { value = 3 } },')
  world:deserialize(mid_cutscene())
  world:step(30)
  t:near(lamp.position.y, 4, 1e-5)
  t:equal(lamp.position.z, 0)
  t:equal(#world:objects "entity", 3)
  world:step(61)
  t:equal(lamp.position.y, 0)
  t:equal(world:find "drone", nil)
end)

scenario("a track that was playing and has gone is named", function(t)
  expect_refusal(t, run(CUTSCENE, "position.y", "position.z"), mid_cutscene(),
    "track 'lamp.position.y'")
end)

local LOOT = [[
  local world = require("retake").world()
  world:after(0, function()
    world:after(1, function() world.data.prize = 1 end)
    world:after(2, function() world.data.prize = 2 end)
    world:after(3, function() world.data.prize = 3 end)
  end)
  return world
]]

scenario("functions that differ only in numbers keep their order when all move and change",
  function(t)
    -- With no name of its own, a chunk keeps its source, as a file does.
    local first = load(LOOT)()
    first:step(5)
    local world = load("\n\n\n" .. LOOT:gsub("prize = %d", "%00"))()
    world:deserialize(first:serialize())
    for prize = 10, 30, 10 do
      world:run(1)
      t:equal(world.data.prize, prize)
    end
  end)

scenario("a file that the script no longer runs is named", function(t)
  local first = run(LOOT)
  first:every(1, assert(load("return function() print 'a quest' end", "@quests/quest.lua"))())
  expect_refusal(t, run(LOOT), first:serialize(), "quest.lua:1, and the script has not loaded")
end)
