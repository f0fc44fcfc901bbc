-- Where an animator and a sequencer drive one property, they share its original value.
local retake = require "retake"
local scenario = require "retake.scenario"
local sequencer = require("tests.support.sequences").sequencer
local track = retake.track

local still = retake.clip { name = "still", duration = 1, loop = true, tracks = {} }

local function holding(channel, name, value)
  local keys = { { 0, value }, { 1, value } }
  return retake.clip { name = "hold", loop = true, tracks = { { [channel] = name, keys = keys } } }
end

-- Each case has a value that begins as 5. The animator makes it 20, and the sequence makes it 40.
local cases = {
  property = {
    clip = holding("property", "glow", 20), track = { property = "glow" },
    read = function(hero) return hero.glow end,
  },
  parameter = {
    clip = holding("parameter", "heat", 20), track = { parameter = "heat" },
    read = function(hero) return hero.animator.parameters.heat end,
  },
  component = {
    clip = holding("property", "wind", { 20, 20, 20 }), track = { property = "wind.y" },
    read = function(hero) return hero.wind.y end,
  },
}

local controller = retake.controller {
  parameters = { heat = { type = "float", default = 5 } }, states = { idle = { motion = still } },
}

local function stage(t, case, finish, stop)
  local world = t:world()
  local hero = world:spawn {
    name = "hero", properties = { glow = 5.0, wind = retake.vec3(5, 5, 5) },
  }
  local animator = world:animator { entity = hero, controller = controller }
  local player = sequencer(world, {
    track.property { target = "hero", property = case.track.property,
      parameter = case.track.parameter, finish = finish, { value = 40, stop = stop } },
  }, { duration = 100 })
  local actions = {
    A = function() animator:play(case.clip) end, a = function() animator:play "idle" end,
    S = function() player:play() end, s = function() player:stop() end,
  }
  -- A capital letter starts the animator's clip or the sequence, and a small one ends it.
  local function act(letters)
    for letter in letters:gmatch "." do
      actions[letter]()
      world:step(3)
    end
    return case.read(hero)
  end
  return world, hero, act
end

local orders = { "ASas", "ASsa", "SAas", "SAsa" }

scenario("whichever starts or ends first, the value ends as it began", function(t)
  for _, case in pairs(cases) do
    for _, order in ipairs(orders) do
      local _, _, act = stage(t, case)
      t:equal(act(order:sub(1, 1)), order:find "^A" and 20 or 40)
      t:equal(act(order:sub(2, 2)), 20)
      t:equal(act(order:sub(3, 3)), order:find "s$" and 40 or 20)
      t:equal(act(order:sub(4, 4)), 5)
    end
  end
end)

scenario("it ends as it began after a rewind to any point, with either ending", function(t)
  for _, case in pairs(cases) do
    for _, order in ipairs(orders) do
      for cut = 1, 3 do
        local world, _, act = stage(t, case)
        local recorder = world:recorder()
        world:step()
        local before = act(order:sub(1, cut))
        local hash, tick = world:hash(), world.tick
        act(order:sub(cut + 1))
        recorder:seek { tick = tick }
        t:equal(world:hash(), hash)
        t:equal(act "", before)
        t:equal(act(order:sub(cut + 1, 2) .. order:sub(math.max(cut + 1, 3)):reverse()), 5)
      end
    end
  end
end)

scenario("what a sequence keeps outlasts a clip that played over it", function(t)
  for _, order in ipairs(orders) do
    local _, _, act = stage(t, cases.property, "keep")
    t:equal(act(order), 40)
  end
  local _, _, act = stage(t, cases.property, "keep", 0.01)
  t:equal(act "SAa", 40)
end)

scenario("a script's later value is the next original", function(t)
  local _, hero, act = stage(t, cases.property)
  act "ASas"
  hero.glow = 7
  t:equal(act "SAsa", 7)
end)

scenario("a destroyed animator leaves its value, and no claim on it", function(t)
  local _, hero, act = stage(t, cases.property)
  act "A"
  hero.animator:destroy()
  t:equal(hero.glow, 20)
  hero.glow = 7
  t:equal(act "Ss", 7)
end)

scenario("a claim that a partial rewind left behind does not bring back an old value", function(t)
  for _, option in ipairs { "only", "except" } do
    local world, hero, act = stage(t, cases.property)
    local recorder = world:recorder { [option] = { hero.animator } }
    world:step(2)
    act(option == "only" and "A" or "Aa")
    recorder:seek { tick = option == "only" and 1 or 4 }
    hero.glow = 7
    t:equal(act "Aa", 7)
  end
end)

scenario("tracks on a position and on its x leave its original, or what one kept", function(t)
  for seed = 1, 200 do
    math.randomseed(seed)
    local world = t:world()
    local crate = world:spawn { name = "crate", position = { 1, 2, 3 } }
    local keeper = seed % 3
    local function on(property, value, keeps)
      local start = math.random(0, 20) / 60
      return retake.track.property {
        target = "crate", property = property, finish = keeps and "keep" or "restore",
        { start = start, stop = start + math.random(1, 30) / 60, value = value },
      }
    end
    local whole, part = on("position", { 5, 6, 7 }, keeper == 1), on("position.x", 9, keeper == 2)
    for _, tracks in ipairs(seed % 2 == 0 and { { whole, part } } or { { whole }, { part } }) do
      world:sequencer { sequence = retake.sequence { duration = 1, tracks = tracks } }:play()
    end
    world:step(70)
    local expected = ({ { 1, 2, 3 }, { 5, 6, 7 }, { 9, 2, 3 } })[keeper + 1]
    t:near(crate.position, expected, 0, "seed " .. seed)
  end
end)
