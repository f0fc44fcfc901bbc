local retake = require "retake"
local scenario = require "retake.scenario"
local slider = require "tests.support.slider"

local clip = slider.clip

local function listen(animator)
  local heard = {}
  animator:on("event", function(name) heard[#heard + 1] = name end)
  return heard
end

local function with_events(events, options)
  options = options or {}
  options.events = events
  return clip("marked", 0, 1, options)
end

scenario("an event at 0 fires three times in 2.5 s, or once without a loop", function(t)
  for _, tick_rate in ipairs { 2, 60 } do
    for loop, count in pairs { [true] = 3, [false] = 1 } do
      local world, animator = slider.scene(t, nil, { tick_rate = tick_rate })
      local heard = listen(animator)
      animator:play(with_events({ { 0, "start" } }, { loop = loop }))
      world:run(2.5)
      t:equal(#heard, count)
    end
  end
end)

scenario("events fire backwards in reverse order, and carry their payloads", function(t)
  local world, animator = slider.scene(t, nil, { tick_rate = 2 })
  local heard, payload = listen(animator), { size = 3 }
  animator:on("event", function(name, given) t:equal(given, name == "b" and payload or nil) end)
  animator:play(with_events { { 0.2, "a" }, { 0.5, "b", payload }, { 0.9, "c" } })
  world:run(1.5)
  animator.speed = -1
  world:run(2)
  t:equal(table.concat(heard), "abcab" .. "acbacb")
end)

scenario("a clip that has ended turns back at once, and one played backwards starts at its end",
  function(t)
    local world, animator, x = slider.scene(t)
    local door = with_events({ { 0, "shut" }, { 1, "open" } }, { loop = false })
    local heard = listen(animator)
    animator:play(door)
    world:run(3)
    animator.speed = -1
    world:run(0.25)
    t:near(x(), 0.75, 1e-4)
    world:run(3)
    t:equal(table.concat(heard, " "), "shut open shut")
    animator:play(door:with { name = "again" })
    t:near(x(), 1, 1e-4)
  end)

scenario("only the heaviest clip of a tree fires its events", function(t)
  local steps = { { 0.25, "step" }, { 0.75, "step" } }
  local tree = retake.blend_1d {
    parameter = "speed",
    { 0, clip("idle", 0) }, { 1, with_events(steps) }, { 2, with_events(steps) },
  }
  for speed, count in pairs { [0] = 0, [1.5] = 6 } do
    local world, animator = slider.scene(t)
    local heard = listen(animator)
    animator:play(tree)
    animator:set("speed", speed)
    world:run(3)
    t:equal(#heard, count)
  end
end)

scenario("a tick fires at most 64 laps of events, and time still wraps exactly", function(t)
  local world, animator, x = slider.scene(t, nil, { tick_rate = 1 })
  local heard = listen(animator)
  animator:play(with_events { { 0.5, "beat" } })
  for _, speed in ipairs { 63, 64, 65, 1e6 + 0.25 } do
    animator.speed = speed
    local before = #heard
    world:step()
    t:equal(#heard - before, math.min(speed, 64))
  end
  t:near(x(), 0.25, 1e-4)
end)

scenario("a looping clip of no length holds its pose, and one of 1e-9 s does not hang", function(t)
  for duration, count in pairs { [0] = 1, [1e-9] = 640 } do
    local world, animator, x = slider.scene(t)
    local heard = listen(animator)
    animator:play(clip("flash", 3, 3, { duration = duration, events = { { 0, "start" } } }))
    world:step(10)
    t:equal(#heard, count)
    t:near(x(), 3, 1e-4)
  end
end)

scenario("a state is entered as its fade starts, updated, and left as it ends", function(t)
  local log, seconds = {}, 0
  local world, animator = slider.scene(t, {
    default = "a",
    states = { a = { on_update = function(_, dt) seconds = seconds + dt end }, b = {} },
    transitions = { { from = "a", to = "b", exit_time = 0.5, duration = 0.25 } },
  }, { tick_rate = 4 })
  for _, event in ipairs { "enter", "exit" } do
    animator:on(event, function(state, layer)
      log[#log + 1] = ("%d %s %s/%s"):format(world.tick, event, layer, state)
    end)
  end
  world:run(2)
  t:equal(table.concat(log, ", "), "1 enter base/a, 2 enter base/b, 3 exit base/a")
  t:near(seconds, 0.5, 1e-9)
end)

scenario("an unscaled animator ignores the world's time scale", function(t)
  local world, animator, x = slider.scene(t, nil, { time_scale = 0.5 })
  animator:play(clip("ramp", 0, 1))
  world:run(0.5)
  animator.unscaled = true
  world:run(0.5)
  t:near(x(), 0.75, 1e-4)
end)

scenario("a clip drives properties and parameters, and gives them back as it fades", function(t)
  local world = t:world()
  local lamp = world:spawn { properties = { intensity = 0.1 } }
  local animator = world:animator { entity = lamp }
  animator:play(retake.clip { loop = false, tracks = {
    { property = "intensity", keys = { { 0, 0 }, { 1, 2.1 } } },
    { property = "rotation", keys = { { 0, { yaw = 0 } }, { 1, { yaw = 90 } } } },
    { property = "visible", keys = { { 0, 1 }, { 0.5, 0 } }, interpolation = "step" },
    { parameter = "noise", keys = { { 0, 0 }, { 1, 4 } } },
  } })
  world:run(1)
  t:equal(lamp.visible, false)
  t:near(animator:get "noise", 4)
  animator:stop(1)
  world:run(0.25)
  t:near(lamp.intensity, 1.6)
  t:near(lamp.rotation, retake.quat.axis_angle({ 0, 1, 0 }, 67.5), 0.01)
  world:run(0.75)
  t:equal(lamp.intensity, 0.1)
  lamp.intensity = 5
  world:step()
  t:equal(lamp.intensity, 5)
end)

scenario("a track with nothing to drive is reported once; a clip of such is refused", function(t)
  local world, warnings = t:world(), {}
  world:on("warning", function(message) warnings[#warnings + 1] = message end)
  local wag = clip("wag", 0, 1, { nodes = { "body", "tail" } })
  local animator
  for _ = 1, 3 do
    animator = world:animator { entity = world:spawn { model = slider.model } }
    animator:play(wag)
    world:step()
  end
  t:equal(#warnings, 1)
  t:equal(warnings[1]:match "clip 'wag' has a track for node '(%a+)'", "tail")
  local glow = retake.clip { tracks = { { property = "glow", keys = { { 0, 1 } } } } }
  t:raises(function() animator:play(glow) end, "property 'glow'")
  t:raises(function() world:animator { entity = world:spawn() }:play(wag) end, "has no model")
end)

scenario("a track plays with its own tangents and wrap", function(t)
  local world, animator, x = slider.scene(t)
  animator:play(retake.clip { duration = 4, tracks = {
    { node = "body", property = "position", interpolation = "cubic", wrap = "ping_pong", keys = {
      { 0, { 0, 0, 0 }, tangent = { 2, 0, 0 } }, { 1, { 1, 0, 0 }, tangent = { 0, 0, 0 } },
    } },
  } })
  world:run(1.75)
  t:near(x(), 2 * 0.25 - 0.25 ^ 2, 1e-5)
end)
