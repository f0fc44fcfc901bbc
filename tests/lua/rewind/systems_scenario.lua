local command = require "tests.support.command"
local retake = require "retake"
local scenario = require "retake.scenario"
local slider = require "tests.support.slider"

scenario("a seek lands inside a fade, a blend and an ease, and each completes", function(t)
  local world, animator, x = slider.scene(t)
  animator:play(slider.clip("near", 0))
  local brain = world:brain { default_blend = { duration = 0.5, curve = "linear" } }
  world:vcam {}
  local lamp = world:spawn { name = "lamp", properties = { glow = 0 } }
  local section = { start = 1, stop = 4, value = 10, ease_in = 0.5 }
  world:sequencer {
    sequence = retake.sequence {
      tracks = { retake.track.property { target = "lamp", property = "glow", section } },
    },
  }:play()
  local recorder = world:recorder()
  world:run(1)
  animator:crossfade(slider.clip("far", 10), 0.5)
  world:vcam { priority = 100, position = { 10, 0, 0 } }
  world:run(2)

  local function expect(weight)
    t:near(x(), 10 * weight, 1e-4)
    t:near(brain.output.position.x, 10 * weight, 1e-4)
    t:near(lamp.glow, 10 * weight, 1e-4)
  end
  expect(1)
  recorder:seek { tick = 72 }
  expect(0.4)
  world:run(0.3)
  expect(1)
  t:equal(brain.blend, nil)
  t:equal(animator:state().next, nil)
end)

scenario("a seek amid contacts, damping and a blend replays 300 hashes, silently", function(t)
  local world, calls = t:world(), 0
  local function count() calls = calls + 1 end
  world:spawn { shape = { box = { 50, 1, 50 } }, position = { 0, -0.5, 0 }, solid = true }
  local ball = world:spawn {
    shape = { sphere = 0.5 }, position = { 0, 2, 0 },
    physics = { velocity = { 1, 0, 0 }, bounce = 0.6 },
  }
  local gate = world:spawn { shape = { box = { 2, 9, 2 } }, position = { 1, 0, 0 }, trigger = true }
  local brain = world:brain()
  gate:on("enter", count)
  gate:on("exit", count)
  brain:on("activated", count)
  world:vcam { follow = ball, body = retake.body.follow { damping = 1 } }
  world:after(0.5, function()
    world:vcam { priority = 100, look_at = ball, aim = retake.aim.composer { damping = 1 } }
  end)
  local recorder, hashes = world:recorder(), {}
  for tick = 1, 340 do
    world:step()
    hashes[tick] = world:hash()
  end

  local before = calls
  recorder:seek { tick = 40 }
  t:equal(calls, before)
  t:equal(brain.blend ~= nil, true)
  for tick = 41, 340 do
    world:step()
    t:equal(world:hash(), hashes[tick])
  end
end)

scenario("random numbers drawn over sorted keys are the same in 20 processes", function(t)
  local folder <close> = command.folder()
  local path = folder:write("keys.lua", [[
    local retake = require "retake"
    local world = retake.world()
    for i = 1, 50 do world.data["key" .. i] = 0 end
    for key in retake.pairs(world.data) do world.data[key] = world:random() end
    print(world:hash())
  ]])
  local status, first = command.run("run", path)
  t:equal(status, 0)
  for _ = 2, 20 do t:equal(select(2, command.run("run", path)), first) end
end)
