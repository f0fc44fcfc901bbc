-- Walking through a gate starts a scene: a messenger vaults in, in slow motion, waits for an answer
-- and leaves, and the camera goes back to the hero.
--
--     retake run examples/cutscene.lua --seconds 16    the hero walks to the gate by himself
--     retake view examples/cutscene.lua                `fire` answers, and `jump` skips the scene
local retake = require "retake"
local track, clips = retake.track, retake.mannequin.clips

local WALKING_SPEED = 1.4
local PATIENCE = 2 -- Seconds that the messenger waits for an answer.

-- The scene. Its places are relative to wherever it is played, and it knows the hero only by name.

local vault = retake.sequence {
  name = "vault", duration = 3,
  tracks = {
    track.transform { target = "runner", finish = "keep", {
      rotation = { yaw = 180 },
      position = {
        { 0, { 0, 0, 11 } },
        { 1.2, { 0, 0, 6.5 }, interpolation = "cubic", tangent = { 0, 3.5, -3 } },
        { 2.2, { 0, 0, 3.5 }, interpolation = "cubic", in_tangent = { 0, -3.5, -3 },
          out_tangent = { 0, 0, -3 } },
        { 3, { 0, 0, 2 } },
      },
    } },
    track.animation { target = "runner",
      { start = 0, stop = 1.3, clip = clips.run },
      { start = 1.1, stop = 2.4, clip = clips.jump },
      { start = 2.2, stop = 3, clip = clips.walk, ease_out = 0.4 },
    },
    track.time_scale { { start = 1.3, stop = 2.1, value = 0.3, ease_in = 0.15, ease_out = 0.15 } },
    track.event { { 2.2, "thud", skippable = true } },
  },
}

local meeting = retake.sequence {
  name = "meeting", duration = 8,
  markers = { question = 4.5 },
  spawnables = {
    messenger = { model = retake.mannequin, color = { 0.9, 0.4, 0.2 }, start = 0.5, stop = 7.5 },
    wide = { position = { 7, 2.5, 1 }, look_at = "hero", lens = { fov = 50 },
      aim = retake.aim.composer { offset = { 0, 1, 3 } } },
    low = { position = { -3, 0.5, 3 }, look_at = "messenger", start = 0.5, stop = 7.5,
      aim = retake.aim.composer { offset = { 0, 1, 0 } } },
    close = {
      position = { -0.9, 1.6, -1.6 }, rotation = { yaw = 14, pitch = -3 }, lens = { fov = 35 },
    },
  },
  tracks = {
    track.camera {
      { start = 0, stop = 1.6, vcam = "wide", ease_in = 1, curve = "ease_in_out" },
      { start = 1.6, stop = 4, vcam = "low" },
      { start = 3, stop = 8, vcam = "close", ease_out = 1.5, curve = "ease_in_out" },
    },
    track.property { target = "close", property = "lens.fov",
      { keys = { { 3, 35 }, { "question", 28 } }, interpolation = "cubic" },
    },
    track.sequence {
      { start = 0.5, stop = 3.5, sequence = vault, bindings = { runner = "messenger" } },
    },
    track.animation { target = "messenger",
      { start = 3.1, stop = 5.3, clip = clips.idle, ease_in = 0.4 },
      { start = 5, stop = 7.5, clip = clips.run },
    },
    track.transform { target = "messenger", {
      start = 5, stop = 7.5,
      position = { { 5, { 0, 0, 2 } }, { 7.5, { 9, 0, 2 } } },
      rotation = { { 5, { yaw = 180 } }, { 5.4, { yaw = 90 } } },
    } },
    track.event {
      { "question", "ask", "Will you carry this letter?", hold = true, skippable = true },
      { 5, "give", "letter" },
    },
  },
}

-- The game.

local world = retake.world()
world:spawn { name = "ground", shape = { box = { 40, 1, 40 } }, position = { 0, -0.5, 0 } }
local gate = world:spawn {
  name = "gate", position = { 0, 0, 3 }, shape = { box = { 6, 3, 0.2 }, center = { 0, 1.5, 0 } },
  trigger = true, visible = false,
}

local hero = world:spawn {
  name = "hero", model = retake.mannequin,
  shape = { capsule = { 0.3, 1.8 }, center = { 0, 0.9, 0 } },
  data = { speed = 0, items = {}, strolls = true },
}
local animator = world:animator {
  entity = hero,
  controller = retake.controller {
    parameters = { speed = "float" },
    states = {
      move = {
        motion = retake.blend_1d {
          parameter = "speed", { 0, clips.idle }, { WALKING_SPEED, clips.walk },
        },
      },
    },
  },
}

local brain = world:brain { name = "main" }
world:vcam {
  name = "chase", follow = hero, look_at = hero,
  body = retake.body.follow { offset = { 0, 2, -4.5 }, binding = "world", damping = 0.6 },
  aim = retake.aim.composer { offset = { 0, 1.2, 0 }, damping = 0.3 },
}

local scene = world:sequencer { name = "scene", sequence = meeting, origin = gate }

hero:on("tick", function(dt)
  local way = brain:relative(world.input:axis "move")
  hero.data.strolls = hero.data.strolls and way:length() == 0
  if scene.status ~= "stopped" then
    way = retake.vec3(0, 0, 0)
  elseif hero.data.strolls then
    way = hero.forward
  end
  hero.data.speed = retake.damp(hero.data.speed, way:length() * WALKING_SPEED, 0.4, dt)
  hero:face(way)
  hero:move(hero.forward * hero.data.speed * dt)
  animator:set("speed", hero.data.speed)
end)

gate:on("enter", function(other)
  if other == hero and not gate.data.used then
    gate.data.used = true
    scene:play()
  end
end)

local function end_question()
  if scene.data.timeout then
    scene.data.timeout:cancel()
  end
  scene.data.timeout, world.data.subtitle = nil, nil
end

local function answer()
  end_question()
  scene:play()
end

scene:on("event", function(name, payload)
  if name == "ask" then
    world.data.subtitle = payload
    scene.data.timeout = scene:after(PATIENCE, answer)
  elseif name == "give" then
    hero.data.items[payload] = true -- Not skippable: the game depends on it.
  end
end)
scene:on("finished", end_question)

world:on("tick", function()
  if scene.status ~= "stopped" and world.input:pressed "jump" then
    scene:skip()
  elseif scene.status == "paused" and world.input:pressed "fire" then
    answer()
  end
end)

return world
