local retake = require "retake"
local scenario = require "retake.scenario"
local vec3 = retake.vec3

local function standing(t, controller)
  local entity = t:world():spawn {
    model = retake.mannequin, position = { 3, 0, -2 }, rotation = { yaw = 40 },
  }
  local animator = entity.world:animator { entity = entity, controller = controller }
  if not controller then
    animator:play "idle"
  end
  return entity, animator
end

local function gap(entity, a, b)
  return entity:node(a):distance((entity:node(b)))
end

scenario("hands and feet reach any goal within reach, with their bones' lengths", function(t)
  local entity, animator = standing(t)
  local world = entity.world
  for _, limb in ipairs {
    { "left_upper_arm", "left_lower_arm", "left_hand" },
    { "right_upper_leg", "right_lower_leg", "right_foot" },
  } do
    local upper, lower = gap(entity, limb[1], limb[2]), gap(entity, limb[2], limb[3])
    for trial = 1, 200 do
      local way = vec3(world:random() - 0.5, world:random() - 0.5, world:random() - 0.5)
      local distance = (upper + lower) * (trial <= 20 and 1 or 0.2 + 0.8 * world:random())
      local goal = entity:node(limb[1]) + way:normalized() * distance
      local turn = { yaw = 360 * world:random(), pitch = 50 }
      animator:set_ik(limb[3], { position = goal, rotation = turn })
      local position, rotation = entity:node(limb[3])
      t:near(position, goal, 0.001)
      t:near(rotation, turn, 0.01)
      t:near(gap(entity, limb[1], limb[2]), upper, 1e-5)
      t:near(gap(entity, limb[2], limb[3]), lower, 1e-5)
    end
  end
end)

scenario("a knee bends forwards, and comes straight with no flip or jerk", function(t)
  local entity, animator = standing(t)
  local hip = entity:node "left_upper_leg"
  local length = gap(entity, "left_upper_leg", "left_lower_leg")
    + gap(entity, "left_lower_leg", "left_foot")
  local last
  for step = -500, 200 do
    animator:set_ik("left_foot", { position = hip - vec3(0, length + step * 1e-4, 0) })
    local ahead = (entity:node "left_lower_leg" - hip):dot(entity.forward)
    assert(ahead > -1e-3 and (last or ahead) - ahead < 1e-3, step)
    last = ahead
  end
  t:near(last, 0, 1e-3)
end)

scenario("weights blend, a hint turns the elbow, and goals hold while the entity moves", function(t)
  local entity, animator = standing(t)
  local free, shoulder = entity:node "right_hand", entity:node "right_upper_arm"
  local goal = shoulder + entity.forward * 0.35
  animator:set_ik("right_hand", { position = goal, weight = 0.5 })
  t:near(entity:node "right_hand", free:lerp(goal, 0.5), 1e-3)
  animator:set_ik("right_hand", { position = goal, hint = shoulder + { 0, 1, 0 } })
  local elbow = entity:node "right_lower_arm" - shoulder
  t:near(elbow:dot(entity.right), 0, 1e-3)
  assert(elbow.y > 0.1)
  entity.position = entity.position + { 0.05, 0, 0 }
  t:near(entity:node "right_hand", goal, 1e-3)
  animator:set_ik("right_hand", nil)
  t:near(entity:node "right_hand", free + { 0.05, 0, 0 }, 1e-5)
end)

scenario("a look is shared with the body, keeps to its limit, and lets go behind", function(t)
  local entity, animator = standing(t)
  local function gaze(node) return select(2, entity:node(node)) * vec3(0, 0, 1) end
  local function angle(a, b) return math.deg(math.acos(math.min(a:dot(b), 1))) end
  local ahead, chest = gaze "head", gaze "chest"
  local function look(degrees, limit)
    local way = retake.quat.axis_angle({ 0, 1, 0 }, degrees) * ahead
    local target = entity:node "head" + way * 5
    animator:look_at { position = target, limit = limit, body = 0.25 }
    return (target - entity:node "head"):normalized()
  end
  t:near(angle(look(60), gaze "head"), 0, 0.1)
  t:near(angle(chest, gaze "chest"), 15, 0.5)
  look(80, 45)
  t:near(angle(ahead, gaze "head"), 45, 0.5)
  local last = gaze "head"
  for degrees = 81, 280 do
    look(degrees, 45)
    assert(angle(last, gaze "head") < 2, degrees)
    last = gaze "head"
  end
end)

scenario("the same solvers serve any rig", function(t)
  local crane = retake.model { nodes = {
    { name = "base" }, { name = "joint", parent = "base", position = { 0, 3, 0 } },
    { name = "tip", parent = "joint", position = { 0, 4, 0 } },
  } }
  local entity = t:world():spawn { model = crane }
  local animator = entity.world:animator { entity = entity }
  animator:set_ik("tip", { position = { 5, 0, 0 }, hint = { 0, 1, 0 } })
  -- A 3-4-5 triangle.
  t:near(entity:node "joint", { 1.8, 2.4, 0 }, 1e-4)
  animator:set_ik("tip", nil)
  animator:aim("joint", { position = { 9, 3, 0 }, axis = { 0, 1, 0 } })
  t:near(entity:node "tip", { 4, 3, 0 }, 1e-4)
  t:raises(function() animator:set_ik("joint", { position = { 1, 1, 1 } }) end, "two nodes above")
  t:raises(function() animator:look_at { position = { 1, 1, 1 } } end, "has no avatar")
end)

scenario("only layers with ik solve, each after its callback, and it all rewinds", function(t)
  local function controller(ik)
    local states = { idle = { motion = retake.mannequin.clips.idle } }
    return retake.controller { states = states, ik = ik }
  end
  local entity, animator = standing(t, controller(false))
  local world, calls = entity.world, 0
  animator:on("ik", function()
    calls = calls + 1
    animator:set_ik("left_hand", { position = entity:node "left_hand" + { 0, 0.1, 0 } })
  end)
  t:run(0.5)
  t:equal(calls, 0)
  local plain = entity:node "left_hand"

  animator.controller = controller(true)
  local recorder = world:recorder {}
  animator.speed = 0
  t:run(0.5)
  t:equal(calls, 30)
  t:near(entity:node "left_hand", plain + { 0, 0.1, 0 }, 1e-3)
  local raised, hash = entity:node "left_hand", world:hash()
  animator.speed = 1
  t:run(1)
  recorder:seek { tick = 60 }
  t:equal({ entity:node "left_hand", world:hash(), calls }, { raised, hash, 90 })
end)

scenario("goals hold on a sequence's clips, once over, and through their eases", function(t)
  local entity, animator = standing(t)
  animator.speed, entity.name = 0, "hero"
  local function section(clip, weight)
    local tracks = { retake.track.animation { target = "hero", { clip = clip, weight = weight } } }
    local sequencer = entity.world:sequencer { sequence = retake.sequence { tracks = tracks } }
    sequencer:seek(0.2)
    return sequencer
  end
  local walking = section(retake.mannequin.clips.walk:with { root_motion = false }, 1)
  local goal = entity:node "left_upper_arm" + entity.forward * 0.4
  animator:set_ik("left_hand", { position = goal })
  t:near(entity:node "left_hand", goal, 0.001)
  walking:destroy()

  -- A clip that leaves the hips to the animator, whose offset must not count twice.
  local nod = retake.clip { duration = 1, tracks = {
    { node = "head", property = "rotation", keys = { { 0, { pitch = 20 } } } },
  } }
  local hips = entity:node "hips"
  animator:set_body_offset { 0, -0.1, 0 }
  for _, weight in ipairs { 1, 0.5, 0.01 } do
    local nodding = section(nod, weight)
    t:near(entity:node "hips", hips - vec3(0, 0.1, 0), 1e-4)
    t:near(entity:node "left_hand", goal, 0.001)
    nodding:destroy()
  end
end)

local function on_a_step(t)
  local world = t:world()
  local entity = world:spawn { model = retake.mannequin }
  local animator = world:animator { entity = entity }
  animator:play "idle"
  animator.speed = 0
  world:spawn { position = { 0.5, 0, 0 }, shape = { box = { 1, 0.4, 1 } }, solid = true }
  return entity, animator, entity:node("left_foot").y
end

scenario("an ik callback can change the goals that plant_feet has set", function(t)
  local entity, animator, level = on_a_step(t)
  retake.plant_feet(animator)
  entity.world:step()
  t:near(entity:node("left_foot").y, level + 0.2, 1e-3)
  animator:on("ik", function() animator:set_ik("left_foot", { weight = 0.5 }) end)
  entity.world:step()
  t:near(entity:node("left_foot").y, level + 0.1, 1e-3)
end)

scenario("plant_feet stops when disconnected, and a rewind starts it again", function(t)
  local entity, animator, level = on_a_step(t)
  local world = entity.world
  local placement, recorder = retake.plant_feet(animator, { damping = 0 }), world:recorder {}
  world:step(2)
  placement:disconnect()
  animator:set_ik("left_foot", nil)
  world:step(2)
  t:near(entity:node("left_foot").y, level, 1e-3)
  recorder:seek { tick = 1 }
  animator:set_ik("left_foot", nil)
  world:step()
  t:near(entity:node("left_foot").y, level + 0.2, 1e-3)
end)

scenario("a limb reaches its goal under nodes that are stretched or mirrored", function(t)
  local world = t:world()
  local function turn()
    return { yaw = 360 * world:random(), pitch = 80 * world:random(), roll = 360 * world:random() }
  end
  local function stretch() return (0.5 + world:random()) * (world:random() < 0.3 and -1 or 1) end
  for _ = 1, 50 do
    local trunk = {}
    for i = 1, 2 do
      trunk[i] = {
        name = "trunk" .. i, parent = i > 1 and "trunk1" or nil, position = { 0, 0.5, 0.1 },
        rotation = turn(), scale = { stretch(), stretch(), stretch() },
      }
    end
    local function arm(elbow)
      return world:spawn { model = retake.model { nodes = {
        trunk[1], trunk[2],
        { name = "upper", parent = "trunk2", position = { 0.2, 0, 0 }, rotation = turn() },
        { name = "lower", parent = "upper", position = { 0.3, 0, 0 }, rotation = { yaw = elbow } },
        { name = "hand", parent = "lower", position = { 0.25, 0, 0 } },
      } } }
    end
    -- A twin with other angles shows a place that the arm can reach.
    local entity, goal = arm(40), arm(30 + 90 * world:random()):node "hand"
    world:animator { entity = entity }:set_ik("hand", { position = goal })
    t:near(entity:node "hand", goal, 1e-4)
  end
end)

scenario("a mirrored limb bends to its hint as a mirror image, and turns its end", function(t)
  local world, finger = t:world(), retake.vec3(0.1, 0.2, 0.3)
  local function solved(elbow, mirrored, signs, goal)
    local function scale(name) return name == mirrored and signs or nil end
    local entity = world:spawn { model = retake.model { nodes = {
      { name = "trunk", scale = scale "trunk" },
      { name = "upper", parent = "trunk", scale = scale "upper" },
      { name = "lower", parent = "upper", position = { 0.3, 0, 0 }, rotation = elbow },
      { name = "hand", parent = "lower", position = { 0.25, 0, 0 } },
      { name = "finger", parent = "hand", position = finger },
    } } }
    world:animator { entity = entity }:set_ik("hand", goal)
    return entity
  end
  local place, turn = retake.vec3(0.35, 0.1, 0.05), retake.quat(0.5, 0.1, 0.7, 0.5)
  local hint = retake.vec3(0, 1, 0.5)
  -- A nearly straight limb takes the side of its bend from the rest pose.
  for _, elbow in ipairs { { yaw = 3 }, { roll = -3 }, { yaw = 50 }, { yaw = 0 } } do
    for _, signs in ipairs { { -1, 1, 1 }, { 1, -1, 1 }, { 1, 1, -1 }, { -1, -1, 1 } } do
      signs = retake.vec3(table.unpack(signs))
      for _, mirrored in ipairs { "trunk", "upper" } do
        for _, hints in ipairs { false, true } do
          local plain = solved(elbow, nil, nil, { position = place, hint = hints and hint or nil })
          local image = solved(elbow, mirrored, signs,
            { position = place * signs, hint = hints and hint * signs or nil, rotation = turn })
          t:near(image:node "lower", plain:node "lower" * signs, 1e-5)
          t:near(image:node "hand", place * signs, 1e-5)
          -- A goal's rotation is of the axes that `node` gives, which show any mirror along X.
          local along_x = retake.vec3(signs.x * signs.y * signs.z, 1, 1)
          t:near(image:node "finger", place * signs + turn * (finger * along_x), 1e-5)
        end
      end
    end
  end
end)
