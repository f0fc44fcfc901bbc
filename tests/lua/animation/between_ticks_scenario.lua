-- With `interpolate`, all that is drawn shows one moment, which is a tick before the clock.
local retake = require "retake"
local scenario = require "retake.scenario"
local sequencer = require("tests.support.sequences").sequencer
local vec3, track = retake.vec3, retake.track

local model = retake.model {
  nodes = { { name = "arm" }, { name = "tip", parent = "arm", position = { 0, 0, 1 } } },
}

local function slide(from, to, loop)
  return retake.clip { duration = 1, loop = loop or false, tracks = {
    { node = "arm", property = "position", keys = { { 0, { from, 0, 0 } }, { 1, { to, 0, 0 } } } },
  } }
end

local function stage(t, options)
  local world = t:world(options or { interpolate = true, tick_rate = 10 })
  local hero = world:spawn { name = "hero", model = model }
  return world, hero, world:animator { entity = hero }, hero:socket "arm"
end

--- Calls `check` after each uneven frame from the first tick on, with the moment that is drawn.
local function film(world, seconds, check)
  local elapsed, frame = 0, 0
  while elapsed < seconds do
    frame = frame + 1
    local dt = ({ 0.0071, 0.0233, 0.0119 })[frame % 3 + 1]
    world:update(dt)
    elapsed = elapsed + dt
    if world.tick > 0 then
      check(elapsed - 1 / world.tick_rate)
    end
  end
end

--- The world position of a bone of the mannequin, from its skin as it is drawn.
local function drawn_bone(entity, bone)
  local mannequin = retake.mannequin
  local rest = mannequin:sample():node(bone)
  for i, node in ipairs(mannequin.skins[1].joints) do
    if mannequin.nodes[node].name == bone then
      local m, at = entity:skin_matrices(), (i - 1) * 16
      local function row(r)
        return m[at + r] * rest.x + m[at + 4 + r] * rest.y + m[at + 8 + r] * rest.z + m[at + 12 + r]
      end
      return vec3(row(1), row(2), row(3))
    end
  end
end

scenario("a clip is sampled at the moment that is drawn, and its loop is not blended across",
  function(t)
  local world, hero, animator, arm = stage(t)
  animator.speed = 1.3
  animator:play(slide(0, 1, true))
  film(world, 2, function(time)
    t:near(arm.render_position.x, 1.3 * time % 1, 1e-3)
    t:near(hero:node("arm").x, (1.3 * world.time + 1e-6) % 1, 1e-3, "the node stays with the tick")
  end)
end)

scenario("a socket is drawn on the arc of its bone", function(t)
  local world, hero, animator = stage(t)
  local tip = hero:socket "tip"
  animator:play(retake.clip { duration = 0.5, loop = false, tracks = {
    { node = "arm", property = "rotation", keys = { { 0, { yaw = 0 } }, { 0.5, { yaw = 170 } } } },
  } })
  film(world, 0.55, function(time)
    local angle = math.rad(340 * time)
    t:near(tip.render_position, { math.sin(angle), 0, math.cos(angle) }, 1e-3)
  end)
end)

scenario("a fade is drawn from its start to its end, both inside ticks", function(t)
  local world, _, animator, arm = stage(t)
  animator:play(slide(0, 1))
  world:on("tick", function()
    if world.tick == 3 then animator:crossfade(slide(10, 12), 0.35) end
  end)
  film(world, 1, function(time)
    local share = math.min(math.max((time - 0.2) / 0.35, 0), 1)
    t:near(arm.render_position.x, time * (1 - share) + (10 + 2 * (time - 0.2)) * share, 1e-3)
  end)
end)

scenario("playing a clip again is a cut", function(t)
  local world, _, animator, arm = stage(t)
  local clip = slide(0, 1)
  animator:play(clip)
  world:on("tick", function()
    if world.tick == 4 then animator:play(clip, { time = 0 }) end
  end)
  film(world, 0.9, function(time)
    t:near(arm.render_position.x, time < 0.3 and time or time - 0.3, 1e-3)
  end)
end)

scenario("a sequence's clip and its eases are drawn between ticks", function(t)
  local world = t:world { interpolate = true, tick_rate = 10 }
  local arm = world:spawn { name = "hero", model = model }:socket "arm"
  sequencer(world, { track.animation {
    target = "hero", { clip = slide(4, 6), start = 0.2, stop = 1.2, ease_in = 0.4, ease_out = 0.4 },
  } }, { duration = 2 }):play()
  film(world, 1.6, function(time)
    local weight = math.max(math.min((time - 0.2) / 0.4, (1.2 - time) / 0.4, 1), 0)
    t:near(arm.render_position.x, weight * (4 + 2 * (time - 0.2)), 2e-3, ("at %g s"):format(time))
  end)
end)

scenario("pose edits and scale are drawn between ticks", function(t)
  local world, hero, animator, arm = stage(t)
  animator:on("pose",
    function(pose) pose:set_local_node("arm", { position = { 3 * world.time, 0, 0 } }) end)
  hero:on("tick", function() hero.scale = 1 + world.time end)
  film(world, 1, function(time) t:near(arm.render_position.x, 3 * time * (1 + time), 1e-4) end)
end)

scenario("a hand that IK carries along a line is drawn on that line, with its sword", function(t)
  local world = t:world { interpolate = true }
  local hero = world:spawn { model = retake.mannequin }
  local animator, sword = world:animator { entity = hero }, hero:socket "right_hand"
  local function goal(time) return vec3(-0.2, 1 + 0.4 * time, 0.3 + 4 * time) end
  animator:play "run"
  hero:on("tick", function(dt) hero:move { 0, 0, 4 * dt } end)
  animator:on("ik", function() animator:set_ik("right_hand", { position = goal(world.time) }) end)
  film(world, 0.7, function(time)
    t:near(sword.render_position, drawn_bone(hero, "right_hand"), 1e-5)
    if time > 1 / 60 then t:near(sword.render_position, goal(time), 1e-3) end
  end)
end)

scenario("under a changing time scale, poses, entities and frames keep one time", function(t)
  for seed = 1, 8 do
    math.randomseed(seed)
    local world, hero, animator, arm = stage(t, {
      interpolate = true, tick_rate = math.random(5, 60),
    })
    animator:play(retake.clip { duration = 20, loop = false, tracks = {
      { node = "arm", property = "position", keys = { { 0, { 0, 0, 0 } }, { 20, { 20, 0, 0 } } } },
    } })
    hero:on("tick", function(dt) hero:move { 0, 0, dt } end)
    local framed, offset = 0, nil
    world:on("frame", function(dt) framed = framed + dt end)
    for _ = 1, 100 do
      if math.random() < 0.2 then world.time_scale = math.random(0, 12) / 4 end
      world:update(math.random() * 0.05)
      local at = arm.render_position
      t:near(at.x, at.z, 1e-3, "seed " .. seed)
      if world.tick > 0 then
        offset = offset or framed - at.z
        t:near(framed - at.z, offset, 1e-4, "seed " .. seed)
      end
    end
  end
end)

scenario("reading what is drawn leaves the hash alone, and a restore draws the same", function(t)
  local function run(reads)
    local world = t:world { interpolate = true }
    local hero = world:spawn { model = retake.mannequin }
    local animator, sword = world:animator { entity = hero }, hero:socket "right_hand"
    animator:play "walk"
    animator:on("ik", function() animator:look_at { position = { world.time, 1, 2 } } end)
    hero:on("tick", function()
      hero.data.seen = sword.render_position
      if world.tick == 10 then animator:crossfade("run", 0.2) end
    end)
    while world.tick < 30 do
      world:update(reads and 1 / 144 or 1 / 60)
      if reads then drawn_bone(hero, "head") end
    end
    return world, sword
  end
  local world, sword = run(true)
  t:equal(world:hash(), run(false):hash())
  local drawn, snapshot = sword.render_position, world:snapshot()
  world:run(0.2)
  snapshot:restore()
  t:equal(sword.render_position, drawn)
end)

scenario("boarding a moving platform is not seen, whenever in the tick it comes", function(t)
  for seed = 1, 12 do
    math.randomseed(seed)
    local world = t:world { interpolate = true, tick_rate = 10 }
    local deck = world:spawn {
      position = { math.random(50, 200), 0, 0 }, rotation = { yaw = math.random(360) },
      scale = { seed % 2 == 0 and -2 or 2, 2, 2 },
    }
    local hero = world:spawn()
    world:on(seed % 3 == 0 and "late_tick" or "tick", function()
      if world.tick == 4 or world.tick == 7 then
        local position, rotation = hero.world_position, hero.world_rotation
        hero.parent = world.tick == 4 and deck or nil
        hero.world_position, hero.world_rotation = position, rotation
      end
    end)
    deck:on("tick", function(dt)
      deck:move { 0, 0, 5 * dt }
      hero.world_position = vec3(world.time, 0, 0)
    end)
    film(world, 1, function(time)
      t:near(hero.render_position, { time, 0, 0 }, 1e-3, "seed " .. seed)
      t:near(hero.render_rotation, { yaw = 0 }, 0.01, "seed " .. seed)
    end)
  end
end)

scenario("a change of parent that moves the entity is a jump", function(t)
  local world = t:world { interpolate = true, tick_rate = 10 }
  local hand, sword =
    world:spawn { position = { 100, 0, 0 } }, world:spawn { position = { 7, 0, 0 } }
  world:on("tick", function()
    if world.tick == 3 then sword.position, sword.parent = vec3(1, 0, 0), hand end
  end)
  film(world, 0.6,
    function() t:near(sword.render_position.x, world.tick < 3 and 7 or 101, 1e-4) end)
end)

scenario("a slow rewind draws a socket on its joint in the tick that made it", function(t)
  for _, interpolate in ipairs { true, false } do
    local world, hero, animator, arm = stage(t, { interpolate = interpolate, tick_rate = 10 })
    animator:play(slide(0, 1))
    world:on("tick", function()
      if world.tick == 5 then hero:socket "tip" end
    end)
    local recorder = world:recorder()
    world:step(8)
    recorder:rewind { speed = 0.3 }
    local earliest = math.huge
    for _ = 1, 100 do
      world:update(1 / 60)
      local tip = world:find "hero/tip"
      if tip then
        t:near(tip.render_position, arm.render_position + vec3(0, 0, 1), 1e-5)
        earliest = math.min(earliest, arm.render_position.x)
      end
    end
    t:near(earliest, 0.4, 0.006, "the whole of that tick was drawn")
  end
end)

--- No clip here travels 1.5 m in a tick, so a longer move is a jump.
local function expect_travel_and_jumps(t, world, hero, label)
  local before, last, tick = nil, hero.position.x, 0
  film(world, 2.5, function(moment)
    if world.tick > tick then before, last, tick = last, hero.position.x, world.tick end
    local share = math.abs(last - before) > 1.5 and 1 or moment * 10 - (tick - 1)
    t:near(hero.render_position.x, before + (last - before) * share, 1e-4, label)
  end)
end

scenario("a clip that moves its own entity is drawn as travel, except where it jumps", function(t)
  for seed = 1, 12 do
    math.randomseed(seed)
    local world, hero, animator = stage(t)
    local leap, speed = 0.15 + 0.1 * math.random(6), seed % 3 == 0 and -1 or 1
    local steps = seed % 2 == 0
    animator.speed = speed
    animator:play(retake.clip { duration = 1, tracks = {
      {
        property = "position", interpolation = steps and "step" or "linear",
        keys = { { 0, { 0, 0, 0 } }, { steps and leap or 1, { 10, 0, 0 } } },
      },
    } })
    world:after(1.55, function()
      animator:play(retake.clip { duration = 1, tracks = {
        { property = "position", keys = { { 0, { -50, 0, 0 } } } },
      } })
    end)
    expect_travel_and_jumps(t, world, hero, "seed " .. seed)
  end
end)

local function shove(from, speed, seconds)
  local keys = { { 0, { from, 0, 0 } }, { seconds, { from + speed * seconds, 0, 0 } } }
  return retake.clip { tracks = { { property = "position", keys = keys } } }
end

scenario("a transition with no fade is a jump, unless the new clip carries on", function(t)
  for seed = 1, 24 do
    math.randomseed(seed)
    local world, hero, animator = stage(t)
    local seconds, start = 0.3 + math.random(), seed % 2 * 20
    local first = shove(start, 10, seconds)
    local second = shove(start + 10 * seconds + (seed % 4 < 2 and 0 or 30), 10, 3)
    local way = { from = "first", to = "second", duration = 0, exit_time = 1 }
    if seed % 3 == 0 then
      animator:play(first)
      animator:queue(second, 0)
    else
      if seed % 3 == 1 then
        way.exit_time, way.when, way.to = nil, "go", seed > 12 and "nothing" or "second"
        second = shove(-30, 10, 3)
        world:after(0.25, function() animator:trigger "go" end)
      end
      animator:destroy()
      animator = world:animator { entity = hero, controller = retake.controller {
        parameters = { go = "trigger" }, default = "first", transitions = { way },
        states = { first = first, second = second, nothing = {} },
      } }
    end
    expect_travel_and_jumps(t, world, hero, "seed " .. seed)
  end
end)

scenario("a loop's end that a layer hides does not break the entity's travel", function(t)
  local world, hero, animator = stage(t)
  animator:play(shove(0, 10, 0.75))
  animator:add_layer { name = "top" }
  animator:play(shove(0, 4, 3), { layer = "top" })
  film(world, 2, function(moment) t:near(hero.render_position.x, 4 * moment, 1e-4) end)
end)

scenario("a cut in another layer does not break a fade of the entity's place", function(t)
  local world, hero, animator = stage(t)
  animator:play(shove(0, 0, 1))
  animator:crossfade(shove(10, 0, 1), 2)
  animator:add_layer { name = "arm" }
  animator:play(slide(0, 1), { layer = "arm" })
  animator:queue(slide(1, 2), 0, { layer = "arm" })
  film(world, 1.5, function(moment) t:near(hero.render_position.x, 5 * moment, 1e-4) end)
end)

scenario("a layer whose weight rises on each tick moves its entity smoothly", function(t)
  local world, hero, animator = stage(t)
  animator:add_layer { name = "top", weight = 0 }
  animator:play(retake.clip { duration = 1, tracks = {
    { property = "position", keys = { { 0, { 10, 0, 0 } } } },
  } }, { layer = "top" })
  world:on("tick", function() animator:set_layer_weight("top", world.tick / 10) end)
  film(world, 0.9, function(moment) t:near(hero.render_position.x, 10 * moment, 1e-4) end)
end)

scenario("a clip that a script scrubs moves its entity smoothly", function(t)
  local world, hero, animator = stage(t)
  local clip = retake.clip { duration = 1, tracks = {
    { property = "position", keys = { { 0, { 0, 0, 0 } }, { 1, { 10, 0, 0 } } } },
  } }
  animator.speed = 0
  animator:play(clip)
  world:on("tick", function() animator:play(clip, { time = world.tick / 10 }) end)
  film(world, 0.9, function(moment) t:near(hero.render_position.x, 10 * moment, 1e-4) end)
end)
