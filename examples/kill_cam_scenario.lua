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

scenario("a save from the middle of the replay goes on as play, from the tick shown", function(t)
  local first, world = dofile "examples/kill_cam.lua", dofile "examples/kill_cam.lua"
  local target, brain, replay = world:find "target", world:find "main", world:find "replay"
  first:step(131 + 60)
  world:deserialize(first:serialize())
  world:step()
  t:equal({ world.tick, replay.status, brain.active.name }, { 102, "recording", "shoulder" })

  -- History starts at the load, so this replay has 30 ticks, and takes 60 frames.
  world:step(29 + 1)
  t:equal({ replay.status, brain.active.name }, { "playing", "witness" })
  world:step(59 + 1)
  t:equal({ world.tick, target.alive, brain.active.name }, { 132, false, "shoulder" })
end)
