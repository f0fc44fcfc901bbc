local scenario = require "retake.scenario"

local function load(t)
  local world = t:load "third_person.lua"
  world:step()
  return world, world:find "hero", world:find "main"
end

scenario("forward is away from the camera, past a coin and as far as the wall", function(t)
  local world, hero, brain = load(t)
  t:always(t:in_frame(brain, hero))
  world.input:set("move", { 0, 0, 1 })
  t:run(6)
  t:near(hero.position, { 0, 0, 19.5 - 0.4 }, 0.01)
  t:equal(hero.data.coins, 1)
end)

scenario("the ramp and the stairs both reach the terrace on foot", function(t)
  local world, hero = load(t)
  world.input:set("move", { 0, 0, 1 })
  t:always(function() return hero.data.grounded end)
  for _, x in ipairs { 7, 13 } do
    hero:warp { x, 0, 2 }
    t:eventually(function() return hero.position.z > 12 end, 4)
    t:near(hero.position.y, 2, 0.01)
  end
end)

scenario("a jump leaves the ground and comes back", function(t)
  local _, hero = load(t)
  t:press "jump"
  t:eventually(function() return hero.position.y > 1 end, 0.5)
  t:eventually(function() return hero.position.y < 0.005 end, 1)
end)

scenario("backing into a wall keeps the camera out of it", function(t)
  local world, hero, brain = load(t)
  t:always(t:clear_of_solids(brain))
  world.input:set("move", { 0, 0, -1 })
  t:eventually(function() return hero.position.z < -18 end, 6)
end)

scenario("a running jump is filmed smoothly at any frame rate", function(t)
  local _, hero, brain = load(t)
  t:always(t:in_frame(brain, hero))
  t:always(t:smooth(brain, { max_acceleration = 40 }))
  t:input { { 0, move = { 0, 0, 1 } } }
  for _, fps in ipairs { 30, 60, 144 } do
    t:press "jump"
    t:run(1.5, { fps = fps })
  end
end)

scenario("looking round turns the camera, and forward with it", function(t)
  local world, hero, brain = load(t)
  world:find "orbit".body.yaw = 90
  t:run(2)
  t:near(brain:relative { 0, 0, 1 }, { 1, 0, 0 }, 0.001)
  world.input:add("look", { 90, 0, 0 })
  t:run(2)
  world.input:set("move", { 0, 0, 1 })
  t:run(1)
  t:near(hero.forward, { 0, 0, 1 }, 0.001)
end)
