local retake = require "retake"
local scenario = require "retake.scenario"
local support = require "tests.support.sequences"
local track, sequencer = retake.track, support.sequencer

--- Gameplay films from x = 0; the disabled shots "a" and "b" stand at 10 and 20.
local function set(t)
  local world = t:world()
  local brain = world:brain { default_blend = { duration = 2, curve = "linear" } }
  world:vcam { name = "gameplay" }
  world:vcam { name = "a", position = { 10, 0, 0 }, enabled = false }
  world:vcam { name = "b", position = { 20, 0, 0 }, enabled = false }
  world:step()
  return world, brain, function(seconds, x)
    world:run(seconds)
    t:near(brain.output.position.x, x, 1e-4)
  end
end

scenario("eased ends blend from and to gameplay, and an overlap between shots", function(t)
  local world, brain, after = set(t)
  sequencer(world, {
    track.camera {
      { stop = 4, vcam = "a", ease_in = 1 }, { start = 3, stop = 8, vcam = "b", ease_out = 2 },
    },
  }):play()
  after(0.4, 4)
  after(2.6, 10)
  after(0.25, 12.5)
  t:equal(brain.blend.from.name .. brain.blend.to.name, "ab")
  t:near(brain.blend.weight, 0.25)
  after(2.75, 20)
  t:equal(brain:is_live(world:find "a"), false)
  after(1.5, 5)
  after(0.5, 0)
end)

scenario("shots that only touch cut, as do an insert and an end with no ease", function(t)
  local world, _, after = set(t)
  sequencer(world, {
    track.camera {
      { stop = 1, vcam = "a" }, { start = 1, stop = 4, vcam = "b" },
      { start = 2, stop = 3, vcam = "a" },
    },
  }):play()
  after(59 / 60, 10)
  after(1 / 60, 20)
  after(1, 10)
  after(1, 20)
  after(1, 0)
end)

scenario("an early stop, skip or destroy blends back over the last ease", function(t)
  for _, how in ipairs { "stop", "skip", "destroy" } do
    local world, _, after = set(t)
    local player = sequencer(world, {
      track.camera { { stop = 4, vcam = "a" }, { start = 4, stop = 8, vcam = "b", ease_out = 1 } },
    })
    player:play()
    after(1, 10)
    player[how](player)
    after(0.25, 7.5)
    after(0.75, 0)
  end
end)

scenario("with no ease it blends back as the brain does, also from a vcam that vanishes",
  function(t)
  local world, _, after = set(t)
  local player = sequencer(world, {
    track.camera { { vcam = "crane" } },
    track.transform {
      target = "crane", { position = { { 0, { 0, 0, 0 } }, { 4, { 32, 0, 0 } } } },
    },
  }, { spawnables = { crane = {} } })
  player:play()
  after(1, 8)
  player:stop()
  t:equal(world:find "crane", nil)
  after(0.5, 6)
  after(1.5, 0)
  t:equal(#world:objects "vcam", 3)
end)

scenario("a shot goes on, and can be stopped, when its override is destroyed", function(t)
  local world, _, after = set(t)
  local player = sequencer(world, { track.camera { { stop = 8, vcam = "a", ease_out = 1 } } })
  player:play()
  after(1, 10)
  world:objects "override"[1]:destroy()
  after(1, 10)
  world:objects "override"[1]:destroy()
  player:stop()
  after(2, 0)
end)

scenario("through a hold the shot stays live", function(t)
  local world, brain, after = set(t)
  sequencer(world,
    { track.camera { { stop = 4, vcam = "a" } },
      track.event { { 2.1, "ask", hold = true } } }):play()
  after(10, 10)
  t:equal(brain:is_live(world:find "a"), true)
end)

scenario("a track drives the brain that it names, and needs one", function(t)
  local world, _, after = set(t)
  local second = world:brain { name = "second" }
  sequencer(world, { track.camera { brain = "second", { stop = 4, vcam = "a" } } }):play()
  after(1, 0)
  t:near(second.output.position.x, 10)
  t:raises(function() sequencer(t:world(), { track.camera { { vcam = "a" } } }):play() end,
    "has no brain")
end)

scenario("tracks drive a vcam's lens, its components and the way it looks", function(t)
  local world = set(t)
  local hero = world:spawn { name = "hero" }
  local player = sequencer(world, {
    track.property { target = "a", property = "lens.fov", { keys = { { 0, 20 }, { 2, 40 } } } },
    track.transform {
      target = "a", { rotation = { { 0, { yaw = 0 } }, { 2, { yaw = 180 - 1e-3 } } } },
    },
    track.property { target = "chase", property = "body.offset", { value = { 0, 1, -2 } } },
  }, { spawnables = { chase = { follow = "hero", body = retake.body.follow {} } } })
  player:seek(1)
  t:equal(world:find("a").lens.fov, 30)
  t:near(world:find("a").rotation * retake.vec3(0, 0, -1), { 1, 0, 0 }, 1e-4)
  t:equal(world:find("chase").follow, hero)
  t:near(world:find("chase").body.offset, { 0, 1, -2 })
end)

scenario("a transform follows a spline at an even pace, facing along it", function(t)
  local world = set(t)
  local cart = world:spawn { name = "cart" }
  local rail = retake.spline { { 0, 0, 0 }, { 4, 0, 0 }, { 4, 0, -4 }, straight = true }
  sequencer(world, {
    track.transform { target = "cart", { stop = 4, spline = rail } },
    track.transform { target = "a", { spline = rail, progress = { { 0, 1 }, { 4, 0 } } } },
  }):seek(1)
  t:near(cart.position, { 2, 0, 0 }, 1e-4)
  t:near(cart.forward, { 1, 0, 0 }, 1e-4)
  t:near(world:find("a").position, { 4, 0, -2 }, 1e-4)
  t:near(world:find("a").rotation * retake.vec3(0, 0, -1), { 0, 0, -1 }, 1e-4)
end)
