local scenario = require "retake.scenario"

scenario("the kill is shown again from the side, and then the game goes on", function(t)
  local world = dofile "examples/kill_cam.lua"
  local target, brain, replay = world:find "target", world:find "main", world:find "replay"
  world:step(60 + 71)
  t:equal(replay.status, "playing")

  world:step(60)
  t:equal(world.tick, 131 - 30)
  t:equal(target.alive, true)
  t:equal(brain.active.name, "witness")
  t:near(world:find "shot".position.z, 7, 1e-3)

  world:step(60 + 1)
  t:equal(world.tick, 132)
  t:equal(target.alive, false)
  t:equal(brain.active.name, "shoulder")
end)
