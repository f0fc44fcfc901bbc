local scenario = require "retake.scenario"
local script = require "retake.script"

-- Presses each action at its time, and gives the damage done and the states gone through.
local function fight(presses)
  local world, states = script.run "examples/combo.lua", {}
  world:find "hero".animator:on("enter", function(state) states[#states + 1] = state end)
  for _, press in ipairs(presses) do
    world:run(press[1] - world.time)
    world.input:set(press[2], true)
    world:step()
    world.input:set(press[2], false)
  end
  world:run(3)
  return world:find "dummy".data.damage, table.concat(states, " ")
end

scenario("three presses in rhythm land all three blows", function(t)
  local damage, states = fight { { 0, "fire" }, { 0.3, "fire" }, { 0.8, "fire" } }
  t:equal(states, "idle combo/jab combo/hook combo/smash idle")
  t:equal(damage, 10 + 15 + 40)
end)

scenario("a press that comes too late starts the combo again", function(t)
  local damage, states = fight { { 0, "fire" }, { 0.6, "fire" } }
  t:equal(states, "idle combo/jab idle combo/jab idle")
  t:equal(damage, 10 + 10)
end)

scenario("a blow breaks an attack before it lands", function(t)
  local damage, states = fight { { 0, "fire" }, { 0.29, "jump" } }
  t:equal(states, "idle combo/jab flinch idle")
  t:equal(damage, 0)
end)
