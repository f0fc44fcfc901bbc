local scenario = require "retake.scenario"

--- The example, run until the hero has walked into the gate.
local function at_the_gate(t)
  local world = dofile "examples/cutscene.lua"
  local scene = world:find "scene"
  while scene.status == "stopped" and world.time < 5 do
    world:step()
  end
  t:equal(scene.status, "playing")
  return world, scene
end

local function run_until(world, condition)
  for _ = 1, 20 * world.tick_rate do
    if condition() then
      return
    end
    world:step()
  end
  error("it never happened", 2)
end

local function press(world, action)
  world.input:set(action, true)
  world:step()
  world.input:set(action, false)
end

--- Runs for two seconds, and fails if the camera outruns a brisk blend: 15 m/s or 180 degrees/s.
local function hands_back_smoothly(t, world, start)
  local brain = world:find "main"
  for tick = 1, 2 * world.tick_rate do
    local position, rotation = brain.output.position, brain.output.rotation
    if tick == 1 and start then
      start()
    else
      world:step()
    end
    t:near(brain.output.position, position, 15 / world.tick_rate)
    t:near(brain.output.rotation, rotation, 180 / world.tick_rate)
  end
  t:near(brain.output.position, world:find("chase").state.position, 1e-4)
  t:equal(world:find "messenger", nil)
  t:equal(world.time_scale, 1)
  t:equal(world:find("hero").data.items.letter, true)
end

scenario("the messenger vaults in slow motion, relative to the gate", function(t)
  local world, scene = at_the_gate(t)
  t:equal(world:find "messenger", nil)
  run_until(world, function() return scene.time >= 2.2 end)
  t:near(world.time_scale, 0.3)
  t:equal(world:find("messenger").position.y > 0.5, true)
  t:equal(world:find("main"):is_live(world:find "low"), true)
  run_until(world, function() return scene.time >= 4 end)
  t:near(world:find("messenger").position, { 0, 0, 5 })
end)

scenario("the question holds the scene until it is answered", function(t)
  local world, scene = at_the_gate(t)
  run_until(world, function() return world.data.subtitle end)
  world:run(1)
  t:equal(scene.time, 4.5)
  t:equal(world:find("main"):is_live(world:find "close"), true)
  press(world, "fire")
  t:equal(scene.status, "playing")
  t:equal(world.data.subtitle, nil)
end)

scenario("played to its end, it hands back to gameplay without a pop", function(t)
  local world, scene = at_the_gate(t)
  run_until(world, function() return scene.time >= 6.4 end)
  hands_back_smoothly(t, world)
end)

scenario("skipped at any point, it gives the letter and hands back without a pop", function(t)
  for _, time in ipairs { 0.3, 1.2, 2.2, 3.5, 4.5, 7 } do
    local world, scene = at_the_gate(t)
    run_until(world, function() return scene.time >= time end)
    hands_back_smoothly(t, world, function() press(world, "jump") end)
    world:run(2)
    t:equal(scene.status, "stopped")
    t:equal(world.data.subtitle, nil)
  end
end)
