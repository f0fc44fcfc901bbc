local retake = require "retake"
local scenario = require "retake.scenario"
local shared = os.getenv "RETAKE_SHARED_DIR" or "../shared"

local rig = retake.model {
  nodes = { { name = "root" }, { name = "hand", parent = "root", position = { 0.5, 1, 0 } } },
}

local function moving(keys, options)
  local tracks = {}
  for property, list in retake.pairs(keys) do
    tracks[#tracks + 1] = { node = "root", property = property, keys = list }
  end
  options = options or {}
  options.root_motion = options.root_motion or { node = "root" }
  return retake.clip { name = "move", duration = 1, tracks = tracks }:with(options)
end

local function straight(metres, options)
  return moving({ position = { { 0, { 0, 0, 0 } }, { 1, { 0, 0, metres } } } }, options)
end

-- A quarter of a circle of radius 2, to the left, rising and falling on the way.
local function arc(options)
  local position, rotation = {}, {}
  for key = 0, 30 do
    local angle = math.pi / 2 * key / 30
    local place = { 2 - 2 * math.cos(angle), 0.3 * math.sin(2 * angle), 2 * math.sin(angle) }
    position[key + 1], rotation[key + 1] = { key / 30, place }, { key / 30, { yaw = 3 * key } }
  end
  return moving({ position = position, rotation = rotation }, options)
end

local function playing(t, motion, tick_rate, model)
  local world = t:world { tick_rate = tick_rate }
  local entity = world:spawn { model = model or rig }
  local animator = world:animator { entity = entity, root_motion = true }
  animator:play(motion)
  return entity, animator
end

scenario("a turn of 90° is made once, at any tick rate", function(t)
  for _, rate in ipairs { 1, 3, 60 } do
    local turn = moving({ rotation = { { 0, {} }, { 1, { yaw = 90 } } } }, { loop = false })
    local entity, animator = playing(t, turn, rate)
    t:run(3)
    t:near(entity.rotation, { yaw = 90 }, 1e-3)
    t:equal(animator.delta_rotation, retake.quat())
  end
end)

scenario("travel adds up over loops, and runs backwards", function(t)
  local entity, animator = playing(t, straight(2))
  t:run(2.5)
  t:near(entity:node "root", entity.position, 1e-5)
  animator.speed = -1
  t:run(1)
  t:near(entity.position, { 0, 0, 3 }, 1e-4)
end)

scenario("four quarter circles come back to the start, in one tick or many", function(t)
  for _, case in ipairs { { 60, 1, 4 }, { 1, 4, 1 }, { 7, 1, 4 } } do
    local entity, animator = playing(t, arc(), case[1])
    animator.speed = case[2]
    t:run(case[3])
    t:near(entity.position, { 0, 0, 0 }, 1e-4)
    t:near(entity.rotation, {}, 1e-2)
  end
end)

scenario("baked or applied, the joints end up in the same place", function(t)
  local plain = rig:sample(arc():with { root_motion = false }, 0.7):node "hand"
  for _, bake in ipairs { {}, { "y" }, { "rotation" }, { "xz" }, { "xz", "y", "rotation" } } do
    local entity = playing(t, arc { root_motion = { bake = bake } })
    t:run(0.7)
    t:near(entity:node "hand", plain, 1e-4)
    t:equal(entity.position.y == 0, bake[1] == "y" or bake[2] == "y")
  end
end)

scenario("a reference and an offset say where the entity stands in the clip", function(t)
  local keys = {
    position = { { 0, { 5, 1, 5 } }, { 1, { 7, 1, 5 } } }, rotation = { { 0, { yaw = 90 } } },
  }
  for _, case in ipairs {
    { {}, { 5, 1, 5 }, { 2, 0, 0 } },
    { { based_on = "body" }, { 0, 1, 0 }, { 0, 0, 2 } },
    { { based_on = { xz = "body", y = "body" } }, { 0, 0, 0 }, { 2, 0, 0 } },
    { { based_on = "body", offset = { y = 0.5, rotation = -90 } }, { 0, 1.5, 0 }, { -2, 0, 0 } },
  } do
    local entity = playing(t, moving(keys, { root_motion = case[1] }))
    t:near(entity:node "root", case[2], 1e-4)
    t:run(1)
    t:near(entity.position, case[3], 1e-4)
  end
end)

scenario("a fade goes as far as the mean of its speeds, in one tick or many", function(t)
  local ends = {}
  for _, rate in ipairs { 1, 60 } do
    local entity, animator = playing(t, straight(1), rate)
    animator:crossfade(straight(3), 1)
    t:run(1)
    t:near(entity.position, { 0, 0, 2 }, 1e-4)
    animator:crossfade(arc(), 1.5)
    t:run(3)
    ends[#ends + 1] = entity.position
  end
  t:near(ends[1], ends[2], 1e-4)
end)

scenario("root motion meets walls, and a move handler takes it over", function(t)
  local entity, animator = playing(t, straight(2))
  entity.shape, entity.rotation, entity.scale = { sphere = 0.25 }, { yaw = 90 }, 2
  entity.world:spawn { shape = { box = { 1, 9, 9 } }, position = { 4, 0, 0 }, solid = true }
  t:run(2)
  t:near(entity.position, { 3, 0, 0 }, 0.005)
  local before, total = entity.position, retake.vec3()
  animator:on("move", function(delta) total = total + delta end)
  t:run(1)
  t:equal(entity.position, before)
  t:near(total, { 4, 0, 0 }, 1e-4)
end)

scenario("predict says where a part will be, and match_target puts it there", function(t)
  local entity, animator = playing(t, arc())
  t:run(1.1)
  local foreseen = animator:predict("hand", 0.8)
  t:run(0.7)
  t:near(entity:node "hand", foreseen, 1e-4)

  local place = { position = { 3, 2, -4 }, rotation = { yaw = 10, pitch = 20 } }
  animator:match_target {
    part = "hand", position = place.position, rotation = place.rotation, start = 0.2, stop = 0.6,
  }
  local unsteered = animator:predict("root", 2.2)
  t:run(0.4)
  t:near(entity.position, unsteered, 1e-4)
  t:run(0.4)
  local position, rotation = entity:node "hand"
  t:near(position, place.position, 1e-3)
  t:near(rotation, place.rotation, 0.01)
  t:near(entity:node "root", entity.position, 1e-4)
  t:equal(animator.matching, false)
end)

scenario("half the weight closes half the gap, and a mistake is named", function(t)
  local entity, animator = playing(t, straight(2, { loop = false }))
  animator:match_target { part = "root", position = { 4, 0, 2 }, weight = 0.5 }
  t:run(1)
  t:near(entity.position, { 2, 0, 2 }, 1e-4)
  t:raises(function() animator:predict("hnad", 1) end, "did you mean 'hand'")
  t:raises(function() animator:match_target { position = { 0, 0, 0 }, stop = 0.5 } end, "is past")
  t:raises(function() animator:play(straight(1, { root_motion = { node = "rot" } })) end, "'root'")
end)

local function load_shared(t, name)
  local file <close> = io.open(shared .. "/models/" .. name)
  return file and retake.load_model(shared .. "/models/" .. name) or t:skip("no " .. name)
end

scenario("real clips travel as far as their README says, by node or centre of mass", function(t)
  local pab, universal = load_shared(t, "pab_locomotions.fbx"), load_shared(t, "universal.glb")
  for _, case in ipairs {
    { pab, "walk", true, 1.43 }, { pab, "jog", "Hips", 2.5 },
    { universal, "Roll_RM", "root", 4.99 },
  } do
    local clip = case[1].clips[case[2]]:with { root_motion = case[3], loop = false }
    local entity = playing(t, clip, 60, case[1])
    t:run(2)
    t:near(entity.position:length(), case[4], 0.01, case[2])
  end
end)

scenario("with foot_ik, pab's walk does not slip on the knight", function(t)
  local pab, knight = load_shared(t, "pab_locomotions.fbx"), load_shared(t, "knight.glb")
  local walk = pab.clips.walk:with { root_motion = { bake = { "y" } } }
  local function path_of_foot(model, clip, foot_ik)
    local entity = t:world():spawn { model = model }
    local states = { walk = { motion = clip, foot_ik = foot_ik } }
    entity.world:animator {
      entity = entity, root_motion = true, controller = retake.controller { states = states },
    }
    local path = {}
    for tick = 1, 160 do
      entity.world:step()
      path[tick] = entity:node(model.avatar:bone "left_foot")
    end
    return path
  end
  local source = path_of_foot(pab, walk)
  -- The most that the ankle strays over any run of ticks on which the source's stands still.
  local function slip(path)
    local worst, planted_at = 0, nil
    for tick = 2, #path do
      planted_at = source[tick]:distance(source[tick - 1]) < 0.0005 and (planted_at or tick) or nil
      worst = math.max(worst, planted_at and path[tick]:distance(path[planted_at]) or 0)
    end
    return worst
  end
  local humanoid = walk:with { humanoid = true }
  t:near(slip(path_of_foot(knight, humanoid, true)), 0, 0.01)
  assert(slip(path_of_foot(knight, humanoid)) > 0.01)
end)

scenario("a run keeps its speed through interrupted fades", function(t)
  for _, tick_rate in ipairs { 2, 60 } do
    for _, speed in ipairs { 1, -2 } do
      local entity, animator = playing(t, straight(2), tick_rate)
      animator.speed = speed
      for _ = 1, 4 do
        animator:crossfade(straight(2), 3, { time = 0.25 })
        entity.world:run(0.5)
      end
      t:near(entity.position.z, 2 * speed * 2, 1e-4)
    end
  end
end)

scenario("a synced layer takes the root's travel through a fade", function(t)
  local world = t:world()
  local entity = world:spawn { model = rig }
  world:animator { entity = entity, root_motion = true, controller = retake.controller {
    default = "a",
    states = { a = straight(5), b = straight(7) },
    transitions = { { from = "a", to = "b", exit_time = 0.5, duration = 1 } },
    layers = { { sync = "base", states = { a = straight(1), b = straight(1) } } },
  } }
  world:run(2)
  t:near(entity.position.z, 2, 1e-4)
end)
