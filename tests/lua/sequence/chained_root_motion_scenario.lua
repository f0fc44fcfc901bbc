local retake = require "retake"
local scenario = require "retake.scenario"
local track = retake.track

local rig = retake.model { nodes = { { name = "root" } } }

-- 3 m ahead, while turning a quarter to the left.
local corner = retake.clip { tracks = {
  { node = "root", property = "position", keys = { { 0, { 0, 0, 0 } }, { 1, { 0, 0, 3 } } } },
  { node = "root", property = "rotation", keys = { { 0, { yaw = 0 } }, { 1, { yaw = 90 } } } },
} }:with { root_motion = { node = "root" } }

local function walking(start)
  return track.animation { target = "hero", { start = start, stop = start + 1, clip = corner } }
end

local function shots(...)
  local sections = {}
  for i, shot in ipairs { ... } do
    sections[i] = { start = i - 1, stop = i, sequence = shot }
  end
  return { track.sequence(sections) }
end

local function stage(t, tracks)
  local world = t:world { tick_rate = 2 }
  local hero = world:spawn { name = "hero", model = rig, position = { 10, 0, 0 } }
  return hero, world:sequencer { sequence = retake.sequence { tracks = tracks }, finish = "keep" }
end

local shot = retake.sequence { tracks = { walking(0) } }

scenario("root motion goes on from one track or sub-sequence to the next", function(t)
  for _, tracks in ipairs { shots(shot, shot, shot), { walking(0), walking(1), walking(2) } } do
    local hero, sequencer = stage(t, tracks)
    sequencer:play()
    hero.world:run(1.5)
    t:near(hero.position, { 11.5, 0, 3 }, 1e-3)
    hero.world:run(2)
    t:near(hero.position, { 13, 0, 0 }, 1e-3)

    hero, sequencer = stage(t, tracks)
    sequencer:skip()
    t:near(hero.position, { 13, 0, 0 }, 1e-3)
    t:near(hero.forward, { -1, 0, 0 }, 1e-3)
  end
end)

scenario("a shot that puts its actor on a mark starts its root motion there", function(t)
  local marked = retake.sequence { tracks = {
    track.transform { target = "hero", { position = { -5, 0, 0 } } },
    walking(0),
  } }
  local hero, sequencer = stage(t, shots(shot, marked))
  sequencer:seek(1.5)
  t:near(hero.position, { -5, 0, 1.5 }, 1e-3)
end)

--- A shot that goes straight ahead at a steady speed.
local function ahead(speed, seconds, mark)
  local clip = retake.clip { tracks = {
    { node = "root", property = "position", keys = { { 0, { 0, 0, 0 } }, { 1, { 0, 0, speed } } } },
  } }:with { root_motion = { node = "root" } }
  return retake.sequence { tracks = {
    track.animation { target = "hero", { stop = seconds, clip = clip } },
    mark and track.transform { target = "hero", { position = mark } },
  } }
end

--- Checks the hero's z at each time, played to and sought.
local function expect_z(t, tracks, expected)
  local played, player = stage(t, tracks)
  local sought, seeker = stage(t, tracks)
  player:play()
  for time, z in retake.pairs(expected) do
    played.world:run(time - played.world.time)
    seeker:seek(time)
    t:near(played.position.z, z, 1e-3, time)
    t:equal(sought.position, played.position)
  end
end

scenario("shots that overlap blend their speeds, as they do their poses", function(t)
  for _, ease in ipairs { 0, 1 } do
    expect_z(t, { track.sequence {
      { sequence = ahead(1, 3), stop = 3, ease_out = ease },
      { sequence = ahead(3, 3), start = 2, stop = 5, ease_in = ease },
    } }, { [2] = 2, [2.5] = 2 + (ease == 0 and 2 or 1.5) / 2, [3] = 4, [5] = 10 })
  end
end)

scenario("overlapping shots with marks of their own blend from one to the other", function(t)
  expect_z(t, { track.sequence {
    { sequence = ahead(1, 3, { 0, 0, 0 }), stop = 3, ease_out = 1 },
    { sequence = ahead(3, 3, { 0, 0, 100 }), start = 2, stop = 5, ease_in = 1 },
  } }, { [2.5] = (2.5 + 101.5) / 2, [4] = 106 })
end)

scenario("a parent's clip takes over the travel from its child's", function(t)
  local fast = retake.clip { tracks = {
    { node = "root", property = "position", keys = { { 0, { 0, 0, 0 } }, { 1, { 0, 0, 10 } } } },
  } }:with { root_motion = { node = "root" } }
  expect_z(t, {
    track.sequence { { sequence = ahead(1, 4) } },
    track.animation { target = "hero", { start = 1, stop = 2, clip = fast } },
  }, { [1.5] = 6, [4] = 13 })
end)

scenario("tracks that take turns each travel in full", function(t)
  local hero, sequencer = stage(t, {
    track.animation {
      target = "hero", { stop = 1, clip = corner }, { start = 2, stop = 3, clip = corner },
    },
    track.animation {
      target = "hero",
      { start = 1, stop = 2, clip = corner }, { start = 3.3, stop = 3.4, clip = corner, rate = 0 },
    },
  })
  sequencer:skip()
  t:near(hero.position, { 13, 0, 0 }, 1e-3)
end)

--- Waits half a second, and then turns a corner.
local function patrol(t, accumulate, options)
  local hero, sequencer = stage(t, {
    track.animation {
      target = "hero", accumulate = accumulate, { start = 0.5, stop = 1.5, clip = corner },
    },
  })
  for key, value in pairs(options) do
    sequencer[key] = value
  end
  sequencer:play()
  return hero, sequencer
end

scenario("with `accumulate`, each repeat goes on from where the last one ended", function(t)
  local hero, sequencer = patrol(t, true, { repeats = 2 })
  for _, place in ipairs { { 10, 0, 3 }, { 13, 0, 3 }, { 13, 0, 0 }, { 13, 0, 0 } } do
    hero.world:run(1.5)
    t:near(hero.position, place, 1e-3)
  end
  t:equal(sequencer.status, "stopped")

  hero = patrol(t, false, { repeats = 2 })
  hero.world:run(4.5)
  t:near(hero.position, { 10, 0, 3 }, 1e-3)
end)

scenario("it does so backwards and over any number of laps, and a seek starts afresh", function(t)
  local hero, sequencer = patrol(t, true, { repeats = math.huge, rate = 3 * 1002 })
  hero.world:step()
  t:near(hero.position, { 13, 0, 3 }, 1e-2)
  sequencer.rate = -1
  hero.world:run(1)
  t:near(hero.position, { 10, 0, 3 }, 1e-2)
  sequencer:seek(1)
  t:near(hero.position, { 10, 0, 1.5 }, 1e-3)

  hero = patrol(t, true, { repeats = math.huge, ping_pong = true })
  hero.world:run(3)
  t:near(hero.position, { 10, 0, 0 }, 1e-3)
end)

scenario("what a sub-sequence has accumulated is kept anew in each lap", function(t)
  local stroll = retake.sequence { tracks = {
    track.animation { target = "hero", accumulate = true, { clip = corner } },
  } }
  local hero, sequencer = stage(t, { shots(stroll)[1], track.event { { 2, "end" } } })
  sequencer.repeats, sequencer.rate = math.huge, 4
  sequencer:seek(1.5)
  sequencer:play()
  hero.world:step()
  t:near(hero.position, { 13, 0, 3 }, 1e-3)
  sequencer:seek(1.5)
  t:near(hero.position, { 10, 0, 3 }, 1e-3)
end)
