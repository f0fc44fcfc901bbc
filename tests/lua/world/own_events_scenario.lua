local retake = require "retake"
local scenario = require "retake.scenario"

scenario("handlers get the very arguments at once, even of an entity about to die", function(t)
  local world = t:world { events = { "scored" } }
  local guard, blow, got = world:spawn { events = { "died" } }, {}, nil
  guard:on("died", function(...) got = table.pack(...) end)
  world:after(0, function()
    guard:emit("died", blow, nil, world, math.huge)
    guard:destroy()
  end)
  world:step()
  assert(got[1] == blow and got[3] == world)
  t:equal({ got.n, got[2] == nil, got[4] }, { 4, true, math.huge })

  world:on("scored", function(...) got = { ... } end)
  world:emit("scored", 3, "a\0b", retake.vec3(1, 2, 3))
  t:equal(got, { 3, "a\0b", retake.vec3(1, 2, 3) })
  t:equal(math.type(got[1]), "integer")
end)

scenario("a name must be declared on that object, and must not be built in", function(t)
  local world = t:world {}
  local guard, other = world:spawn { events = { "damaged" } }, world:spawn {}
  t:raises(function() guard:emit "damagd" end, "'damaged'")
  t:raises(function() guard:on("damagd", print) end, "'damaged'")
  t:raises(function() other:on("damaged", print) end, "event")
  t:raises(function() guard:emit("tick", 1) end, "'tick' is a built-in event")
  t:raises(function() guard.events = { "healed", "enter" } end, "events[2]: 'enter' is a built-in")
  t:raises(function() guard:emit("damaged", 1, 2, 3, 4, 5) end, "limit of 4 arguments")
  guard.events = { "stunned", "damaged" }
  t:equal(guard.events, { "damaged", "stunned" })
end)

scenario("an event that emits itself stops at the limit", function(t)
  local world, calls = t:world { events = { "echo" } }, 0
  world:on("echo", function()
    calls = calls + 1
    world:emit "echo"
  end)
  t:raises(function() world:emit "echo" end, "limit of 64")
  t:equal(calls, 64)
end)

scenario("declarations rewind, and a replay emits the same", function(t)
  local world = t:world {}
  local guard, recorder = world:spawn { data = { health = 10 } }, world:recorder {}
  world:after(0.05, function()
    guard.events = { "damaged" }
    guard:on("damaged", function(by) guard.data.health = guard.data.health - by end)
    guard:on("tick", function() guard:emit("damaged", 1) end)
  end)
  world:step(6)
  local hash = world:hash()
  recorder:seek { tick = 1 }
  t:equal({ guard.events, guard.data.health }, { {}, 10 })
  world:step(5)
  t:equal({ world:hash(), guard.data.health }, { hash, 6 })
end)
