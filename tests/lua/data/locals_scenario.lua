local retake = require "retake"
local scenario = require "retake.scenario"

scenario("upvalues rewind with `locals`, and stay without it", function(t)
  for locals, expected in pairs { [true] = 4, [false] = 10 } do
    local world, count, log = t:world { locals = locals }, 0, { ticks = {} }
    world:on("tick", function()
      count = count + 1
      table.insert(log.ticks, world.tick)
    end)
    local recorder = world:recorder {}
    world:step(10)
    recorder:seek { tick = 4 }
    t:equal({ world.locals, count, #log.ticks }, { locals, expected, expected })
  end
end)

scenario("the hash covers locals, and not their addresses", function(t)
  local function build(start)
    local world, state = t:world { locals = true }, { count = start }
    world:every(1, function() state.count = state.count + 1 end)
    return world:hash()
  end
  t:equal(build(1), build(1))
  t:equal(build(1) ~= build(2), true)
end)

scenario("closures made during play come back, and still share their upvalues", function(t)
  local world, counters = t:world { locals = true }, {}
  world:on("tick", function()
    local count = 0
    counters[world.tick] = {
      add = function() count = count + 1 end,
      get = function() return count end,
    }
    counters[world.tick - 3] = nil
    for _, counter in pairs(counters) do counter.add() end
  end)
  local recorder = world:recorder {}
  world:step(5)
  local hash = world:hash()
  world:step(20)
  local last = world:hash()
  collectgarbage()
  recorder:seek { tick = 5 }
  t:equal({ counters[3].get(), counters[5].get(), counters[6], world:hash() }, { 3, 1, nil, hash })
  world:step()
  t:equal(counters[5].get(), 2)
  world:step(19)
  t:equal(world:hash(), last)
end)

scenario("a module's locals and a class's fields rewind, but not globals or libraries", function(t)
  package.preload.waves = load [[
    local number, Enemy = 0, { made = 0 }
    Enemy.__index = Enemy
    return {
      next = function() number, Enemy.made = number + 1, Enemy.made + 2 end,
      state = function() return number, Enemy.made end,
    }
  ]]
  local world, waves, globals = t:world { locals = true }, require "waves", _G
  world:on("tick", function()
    waves.next()
    globals.ticks_seen = (globals.ticks_seen or 0) + 1
    t:equal(retake.vec3().x, 0)
  end)
  local recorder = world:recorder {}
  t:run(0.1)
  local hash = world:hash()
  local _ = retake.rigs
  t:equal(world:hash(), hash)
  recorder:seek { tick = 2 }
  t:equal({ waves.state() }, { 2, 4 })
  t:equal(globals.ticks_seen, 6)
  t:near(t.time, 0.1)
end)

scenario("the locals of custom components and of sequences' functions rewind", function(t)
  local world, aims, updates = t:world { locals = true }, 0, 0
  world:brain {}
  local counter = retake.extension.custom { after_aim = function() aims = aims + 1 end }
  world:vcam { extensions = { counter } }
  world:sequencer {
    sequence = retake.sequence { tracks = {
      retake.track.custom { { stop = 5, update = function() updates = updates + 1 end } },
    } },
  }:play()
  local recorder = world:recorder {}
  world:step(3)
  local expected = { aims, updates }
  world:step(7)
  t:equal({ aims, updates }, { expected[1] + 7, expected[2] + 7 })
  recorder:seek { tick = 3 }
  t:equal({ aims, updates }, expected)
end)

scenario("`only` rewinds the locals of its objects' callbacks and no others", function(t)
  local world, steps, clock = t:world { locals = true }, 0, 0
  local hero = world:spawn {}
  hero:on("tick", function() steps = steps + 1 end)
  world:on("tick", function() clock = clock + 1 end)
  local recorder = world:recorder { only = { hero } }
  world:step(10)
  recorder:seek { tick = 4 }
  t:equal({ steps, clock }, { 4, 10 })
end)

scenario("a callback that is not rewindable keeps its locals", function(t)
  local world, frames = t:world { locals = true }, 0
  world:on("tick", function() frames = frames + 1 end).rewindable = false
  local recorder = world:recorder {}
  world:step(10)
  recorder:seek { tick = 4 }
  t:equal(frames, 10)
end)

scenario("going back to the first tick does not take the recorder out of a local", function(t)
  local world, game, recorder = t:world { locals = true }, {}, nil
  world:on("tick", function() game.status = recorder.status end)
  recorder = world:recorder {}
  game.recorder = recorder
  world:step(3)
  recorder:seek { tick = 0 }
  t:equal({ game.status, game.recorder, recorder.status }, { nil, recorder, "recording" })
end)

scenario("a coroutine in a local gives one warning, and a file gives none", function(t)
  local world, warnings = t:world { locals = true }, {}
  world:on("warning", function(message) warnings[#warnings + 1] = message end)
  local enemy, file = { brain = coroutine.wrap(function() end) }, io.stderr
  world:on("tick", function() return enemy, file end)
  world:recorder {}
  world:step(3)
  t:equal(warnings, { "tick connection: local enemy.brain is a coroutine, which does not rewind" })
end)

scenario("`locals` is a boolean that is given when the world is made", function(t)
  t:raises(function() retake.world { locals = "yes" } end, "locals")
  local world = t:world { locals = true, data = { hp = 1 } }
  t:raises(function() world.locals = false end, "give it to `retake.world`")
end)
