local scenario = require "retake.scenario"

local function dialogue()
  local world = dofile "examples/dialogue.lua"
  return world, world:find "scene", world:find "main"
end

local function said(world)
  local line = world:subtitles()[1]
  return line and line.speaker .. ": " .. line.text
end

scenario("each line is shown and heard in the shot of its speaker", function(t)
  local world, _, brain = dialogue()
  world:run(2)
  t:equal({ brain.live.name, said(world) },
    { "two_shot", "Guard: Halt. The gate closes at the bell." })
  t:equal({ world:sounds()[1].file, world:sounds()[2].file }, { "bell", "guard_voice" })
  world:run(3)
  t:equal(brain.live.name, "on_traveller")
  t:equal(world:subtitles()[1].speaker, "Zoë")
  t:equal(world:sounds()[1].target, world:find "traveller")
  t:near(world:sounds()[1].time, 0.75, 1e-9)
end)

scenario("the question waits for an answer, and the guard goes on moving", function(t)
  local world, scene, brain = dialogue()
  world:run(10.1)
  local head = world:find "guard":node "head"
  world:run(1)
  t:equal({ scene.waiting, brain.live.name }, { true, "guard_close" })
  t:equal(said(world), "Guard: Then you will know the word?")
  t:equal(head:distance((world:find "guard":node "head")) > 1e-3, true)
  world.input:set("fire", true)
  world:step()
  t:equal({ scene.waiting, brain.live.name }, { false, "past_guard" })
end)

scenario("the focus racks from the guard to the traveller", function(t)
  local world, scene, brain = dialogue()
  local function depth_of(name)
    return select(3, brain:project(world:find(name).position + require "retake".vec3(0, 1.65, 0)))
  end
  scene:seek(10)
  world:run(1.9)
  t:near(brain.output.focus_distance, depth_of "guard", 1e-3)
  world:run(0.2)
  local during = brain.output.focus_distance
  t:equal(during > depth_of "guard" + 0.2 and during < depth_of "traveller" - 0.2, true)
  world:run(2)
  t:near(brain.output.focus_distance, depth_of "traveller", 1e-3)
end)

scenario("with no answer, it ends after twenty seconds", function(t)
  local world, scene = dialogue()
  world:run(19.9)
  t:equal(scene.status, "playing")
  world:run(0.2)
  t:equal({ scene.status, #world:sounds(), #world:subtitles() }, { "stopped", 0, 0 })
end)
