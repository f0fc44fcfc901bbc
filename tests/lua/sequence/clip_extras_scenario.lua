-- What an animation section's clip has besides a pose: events, and tracks for values.
local retake = require "retake"
local scenario = require "retake.scenario"
local sequencer = require("tests.support.sequences").sequencer
local slider = require "tests.support.slider"
local track = retake.track

local walk = slider.clip("walk", 0, 1, {
  events = { { 0, "first" }, { 0.25, "left", 7 }, { 0.75, "right" }, { 1, "last" } },
})

local function stage(t, section, options, other_track)
  local world = t:world { tick_rate = options.tick_rate }
  local hero = world:spawn { name = "hero", model = slider.model, properties = { glow = 5.0 } }
  local player = sequencer(world, { track.animation { target = "hero", section }, other_track },
    { duration = 4, rate = options.rate, finish = options.finish })
  local heard = {}
  for _, event in ipairs { "event", "clip_event" } do
    player:on(event, function(name) heard[#heard + 1] = name end)
  end
  return world, hero, player, function() return table.concat(heard, " ") end
end

scenario("a clip's events fire once each, in order with the sequence's, at any rate", function(t)
  for _, tick_rate in ipairs { 1, 60 } do
    for rate, expected in pairs {
      [1] = "first left cue right last first left right last",
      [9] = "first left cue right last first left right last",
      [-1] = "last right left first last right cue left first",
    } do
      local world, _, player, heard = stage(t, { clip = walk, start = 1, stop = 3 },
        { tick_rate = tick_rate, rate = rate }, track.event { { 1.5, "cue" } })
      player:play()
      world:run(5)
      t:equal(heard(), expected)
    end
  end
end)

scenario("they go by the section's range, offset, rate and weight", function(t)
  for expected, section in pairs {
    ["left left"] = { range = { 0.1, 0.6 }, stop = 1 },
    ["right last first left"] = { offset = 0.5, stop = 1 },
    ["last right left first"] = { rate = -2, stop = 0.5 },
    ["first left right last"] = { loop = false },
    [""] = { weight = 0 },
  } do
    section.clip = walk
    local world, _, player, heard = stage(t, section, {})
    player:play()
    world:run(5)
    t:equal(heard(), expected)
  end
end)

scenario("they name their target, wait at a hold, and are silent in a seek or a skip", function(t)
  local world, hero, player, heard = stage(t, { clip = walk, start = 0.1 }, { tick_rate = 1 },
    track.event { { 0.5, "wait", hold = true } })
  local last
  player:on("clip_event", function(...) last = { ... } end)
  player:play()
  world:run(2)
  t:equal(last, { "left", 7, hero })
  player:seek(2)
  player:skip()
  t:equal(heard(), "first left wait")
end)

local flare = retake.clip { duration = 1, tracks = {
  { node = "body", property = "position", keys = { { 0, { 0, 0, 0 } } } },
  { property = "glow", keys = { { 0, 0 }, { 1, 100 } } },
  { property = "visible", interpolation = "step", keys = { { 0, 1 }, { 0.5, 0 } } },
  { parameter = "noise", keys = { { 0, 0 }, { 1, 8 } } },
} }

scenario("a clip's property tracks ease, loop and restore as a property track does", function(t)
  local world, hero, player = stage(t, { clip = flare, start = 1, stop = 3, ease_in = 0.5 }, {})
  player:seek(1.25)
  t:near(hero.glow, (5 + 25) / 2, 1e-4)
  t:equal(hero.visible, true)
  player:play()
  world:run(1.5)
  t:near(hero.glow, 75, 1e-4)
  t:equal(hero.visible, false)
  world:run(0.5)
  t:equal({ hero.glow, hero.visible }, { 5, true })
end)

scenario("a sequence's own track lies over a clip's for the same property", function(t)
  local world = t:world()
  local hero = world:spawn { name = "hero", model = retake.mannequin, properties = { glow = 5 } }
  local steady = retake.clip { duration = 1, tracks = {
    { property = "glow", keys = { { 0, 40 } } },
  } }
  local player = world:sequencer { sequence = retake.sequence { duration = 4, tracks = {
    retake.track.animation { target = "hero", { start = 0, stop = 4, clip = steady } },
    retake.track.property { target = "hero", property = "glow",
      { start = 1, stop = 4, value = 100, ease_in = 1 } },
  } } }
  for time, glow in pairs { [0.5] = 40, [1.5] = (40 + 100) / 2, [3] = 100 } do
    player:seek(time)
    t:near(hero.glow, glow, 1e-4)
  end
end)

scenario("its parameter tracks reach an animator that has the parameter", function(t)
  local world, hero, player = stage(t, { clip = flare }, {})
  local animator = world:animator {
    entity = hero,
    controller = retake.controller { parameters = { noise = "float" }, states = { idle = walk } },
  }
  player:play()
  world:run(0.25)
  t:near(animator:get "noise", 2, 1e-4)
end)

scenario("a property that the target lacks, or of another type, is a warning", function(t)
  for _, properties in ipairs { {}, { glow = "bright" } } do
    local world, warnings = t:world(), {}
    world:on("warning", function(text) warnings[#warnings + 1] = text end)
    local hero = world:spawn { name = "hero", model = slider.model, properties = properties }
    sequencer(world, { track.animation { target = "hero", { clip = flare } } }):play()
    world:run(0.75)
    t:equal(hero.visible, false)
    t:equal(#warnings, 1)
    t:equal(warnings[1]:match "track for property '(%a+)'", "glow")
  end
end)

scenario("a spawnable's clip is heard from its first moment to its last", function(t)
  local world = t:world { tick_rate = 1 }
  local player = sequencer(world, {
    track.animation { target = "extra", { clip = walk, start = 0.5, stop = 1.5 } },
  }, { duration = 3, spawnables = { extra = { model = slider.model, start = 0.5, stop = 1.5 } } })
  local heard = require("tests.support.sequences").listen(player)
  player:play()
  world:run(3)
  t:equal(heard(), "first left right last finished")
end)
