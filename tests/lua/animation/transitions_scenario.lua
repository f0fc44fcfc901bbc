local retake = require "retake"
local scenario = require "retake.scenario"
local slider = require "tests.support.slider"

local clip = slider.clip
local zero, ten, twenty = clip("zero", 0), clip("ten", 10), clip("twenty", 20)
local ramp = clip("ramp", 0, 1)

-- States a, b and c hold x at 0, 10 and 20, and d ramps it. Every flag is false.
local function machine(t, transitions, tick_rate)
  return slider.scene(t, {
    parameters = { p = "bool", q = "bool", r = "bool", go = "trigger", other = "trigger" },
    default = "a",
    states = { a = zero, b = ten, c = twenty, d = ramp },
    transitions = transitions,
  }, { tick_rate = tick_rate })
end

local function where(animator, layer)
  local state = animator:state(layer)
  return state.name .. (state.next and ">" .. state.next or "")
end

scenario("a trigger waits until a transition uses it, or until it expires", function(t)
  local world, animator = machine(t, { { from = "a", to = "b", when = "go and p" } })
  animator:trigger("go", { expires = 0.2 })
  world:step(11)
  t:equal(animator:get "go", true)
  world:step()
  t:equal(animator:get "go", false)
  animator:trigger "go"
  world:run(5)
  t:equal(animator:get "go", true)
  animator:set("p", true)
  world:step()
  t:equal(where(animator), "a>b")
  t:equal(animator:get "go", false)
end)

scenario("a trigger is used once by a layer, and only if it was needed", function(t)
  local world, animator = machine(t, {
    { from = "a", to = "b", when = "go or (other and p)", duration = 0 },
    { from = "b", to = "c", when = "go", duration = 0 },
  })
  animator:trigger "go"
  animator:trigger "other"
  world:step(2)
  t:equal(where(animator), "b")
  t:equal(animator:get "other", true)
  animator:reset_trigger "other"
  t:equal(animator:get "other", false)
end)

scenario("a damped float closes 99% of its gap in its damping, at any tick rate", function(t)
  for _, tick_rate in ipairs { 2, 60 } do
    local world, animator = slider.scene(t, { parameters = { speed = "float" } },
      { tick_rate = tick_rate })
    animator:set("speed", 100, { damping = 0.5 })
    t:equal(animator:get "speed", 0)
    world:run(0.5)
    t:near(animator.parameters.speed, 99, 1e-9)
    world:run(3)
    t:equal(animator:get "speed", 100)
  end
end)

scenario("an exit time below 1 comes on every cycle, and one above 1 once", function(t)
  for exit_time, expected in pairs { [0.5] = "b", [1.5] = "a" } do
    local world, animator =
      machine(t, { { from = "a", to = "b", when = "p", exit_time = exit_time, duration = 0 } })
    world:run(1.6)
    animator:set("p", true)
    world:run(0.8)
    t:equal(where(animator), "a")
    world:run(0.1)
    t:equal(where(animator), expected)
  end
end)

scenario("time left over in a tick goes to the new state, from its offset", function(t)
  local world, animator, x =
    machine(t, { { from = "a", to = "d", exit_time = 0.7, offset = 0.25, duration = 0.2 } }, 1)
  world:step()
  t:equal(where(animator), "d")
  t:near(x(), 0.55, 1e-4)
end)

scenario("a duration may be in cycles of the source", function(t)
  local world, animator = slider.scene(t, {
    default = "a",
    states = { a = { motion = zero, speed = 0.5 }, b = ten },
    transitions = { { from = "a", to = "b", duration_cycles = 0.5 } },
  })
  world:run(0.25)
  t:near(animator:state().progress, 0.25, 1e-9)
end)

scenario("a state does not outstay an exit that its own fade-in hid", function(t)
  local world, animator = slider.scene(t, {
    parameters = { go = { "trigger", true } },
    default = "a",
    states = { a = zero, hit = clip("hit", 5, 5, { duration = 0.1, loop = false }) },
    transitions = {
      { from = "a", to = "hit", when = "go" }, { from = "hit", to = "a", exit_time = 1 },
    },
  })
  world:run(0.3)
  t:equal(where(animator), "hit>a")
  t:near(animator:state().progress, 0.2, 1e-6)
end)

scenario("earlier transitions win, but not muted ones or those outdone by a solo", function(t)
  for expected, mute in pairs { b = false, c = true } do
    local world, animator =
      machine(t, { { from = "a", to = "b", mute = mute }, { from = "a", to = "c" } })
    world:step()
    t:equal(animator:state().next, expected)
  end
  local world, animator = machine(t, {
    { from = "a", to = "b", duration = 0 },
    { from = "a", to = "c", duration = 0, solo = true },
    { from = "c", to = "d", duration = 0 },
  })
  world:step()
  t:equal(where(animator), "d")
end)

scenario("a transition from any state restarts its target only when asked to", function(t)
  for to_self, time in pairs { [false] = 1, [true] = 0.5 } do
    local world, animator =
      machine(t, { { from = "any", to = "d", when = "go", duration = 0, to_self = to_self } })
    for _ = 1, 2 do
      animator:trigger "go"
      world:run(0.5)
    end
    t:near(animator:state().time, time, 1e-9)
  end
end)

scenario("states that leave at once take 64 hops a tick, and the tick ends", function(t)
  local world, animator =
    machine(t, { { from = "a", to = "b", duration = 0 }, { from = "b", to = "a", duration = 0 } })
  world:step()
  local entered = 0
  animator:on("enter", function() entered = entered + 1 end)
  world:step()
  t:equal(entered, 64)
end)

scenario("who may interrupt a transition is as it says, and nothing pops", function(t)
  for interrupt, expected in pairs {
    none = "b", any = "b", source = "c", destination = "d", both = "c",
    source_then_destination = "c", destination_then_source = "d",
  } do
    local world, animator, x = machine(t, {
      { from = "a", to = "c", when = "p", duration = 1 },
      { from = "a", to = "b", duration = 1, interrupt = interrupt },
      { from = "b", to = "d", when = "p", duration = 1 },
    })
    world:run(0.5)
    animator:set("p", true)
    world:step()
    t:equal(animator:state().next, expected)
    local share = 1 / 60
    local arriving = ({ b = 15, c = 20, d = share })[expected]
    t:near(x(), 5 + (arriving - 5) * share, 1e-4)
  end
end)

scenario("only earlier transitions of the source interrupt, unless it is unordered", function(t)
  for ordered, expected in pairs { [true] = "a>b", [false] = "a>c" } do
    local world, animator = machine(t, {
      { from = "a", to = "b", interrupt = "source", ordered = ordered },
      { from = "a", to = "c", when = "p" },
    })
    world:step()
    animator:set("p", true)
    world:step()
    t:equal(where(animator), expected)
  end
end)

scenario("a transition from any state interrupts all but those that say none", function(t)
  for interrupt, expected in pairs { any = "c", source = "c", none = "b" } do
    local world, animator = machine(t, {
      { from = "a", to = "b", interrupt = interrupt }, { from = "any", to = "c", when = "go" },
    })
    world:step()
    animator:trigger "go"
    world:step()
    t:equal(animator:state().next, expected)
  end
end)

scenario("after 1,000 interruptions the weights sum to 1, and are few", function(t)
  local world, animator, x = slider.scene(t)
  local rise, fall = clip("rise", 0, 1, { duration = 100 }), clip("fall", 1, 0, { duration = 100 })
  animator:play(rise)
  local previous = x()
  for turn = 1, 1000 do
    animator:crossfade(turn % 2 == 1 and fall or rise, 0.5)
    t:near(x(), previous, 1e-3)
    world:step()
    previous = x()
  end
  local total, clips = 0, animator:clips()
  for _, each in ipairs(clips) do total = total + each.weight end
  t:near(total, 1, 1e-5)
  t:equal(#clips, 33)
end)

local function fighter(t, log)
  local function note(what) return function(_, path) log[#log + 1] = what .. path end end
  return slider.scene(t, {
    parameters = { fight = "trigger", armed = "bool", hurt = "bool" },
    default = "move",
    states = {
      move = zero,
      down = twenty,
      fight = {
        default = "punch", tags = "busy", on_enter = note "+", on_exit = note "-",
        states = {
          punch = { motion = ten, tags = { "attack" }, on_enter = note "+", on_exit = note "-" },
          slash = ramp,
        },
        transitions = {
          { from = "entry", to = "slash", when = "armed" },
          { from = "punch", to = "exit", exit_time = 1 },
        },
      },
    },
    transitions = {
      { from = "move", to = "fight", when = "fight", duration = 0 },
      { from = "fight", to = "down", when = "hurt", duration = 0 },
      { from = "fight", to = "move", duration = 0.5 },
    },
  })
end

scenario("a sub-machine is entered by its default and left by its exit", function(t)
  local log = {}
  local world, animator = fighter(t, log)
  animator:trigger "fight"
  world:run(0.5)
  t:equal(where(animator), "fight/punch")
  t:equal(table.concat(animator:state().tags, " "), "attack busy")
  t:equal(animator:has_tag "busy", true)
  world:run(0.75)
  t:equal(where(animator), "fight/punch>move")
  t:near(animator:state().progress, 0.5, 1e-6)
  t:equal(animator:has_tag "busy", false)
  world:run(1)
  t:equal(table.concat(log, " "), "+fight +fight/punch -fight -fight/punch")
end)

scenario("an entry chooses by its condition, and a machine can be left as a whole", function(t)
  local world, animator = fighter(t, {})
  animator:set("armed", true)
  animator:trigger "fight"
  world:run(3)
  t:equal(where(animator), "fight/slash")
  animator:set("hurt", true)
  world:step()
  t:equal(where(animator), "down")
  animator:play "punch"
  t:equal(where(animator), "fight/punch")
end)

scenario("a state has a speed, a parameter for it, and a cycle offset", function(t)
  local world, animator, x = slider.scene(t, {
    parameters = { haste = { "float", 3 } },
    default = "hasty",
    states = {
      hasty = { motion = ramp, speed = 0.5, speed_parameter = "haste", cycle_offset = 0.25 },
      closing = { motion = ramp:with { loop = false }, speed = -1 },
    },
  })
  world:run(0.2)
  t:near(x(), 0.55, 1e-4)
  animator:play "closing"
  world:run(0.25)
  t:near(x(), 0.75, 1e-4)
end)

scenario("states and nesting are refused one past their limits", function(t)
  local function flat(count)
    local states = {}
    for i = 1, count do states["s" .. i] = zero end
    return { default = "s1", states = states }
  end
  local function nested(depth, doubles)
    local state = { motion = zero }
    for _ = 0, depth do
      state = { default = "inner", states = { inner = state, twin = doubles and state or nil } }
    end
    return state
  end
  retake.controller(flat(4096))
  t:raises(function() retake.controller(flat(4097)) end, "limit of 4096 states")
  local _, animator = slider.scene(t, nested(32))
  t:equal(animator:state().name, ("inner/"):rep(32) .. "inner")
  t:raises(function() retake.controller(nested(33)) end, "limit of 32")
  t:raises(function() retake.controller(nested(30, true)) end, "limit of 4096 states")
end)

scenario("the graph has each state, machine and transition, with its text escaped", function(t)
  local graph = retake.controller {
    parameters = { speed = "float" },
    default = 'say "hi"',
    states = { ['say "hi"'] = zero, fight = { states = { slash = ten } } },
    transitions = { { from = 'say "hi"', to = "fight/slash", when = "speed < 1", mute = true } },
  }:graph()
  for _, part in ipairs {
    "digraph controller {", 'label="fight"', 'state_3 [label="say \\"hi\\"\\n(zero)"]',
    'state_3 -> state_2 [label="speed < 1", style=dashed',
  } do
    t:equal(graph:find(part, 1, true) and part, part)
  end
end)

scenario("a graph has no control characters, and draws a way inwards from any", function(t)
  local graph = retake.controller {
    parameters = { hit = "trigger" },
    states = { fight = { states = { ["a\1b"] = {} } } },
    transitions = { { from = "fight", to = "fight/a\1b", when = "hit" } },
  }:graph()
  for _, part in ipairs { 'state_2 [label="a b"]', 'any_1 [label="any"', "any_1 -> state_2" } do
    t:equal(graph:find(part, 1, true) and part, part)
  end
end)

--- A second's cycle that can be left only at `options.exit`, with no fade.
local function pacing(t, tick_rate, options)
  local world, animator = slider.scene(t, {
    parameters = { pace = { "float", 1 }, halt = "bool" },
    default = "walk",
    states = {
      walk = { motion = slider.clip("walk", 0, 1, options), speed_parameter = "pace" },
      stand = slider.clip("stand", 0),
    },
    transitions = {
      { from = "walk", to = "stand", when = "halt", exit_time = options.exit, duration = 0 },
    },
  }, { tick_rate = tick_rate })
  return world, animator
end

scenario("a loop's exit time comes on every cycle, whichever way it plays or played", function(t)
  for _, tick_rate in ipairs { 1, 60 } do
    for exit, wait in pairs { [0.25] = 0.75, [1] = 1 } do
      local world, animator = pacing(t, tick_rate, { exit = exit })
      animator.speed = -1
      animator:set("halt", true)
      world:run(2)
      t:equal(animator:state().name, "stand")
      t:near(animator:state().time, wait - 2)

      for pace, later in pairs { [-1] = wait, [1] = exit } do
        world, animator = pacing(t, tick_rate, { exit = exit })
        animator:set("pace", -1)
        world:run(3)
        animator:set("pace", pace)
        animator:set("halt", true)
        world:run(2)
        t:equal(animator:state().name, "stand")
        t:near(animator:state().time, 2 - later)
      end
    end
  end
end)

scenario("what comes only once does not come backwards", function(t)
  for _, options in ipairs { { exit = 1.5 }, { exit = 0.25, loop = false } } do
    local world, animator = pacing(t, 60, options)
    world:run(2)
    animator.speed = -1
    animator:set("halt", true)
    world:run(4)
    t:equal(animator:state().name, "walk")
  end
end)
