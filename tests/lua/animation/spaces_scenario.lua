-- Root motion, IK and sockets under any mix of parent, tilt and scale, and within one tick.
local retake = require "retake"
local scenario = require "retake.scenario"
local sequencer = require("tests.support.sequences").sequencer
local vec3, quat, track = retake.vec3, retake.quat, retake.track

local model = retake.model { nodes = {
  { name = "root" }, { name = "nose", parent = "root", position = { 0, 0, 1 } }, {
    name = "finger", parent = "root",
  },
} }
local in_pose = retake.clip { duration = 1, loop = false, tracks = {
  { node = "root", property = "position", keys = { { 0, { 0, 0, 0 } }, { 1, { 1, 0, 2 } } } },
  { node = "root", property = "rotation", keys = { { 0, { yaw = 0 } }, { 1, { yaw = 90 } } } },
} }
local travelling = in_pose:with { root_motion = { node = "root" } }

local function signed(size) return math.random() < 0.5 and -size or size end

--- Options for an entity that is moved, tilted and mirrored. With `uneven`, it is stretched too.
local function any_place(options, uneven)
  local size = 0.5 + math.random()
  local function axis() return signed(uneven and 0.5 + math.random() or size) end
  options.position = { math.random(-5, 5), math.random(-5, 5), math.random(-5, 5) }
  options.rotation = {
    yaw = math.random(360), pitch = math.random(-80, 80), roll = math.random(360),
  }
  options.scale = { axis(), axis(), axis() }
  return options
end

--- A point of the entity's own space in the world, by its matrix.
local function by_matrix(entity, p)
  local m = entity:matrix()
  local function row(r) return m[r] * p.x + m[4 + r] * p.y + m[8 + r] * p.z + m[12 + r] end
  return vec3(row(1), row(2), row(3))
end

scenario("root motion ends where the clip's own travel would, played or sought", function(t)
  for seed = 1, 30 do
    math.randomseed(seed)
    local world = t:world()
    local parent = world:spawn(any_place({ parent = world:spawn(any_place({}, true)) }, true))
    local hero = world:spawn(any_place { name = "hero", model = model, parent = parent })
    local root, nose = by_matrix(hero, vec3(1, 0, 2)), by_matrix(hero, vec3(2, 0, 2))
    if seed % 3 == 0 then
      world:animator { entity = hero, root_motion = true }:play(travelling)
    else
      local scene = sequencer(world, {
        track.animation { target = "hero", { clip = travelling, loop = false, stop = 2 } },
      })
      scene[seed % 3 == 1 and "play" or "seek"](scene, seed % 3 == 2 and 1.5 or nil)
    end
    world:run(seed % 3 == 2 and 0 or 1.5)
    t:near(hero:node "root", root, 2e-3, "seed " .. seed)
    t:near(hero:node "nose", nose, 2e-3, "seed " .. seed)
  end
end)

--- A clip that goes round a circle, by `step` a second in its own frame.
local function circling(step, degrees)
  local places, turns, rate = {}, {}, math.rad(degrees)
  for i = 0, 120 do
    local angle = rate * i / 120
    local along, across = math.sin(angle) / rate, (1 - math.cos(angle)) / rate
    places[i + 1] = { i / 120, {
      step.x * along + step.z * across, step.y * i / 120, step.z * along - step.x * across,
    } }
    turns[i + 1] = { i / 120, { yaw = math.deg(angle) } }
  end
  return retake.clip { duration = 1, tracks = {
    { node = "root", property = "position", keys = places },
    { node = "root", property = "rotation", keys = turns },
  } }:with { root_motion = { node = "root" } }
end

--- Each way of moving the hero by `seconds` of a clip. It gives the place that this leads to.
local ways_to_travel = {
  { "animator", function(world, hero, clip, seconds)
    world:animator { entity = hero, root_motion = true }:play(clip)
    world:run(seconds)
    return hero.world_position
  end },
  { "predict", function(world, hero, clip, seconds)
    local animator = world:animator { entity = hero, root_motion = true }
    animator:play(clip)
    return (animator:predict("root", seconds))
  end },
  { "seek", function(world, hero, clip, seconds)
    local walk = track.animation { target = "hero", { clip = clip, stop = 9 } }
    sequencer(world, { walk }):seek(seconds)
    return hero.world_position
  end },
  { "overlapping tracks", function(world, hero, clip, seconds)
    sequencer(world, {
      track.animation { target = "hero", { clip = clip, stop = 1.5 } },
      track.animation { target = "hero", { clip = clip, start = 1, stop = 9 } },
    }):play()
    world:run(seconds)
    return hero.world_position
  end },
  { "passes that add up", function(world, hero, clip, seconds)
    world:sequencer { repeats = 9, sequence = retake.sequence { duration = 1, tracks = {
      track.animation { target = "hero", accumulate = true, { clip = clip } },
    } } }:play()
    world:run(seconds)
    return hero.world_position
  end },
}

scenario("a character stretched along Z takes long steps, whichever way it faces", function(t)
  local quarter_circle = circling(vec3(0, 0, math.pi / 2), 90)
  for _, way in ipairs(ways_to_travel) do
    local world = t:world()
    local hero = world:spawn { name = "hero", model = model, scale = { 1, 1, 2 } }
    t:near(way[2](world, hero, quarter_circle, 2), { 4, 0, 0 }, 1e-3, way[1])
  end
end)

scenario("an entity's own scale stretches each step, in long ticks and short", function(t)
  for seed = 1, 12 do
    math.randomseed(seed)
    local step, degrees = vec3(signed(math.random()), 0.2, signed(2)), signed(math.random(20, 170))
    local clip, seconds = circling(step, degrees), math.random(2, 4)
    local above, place = any_place({}, true), any_place({ name = "hero", model = model }, true)
    -- Steps of one length in a frame that turns steadily trace a circle. A mirror turns it back.
    local x, y, z = table.unpack(place.scale)
    local rate = math.rad(x * z < 0 and -degrees or degrees)
    local along, across = math.sin(rate * seconds) / rate, (1 - math.cos(rate * seconds)) / rate
    local travel = vec3(x * step.x * along + z * step.z * across, y * step.y * seconds,
      z * step.z * along - x * step.x * across)
    for _, way in ipairs(ways_to_travel) do
      local world = t:world { tick_rate = seed % 2 == 0 and 60 or 1 }
      place.parent = world:spawn(above)
      local hero = world:spawn(place)
      local expected = by_matrix(place.parent, hero.position + hero.rotation * travel)
      t:near(way[2](world, hero, clip, seconds), expected, 2e-3, way[1] .. ", seed " .. seed)
    end
  end
end)

scenario("a fade of either sort stretches the way to a stop", function(t)
  local function straight(to)
    return retake.clip { duration = 1, tracks = {
      { node = "root", property = "position", keys = { { 0, { 0, 0, 0 } }, { 1, to } } },
    } }:with { root_motion = { node = "root" } }
  end
  local function stop_at(scale, blend)
    local world = t:world()
    local hero = world:spawn { model = model, scale = scale }
    world:animator { entity = hero, root_motion = true }:play(straight { 1, 0, 2 })
    world:run(0.5)
    hero.animator:crossfade(straight { 0, 0, 0 }, 0.5, { blend = blend })
    world:run(1)
    return hero.position
  end
  for _, blend in ipairs { "crossfade", "inertial" } do
    local plain = stop_at(1, blend)
    t:near(stop_at({ 0.5, 1, 3 }, blend), { plain.x * 0.5, 0, plain.z * 3 }, 1e-4, blend)
  end
end)

scenario("a stretched character keeps its path in a sequence when its model changes", function(t)
  local world, models = t:world(), {}
  for i = 1, 3 do
    models[i] = retake.model { nodes = { { name = "root" } } }
    world:spawn { model = models[i] }
  end
  local hero = world:spawn { name = "hero", model = models[1], scale = { 1, 1, 2 } }
  local clip = circling(vec3(0, 0, math.pi / 2), 90)
  local player = sequencer(world, {
    track.animation { target = "hero", { clip = clip, stop = 1 }, { clip = clip, start = 1 } },
  })
  for i, each in ipairs(models) do
    hero.model = each
    player:seek(0)
    player:seek(1.5)
    t:near(hero.position, { 2 + math.sqrt(2), 0, math.sqrt(2) }, 1e-3, "model " .. i)
  end
end)

scenario("a section with half the weight goes round its circle at half the speed", function(t)
  local world = t:world()
  local hero = world:spawn { name = "hero", model = model }
  local clip = circling(vec3(0, 0, math.pi / 2), 90)
  sequencer(world, { track.animation { target = "hero", { clip = clip, weight = 0.5, stop = 9 } } })
    :seek(4)
  t:near(hero.position, { 2, 0, 0 }, 1e-3)
end)

scenario("sections that blend for a long time trace the circle of their mean speeds", function(t)
  for seed = 1, 8 do
    math.randomseed(seed)
    local speeds = { 0.5 + math.random(), 0.5 + math.random() }
    local degrees = { math.random(10, 40), math.random(60, 90) }
    local share, seconds, stretch = math.random(), math.random(5, 30), 0.5 + math.random()
    local function section(i, weight)
      return { clip = circling(vec3(0, 0, speeds[i]), degrees[i]), weight = weight, stop = 40 }
    end
    local function mean(of, weight) return of[1] * weight + of[2] * (1 - weight) end
    for way, case in ipairs {
      { speeds[1] * share, degrees[1] * share,
        track.animation { target = "hero", section(1, share) } },
      { mean(speeds, 0.5), mean(degrees, 0.5),
        track.animation { target = "hero", section(1) },
        track.animation { target = "hero", section(2) } },
    } do
      local world = t:world()
      local hero = world:spawn { name = "hero", model = model, scale = { 1, 1, stretch } }
      local rate = math.rad(case[2])
      local radius, angle = case[1] * stretch / rate, rate * seconds
      local tracks = { table.unpack(case, 3) }
      world:sequencer { sequence = retake.sequence { tracks = tracks } }:seek(seconds)
      t:near(hero.position, vec3(1 - math.cos(angle), 0, math.sin(angle)) * radius, 2e-3 * radius,
        ("way %d, seed %d"):format(way, seed))
    end
  end
end)

scenario("many sections that overlap in any way turn at the mean of their speeds", function(t)
  for seed = 1, 12 do
    math.randomseed(seed)
    local sections, tracks, rates = { target = "hero" }, {}, {}
    for i = 1, 8 do
      local start = i == 1 and 0 or math.random(0, 20)
      rates[i] = math.random(10, 90)
      sections[i] = {
        clip = circling(vec3(0, 0, math.rad(rates[i])), rates[i]),
        start = start, stop = i == 1 and 30 or start + math.random(10),
      }
      tracks[i] = track.animation { target = "hero", sections[i] }
    end
    -- Every clip goes round the same circle of radius 1.
    local angle = 0
    for second = 0, 28 do
      local sum, count = 0, 0
      for i, each in ipairs(sections) do
        if each.start <= second and second < each.stop then
          sum, count = sum + rates[i], count + 1
        end
      end
      angle = angle + math.rad(sum / count)
    end
    local world = t:world()
    local hero = world:spawn { name = "hero", model = model }
    world:sequencer { sequence = retake.sequence { tracks = tracks } }:seek(29)
    t:near(hero.position, { 1 - math.cos(angle), 0, math.sin(angle) }, 2e-3, "seed " .. seed)
  end
end)

scenario("a long section takes over again after each short one within it", function(t)
  local straight = retake.clip { duration = 1, tracks = {
    { node = "root", property = "position", keys = { { 0, { 0, 0, 0 } }, { 1, { 0, 0, 1 } } } },
  } }:with { root_motion = { node = "root" } }
  local sections = { target = "hero", { clip = straight, stop = 40 } }
  for start = 1, 31, 10 do
    table.insert(sections, { clip = straight, start = start, stop = start + 8 })
  end
  local world = t:world()
  local hero = world:spawn { name = "hero", model = model }
  sequencer(world, { track.animation(sections) }, { duration = 40 }):seek(39.5)
  t:near(hero.position, { 0, 0, 39.5 }, 1e-3)
end)

scenario("root motion uses the scale that a track gives at that time", function(t)
  local world = t:world()
  local hero = world:spawn { name = "hero", model = model }
  sequencer(world, {
    track.animation { target = "hero", { clip = travelling, loop = false, stop = 2 } },
    track.transform { target = "hero", { scale = { -2, 2, 2 } } },
  }):seek(1.5)
  t:near(hero.position, { -2, 0, 4 }, 1e-3)
  t:near(hero.forward, { -1, 0, 0 }, 1e-3)
end)

scenario("root motion uses a track on one axis of the scale, played or sought", function(t)
  for seed = 1, 12 do
    math.randomseed(seed)
    local axis, size = ({ "x", "y", "z" })[seed % 3 + 1], signed(1 + math.random())
    local scale = { x = 1, y = 1, z = 1, [axis] = size }
    local straight = retake.clip { duration = 1, tracks = {
      { node = "root", property = "position", keys = { { 0, { 0, 0, 0 } }, { 1, { 1, 1, 1 } } } },
    } }:with { root_motion = { node = "root" } }
    for _, plays in ipairs { false, true } do
      local world = t:world()
      local hero = world:spawn { name = "hero", model = model }
      local keys = { { 0, 1 }, { 2, size } }
      local player = sequencer(world, {
        track.animation { target = "hero", { clip = straight, stop = 3 } },
        track.property { target = "hero", property = "scale." .. axis, { keys = keys } },
      })
      if plays then
        player:play()
        world:run(2)
      else
        player:seek(2)
      end
      t:near(hero.position, vec3(scale.x, scale.y, scale.z) * 2, 1e-3, "seed " .. seed)
    end
  end
end)

scenario("a child of a mirrored parent faces the way that it is drawn", function(t)
  local world = t:world()
  local child = world:spawn {
    parent = world:spawn { scale = { -1, 1, 1 } }, rotation = { yaw = 90 },
  }
  t:near(child.forward, { -1, 0, 0 }, 1e-6)
  child:face { 1, 0, 0 }
  t:near(by_matrix(child, vec3(0, 0, 1)), { 1, 0, 0 }, 1e-6)
end)

scenario("a limb reaches its goal under any ancestors", function(t)
  for seed = 1, 20 do
    math.randomseed(seed)
    local world, uneven = t:world(), seed % 2 == 0
    local hero = world:spawn(any_place {
      model = retake.mannequin, parent = world:spawn(any_place({}, uneven)),
    })
    local goal, turn =
      by_matrix(hero, vec3(-0.2, 1.2, 0.3)), quat.axis_angle({ 0.6, 0.8, 0 }, seed * 17)
    world:animator { entity = hero }:set_ik("right_hand", { position = goal, rotation = turn })
    local position, rotation = hero:node "right_hand"
    t:near(position, goal, 1e-3, "seed " .. seed)
    t:near(rotation, turn, 0.1, "seed " .. seed)
    t:near(hero:socket("right_hand").world_position, goal, 1e-3, "seed " .. seed)
  end
end)

scenario("only a clip that drives the root takes root motion from beneath it", function(t)
  for _, by in ipairs { "layer", "sequence" } do
    for node, travel in pairs { finger = 1, root = 0 } do
      local world = t:world()
      local hero = world:spawn { name = "hero", model = model }
      local animator = world:animator { entity = hero, root_motion = true }
      local clip = retake.clip { duration = 2, tracks = {
        { node = node, property = "position", keys = { { 0, { 0, 0, 0 } } } },
      } }
      animator:play(travelling)
      if by == "layer" then
        animator:add_layer { name = "top" }
        animator:play(clip, { layer = "top" })
      else
        sequencer(world, { track.animation { target = "hero", { clip = clip } } }):play()
      end
      world:run(1.5)
      t:near(hero.position, { travel, 0, 2 * travel }, 1e-3, by .. ", " .. node)
    end
  end
end)

scenario("an ik callback finds every socket on its node, where physics has left it", function(t)
  local world, calls = t:world(), 0
  local function runner()
    local entity = world:spawn {
      model = retake.mannequin, physics = { velocity = { 3, 0, 0 }, gravity = 0 },
    }
    world:animator { entity = entity }:play "run"
    return entity, entity:socket "right_hand"
  end
  local first, own = runner()
  local second, other = runner()
  first.animator:on("ik", function()
    calls = calls + 1
    t:near(first.position.x, 3 * world.time, 1e-4)
    t:near(own.world_position, (first:node "right_hand"), 1e-5)
    t:near(other.world_position, (second:node "right_hand"), 1e-5)
    first.animator:set_ik("right_hand", { position = first.position + vec3(-0.2, 1.2, 0.3) })
  end)
  second.animator:on("ik", function()
    t:near(own.world_position, first.position + vec3(-0.2, 1.2, 0.3), 1e-3)
  end)
  world:run(0.5)
  t:equal(calls, 30)
end)

scenario("planted feet ride a lift, whatever moves it", function(t)
  for _, by in ipairs { "script", "physics" } do
    local world = t:world()
    local lift = world:spawn {
      position = { 0, -0.5, 0 }, shape = { box = { 4, 1, 4 } }, solid = true,
      physics = by == "physics" and { velocity = { 0, 0.3, 0 }, gravity = 0 } or nil,
    }
    if by == "script" then
      lift:on("tick", function(dt) lift.position = lift.position + vec3(0, 0.3 * dt, 0) end)
    end
    local hero = world:spawn { model = retake.mannequin }
    local ankle = hero:node("left_foot").y
    retake.plant_feet(world:animator { entity = hero })
    world:step()
    for _ = 1, 40 do
      world:step()
      t:near(hero:node("left_foot").y, ankle + 0.3 * world.time, 2e-3, by)
    end
  end
end)

scenario("a predicted, matched or edited node is in its place under stretched parents", function(t)
  for seed = 1, 20 do
    math.randomseed(seed)
    local world = t:world()
    local parent = world:spawn(any_place({}, true))
    local function actor()
      local entity = world:spawn(any_place { model = model, parent = parent })
      world:animator { entity = entity, root_motion = true }:play(travelling)
      return entity
    end
    local free, matched, goal = actor(), actor(), vec3(5, 1, 2)
    local predicted = free.animator:predict("nose", 0.5)
    matched.animator:match_target { part = "nose", position = goal, stop = 0.5 }
    local edited = world:spawn(any_place({ model = model, parent = parent }, true))
    world:animator { entity = edited }:play(in_pose)
    edited.animator:on("pose", function(pose) pose:set_world_node("nose", { position = goal }) end)
    world:step(30)
    t:near((free:node "nose"), predicted, 1e-3, "seed " .. seed)
    t:near((matched:node "nose"), goal, 1e-3, "seed " .. seed)
    t:near((edited:node "nose"), goal, 1e-3, "seed " .. seed)
  end
end)

scenario("a match that also turns ends in its place under a stretched parent", function(t)
  for seed = 1, 20 do
    math.randomseed(seed)
    local world, goal, turn = t:world(), vec3(5, 1, 2), any_place({}).rotation
    local hero = world:spawn(any_place { model = model, parent = world:spawn(any_place({}, true)) })
    world:animator { entity = hero, root_motion = true }:play(travelling)
    hero.animator:match_target { part = "nose", position = goal, rotation = turn, stop = 0.1 }
    world:step(6)
    local position, rotation = hero:node "nose"
    t:near(position, goal, 1e-3, "seed " .. seed)
    t:near(rotation, world:spawn { rotation = turn }.rotation, 0.1, "seed " .. seed)
  end
end)

scenario("a planted foot settles in scaled time", function(t)
  for _, scale in ipairs { 0, 0.1, 1 } do
    local world = t:world()
    world:spawn { shape = { box = { 9, 1, 9 } }, position = { 0, -0.5, 0 }, solid = true }
    local hero = world:spawn { model = retake.mannequin }
    local animator = world:animator { entity = hero, speed = 0 }
    animator:play "idle"
    retake.plant_feet(animator, { damping = 1 })
    world:step()
    local before = hero:node "left_foot"
    world:spawn { shape = { box = { 9, 0.4, 9 } }, solid = true } -- A step of 0.2 m.
    world.time_scale = scale
    world:run(0.5)
    t:near(hero:node("left_foot").y - before.y, 0.2 * (1 - 0.01 ^ (0.5 * scale)), 1e-3)
  end
end)
