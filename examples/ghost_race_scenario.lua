local scenario = require "retake.scenario"

scenario("the ghost runs the pace lap, and beats a hero who stands still", function(t)
  local world = t:load "ghost_race.lua"
  local ghost = world:find "ghost"
  t:run(2.5)
  t:near(ghost.position, { 1, 0, 6 }, 1e-3)
  t:near(ghost.animator:get "speed", 3)
  t:run(2.1)
  t:equal(world.data.winner, "ghost")
end)

scenario("a hero at full speed wins, and the ghost of that lap ties with it", function(t)
  local world = t:load "ghost_race.lua"
  local recorder = world:recorder {}
  t:input { { 0, move = { 0, 0, 1 } } }
  t:run(3.1)
  t:equal(world.data.winner, "hero")

  local path = os.tmpname()
  recorder:take():save(path)
  local rematch = t:load("ghost_race.lua", path)
  os.remove(path)
  rematch.input:set("move", { 0, 0, 1 })
  t:always(function() t:near(rematch:find "ghost".position, rematch:find "hero".position, 1e-4) end)
  t:run(3)
end)
