local retake = require "retake"
local scenario = require "retake.scenario"

scenario("equal states hash the same, however they came about", function(t)
  local function build(detour)
    local world = t:world()
    if detour then
      local ghost = world:spawn { data = { seen = { 1, 2 } } }
      world:hash()
      ghost:destroy()
    end
    local a, b = world:spawn { name = "a" }, world:spawn { name = "b" }
    for i = 1, 50 do
      local key = detour and 51 - i or i
      a.data["key" .. key] = { key, [b] = retake.vec3(key, 0, 0) }
      local _ = detour and world:hash() and world.data
    end
    a.data.friend, b.data.friend, b.data.shared = b.data, a, a.data.key7
    return world:hash()
  end
  t:equal(build(true), build(false))
end)

scenario("every change to state changes the hash", function(t)
  local world = t:world()
  local hero = world:spawn { properties = { mood = "calm" } }
  local seen = { [world:hash()] = true }
  for i, change in ipairs {
    function() hero.position = { 0, 1e-30, 0 } end,
    function() hero.mood = "cross" end,
    function() hero.data.bag = { {}, {} } end,
    function() hero.data.bag[2] = hero.data.bag[1] end,
    function() hero.data.bag[1].count = 1 end,
    function() hero.data.bag[1].count = 1.0 end,
    function() world.data.text = "a\0b" end,
    function() world.data.text = "a\0c" end,
    function() world:random() end,
    function() hero:after(1, print) end,
    function() world:step() end,
  } do
    change()
    assert(not seen[world:hash()], "change " .. i)
    seen[world:hash()] = true
  end
end)

scenario("only and except cover an entity with its data and children", function(t)
  local world = t:world()
  local hero, other = world:spawn {}, world:spawn {}
  local hat = world:spawn { parent = hero }
  local only, except = world:hash { only = { hero } }, world:hash { except = { hero } }
  hat.data.size = 7
  t:equal(world:hash { except = { hero } }, except)
  assert(world:hash { only = { hero } } ~= only)
  hat.data.size = nil
  other.position = { 1, 2, 3 }
  world:step()
  t:equal(world:hash { only = { hero } }, only)
end)

scenario("what data cannot hold is an error with its path", function(t)
  local world = t:world()
  local bag = { 1, { use = coroutine.create(print) } }
  local hero = world:spawn { name = "hero", data = { bag = bag } }
  t:raises(function() world:hash() end, "entity 'hero': data.bag[2].use: cannot be recorded")
  hero.data = {}
  local deepest = hero.data
  for _ = 2, 128 do
    deepest.a = {}
    deepest = deepest.a
  end
  world:hash()
  deepest.a = {}
  t:raises(function() world:hash() end, "limit of 128")
end)

scenario("retake.pairs walks numbers, strings, booleans and objects in order", function(t)
  local world, walked = t:world(), {}
  local older, newer = world:spawn {}, world:spawn {}
  local mixed = { [newer] = 7, b = 4, [10] = 2, a = 3, [true] = 5, [2] = 1, [older] = 6 }
  for _, value in retake.pairs(mixed) do
    walked[#walked + 1] = value
  end
  t:equal(table.concat(walked), "1234567")
  t:raises(function() retake.pairs { [{}] = 1 } end, "no repeatable order")
end)

scenario("a table keyed by assets hashes the same in whatever order they were met", function(t)
  local curves = { retake.curve "linear", retake.curve "ease_in", retake.curve { { 0, 1 } } }
  local function hash_after_meeting(order)
    local world = t:world()
    for _, index in ipairs(order) do
      world.data[curves[index]] = index
      world:hash()
    end
    return world:hash()
  end
  t:equal(hash_after_meeting { 1, 2, 3 }, hash_after_meeting { 3, 2, 1 })
end)
