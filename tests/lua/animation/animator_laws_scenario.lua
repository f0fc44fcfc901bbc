-- The laws, over random controllers. Each seed gives the same controller on every run.
local retake = require "retake"
local scenario = require "retake.scenario"
local slider = require "tests.support.slider"

local function dice(seed)
  local source = retake.world { seed = seed }
  local function pick(...) return (select(source:random(select("#", ...)), ...)) end
  return pick, function(low, high) return low + (high - low) * source:random() end
end

-- Round numbers land exactly on ticks and on each other, and the rest land between them.
local function random_controller(seed, callback, is_silent)
  local pick, between = dice(seed)
  local serial = 0
  local function motion()
    serial = serial + 1
    local duration = pick(0.5, 1, between(0.2, 2))
    return slider.clip("clip" .. serial, between(0, 5), between(0, 5), {
      duration = duration, loop = pick(true, true, false), nodes = { pick("body", "arm") },
      events = not is_silent and {
        { pick(0, duration), "edge" .. serial }, { between(0, duration), "middle" .. serial },
      } or nil,
    })
  end
  local function state()
    return {
      motion = pick(true, false) and motion()
        or retake.blend_1d { parameter = "mix", { 0, motion() }, { 1, motion() } },
      speed = pick(1, 1, -1, between(0.5, 2)), cycle_offset = pick(0, 0, between(0, 1)),
      on_enter = callback, on_update = callback, on_exit = callback,
    }
  end
  local function layer()
    local transitions = { { from = "d", to = "a" } }
    for i = 2, 8 do
      transitions[i] = {
        from = pick("a", "b", "c", "d/e"), to = pick("a", "b", "c", "d", "exit"),
        when = pick(nil, nil, "mix > 0.5"), exit_time = pick(0.5, 1, 2, between(0.1, 1.5)),
        duration = pick(0, 0.25, between(0, 1)), offset = pick(0, 0, between(0, 0.09)),
        interrupt = pick("none", "source", "destination", "destination_then_source"),
      }
    end
    local inner = { states = { e = state() },
      transitions = { { from = "e", to = "exit", exit_time = 1 } } }
    return { default = "a", states = { a = state(), b = state(), c = state(), d = inner },
      transitions = transitions }
  end
  local options, upper = layer(), layer()
  upper.weight, upper.mode = 0.5, pick("override", "additive")
  options.parameters, options.layers = { mix = { "float", between(0, 1) } }, { upper }
  return retake.controller(options)
end

local function watch(animator)
  local log = {}
  for _, event in ipairs { "event", "enter", "exit" } do
    animator:on(event, function(name) log[#log + 1] = event .. " " .. tostring(name) end)
  end
  return log
end

scenario("one large step equals many small ones", function(t)
  local notices = 0
  for seed = 1, 150 do
    local controller = random_controller(seed)
    local coarse_world, coarse, coarse_x = slider.scene(t, controller, { tick_rate = 1 })
    local fine_world, fine, fine_x = slider.scene(t, controller, { tick_rate = seed % 2 * 53 + 7 })
    local coarse_log, fine_log = watch(coarse), watch(fine)
    for second = 1, 8 do
      coarse.speed = (second == 3 or second == 6) and -1 or 1
      fine.speed = coarse.speed
      coarse_world:run(1)
      fine_world:run(1)
      local label = ("seed %d, second %d: "):format(seed, second)
      t:equal(label .. table.concat(coarse_log, ", "), label .. table.concat(fine_log, ", "))
      for layer = 1, 2 do
        local large, small = coarse:state(layer), fine:state(layer)
        t:equal(large.next, small.next)
        t:near(large.time, small.time, 1e-5)
        t:near(large.progress or -1, small.progress or -1, 1e-5)
      end
      t:near(coarse_x "body", fine_x "body", 1e-4)
      t:near(coarse_x "arm", fine_x "arm", 1e-4)
    end
    notices = notices + #fine_log
  end
  t:equal(notices > 150 * 20, true)
end)

-- One that is left alone skips most of its tick, which must change nothing.
scenario("an animator goes the same way whether or not it is written to", function(t)
  for seed = 1, 150 do
    local controller = random_controller(seed, nil, true)
    local pick, between = dice(seed)
    local calm_world, calm = slider.scene(t, controller)
    local busy_world, busy = slider.scene(t, controller)
    for tick = 1, 600 do
      if tick % 150 == 0 then
        local speed, mix = pick(1, -1, 0, between(0.1, 3)), between(0, 1)
        calm.speed, busy.speed = speed, speed
        calm:set("mix", mix)
        busy:set("mix", mix)
      elseif tick % 50 == 0 then
        calm_world.time_scale = pick(1, 1, 0, between(0.1, 20))
        busy_world.time_scale = calm_world.time_scale
      end
      busy.speed = calm.speed + 1
      busy.speed = calm.speed
      calm_world:step()
      busy_world:step()
      t:equal(calm_world:hash(), busy_world:hash())
    end
  end
end)

scenario("any callback may play, stop, swap or destroy its animator, and it rewinds", function(t)
  local ten, acts = slider.clip("ten", 10), 0
  for seed = 1, 60 do
    local world = t:world { seed = seed, tick_rate = 10 }
    local hero = world:spawn { model = slider.model }
    local controllers, attach = {}
    local deeds = {
      function(animator) animator:play("b", { time = 0.1 }) end,
      function(animator) animator:crossfade("d", 0.3, { layer = 2 }) end,
      function(animator) animator:queue(ten, 0.1) end,
      function(animator) animator:stop(0.2) end,
      function(animator) animator.controller = controllers[world:random(2)] end,
      function(animator) animator:add_layer { weight = 0 } end,
      function(animator)
        animator:set_layer_weight(2, 0)
        animator:play(ten)
        t:near(hero:node "body".x, 10, 1e-4)
      end,
      function(animator)
        animator:destroy()
        attach()
      end,
    }
    local function act()
      if world:random(8) > 1 then return end
      acts = acts + 1
      deeds[world:random(#deeds)](hero.animator)
    end
    controllers[1], controllers[2] = random_controller(seed, act), random_controller(-seed, act)
    function attach()
      local animator = world:animator { entity = hero, controller = controllers[1] }
      for _, event in ipairs { "event", "enter", "exit", "pose" } do animator:on(event, act) end
    end
    attach()
    local recorder, seen = world:recorder(), {}
    local function look() return ("%s %a"):format(world:hash(), hero:node "arm".x) end
    for tick = 1, 40 do
      world:step()
      seen[tick] = look()
    end
    recorder:seek { tick = 1 + seed % 30 }
    while world.tick < 40 do
      t:equal(look(), seen[world.tick])
      world:step()
    end
  end
  t:equal(acts > 60 * 10, true)
end)

scenario("a callback may destroy the entity, and what was still to be said is dropped", function(t)
  for _, event in ipairs { "event", "enter", "pose" } do
    local world, animator = slider.scene(t, random_controller(1), { tick_rate = 1 })
    local calls = 0
    animator:on(event, function()
      calls = calls + 1
      animator.entity:destroy()
    end)
    world:run(3)
    t:equal(calls, 1)
    t:equal(animator.alive, false)
  end
end)
