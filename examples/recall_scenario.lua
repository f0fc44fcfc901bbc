local scenario = require "retake.scenario"

scenario("a recall undoes the hero's burns, and not the cart's journey", function(t)
  local world = dofile "examples/recall.lua"
  local hero = world:find "hero"
  world.input:set("move", { 0, 0, 1 })
  world:step(239)
  t:equal(hero.data.health, 50)

  world.input:set("rewind", true)
  world:step(1 + 30)
  t:equal(world:find "recall".status, "recording")
  t:equal(hero.data.health, 100)
  t:near(hero.position.z, 4, 1e-3)
  t:near(world:find "cart".position.z, 4.5, 1e-3)
end)
