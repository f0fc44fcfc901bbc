local command = require "tests.support.command"
local retake = require "retake"
local scenario = require "retake.scenario"

local wait = retake.wait

local function counter()
  local count, seen = 0, {}
  return function()
    count, seen[#seen + 1] = count + 1, true
    return count + #seen
  end
end

-- Each task below counts two a tick.
local function check_replays(t, world)
  local recorder = world:recorder()
  world:step(10)
  local hash = world:hash()
  for _, tick in ipairs { 7, 0, 3, 9, 1 } do
    recorder:seek { tick = tick }
    world:step(10 - tick)
    t:equal({ world.data.count, world:hash() }, { 20, hash })
  end
end

local function make_body(world)
  local count, seen = 0, {}
  return function()
    while true do
      wait()
      count, seen[#seen + 1] = count + 1, true
      world.data.count = count + #seen
    end
  end
end

scenario("what a factory gave a task's function rewinds without `locals`", function(t)
  local world = t:world()
  world:task(make_body(world))
  check_replays(t, world)
end)

scenario("a closure that a task is given rewinds without `locals`", function(t)
  local world = t:world()
  world:task(function(count)
    while true do wait(); world.data.count = count() end
  end, counter())
  check_replays(t, world)
end)

scenario("the locals that a finished task left to its callback rewind", function(t)
  for _, waits in ipairs { 0, 4 } do
    local world = t:world()
    world:task(function()
      local count, seen = 0, {}
      world:on("tick", function()
        count, seen[#seen + 1] = count + 1, true
        world.data.count = count + #seen
      end)
      for _ = 1, waits do wait() end
    end)
    check_replays(t, world)
  end
end)

local MODULE = [[local wait, total = ..., 0
  return function(data)
    local own = 0
    return function()
      while true do wait(); total, own = total + 1, own + 1; data.seen = { total, own } end
    end
  end]]

scenario("a local of a file stays, beside a factory's that rewinds", function(t)
  local folder <close> = command.folder()
  local world = t:world()
  world:task(assert(loadfile(folder:write("ai.lua", MODULE)))(wait)(world.data))
  local recorder = world:recorder()
  world:step(10)
  recorder:seek { tick = 3 }
  world:step()
  t:equal(world.data.seen, { 11, 4 })
end)

scenario("a local of a loop's body rewinds, even at the top of a file", function(t)
  local world = t:world()
  assert(load [[local world, wait = ...
    local total = 0
    while not world.data.seen do
      local own = 0
      world:task(function()
        while true do total, own = total + 1, own + 1; world.data.seen = { total, own }; wait() end
      end)
    end]])(world, wait)
  local recorder = world:recorder()
  world:step(10)
  recorder:seek { tick = 3 }
  world:step()
  t:equal(world.data.seen, { 12, 5 })
end)

scenario("a local whose function returns after the first record gives a warning", function(t)
  local world, warnings = t:world(), {}
  world:on("warning", function(message) warnings[#warnings + 1] = message end)
  local recorder = (function()
    local laps = 0
    world:task(function() while true do wait(); laps = laps + 1 end end)
    return (world:recorder()) -- A tail call would end the function first.
  end)()
  for _ = 1, 2 do
    world:step(3)
    recorder:seek { tick = 1 }
  end
  t:equal(#warnings, 1)
  command.expect(warnings[1], "local 'laps' of a task does not rewind")
end)

scenario("a function whose source cannot be read gives a warning with its line", function(t)
  local world, warnings = t:world(), {}
  world:on("warning", function(message) warnings[#warnings + 1] = message end)
  world:task(assert(load(MODULE, "=packed"))(wait)(world.data))
  world:recorder()
  world:step(3)
  t:equal(#warnings, 1)
  command.expect(warnings[1], "packed:4: local")
end)

scenario("a loop over keys that are tables has the same order after a rewind", function(t)
  local world = t:world()
  world:task(function()
    local enemies, order = {}, ""
    for id = 1, 12 do
      enemies[{ id = id }] = true
      for enemy in pairs(enemies) do order = order .. enemy.id .. " " end
      wait()
    end
    for enemy in pairs(enemies) do order = order .. enemy.id .. " "; wait() end
    world.data.order = order
  end)
  local recorder = world:recorder()
  world:step(30)
  local order = world.data.order
  t:equal(select(2, order:gsub(" ", "")), 12 * 13 // 2 + 12)
  for _, tick in ipairs { 18, 6, 0 } do
    recorder:seek { tick = tick }
    world:step(30 - tick)
    t:equal(world.data.order, order)
  end
end)

scenario("keys that differ only in their entity come in the order of those", function(t)
  local world, enemies, order = t:world(), {}, ""
  for i = 1, 6 do enemies[{ entity = world:spawn { name = "e" .. i }, world = world }] = true end
  world:task(function()
    for enemy in pairs(enemies) do order = order .. enemy.entity.name end
  end)
  t:equal(order, "e1e2e3e4e5e6")
end)

scenario("an iterator inside a task's table or closure is refused with the task's line", function(t)
  for _, held in ipairs {
    "{ ('a'):gmatch 'a' }", "{ [{}] = coroutine.create(print) }",
    "(function(c) return function() return c end end)(coroutine.wrap(print))",
  } do
    local world = t:world()
    world:task(assert(load("local held = " .. held .. ";\n(...)()", "@ai.lua")), wait)
    t:raises(function() world:hash() end, "waits at ai.lua:2")
  end
end)

scenario("a task that never waits is timed out at its line", function()
  local folder <close> = command.folder()
  folder:write("a_scenario.lua", [[require "retake.scenario"("spins", function(t)
    t:world():task(function()
      while true do end
    end)
  end)]])
  local _, output = command.run("test", folder.path, "--timeout", "1.5")
  command.expect(output, "a_scenario.lua:3: timed out")
end)
