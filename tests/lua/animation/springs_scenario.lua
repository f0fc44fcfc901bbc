local from_text = require "tests.support.model_from_text"
local retake = require "retake"
local scenario = require "retake.scenario"
local vec3, quat = retake.vec3, retake.quat

local DOWN = vec3(0, -1, 0)

local rig = retake.model { nodes = {
  { name = "root" },
  { name = "a", parent = "root", position = { 0, 2, 0 } },
  { name = "b", parent = "a", position = { 0, -0.2, 0 } },
  { name = "c", parent = "b", position = { 0, -0.2, 0 } },
  { name = "d", parent = "c", position = { 0, -0.2, 0 } },
} }

local function sprung(spring, colliders)
  spring.node = "a"
  return rig:with_springs { spring, colliders = colliders }
end

local tail = sprung { stiffness = 1.5, drag = 0.3, gravity = { 0, -0.3, 0.1 } }

local function sway(time)
  return vec3(0.2 * (1 - math.cos(5 * time)), 0, 0.1 * (1 - math.cos(3 * time)))
end

-- Sways each of the entities for some ticks, each from its own start.
local function shake(world, ticks, ...)
  for _ = 1, ticks do
    local move = sway((world.tick + 1) / world.tick_rate) - sway(world.tick / world.tick_rate)
    for _, entity in ipairs { ... } do entity.position = entity.position + move end
    world:step()
  end
end

local function offset(entity, node) return entity:node(node or "d") - entity.world_position end

local function load_shared(t, name, options)
  local path = (os.getenv "RETAKE_SHARED_DIR" or "../shared") .. "/vrm/" .. name
  local file = io.open(path)
  if not file then t:skip("there is no " .. path) end
  file:close()
  return retake.load_model(path, options)
end

-- The steps of the VRM specification, in world space, for a chain that hangs straight down.
local function specified_chain(head, count, length, settings, push)
  local tails, previous = {}, {}
  for i = 1, count do tails[i] = head + DOWN * (length * i) end
  table.move(tails, 1, count, 1, previous)
  return function(at)
    local axis = DOWN
    for i = 1, count do
      local inertia = (tails[i] - previous[i]) * (1 - settings.drag)
      local to = tails[i] + inertia + (axis * settings.stiffness + settings.gravity) / 60
      to = at + (to - at):normalized() * length
      to = at + (push(to) - at):normalized() * length
      previous[i], tails[i], axis, at = tails[i], to, (to - at):normalized(), to
    end
    return at
  end
end

local function outside(centre, radius)
  return function(point)
    local away = point - centre
    return away:length() < radius and centre + away:normalized() * radius or point
  end
end

local function follows_specification(t, model, last, step, push_of)
  local world = t:world()
  local entity = world:spawn { model = model }
  local pushes = 0
  for tick = 0, 150 do
    entity.position = sway(tick / 60) * 3
    world:step()
    local push = push_of(entity.position)
    step.push = function(point)
      local pushed = push(point)
      pushes = pushes + (pushed:distance(point) > 1e-4 and 1 or 0)
      return pushed
    end
    t:near(entity:node(last), step.chain(entity.position + vec3(0, 2, 0)), 1e-3, tick)
  end
  assert(pushes > 10, "the collider was hardly met")
end

local function stepper(count, length, settings)
  local step = {}
  step.chain = specified_chain(vec3(0, 2, 0), count, length, settings, function(point)
    return step.push(point)
  end)
  return step
end

scenario("a chain moves as the specification says, past a capsule", function(t)
  local settings = { stiffness = 1.5, drag = 0.3, gravity = vec3(0, -0.3, 0.1), radius = 0.02 }
  local capsule = { node = "root", offset = { 0.3, 1.6, -2 }, tail = { 0.3, 1.6, 2 }, radius = 0.1 }
  local model = sprung(settings, { capsule })
  follows_specification(t, model, "d", stepper(3, 0.2, settings), function(at)
    return function(point) return outside(vec3(at.x + 0.3, at.y + 1.6, point.z), 0.12)(point) end
  end)
end)

local pushes_by_file = {
  sphere = function(at) return outside(at + vec3(0.75, 1, 0), 0.75) end,
  plane = function(at)
    return function(point) return vec3(math.max(point.x, at.x), point.y, point.z) end
  end,
  inside = function(at)
    return function(point)
      local away = point - (at + vec3(0, 1, 0))
      return away:length() > 1 and point - away + away:normalized() or point
    end
  end,
}

for _, file in ipairs { "sphere", "plane", "inside" } do
  scenario(("%s-collider.gltf moves as the specification says"):format(file), function(t)
    local model = load_shared(t, file .. "-collider.gltf")
    t:equal(model.warnings, {})
    local step = stepper(4, 0.5, { stiffness = 1, drag = 0.4, gravity = vec3() })
    follows_specification(t, model, "Spring E", step, pushes_by_file[file])
  end)
end

scenario("a VRM 0.x file's hair swings with no further call, and settles", function(t)
  local model = load_shared(t, "Godette_vrm_v4.vrm")
  t:equal(#model.springs, 16)
  t:near(model.springs.colliders[2].offset, vec3(0, 0.34, -0.04), 1e-6)
  local world = t:world()
  local girl = world:spawn { model = model }
  local rest = offset(girl, "HairBall_L_End")
  shake(world, 40, girl)
  assert(offset(girl, "HairBall_L_End"):distance(rest) > 0.002)
  t:run(4)
  t:near(offset(girl, "HairBall_L_End"), rest, 1e-4)
end)

scenario("a file that is loaded at twice the size swings as a larger copy", function(t)
  local world = t:world()
  local small = world:spawn { model = load_shared(t, "sphere-collider.gltf") }
  local large = world:spawn { model = load_shared(t, "sphere-collider.gltf", { scale = 2 }) }
  for tick = 0, 60 do
    small.position, large.position = sway(tick / 60) * 3, sway(tick / 60) * 6
    world:step()
    t:near(large:node "Spring E", small:node "Spring E" * 2, 1e-3)
  end
end)

scenario("springs that cannot be read are a warning", function(t)
  local model = from_text(t, "bad.gltf", [[{ "asset": { "version": "2.0" }, "nodes": [ {} ],
    "extensions": { "VRMC_springBone": { "springs": 5 } } }]])
  t:equal(#model.springs, 0)
  assert(model.warnings[1]:find "springs are left out")
end)

scenario("they look alike at any tick rate, and rest along the sum of their forces", function(t)
  local function run(rate)
    local world = t:world { tick_rate = rate }
    local entity, path = world:spawn { model = tail }, {}
    world:step()
    for tick = 1, 2 * rate do
      entity.position = sway(tick / rate)
      world:step()
      if tick * 10 % rate == 0 then path[tick * 10 // rate] = offset(entity) end
    end
    for _ = 1, 4 * rate do world:step() end
    t:near(entity:node "b" - entity:node "a", vec3(0, -1.8, 0.1):normalized() * 0.2, 1e-3, rate)
    return path
  end
  local standard, widest = run(60), 0
  for _, point in ipairs(standard) do widest = math.max(widest, math.abs(point.x)) end
  assert(widest > 0.1)
  for _, rate in ipairs { 30, 50, 144, 240 } do
    for tenth, point in pairs(run(rate)) do t:near(point, standard[tenth], 0.1 * widest, rate) end
  end
  run(2)
end)

scenario("a warp and a shift of the origin change nothing, and a pause holds them", function(t)
  local world = t:world()
  local still, cart = world:spawn { model = tail }, world:spawn {}
  local warped = world:spawn { model = tail, parent = cart }
  shake(world, 20, still, cart)
  world:step()
  cart:warp { 100, 5, -40 }
  for tick = 1, 10 do
    if tick == 5 then world:shift_origin { 64, 0, 0 } end
    world:step()
    t:near(offset(warped), offset(still), 1e-3)
  end
  local before = offset(still)
  assert(math.abs(before.x) > 0.01)
  world.time_scale = 0
  t:run(0.2)
  t:near(offset(still), before, 1e-4)
end)

scenario("under a turned, scaled or mirrored parent they swing as a copy", function(t)
  local model = sprung({ gravity = { 0, -0.3, 0 }, radius = 0.05 },
    { { node = "root", offset = { 0.2, 1.5, 0 }, radius = 0.1 } })
  for _, scale in ipairs { vec3(3, 3, 3), vec3(-1, 1, 1), vec3(2, 1, 0.5) } do
    local world, turn = t:world(), quat { yaw = 70 }
    local plain = world:spawn { model = model }
    local stage = world:spawn { rotation = turn, scale = scale }
    local copy = world:spawn { model = model, parent = stage }
    shake(world, 50, plain, copy)
    t:near(copy:node "d", turn * (plain:node "d" * scale), 1e-3)
  end
end)

scenario("motion of the center causes no swing, but wind does", function(t)
  local world = t:world()
  local entity = world:spawn { model = sprung { center = "root" } }
  shake(world, 20, entity)
  t:near(offset(entity), vec3(0, 1.4, 0), 1e-5)
  entity.springs.wind = { 1, 0, 0 }
  t:run(4)
  t:near(offset(entity, "b"), vec3(0, 2, 0) + vec3(1, -1, 0):normalized() * 0.2, 1e-3)
  entity.springs.weight = 0.5
  local half = math.rad(22.5)
  t:near(offset(entity, "b"), vec3(0.2 * math.sin(half), 2 - 0.2 * math.cos(half), 0), 1e-3)
  entity.springs:reset()
  t:near(offset(entity), vec3(0, 1.4, 0), 1e-5)
end)

scenario("they follow a clip, carry sockets, and come and go with the model", function(t)
  local world = t:world()
  local entity = world:spawn { model = rig }
  t:equal(entity.springs, nil)
  entity.model = sprung {}
  local bell, keys = entity:socket "d", { { 0, { 0, 0, 0 } }, { 1, { 1, 0, 0 } } }
  world:animator { entity = entity }:play(retake.clip {
    tracks = { { node = "root", property = "position", keys = keys } },
  })
  t:run(0.5)
  assert(entity:node("d").x < entity:node("a").x - 0.05)
  t:near(bell.world_position, entity:node "d", 1e-6)
  entity.model = rig
  t:equal(entity.springs, nil)
end)

scenario("they are drawn between ticks", function(t)
  for _, has_animator in ipairs { false, true } do
    local world = t:world { interpolate = true }
    local entity = world:spawn { model = tail }
    if has_animator then world:animator { entity = entity } end
    local bell = entity:socket "d"
    entity.springs.wind = { 1, 0, 0 }
    t:run(0.1)
    local before = entity:node "d"
    world:update(1.5 / 60)
    local after = entity:node "d"
    assert(before:distance(after) > 0.005)
    t:near(bell.render_position, (before + after) / 2, 0.05 * before:distance(after))
  end
end)

scenario("a recorder with `only` takes them back, also across a change of model", function(t)
  local world = t:world()
  local entity = world:spawn { model = tail }
  local recorder = world:recorder { only = entity }
  shake(world, 20, entity)
  local seen = entity:node "d"
  t:run(0.2)
  local later = entity:node "d"
  entity.model = rig
  t:run(0.1)
  recorder:seek { tick = 20 }
  t:equal(entity:node "d", seen)
  t:run(0.2)
  t:equal(entity:node "d", later)
end)

scenario("a model's list can be passed back, and bad springs are refused", function(t)
  local model = sprung({ towards = "c" }, { { node = "root", normal = { 0, 1, 0 } } })
  t:equal(rig:with_springs(model.springs).springs, model.springs)
  t:equal(model.springs.colliders[1].shape, "plane")
  for text, list in pairs {
    ["node: "] = { { node = "e" } },
    ["needs a node"] = { {} },
    ["'a' is not below 'c'"] = { { node = "c", towards = "a" } },
    ["drag"] = { { node = "a", drag = 2 } },
    ["no collider 1, as there are none"] = { { node = "a", colliders = { 1 } } },
    ["2 is not from 1"] = { { node = "a", colliders = { 2 } }, colliders = { { node = "a" } } },
    ["normal: must not be zero"] = { colliders = { { node = "a", normal = { 0, 0, 0 } } } },
  } do
    t:raises(function() rig:with_springs(list) end, text)
  end
end)
