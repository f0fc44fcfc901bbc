-- Motion matching on the mannequin, whose walk is 1.4 m/s and whose run is 4 m/s.
local retake = require "retake"
local scenario = require "retake.scenario"
local vec3 = retake.vec3

local model = retake.mannequin
local idle, walk, run, jump = model.clips.idle, model.clips.walk, model.clips.run, model.clips.jump
local short_walk = { walk:with { loop = false }, velocity = { 0, 0, 1.4 } }

-- Every scenario loads this file, so each builds only the database that it needs.
local function database_of(clips, options)
  options = options or {}
  options.model, options.clips = model, clips
  return retake.motion_database(options)
end

local function character(world, motion, options)
  options = options or {}
  options.model = options.model or model
  local hero = world:spawn(options)
  local animator = world:animator { entity = hero, root_motion = true }
  animator:play(motion)
  return hero, animator
end

local function velocity_of(world, hero)
  local start = hero.world_position
  world:run(0.5)
  return (hero.world_position - start) * 2
end

-- The greatest change in a foot's velocity from one sample to the next, in metres a sample.
local function worst_jolt(samples, advance, read)
  local worst, last, moved = 0, read(), nil
  for _ = 1, samples do
    advance()
    local now = read()
    worst = math.max(worst, moved and moved:distance(now - last) or 0)
    last, moved = now, now - last
  end
  return worst
end

scenario("it goes at any velocity, faces that way, and picks the nearest gait", function(t)
  local world = retake.world()
  local hero, animator = character(world, database_of { idle, walk, run })
  for _, step in ipairs {
    { vec3(0, 0, 0.4), "walk" }, { vec3(-1.8, 0, 0), "walk" }, { vec3(2.4, 0, -1.8), "run" },
    { vec3(0, 0, 5), "run" },
  } do
    animator:steer { velocity = step[1] }
    world:run(2.5)
    t:near(velocity_of(world, hero), step[1], 0.03)
    t:near(hero.forward, step[1]:normalized(), 0.02)
    t:equal(animator:explain().name, step[2])
  end
end)

scenario("asked to stand, it neither moves nor turns, even with no idle to play", function(t)
  for _, motion in ipairs { database_of { idle, walk }, database_of { walk } } do
    local world = retake.world()
    local hero, animator = character(world, motion)
    animator:steer { velocity = { 1, 0, 1 } }
    world:run(2)
    animator:steer()
    world:run(2)
    local position, rotation = hero.position, hero.rotation
    world:run(3)
    t:equal(hero.position, position)
    t:near(hero.rotation, rotation, 1e-6)
  end
end)

scenario("`facing` makes it strafe, and turn on the spot", function(t)
  local world = retake.world()
  local hero, animator = character(world, database_of { idle, walk })
  animator:steer { velocity = { 1, 0, 1 }, facing = { 0, 0, 7 } }
  world:run(2)
  t:near(velocity_of(world, hero), { 1, 0, 1 }, 0.03)
  t:near(hero.forward, { 0, 0, 1 }, 0.01)
  animator:steer { facing = { -1, 5, 0 } }
  world:run(3)
  t:near(velocity_of(world, hero), { 0, 0, 0 }, 1e-6)
  t:near(hero.forward, { -1, 0, 0 }, 0.01)
end)

scenario("the steering is in the world, under any parent and after a shift", function(t)
  for _, scale in ipairs { { 2, 2, 2 }, { -1, 1, 1 } } do
    local world = retake.world()
    local deck = world:spawn { position = { 900, 0, 0 }, rotation = { yaw = 70 }, scale = scale }
    local hero, animator = character(world, database_of { walk }, { parent = deck })
    animator:steer { velocity = { 0, 9, -2 } }
    world:run(1)
    world:shift_origin { 900, 0, 0 }
    world:run(1.5)
    t:near(velocity_of(world, hero), { 0, 0, -2 }, 0.03)
    t:near(animator:explain().wanted[4].position - hero.world_position, { 0, 0, -2 }, 0.05)
  end
end)

scenario("it follows at 10 ticks a second as it does at 240", function(t)
  for _, rate in ipairs { 10, 240 } do
    local world = retake.world { tick_rate = rate }
    local hero, animator = character(world, database_of { walk, run })
    animator:steer { velocity = { -2, 0, -2 } }
    world:run(2.5)
    t:near(velocity_of(world, hero), { -2, 0, -2 }, 0.05)
  end
end)

scenario("with `warp = false` the clips keep their own speed", function(t)
  local world = retake.world()
  local hero, animator = character(world, database_of({ walk, run }, { warp = false }))
  animator:steer { velocity = { 0, 0, 1.8 } }
  world:run(2)
  t:near(velocity_of(world, hero), { 0, 0, 1.4 }, 0.03)
end)

scenario("a jump does not pop, on ticks or between them", function(t)
  local function jolt(seconds)
    local world = retake.world { interpolate = true }
    local database = database_of({ idle, walk }, { blend_time = seconds })
    local hero, animator = character(world, database)
    local foot = hero:socket "left_foot"
    world:run(0.5)
    world:update(1 / 240)
    animator:steer { velocity = { 0, 0, 1.4 } }
    local worst = worst_jolt(60, function() world:update(1 / 240) end, function()
      return foot.render_position
    end)
    t:equal(animator:explain().name, "walk")
    return worst
  end
  -- A centimetre in a 240th of a second would be a sudden change of 2.4 m/s.
  t:equal(jolt(nil) < 0.005, true)
  t:equal(jolt(0) > 0.05, true)
end)

scenario("tags choose among the clips, and a cost keeps one away", function(t)
  local sneak, limp = walk:with { name = "sneak" }, walk:with { name = "limp" }
  local world = retake.world()
  local _, animator = character(world, database_of {
    { limp, cost = 5, tags = { "low", "hurt" } },
    { walk, tags = "tall" },
    { clip = sneak, tags = "low" },
  })
  for _, step in ipairs {
    { {}, "walk" }, { { tags = "low" }, "sneak" }, { { tags = { "hurt", "low" } }, "limp" },
    { { without = "low" }, "walk" },
  } do
    step[1].velocity = { 0, 0, 1.4 }
    animator:steer(step[1])
    world:step()
    t:equal(animator:explain().name, step[2])
  end
  t:equal(animator:explain().reason, "tags")
  t:raises(function() animator:steer { tags = "hurts" } end,
    "unknown tag 'hurts' (did you mean 'hurt'?)")
  t:raises(function() animator:steer { tags = { "low", "tall" } } end, "rule out every clip")
  world:run(1)
  t:near(animator.delta_position * 60, { 0, 0, 1.4 }, 0.03)
end)

scenario("a mirror image gives the side that the clips lack", function(t)
  local world = retake.world()
  local both = retake.motion_database {
    model = model, mirror = true, warp = false, clips = { { walk, velocity = { 1, 0, 0 } } },
  }
  t:equal(both.clip_count, 2)
  local hero, animator = character(world, both)
  for _, side in ipairs { 1, -1 } do
    animator:steer { velocity = { side, 0, 0 }, facing = { 0, 0, 1 } }
    world:run(1)
    t:near(velocity_of(world, hero), { side, 0, 0 }, 1e-3)
    t:equal(animator:explain().mirrored, side < 0)
  end
end)

scenario("root motion that a clip keeps is mirrored with it", function(t)
  local travel = { bake = { "position", "rotation" }, velocity = { 1, 0, 0 } }
  local sidestep = { walk:with { root_motion = travel }, keep_root_motion = true }
  local world = retake.world()
  local hero, animator =
    character(world, database_of({ sidestep }, { mirror = true, warp = false }))
  animator:steer { velocity = { -1, 0, 0 }, facing = { 0, 0, 1 } }
  world:run(1)
  t:near(velocity_of(world, hero), { -1, 0, 0 }, 1e-3)
  sidestep.velocity = { 0, 0, 1 }
  t:raises(function() database_of { sidestep } end, "velocity: with keep_root_motion")
end)

scenario("a weight scales its term, and the terms add up to the cost", function(t)
  local function costs(weights)
    local world = retake.world()
    local _, animator = character(world,
      retake.motion_database { model = model, clips = { idle }, weights = weights, damping = 0 })
    animator:steer { velocity = { 0, 0, 0.9 } }
    return animator:explain()
  end
  -- The idle goes nowhere, and the wanted path is 0.3, 0.6 and 0.9 m away. The unit is 0.4 legs.
  local expected = (0.3 ^ 2 + 0.6 ^ 2 + 0.9 ^ 2) / (0.4 * model.avatar.leg_length) ^ 2
  t:near(costs().costs.path, expected, 1e-3)
  local why = costs { path = 3, penalty = 0 }
  t:near(why.costs.path, 3 * expected, 1e-3)
  t:near(why.cost, 3 * expected, 1e-3)
end)

scenario("a clip that ends is left in time, and `explain` says why", function(t)
  local world = retake.world()
  local hero, animator = character(world, database_of({ short_walk }, { jump_cost = 1e9 }))
  animator:steer { velocity = { 0, 0, 1.4 } }
  t:equal(animator:explain().reason, "start")
  world:run(3)
  local hash, why = world:hash(), animator:explain()
  t:equal(why.reason, "clip_end")
  t:equal(why.index, 1)
  t:near(why.matched[4].position - why.matched[1].position, { 0, 0, 1.4 }, 0.02)
  t:equal(world:hash(), hash)
  t:near(velocity_of(world, hero), { 0, 0, 1.4 }, 0.02)
  animator:play(idle)
  t:equal(animator:explain(), nil)
end)

scenario("it takes over from a clip at the same point of the stride", function(t)
  for _, time in ipairs { 0.2, 0.7 } do
    local world = retake.world()
    local _, animator = character(world, walk)
    world:run(time)
    animator:steer { velocity = { 0, 0, 1.4 } }
    animator:crossfade(database_of { walk, run }, 0.2)
    t:equal(animator:explain().name, "walk")
    t:near(animator:explain().time, time, 1 / 30)
  end
end)

for _, blend in ipairs { "crossfade", "inertial" } do
  scenario("a state plays it, and leaves and comes back by a " .. blend, function(t)
    local travel = { bake = { "position", "rotation" }, velocity = { 0, 0, 3 } }
    local controller = retake.controller {
      parameters = { leap = "trigger" },
      default = "move",
      states = { move = database_of { idle, walk }, leap = jump:with { root_motion = travel } },
      transitions = {
        { from = "move", to = "leap", when = "leap", duration = 0.2, blend = blend },
        { from = "leap", to = "move", exit_time = 0.8, blend = blend },
      },
    }
    local world = retake.world()
    local hero = world:spawn { model = model }
    local animator = world:animator { entity = hero, root_motion = true, controller = controller }
    local entered, steps = {}, 0
    animator:on("enter", function(state) entered[#entered + 1] = state end)
    animator:on("event", function(name) steps = steps + (name == "step" and 1 or 0) end)
    t:equal(animator:explain().name, "idle")
    world:step()
    animator:steer { velocity = { 0, 0, 0.5 } }
    world:run(3)
    t:equal(steps >= 3, true)
    animator:trigger "leap"
    -- The speed rises evenly from that of the shortened stride to that of the leap.
    local jolt = worst_jolt(20, function() world:step() end, function() return hero.position end)
    t:equal(jolt < 0.5 / 60, true)
    t:near(animator.delta_position * 60, { 0, 0, 3 }, 1e-3)
    t:equal(animator:explain(), nil)
    world:run(3)
    t:near(velocity_of(world, hero), { 0, 0, 0.5 }, 0.03)
    t:equal(entered, { "move", "leap", "move" })
  end)
end

local function controlled(controller)
  local world = retake.world()
  local hero = world:spawn { model = model }
  return world, hero,
    world:animator { entity = hero, root_motion = true, controller = retake.controller(controller) }
end

scenario("a state's speed scales it as the animator's does, and 0 holds the pose", function(t)
  local database = database_of({ idle, walk, run }, { blend_time = 0 })
  local function after_a_turn(state_speed, animator_speed)
    local world, hero, animator = controlled {
      parameters = { pace = "float" }, default = "move",
      states = { move = { motion = database, speed_parameter = "pace" } },
    }
    animator:set("pace", 1)
    animator:steer { velocity = { 0, 0, 1.4 } }
    world:run(2)
    local start = hero:node "left_foot"
    animator:set("pace", state_speed)
    animator.speed = animator_speed
    animator:steer { velocity = { 4, 0, 0 } }
    world:run(1)
    return hero:node "left_foot" - start
  end
  t:near(after_a_turn(4, 1), after_a_turn(1, 4), 1e-3)
  t:near(after_a_turn(0, 1), { 0, 0, 0 }, 1e-6)
end)

scenario("a second layer can start one in the middle of a tick", function(t)
  local database = database_of { idle, walk }
  local world, _, animator = controlled {
    parameters = { go = "bool" }, default = "move", states = { move = database },
    layers = { {
      name = "arms", weight = 0, default = "rest", states = { rest = idle, swing = database },
      transitions = { { from = "rest", to = "swing", when = "go" } },
    } },
  }
  animator:steer { velocity = { 0, 0, 1 } }
  world:run(3)
  animator:set("go", true)
  world:step()
  t:equal(animator:explain("arms").reason, "start")
  t:near(animator.delta_position * 60, { 0, 0, 1 }, 0.03)
end)

scenario("a fade out of it that is interrupted keeps the shortened stride", function(t)
  local world = retake.world()
  local hero, animator = character(world, database_of { walk })
  animator:steer { velocity = { 0, 0, 0.35 } }
  world:run(2)
  animator:crossfade(jump, 10)
  world:step()
  animator:crossfade(idle, 10)
  t:near(velocity_of(world, hero), { 0, 0, 0.35 }, 0.02)
end)

for _, blend in ipairs { "crossfade", "inertial" } do
  scenario("a database with no warp takes over at the warped speed: " .. blend, function(t)
    local world = retake.world()
    local hero, animator = character(world, database_of { walk })
    animator:steer { velocity = { 0, 0, 0.4 } }
    world:run(2)
    animator:crossfade(database_of({ walk }, { warp = false }), 1, { blend = blend })
    world:step()
    t:near(animator.delta_position * 60, { 0, 0, 0.4 }, 0.03)
    t:equal(animator:explain().stride, 1)
    world:run(1)
    t:near(velocity_of(world, hero), { 0, 0, 1.4 }, 0.03)
  end)
end

for _, partly in ipairs { false, true } do
  scenario(partly and "`only` takes it back to before it began" or "it rewinds exactly", function(t)
    local world, database = retake.world(), database_of { short_walk, run }
    local hero = world:spawn { model = model }
    local animator = world:animator { entity = hero, root_motion = true }
    local recorder = world:recorder { only = partly and { hero } or nil }
    local function play()
      local feet = {}
      for tick = 1, 90 do
        if tick == 5 then animator:play(database) end
        if tick % 30 == 10 then animator:steer { velocity = { tick / 25, 0, 1 } } end
        world:step()
        feet[tick] = hero:node "left_foot"
      end
      return feet
    end
    world:step()
    local start, first = world.tick, play()
    recorder:seek { tick = start + 42 }
    t:equal(hero:node "left_foot", first[42])
    recorder:seek { tick = start }
    t:equal(play(), first)
  end)
end

scenario("a model that is no humanoid needs its feet named", function(t)
  local stilts = retake.model { nodes = {
    { name = "body", position = { 0, 1, 0 } },
    { name = "a", parent = "body", position = { 0.2, -1, 0 } },
    { name = "b", parent = "body", position = { -0.2, -1, 0 } },
  } }
  local glide = retake.clip { tracks = {
    { node = "body", property = "position", keys = { { 0, { 5, 1, 0 } }, { 2, { 5, 1, 4 } } } },
  } }
  t:raises(function() retake.motion_database { model = stilts, clips = { glide } } end,
    "feet: model")
  local world = retake.world()
  local database = retake.motion_database { model = stilts, clips = { glide }, feet = { "a", "b" } }
  local hero, animator = character(world, database, { model = stilts })
  animator:steer { velocity = { 1.5, 0, 0 } }
  world:run(2.5)
  t:near(velocity_of(world, hero), { 1.5, 0, 0 }, 0.03)
  t:near(hero:node "body", hero.position + vec3(0, 1, 0), 1e-3)
end)

scenario("mistakes are refused with their cause", function(t)
  for message, options in pairs {
    ["model: must be"] = { clips = { walk } },
    ["clips: it needs at least one"] = { model = model, clips = {} },
    ["clips[2]"] = { model = model, clips = { walk, "run" } },
    ["clips[1]: clip 'jump' neither loops"] =
      { model = model, clips = { jump:with { range = { 0, 0.2 } } } },
    ["clips[1]: an additive clip"] = { model = model, clips = { walk:with { additive = true } } },
    ["keep_root_motion: the clip has none"] =
      { model = model, clips = { { walk, keep_root_motion = true } } },
    ["weights.path"] = { model = model, clips = { walk }, weights = { path = -1 } },
    ["did you mean 'left_foot'"] =
      { model = model, clips = { walk }, feet = { "left_fot", "head" } },
  } do
    t:raises(function() retake.motion_database(options) end, message)
  end
  local database = database_of { walk }
  t:raises(function() retake.blend_1d { parameter = "x", { 0, database } } end,
    "no cycle to blend by")
  local _, animator = character(retake.world(), database)
  t:raises(function() animator:steer { velocity = { 0 / 0, 0, 0 } } end, "velocity")
  t:raises(function() animator:steer { velocty = { 0, 0, 1 } } end, "did you mean 'velocity'")
end)
