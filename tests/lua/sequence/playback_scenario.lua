local retake = require "retake"
local scenario = require "retake.scenario"
local support = require "tests.support.sequences"
local track = retake.track
local sequencer, intensity, listen = support.sequencer, support.intensity, support.listen

local function abc()
  return track.event { { 1, "a" }, { 2, "b" }, { 3, "c" } }
end

scenario("seeking fires no event; playing fires each once, in order, at any rate", function(t)
  for _, rate in ipairs { 0.37, 1, 7, 1000 } do
    local world = t:world()
    local player = sequencer(world, { abc() }, { duration = 4, rate = rate })
    local heard = listen(player)
    player:seek(0.5)
    player:seek(4)
    t:equal(heard(), "")
    t:equal(player.status, "paused")
    player:seek(0.5)
    player:play()
    world:run(10)
    t:equal(heard(), "a b c finished")
    t:equal(player.time, 4)
    player.rate = -rate
    player:play()
    world:run(11)
    t:equal(heard(), "c b a finished")
    t:equal(player.time, 0)
  end
end)

scenario("a value ends on exactly its last key, and the last event precedes finished", function(t)
  local world, lamp = support.with_lamp(t, { tick_rate = 3 })
  local player = sequencer(world, {
    intensity { { keys = { { 0, 1 }, { 1, 0 } } } }, track.event { { 1, "end" } },
  }, { finish = "keep" })
  local heard = listen(player)
  player:play()
  world:step(2)
  t:equal(heard(), "")
  world:step()
  t:equal(lamp.intensity, 0)
  t:equal(heard(), "end finished")
  t:equal(player.status, "stopped")
end)

scenario("a hold stops time exactly, and later events wait", function(t)
  local world, lamp = support.with_lamp(t, { tick_rate = 3 })
  local player = sequencer(world, {
    intensity { { keys = { { 0, 0 }, { 4, 4 } } } },
    track.event { { 2.1, "ask", hold = true }, { 2.15, "answer" } },
  })
  local heard = listen(player)
  player:play()
  world:run(5)
  t:equal(player.time, 2.1)
  t:equal(player.status, "paused")
  t:near(lamp.intensity, 2.1)
  t:equal(heard(), "ask")
  player:play()
  world:step()
  t:equal(heard(), "answer")
  t:near(player.time, 2.1 + 1 / 3)
end)

scenario("an event carries its payload", function(t)
  local world, payload, got = t:world(), { size = 3 }, nil
  local player = sequencer(world, { track.event { { "15f", "explode", payload } } })
  player:on("event", function(_, given) got = given end)
  player:play()
  world:step(29)
  t:equal(got, nil)
  world:step()
  t:equal(got, payload)
end)

scenario("a wrap fires the end's events, then the start's", function(t)
  for _, tick_rate in ipairs { 1, 60 } do
    local world = t:world { tick_rate = tick_rate }
    local player = sequencer(world, { track.event { { 0, "in" }, { 0.25, "out" } } },
      { repeats = 2 })
    local heard = listen(player)
    player:play()
    world:run(1)
    t:equal(heard(), "in out looped in out looped in out finished")
  end
end)

scenario("ping-pong fires an event at a turn once", function(t)
  local world = t:world()
  local player = sequencer(world, { abc() }, { repeats = 2, ping_pong = true })
  local heard = listen(player)
  player:play()
  world:run(3.5)
  t:equal(player.time, 2.5)
  t:equal(player.direction, -1)
  world:run(6)
  t:equal(heard(), "a b c looped b a looped a b c finished")
end)

scenario("a sub-range is played and looped, between markers", function(t)
  local world = t:world()
  local player = sequencer(world, { abc() },
    { markers = { from = 1.5, to = "75f" }, range = { "from", "to" }, repeats = 1 })
  local heard = listen(player)
  t:equal(player.time, 1.5)
  player:play()
  world:run(3)
  t:equal(heard(), "b looped b finished")
  t:equal(player.time, 2.5)
  player:seek "from"
  t:equal(player.frame, 45)
  t:raises(function() player:seek "form" end, "unknown marker 'form' (did you mean 'from'?)")
end)

scenario("reverse turns round without firing what it stands on again", function(t)
  local world = t:world()
  local player = sequencer(world, { abc() })
  local heard = listen(player)
  player:play()
  world:run(2)
  player:reverse()
  world:run(3)
  t:equal(heard(), "a b a finished")
end)

scenario("skip passes holds, leaves out the skippable, and does nothing twice", function(t)
  local world, lamp = support.with_lamp(t)
  local player = sequencer(world, {
    intensity { finish = "keep", { start = 2, stop = 3, keys = { { 2, 0 }, { 3, 5 } } } },
    track.event { { 0.5, "a" }, { 2, "b", skippable = true }, { 3, "c", hold = true }, { 4, "d" } },
  }, { repeats = math.huge })
  local heard = listen(player)
  player:play()
  world:run(1)
  player:skip()
  player:skip()
  t:equal(heard(), "a c d finished")
  t:equal(lamp.intensity, 5)
end)

scenario("locked to frames, it shows whole frames and loses no time", function(t)
  local world, lamp = support.with_lamp(t)
  local player = sequencer(world, { intensity { { keys = { { 0, 0 }, { 2, 48 } } } } },
    { frame_rate = 24, frame_locked = true })
  player:play()
  for tick = 1, 100 do
    world:step()
    t:equal(player.frame, tick * 24 // 60)
    t:equal(player.subframe, 0)
    t:near(lamp.intensity, player.frame, 1e-5)
  end
end)

scenario("a sequence of no length holds its pose, and a huge rate wraps exactly", function(t)
  for _, duration in ipairs { 0, 1e-9 } do
    local world, lamp = support.with_lamp(t)
    local player = sequencer(world, { intensity { { value = 2 } }, track.event { { 0, "a" } } },
      { duration = duration, repeats = math.huge })
    local heard = listen(player)
    player:play()
    world:step(5)
    t:equal(lamp.intensity, 2)
    t:equal(heard(), "a")
  end
  local world, fired = t:world(), 0
  local player = sequencer(world, { track.event { { 0.5, "a" } } },
    { duration = 1, rate = 1e6, repeats = math.huge })
  player:on("event", function() fired = fired + 1 end)
  player:play()
  world:step()
  t:equal(fired, 64)
  t:equal(player.lap, 16666)
  t:near(player.time, 2 / 3, 1e-12)
end)

scenario("it follows the world's time scale unless it is unscaled", function(t)
  local world = t:world { time_scale = 0.25 }
  local slow, steady = sequencer(world, { abc() }), sequencer(world, { abc() }, { unscaled = true })
  slow:play()
  steady:play()
  world:run(2)
  t:equal(slow.time, 0.5)
  t:equal(steady.time, 2)
end)

scenario("a handler that stops or seeks drops what a large step passed after it", function(t)
  local world = t:world()
  local player = sequencer(world, { abc() }, { rate = 1000 })
  local heard = listen(player)
  player:on("event", function(name) return name == "b" and player:stop() end)
  player:play()
  world:step(2)
  t:equal(heard(), "a b")
end)

scenario("one sequence follows another with no tick between", function(t)
  local world, lamp = support.with_lamp(t)
  local first = sequencer(world, { intensity { { stop = 1, value = 1 } } })
  local second = sequencer(world, { intensity { { stop = 1, value = 2 } } })
  first:on("finished", function()
    first:destroy()
    second:play()
  end)
  first:play()
  world:run(1)
  t:equal(lamp.intensity, 2)
  world:run(1)
  t:equal(lamp.intensity, 7)
end)

scenario("frames convert exactly, and timecodes name them", function(t)
  local function converted(...) return ("%d %g"):format(retake.convert_frame(...)) end
  t:equal(converted(1001, 0, 24, "24000/1001"), "1000 0")
  t:equal(converted(-1, 0, 60, 24), "-1 0.6")
  t:equal(converted(math.maxinteger, 0, 60, 30), ("%d 0.5"):format(math.maxinteger // 2))
  t:raises(function() retake.convert_frame(math.maxinteger, 0, 30, 60) end, "limit")
  t:equal(retake.timecode(1800, 29.97, true), "00:01:00;02")
  t:equal(retake.timecode_frame("01:00:00;00", "30000/1001"), 107892)
  t:equal(retake.sequence { rate = 25, duration = "00:00:04:05" }.duration, 4.2)
end)

scenario("a handler that skips drops the skippable events of its own tick too", function(t)
  local events = track.event { { 0.2, "go" }, { 0.5, "rumble", skippable = true }, { 3, "done" } }
  for _, tick_rate in ipairs { 1, 60 } do
    local world, heard, skips = t:world { tick_rate = tick_rate }, {}, true
    local player = world:sequencer { sequence = retake.sequence { tracks = { events } } }
    player:on("event", function(name)
      table.insert(heard, name)
      if name == "go" and skips then player:skip() end
    end)
    for _ = 1, 2 do
      player:play()
      world:run(4)
      skips = false
    end
    t:equal(heard, { "go", "done", "go", "rumble", "done" })
  end
end)
