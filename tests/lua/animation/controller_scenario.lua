local retake = require "retake"
local scenario = require "retake.scenario"
local slider = require "tests.support.slider"

local zero, ten = slider.clip("zero", 0), slider.clip("ten", 10)

local function guarded_by(when)
  return {
    parameters = {
      speed = { "float", 0.1 }, weapon = { "int", 2 }, yes = { "bool", true },
      no = "bool", go = "trigger",
    },
    default = "a",
    states = { a = zero, b = ten },
    transitions = { { from = "a", to = "b", when = when, duration = 0 } },
  }
end

scenario("conditions have Lua's operators and precedence", function(t)
  for when, holds in retake.pairs {
    ["yes"] = true, ["no"] = false, ["go"] = false, ["not no"] = true, ["not not no"] = false,
    ["speed == 0.1"] = true, ["speed < 0.1"] = false, ["speed <= 1e-1"] = true,
    ["weapon ~= 2"] = false, ["weapon != 3"] = true, ["2 >= weapon"] = true,
    ["speed > -.5"] = true, ["speed<weapon"] = true,
    ["yes or no and no"] = true, ["(yes or no) and no"] = false, ["not no and no"] = false,
    ["not (no and no)"] = true, ["no == false"] = true, ["no or no or\r\n  weapon == 2"] = true,
  } do
    local world, animator = slider.scene(t, guarded_by(when))
    world:step()
    t:equal(when .. ": " .. animator:state().name, when .. (holds and ": b" or ": a"))
  end
end)

scenario("a mistake in a condition says where it is and what was expected", function(t)
  for when, message in retake.pairs {
    ["sped > 1"] = "unknown parameter 'sped' (did you mean 'speed'?)",
    ["speed"] = "a number needs a comparison", ["speed = 1"] = "a number needs a comparison",
    ["yes > 1"] = "a bool or a trigger cannot be compared", ["(yes"] = "expected ')' at the end",
    ["yes no"] = "expected 'and' or 'or' at 'no'", ["speed > 1x"] = "expected a number at '1x'",
    ["yes and"] = "expected a parameter or a number at the end",
    [("("):rep(33) .. "yes" .. (")"):rep(33)] = "it is nested past the limit of 32",
  } do
    t:raises(function() retake.controller(guarded_by(when)) end, "transitions[1].when: " .. message)
  end
  retake.controller(guarded_by(("("):rep(32) .. "yes" .. (")"):rep(32)))
end)

scenario("a mistake in a controller comes with its path and the nearest name", function(t)
  local function refuses(options, message)
    t:raises(function() retake.controller(options) end, message)
  end
  local states = { idle = zero, walk = ten }
  local misspelt = retake.blend_1d { parameter = "sped", { 0, zero } }
  refuses({ states = states, default = "idel" },
    "default: unknown state 'idel' (did you mean 'idle'?)")
  refuses({ states = states }, "default: say which state comes first")
  refuses({ states = states, default = "idle", transitions = { { from = "idle", to = "wlak" } } },
    "transitions[1].to: unknown state 'wlak' (did you mean 'walk'?)")
  refuses({ states = states, transitions = { { from = "idle", to = "walk", duration = -1 } } },
    "transitions[1].duration")
  refuses({ states = states, transitions = { { from = "idle", to = "walk", exittime = 1 } } },
    "did you mean 'exit_time'")
  refuses({ states = { idle = { motion = 3 } } }, "states.idle.motion")
  refuses({ parameters = { speed = "flaot" } }, "parameters.speed")
  refuses({ parameters = { weapon = { "int", 0.5 } } }, "parameters.weapon: 0.5 is no value")
  refuses({ parameters = { speed = "float" }, states = { move = misspelt } },
    "states.move.motion: unknown parameter 'sped' (did you mean 'speed'?)")
  t:raises(function() retake.blend_1d { parameter = "x", { 1, zero }, { 1, ten } } end,
    "same position as [1]")
  t:raises(function() retake.blend_1d { parameter = "x", { 0, zero }, { 1 } } end, "[2][2]")
end)

scenario("a seek into a transition finds its weight, and the transition completes", function(t)
  local world, animator, x = slider.scene(t)
  local recorder = world:recorder()
  animator:play(zero)
  world:after(1, function() animator:crossfade(ten, 0.5) end)
  world:run(3)
  local hash = world:hash()
  -- The timer fires as tick 60 starts, so tick 71 is the twelfth of the fade's thirty.
  recorder:seek { tick = 71 }
  t:near(animator:state().progress, 0.4, 1e-9)
  t:near(x(), 4, 1e-4)
  world:step(109)
  t:near(x(), 10, 1e-4)
  t:equal(world:hash(), hash)
end)
