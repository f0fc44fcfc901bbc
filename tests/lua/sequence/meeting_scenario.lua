-- Sequences together with `interpolate`, origins that move, and rewinds of only one side.
local retake = require "retake"
local scenario = require "retake.scenario"
local sequences = require "tests.support.sequences"
local slider = require "tests.support.slider"
local sequencer, track, vec3 = sequences.sequencer, retake.track, retake.vec3

--- Calls `check` after each frame from the first tick on, with the moment that is drawn.
local function film(world, seconds, check)
  for frame = 1, math.floor(seconds * 143) do
    world:update(1 / 143)
    if world.tick > 0 then check(frame / 143 - 1 / world.tick_rate) end
  end
end

local function along_x(start, stop, from, to)
  return {
    start = start, stop = stop, position = { { start, { from, 0, 0 } }, { stop, { to, 0, 0 } } },
  }
end

scenario("no jump in a track is drawn as travel, and all travel is drawn", function(t)
  for seed = 1, 24 do
    math.randomseed(seed)
    local world = t:world { interpolate = true, tick_rate = math.random(20, 60) }
    local prop = world:spawn { name = "prop", position = { -100, 0, 0 } }
    -- Each stretch lies within a metre of a multiple of 100, and goes at 1 m/s.
    local sections, time = { target = "prop" }, 0
    for i = 1, 3 do
      time = time + math.random(0, 1) * 0.1
      local length = 0.2 + math.random() * 0.2
      sections[i] = along_x(time, time + length, 100 * i, 100 * i + length)
      time = time + length
    end
    sections[4] = { start = time, stop = time + 0.3, position = {
      { time, { 500, 0, 0 } }, { time + 0.13, { 600, 0, 0 } }, interpolation = "step",
    } }
    local scene = sequencer(world, { track.transform(sections) }, {
      repeats = 1, rate = seed % 2 * 2 - 1,
    })
    world:on("tick", function()
      if world.tick == 3 then scene:play() elseif world.tick == 40 then scene:seek(0.15) end
    end)
    local between = 0
    film(world, 3.5, function()
      t:near(prop.render_position.x, prop.position.x, 1 / world.tick_rate + 1e-3, "seed " .. seed)
      between = between + (prop.render_position.x ~= prop.position.x and 1 or 0)
    end)
    t:equal(between > 60, true, "seed " .. seed)
  end
end)

scenario("a loop that comes back to its start is drawn as travel throughout", function(t)
  local world = t:world { interpolate = true, tick_rate = 10 }
  local prop = world:spawn { name = "prop" }
  sequencer(world, { track.transform { target = "prop", {
    position = {
      { 0, { 0, 0, 0 } }, { 0.2, { 2, 0, 0 } }, { 0.6, { -2, 0, 0 } }, { 0.8, { 0, 0, 0 } },
    },
  } } }, { repeats = 3, duration = 0.8 }):play()
  film(world, 2, function(time)
    t:near(prop.render_position.x, math.abs((time - 0.2) % 0.8 - 0.4) * 10 - 2, 1e-3)
  end)
end)

scenario("an attach track is never drawn as travel", function(t)
  local world = t:world { interpolate = true }
  world:spawn { name = "deck", position = { 100, 0, 0 } }
  local prop = world:spawn { name = "prop", position = { 101, 0, 0 } }
  sequencer(world, { track.attach { target = "prop",
    { start = 0.2, stop = 0.4, parent = "deck", position = { 1, 0, 0 } },
    { start = 0.6, stop = 0.8, parent = "deck", position = { 9, 0, 0 } },
  } }, { duration = 1 }):play()
  film(world, 1.1, function()
    t:near(prop.render_position.x, world.tick >= 36 and world.tick < 48 and 109 or 101, 1e-4)
  end)
end)

scenario("a seek into an attach section does not apply the origin as well", function(t)
  local world = t:world()
  world:spawn { name = "deck", position = { 100, 0, 0 } }
  local prop = world:spawn { name = "prop" }
  sequencer(world, {
    track.transform { target = "prop", { position = { 1, 0, 0 } } },
    track.attach { target = "prop", { start = 0.5, parent = "deck" } },
  }, { duration = 1, origin = { position = { 0, 7, 0 } } }):seek(0.6)
  t:near(prop.world_position, { 101, 0, 0 }, 1e-5)
end)

--- Each moves an entity named "ship" along Z at 6 m/s.
local MOVERS = {
  physics = function(_, ship) ship.physics = { velocity = { 0, 0, 6 }, gravity = 0 } end,
  ["a tick callback"] = function(_, ship) ship:on("tick",
    function(dt) ship:move { 0, 0, 6 * dt } end) end,
  ["a late_tick callback"] = function(_, ship)
    ship:on("late_tick", function(dt) ship:move { 0, 0, 6 * dt } end)
  end,
  ["a later sequencer"] = function(world)
    sequencer(world, { track.transform { target = "ship", {
      position = { { 0, { 0, 0, 0 } }, { 2, { 0, 0, 12 } } },
    } } }):play()
  end,
}

for name, move in retake.pairs(MOVERS) do
  scenario("entities and cameras keep up with an origin that is moved by " .. name, function(t)
    local world = t:world { interpolate = true }
    local ship, prop, brain =
      world:spawn { name = "ship" }, world:spawn { name = "prop" }, world:brain()
    world:vcam { name = "crane" }
    sequencer(world, {
      track.transform { target = "prop", along_x(0, 2, 0, 2) },
      track.transform { target = "crane", along_x(0, 2, 0, 4) },
    }, { origin = ship }):play()
    move(world, ship)
    film(world, 1, function(time)
      t:near(prop.position, { world.time, 0, 6 * world.time }, 1e-4)
      t:near(prop.render_position, { time, 0, 6 * time }, 1e-4)
      t:near(brain.output.position, { 2 * time, 0, 6 * time }, 1e-4)
    end)
  end)
end

scenario("the blend back from a stopped sequence moves on every frame", function(t)
  local world = t:world { interpolate = true }
  local brain = world:brain { default_blend = { duration = 1, curve = "linear" } }
  world:vcam { position = { 0, 60, 0 } }
  world:vcam { name = "crane", enabled = false }
  local scene = sequencer(world, { track.camera { { vcam = "crane" } } }, { duration = 5 })
  scene:play()
  scene:stop()
  film(world, 0.9, function(time) t:near(brain.output.position.y, 60 * time, 1e-3) end)
end)

scenario("whichever side goes back, and to wherever, no value is left stuck", function(t)
  for seed = 1, 60 do
    math.randomseed(seed)
    local world, lamp = sequences.with_lamp(t)
    local hero, deck =
      world:spawn { name = "hero", model = slider.model }, world:spawn { name = "deck" }
    local scene = sequencer(world, {
      sequences.intensity { { start = 0.1, stop = 0.4, value = 1 } },
      track.property { target = "hero", property = "position.y", { start = 0.2, value = 5 } },
      track.visibility { target = "hero", { stop = 0.3, value = false } },
      track.attach { target = "lamp", { start = 0.2, stop = 0.5, parent = deck.name } },
      track.animation {
        target = "hero", { clip = slider.clip("rise", 3, 4), start = 0.1, stop = 0.5 },
      },
    }, { duration = 0.6 })
    local sides = ({ { lamp, hero }, { scene }, { scene, hero } })[math.random(3)]
    local recorder = world:recorder { [seed % 2 == 0 and "only" or "except"] = sides }
    world:step(10)
    scene:play()
    world:step(math.random(1, 50))
    recorder:seek { tick = math.random(1, world.tick) }
    if seed % 5 == 0 then scene:play() end
    world:run(1)
    t:equal(
      { lamp.intensity, lamp.parent == nil, hero.position, hero.visible, (hero:node "body") },
      { 7, true, vec3(0, 0, 0), true, vec3(0, 0, 0) }, "seed " .. seed)
  end
end)

scenario("an object that goes back into a finished sequence gets the value that it kept",
  function(t)
  local world, lamp = sequences.with_lamp(t)
  local scene = sequencer(world, { sequences.intensity { { keys = { { 0, 0 }, { 1, 4 } } } } },
    { finish = "keep" })
  local recorder = world:recorder { only = { lamp } }
  scene:play()
  world:run(2)
  recorder:seek { tick = 30 }
  world:step()
  t:near(lamp.intensity, 4, 1e-6)
end)

scenario("root motion on more than 64 tracks at once is refused", function(t)
  local clip = retake.clip { duration = 1, tracks = {
    { node = "body", property = "position", keys = { { 0, { 0, 0, 0 } }, { 1, { 0, 0, 2 } } } },
  } }:with { root_motion = { node = "body" } }
  local function tracks(count, apart)
    local list = {}
    for i = 1, count do
      local start = apart * (i - 1)
      list[i] = track.animation {
        target = "hero", { clip = clip, start = start, stop = start + 1, loop = false },
      }
    end
    return list
  end
  local world = t:world()
  local hero = world:spawn { name = "hero", model = slider.model }
  t:raises(function() sequencer(world, tracks(65, 0)) end,
    "65 tracks move its target at 0 s, past the limit of 64")
  local together = sequencer(world, tracks(64, 0))
  together:seek(0.5)
  t:near(hero.position.z, 1, 1e-3)
  together:stop()
  sequencer(world, tracks(70, 1)):seek(69.5)
  t:near(hero.position.z, 139, 1e-2)
end)

scenario("the screen fade is drawn between ticks, and a tick reads its own", function(t)
  local world = t:world { interpolate = true, tick_rate = 10 }
  sequencer(world, { track.fade { { keys = { { 0, 0 }, { 2, 1 } } } } }):play()
  world:on("late_tick", function() t:near((world:fade()), world.time / 2, 1e-5) end)
  film(world, 1.5, function(time)
    local hash = world:hash()
    t:near((world:fade()), time / 2, 1e-5)
    t:equal(world:hash(), hash)
  end)
  world:set_fade(0.125)
  t:equal((world:fade()), 0.125)
end)
