-- What the window does, without the window.
local Controls = require "retake.viewer.controls"
local Session = require "retake.viewer.session"
local Tuning = require "retake.viewer.tuning"
local retake = require "retake"
local scenario = require "retake.scenario"

local function scene(distance)
  local world = retake.world()
  local hero, brain = world:spawn { name = "hero" }, world:brain { name = "main" }
  local vcam = world:vcam {
    name = "chase", follow = hero, look_at = hero, lens = { fov = 50 },
    body = retake.body.follow { offset = { 0, 0, distance }, binding = "world", damping = 0 },
    aim = retake.aim.composer { dead_zone = { 0.1, 0.2 }, damping = { 1, 2, 3 } },
  }
  hero:on("tick", function(dt)
    hero.position = hero.position + brain:relative(world.input:axis "move") * 3 * dt
  end)
  return world, vcam
end

local function field_named(fields, name)
  for _, field in ipairs(fields) do
    if field.name == name then
      return field
    end
  end
end

scenario("retake.fields describes an object's properties", function(t)
  local world, vcam = scene(5)
  local lens = field_named(retake.fields(vcam), "lens").fields
  t:equal(field_named(lens, "projection").choices, { "perspective", "orthographic" })
  local fov = field_named(lens, "fov")
  t:equal({ fov.type, fov.writable, fov.option }, { "number", true, true })
  t:equal(fov.default, world:vcam {}.lens.fov)
  t:raises(function() vcam.lens.fov = fov.max + 1 end, "fov")
  vcam.lens.fov = fov.max
  t:equal(field_named(retake.fields(world:find "main"), "active").writable, false)
  t:raises(function() retake.fields {} end, "expected an object")
end)

scenario("a replay under another rig moves the hero the same way, and keeps tuning", function(t)
  local tuning, world, vcam = Tuning.new(), scene(5)
  local session = Session.new(world, tuning)
  session:step()
  world.input:set("move", { 0, 0, 1 })
  for _ = 1, 60 do
    session:step()
  end
  t:near(session.history.shots.main[30].speed, 3, 1e-3)
  tuning:set(vcam, { "body", "offset" }, { 0, 0, 8 })

  local function replayed(distance)
    local fresh = Session.new(scene(distance), tuning, session:take())
    t:near(fresh.world:find "hero".position, { 0, 0, -3 }, 1e-4)
    return fresh.history.shots.main[1].position.z
  end
  t:near(replayed(5), 8)
  t:near(replayed(5), 8)
  t:near(replayed(-6), -6, nil, "the script's own new value wins")
end)

scenario("a replay waits out a script's own playback, and loses none of the take", function(t)
  for _, hold in ipairs { false, true } do
    local function with_kill_cam()
      local world = scene(5)
      local recorder = world:recorder {}
      world:after(0.5, function() recorder:play { from = { ago = 0.25 }, hold = hold } end)
      return world, recorder
    end
    local world, recorder = with_kill_cam()
    local session = Session.new(world, Tuning.new())
    world.input:set("move", { 1, 0, 0 })
    for frame = 1, 100 do
      session:step()
      if frame == 50 and hold then
        recorder:resume()
      end
    end
    local fresh = Session.new(with_kill_cam(), Tuning.new(), session:take())
    t:equal(fresh.world.tick, world.tick)
    t:equal(fresh.world:find "hero".position, world:find "hero".position)
  end
end)

scenario("a vcam copied as Lua makes the same vcam", function(t)
  local world, vcam = scene(5)
  vcam.lens.far, vcam.standby, vcam.name = math.huge, "never", 'a "b"'
  local plain = world:vcam { position = { 1, 2, 3 }, rotation = { yaw = 180, roll = 180 } }
  for _, original in ipairs { vcam, plain } do
    local environment = { world = world, retake = retake, math = math }
    local copy = assert(load("return " .. Tuning.as_lua(original), "copy", "t", environment))()
    t:equal(copy.name, original.name)
    for _, group in ipairs(Tuning.groups(original)) do
      for _, setting in ipairs(group.settings) do
        local copied, wanted = Tuning.read(copy, setting.path), Tuning.read(original, setting.path)
        if setting.field.type == "quat" then
          t:near(copied, wanted, 1e-3)
        else
          t:equal(copied, wanted, setting.field.name)
        end
      end
    end
  end
end)

scenario("keys, the mouse and a gamepad feed actions, and a script binds more", function(t)
  local world, controls = t:world(), Controls.new()
  retake.viewer.bind { dash = "Shift", lean = { left = "q", right = "e" } }
  controls:rebind(retake.viewer.bindings)
  local function frame(events)
    for _, event in ipairs(events) do
      controls:notice {
        control = event[1], position = event[1], value = event[2], dx = event.dx, dy = event.dy,
      }
    end
    controls:feed(world.input)
    world:step()
  end
  frame { { "w", 1 }, { "d", 1 }, { "space", 1 }, { "space", 0 }, { "left_shift", 1 }, { "q", 1 } }
  t:near(world.input:axis "move", { 0.5 ^ 0.5, 0, 0.5 ^ 0.5 })
  t:near(world.input:axis "lean", { -1, 0, 0 })
  t:equal({ world.input:down "jump", world.input:down "dash" }, { true, true })

  frame { { "w", 0 }, { "d", 0 }, { "pad_lefty", -0.5 }, { "pad_leftx", 0.05 },
    { "pad_righttrigger", 0.8 }, { "pad_rightx", 1 }, { "mouse", 0, dx = 10, dy = -5 } }
  t:near(world.input:axis "move", { 0, 0, 0.5 })
  t:near(world.input:axis "look", { 1, 0, 0 })
  t:near(world.input:delta "look", { 2, 1, 0 })
  t:equal({ world.input:down "jump", world.input:down "fire" }, { false, true })
  t:raises(function() retake.viewer.bind { dash = "spcae" } end, "did you mean 'space'")
end)
