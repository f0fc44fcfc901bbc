-- Spawnables and kept values, when a rewind takes back only the sequencer or only its objects.
local retake = require "retake"
local scenario = require "retake.scenario"
local sequences = require "tests.support.sequences"
local sequencer, track = sequences.sequencer, retake.track

local function drone_scene(world, options)
  options.duration = 1
  options.spawnables = { drone = { start = 0.25, stop = 0.75 } }
  return sequencer(world, { track.property {
    target = "drone", property = "position.y", finish = "keep",
    { start = 0.25, stop = 0.3, value = 4 },
  } }, options)
end

scenario("a spawnable exists exactly within its span, whichever side goes back", function(t)
  for seed = 1, 80 do
    math.randomseed(seed)
    local world = t:world()
    local scene = drone_scene(world, { repeats = seed % 3 })
    local recorder = world:recorder { [seed % 2 == 0 and "only" or "except"] = { scene } }
    world:step(5)
    scene:play()
    world:step(math.random(1, 130))
    recorder:seek { tick = math.random(1, world.tick) }
    for _ = 1, 70 do
      world:step()
      local tick = math.floor(scene.time * 60 + 0.5)
      local drones = world:entities()
      t:equal(#drones, tick >= 15 and tick < 45 and 1 or 0, "seed " .. seed)
      if drones[1] then t:equal(drones[1].position.y, 4, "seed " .. seed) end
    end
  end
end)

scenario("a spawnable that the game destroyed stays away after a rewind", function(t)
  local world = t:world()
  local recorder = world:recorder()
  drone_scene(world, {}):play()
  world:step(25)
  world:find("drone"):destroy()
  world:step(5)
  local hash = world:hash()
  recorder:seek { tick = 27 }
  world:step(3)
  t:equal(world:find "drone", nil)
  t:equal(world:hash(), hash)
end)

local function two_ramps(world)
  return sequencer(world, { sequences.intensity {
    finish = "keep",
    { start = 0, stop = 0.5, keys = { { 0, 0 }, { 0.5, 1 } } },
    { start = 1, stop = 1.5, keys = { { 1, 2 }, { 1.5, 3 } } },
  } }, { duration = 9 })
end

scenario("a kept value is that of the sequencer's time, whichever side goes back", function(t)
  for seed = 1, 60 do
    math.randomseed(seed)
    local world, lamp = sequences.with_lamp(t)
    local scene = two_ramps(world)
    local side = ({ lamp, scene })[math.random(2)]
    scene:play()
    local recorder = world:recorder { [seed % 2 == 0 and "only" or "except"] = { side } }
    world:step(math.random(1, 120))
    recorder:seek { tick = math.random(1, world.tick) }
    world:step()
    local time = scene.time
    t:near(lamp.intensity, math.min(2 * time, time < 1 and 1 or 3), 1e-5, "seed " .. seed)
  end
end)

scenario("a rewind leaves alone what the game wrote over a kept value", function(t)
  local world, lamp = sequences.with_lamp(t)
  local recorder = world:recorder { only = { lamp } }
  two_ramps(world):play()
  world:step(100)
  lamp.intensity = 50
  world:step(20)
  recorder:seek { tick = 110 }
  world:step()
  t:equal(lamp.intensity, 50)
end)

scenario("a change of `finish` in mid-play replays exactly", function(t)
  local world = sequences.with_lamp(t)
  local recorder = world:recorder()
  local scene = sequencer(world, { sequences.intensity { { stop = 0.1, value = 1 } } },
    { duration = 2, finish = "keep" })
  scene:play()
  world:step(20)
  scene.finish = "restore"
  world:step(10)
  local hash = world:hash()
  recorder:seek { tick = 25 }
  world:step(5)
  t:equal(world:hash(), hash)
end)

scenario("a sequencer that ends just after its object went back leaves no value behind", function(t)
  for seed = 1, 120 do
    math.randomseed(seed)
    local world, lamp = sequences.with_lamp(t)
    local finish = seed % 2 == 0 and "keep" or "restore"
    local scene = sequencer(world, { sequences.intensity {
      { start = 0.25, stop = 1, keys = { { 0.25, 0 }, { 1, 3 } } },
    } }, { duration = 1.5, finish = finish })
    local recorder = world:recorder { only = { lamp } }
    scene:play()
    world:step(math.random(62, 85))
    local ending = ({ "stop", "destroy", "skip" })[seed // 2 % 4 + 1]
    if ending then
      recorder:seek { tick = math.random(16, 59) }
      scene[ending](scene)
    else -- The rewind arrives on tick 90, as the sequence finishes.
      recorder:rewind { to = { tick = 40 }, speed = (world.tick - 40) / (90 - world.tick) }
    end
    world:step(40)
    t:equal(lamp.intensity, finish == "keep" and 3 or 7, "seed " .. seed)
  end
end)

scenario("a parent that was absent as its attach track let go does not come back", function(t)
  local world = t:world()
  world:spawn { name = "hero", model = retake.mannequin }
  local hat = world:spawn { name = "hat", position = { 1, 2, 3 } }
  sequencer(world, { track.attach {
    target = "hat",
    { start = 0.3, stop = 1, parent = "hero", node = "head", position = { 0, 1, 0 } },
  } }, { duration = 1.5 }):play()
  local recorder = world:recorder { except = { hat } }
  world:step(40)
  recorder:play { from = { tick = 5 } } -- The head has no socket yet.
  world:step(120)
  t:equal(hat.parent, nil)
  t:near(hat.world_position, { 1, 2, 3 })
end)
