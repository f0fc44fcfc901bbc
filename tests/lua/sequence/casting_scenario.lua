local retake = require "retake"
local scenario = require "retake.scenario"
local support = require "tests.support.sequences"
local track = retake.track
local sequencer, intensity, listen = support.sequencer, support.intensity, support.listen

local function rising(target)
  return retake.sequence {
    name = "child", tracks = { intensity { target = target, { keys = { { 0, 0 }, { 4, 8 } } } } },
  }
end

scenario("at rate 2, a child that starts at 1 s is at 1.0 after a second", function(t)
  local world, lamp = support.with_lamp(t)
  sequencer(world, { track.sequence { { start = 1, sequence = rising() } } }, { rate = 2 }):play()
  world:run(1)
  t:near(lamp.intensity, 2)
end)

scenario("a fresh seek into a child gives its value, with any offset and rate", function(t)
  for _, case in ipairs { { 0, 1, 2 }, { 1, 1, 4 }, { 0.5, 2, 5 }, { 0, 8, 8 } } do
    local world, lamp = support.with_lamp(t)
    local section = { start = 2, stop = 6, sequence = rising(), offset = case[1], rate = case[2] }
    sequencer(world, { track.sequence { section } }):seek(3)
    t:near(lamp.intensity, case[3])
  end
end)

scenario("events come through nested sequences once each, in order", function(t)
  local inner = retake.sequence { tracks = { track.event { { 0, "a" }, { 1, "c" }, { 2, "d" } } } }
  local middle = retake.sequence {
    tracks = {
      track.sequence {
        { stop = 1, sequence = inner }, { start = 1, sequence = inner, offset = 1 },
      },
    },
  }
  for _, rate in ipairs { 1, 500 } do
    local world = t:world()
    local player = sequencer(world, {
      track.sequence { { start = 1, sequence = middle, rate = 2 } },
      track.event { { 1.25, "b" }, { 3, "e" } },
    }, { rate = rate })
    local heard = listen(player)
    player:play()
    world:run(3)
    t:equal(heard(), "a b c d e finished")
  end
end)

scenario("the parent wins, by as much as its weight", function(t)
  local world, lamp = support.with_lamp(t)
  local player = sequencer(world, {
    intensity { { start = 1, stop = 3, value = 100, ease_in = 1 } },
    track.sequence { { sequence = rising() } },
  })
  player:seek(1.5)
  t:near(lamp.intensity, 51.5)
  player:seek(2.5)
  t:near(lamp.intensity, 100)
  player:seek(3)
  t:near(lamp.intensity, 6)
end)

scenario("a section's bindings rename its child's targets", function(t)
  local world, lamp = support.with_lamp(t)
  sequencer(world,
    { track.sequence { { sequence = rising "light", bindings = { light = "key" } } } },
    { bindings = { key = lamp } }):seek(1)
  t:near(lamp.intensity, 2)
  t:raises(function()
    sequencer(world,
      { track.sequence { { sequence = rising "light", bindings = { ligth = "key" } } } })
  end, "unknown target 'ligth' (did you mean 'light'?)")
end)

scenario("nesting is limited to 32 deep and a million nodes", function(t)
  local function wrap(child, copies)
    local sections = {}
    for i = 1, copies do
      sections[i] = { sequence = child }
    end
    return retake.sequence { tracks = { track.sequence(sections) } }
  end
  local deep = rising()
  for _ = 1, 32 do
    deep = wrap(deep, 1)
  end
  local world, lamp = support.with_lamp(t)
  world:sequencer { sequence = deep }:seek(1)
  t:near(lamp.intensity, 2)
  t:raises(function() wrap(deep, 1) end, "limit of 32")
  t:raises(function() wrap(wrap(rising(), 1000), 500) end, "limit of 1000000")
end)

scenario("a missing target is refused with the track and the nearest names", function(t)
  local world = support.with_lamp(t)
  world:spawn { name = "ramp" }
  local player = sequencer(world, { intensity { target = "lmap", { stop = 1, value = 1 } } })
  local before = world:hash()
  t:raises(function() player:play() end,
    "property track 1 of 'scene': target 'lmap': "
      .. "no object is named 'lmap' (did you mean 'lamp', 'ramp'?)")
  t:equal(world:hash(), before)
  player:bind("lmap", "ramp")
  t:raises(function() player:play() end, "entity 'ramp': unknown property 'intensity'")
  t:raises(function() sequencer(world, { intensity { { value = "bright" } } }):play() end,
    "intensity: expected a number, got a string")
end)

scenario("an optional target may be absent", function(t)
  local world = t:world()
  for _, player in ipairs {
    sequencer(world, { intensity { optional = true, { stop = 1, value = 1 } } }),
    sequencer(world, { intensity { { stop = 1, value = 1 } } },
      { bindings = { lamp = { optional = true } } }),
    sequencer(world, { intensity { { stop = 1, value = 1 } } }, { bindings = { lamp = false } }),
  } do
    player:play()
    t:equal(player:explain()[1].object, nil)
    t:equal(player.status, "playing")
  end
end)

scenario("a target may be several objects, a path, or rebound in mid-play", function(t)
  local world, lamp = support.with_lamp(t)
  local post = world:spawn { name = "post" }
  local other = world:spawn { name = "lamp", parent = post, properties = { intensity = 3 } }
  local function both() return ("%g %g"):format(lamp.intensity, other.intensity) end
  local player = sequencer(world, { intensity { { stop = 1, value = 1, mode = "relative" } } },
    { bindings = { lamp = { lamp, other } } })
  player:play()
  t:equal(both(), "8 4")
  player:bind("lamp", "post/lamp")
  t:equal(both(), "7 4")
  player:stop()
  sequencer(world, { intensity { target = "pole/lamp", { value = 0 } } },
    { bindings = { pole = post } }):play()
  t:equal(both(), "7 0")
end)

scenario("a binding that misspells a target is refused, and a spare one is not", function(t)
  local world, lamp = support.with_lamp(t)
  local tracks = { intensity { { value = 1 } } }
  t:raises(function() sequencer(world, tracks, { bindings = { lmap = lamp } }) end,
    "did you mean 'lamp'")
  sequencer(world, tracks, { bindings = { villain = lamp } }):play()
  t:equal(lamp.intensity, 1)
end)

scenario("a target destroyed in mid-play is reported once, and the rest plays on", function(t)
  local world, lamp = support.with_lamp(t)
  local lost = {}
  local player = sequencer(world, {
    intensity { { value = 1 } }, track.visibility { target = "lamp", { value = false } },
    track.event { { 1, "a" } },
  })
  local heard = listen(player)
  player:on("lost", function(target) lost[#lost + 1] = target end)
  player:play()
  lamp:destroy()
  local newcomer = world:spawn { name = "lamp", properties = { intensity = 3 } }
  world:run(0.5)
  t:equal(newcomer.intensity, 3)
  world:run(0.5)
  t:equal(table.concat(lost, " "), "lamp")
  t:equal(heard(), "a finished")
end)

scenario("a spawnable exists exactly within its span, however that is entered", function(t)
  local world = t:world()
  local player = sequencer(world, {
    track.transform {
      target = "drone", finish = "keep", { start = 1, stop = 1.5, position = { 0, 5, 0 } },
    },
  }, { duration = 3, spawnables = { drone = { start = 1, stop = 2, data = { fuel = 1 } } } })
  for _, rate in ipairs { 1, -1 } do
    player.rate = rate
    player:play()
    for _ = 1, 180 do
      world:step()
      t:equal(#world:entities(), player.time >= 1 and player.time < 2 and 1 or 0)
    end
  end
  for _ = 1, 2 do
    player:seek(2.5)
    player:seek(1.75)
    local drone = world:find "drone"
    t:near(drone.position, { 0, 5, 0 })
    t:equal(drone.data.fuel, 1)
    drone.data.fuel = 0
  end
  player:destroy()
  t:equal(#world:entities(), 0)
end)

scenario("each use of a child has its own spawnables, and a bound one is not spawned", function(t)
  local world = t:world()
  local child = retake.sequence {
    duration = 2, spawnables = { drone = {}, rotor = { parent = "drone" } },
    tracks = { track.transform { target = "drone", { position = { 1, 0, 0 } } } },
  }
  local twice = sequencer(world, { track.sequence { { sequence = child }, { sequence = child } } })
  twice:play()
  t:equal(#world:entities(), 4)
  t:equal(#world:find("drone"):children(), 1)
  twice:stop()
  local stand_in = world:spawn()
  world:sequencer { sequence = child, bindings = { drone = stand_in } }:play()
  t:equal(world:find "drone", nil)
  t:equal(world:find("rotor").parent, stand_in)
  t:near(stand_in.position, { 1, 0, 0 })
end)

scenario("explain lists each active section, its object and what it wrote", function(t)
  local world, lamp = support.with_lamp(t)
  local player = sequencer(world, {
    intensity {
      { stop = 2, value = 1 }, { stop = 2, value = 4, mode = "additive", weight = 0.5 },
      { start = 3, value = 0 },
    },
  })
  player:seek(1)
  local before, lines = world:hash(), player:explain()
  t:equal(#lines, 2)
  t:equal(lines[2].object, lamp)
  t:equal(("%g %g %g"):format(lines[2].value, lines[2].weight, lines[2].written), "4 0.5 3")
  t:equal(lines[1].text,
    "property track 1 of 'scene', 0 to 2 s, weight 1: "
      .. "'lamp' is entity 'lamp', gives 1, intensity = 3")
  t:equal(tostring(lines), lines[1].text .. "\n" .. lines[2].text)
  t:equal(world:hash(), before)
end)

scenario("a rewind into an eased section gives its weight, its spawnable and its original",
  function(t)
  local world, lamp = support.with_lamp(t)
  local recorder = world:recorder {}
  sequencer(world, { intensity { { start = 1, stop = 2, value = 17, ease_in = 0.5 } } },
    { spawnables = { drone = { start = 1.1, stop = 1.5 } } }):play()
  world:run(3)
  local ended = world:hash()
  recorder:seek { tick = 72 }
  t:near(lamp.intensity, 11)
  t:equal(world:find("drone").alive, true)
  world:step(108)
  t:equal(lamp.intensity, 7)
  t:equal(world:hash(), ended)
end)

scenario("a spawnable that lacks what its track animates is reported once", function(t)
  local world = t:world()
  local player = sequencer(world, { intensity { target = "drone", { value = 1 } } },
    { duration = 3, spawnables = { drone = { start = 1 } } })
  player:play()
  t:raises(function() world:run(2) end, "entity 'drone': unknown property 'intensity'")
  world:run(2)
  t:equal(player.time, 3)
end)
