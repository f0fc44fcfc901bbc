local scenario = require "retake.scenario"

scenario("holding rewind raises the dead, and spares the key", function(t)
  local world = dofile "examples/hold_to_rewind.lua"
  world:run(2)
  local first = world:find "enemy"
  local place = first.position
  world:run(2)
  t:equal(first.alive, false)
  t:equal(world.data.deaths, 1)

  -- The frame that sees the press still ticks; each of the rest goes back two.
  world:step(1)
  world.input:set("rewind", true)
  world:step(1 + 61)
  t:equal(world.tick, 120)
  t:equal(first.position, place)
  t:equal(world.data.deaths, 0)
  t:near(world:find "key".position.x, -3 + 0.25 * 303 / 60, 1e-4)

  world.input:set("rewind", false)
  world:run(2)
  t:equal(world:find "time".status, "recording")
  t:equal(first.alive, false)
end)
