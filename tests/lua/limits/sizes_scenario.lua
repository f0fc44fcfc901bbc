-- The rows of docs/limits.md that belong to no one system's tests.
local command = require "tests.support.command"
local retake = require "retake"
local scenario = require "retake.scenario"
local slider = require "tests.support.slider"

scenario("100,000 entities tick, rewind, and die with their parent", function(t)
  local world = t:world()
  local root, last = world:spawn {}, nil
  for _ = 2, 100000 do last = world:spawn { parent = root } end
  local recorder = world:recorder()
  root.position = { 0, 5, 0 }
  world:step()
  t:near(last.world_position, { 0, 5, 0 })
  root:destroy()
  world:step()
  t:equal(#world:entities(), 0)
  recorder:seek { tick = 1 }
  t:equal(#world:entities(), 100000)
end)

scenario("a brain chooses among 10,000 vcams", function(t)
  local world = t:world()
  local hero, brain = world:spawn {}, world:brain { default_blend = { duration = 0 } }
  local body, best = retake.body.follow { offset = { 0, 1, 0 }, damping = 0 }, nil
  for i = 1, 10000 do
    local vcam = world:vcam { follow = hero, body = body, priority = -math.abs(i - 6000) }
    best = i == 6000 and vcam or best
  end
  hero.position = { 3, 0, 0 }
  world:step(2)
  t:equal(brain.active, best)
  t:near(brain.output.position, { 3, 1, 0 })
end)

scenario("a sequence of 100,000 sections plays and seeks", function(t)
  local world, track = t:world(), { target = "lamp", property = "glow" }
  local lamp = world:spawn { name = "lamp", properties = { glow = 0 } }
  for i = 1, 100000 do track[i] = { start = i - 1, stop = i, value = i } end
  local player = world:sequencer {
    sequence = retake.sequence { tracks = { retake.track.property(track) } },
  }
  player:play()
  player:seek(99998.5)
  t:equal(lamp.glow, 99999)
  world:run(1)
  t:equal(lamp.glow, 100000)
end)

scenario("a data table holds a million values and no more", function(t)
  local world = t:world()
  local hero = world:spawn { name = "hero", data = { bag = {} } }
  local bag = hero.data.bag
  for i = 1, 999999 do bag[i] = true end
  world:hash()
  bag[1000000] = true
  command.expect(t:raises(function() world:hash() end, "limit of 1000000 values"), "data.bag")
  bag[1000000] = nil
  hero.data = {}
  world:hash()
end)

scenario("a tick has a million events and no more", function(t)
  -- Each timer comes due 50 times in one tick.
  local function crowded(timers)
    local world, calls = t:world { tick_rate = 1 }, 0
    local function count() calls = calls + 1 end
    for _ = 1, timers do world:every(0.02, count) end
    local _, failure = pcall(world.step, world)
    return calls, failure, world.tick
  end
  t:equal({ crowded(20000) }, { 1000000, nil, 1 })
  local calls, failure, tick = crowded(20001)
  t:equal({ calls, tick }, { 1000000, 1 })
  command.expect(failure, "timer")
  command.expect(failure, "limit of 1000000 events")
end)

scenario("events that raise events stop, with an error that names one", function(t)
  local world, animator = slider.scene(t, {
    default = "a",
    states = { a = { motion = slider.clip("a", 0) }, b = { motion = slider.clip("b", 1) } },
  })
  world:step()
  local calls = 0
  local connection = animator:on("enter", function(state)
    calls = calls + 1
    animator:play(state == "a" and "b" or "a")
  end)
  local failure = t:raises(function()
    animator:play "b"
    world:step()
  end, "limit of 64 generations")
  assert(failure:find "event 'exit" or failure:find "event 'enter", failure)
  t:equal(calls, 64)
  connection:disconnect()
  world:step()
end)

scenario("an animator has 256 layers and no more", function(t)
  local _, animator = slider.scene(t)
  for number = 2, 256 do t:equal(animator:add_layer {}, number) end
  t:raises(function() animator:add_layer {} end, "limit of 256 layers")
end)

scenario("an action's name has 63 bytes and no more", function(t)
  local world = t:world()
  world.input:set(("a"):rep(63), true)
  t:raises(function() world.input:set(("a"):rep(64), true) end, "limit of 63 bytes")
end)

scenario("a confining polygon has 1,024 points and no more", function(t)
  local function circle(count)
    local points = {}
    for i = 1, count do
      points[i] = { math.cos(2 * math.pi * i / count), math.sin(2 * math.pi * i / count) }
    end
    return retake.extension.confine { polygon = points }
  end
  local world = t:world()
  local vcam = world:vcam { position = { 9, 0, 0 }, extensions = { circle(1024) } }
  world:step()
  t:near(vcam.state.position, { 1, 0, 0 }, 0.01)
  t:raises(function() circle(1025) end, "limit of 1024 points")
end)

scenario("history keeps 1 GiB unless told, and refuses a seek to what has gone", function(t)
  local world = t:world()
  t:equal(t:world():recorder().max_bytes, 1 << 30)
  local recorder = world:recorder { max_bytes = 20000 }
  world:on("tick", function() world.data.roll = world:random() end)
  world:step(5000)
  assert(recorder.first_tick > 0 and recorder.bytes <= 20000)
  t:raises(function() recorder:seek { tick = recorder.first_tick - 1 } end, "outside")
  recorder:seek { tick = recorder.first_tick }
  t:equal(world.tick, recorder.first_tick)
end)

scenario("a `max_bytes` that 32 bits cannot count keeps all of history", function(t)
  local world = t:world()
  local recorder = world:recorder { max_bytes = 1 << 32 }
  world:on("tick", function() world.data.roll = world:random() end)
  world:step(300)
  t:equal(recorder.first_tick, 0)
end)

scenario("odd names stay text in errors, takes and glTF", function(t)
  local folder <close> = command.folder()
  for _, name in ipairs { [["a", 'b' \]], "<&> %s%n 100%", "=SUM(A1)", "héros 主角 🎬" } do
    local world = t:world()
    local hero, recorder = world:spawn { name = name, shape = { sphere = 1 } }, world:recorder()
    t:raises(function() hero.position = "here" end, name)
    -- Windows allows none of these in the name of a file.
    local path = folder.path .. "/" .. (command.on_windows and name:gsub('["<>\\]', "") or name)
    world:export(path .. ".glb", { seconds = 0.05 })
    t:equal(retake.load_model(path .. ".glb").nodes[1].name, name)
    recorder:take():save(path .. ".take")
    t:near(retake.load_take(path .. ".take"):value(name, "position", 0), { 0, 0, 0 })
  end
end)
