-- What a 200 by 200 map in `data` costs a recorder: time a tick, and bytes for a changed cell.
-- The ratio is to one plain Lua loop that visits every value of the same map with `pairs`.
--     retake run tests/bench/data_bench.lua
local retake = require "retake"

local SIZE, RUNS, TICKS = 200, 15, 150

local function grid(cell)
  local map = {}
  for y = 1, SIZE do
    map[y] = {}
    for x = 1, SIZE do map[y][x] = cell() end
  end
  return map
end

local maps = {
  {
    name = "numbers",
    make = function() return grid(function() return 1 end) end,
    set = function(map, x, y, value) map[y][x] = value end,
  },
  {
    name = "small tables",
    make = function() return grid(function() return { kind = "grass", hp = 3 } end) end,
    set = function(map, x, y, value) map[y][x].hp = value end,
  },
  {
    name = "keyed 'x,y'",
    make = function()
      local map = {}
      for y = 1, SIZE do
        for x = 1, SIZE do map[x .. "," .. y] = 1 end
      end
      return map
    end,
    set = function(map, x, y, value) map[x .. "," .. y] = value end,
  },
}

local function milliseconds(work)
  local best = math.huge
  for run = 1, RUNS do
    local start = os.clock()
    work(run)
    best = math.min(best, os.clock() - start)
  end
  return best * 1000
end

local function visit(each)
  for _, value in pairs(each) do
    if type(value) == "table" then visit(value) end
  end
end

--- Gives a world whose level holds the map, and its recorder.
local function record(map, way)
  local world = retake.world()
  local level, hero = world:spawn { rewindable = way ~= "not rewindable" }, world:spawn {}
  level.data.map = way == "constant" and retake.constant(map) or map
  local only = way == "only the hero" and { hero } or way == "only the level" and { level } or nil
  return world, world:recorder { seconds = 10, only = only }
end

local function bytes_a_tick(kind, change)
  local map = kind.make()
  local world, recorder = record(map, "idle")
  for tick = 1, TICKS do
    change(map, tick)
    world:step()
  end
  local bytes = recorder.bytes / TICKS
  world:destroy()
  return bytes
end

local WAYS = {
  "idle", "a cell a tick", "only the level", "only the hero", "not rewindable", "constant",
}

for _, kind in ipairs(maps) do
  local map = kind.make()
  local loop = milliseconds(function() visit(map) end)
  for _, way in ipairs(WAYS) do
    local world = record(map, way)
    local time = milliseconds(function(run)
      if way == "a cell a tick" then kind.set(map, run, run, run + 10) end
      world:step()
    end)
    print(("%-13s %-15s %7.3f ms a tick %7.3f of a loop"):format(kind.name, way, time, time / loop))
    world:destroy()
  end
  math.randomseed(1)
  local idle = bytes_a_tick(kind, function() end)
  local same = bytes_a_tick(kind, function(each, tick) kind.set(each, 7, 7, tick * tick) end)
  local any = bytes_a_tick(kind, function(each, tick)
    kind.set(each, math.random(SIZE), math.random(SIZE), tick + 10)
  end)
  print(("%-13s a change stores %.0f bytes in one cell, and %.0f in random cells")
    :format(kind.name, same - idle, any - idle))
end
