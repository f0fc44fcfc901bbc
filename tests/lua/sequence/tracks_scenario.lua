local retake = require "retake"
local scenario = require "retake.scenario"
local support = require "tests.support.sequences"
local track = retake.track
local sequencer, intensity = support.sequencer, support.intensity

local function ramp(from, to)
  return { { 0, from }, { 1, to } }
end

scenario("stopped halfway it restores, and then starts from its first key", function(t)
  local world, lamp = support.with_lamp(t)
  local player = sequencer(world, { intensity { { keys = ramp(0, 10) } } })
  player:play()
  world:run(0.5)
  t:near(lamp.intensity, 5)
  player:stop()
  t:equal(lamp.intensity, 7)
  player:play()
  t:equal(lamp.intensity, 0)
  player:destroy()
  t:equal(lamp.intensity, 7)
end)

scenario("sections accumulate by their modes and weights", function(t)
  local function mix(sections)
    local world, lamp = support.with_lamp(t)
    sequencer(world, { intensity(sections) }, { duration = 2 }):seek(0.5)
    return lamp.intensity
  end
  t:near(mix { { value = 1 }, { value = 5, weight = 3 } }, 4)
  t:near(mix { { value = 3, weight = 0.25 } }, 6)
  t:near(mix { { value = 1 }, { value = 2, mode = "additive", weight = 0.5 } }, 2)
  t:near(mix { { value = 2, mode = "additive" } }, 9)
  t:near(mix { { value = 2, mode = "relative" }, { value = 1 } }, 5)
  t:near(mix { { value = 17, ease_in = 2 } }, 9.5)
  t:near(mix { { value = 17, ease_out = 2 } }, 14.5)
  t:near(mix { { value = 39, ease_in = 2, curve = "ease_in_out" } }, 12)
  t:near(mix { { value = 1 }, { keys = {} } }, 1)
  t:near(mix { { keys = ramp(2, 4), interpolation = "step" } }, 2)
end)

scenario("a section covers its start and not its stop, but for the sequence's end", function(t)
  local world, lamp = support.with_lamp(t)
  local player = sequencer(world,
    { intensity { { start = 1, stop = 2, value = 1 }, { start = 3, stop = 4, value = 3 } } })
  for _, case in ipairs { { 0.99, 7 }, { 1, 1 }, { 2, 7 }, { 4, 3 }, { 0, 7 } } do
    player:seek(case[1])
    t:equal(lamp.intensity, case[2])
  end
end)

scenario("a kept value is written once, and going back finds the original", function(t)
  local world, lamp = support.with_lamp(t)
  local player = sequencer(world,
    { intensity { finish = "keep", { start = 0.2, stop = 1, keys = ramp(0, 10) } } },
    { duration = 3 })
  player:seek(2)
  t:equal(lamp.intensity, 10)
  player:seek(0.1)
  t:equal(lamp.intensity, 7)
  player:play()
  world:run(1.5)
  t:equal(lamp.intensity, 10)
  lamp.intensity = 99
  world:run(2)
  t:equal(lamp.intensity, 99)
end)

scenario("a track's finish outranks its sequencer's", function(t)
  local world, lamp = support.with_lamp(t)
  local player = sequencer(world, {
    intensity { { keys = ramp(0, 10) } },
    intensity { finish = "restore", { value = 100, mode = "additive" } },
  }, { finish = "keep" })
  player:seek(0.5)
  t:near(lamp.intensity, 105)
  player:destroy()
  t:near(lamp.intensity, 5)
end)

scenario("overlapping sequencers mix, and the last to end restores", function(t)
  for first_out = 1, 2 do
    local world, lamp = support.with_lamp(t)
    local players = {}
    for i = 1, 2 do
      players[i] = sequencer(world, { intensity { { stop = 5, value = i } } })
      players[i]:play()
      world:step()
    end
    t:equal(lamp.intensity, 1.5)
    players[first_out]:stop()
    t:equal(lamp.intensity, 3 - first_out)
    players[3 - first_out]:destroy()
    t:equal(lamp.intensity, 7)
  end
end)

scenario("vectors, rotations, colours, booleans, strings and components are animated", function(t)
  local world = t:world()
  local sign = world:spawn { name = "sign", position = { 0, 3, 0 }, properties = { text = "shut" } }
  local function property(path, section)
    return track.property { target = "sign", property = path, section }
  end
  local player = sequencer(world, {
    property("position.x", { keys = ramp(0, 8) }),
    property("scale", { keys = ramp(1, 3) }),
    property("rotation", { keys = ramp({ yaw = 0 }, { yaw = 90 }) }),
    property("color", { keys = ramp({ 1, 0, 0 }, { 0, 0, 1 }) }),
    property("text", { keys = { { 0, "ajar" }, { 0.5, "open" } } }),
    track.visibility { target = "sign", { start = "15f", value = false } },
  })
  player:seek(0.25)
  t:equal(sign.text, "ajar")
  t:equal(sign.visible, true)
  player:seek(0.5)
  t:near(sign.position, { 4, 3, 0 })
  t:near(sign.scale, { 2, 2, 2 })
  t:near(sign.forward, { math.sqrt(0.5), 0, math.sqrt(0.5) })
  t:equal(sign.color.b, 0.5)
  t:equal(sign.text, "open")
  t:equal(sign.visible, false)
  player:stop()
  t:equal(sign.text, "shut")
  t:equal(sign.visible, true)
end)

scenario("an origin lets a scene play anywhere", function(t)
  local world = t:world()
  local actor = world:spawn { name = "actor" }
  local mark = world:spawn { position = { 10, 0, 0 }, rotation = { yaw = 90 } }
  for _, origin in ipairs { mark, { position = { 10, 0, 0 }, rotation = { yaw = 90 } } } do
    local player = sequencer(world, {
      track.transform {
        target = "actor", { position = ramp({ 0, 0, 0 }, { 0, 0, 4 }), rotation = { yaw = 0 } },
      },
    }, { origin = origin, spawnables = { prop = { position = { 0, 0, 1 } } } })
    player:seek(0.5)
    t:near(actor.position, { 12, 0, 0 }, 1e-5)
    t:near(actor.forward, { 1, 0, 0 })
    t:near(world:find("prop").position, { 11, 0, 0 }, 1e-5)
    player:stop()
  end
end)

scenario("attach lends an entity to a parent, and a vanishing one does not take it along",
  function(t)
  local world = t:world()
  local cup = world:spawn { name = "cup", position = { 5, 0, 0 } }
  local player = sequencer(world, {
    track.attach { target = "cup", { start = 1, parent = "tray", position = { 0, 1, 0 } } },
  }, { duration = 4, spawnables = { tray = { position = { 0, 0, 2 }, stop = 3 } } })
  player:seek(2)
  t:equal(cup.parent, world:find "tray")
  t:near(cup.world_position, { 0, 1, 2 })
  player:seek(3.5)
  t:equal(cup.parent, nil)
  t:near(cup.world_position, { 5, 0, 0 })
end)

scenario("a time scale track slows the world, and a fade track tints it", function(t)
  local world = t:world()
  local player = sequencer(world, {
    track.time_scale { { stop = 1, value = 0.5 } },
    track.fade { { start = 1, stop = 2, ease_in = 1, color = { 1, 1, 1 } } },
  })
  player:play()
  world:run(2)
  t:equal(player.time, 1)
  t:equal(world.time_scale, 1)
  world:run(0.25)
  local amount, color = world:fade()
  t:equal(amount, 0.25)
  t:equal(color.r, 1)
  player:stop()
  t:equal(world:fade(), 0)
end)

scenario("a custom section is entered, updated and left, however short", function(t)
  local world, log = t:world { tick_rate = 2 }, {}
  local function note(what)
    return function(info)
      log[#log + 1] = ("%s %s %g-%g"):format(what, info.payload, info.previous_time, info.time)
    end
  end
  local player = sequencer(world, {
    track.custom {
      on_enter = note "enter", update = note "update", on_exit = note "exit",
      { start = 0.1, stop = 0.2, payload = "blip" }, { start = 0.75, stop = 2, payload = "hum" },
    },
  }, { duration = 3 })
  player:play()
  world:run(1.5)
  player:destroy()
  t:equal(table.concat(log, ", "), "enter blip 0.1-0.1, update blip 0.1-0.2, exit blip 0.1-0.2, "
    .. "enter hum 0.75-1, update hum 0.5-1, update hum 1-1.5, exit hum 1.5-1.5")
end)

scenario("a custom section is told its direction, status, weight and target", function(t)
  local world, lamp = support.with_lamp(t)
  local last, bound
  local player = sequencer(world, {
    track.custom { target = "lamp", { ease_in = 2, update = function(...) last, bound = ... end } },
  }, { duration = 2, rate = -1 })
  player:play()
  world:run(0.5)
  t:equal(("%d %s %g"):format(last.direction, last.status, last.weight), "-1 playing 0.75")
  t:equal(bound, lamp)
  player:pause()
  t:equal(last.status, "paused")
end)

scenario("a mistake in a sequence is refused with its place", function(t)
  local function refused(tracks, text)
    t:raises(function() retake.sequence { name = "intro", tracks = tracks } end, text)
  end
  refused({ intensity { { strat = 1 } } },
    "sequence 'intro': tracks[1][1]: unknown option 'strat' (did you mean 'start'?)")
  refused({ intensity { { start = 2, stop = 1 } } }, "tracks[1][1]: stop (1) is before start (2)")
  refused({ intensity { { start = "2 frames" } } }, "start: '2 frames' is not a time")
  refused({ intensity { { stop = 0 / 0 } } }, "NaN")
  refused({ intensity { { keys = { { 1, 0 }, { 0, 1 } } } } }, "key 2")
  refused({ track.transform { { position = { 0, 0, 0 } } } }, "target: must be given")
  refused({ track.camera { { vcam = t:world():spawn() } } }, "`bindings`")
  refused({ {} }, "expected a track")
  t:raises(function() return track.propery end, "did you mean 'property'")
  t:raises(function() retake.sequence { spawnables = { drone = { positon = { 0, 0, 0 } } } } end,
    "spawnables.drone: entity 'drone': unknown option 'positon'")
end)

scenario("a sequence lists its tracks and sections", function(t)
  local tracks = retake.sequence {
    duration = 5, spawnables = { drone = { start = 1 } },
    tracks = { intensity { { start = 2, value = 1 } }, track.event { { 3, "boom" } } },
  }.tracks
  local rows = {}
  for i, row in ipairs(tracks) do
    local first = row.sections[1]
    rows[i] = ("%s %s %g-%g"):format(row.kind, row.target or first.name, first.start, first.stop)
  end
  t:equal(table.concat(rows, ", "), "property lamp 2-5, event boom 3-3, spawnable drone 1-5")
end)
