local retake = require "retake"
local scenario = require "retake.scenario"
local slider = require "tests.support.slider"

local function clip(name, windows, loop)
  return retake.clip { name = name, duration = 1, loop = loop or false, windows = windows }
end

local swing = clip("swing", { { 0.2, 0.8, "hit" }, { 0.5, 1, "cancel" } })
local idle = clip("idle", nil, true)

--- An animator, and a function that gives its window events since the last call, as "+hit -hit".
local function listening(t, options)
  options = options or {}
  local world = t:world { tick_rate = options.tick_rate or 60 }
  local entity = world:spawn { name = "hero", model = retake.mannequin }
  local animator = world:animator { entity = entity, controller = options.controller }
  local log = {}
  animator:on("window", function(name, open) log[#log + 1] = (open and "+" or "-") .. name end)
  return animator, world, function()
    local text = table.concat(log, " ")
    log = {}
    return text
  end
end

scenario("a window is open from its start until its stop", function(t)
  local animator, world, heard = listening(t)
  animator:play(swing)
  local events = { [12] = "+hit", [30] = "+cancel", [48] = "-hit", [60] = "-cancel" }
  for tick = 1, 70 do
    world:step()
    t:equal(animator:in_window "hit", tick >= 12 and tick < 48)
    t:equal(heard(), events[tick] or "")
  end
end)

scenario("windows come in order at any tick rate, on every lap, and backwards", function(t)
  local laps = { [2] = "+hit +cancel -hit -cancel", [-2] = "+cancel +hit -cancel -hit" }
  for _, tick_rate in ipairs { 1, 3, 60 } do
    for speed, lap in pairs(laps) do
      local animator, world, heard = listening(t, { tick_rate = tick_rate })
      animator.speed = speed
      animator:play(swing:with { loop = true })
      world:run(1)
      t:equal(heard(), lap .. " " .. lap .. (speed < 0 and " +cancel" or ""))
    end
  end
end)

scenario("a window closes however its clip is cut short", function(t)
  local function controller(motion) return retake.controller { states = { only = motion } } end
  for name, cut in pairs {
    play = function(animator) animator:play(idle) end,
    crossfade = function(animator) animator:crossfade(idle, 5) end,
    stop = function(animator) animator:stop(0.5) end,
    restart = function(animator) animator:play("only", { time = 0 }) end,
    weight = function(animator) animator:set_layer_weight("base", 0) end,
    controller = function(animator) animator.controller = controller(idle) end,
    override = function(animator)
      animator.controller = animator.controller:with { clips = { swing = idle } }
    end,
  } do
    local animator, world, heard = listening(t, { controller = controller(swing) })
    world:run(0.3)
    cut(animator)
    t:equal(name .. " " .. tostring(animator:in_window "hit"), name .. " false")
    world:step()
    t:equal(name .. " " .. heard(), name .. " +hit -hit")
  end
end)

scenario("a tree has its heaviest clip's windows, and two layers open a name once", function(t)
  local animator, world, heard = listening(t)
  animator:play(retake.blend_1d { parameter = "x", { 0, idle }, { 1, swing } })
  animator:set("x", 0.4)
  world:run(0.3)
  t:equal(heard(), "")
  animator:set("x", 0.6)
  animator:add_layer { name = "arms" }
  animator:play(clip("jab", { { 0, 0.65, "hit" } }), { layer = "arms" })
  world:run(0.6)
  t:equal(heard(), "+hit +cancel")
  world:run(0.5)
  t:equal(heard(), "-hit -cancel")
end)

scenario("a synced layer's clips have windows too", function(t)
  local animator, world, heard = listening(t, { controller = retake.controller {
    states = { only = idle },
    layers = { { name = "arms", sync = "base", states = { only = swing } } },
  } })
  world:run(0.9)
  t:equal(heard(), "+hit +cancel -hit")
  t:equal(animator:in_window "cancel", true)
end)

local function combo(transition)
  transition.from, transition.to, transition.duration = transition.from or "swing", "follow", 0
  return retake.controller {
    parameters = { attack = "trigger" }, default = "swing",
    states = { swing = swing, loop = idle, follow = clip "follow" }, transitions = { transition },
  }
end

scenario("a transition waits for a window or for its times, to the instant", function(t)
  for _, transition in ipairs {
    { when = "attack and in_window('cancel')" }, { when = "attack", between = { 0.5, 0.9 } },
    { when = 'attack and in_window("hit") and in_window("cancel")' }, { between = { 0.5 } },
  } do
    for _, rate in ipairs { 1, 7, 60 } do
      local animator, world = listening(t, { controller = combo(transition), tick_rate = rate })
      animator:trigger "attack"
      world:run(1)
      t:equal(animator:state().name, "follow")
      t:near(animator:state().time, 0.5, 1e-9)
    end
  end
end)

scenario("a transition that has missed its times waits for the next lap, if any", function(t)
  local controller = combo { from = { "swing", "loop" }, when = "attack", between = { 0.25, 0.5 } }
  for first, last in pairs { swing = "swing", loop = "follow" } do
    local animator, world = listening(t, { controller = controller })
    animator:play(first)
    world:run(0.6)
    animator:trigger "attack"
    world:run(0.9)
    t:equal(animator:state().name, last)
    t:near(animator:state().time, last == "follow" and 0.25 or 1.5, 1e-9)
  end
end)

scenario("windows rewind, and open and close again on the replay", function(t)
  local replays = { [6] = "+hit +cancel -hit -cancel", [24] = "+cancel -hit -cancel" }
  for _, partial in ipairs { false, true } do
    for tick, events in pairs(replays) do
      local animator, world, heard = listening(t)
      local only = partial and { animator.entity } or nil
      local recorder = world:recorder { only = only }
      animator:play(swing)
      world:run(1.5)
      local hash = world:hash { only = only }
      heard()
      recorder:seek { tick = tick }
      t:equal(animator:in_window "hit", tick == 24)
      world:step(90 - tick)
      t:equal(heard(), events)
      t:equal(world:hash { only = only }, hash)
    end
  end
end)

scenario("a sequence's clip opens its windows, and stopping it closes them", function(t)
  local animator, world, heard = listening(t)
  local tracks = { retake.track.animation { target = "hero", { clip = swing } } }
  local sequencer = world:sequencer { sequence = retake.sequence { tracks = tracks } }
  sequencer:play()
  world:run(0.4)
  t:equal(animator:in_window "hit", true)
  sequencer:stop()
  t:equal(heard(), "+hit -hit")
  t:equal(animator:in_window "hit", false)
end)

scenario("every open has its close, whatever is done to the animator", function(t)
  for seed = 1, 20 do
    math.randomseed(seed)
    local controller = combo { when = "attack and in_window('cancel')" }
    local animator, world = listening(t, { controller = controller, tick_rate = 3 * seed })
    local open = {}
    animator:on("window", function(name, opens)
      t:equal(opens, not open[name])
      open[name] = opens
    end)
    local calls = {
      function() animator:trigger "attack" end,
      function() animator:crossfade("swing", math.random() / 2, { time = math.random() }) end,
      function() animator:play(swing:with { loop = true }) end,
      function() animator:queue("swing", 0.1) end,
      function() animator.speed = math.random() * 6 - 2 end,
      function() animator:set_layer_weight(1, math.random(0, 3) / 3) end,
    }
    for _ = 1, 100 do
      calls[math.random(#calls)]()
      world:step(math.random(5))
      t:equal(animator:in_window "hit", open.hit or false)
      t:equal(animator:in_window "cancel", open.cancel or false)
    end
  end
end)

scenario("a range cuts the windows with the clip", function(t)
  local cut = swing:with { range = { 0.25, 0.5 } }
  t:equal(cut.windows, { { start = 0, stop = 0.25, name = "hit" } })
end)

scenario("tracks add curves to a clip, and replace its own", function(t)
  local walk = retake.mannequin.clips.walk
  local changed = walk:with { tracks = {
    { parameter = "grip", keys = { { 0, 0 }, { 0.5, 1 } } },
    { node = "head", property = "position", keys = { { 0, { 0, 2, 0 } } } },
  } }
  local animator, world = listening(t, { controller = retake.controller {
    parameters = { grip = "float" }, states = { only = changed },
  } })
  world:run(0.25)
  t:near(animator:get "grip", 0.5, 1e-6)
  t:equal(changed.duration, walk.duration)
  local pose = retake.mannequin:sample(changed, 0.25)
  t:near(pose:local_node "head", { 0, 2, 0 }, 1e-6)
  t:near(pose:node "left_foot", retake.mannequin:sample(walk, 0.25):node "left_foot", 1e-5)
end)

scenario("mistakes in windows and times are named", function(t)
  for message, make in pairs {
    ["windows[1]: 0.5 to 2 does not run forwards within the clip's 0 to 1 seconds"] = function()
      return swing:with { windows = { { 0.5, 2, "hit" } } }
    end,
    ["unknown window 'cancle' (did you mean 'cancel'?)"] = function()
      return combo { when = "in_window('cancle')" }
    end,
    ["a window's name in quotes"] = function() return combo { when = "in_window(hit)" } end,
    ["between: 0.6 to 0.5 does not run"] = function() return combo { between = { 0.6, 0.5 } } end,
    ["between: give it or an exit_time"] = function()
      return combo { between = { 0.1, 0.5 }, exit_time = 1 }
    end,
    ["from: unknown state 'lop'"] = function() return combo { from = { "swing", "lop" } } end,
  } do
    t:raises(make, message)
  end
end)

scenario("asking for a misspelt window is warned of, once", function(t)
  local cut = slider.clip("swing", 0):with { windows = { { 0.5, 0.6, "damage" } } }
  for _, controller in ipairs { { states = { swing = cut } }, false } do
    local world, animator = slider.scene(t, controller or nil)
    local warnings = {}
    world:on("warning", function(text) warnings[#warnings + 1] = text end)
    if not controller then
      -- A script may ask before it has played the clip.
      t:equal(animator:in_window "damage", false)
      animator:play(cut)
    end
    for _, name in ipairs { "damage", "damgae", "damgae" } do
      t:equal(animator:in_window(name), false)
    end
    t:equal(#warnings, 1)
    assert(warnings[1]:find("unknown window 'damgae' (did you mean 'damage'?)", 1, true))
  end
end)
