local retake = require "retake"
local scenario = require "retake.scenario"
local slider = require "tests.support.slider"
local walker = require "tests.support.walker"

local function recorded_walk(t, options)
  local world = t:world(options)
  local hero = walker(world)
  local recorder = world:recorder()
  world:run(4)
  return world, hero, recorder
end

scenario("a second of rewinding covers `speed` seconds at any frame rate", function(t)
  for _, fps in ipairs { 7, 30, 60, 144, 1000 } do
    for _, speed in ipairs { 0, 0.1, 0.5, 1, 3 } do
      local world, hero, recorder = recorded_walk(t)
      recorder:rewind { speed = speed }
      for _ = 1, fps do world:update(1 / fps) end
      t:equal(world.tick, 240 - 60 * speed)
      t:equal(hero.data.steps, world.tick)
    end
  end
end)

scenario("a slow rewind is drawn between ticks, while the state stays on one", function(t)
  for _, interpolate in ipairs { false, true } do
    local world, hero, recorder = recorded_walk(t, { interpolate = interpolate })
    local hash = world:hash()
    recorder:rewind { speed = 0.25 }
    for step = 1, 3 do
      world:step()
      t:near(hero.render_position.x, 240 - step / 4)
      t:equal(world:hash(), hash)
    end
    recorder.speed = 1.5
    world:step()
    t:near(hero:matrix()[13], 237.75)
    t:equal(world.tick, 238)
  end
end)

scenario("a slow rewind shows poses between ticks, also across a loop's seam", function(t)
  local world, animator, x = slider.scene(t)
  animator:play(slider.clip("slide", 0, 60))
  local recorder = world:recorder()
  world:step(61)
  recorder:rewind { speed = 0.25 }
  for _, expected in ipairs { 0.75, 0.5, 0.25, 0, 59.75, 59.5 } do
    world:step()
    t:near(x(), expected, 0.01)
  end
  recorder:resume()
  t:near(x(), 0, 0.01)
end)

scenario("a slow rewind shows the picture between ticks, but never across a cut", function(t)
  local world = t:world()
  local hero, brain = walker(world), world:brain { default_blend = { curve = "cut" } }
  world:vcam { follow = hero, body = retake.body.follow { offset = { 0, 0, 0 }, damping = 0 } }
  local recorder = world:recorder()
  world:step(10)
  world:vcam { priority = 100, position = { 500, 0, 0 } }
  world:step()
  recorder:rewind { speed = 0.5 }
  for _, expected in ipairs { 500, 10, 9.5, 9 } do
    world:step()
    t:near(brain.output.position.x, expected, 1e-4)
  end
end)

scenario("hold-to-rewind from a frame callback sees live input and fires nothing else", function(t)
  local world = t:world()
  local hero, recorder, calls = walker(world), nil, 0
  world:every(0, function() calls = calls + 1 end)
  world:on("late_tick", function() calls = calls + 1 end)
  world:on("frame", function()
    if world.input:down "rewind" then recorder:rewind { hold = true } else recorder:resume() end
  end)
  recorder = world:recorder()
  world:step(50)
  world.input:set("rewind", true)
  world:step(21)
  t:equal(calls, 102)
  t:equal(hero.position.x, 31)
  world.input:set("rewind", false)
  world:step(2)
  t:equal(hero.position.x, 31)
  t:equal(recorder.last_tick, 31)
end)

scenario("a paused world does not rewind, and pausing is not rewound", function(t)
  local world, _, recorder = recorded_walk(t)
  recorder:rewind()
  world.paused = true
  world:step(10)
  t:equal(world.tick, 240)
  recorder:seek { tick = 100 }
  t:equal(world.paused, true)
end)

scenario("a play shows history, then the present is back with its unrecorded writes", function(t)
  local world, hero, recorder = recorded_walk(t)
  local newcomer = world:spawn()
  local present, finished = world:hash(), 0
  recorder:on("finished", function() finished = finished + 1 end)
  recorder:play { from = { ago = 1 }, to = { ago = 0.5 } }
  t:equal(recorder.status, "playing")
  world:step(29)
  t:equal(world.tick, 209)
  t:equal(hero.position.x, 209)
  t:equal(newcomer.alive, false)
  world:step()
  t:equal(finished, 1)
  t:equal(world:hash(), present)
  t:equal(newcomer.alive, true)
  world:step()
  t:equal(recorder.last_tick, 241)
end)

scenario("a play that is resumed, or whose recorder is destroyed, returns at once", function(t)
  for _, stop in ipairs { "resume", "destroy" } do
    local world, _, recorder = recorded_walk(t)
    local present = world:hash()
    recorder:play()
    world:step(10)
    recorder[stop](recorder)
    t:equal(world:hash(), present)
  end
end)

scenario("a `finished` handler may start the next move with no frame between", function(t)
  local world, _, recorder = recorded_walk(t)
  recorder:on("finished", function() recorder:play { from = { tick = 230 } } end)
  recorder:play { from = { tick = 235 } }
  world:step(5 + 10 + 3)
  t:equal(world.tick, 233)
end)

scenario("one recorder has the clock at a time, and a new tick ends every future", function(t)
  local world, _, long = recorded_walk(t)
  local short = world:recorder()
  world:step(60)
  long:rewind()
  t:raises(function() short:rewind() end, "one recorder moves the clock at a time")
  t:raises(function() short:seek { tick = 250 } end, "is rewinding")
  world:step(30)
  long:resume()
  short:seek { tick = 290 }
  long:seek { tick = 250 }
  world:step()
  t:equal(short.last_tick, 251)
  long:seek { tick = 100 }
  world:step(5)
  t:equal(short.first_tick, 100)
  short:seek { tick = 102 }
  t:equal(world:entities()[1].position.x, 102)
end)

scenario("mistakes name the option, and change nothing", function(t)
  local world, _, recorder = recorded_walk(t)
  t:raises(function() world:recorder { second = 1 } end, "seconds")
  t:raises(function() world:recorder { seconds = -1 } end, "seconds")
  t:raises(function() world:recorder { only = { t:world():spawn() } } end, "another world")
  t:raises(function() world:recorder { except = { world } } end, "cannot be excepted")
  t:raises(function() recorder:rewind { speed = -1 } end, "speed")
  t:raises(function() recorder:rewind { to = { tick = 300 } } end, "after the start")
  t:raises(function() recorder:play { from = 3 } end, "from")
  t:raises(function() recorder:include { record = print } end, "`restore` is missing")
  t:equal(#world:objects "recorder", 1)
  t:equal(recorder.status, "recording")
end)

scenario("the press that starts a rewind does not start another when it ends", function(t)
  local world, _, recorder = recorded_walk(t)
  world:on("tick", function()
    if world.input:pressed "rewind" then recorder:rewind { to = { tick = 250 } } end
  end)
  world:step(19)
  world.input:set("rewind", true)
  world:step(1 + 10 + 5)
  t:equal(world.tick, 255)
end)
