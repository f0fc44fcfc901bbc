local retake = require "retake"
local scenario = require "retake.scenario"
local slider = require "tests.support.slider"
local sequencer = require("tests.support.sequences").sequencer
local track = retake.track

local rise, ten, twenty = slider.clip("rise", 0, 10), slider.clip("ten", 10),
slider.clip("twenty", 20)

local function animate(sections)
  sections.target = "hero"
  return track.animation(sections)
end

--- The hero's controller holds its body at x = 2.
local function scene(t)
  local world, _, x = slider.scene(t, { states = { idle = { motion = slider.clip("idle", 2) } } })
  world:step()
  return world, x
end

scenario("a clip is trimmed, offset, looped and sped up", function(t)
  local world, x = scene(t)
  local function at(time, section)
    section.start, section.stop, section.clip = 1, 4, section.clip or rise
    local player = sequencer(world, { animate { section } })
    player:seek(time)
    local seen = x()
    player:destroy()
    return seen
  end
  t:near(at(1.25, {}), 2.5, 1e-3)
  t:near(at(3.25, {}), 2.5, 1e-3)
  t:near(at(4, {}), 10, 1e-3)
  t:near(at(3.25, { loop = false }), 10, 1e-3)
  t:near(at(3.25, { clip = rise:with { loop = false } }), 10, 1e-3)
  t:near(at(1.25, { rate = 2, offset = 0.1 }), 6, 1e-3)
  t:near(at(1.25, { rate = -1 }), 7.5, 1e-3)
  t:near(at(1.5, { range = { 0.2, 0.6 } }), 3, 1e-3)
end)

scenario("it blends over the controller, cross-fades where it overlaps, and blends back",
  function(t)
  local world, x = scene(t)
  sequencer(world, {
    animate {
      { stop = 3, clip = ten, ease_in = 1 }, { start = 2, stop = 5, clip = twenty, ease_out = 1 },
    },
  }):play()
  for _, case in ipairs { { 0.5, 6 }, { 1, 10 }, { 0.75, 12.5 }, { 2.25, 11 }, { 1, 2 } } do
    world:run(case[1])
    t:near(x(), case[2], 1e-3)
  end
end)

scenario("a parent's clip wins over its child's, and sequencers share an entity", function(t)
  local world, x = scene(t)
  local child = retake.sequence { tracks = { animate { { stop = 4, clip = ten } } } }
  local nested = sequencer(world, {
    track.sequence { { sequence = child } }, animate { { clip = twenty, weight = 0.75 } },
  })
  nested:play()
  t:near(x(), 17.5, 1e-3)
  nested:stop()
  local first, second = world:sequencer { sequence = child },
  sequencer(world, { animate { { clip = twenty } } })
  first:play()
  second:play()
  t:near(x(), 15, 1e-3)
  second:destroy()
  t:near(x(), 10, 1e-3)
  first:stop()
  t:near(x(), 2, 1e-3)
end)

scenario("it needs a model and no animator", function(t)
  local world = t:world()
  local hero = world:spawn { name = "hero" }
  local player = sequencer(world, { animate { { clip = rise } } })
  t:raises(function() player:play() end, "animation track 1 of 'scene': entity 'hero' has no model")
  hero.model = slider.model
  player:seek(0.5)
  t:near(hero:node("body").x, 5, 1e-3)
  t:equal(player.duration, 1)
end)

scenario("a property track drives an animator's parameter", function(t)
  local world, animator, x = slider.scene(t, {
    parameters = { speed = "float" },
    states = {
      move = { motion = retake.blend_1d { parameter = "speed", { 0, ten }, { 1, twenty } } },
    },
  })
  local player = sequencer(world, {
    track.property { target = "hero", parameter = "speed", { keys = { { 0, 0 }, { 2, 1 } } } },
  })
  player:play()
  world:run(0.5)
  t:near(x(), 12.5, 1e-3)
  player:stop()
  t:equal(animator:get "speed", 0)
end)

scenario("a prop attached to a node follows it, and outlives its spawned holder", function(t)
  local world = t:world()
  local cup = world:spawn { name = "cup", position = { 0, 0, 7 } }
  local player = sequencer(world, {
    animate { { clip = rise } },
    track.attach { target = "cup", { parent = "hero", node = "body", position = { 0, 1, 0 } } },
  }, { duration = 2, spawnables = { hero = { model = slider.model, stop = 1 } } })
  player:play()
  world:run(0.5)
  t:near(cup.world_position, { 5, 1, 0 }, 1e-3)
  world:run(1)
  t:near(cup.world_position, { 0, 0, 7 })
  world:spawn { name = "statue", model = slider.model }
  local wrong = sequencer(world,
    { track.attach { target = "cup", { parent = "statue", node = "hnad" } } })
  t:raises(function() wrong:play() end, "unknown node 'hnad' (did you mean 'hand'?)")
end)

--- A one-second clip that gives up that much travel along x, and perhaps a turn.
local function stride(metres, degrees)
  return retake.clip {
    duration = 1,
    tracks = {
      {
        node = "body", property = "position",
        keys = { { 0, { 0, 0, 0 } }, { 1, { metres, 0, 0 } } },
      },
      {
        node = "body", property = "rotation",
        keys = { { 0, { yaw = 0 } }, { 1, { yaw = degrees or 0 } } },
      },
    },
  }:with { root_motion = { node = "body" } }
end

local function walker(t, options)
  local world = t:world(options)
  return world, world:spawn { name = "hero", model = slider.model, position = { 10, 0, 0 } }
end

scenario("3 m of root motion from x = 10 is kept as 13, played or skipped", function(t)
  for _, how in ipairs { "run", "skip", "jump" } do
    local world, hero = walker(t)
    world:animator { entity = hero, root_motion = true }
    local player = sequencer(world, { animate { { clip = stride(3), stop = 1 } } },
      { finish = "keep", duration = how == "jump" and 2 or 1 })
    player:play()
    world:run(0.5)
    t:near(hero.position.x, 11.5, 1e-3)
    t:near(hero:node("body").x, 11.5, 1e-3)
    if how == "run" then
      world:run(0.5)
    else
      player:skip()
    end
    t:equal(player.status, "stopped")
    t:near(hero.position.x, 13, 1e-3)
    world:step()
    t:near(hero:node("body").x, 13, 1e-3)
  end
end)

scenario("root motion goes on through loops and cross-fades, and is restored", function(t)
  for _, tick_rate in ipairs { 1, 60 } do
    local world, hero = walker(t, { tick_rate = tick_rate })
    local player = sequencer(world, {
      animate { { stop = 3, clip = stride(1) }, { start = 2, stop = 5, clip = stride(3) } },
    })
    player:play()
    world:run(4)
    t:near(hero.position.x, 10 + 2 + (1 + 3) / 2 + 3, 1e-3)
    player:seek(2.5)
    t:near(hero.position.x, 10 + 2 + 0.5 * 1.5, 1e-3)
    player:stop()
    t:equal(hero.position.x, 10)
  end
end)

scenario("four strides that each turn a quarter come back to the start", function(t)
  local world, hero = walker(t)
  local player = sequencer(world, { animate { { stop = 4, clip = stride(2, 90) } } })
  player:seek(2)
  t:near(hero.position, { 12, 0, -2 }, 1e-3)
  t:near(hero.forward, { 0, 0, -1 }, 1e-3)
  player:seek(4)
  t:near(hero.position, { 10, 0, 0 }, 1e-3)
end)

scenario("root motion sets out from where a transform section places the entity", function(t)
  local world, hero = walker(t)
  local player = sequencer(world, {
    animate { { clip = stride(2, 90) } },
    track.transform { target = "hero", { position = { 0, 0, 5 }, rotation = { yaw = 90 } } },
  }, { finish = "keep" })
  player:skip()
  t:near(hero.position, { 0, 0, 3 }, 1e-3)
  t:near(hero.forward, { 0, 0, -1 }, 1e-3)
end)
