-- `retake test` runs every file named *_scenario.lua.
local scenario = require "retake.scenario"

scenario("the camera keeps the running hero in view, and moves smoothly", function(t)
  local world = t:load "scene.lua"
  local brain, hero = world:find "main", world:find "hero"
  t:input { { 0.5, move = { 0, 0, 1 } }, { 2.5, move = { 0, 0, 0 } } }
  t:always(t:in_frame(brain, hero, { margin = 0.1 }))
  t:always(t:smooth(brain, { max_acceleration = 40 }))
  t:run(4, { fps = 144 })
  -- Two seconds at 4 m/s.
  t:near(hero.position, { 0, 0, 8 }, 0.05)
end)
