-- What a rewind shows between two ticks, when frames were not ticks.
local retake = require "retake"
local scenario = require "retake.scenario"
local sequencer = require("tests.support.sequences").sequencer
local slider = require "tests.support.slider"

local SPEED = 6
local FRAMES = {
  ["144 Hz"] = { 1 / 144 }, ["25 Hz"] = { 1 / 25 }, uneven = { 0.003, 0.021, 0.011, 0.06 },
}

--- Two seconds of a hero whom the camera is locked to.
local function filmed_run(t, frames, interpolate, update)
  local world = t:world { interpolate = interpolate }
  local brain, hero = world:brain { update = update, default_blend = "cut" }, world:spawn()
  hero:on("tick", function() hero.position = { SPEED * world.time, 0, 0 } end)
  world:vcam { follow = hero, body = retake.body.lock() }
  world:step()
  local recorder, frame = world:recorder(), 0
  while world.time < 2 do
    frame = frame + 1
    world:update(frames[frame % #frames + 1])
  end
  return world, brain, hero, recorder
end

local function for_each_clock(t, body)
  for name, frames in retake.pairs(FRAMES) do
    for _, interpolate in ipairs { true, false } do
      for _, update in ipairs { "smart", "fixed" } do
        if not (interpolate and update == "fixed") then
          local label = ("%s, %s, interpolate = %s"):format(name, update, interpolate)
          body(label, filmed_run(t, frames, interpolate, update))
        end
      end
    end
  end
end

scenario("the camera stays on its subject all through a rewind, at any speed", function(t)
  for _, speed in ipairs { 0, 0.25, 1, 3 } do
    for_each_clock(t, function(label, world, brain, hero, recorder)
      local start = world.time
      recorder:rewind { speed = speed, hold = true }
      for frame = 0, 100 do
        t:near(brain.output.position, hero.render_position, 1e-4, label)
        local gone = speed * frame / 144
        if gone > 1 / 60 then
          t:near(hero.render_position.x, SPEED * math.max(start - gone, 1 / 60), 1e-4, label)
        end
        world:update(1 / 144)
      end
    end)
  end
end)

scenario("and all through a play", function(t)
  for_each_clock(t, function(label, world, brain, hero, recorder)
    recorder:play { from = { tick = 60 }, speed = 0.3 }
    for frame = 0, 100 do
      t:near(hero.render_position.x, SPEED * (1 + 0.3 * frame / 144), 1e-4, label)
      t:near(brain.output.position, hero.render_position, 1e-4, label)
      world:update(1 / 144)
    end
  end)
end)

scenario("a cut on a frame that had no tick is not smoothed over", function(t)
  local world, brain, _, recorder = filmed_run(t, FRAMES["144 Hz"], true)
  world:vcam { position = { 0, 500, 0 } }
  world:update(0.001)
  t:run(0.1, { fps = 144 })
  recorder:rewind { speed = 0.1 }
  local heights = {}
  for _ = 1, 100 do
    world:step()
    heights[brain.output.position.y] = true
  end
  t:equal(heights, { [0] = true, [500] = true })
end)

scenario("a sequence's clips are shown between ticks, across the seam of their range", function(t)
  local world = t:world()
  local hero = world:spawn { name = "hero", model = slider.model }
  local clip = slider.clip("slide", 0, 60)
  sequencer(world, {
    retake.track.animation { target = "hero", { clip = clip, range = { 0.2, 0.4 }, stop = 1 } },
  }):play()
  local recorder = world:recorder()
  world:step(13)
  recorder:rewind { speed = 0.25 }
  for _, expected in ipairs { 12.75, 12.5, 12.25, 12, 23.75, 23.5 } do
    world:step()
    t:near(hero:node("body").x, expected, 0.01)
  end
  recorder:resume()
  t:near(hero:node("body").x, 12, 0.01)
end)

scenario("so are their eases and cross-fades", function(t)
  local world, _, x = slider.scene(t, { states = { idle = slider.clip("idle", 0) } })
  sequencer(world, {
    retake.track.animation {
      target = "hero",
      { clip = slider.clip("near", 60), stop = 2, ease_in = 1 },
      { clip = slider.clip("far", 120), start = 1, stop = 3 },
    },
  }):play()
  local recorder = world:recorder()
  world:run(2)
  for _, tick in ipairs { 90, 30 } do
    recorder:rewind { from = { tick = tick }, speed = 0.25 }
    world:step()
    t:near(x(), tick - 0.25, 0.01)
  end
end)
