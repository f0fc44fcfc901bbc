-- Cameras that a sequence moves, in a world that is drawn between its ticks.
local retake = require "retake"
local scenario = require "retake.scenario"
local sequencer = require("tests.support.sequences").sequencer
local track = retake.track

local FRAMES = { { 1 / 144 }, { 0.003, 0.021, 0.011, 0.04 } }

--- Calls `check` after each frame from the first tick on, with the time that is being drawn.
local function film(t, tracks, options, check)
  for _, frames in ipairs(FRAMES) do
    local world = t:world { interpolate = true }
    local brain = world:brain()
    world:vcam { name = "gameplay", position = { 0, 100, 0 } }
    local crane = world:vcam { name = "crane", enabled = false, body = options.body }
    sequencer(world, tracks, { duration = 2, rate = options.rate }):play()
    world:on("late_tick", function() return options.late and options.late(crane) end)
    local elapsed, frame = 0, 0
    while elapsed < 1.9 do
      frame = frame + 1
      local dt = frames[frame % #frames + 1]
      world:update(dt)
      elapsed = elapsed + dt
      if world.tick > 0 then
        check(brain.output, elapsed - 1 / 60, world)
      end
    end
  end
end

local shot = track.camera { { vcam = "crane" } }
local travel = track.transform { target = "crane", {
  position = { { 0, { 0, 0, 0 } }, { 2, { 12, 0, 0 } } },
  rotation = { { 0, { yaw = 0 } }, { 2, { yaw = 90 } } },
} }

scenario("a keyed camera moves, turns and zooms on every frame, either way", function(t)
  local zoom = track.property {
    target = "crane", property = "lens.fov", { keys = { { 0, 30 }, { 2, 50 } } },
  }
  for _, rate in ipairs { 1, -1 } do
    film(t, { shot, travel, zoom }, { rate = rate }, function(picture, time)
      time = rate > 0 and time or 2 - time
      t:near(picture.position.x, 6 * time, 1e-4)
      t:near(picture.rotation, { yaw = 45 * time + 180 }, 0.01)
      t:near(picture.fov, 30 + 10 * time, 1e-4)
    end)
  end
end)

scenario("so does one whose component is keyed", function(t)
  local body = retake.body.dolly { spline = { { 0, 0, 0 }, { 12, 0, 0 } } }
  local push = track.property {
    target = "crane", property = "body.progress", { keys = { { 0, 0 }, { 2, 1 } } },
  }
  film(t, { shot, push }, { body = body }, function(picture, time)
    t:near(picture.position.x, 6 * time, 1e-3)
  end)
end)

scenario("an ease is as smooth, and gameplay never shows between two shots", function(t)
  film(t, { track.camera { { vcam = "crane", ease_in = 2 } } }, {}, function(picture, time)
    t:near(picture.position.y, 100 - 50 * time, 1e-3)
  end)
  local handover = track.camera { { vcam = "crane", stop = 1 }, { vcam = "crane", start = 0.5 } }
  film(t, { handover }, {}, function(picture) t:near(picture.position.y, 0, 1e-6) end)
end)

scenario("what a script writes over a track stands until the next tick", function(t)
  local function shake(crane) crane.position = crane.position + retake.vec3(0, 1, 0) end
  film(t, { shot, travel }, { late = shake }, function(picture, _, world)
    t:near(picture.position, { 6 * world.time, 1, 0 }, 1e-4)
  end)
end)

scenario("a slow rewind shows the fade of the moment at which entities are drawn", function(t)
  local world = t:world { interpolate = true }
  local clock = world:spawn { physics = { velocity = { 1, 0, 0 }, gravity = 0 } }
  sequencer(world, { track.fade { { keys = { { 0, 0 }, { 1, 1 } } } } }):play()
  local recorder = world:recorder()
  for _ = 1, 100 do world:update(1 / 144) end
  recorder:rewind { speed = 0.6, to = { ago = 0.2 } }
  for frame = 1, 60 do
    world:update(1 / 144)
    t:near((world:fade()), clock.render_position.x, 1e-5, "frame " .. frame)
  end
end)
