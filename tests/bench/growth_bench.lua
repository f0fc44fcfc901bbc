-- What ten times the work costs. No case should take more than 12 times as long.
-- A small scene may fit in a cache where the large one does not, which costs any program more. The
-- first case shows by how much: it only visits plain tables. So each case is timed in three ways:
--   alike  against a tenth of the time for ten small scenes, which take as much memory as the large
--   cold   with the caches as the rest of a game's frame would leave them
--   warm   straight after its scene was built
local retake = require "retake"

local function spawn_many(world, count, options)
  local all = {}
  for i = 1, count do all[i] = world:spawn(options(i, all)) end
  return all
end

-- It visits each once, in an order that is neither oldest first nor newest first.
local function scattered(change)
  return function(world, count)
    local pool, all = world:spawn {}, spawn_many(world, count, function() return {} end)
    return function()
      for i = 1, count do change(all[i * 7919 % count + 1], pool) end
    end
  end
end

local function rope(property)
  return function(world, count)
    world.interpolate = true
    local links = spawn_many(world, count, function(i, all)
      return { parent = all[i - 1], position = { 0, 0.1, 0 } }
    end)
    world:update(0.025)
    return function()
      for _, link in ipairs(links) do assert(link[property]) end
    end
  end
end

local function bullets(world, count)
  world:every(0.1, function()
    local bullet = world:spawn { name = "bullet" }
    bullet:after(0.5, function() bullet:destroy() end)
  end)
  local recorder = world:recorder()
  world:run(count / 10)
  return recorder
end

local function snapshots(world, count)
  local all = {}
  for i = 1, count do all[i] = world:snapshot() end
  return all
end

-- Lua keeps one copy of a string, so ten scenes with the same names would take less memory.
local enemies = 10000000

local cases = {
  { "plain Lua tables", 1000, function(_, count)
    local all = {}
    for i = 1, count do all[i] = { data = { ("x"):rep(300):byte(1, 24) } } end
    return function()
      for i = 1, count do
        local data = all[i * 7919 % count + 1].data
        data[1], data[12], data[24] = data[24], data[1], data[12]
      end
    end
  end },
  { "find by path", 1000, function(world, count)
    local paths = {}
    spawn_many(world, count, function(i)
      enemies = enemies + 1
      paths[i] = "enemy" .. enemies .. "/gun"
      return { name = "gun", parent = world:spawn { name = "enemy" .. enemies } }
    end)
    return function()
      for _, path in ipairs(paths) do assert(world:find(path)) end
    end
  end },
  { "rename", 1000, scattered(function(entity) entity.name = "dead" end) },
  { "reparent", 1000, scattered(function(entity, pool) entity.parent = pool end) },
  { "read a rope", 400, rope "world_position" },
  { "draw a rope", 400, rope "render_position" },
  { "still triggers", 1000, function(world, count)
    spawn_many(world, count, function(i)
      return { shape = { sphere = 1 }, trigger = true, position = { i % 100 * 3, 0, i // 100 * 3 } }
    end)
    world:spawn { shape = { sphere = 1 }, physics = { velocity = { 5, 0, 0 }, gravity = 0 } }
    world:step(2)
    return function() world:step(100) end
  end },
  { "a crowd in a trigger", 500, function(world, count)
    world:spawn { shape = { box = { 900, 900, 900 } }, trigger = true }
    spawn_many(world, count, function(i)
      return { shape = { sphere = 1 }, position = { i % 100 * 3, 0, i // 100 * 3 } }
    end)
    return function() world:step() end
  end },
  { "a crowd that moves", 200, function(world, count)
    world:spawn { shape = { box = { 900, 900, 900 } }, trigger = true }
    local crowd = spawn_many(world, count, function(i)
      return { shape = { sphere = 1 }, position = { i % 100 * 3, 0, i // 100 * 3 } }
    end)
    world:step()
    return function()
      for _, each in ipairs(crowd) do each.position = each.position + retake.vec3(0.1, 0, 0) end
      world:step()
    end
  end },
  { "tasks that end", 2000, function(world, count)
    for _ = 1, count do world:task(retake.wait) end
    return function() world:step() end
  end },
  { "mark ticks", 1000, function(world, count)
    local recorder = world:recorder()
    return function()
      for i = 1, count do
        world:step()
        recorder:mark("lap" .. i)
      end
    end
  end },
  { "make snapshots", 500, function(world, count)
    return function() snapshots(world, count) end
  end },
  { "destroy snapshots", 500, function(world, count)
    local all = snapshots(world, count)
    return function()
      for _, snapshot in ipairs(all) do snapshot:destroy() end
    end
  end },
  { "make a take", 200, function(world, count)
    local recorder = bullets(world, count)
    return function() recorder:take() end
  end },
  { "compare takes", 200, function(world, count)
    local take = bullets(world, count):take()
    return function() assert(not take:difference(take)) end
  end },
}

local RUNS = 9
local LARGER_THAN_ANY_CACHE = ("x"):rep(1 << 27)

-- Gives the seconds for each scene.
local function seconds_of(prepare, count, scenes, is_cold)
  local worlds, works = {}, {}
  for i = 1, scenes do
    worlds[i] = retake.world()
    works[i] = prepare(worlds[i], count)
  end
  collectgarbage()
  assert(not (is_cold and LARGER_THAN_ANY_CACHE:find("y", 1, true)))
  local start = os.clock()
  for _, work in ipairs(works) do work() end
  local seconds = os.clock() - start
  for _, world in ipairs(worlds) do world:destroy() end
  return seconds / scenes
end

-- The two sizes take turns, so that a change in the machine's pace cancels out.
local function median_growth(prepare, count, scenes, is_cold)
  local ratios = {}
  for run = 1, RUNS do
    local small = seconds_of(prepare, count, scenes, is_cold)
    ratios[run] = seconds_of(prepare, count * 10, 1, is_cold) / small
  end
  table.sort(ratios)
  return ratios[(RUNS + 1) // 2]
end

print(("%-22s%8s%8s%8s%8s"):format("", "count", "alike", "cold", "warm"))
for _, case in ipairs(cases) do
  local name, count, prepare = table.unpack(case)
  print(("%-22s%8d%8.1f%8.1f%8.1f"):format(name, count, median_growth(prepare, count, 10),
    median_growth(prepare, count, 1, true), median_growth(prepare, count, 1)))
end
