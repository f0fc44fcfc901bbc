local scenario = require "retake.scenario"
local walker = require "tests.support.walker"

scenario("a seek gives the hash of that tick, backwards and forwards", function(t)
  local world = t:world()
  local hero = walker(world)
  world:every(0.1, function() hero.data.roll = world:random(1000) end)
  local recorder = world:recorder()
  local hashes = { [0] = world:hash() }
  for tick = 1, 300 do
    world:step()
    hashes[tick] = world:hash()
  end
  for _, tick in ipairs { 299, 0, 300, 96, 95, 97, 1, 192, 193, 150 } do
    recorder:seek { tick = tick }
    t:equal(world.tick, tick)
    t:equal(hero.position.x, tick)
    t:equal(world:hash(), hashes[tick])
  end
  for tick = 151, 300 do
    world:step()
    t:equal(recorder.last_tick, tick)
    t:equal(world:hash(), hashes[tick])
  end
end)

scenario("a seek brings back what was destroyed, with its handle and data", function(t)
  local world = t:world()
  local recorder = world:recorder()
  local enemy, bag
  world:on("tick", function()
    if world.tick == 10 then
      enemy = world:spawn { name = "enemy" }
      bag = { "key" }
      enemy.data.bag = bag
    elseif world.tick == 20 then
      bag[1] = "nothing"
      enemy:destroy()
    end
  end)
  world:step(30)
  collectgarbage()
  recorder:seek { tick = 15 }
  t:equal(world:find "enemy", enemy)
  t:equal(enemy.data.bag, bag)
  t:equal(bag[1], "key")
  recorder:seek { tick = 5 }
  t:equal(enemy.alive, false)
  t:equal(#world:entities(), 0)
end)

scenario("a handle from a discarded future never names a newcomer", function(t)
  local world = t:world()
  local recorder = world:recorder()
  world:step(5)
  local a = world:spawn { name = "a" }
  world:step(5)
  recorder:seek { tick = 5 }
  local b = world:spawn { name = "b" }
  world:step(5)
  t:equal(a.alive, false)
  t:equal(b.name, "b")
  t:raises(function() return a.position end, "entity 'a' has been destroyed")
end)

scenario("data that comes to point at each other is undone and replayed", function(t)
  local world = t:world()
  local a, b = world:spawn(), world:spawn()
  world:on("tick", function()
    if world.tick == 10 then
      a.data.other, b.data.other = b, a
      a.data.theirs, b.data.theirs = b.data, a.data
    end
  end)
  local recorder = world:recorder()
  world:step(20)
  local hash = world:hash()
  recorder:seek { tick = 9 }
  t:equal(next(a.data), nil)
  t:equal(next(b.data), nil)
  world:step(11)
  t:equal(world:hash(), hash)
  recorder:seek { tick = 9 }
  recorder:seek { tick = 10 }
  t:equal(a.data.theirs.theirs, a.data)
end)

scenario("markers name ticks, and go with them", function(t)
  local world = t:world()
  local recorder = world:recorder { seconds = 1 }
  world:step(10)
  recorder:mark "early"
  world:step(20)
  recorder:mark "late"
  t:equal(recorder.markers[2].name, "late")
  t:equal(recorder.markers.late, 30)
  recorder:seek "early"
  t:equal(world.tick, 10)
  recorder:seek "late"
  recorder:seek { ago = 0.25 }
  t:equal(world.tick, 15)
  t:raises(function() recorder:seek "erly" end, "early")
  world:step()
  t:equal(#recorder.markers, 1)
  world:step(55)
  t:equal(recorder.first_tick, 11)
  t:equal(#recorder.markers, 0)
  t:raises(function() recorder:seek { tick = 10 } end, "from tick 11 to 71")
  t:raises(function() recorder:seek { tick = 20, ago = 1 } end, "expected one of")
end)

scenario("a rewind runs backwards without ticks, then holds or resumes", function(t)
  local world = t:world()
  local hero = walker(world)
  local frames, finished = 0, 0
  world:on("frame", function() frames = frames + 1 end)
  local recorder = world:recorder()
  recorder:on("finished", function() finished = finished + 1 end)
  world:step(100)
  recorder:rewind { speed = 2, hold = true }
  world:step(20)
  t:equal(world.tick, 60)
  t:equal(hero.position.x, 60)
  world:step(40)
  t:equal(world.tick, 0)
  t:equal(recorder.status, "rewinding")
  t:equal(frames, 160)
  t:equal(finished, 1)
  recorder:resume()
  world:step(50)
  recorder:rewind { to = { tick = 45 } }
  world:step(5)
  t:equal(recorder.status, "recording")
  t:equal(finished, 2)
  world:step()
  t:equal(hero.position.x, 46)
end)

scenario("a seek inside a callback waits for the end of the frame", function(t)
  local world = t:world()
  local recorder, seen
  world:on("tick", function()
    if world.tick == 70 then
      recorder:seek { tick = recorder.first_tick }
    end
  end)
  world:on("late_tick", function() seen = world.tick end)
  recorder = world:recorder { seconds = 1 }
  world:step(70)
  t:equal(seen, 70)
  t:equal(world.tick, 9)
end)

scenario("a data table that was replaced or handed on goes back to its owner", function(t)
  local world = t:world()
  local a, b = world:spawn { data = { coins = 1 } }, world:spawn()
  local purse = a.data
  local recorder = world:recorder()
  local hash = world:hash()
  a.data = { coins = 0 }
  b.data = purse
  purse.coins = 2
  world:step()
  recorder:seek { tick = 0 }
  t:equal(a.data, purse)
  t:equal(purse.coins, 1)
  t:equal(next(b.data), nil)
  t:equal(world:hash(), hash)
  recorder:seek { tick = 1 }
  t:equal(b.data, purse)
  t:equal(a.data.coins, 0)
end)

scenario("functions and text live as long as history can bring them back", function(t)
  local world = t:world()
  local recorder = world:recorder { seconds = 5 }
  local functions = setmetatable({}, { __mode = "v" })
  for tick = 1, 2000 do
    local function remember() world.data.fired = tick end
    functions[tick] = remember
    world:after(0.05, remember)
    world.data.note = ("x"):rep(500) .. tick
    world:step()
  end
  collectgarbage()
  collectgarbage()
  t:equal(functions[1], nil)
  recorder:seek { tick = 1700 }
  t:equal(world.data.note:sub(501), "1700")
  world:step()
  t:equal(world.data.fired, 1699)
end)

scenario("a recorder is outside the hash and history, and needs no handle", function(t)
  local world = t:world()
  local hash = world:hash()
  world:recorder { name = "first" }:mark "start"
  t:equal(world:hash(), hash)
  collectgarbage()
  world:step(10)
  local later = world:recorder()
  local connection = later:on("finished", function() end)
  world:find "first":seek "start"
  t:equal(world:hash(), hash)
  t:equal(later.alive and connection.alive, true)
end)

scenario("markers that are moved, dropped and discarded agree with a plain table", function(t)
  local world, ticks = t:world(), {}
  local recorder = world:recorder { seconds = 0.5 }
  math.randomseed(1)
  for _ = 1, 400 do
    local name = "m" .. math.random(12)
    if math.random(3) > 1 then
      recorder:mark(name)
      ticks[name] = world.tick
    elseif ticks[name] then
      recorder:seek(name)
      t:equal(world.tick, ticks[name])
    else
      t:raises(function() recorder:seek(name) end, "unknown marker")
    end
    if math.random(2) == 1 then
      local from, count = world.tick, 0
      world:step(math.random(8))
      for each, tick in pairs(ticks) do
        ticks[each] = tick <= from and tick >= recorder.first_tick and tick or nil
        count = count + (ticks[each] and 1 or 0)
      end
      t:equal(#recorder.markers, count)
    end
  end
end)
