-- What `data` can hold besides plain tables, and how changes to it are noticed.
local retake = require "retake"
local scenario = require "retake.scenario"

scenario("a metatable rewinds, and the hash sees a swap", function(t)
  local world = t:world()
  local Patrol, Chase = { __index = { name = "patrol" } }, { __index = { name = "chase" } }
  local ai = {}
  world.data.ai = ai
  local recorder = world:recorder {}
  local hashes = { world:hash() }
  for tick, class in ipairs { Patrol, Chase } do
    setmetatable(ai, class)
    world:step()
    hashes[tick + 1] = world:hash()
  end
  setmetatable(ai, Patrol)
  t:equal(world:hash() ~= hashes[3], true)
  for tick, class in ipairs { false, Patrol, Chase } do
    recorder:seek { tick = tick - 1 }
    t:equal(rawequal(getmetatable(ai) or false, class), true)
    t:equal(world:hash(), hashes[tick])
  end
end)

scenario("a function in data rewinds, and without `locals` its upvalues stay", function(t)
  local world, calls = t:world(), 0
  local function patrol() calls = calls + 1 end
  local function chase() calls = calls + 10 end
  world.data.state, world.data.round = patrol, math.floor
  local recorder = world:recorder {}
  local hash = world:hash()
  patrol()
  t:equal(world:hash(), hash)
  world.data.state = chase
  t:equal(world:hash() ~= hash, true)
  world.data.state, world.data.round = patrol, math.ceil
  t:equal(world:hash() ~= hash, true)
  world.data.state = chase
  world:step()
  recorder:seek { tick = 0 }
  t:equal({ world.data.state, world.data.round, calls }, { patrol, math.floor, 1 })
end)

scenario("a function hashes by its code, not by its file or its line", function(t)
  local function hash_of(source, name)
    local world = t:world()
    world.data.act = load(source, name)()
    return world:hash()
  end
  local hash = hash_of("return function() return 'a', 1.5 end", "@one.lua")
  t:equal(hash_of(("\n"):rep(300) .. "return function() return 'a', 1.5 end", "@two.lua"), hash)
  t:equal(hash_of("return function() return 'b', 1.5 end", "@one.lua") ~= hash, true)
  t:equal(hash_of("return function() return 'a', 2.5 end", "@one.lua") ~= hash, true)
end)

scenario("tables as keys rewind, and their addresses do not reach the hash", function(t)
  local function build()
    local world, tokens, set = t:world(), {}, {}
    for i = 1, 40 do
      tokens[i] = {}
      set[tokens[i]], set[{ hp = i }], set[{ entity = world:spawn {} }] = true, true, true
    end
    world.data.set, world.data.tokens = set, { deep = { tokens } }
    return world, set, tokens
  end
  local world, set, tokens = build()
  t:equal(world:hash(), build():hash())
  local recorder, hash = world:recorder {}, world:hash()
  set[tokens[7]] = nil
  world:step()
  recorder:seek { tick = 0 }
  t:equal({ set[tokens[7]], world:hash() }, { true, hash })
end)

scenario("a new value is noticed even if it takes the address of the old one", function(t)
  local world = t:world()
  for _, make in ipairs {
    function(i) return retake.vec3(i, 0, 0) end,
    function(i) return ("x"):rep(50) .. i end,
    function(i) return "x" .. i end,
  } do
    local seen = {}
    for i = 10, 29 do
      world.data.value = false
      collectgarbage()
      world.data.value = make(i)
      local hash = world:hash()
      t:equal(seen[hash], nil)
      seen[hash] = true
    end
  end
end)

scenario("a large table hashes by its contents alone, and every tick of it comes back", function(t)
  math.randomseed(1)
  local world, map, copies = t:world(), {}, {}
  world.data.map = map
  local recorder = world:recorder {}
  for tick = 1, 40 do
    for _ = 1, 25 do
      local key = math.random(200)
      map[key % 3 == 0 and "k" .. key or key] = tick % 10 < 7 and math.random(9) or nil
    end
    local _ = #map -- This makes Lua rewrite the table's limit.
    world:step()
    copies[tick] = {}
    for key, value in pairs(map) do copies[tick][key] = value end
  end
  for _ = 1, 20 do
    local tick, fresh = math.random(40), retake.world()
    recorder:seek { tick = tick }
    t:equal(map, copies[tick])
    fresh.data.map = copies[tick]
    fresh:step(tick)
    t:equal(world:hash(), fresh:hash())
  end
end)

scenario("a cell that changes in a large map stores under 100 bytes a tick", function(t)
  local function bytes(changes)
    local world, map = t:world(), {}
    for i = 1, 5000 do map["cell " .. i] = 1 end
    world.data.map = map
    local recorder = world:recorder {}
    for tick = 1, 100 do
      map["cell 77"] = changes and tick * tick or 1
      world:step()
    end
    return recorder.bytes
  end
  t:equal((bytes(true) - bytes(false)) / 100 < 100, true)
end)

scenario("a constant reads as its table did, at any depth, and refuses writes", function(t)
  local Weapon = { __index = { hits = function(self) return self.damage * 2 end } }
  local source = { 10, 20, sword = setmetatable({ damage = 3 }, Weapon) }
  source.itself = source
  local constant = retake.constant(source)
  source[1], source.sword.damage = 0, 0
  t:equal({ #constant, table.concat(constant, " "), constant.sword:hits() }, { 2, "10 20", 6 })
  t:equal(rawequal(constant.itself, constant), true)
  t:equal(rawequal(retake.constant(constant), constant), true)
  local keys = {}
  for key in retake.pairs(constant) do keys[#keys + 1] = key end
  t:equal(keys, { 1, 2, "itself", "sword" })
  t:raises(function() constant.sword.damage = 9 end, "cannot set 'damage': the table is a constant")
  t:raises(function() table.insert(constant, 1) end, "constant")
  t:raises(function() retake.constant(3) end, "expected a table, got number")
end)

scenario("a constant is hashed by its contents, and a reference to it rewinds", function(t)
  local function world_with(deepest, part)
    local world = t:world()
    local levels = retake.constant { { { { { deepest } } } }, { "other" } }
    world.data.level = levels[part]
    return world, levels
  end
  local world, levels = world_with(1, 1)
  t:equal(world:hash(), world_with(1, 1):hash())
  t:equal(world:hash() ~= world_with(2, 1):hash(), true)
  t:equal(world:hash() ~= world_with(1, 2):hash(), true)
  local recorder = world:recorder {}
  world.data.level = levels[2]
  world:step()
  recorder:seek { tick = 0 }
  t:equal(rawequal(world.data.level, levels[1]), true)
end)

scenario("a constant's hash sees where each part is, however deep", function(t)
  local function hash(first, second)
    local world = retake.world()
    world.data.tree = retake.constant { { { { { first } } } }, { { { { second } } } } }
    return world:hash()
  end
  t:equal(hash(1, 2), hash(1, 2))
  t:equal(hash(1, 2) == hash(2, 1), false)
end)

scenario("a constant shows its original's metatable, but is neither weak nor finalized", function(t)
  local finalized = 0
  local class = { __mode = "v", __gc = function() finalized = finalized + 1 end }
  local item = { 7 } -- The original is weak, so this must hold it until it is copied.
  local constant = retake.constant(setmetatable({ item }, class))
  collectgarbage()
  t:equal({ constant[1][1], rawequal(getmetatable(constant), class) }, { 7, true })
  t:equal(getmetatable(constant[1]), false)
  t:raises(function() setmetatable(constant, nil) end, "protected metatable")
  constant = nil -- luacheck: ignore
  collectgarbage()
  collectgarbage()
  t:equal(finalized, 1)
end)
