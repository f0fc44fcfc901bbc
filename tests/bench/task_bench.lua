-- What tasks cost, each beside the plainest other way to do the same.
--     retake run tests/bench/task_bench.lua
local retake = require "retake"

local GUARDS, TICKS, ROUNDS = 1000, 60, 5

local wait = retake.wait
local ROUTE = { 1, 2, 3 }

-- Microseconds for one call of `work`, in the best of the rounds.
local function best(work, prepare)
  local least = math.huge
  for _ = 1, ROUNDS do
    if prepare then prepare() end
    collectgarbage()
    local start = os.clock()
    work()
    least = math.min(least, os.clock() - start)
  end
  return least * 1e6
end

local function report(what, cost, peer, peer_cost)
  print(("%-44s %8.3f us   %5.2f times %s"):format(what, cost, cost / peer_cost, peer))
end

-- The task waits two calls deep, and holds a table of its own, as an enemy's mind does.
local function patrol(guard, pause)
  local memory = { steps = 0 }
  local function walk_to(post)
    for _ = 1, 10 do
      pause()
      memory.steps = memory.steps + 1
      guard:set_position(post, 0, memory.steps)
    end
  end
  while true do
    for _, post in ipairs(ROUTE) do walk_to(post) end
  end
end

local function crowd(count, start)
  local world = retake.world()
  for _ = 1, count do start(world:spawn()) end
  return world
end

local function tick_cost(start, records)
  local world = crowd(GUARDS, start)
  if records then world:recorder() end
  local cost = best(function() world:step(TICKS) end) / TICKS / GUARDS
  world:destroy()
  return cost
end

local function asleep(guard) guard:task(patrol, guard, function() wait(1000) end) end
local function timer(guard) guard:after(1000, print) end
local function busy(guard) guard:task(patrol, guard, wait) end
local function callback(guard)
  guard.data.steps = 0
  guard:on("tick", function()
    guard.data.steps = guard.data.steps + 1
    guard:set_position(ROUTE[guard.data.steps // 10 % 3 + 1], 0, guard.data.steps)
  end)
end

for _, records in ipairs { false, true } do
  local suffix = records and ", recorded" or ""
  report("A tick of a waiting task" .. suffix, tick_cost(asleep, records),
    "a timer", tick_cost(timer, records))
  report("A tick of a task that runs" .. suffix, tick_cost(busy, records),
    "a callback with `data`", tick_cost(callback, records))
end

-- A seek alone builds no coroutine, so the tick after it is counted too.
local function seek_cost(ticks)
  local count = 20
  local world = crowd(count, busy)
  local recorder = world:recorder()
  world:step(ticks)
  return best(function()
    recorder:seek { ago = 0.5 }
    world:step()
  end, function() world:step(96 + 29) end) / count
end

local early = seek_cost(96 * 2)
report("A seek and a tick, a task, after 3 s", early, "itself", early)
report("The same after 160 s", seek_cost(96 * 100), "that after 3 s", early)
