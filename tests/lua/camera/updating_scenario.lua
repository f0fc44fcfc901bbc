local command = require "tests.support.command"
local retake = require "retake"
local scenario = require "retake.scenario"

local vec3 = retake.vec3

local counter = retake.body.custom {
  data = { updates = 0, time = 0 },
  update = function(_, dt, data)
    data.updates, data.time = data.updates + 1, data.time + dt
  end,
}

local function counted(world, options)
  options = options or {}
  options.body = counter
  local vcam = world:vcam(options)
  return vcam.body.data, vcam
end

local function second_at(world, fps)
  for _ = 1, fps do
    world:update(1 / fps)
  end
end

scenario("a vcam updates once on its clock, however many brains show it", function(t)
  for _, case in ipairs {
    { "late", "tick", 144 }, { "fixed", "frame", 60 },
    { "smart", "tick", 60 }, { "smart", "frame", 144 },
  } do
    local world = t:world()
    world:brain { update = case[1] }
    world:brain { update = case[1] }
    local hero = world:spawn()
    hero:on(case[2], function(dt) hero.position = hero.position + vec3(dt, 0, 0) end)
    local data = counted(world, { follow = hero })
    second_at(world, 144)
    data.updates, data.time = 0, 0
    second_at(world, 144)
    t:equal(data.updates, case[3], case[1])
    t:near(data.time, 1)
  end
end)

scenario("a manual brain moves only when it is advanced", function(t)
  local world = t:world()
  local brain = world:brain { update = "manual", default_blend = { curve = "linear" } }
  local data = counted(world)
  world:run(1)
  t:equal(data.updates, 0)
  brain:advance(0.25)
  world:vcam { position = { 8, 0, 0 } }
  brain:advance(0.5)
  world:run(1)
  t:near(data.time, 0.75)
  t:near(brain.output.position.x, 2)
end)

scenario("blends may advance on ticks, and an unscaled brain ignores the time scale", function(t)
  local world = t:world { time_scale = 0.5 }
  local on_ticks, unscaled = world:brain { blend_update = "fixed" }, world:brain { unscaled = true }
  world:vcam()
  world:step()
  world:vcam()
  world:update(0.04)
  t:near(on_ticks.blend.time, 0.5 * 2 / 60)
  t:near(unscaled.blend.time, 0.04)
end)

scenario("standby vcams update always, never, or one a frame with the time missed", function(t)
  local world = t:world()
  world:brain()
  world:vcam { priority = 1 }
  local always, never = counted(world), counted(world, { standby = "never" })
  local turns, vcams = {}, {}
  for i = 1, 3 do
    turns[i], vcams[i] = counted(world, { standby = "round_robin" })
  end
  world:step(31)
  t:equal(always.updates, 31)
  t:equal(never.updates, 0)
  t:equal({ turns[1].updates, turns[2].updates, turns[3].updates }, { 11, 10, 10 })
  t:near(turns[1].time, 31 / 60)
  local first = vcams[1]
  first.priority = 2
  world:step(2)
  t:near(turns[1].time, 33 / 60)
end)

scenario("a camera that goes live is never stale", function(t)
  for _, update in ipairs { "smart", "late", "fixed" } do
    local world = t:world()
    local brain, hero = world:brain { update = update, default_blend = "cut" }, world:spawn()
    local body = retake.body.follow { offset = { 0, 0, 0 }, damping = 1 }
    local chase = world:vcam { follow = hero, body = body, standby = "never" }
    world:step()
    local other = world:vcam()
    world:step(2)
    hero.position = { 50, 0, 0 }
    other.enabled = false
    world:update(1 / 60)
    t:near(brain.output.position.x, 50)
    hero.position = { 90, 0, 0 }
    chase:snap()
    world:update(0.001)
    t:near(brain.output.position.x, 90)
  end
end)

scenario("inherit_position starts from the picture, and damps from there", function(t)
  local world = t:world()
  local brain = world:brain { default_blend = "cut" }
  world:vcam { position = { 10, 0, 0 }, priority = 1 }
  local body = retake.body.follow { offset = { 0, 0, 0 }, damping = 1 }
  local chase = world:vcam { follow = world:spawn(), body = body, inherit_position = true }
  world:step()
  chase.priority = 2
  world:step()
  t:near(brain.output.position.x, 10)
  world:run(1)
  t:near(brain.output.position.x, 0.1, 1e-4)
end)

--- A hero who runs where the camera looks, with a blend and a shake under way.
local function scene(world, yaw)
  local brain, hero = world:brain { name = "main" }, world:spawn { name = "hero" }
  hero:on("tick", function(dt)
    hero.position = hero.position + brain:relative(world.input:axis "move") * 4 * dt
  end)
  local chase = world:vcam {
    follow = hero,
    body = retake.body.orbit { yaw = yaw, damping = 1, input = "look" },
    aim = retake.aim.composer { damping = 1, lookahead = 0.2 },
    noise = retake.noise.perlin(),
    extensions = { retake.extension.impulse_listener() },
  }
  local _, counting = counted(world, { position = { 5, 5, 5 }, standby = "round_robin" })
  local list = world:shot_list { counting, world:vcam(), priority = -1, loop = true }
  world:after(1, function()
    list.priority = 1
    world:impulse { duration = 1 }
  end)
  world:after(1.5, function() chase.priority = 2 end)
  world.input:set("move", { 0, 0, 1 })
  world.input:set("look", { 0.2, 0, 0 })
  return brain, hero, chase
end

scenario("a seek amid damping and blends replays bit for bit", function(t)
  local world = t:world()
  local brain = scene(world, 0)
  local recorder = world:recorder()
  local hashes, places = {}, {}
  for tick = 1, 200 do
    world:step()
    hashes[tick], places[tick] = world:hash(), brain.output.position
  end
  for _, from in ipairs { 95, 72, 10 } do
    recorder:seek { tick = from }
    for tick = from + 1, 200 do
      world:step()
      t:equal(world:hash(), hashes[tick], tick)
      t:equal(brain.output.position, places[tick])
    end
  end
end)

scenario("an excepted brain shows a vcam that is being rewound, and leaves it alone", function(t)
  local world = t:world()
  local brain, _, chase = scene(world, 0)
  local recorder = world:recorder { except = { brain } }
  world:step(20)
  local place, hash = chase.state.position, world:hash { only = { chase } }
  world:step(20)
  recorder:rewind { hold = true, to = { tick = 20 } }
  world:step(30)
  t:equal(brain.output.position, place)
  t:equal(world:hash { only = { chase } }, hash)
end)

scenario("a replayed take moves the hero the same way under a changed rig", function(t)
  local folder <close> = command.folder()
  local script = folder:write("scene.lua", [[
    local retake = require "retake"
    local world = retake.world()
    local brain, hero = world:brain(), world:spawn()
    world:vcam { follow = hero, body = retake.body.orbit { yaw = tonumber(arg[1]) } }
    world.input:set("move", { 0, 0, 1 })
    hero:on("tick", function(dt)
      hero.position = hero.position + brain:relative(world.input:axis "move") * dt
      if world.tick == 60 then print(("x = %.4f"):format(hero.position.x)) end
    end)
    return world
  ]])
  local take = folder.path .. "/run.take"
  local _, recorded = command.run("run", script, "--seconds", "1", "--record", take, "--", "90")
  local _, replayed = command.run("run", script, "--input", take, "--", "-30")
  t:equal(recorded:match "x = %S+", "x = 1.0000")
  t:equal(replayed:match "x = %S+", "x = 1.0000")
end)

scenario("a smart camera does not lurch when frames stop being ticks", function(t)
  local world = t:world()
  local brain, hero = world:brain(), world:spawn()
  hero:on("tick", function(dt) hero.position = hero.position + vec3(6 * dt, 0, 0) end)
  world:vcam { follow = hero, body = retake.body.follow { offset = { 0, 0, 5 }, damping = 1 } }
  t:run(4)
  -- A gap that closes by 99% a second trails a steady target by its speed over ln 100.
  t:always(function()
    t:near(hero.position.x - brain.output.position.x, 6 / math.log(100), 0.001)
    return true
  end)
  t:always(t:smooth(brain, { max_acceleration = 5 }))
  for _ = 1, 2 do
    t:run(0.5, { fps = 144 })
    t:run(0.5)
  end
end)
