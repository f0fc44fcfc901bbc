local scenario = require "retake.scenario"

scenario("a frame runs timers, tick, late_tick, then frame", function(t)
  local world, order = t:world(), {}
  for _, event in ipairs { "frame", "late_tick", "tick" } do
    world:on(event, function() order[#order + 1] = event end)
  end
  world:after(0, function() order[#order + 1] = "timer" end)
  world:step()
  t:equal(table.concat(order, " "), "timer tick late_tick frame")
end)

scenario("any frame rate brings the same ticks", function(t)
  for _, fps in ipairs { 7, 30, 61, 144 } do
    local world = t:world()
    for _ = 1, fps * 3 do
      world:update(1 / fps)
    end
    t:equal(world.tick, 180)
    t:equal(world.time, 3)
  end
end)

scenario("a long frame is cut, an empty one has no tick, and a wrong one is refused", function(t)
  local world, frames = t:world(), 0
  world:on("frame", function() frames = frames + 1 end)
  world:update(100)
  world:update(0)
  world.paused = true
  world:step()
  t:equal(world.tick, 15)
  t:equal(frames, 3)
  t:raises(function() world:update(-1) end, "dt: must be at least 0")
  t:raises(function() world:update(0 / 0) end, "NaN")
end)

scenario("timers land on their tick, and a period does not drift", function(t)
  local world, fired, count = t:world(), nil, 0
  world:after(0.1 + 0.2, function() fired = world.tick end)
  world:every(0.025, function() count = count + 1 end)
  world:run(100)
  t:equal(fired, 18)
  t:equal(count, 4000)
end)

scenario("an unscaled timer ends a hit-stop", function(t)
  local world, fired = t:world { time_scale = 0 }, nil
  world:after(0.5, function() world.time_scale = 1 end, { unscaled = true })
  world:after(0.5, function() fired = world.tick end)
  world:run(2)
  t:equal(fired, 60)
  t:equal(world.time, 1.5)
  t:equal(world.unscaled_time, 2)
end)

scenario("callbacks and timers die with their entity, even from inside one", function(t)
  local world, calls = t:world(), 0
  local doomed = world:spawn {}
  doomed:on("tick", function() doomed:destroy() end)
  doomed:on("tick", function() calls = calls + 1 end)
  local timer = doomed:after(1, function() calls = calls + 1 end)
  world:run(2)
  t:equal(calls, 0)
  t:equal(timer.alive, false)
end)

scenario("timers of no delay stop after 64 generations", function(t)
  local world, calls = t:world(), 0
  local function again()
    calls = calls + 1
    world:after(0, again)
  end
  world:after(0, again)
  t:raises(function() world:step() end, "limit of 64")
  world:step()
  t:equal(calls, 64)
end)

scenario("a failing callback's tick is completed, then the first error is raised", function(t)
  local world, first, reached = t:world(), {}, false
  world:on("tick", function() error(first) end)
  world:on("tick", function() world:step() end)
  world:on("frame", function() reached = true end)
  t:equal(t:raises(function() world:step(5) end), first)
  t:equal(reached, true)
  t:equal(world.tick, 1)
end)

scenario("spent timers let go of their functions", function(t)
  local world, functions = t:world(), setmetatable({}, { __mode = "k" })
  for i = 1, 5000 do
    local function handler() return i end
    functions[handler] = true
    world:after(0, handler)
    world:step()
  end
  collectgarbage()
  collectgarbage()
  local left = 0
  for _ in pairs(functions) do
    left = left + 1
  end
  assert(left < 500, left)
end)

scenario("random numbers follow the seed and are even", function(t)
  local a, b, counts = t:world { seed = 7 }, t:world { seed = 7 }, { 0, 0, 0 }
  t:equal(a:random(), b:random())
  assert(a:random() ~= t:world { seed = 8 }:random())
  for _ = 1, 30000 do
    local draw = a:random(3)
    counts[draw] = counts[draw] + 1
  end
  -- Five standard deviations of a binomial count.
  t:near(counts, { 10000, 10000, 10000 }, 5 * math.sqrt(30000 * 2 / 9))
  t:raises(function() a:random(5, 1) end, "empty")
end)

scenario("each edge and delta reaches ticks once and frames once, at any frame rate", function(t)
  for _, fps in ipairs { 20, 60, 500 } do
    local world, seen = t:world(), { tick = { 0, 0, 0 }, frame = { 0, 0, 0 } }
    for clock, sums in pairs(seen) do
      world:on(clock, function()
        sums[1] = sums[1] + (world.input:pressed "fire" and 1 or 0)
        sums[2] = sums[2] + (world.input:released "fire" and 1 or 0)
        sums[3] = sums[3] + world.input:delta "zoom"
      end)
    end
    for frame = 1, fps + 10 do
      if frame <= 10 then
        world.input:set("fire", true)
        world.input:set("fire", false)
        world.input:add("zoom", 0.5)
      end
      world:update(1 / fps)
    end
    t:near(seen.tick, { 10, 10, 5 }, 0)
    t:near(seen.frame, { 10, 10, 5 }, 0)
  end
end)
