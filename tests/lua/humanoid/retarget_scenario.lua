local retake = require "retake"
local rigs = dofile "tests/support/rigs.lua"
local scenario = require "retake.scenario"

local mannequin = retake.mannequin
local walk = mannequin.clips.walk:with { humanoid = true }

local function rotation_of(pose, node)
  return (select(2, pose:node(node)))
end

local function held(values)
  local tracks = {}
  for muscle, value in retake.pairs(values) do
    table.insert(tracks, { muscle = muscle, keys = { { 0, value } } })
  end
  return retake.clip { duration = 1, tracks = tracks }
end

local function assert_limbs_follow(t, source, clip, target, degrees)
  local humanoid = clip:with { humanoid = true }
  for _, share in ipairs { 0.13, 0.62, 1 } do
    local time = share * clip.duration
    local from, to = source:sample(clip, time), target:sample(humanoid, time)
    for _, limb in ipairs(rigs.limbs) do
      local off =
        rigs.degrees_between(rigs.direction(source, from, limb), rigs.direction(target, to, limb))
      t:near(off, 0, degrees, ("%s on %s: %s"):format(clip.name, target.name, limb[1]))
    end
  end
end

for _, file in ipairs(rigs.shared) do
  scenario(file .. " keeps its limbs to 10 degrees on every rig, and to 1 on its own", function(t)
    local source = rigs.load(t, file)
    local last = source.clips[#source.clips]
    last = last:with { range = { 0, math.min(last.duration, 2) } }
    for _, other in ipairs(rigs.shared) do
      assert_limbs_follow(t, source, last, rigs.load(t, other), 10)
    end
    for _, clip in ipairs(source.clips) do
      assert_limbs_follow(t, source, clip, source, 1)
    end
  end)
end

scenario("limbs under a stretched thigh point as they did, between keys too", function(t)
  local model = rigs.load(t, "mannequiny.glb")
  local clip = model.clips.air_jump
  local humanoid = clip:with { humanoid = true }
  for step = 0, 50 do
    local time = clip.duration * step / 50
    local from, to = model:sample(clip, time), model:sample(humanoid, time)
    for _, limb in ipairs(rigs.limbs) do
      local was, is = rigs.direction(model, from, limb), rigs.direction(model, to, limb)
      t:near(rigs.degrees_between(was, is), 0, 1, limb[1])
    end
  end
end)

scenario("a clip's root bone gives its travel on any body, and mirrored", function(t)
  local universal, knight = rigs.load(t, "universal.glb"), rigs.load(t, "knight.glb")
  local function leg(model)
    local function at(bone) return (model:sample():node(model.avatar:bone(bone))) end
    local knee = at "left_lower_leg"
    return knee:distance(at "left_upper_leg") + knee:distance(at "left_foot")
  end
  local function check(source, clip, target, edits)
    local way = source:sample(clip, clip.duration):node "root" - source:sample(clip, 0):node "root"
    way = retake.vec3(edits.mirror and -way.x or way.x, way.y, way.z)
    local world = t:world()
    local entity = world:spawn { model = target }
    edits.loop = false
    world:animator { entity = entity, root_motion = true }:play(clip:with(edits))
    world:run(2)
    t:near(entity.position, way * leg(target) / leg(source), 1e-3)
    t:near(entity.forward, { 0, 0, 1 }, 1e-4)
  end
  local roll, dodge = universal.clips.Roll_RM, knight.clips.Dodge_Left
  check(universal, roll, universal, { root_motion = true })
  check(universal, roll, knight, { root_motion = true, humanoid = true })
  check(knight, dodge, universal,
    { root_motion = { node = "root" }, humanoid = true, mirror = true })
end)

scenario("another body's clip is refused with the way to retarget it", function(t)
  local world = t:world()
  local animator = world:animator { entity = world:spawn { model = rigs.load(t, "knight.glb") } }
  local foreign = rigs.load(t, "cesium_man.glb").clips[1]
  t:raises(function() animator:play(foreign) end, "clip:with { humanoid = true }")
end)

scenario("every rig stands in the same T when its muscles are 0", function(t)
  local values = { body_rotation = { yaw = 0 } }
  for _, muscle in ipairs(retake.muscles()) do
    values[muscle.name] = 0
  end
  for _, file in ipairs(rigs.shared) do
    local model = rigs.load(t, file)
    local pose = model:sample(held(values), 0)
    for _, limb in ipairs(rigs.limbs) do
      local way = limb[1]:find "leg" and { 0, -1, 0 } or { limb[1]:find "left" and 1 or -1, 0, 0 }
      t:near(rigs.direction(model, pose, limb), way, 1e-3, file .. " " .. limb[1])
    end
  end
end)

scenario("travel scales with thigh plus shin", function(t)
  local pab, knight = rigs.load(t, "pab_locomotions.fbx"), rigs.load(t, "knight.glb")
  local function leg_and_travel(model, clip)
    local function at(bone,
      time) return (model:sample(clip, time):node(model.avatar:bone(bone))) end
    local knee = at("left_lower_leg", 0)
    return (at("left_upper_leg", 0) - knee):length() + (knee - at("left_foot", 0)):length(),
      (at("hips", clip.duration) - at("hips", 0)).z
  end
  local leg, travel = leg_and_travel(pab, pab.clips.walk)
  local short_leg, short_travel = leg_and_travel(knight, pab.clips.walk:with { humanoid = true })
  t:near(short_travel, travel * short_leg / leg, 1e-3)
end)

scenario("a 1 s, 30 Hz clip on its own rig is 1 s long and ends on its last key", function(t)
  local keys = {}
  for frame = 0, 30 do
    keys[frame + 1] = { frame / 30, { yaw = -3 * frame } }
  end
  local clip = retake.clip {
    tracks = { { node = "left_lower_arm", property = "rotation", keys = keys } },
  }
  t:raises(function() clip:with { humanoid = true } end, "give the avatar")
  clip = clip:with { humanoid = mannequin }
  t:equal({ clip.duration, clip.humanoid }, { 1, true })
  t:near(mannequin:sample(clip, 1):node "left_hand", { 0.48, 1.435, 0.25 }, 1e-4)
  t:near(mannequin:sample(clip:with { range = { 0, 0.5 } }, 0.5):muscles().left_lower_arm_bend,
    45 / 160, 1e-4)
end)

scenario("a rig that faces away, in other units, walks its own way", function(t)
  local turned = rigs.scrambled(mannequin, { rotation = { yaw = 180 }, scale = 100 })
  local own = mannequin:sample(mannequin.clips.walk, 0.3):node "left_hand"
  t:near(turned:sample(walk, 0.3):node(turned.avatar:bone "left_hand"),
    { -100 * own.x, 100 * own.y, -100 * own.z }, 0.1)
end)

scenario("each muscle that is keyed reads back, and moves no other", function(t)
  for _, muscle in ipairs(retake.muscles()) do
    if mannequin.avatar:bone(muscle.bone) then
      for name, value in pairs(mannequin:sample(held { [muscle.name] = -0.5 }, 0):muscles()) do
        t:near(value, name == muscle.name and -0.5 or 0, 1e-4, muscle.name .. " moved " .. name)
      end
    end
  end
  t:raises(function() held { left_hand_bnd = 1 } end, "did you mean 'left_hand_bend'")
end)

scenario("limits hold only on an avatar that clamps", function(t)
  local clamping = mannequin:with { avatar = retake.avatar { model = mannequin, clamp = true } }
  t:near(mannequin:sample(held { head_bend = 1.5 }, 0):muscles().head_bend, 1.5, 1e-4)
  t:near(clamping:sample(held { head_bend = 1.5 }, 0):muscles().head_bend, 1, 1e-4)
end)

scenario("twist is shared along a limb", function(t)
  local model = rigs.build(rigs.conventions.unreal)
  local function rolled(degrees) return retake.quat.axis_angle({ 1, 0, 0 }, degrees) end
  local wrist = held { left_hand_twist = 1 }
  t:near(rotation_of(model:sample(wrist, 0), "lowerarm_twist_01_l"), rolled(45), 0.01)
  t:near(rotation_of(model:sample(held { left_upper_arm_twist = 1 }, 0), "upperarm_twist_01_l"),
    rolled(55), 0.01)
  local sharing = mannequin:with { avatar = retake.avatar { model = mannequin, twist = 0.5 } }
  t:near(rotation_of(sharing:sample(wrist, 0), "left_lower_arm"), rolled(45), 0.01)
  t:near(rotation_of(sharing:sample(wrist, 0), "left_hand"), rolled(90), 0.01)
end)

scenario("other nodes ride along, scale does not, and translations do when asked", function(t)
  local source = rigs.build(rigs.conventions.mixamo .. "\nhead,jaw=cape")
  local target = rigs.build(rigs.conventions.rigify .. "\nupper_chest,jaw=cape")
  local clip = retake.clip { tracks = {
    { node = "cape", property = "rotation", keys = { { 0, { yaw = 0 } }, { 1, { yaw = 40 } } } },
    { node = "mixamorig:LeftArm", property = "scale", keys = { { 0, 2 } } },
    { node = "mixamorig:Neck", property = "position", keys = { { 0, { 0, 0.15, 0.1 } } } },
  } }
  local plain = clip:with { humanoid = source }
  t:near(rotation_of(target:sample(plain, 1), "cape"), retake.quat.axis_angle({ 0, 1, 0 }, 40),
    0.01)
  t:near(source:sample(plain, 1):node "mixamorig:LeftHand", { 0.72, 1.45, 0 }, 1e-4)
  t:near(mannequin:sample(plain, 1):node "neck", { 0, 1.49, 0 }, 1e-4)
  local moved = clip:with { humanoid = { avatar = source.avatar, translations = true } }
  t:near(mannequin:sample(moved, 1):node "neck", { 0, 1.49, 0.1 * 0.85 / 0.86 }, 1e-4)
end)

local function assert_mirrors(t, model, clip, left, right, tolerance)
  local mirrored = clip:with { mirror = true }
  for _, time in ipairs { 0.1, 0.45 } do
    local point = model:sample(clip, time):node(left)
    t:near(model:sample(mirrored, time):node(right), { -point.x, point.y, point.z }, tolerance)
    t:near(model:sample(mirrored:with { mirror = true }, time):node(left), point)
  end
end

scenario("clips mirror, in muscles or not", function(t)
  assert_mirrors(t, mannequin, walk, "left_hand", "right_hand", 1e-3)
  assert_mirrors(t, mannequin, mannequin.clips.run, "left_toes", "right_toes", 1e-3)
  local universal = rigs.load(t, "universal.glb")
  for _, humanoid in ipairs { false, true } do
    local attack = universal.clips.Sword_Attack_RM:with { humanoid = humanoid }
    assert_mirrors(t, universal, attack, "DEF-f_index.03.R", "DEF-f_index.03.L", 1e-3)
  end
end)

scenario("twins mirror by name though their axes differ", function(t)
  local bird = retake.model { nodes = {
    { name = "wing.L", position = { 1, 0, 0 } },
    { name = "tip.L", parent = "wing.L", position = { 2, 0, 0 } },
    { name = "wing.R", position = { -1, 0, 0 }, rotation = { yaw = -90 } },
    { name = "tip.R", parent = "wing.R", position = { 0, 0, 2 } },
  } }
  assert_mirrors(t, bird, retake.clip { tracks = {
    { node = "wing.L", property = "rotation", interpolation = "cubic",
      keys = { { 0, { yaw = 0 } }, { 1, { yaw = 30, roll = 60 } } } },
    { node = "wing.L", property = "scale", keys = { { 0, { 2, 1, 1 } } } },
    { node = "tip.L", property = "position", keys = { { 0, { 2, 0, 0 } }, { 1, { 3, 1, 1 } } } },
  } }, "tip.L", "tip.R", 1e-5)
end)

scenario("layers mask by body part, blend, and add", function(t)
  local world = t:world()
  local hero = world:spawn { model = (rigs.build(rigs.conventions.biped)) }
  local animator = world:animator { entity = hero }
  animator:play(held { left_lower_arm_bend = 0.25, right_lower_arm_bend = 0.25, head_bend = 0 })
  animator:add_layer { name = "arm", mask = { "left_arm" }, weight = 0.5 }
  animator:play(held { left_lower_arm_bend = 0.75, right_lower_arm_bend = 0.75 }, { layer = "arm" })
  animator:add_layer { name = "nod", mode = "additive", mask = { "upper_body" } }
  local nod = held {
    head_bend = 0.5, left_lower_leg_bend = 0.5 }:with { additive = mannequin:sample(),
  }
  animator:play(nod, { layer = "nod" })
  world:run(0.1)
  local muscles = animator:muscles()
  t:near({ muscles.left_lower_arm_bend, muscles.right_lower_arm_bend }, { 0.5, 0.25 }, 1e-3)
  t:near({ muscles.head_bend, muscles.left_lower_leg_bend }, { 0.5, 0 }, 1e-3)
end)
