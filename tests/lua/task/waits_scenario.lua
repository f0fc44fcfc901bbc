local retake = require "retake"
local scenario = require "retake.scenario"

local wait, wait_until, wait_for, wait_any =
  retake.wait, retake.wait_until, retake.wait_for, retake.wait_any

local function closing(on_close)
  return setmetatable({}, { __close = on_close })
end

local function joined(...)
  local words = table.pack(...)
  for i = 1, words.n do words[i] = tostring(words[i]) end
  return table.concat(words, " ")
end

scenario("a task starts at once with its arguments, and each wait ends on its tick", function(t)
  local world, ticks = t:world(), {}
  local task = world:task(function(...)
    ticks[1] = joined(...)
    for _, seconds in ipairs { 0.5, 0.1 + 0.2, 0, 0.001 } do
      local passed = wait(seconds)
      ticks[#ticks + 1] = ("%d/%.0f"):format(world.tick, passed * 60)
    end
  end, "a", nil, 3)
  t:equal(ticks[1], "a nil 3")
  world:run(1)
  t:equal(table.concat(ticks, " ", 2), "30/30 48/18 49/1 50/1")
  t:equal(task.alive, false)
  t:equal(#world:objects "task", 0)
end)

scenario("tasks run after timers and before tick callbacks, oldest first", function(t)
  local world, order = t:world(), {}
  world:on("tick", function() order[#order + 1] = "tick" end)
  for i = 1, 2 do
    world:task(function() wait(); order[#order + 1] = i end)
  end
  world:after(0, function() order[#order + 1] = "timer" end)
  world:step()
  t:equal(table.concat(order, " "), "timer 1 2 tick")
end)

scenario("a wait counts from the next tick, in whichever stage it began", function(t)
  local world, woke = t:world(), {}
  local function start()
    world:task(function() wait(); woke[#woke + 1] = world.tick end)
  end
  world:after(0, start)
  world:task(function() wait(); start() end)
  local once
  once = world:on("tick", function() start(); once:disconnect() end)
  world:step(3)
  t:equal(table.concat(woke, " "), "2 2 2")
end)

scenario("waits follow time_scale unless unscaled, and stand still while paused", function(t)
  local world, ended = t:world(), {}
  world.time_scale = 0.5
  local function start(name)
    return world:task(function() wait(0.5); ended[name] = world.tick end)
  end
  world:task(function() ended.dt = wait() end)
  start "scaled"
  start "unscaled".unscaled = true
  local paused = start "paused"
  paused.paused = true
  world:step(10)
  paused.paused = false
  world:step(90)
  t:equal(ended, { dt = 1 / 120, scaled = 60, unscaled = 30, paused = 70 })
end)

scenario("wait_until gives the condition's values, at once if it can, or false", function(t)
  local world, seen = t:world(), {}
  world:task(function()
    seen[1] = joined(world.tick, wait_until(function() return "now", 2 end))
    seen[2] = joined(wait_until(function() return world.tick >= 5 and world.tick end))
    seen[3] = joined(wait_until(function() end, 0.25), world.tick)
    seen[4] = joined(wait_until(function() return world.tick == 35 end, 0.25))
    seen[5] = joined(pcall(wait_until, function() assert(world.tick < 40, "late") end), world.tick)
  end)
  world:run(1)
  t:equal(seen, { "0 now 2", "5", "false 20", "true", "false 40" })
end)

scenario("wait_for gives an event's arguments, or says why it gave up", function(t)
  local world, seen = t:world(), {}
  local door = world:spawn { shape = { box = { 1, 1, 1 } }, trigger = true }
  local ball = world:spawn { name = "ball", shape = { sphere = 0.5 }, position = { 5, 0, 0 } }
  world:task(function()
    seen[1] = joined(wait_for(door, "enter").name, world.tick)
    seen[2] = joined(wait_for(ball, "late_tick") * 60, world.tick)
    seen[3] = joined(wait_for(door, "enter", 0.5))
    seen[4] = world.tick
    seen[5] = joined(wait_for(door, "exit"))
  end)
  world:step(4)
  ball.position = { 0, 0, 0 }
  world:step(40)
  door:destroy()
  world:step()
  t:equal(seen, { "ball 5", "1.0 5", "nil timeout", 35, "nil destroyed" })
end)

scenario("a wait for an object that is already destroyed ends at once", function(t)
  local world, seen = t:world(), {}
  local guards = { world:spawn { events = { "died" } }, world:spawn { events = { "died" } } }
  world:task(function()
    for i, guard in ipairs(guards) do seen[i] = joined(wait_for(guard, "died")) end
  end)
  guards[2]:destroy()
  guards[1]:emit("died", "fell")
  t:equal(seen, { "fell", "nil destroyed" })
end)

scenario("a task gets another's results, however long ago that one finished", function(t)
  local world, seen = t:world(), {}
  local function give(seconds, ...) wait(seconds); return ... end
  world:task(function()
    local slow, quick = world:task(give, 0.5, "slow", nil, 3), world:task(give, 0.1, "quick")
    seen[1] = joined(wait_for(slow, 0.2))
    seen[2] = joined(wait_for(slow))
    seen[3] = joined(wait_for(quick), world.tick)
    local a, b = world:task(give, 2, "a"), world:task(give, 0.25, "b")
    local first, result = wait_any { a, b }
    seen[4] = joined(first == b, result, world.tick)
    seen[5] = joined(wait_any({ a }, 0.1))
    world:after(0.1, function() a:cancel() end)
    seen[6] = select("#", wait_for(a))
  end)
  world:run(2)
  t:equal(seen, { "nil timeout", "slow nil 3", "quick 30", "true b 45", "nil timeout", 0 })
end)

scenario("a long chain of tasks finishes in one tick, and only the newest results stay", function(t)
  local world = t:world()
  local first = world:task(function() wait(); return 1 end)
  local last, total = first, nil
  for _ = 2, 1001 do
    last = world:task(function(previous) return wait_for(previous) + 1 end, last)
  end
  world:step()
  world:task(function() total = joined(wait_for(last), wait_for(first)) end)
  t:equal(total, "1001")
end)

scenario("a task that is cancelled, or loses its owner, closes its variables", function(t)
  local world, log = t:world(), {}
  local function start(owner, name)
    return owner:task(function()
      local _ <close> = closing(function() log[#log + 1] = name .. "1" end)
      local _ <close> = closing(function() log[#log + 1] = name .. "2" end)
      wait(1)
      log[#log + 1] = "went on"
    end)
  end
  local parent = world:spawn()
  local cancelled, later = start(world, "a"), start(world, "c")
  local owned = start(world:spawn { parent = parent }, "b")
  cancelled:cancel()
  cancelled:cancel()
  parent:destroy()
  world:after(0, function() later:cancel(); log[#log + 1] = "at once" end)
  world:run(2)
  t:equal(table.concat(log, " "), "a2 a1 b2 b1 c2 c1 at once")
  t:equal(owned.alive, false)
end)

scenario("a task that destroys its own owner runs up to its next wait", function(t)
  local world, log = t:world(), {}
  local guard = world:spawn()
  guard:task(function()
    local _ <close> = closing(function() log[#log + 1] = "closed" end)
    wait()
    guard:destroy()
    log[#log + 1] = "destroyed"
    wait()
    log[#log + 1] = "went on"
  end)
  world:step(3)
  t:equal(log, { "destroyed", "closed" })
end)

scenario("a wait for the owner that a task has just destroyed ends that task", function(t)
  local world, hits = t:world(), 0
  local guard = world:spawn { events = { "damaged" } }
  local task = guard:task(function()
    while true do
      wait_for(guard, "damaged")
      hits = hits + 1
      guard:destroy()
    end
  end)
  guard:emit "damaged"
  t:equal({ hits, task.alive }, { 1, false })
end)

scenario("a task tells where it waits", function(t)
  local world = t:world()
  local task = world:task(assert(load([[local wait = ...
    local function helper() wait(1) end
    wait(1)
    helper()]], "@guard.lua")), wait)
  local recorder = world:recorder()
  t:equal(task.place, "guard.lua:3")
  world:run(1.5)
  t:equal(task.place, "guard.lua:2")
  world:run(1)
  t:equal(task.place, nil)
  recorder:seek { tick = 10 }
  t:equal(task.place, "guard.lua:3")
end)

scenario("a world that only its tasks hold is collected", function(t)
  local held = setmetatable({}, { __mode = "v" })
  local function make()
    local world = retake.world()
    world:task(function() while world.tick do wait() end end)
    world:step()
    world:hash()
    held[1] = world
  end
  make()
  collectgarbage()
  collectgarbage()
  t:equal(held[1], nil)
end)

scenario("the newest 1,000 results are kept, also after a rewind to older ones", function(t)
  local world, tasks = t:world(), {}
  local function finish(first, last)
    for i = first, last do
      tasks[i] = world:task(function()
        wait()
        return i
      end)
    end
    world:step()
  end
  local function result_of(i)
    local result
    world:task(function() result = wait_for(tasks[i]) end)
    return result
  end
  finish(1, 1100)
  local snapshot = world:snapshot()
  finish(1101, 1500)
  snapshot:restore()
  finish(1101, 1110)
  t:equal({ result_of(110), result_of(111), result_of(1110) }, { nil, 111, 1110 })
end)
