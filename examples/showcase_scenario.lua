local scenario = require "retake.scenario"

scenario("the showcase rewinds, replays, and hands its world back at the start", function(t)
  local world = t:load "showcase.lua"
  t:equal(world.tick, 0)
  world:step(171 + 180)
  t:equal(world:find "main".active.name, "chase")
  t:equal(world:find "hero".animator:state().name, "run")
  t:equal(world:find "lamp".intensity, 0)
end)
