-- Inertial transitions: how they are asked for, and what the state machine does meanwhile.
local retake = require "retake"
local scenario = require "retake.scenario"
local slider = require "tests.support.slider"

local function ticking(name, x)
  return slider.clip(name, x, x, { events = { { 0.25, name } } })
end

local function machine(blend, first, second)
  first.from, first.to, first.when, first.duration = "a", "b", "go", 0.5
  return { blend = blend, parameters = { go = "bool", more = "bool" }, default = "a",
    states = { a = ticking("a", 0), b = ticking("b", 10), c = ticking("c", 20) },
    transitions = { first, second or { from = "b", to = "c", when = "more" } } }
end

scenario("a transition's own blend wins over the controller's", function(t)
  local cases = { { nil, "inertial", true }, { "inertial", nil, true },
    { "inertial", "crossfade", false }, { nil, nil, false } }
  for _, case in ipairs(cases) do
    local world, animator, x = slider.scene(t, machine(case[1], { blend = case[2] }))
    animator:set("go", true)
    world:run(0.25)
    t:near(x(), 5, 1e-4)
    t:equal(animator:state().name, case[3] and "b" or "a")
    animator:play "a"
    animator:crossfade("c", 1)
    t:equal(animator:state().name, case[1] and "c" or "a")
  end
end)

scenario("a queued motion can take over inertially", function(t)
  local world, animator, x = slider.scene(t)
  animator:play(ticking("a", 0))
  animator:queue(ticking("b", 10), 0.5, { blend = "inertial" })
  world:run(1.25)
  t:equal(animator:weights(), { b = 1 })
  t:near(x(), 5, 1e-4)
end)

scenario("the old state exits at once, and fires no more events", function(t)
  local world, animator = slider.scene(t, machine("inertial", {}))
  world:run(0.2)
  local log = {}
  for _, event in ipairs { "enter", "exit", "event" } do
    animator:on(event, function(name) log[#log + 1] = event .. " " .. name end)
  end
  animator:set("go", true)
  world:step()
  t:equal(log, { "exit a", "enter b" })
  world:run(0.5)
  t:equal(log, { "exit a", "enter b", "event b" })
end)

scenario("the new state may leave at once, unless nothing may interrupt", function(t)
  for _, interrupt in ipairs { "any", "none" } do
    local world, animator = slider.scene(t, machine("inertial", { interrupt = interrupt }))
    animator:set("go", true)
    animator:set("more", true)
    world:run(0.4)
    t:equal(animator:state().name, interrupt == "none" and "b" or "c")
    world:run(0.3)
    t:near(animator:state().time, interrupt == "none" and 0.2 or 0.7)
  end
end)

scenario("a condition that stays true restarts a state only once it has settled", function(t)
  local world, animator = slider.scene(t, machine("inertial", {},
    { from = "any", to = "c", when = "more", to_self = true, duration = 0.3 }))
  local entries = 0
  animator:on("enter", function(name) entries = entries + (name == "c" and 1 or 0) end)
  animator:set("more", true)
  world:run(1)
  t:equal(entries, 4)
end)

scenario("a misspelt blend is refused with the nearest name", function(t)
  local _, animator = slider.scene(t)
  t:raises(function() retake.controller(machine("inertia", {})) end, "inertial")
  t:raises(function() retake.controller(machine(nil, { blend = "inertia" })) end, "inertial")
  t:raises(function() animator:crossfade(ticking("a", 0), 1, { blend = "inertia" }) end, "inertial")
end)
