-- Tables that several objects hold, in rewinds that cover only some of them.
local retake = require "retake"
local scenario = require "retake.scenario"

--- Each gives a recorder that covers the hero and leaves the other out.
local PARTIAL = {
  only = function(world, hero) return world:recorder { only = { hero } } end,
  except = function(world, _, other) return world:recorder { except = { other } } end,
  immune = function(world, _, other)
    other.rewindable = false
    return world:recorder {}
  end,
}

local function each_way(t, body)
  for way, record in retake.pairs(PARTIAL) do
    for _, other_is_older in ipairs { true, false } do
      local world = t:world()
      local hero, other = world:spawn {}, world:spawn {}
      if other_is_older then hero, other = other, hero end
      body(world, hero, other, function() return record(world, hero, other) end, way)
    end
  end
end

scenario("a covered object's table rewinds, whoever else refers to it", function(t)
  each_way(t, function(world, hero, hud, record, way)
    local stats = { hp = 100 }
    hero.data.stats, hud.data.watching, hud.data.flashes = stats, stats, 0
    local recorder = record()
    world:step(5)
    stats.hp, hud.data.flashes = 10, 1
    world:step(5)
    recorder:seek { tick = 2 }
    t:equal({ stats.hp, hud.data.flashes }, { 100, 1 }, way)
    t:equal(rawequal(hero.data.stats, stats) and rawequal(hud.data.watching, stats), true, way)
  end)
end)

scenario("a table that was given away is left alone, and the giver gets it as it was", function(t)
  each_way(t, function(world, hero, chest, record, way)
    local item = { blade = { uses = 9 } }
    hero.data.item = item
    local recorder = record()
    world:step(5)
    chest.data.item, hero.data.item = item, nil
    item.blade.uses = 1
    world:step(5)
    recorder:seek { tick = 2 }
    t:equal(rawequal(chest.data.item, item), true, way)
    t:equal({ item.blade.uses, hero.data.item.blade.uses }, { 1, 9 }, way)
  end)
end)

local function go_back(world, recorder, seed)
  if seed % 2 == 0 then recorder:seek { tick = 2 } else recorder:rewind { to = { tick = 2 } } end
  world:step(9)
end

scenario("an object that is left out keeps the whole `data` that it was handed", function(t)
  for seed = 1, 12 do
    math.randomseed(seed)
    each_way(t, function(world, hero, ghost, record, way)
      local soul, label = hero.data, way .. ", seed " .. seed
      local before, after = ({ 9 })[math.random(2)], ({ 1 })[math.random(2)]
      soul.health = 5
      local recorder = record()
      soul.health = before
      world:step(3)
      hero.data = {}
      ghost.data, soul.health = soul, after
      world:step(math.random(0, 3))
      go_back(world, recorder, seed)
      t:equal(rawequal(ghost.data, soul), true, label)
      t:equal({ hero.data, ghost.data }, { { health = before }, { health = after } }, label)
    end)
  end
end)

scenario("former `data` that only a left-out object holds is left alone", function(t)
  for seed = 1, 8 do
    math.randomseed(seed)
    each_way(t, function(world, hero, grave, record, way)
      local life, after = hero.data, ({ 9, 1 })[math.random(2)]
      life.health = 9
      local recorder = record()
      world:step(3)
      grave.data.life, hero.data, life.health = life, { health = 50 }, after
      world:step(math.random(0, 3))
      go_back(world, recorder, seed)
      t:equal({ hero.data, grave.data.life }, { { health = 9 }, { health = after } }, way)
    end)
  end
end)

scenario("an object gives up `data` that it took over from one that is left out", function(t)
  for seed = 1, 8 do
    math.randomseed(seed)
    each_way(t, function(world, hero, ghost, record, way)
      local soul, before = ghost.data, ({ 9 })[math.random(2)]
      soul.health, hero.data.health = 5, before
      local recorder = record()
      world:step(3)
      ghost.data = {}
      hero.data = soul
      world:step(math.random(0, 3))
      go_back(world, recorder, seed)
      t:equal({ hero.data, ghost.data }, { { health = before }, {} }, way .. ", seed " .. seed)
    end)
  end
end)

scenario("a table that was given away stays as it is through every frame of a rewind", function(t)
  each_way(t, function(world, hero, chest, record, way)
    local item = { uses = 9 }
    hero.data.item = item
    local recorder = record()
    world:step(3)
    item.uses = 5
    world:step(3)
    chest.data.item, hero.data.item = item, nil
    world:step(3)
    recorder:rewind { to = { tick = 1 } }
    world:step(8)
    t:equal({ item.uses, hero.data.item.uses }, { 5, 9 }, way)
  end)
end)

scenario("another object's own data does not rewind with one that refers to it", function(t)
  each_way(t, function(world, hero, friend, record, way)
    hero.data.friend, friend.data.hp = friend.data, 100
    local recorder = record()
    world:step(5)
    hero.data.friend, friend.data.hp = nil, 10
    world:step(5)
    recorder:seek { tick = 2 }
    t:equal(rawequal(hero.data.friend, friend.data), true, way)
    t:equal(friend.data.hp, 10, way)
  end)
end)

scenario("a seek to a tick that did not cover some data leaves that data alone", function(t)
  local world = t:world()
  local hud = world:spawn { rewindable = false, data = { score = 1 } }
  local recorder = world:recorder {}
  world:step(5)
  hud.data.score, hud.rewindable = 2, true
  world:step(5)
  hud.data.score = 3
  recorder:seek { tick = 7 }
  t:equal(hud.data.score, 2)
  hud.data.score = 4
  recorder:seek { tick = 2 }
  t:equal(hud.data.score, 4)
end)

-- The property test

--- The tables that a root reaches, in an order that does not depend on their addresses.
local function reach(root)
  local list, number = { root }, { [root] = 1 }
  for _, each in ipairs(list) do
    for _, value in retake.pairs(each) do
      if type(value) == "table" and not number[value] then
        list[#list + 1] = value
        number[value] = #list
      end
    end
  end
  return list, number
end

local function describe(each, name_table)
  local parts = {}
  for key, value in retake.pairs(each) do
    parts[#parts + 1] = key .. "=" .. (type(value) == "table" and name_table(value) or value)
  end
  return table.concat(parts, ",")
end

--- Text that is equal for two graphs of the same shape and contents.
local function shape(root)
  local list, number = reach(root)
  for index, each in ipairs(list) do
    list[index] = describe(each, function(value) return "#" .. number[value] end)
  end
  return table.concat(list, " ")
end

local function change_at_random(hero, other)
  local function any_table(first)
    local list = reach((math.random(2) == 1 and hero or other).data)
    return list[math.random(math.min(first, #list + 1), #list + 1)] or {}
  end
  local into, key, roll = any_table(1), "k" .. math.random(3), math.random(10)
  if roll == 10 then
    for _ = 1, 40 do into[math.random(60)] = math.random(9) end
  else
    into[key] = roll <= 3 and math.random(99) or roll <= 8 and any_table(2) or nil
  end
end

scenario("random moves: the covered goes back, and what only others hold stays", function(t)
  local spared = 0
  for seed = 1, 12 do
    math.randomseed(seed)
    each_way(t, function(world, hero, other, record, way)
      local note = ("seed %d, %s"):format(seed, way)
      hero.data.name, other.data.name = "hero", "other"
      local recorder, shapes, hashes = record(), {}, {}
      for _ = 1, 4 do
        local first = world.tick + 1
        for _ = 1, 8 do
          for _ = 1, 3 do change_at_random(hero, other) end
          world:step()
          shapes[world.tick], hashes[world.tick] = shape(hero.data), world:hash { only = { hero } }
        end
        local _, held = reach(hero.data)
        local before = {}
        for _, each in ipairs((reach(other.data))) do
          before[each] = not held[each] and describe(each, tostring) or nil
        end
        local tick = math.random(first, world.tick)
        recorder:seek { tick = tick }
        t:equal(shape(hero.data), shapes[tick], note)
        t:equal(world:hash { only = { hero } }, hashes[tick], note)
        for each, text in pairs(before) do
          t:equal(describe(each, tostring), text, note)
          spared = spared + 1
        end
      end
    end)
  end
  t:equal(spared > 500, true)
end)
