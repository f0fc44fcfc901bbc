local retake = require "retake"
local scenario = require "retake.scenario"
local walker = require "tests.support.walker"

scenario("`only` restores values, and never the clock, lifetimes or random numbers", function(t)
  local world, twin = t:world(), t:world()
  local hero, other = walker(world), walker(world)
  local hat, sword = world:spawn { parent = hero }, world:spawn { parent = hero }
  hero.data.bag = { "map" }
  local recall = world:recorder { seconds = 3, only = { hero } }
  world:run(1)
  hat.position = { 0, 9, 0 }
  sword:destroy()
  local shield = world:spawn { parent = hero, data = { worn = true } }
  hero.data.bag, hero.data.pet = nil, { name = "cat" }
  t:equal(world:random(), twin:random())
  world:run(1)
  recall:seek { tick = 30 }
  t:equal(hero.position.x, 30)
  t:equal(hero.data.bag[1], "map")
  t:equal(hero.data.pet, nil)
  t:equal(hat.position.y, 0)
  t:equal(sword.alive, false)
  t:equal(shield.data.worn, true)
  t:equal(world.tick, 120)
  t:equal(other.position.x, 120)
  t:equal(world:random(), twin:random())
end)

scenario("one entity recalls to the start of its ring while the world goes on", function(t)
  local world = t:world()
  local hero, other = walker(world), walker(world)
  local whole, recall = world:recorder(), world:recorder { seconds = 1, only = hero }
  world:run(3)
  local timer = hero:after(0.5, function() end)
  recall:rewind { speed = 2 }
  world:step(30)
  t:equal(recall.status, "recording")
  t:equal(hero.position.x, 120)
  t:equal(other.position.x, 210)
  t:near(timer.remaining, 0.5)
  world:step(10)
  t:equal(hero.data.steps, 130)
  whole:seek { tick = 190 }
  t:equal(hero.position.x, 160)
end)

scenario("an `only` recorder stores only what it covers", function(t)
  local world = t:world()
  local hero = walker(world)
  for _ = 1, 100 do walker(world) end
  local whole, recall = world:recorder(), world:recorder { only = { hero } }
  world:run(2)
  t:equal(recall.bytes * 10 < whole.bytes, true)
end)

scenario("objects join and leave a recorder", function(t)
  local world = t:world()
  local a, b = walker(world), walker(world)
  local recall, whole = world:recorder { only = { a } }, world:recorder { except = { a } }
  world:step(10)
  recall:add(b)
  world:step(10)
  recall:seek { tick = 5 }
  t:equal(a.position.x .. " " .. b.data.steps, "5.0 20")
  recall:remove(a)
  recall:seek { tick = 15 }
  t:equal(a.position.x .. " " .. b.data.steps, "5.0 15")
  whole:add(a)
  whole:remove(b)
  whole:seek { tick = 2 }
  t:equal(a.position.x .. " " .. b.data.steps, "2.0 15")
end)

scenario("what is excepted or immune keeps its state and keeps updating", function(t)
  local world = t:world()
  local hero, spared, immune = walker(world), walker(world), walker(world, { rewindable = false })
  local child = walker(world, { parent = immune })
  local recorder = world:recorder { except = { spared } }
  local rest = { except = { spared, immune } }
  world:step(40)
  local hash = world:hash(rest)
  world:step(20)
  recorder:rewind { to = { tick = 40 } }
  world:step(20)
  t:equal(hero.position.x, 40)
  t:equal(world:hash(rest), hash)
  for _, entity in ipairs { spared, immune, child } do t:equal(entity.data.steps, 80) end
end)

scenario("an immune object is neither taken away nor brought back", function(t)
  local world = t:world()
  local gone = world:spawn { rewindable = false }
  local recorder = world:recorder()
  world:step(5)
  local mortal = world:spawn()
  local stays = world:spawn { parent = mortal, rewindable = false, position = { 1, 2, 3 } }
  gone:destroy()
  world:step(5)
  recorder:seek { tick = 2 }
  t:equal(gone.alive, false)
  t:equal(stays.parent, nil)
  t:near(stays.world_position, { 1, 2, 3 })
  recorder:seek { tick = 10 }
  t:equal(stays.parent, mortal)
end)

scenario("a rewind never makes a cycle of parents with what it spares", function(t)
  local world = t:world()
  local spared = world:spawn()
  local other = world:spawn { parent = spared }
  local recorder = world:recorder { except = { spared } }
  other.parent = nil
  spared.parent = other
  world:step()
  recorder:seek { tick = 0 }
  t:equal(spared.parent, other)
  t:equal(other.parent, nil)
end)

scenario("an excepted camera films the rewind", function(t)
  local world = t:world()
  local hero, brain = walker(world), world:brain()
  local chase = world:vcam {
    follow = hero, body = retake.body.follow { offset = { 0, 0, 0 }, damping = 0 },
  }
  local recorder = world:recorder { except = { brain, chase } }
  world:step(60)
  chase.body.offset = { 0, 7, 0 }
  recorder:rewind { speed = 2 }
  world:step(10)
  t:near(brain.output.position, { 40, 7, 0 }, 1e-4)
end)

scenario("included state is copied, aliases and all, and belongs to its recorder", function(t)
  local world = t:world()
  local hero = world:spawn()
  local state = { count = 0, hero = hero, at = retake.vec3(1, 2, 3) }
  state.self = state
  world:on("tick", function() state.count = state.count + 1 end)
  local recorder, other = world:recorder(), world:recorder()
  recorder:include {
    record = function() return state end,
    restore = function(value) state = value end,
  }
  world:step(20)
  other:seek { tick = 10 }
  t:equal(state.count, 20)
  for _ = 1, 2 do
    recorder:seek { tick = 7 }
    t:equal(state.count, 7)
    t:equal(state.self, state)
    t:equal(state.hero, hero)
    t:near(state.at, { 1, 2, 3 })
    state.count = -1
  end
  state.self, state.bag = nil, { print }
  t:raises(function() world:step() end, "record().bag[1]: cannot be recorded")
end)

scenario("a snapshot is restored as often as wanted", function(t)
  local world = t:world()
  local hero = walker(world)
  world:step(3)
  local snapshot, hash = world:snapshot(), world:hash()
  for _ = 1, 2 do
    world:step(4)
    hero:destroy()
    snapshot:restore()
    t:equal(world:hash(), hash)
  end
  t:equal(snapshot.tick, 3)
end)

scenario("objects that are given under keys, and not as a list, give a warning", function(t)
  local world, warnings = t:world(), {}
  world:on("warning", function(message) table.insert(warnings, message) end)
  local hero = world:spawn {}
  world:recorder { only = { hero }, except = {} }
  world:recorder { only = { hero = hero } }
  world:recorder { except = { [hero] = true } }
  world:step()
  t:equal(warnings, {
    "only: is a list of objects, so its other keys are ignored",
    "except: is a list of objects, so its other keys are ignored",
  })
end)
