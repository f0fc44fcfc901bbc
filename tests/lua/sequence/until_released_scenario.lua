local retake = require "retake"
local scenario = require "retake.scenario"
local sequences = require "tests.support.sequences"
local slider = require "tests.support.slider"
local track, sequencer = retake.track, sequences.sequencer

-- The body's x is the clip's time.
local nod = slider.clip("nod", 0, 1, { loop = true, events = { { 0.5, "blink" } } })

local function stage(t, options)
  local world = t:world(options)
  local actor = world:spawn { name = "actor", model = slider.model, properties = { level = 0.0 } }
  return world, function() return actor:node "body".x end, actor
end

local function question(world, options)
  return sequencer(world, {
    track.animation { target = "actor", { clip = nod, stop = 4 } },
    track.subtitle { { text = "Well?", name = "ask", start = 1, stop = 2, until_released = true } },
    track.event { { 2, "answered" } },
  }, options)
end

scenario("time waits at the section's end, and the clip goes on without a jump", function(t)
  for _, tick_rate in ipairs { 4, 60 } do
    local world, x = stage(t, { tick_rate = tick_rate })
    local player, waits = question(world), {}
    local heard = sequences.listen(player)
    player:on("waiting", function(name) waits[#waits + 1] = name end)
    player:play()
    world:run(5.25)
    t:near(player.time, 2, 1e-8)
    t:equal({ player.waiting, player.status, world:subtitles()[1].text },
      { true, "playing", "Well?" })
    t:near(x(), 0.25, 1e-6)
    t:equal({ heard(), waits }, { "blink blink blink blink blink", { "ask" } })
    t:equal({ player:release(), player:release(), player.waiting }, { true, false, false })
    world:run(0.5)
    t:near(player.time, 2.5, 1e-8)
    t:near(x(), 0.75, 1e-6)
    t:equal({ heard(), #world:subtitles() }, { "answered blink", 0 })
  end
end)

scenario("a section with the option loops, and waits before it eases out", function(t)
  local world, x = stage(t)
  local once = slider.clip("shrug", 0, 1, { loop = false })
  local player = sequencer(world, { track.animation { target = "actor",
    { clip = once, stop = 2, ease_out = 0.5, until_released = true },
  } })
  player:play()
  world:run(7.25)
  t:near({ player.time, x() }, { 1.5, 0.25 }, 1e-6)
  player:release()
  world:run(0.25)
  t:near(x(), 0.5 * 0.5, 1e-6)
  world:run(0.3)
  t:equal(player.status, "stopped")
end)

scenario("only what loops goes on: clips, their properties, and sounds", function(t)
  local world, x, actor = stage(t)
  local glow = retake.clip { loop = true,
    tracks = { { property = "level", keys = { { 0, 0 }, { 2, 2 } } } } }
  sequencer(world, {
    track.animation { target = "actor",
      { clip = slider.clip("reach", 0, 4, { duration = 4, loop = false }) } },
    track.animation { target = "actor", { clip = glow, weight = 1 } },
    track.audio { { file = "line" }, { file = "wind", stop = 1, until_released = true } },
  }, { duration = 4 }):play()
  world:run(1)
  local reached = x()
  world:run(2.5)
  t:near({ x(), actor.level }, { reached, 1.5 }, 1e-6)
  local line, wind = table.unpack(world:sounds())
  t:near({ line.time, line.rate, wind.time, wind.rate }, { 1, 0, 3.5, 1 }, 1e-8)
end)

scenario("a release within the section prevents the wait, and an earlier one does not", function(t)
  local world = stage(t)
  local early, late = question(world), question(world)
  t:equal(early:release(), false)
  early:play()
  late:play()
  world:run(0.5)
  t:equal(early:release(), false)
  world:run(1)
  t:equal(late:release(), true)
  world:run(1.5)
  t:equal({ early.waiting, late.waiting, late.time }, { true, false, 3 })
end)

scenario("a pause freezes a wait, and neither `play` nor a seek back releases it", function(t)
  local world, x = stage(t)
  local player = question(world)
  player:play()
  world:run(2.25)
  player:pause()
  world:run(0.5)
  player:play()
  world:run(0.5)
  t:near(x(), 0.75, 1e-6)
  player:release()
  player:seek(1.5)
  t:near(x(), 0.5, 1e-6)
  world:run(1)
  t:equal(player.waiting, true)
  player:skip()
  t:equal({ player.waiting, player.status }, { false, "stopped" })
end)

scenario("it waits on every forward pass, and never backwards", function(t)
  local world = stage(t)
  local player = question(world, { repeats = 2, ping_pong = true })
  player:play()
  world:run(3)
  player:release()
  world:run(2 + 4 + 1)
  t:equal({ player.lap, player.waiting }, { 2, false })
  world:run(1.5)
  t:equal(player.waiting, true)
end)

scenario("a wait in a sub-sequence stops its parent, and each clip keeps its own speed", function(t)
  local world, x = stage(t, { time_scale = 0.5 })
  local child = retake.sequence { tracks = {
    track.animation { target = "actor", { clip = nod, stop = 2, until_released = true } },
  } }
  local player = sequencer(world, { track.sequence { { sequence = child, start = 1, rate = 2 } } },
    { duration = 5, frame_locked = true })
  player:play()
  world:run(2 * 3.125)
  t:near({ player.time, x() }, { 2, 0.25 }, 1e-6)
end)

scenario("a waiting clip is drawn between ticks, and rewinds", function(t)
  local world, x, actor = stage(t, { tick_rate = 10, interpolate = true })
  local player, recorder, body = question(world), world:recorder {}, actor:socket "body"
  player:play()
  world:step(33)
  world:update(0.05)
  local first = body.render_position.x
  world:update(0.025)
  t:near(body.render_position.x - first, 0.025, 1e-5)
  player:release()
  world:step(10)
  recorder:seek { tick = 27 }
  t:equal(player.waiting, true)
  t:near(x(), 0.7, 1e-6)
end)
