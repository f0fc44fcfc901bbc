-- History keeps large tables in a way of its own, and so does a recorder with `only`.
local retake = require "retake"
local scenario = require "retake.scenario"

local function grid(size, cell)
  local map = {}
  for y = 1, size do
    map[y] = {}
    for x = 1, size do map[y][x] = cell() end
  end
  return map
end

local function keyed(size)
  local map = {}
  for y = 1, size do
    for x = 1, size do map[x .. "," .. y] = 1 end
  end
  return map
end

local function small_table() return { kind = "grass", hp = 3 } end

scenario("a change to any cell stores under 100 bytes", function(t)
  local TICKS = 200
  for _, kind in ipairs {
    { 80, function(size) return grid(size, function() return 1 end) end,
      function(map, x, y, value) map[y][x] = value end },
    { 40, function(size) return grid(size, small_table) end,
      function(map, x, y, value) map[y][x].hp = value end },
    { 70, keyed, function(map, x, y, value) map[x .. "," .. y] = value end },
  } do
    local size, make, set = table.unpack(kind)
    local world = retake.world()
    world.data.map = make(size)
    local recorder = world:recorder { seconds = 10 }
    math.randomseed(1)
    for tick = 1, TICKS do
      set(world.data.map, math.random(size), math.random(size), tick + 10)
      world:step()
    end
    t:near(recorder.bytes / TICKS, 0, 99)
    world:destroy()
  end
end)

scenario("a changed cell also stores under 100 bytes while entities move", function(t)
  local SIZE, TICKS = 80, 140
  local function bytes(changes_cells)
    local world, movers = retake.world(), {}
    world.data.map = grid(SIZE, function() return 1 end)
    for i = 1, 30 do movers[i] = world:spawn {} end
    local recorder = world:recorder { seconds = 10 }
    math.randomseed(1)
    for tick = 1, TICKS do
      if changes_cells then world.data.map[math.random(SIZE)][math.random(SIZE)] = tick + 10 end
      for i, mover in ipairs(movers) do mover:set_position(math.sin(tick / 50 + i), 0, 0) end
      world:step()
    end
    return recorder.bytes
  end
  t:near((bytes(true) - bytes(false)) / TICKS, 0, 99)
end)

--- Describes all that a value holds, in a way that needs no help from Retake.
local function describe(value)
  if type(value) ~= "table" then return tostring(value) end
  local parts = {}
  for key, item in pairs(value) do parts[#parts + 1] = key .. "=" .. describe(item) end
  table.sort(parts)
  return "{" .. table.concat(parts, ",") .. "}"
end

scenario("random edits, seeks and cuts of a large map come back exactly", function(t)
  local SIZE = 17
  for seed, is_partial in ipairs { false, true } do
    math.randomseed(seed)
    local world = retake.world()
    local level, hero = world:spawn {}, world:spawn {}
    level.data.map = grid(SIZE, small_table)
    local recorder = world:recorder { seconds = 2, only = is_partial and { level } or nil }
    local shelf, seen = {}, {}
    local edits = {
      function(row, x) row[x].hp = math.random(1000) end,
      function(row, x) row[x].items = { { math.random(9) } } end,
      function(row, x) row[x].items = nil end,
      function(row, x) row[x] = small_table() end,
      function(row, x) shelf[#shelf + 1], row[x] = row[x], small_table() end,
      function(row, x) row[x] = table.remove(shelf) or row[x] end,
      function() hero.data.notes = { world.tick } end,
      function() world:hash() end, -- This sweeps away the mirrors that nothing reaches.
    }
    for _ = 1, 3 do
      for _ = 1, 90 do
        edits[math.random(#edits)](level.data.map[math.random(SIZE)], math.random(SIZE))
        world:step()
        seen[recorder.last_tick] = describe(level.data.map)
      end
      for _ = 1, 12 do
        local tick = math.random(recorder.first_tick + 1, recorder.last_tick)
        recorder:seek { tick = tick }
        t:equal(describe(level.data.map), seen[tick])
      end
      shelf = {}
    end
  end
end)

scenario("`only` follows a table that stops being another object's `data`", function(t)
  local world = retake.world()
  local level, chest = world:spawn {}, world:spawn { data = { gold = 1 } }
  local contents = chest.data
  level.data.map = grid(10, small_table)
  level.data.map[3][3].loot = contents
  local recorder = world:recorder { only = { level } }
  world:step(3)
  chest:destroy()
  for gold = 4, 9 do
    contents.gold = gold
    world:step()
  end
  recorder:seek { tick = 6 }
  t:equal(level.data.map[3][3].loot.gold, 6)
end)
