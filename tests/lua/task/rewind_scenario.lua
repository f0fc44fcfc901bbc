local command = require "tests.support.command"
local retake = require "retake"
local scenario = require "retake.scenario"

local wait, vec3 = retake.wait, retake.vec3

local ROUTE = { vec3(1, 0, 0), vec3(1, 0, 1), vec3(0, 0, 0) }

local function walk_to(entity, post)
  local from = entity.position
  for step = 1, 10 do
    wait()
    entity.position = from + (post - from) * (step / 10)
  end
end

-- It takes 16 ticks a post, and so finishes on tick 96.
local function patrol(guard)
  local visits = { count = 0 }
  for _ = 1, 2 do
    for _, post in ipairs(ROUTE) do walk_to(guard, post); wait(0.1) end
    visits.count = visits.count + 1
    guard.data.laps = visits.count
  end
end

local function guard_in(world)
  local guard = world:spawn()
  return guard, guard:task(patrol, guard)
end

local function track(world, entity, ticks)
  local places = {}
  for i = 1, ticks do
    world:step()
    places[i] = tostring(entity.position) .. tostring(entity.data.laps)
  end
  return places
end

local function slice(list, first, last)
  return table.move(list, first, last, 1, {})
end

scenario("a task comes back to life, and plays on as it did from any tick", function(t)
  local world = t:world()
  local guard, task = guard_in(world)
  local recorder = world:recorder()
  local places = track(world, guard, 100)
  local hash = world:hash()
  t:equal(task.alive, false)
  for tick = 95, 0, -5 do
    recorder:seek { tick = tick }
    t:equal(task.alive, true)
    t:equal(track(world, guard, 100 - tick), slice(places, tick + 1, 100))
    t:equal(world:hash(), hash)
  end
end)

scenario("snapshots jump between futures that differ only in a task's locals", function(t)
  local world = t:world()
  world:task(function()
    wait()
    local choice = world.input:value "choice"
    wait(0.1)
    world.data.choice = choice
  end)
  local start, futures, hashes = world:snapshot(), {}, {}
  for choice = 1, 2 do
    start:restore()
    world.input:set("choice", choice)
    world:step()
    world.input:set("choice", 0)
    world:step(2)
    futures[choice], hashes[choice] = world:snapshot(), world:hash()
  end
  t:equal(hashes[1] ~= hashes[2], true)
  for _, choice in ipairs { 1, 2, 2, 1 } do
    futures[choice]:restore()
    world:step(10)
    t:equal(world.data.choice, choice)
  end
end)

scenario("`only` takes a task back with its owner, even a finished one", function(t)
  local world = t:world()
  local guard, task = guard_in(world)
  local other = guard_in(world)
  local recorder = world:recorder { only = guard }
  local places = track(world, guard, 100)
  local later = guard:task(function() wait(10) end)
  recorder:seek { tick = 40 }
  t:equal({ task.alive, later.alive, other.data.laps, world.tick }, { true, false, 2, 100 })
  t:equal(track(world, guard, 60), slice(places, 41, 100))
end)

scenario("`only` may name the task itself", function(t)
  local world = t:world()
  local task = world:task(function()
    for i = 1, 100 do world.data.i = i; wait() end
  end)
  local recorder = world:recorder { only = task }
  world:step(20)
  recorder:seek { tick = 5 }
  world:step()
  t:equal(world.data.i, 7)
end)

scenario("a slow rewind stops the tasks that it covers, while the rest go on", function(t)
  local world = t:world()
  local guard, spared = guard_in(world), (guard_in(world))
  local plain = t:world()
  local places = track(plain, (guard_in(plain)), 96)
  local recorder = world:recorder { except = spared }
  world:step(40)
  recorder:rewind { speed = 0.5 }
  t:equal(track(world, spared, 20), slice(places, 41, 60))
  recorder:resume()
  t:equal(world.tick, 30)
  t:equal(track(world, guard, 66), slice(places, 31, 96))
end)

scenario("a callback and the task that made it share a local across a rewind", function(t)
  local world = t:world()
  world:task(function()
    local beats = 0
    local timer = world:every(0.1, function() beats = beats + 1 end)
    retake.wait_until(function() return beats == 3 end)
    beats = beats * 10
    wait(0.25)
    timer:cancel()
    world.data.result = { beats, world.tick }
  end)
  local recorder = world:recorder()
  for _, tick in ipairs { 0, 25, 13, 7, 0 } do
    recorder:seek { tick = tick }
    world:step(40 - tick)
    t:equal(world.data.result, { 32, 33 })
  end
end)

scenario("waits for events and for tasks come back, with their results", function(t)
  local world = t:world()
  local door = world:spawn { shape = { box = { 1, 1, 1 } }, trigger = true }
  local ball = world:spawn { shape = { sphere = 0.5 }, position = { 5, 0, 0 } }
  world:task(function()
    local mover = world:task(function()
      wait(0.25)
      ball.position = vec3(0, 0, 0)
      return { at = world.tick }
    end)
    local entered = retake.wait_for(door, "enter")
    wait(0.25)
    local report = retake.wait_for(mover)
    report.at = report.at + 1
    world.data.result = { entered == ball, report.at, world.tick }
  end)
  local recorder = world:recorder()
  for _, tick in ipairs { 0, 20, 10, 15 } do
    recorder:seek { tick = tick }
    world:step(40 - tick)
    t:equal(world.data.result, { true, 16, 30 })
  end
end)

scenario("a rewind closes no variable, and a rebuilt task still closes its own", function(t)
  local world, closed = t:world(), 0
  local on_close = { __close = function() closed = closed + 1 end }
  local guard = world:spawn()
  guard:task(function()
    local _ <close> = setmetatable({}, on_close)
    while true do wait() end
  end)
  local recorder = world:recorder()
  world:step(5)
  recorder:seek { tick = 2 }
  world:step(2)
  recorder:seek { tick = 1 }
  t:equal(closed, 0)
  guard:destroy()
  t:equal(closed, 1)
end)

scenario("a table that the script holds in an upvalue rewinds only with `locals`", function(t)
  for locals, expected in pairs { [false] = 10, [true] = 3 } do
    local world, log = t:world { locals = locals }, {}
    world:task(function()
      while true do table.insert(log, (wait())) end
    end)
    local recorder = world:recorder()
    world:step(10)
    recorder:seek { tick = 3 }
    t:equal(#log, expected)
  end
end)

scenario("a loop over a constant has sorted keys, and rewinds", function(t)
  local world = t:world()
  local prices = retake.constant { 7, h = 8, g = 7, f = 6, e = 5, d = 4, c = 3, b = 2, a = 1 }
  world:task(function()
    for key, price in pairs(prices) do
      world.data.seen = (world.data.seen or "") .. key .. price
      wait()
    end
  end)
  local recorder = world:recorder()
  world:step(6)
  recorder:seek { tick = 2 }
  world:step(10)
  t:equal(world.data.seen, "17a1b2c3d4e5f6g7h8")
end)

scenario("the iterator that a `__pairs` makes rewinds without `locals`", function(t)
  local world = t:world()
  local counter = setmetatable({}, { __pairs = function()
    local count = 0
    return function() count = count + 1; return count end
  end })
  world:task(function()
    for count in pairs(counter) do world.data.count = count; wait() end
  end)
  local recorder = world:recorder()
  world:step(9)
  recorder:seek { tick = 2 }
  world:step()
  t:equal(world.data.count, 4)
end)

scenario("the hash is the same in a fresh process, and without a recorder", function(t)
  local script = [[
    local retake = require "retake"
    local world = retake.world()
    world:task(function()
      local names, order = {}, ""
      for i = 1, 30 do names["key" .. i] = { i } end
      for name, entry in pairs(names) do
        order = order .. name
        retake.wait_until(function() entry[1] = entry[1] - 10; return entry[1] < 0 end)
      end
    end)
    local recorder = arg[1] == "record" and world:recorder()
    world:step(20)
    if recorder then recorder:seek { tick = 7 }; world:step(13) end
    print("hash " .. world:hash())
    return world
  ]]
  local folder <close> = command.folder()
  local path, hashes = folder:write("scene.lua", script), {}
  for i, mode in ipairs { "play", "play", "record" } do
    local _, output = command.run("run", path, "--", mode)
    hashes[i] = assert(output:match "hash (%x+)", output)
  end
  t:equal(hashes, { hashes[1], hashes[1], hashes[1] })
end)

scenario("a replay that differs is traced to the task and its line", function()
  local folder <close> = command.folder()
  local path = folder:write("scene.lua", [[local retake = require "retake"
    local world = retake.world()
    world:spawn():task(function()
      retake.wait(0.5)
      UNSEEN = (UNSEEN or 0) + 1
      world.data.seen = UNSEEN
    end)
    return world
  ]])
  local _, output = command.run("run", path, "--seconds", 1, "--check-rewind")
  command.expect(output, "task at " .. path .. ":4")
  command.expect(output, "a rewind can also change the order of `pairs`")
end)

scenario("a task that waits for an emitted event rewinds, with the table it was given", function(t)
  local world = t:world()
  local guard = world:spawn { events = { "damaged" } }
  world.data.total = 0
  world:task(function()
    while true do
      local blow, factor = retake.wait_for(guard, "damaged")
      wait()
      blow.amount = blow.amount * factor
      wait()
      world.data.total = world.data.total + blow.amount
    end
  end)
  guard:on("tick", function()
    if world.tick % 5 == 0 then
      guard:emit("damaged", { amount = world.tick }, 2)
    end
  end)
  local recorder = world:recorder {}
  world:step(18)
  local hash = world:hash()
  for tick = 17, 0, -1 do
    recorder:seek { tick = tick }
    world:step(18 - tick)
    t:equal({ world.data.total, world:hash() }, { 2 * (5 + 10 + 15), hash })
  end
end)
