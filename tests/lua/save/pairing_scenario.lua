-- A load writes into the script's own tables and variables, so that its aliases stay good.
local scenario = require "retake.scenario"

local function run(source, ...) return assert(load(source, "=game"))(...) end

scenario("objects that have swapped their `data` get it back", function(t)
  local GAME = [[
    local world = require("retake").world()
    local a, b = world:spawn {}, world:spawn {}
    a.data, b.data = { gold = 1, bag = { "rope" } }, { gold = 2 }
    return world, a, b]]
  local first, a, b = run(GAME)
  first:step()
  local of_a, of_b = a.data, b.data
  a.data, b.data = {}, {}
  a.data, b.data, first.data.old = of_b, of_a, of_a.bag

  local second, other_a, other_b = run(GAME)
  local alias = other_a.data
  second:deserialize(first:serialize())
  assert(other_a.data == alias and second.data.old == other_b.data.bag)
  t:equal({ other_a.data, other_b.data }, { { gold = 2 }, { gold = 1, bag = { "rope" } } })
end)

scenario("without `locals`, a running function keeps its variable, and a factory does not",
  function(t)
    local world, running = t:world(), 0
    local function counter()
      local count = 0
      return function() count = count + 1 return count end
    end
    local next_count = counter()
    world:on("tick", next_count)
    world:on("tick", function() running = running + 1 end)
    world:step(2)
    local bytes = world:serialize()
    world:step(3)
    world:deserialize(bytes)
    t:equal(running, 5)
    t:equal(next_count(), 3)
  end)

for how, start in pairs {
  wrapped = function(game) return coroutine.wrap(game)() end,
  ["resumed by another"] = function(game)
    return coroutine.wrap(function() assert(coroutine.resume(coroutine.create(game))) end)()
  end,
} do
  scenario(("a game in a coroutine, %s, has its running function's values"):format(how), function(t)
    start(function()
      local world, running = t:world(), 0
      local rail = require("retake").spline { points = { { 0, 0, 0 }, { 1, 2, 3 } } }
      world:on("tick", function() running = running + 1 end)
      world:step(2)
      world.data.rail = rail
      local bytes = world:serialize()
      world:step(3)
      world:deserialize(bytes)
      t:equal(running, 5)
      assert(world.data.rail == rail)
    end)
  end)
end

scenario("a method that an edit has added stays, and a removed field goes", function(t)
  local GAME = [[
    local world, hero = require("retake").world { locals = true }, { health = 9, shield = 1 }
    function hero.hurt() hero.health, hero.shield = hero.health - 1, nil end
    %s
    world:on("tick", function() hero.hurt() end)
    return world, hero]]
  local first = run(GAME:format "")
  first:step(2)
  local second, hero = run(GAME:format "function hero.title(name) return 'Sir ' .. name end")
  second:deserialize(first:serialize())
  t:equal({ hero.health, hero.title "Kay", hero.shield }, { 7, "Sir Kay" })
end)

scenario("a closure from play shares its variable with the set-up's closures", function(t)
  local GAME = [[
    local world, score = require("retake").world { locals = true }, 0
    world:after(0, function() world:on("tick", function() score = score + 1 end) end)
    return world, function() return score end]]
  local first, first_score = run(GAME)
  first:step(4)
  local second, score = run(GAME)
  second:deserialize(first:serialize())
  second:step(3)
  t:equal(score(), first_score() + 3)
end)

-- At set-up `data` holds the first of each pair, and in the save it holds the second.
for user, connect in pairs {
  ["a callback from the set-up"] = 'world:on("tick", look)',
  ["a callback from play"] = "world:after(0, function() world:every(1, function() look() end) end)",
} do
  scenario("without `locals`, a file's tables keep their contents, if used by " .. user, function(t)
    local GAME = [[
      local world = require("retake").world()
      local WEAPONS = { sword = { damage = 1 }, axe = { damage = 5 } }
      local Squire, Knight = { title = "squire" }, { title = "knight" }
      world.data.weapon, world.data.hero = WEAPONS.sword, setmetatable({}, Squire)
      local function look() return WEAPONS, Squire, Knight end
      %s
      return world, look]]
    local first, look = assert(load(GAME:format(connect)))()
    first:step(2)
    local weapons, _, knight = look()
    first.data.weapon, first.data.hero = weapons.axe, setmetatable({}, knight)

    local second, other_look = assert(load(GAME:format(connect)))()
    second:deserialize(first:serialize())
    local other_weapons, squire, other_knight = other_look()
    t:equal(other_weapons, { sword = { damage = 1 }, axe = { damage = 5 } })
    t:equal(squire.title, "squire")
    assert(second.data.weapon == other_weapons.axe)
    assert(getmetatable(second.data.hero) == other_knight)
  end)
end

scenario("a weak table keeps its entries through a load, as it does through a hash", function(t)
  local GAME = [[
    local world = require("retake").world { locals = true }
    local cache = setmetatable({}, { __mode = "v" })
    world:on("tick", function() return cache end)
    return world, cache]]
  local first, cache = run(GAME)
  local path = { length = 3 }
  cache.path = path
  local hash, bytes = first:hash(), first:serialize()
  local second, other_cache = run(GAME)
  second:deserialize(bytes)
  collectgarbage()
  t:equal(other_cache.path, path)
  t:equal(second:hash(), hash)
end)

scenario("a view of settings that was taken during play still writes to its vcam", function(t)
  local GAME = [[
    local world = require("retake").world { locals = true }
    world:after(0, function()
      local cam = world:vcam { name = "zoom", lens = { fov = 40, sensor = { width = 30 } } }
      local lens, sensor = cam.lens, cam.lens.sensor
      world:on("late_tick", function() lens.fov, sensor.width = lens.fov + 1, sensor.width + 2 end)
    end)
    return world]]
  local first, second = run(GAME), run(GAME)
  first:step(2)
  second:deserialize(first:serialize())
  first:step(3)
  second:step(3)
  local lens = second:find "zoom".lens
  t:equal({ lens.fov, lens.sensor.width, second:hash() }, { 45, 40, first:hash() })
end)

scenario("a task that types out a line with `utf8.codes` goes on", function(t)
  local GAME = [[
    local retake = require "retake"
    local world = retake.world()
    world:after(0, function()
      world:task(function()
        for _, letter in utf8.codes "h\u{e9}llo" do
          world.data.line = (world.data.line or "") .. utf8.char(letter)
          retake.wait()
        end
      end)
    end)
    return world]]
  local first, second = assert(load(GAME))(), assert(load(GAME))()
  first:step(2)
  second:deserialize(first:serialize())
  second:step(5)
  t:equal(second.data.line, "h\u{e9}llo")
end)
