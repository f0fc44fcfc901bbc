local retake = require "retake"
local rigs = dofile "tests/support/rigs.lua"
local scenario = require "retake.scenario"

local checked = { "hips", "head", "left_upper_arm", "left_hand", "left_upper_leg", "left_foot" }
local expected = {
  ["universal.glb"] = "DEF-hips DEF-head DEF-upper_arm.L DEF-hand.L DEF-thigh.L DEF-foot.L",
  ["mannequiny.glb"] = "pelvis head upperarm.l hand.l thigh.l foot.l",
  ["knight.glb"] = "hips head upperarm.l hand.l upperleg.l foot.l",
  ["cesium_man.glb"] = "Skeleton_torso_joint_1 Skeleton_neck_joint_2 Skeleton_arm_joint_L__4_ "
    .. "Skeleton_arm_joint_L__2_ leg_joint_L_1 leg_joint_L_3",
  ["rigged_figure.glb"] = "torso_joint_1 neck_joint_2 arm_joint_L_1 arm_joint_L_3 leg_joint_L_1 "
    .. "leg_joint_L_3",
  ["pab_locomotions.fbx"] = "Hips Head LeftArm Lefthand LeftUpLeg LeftFoot",
  ["cmu_01_01.bvh"] = "Hips Head LeftArm LeftHand LeftUpLeg LeftFoot",
}

-- Without its name, nothing tells the knight's hand from its wrist.
local function assert_same_limbs(t, model, top)
  local bones = rigs.scrambled(model, top).avatar.bones
  local function name_of(bone)
    return (model.nodes[tonumber(bones[bone]:sub(2))].name:gsub("^wrist", "hand"))
  end
  t:equal(name_of "head", model.avatar:bone "head")
  for _, limb in ipairs(rigs.limbs) do
    t:equal(name_of(limb[1]), model.avatar:bone(limb[1]))
    t:equal(name_of(limb[2]), model.avatar:bone(limb[2]))
  end
end

for _, file in ipairs(rigs.shared) do
  scenario(file .. " maps by itself, whatever its names, units and facing", function(t)
    local model, found = rigs.load(t, file), {}
    for i, bone in ipairs(checked) do
      found[i] = model.avatar:bone(bone)
    end
    t:equal(table.concat(found, " "), expected[file])
    assert_same_limbs(t, model)
    assert_same_limbs(t, model, { rotation = { yaw = 180 }, scale = 100 })
    assert_same_limbs(t, model, { rotation = { pitch = 90 }, scale = 0.01 })
  end)
end

local is_bone = { hips = true }
for _, muscle in ipairs(retake.muscles()) do
  is_bone[muscle.bone] = true
end

for convention, text in retake.pairs(rigs.conventions) do
  scenario("a rig after " .. convention .. " maps each bone that it has, and no other", function(t)
    local model, names = rigs.build(text)
    for place in pairs(names) do
      names[place] = is_bone[place] and names[place] or nil
    end
    t:equal(model.avatar.bones, names)
    assert_same_limbs(t, model)
  end)
end

scenario("a fox is no humanoid, and the error says why", function(t)
  local fox = rigs.load(t, "fox.glb")
  t:equal(fox.avatar, nil)
  t:equal(rigs.scrambled(fox).avatar, nil)
  t:raises(function() retake.avatar { model = fox } end, "does not stand upright")
  local walk = retake.mannequin.clips.walk:with { humanoid = true }
  t:raises(function() fox:sample(walk, 0) end, "model 'fox' has no avatar")
  t:raises(function() fox.clips.Walk:with { humanoid = true } end, "avatar")
end)

scenario("a rig that lacks a bone is told which", function(t)
  for node, bone in pairs { right_hand = "right_hand", head = "head" } do
    local nodes = {}
    for _, each in ipairs(retake.mannequin.nodes) do
      if each.name ~= node and not (node == "head" and each.name == "neck") then
        local parent = each.parent and retake.mannequin.nodes[each.parent].name
        table.insert(nodes, { name = each.name, parent = parent, position = each.position })
      end
    end
    t:raises(function() retake.avatar { model = retake.model { nodes = nodes } } end, bone .. ": ")
  end
end)

scenario("a given map is checked", function(t)
  for message, change in pairs {
    ["left_foot: it is required"] = { left_foot = false },
    ["unknown bone 'left_hnd' (did you mean 'left_hand'?)"] = { left_hnd = "left_hand" },
    ["head: unknown node 'haed'"] = { head = "haed" },
    ["'left_hand' is left_hand already"] = { right_hand = "left_hand" },
    ["left_upper_leg: 'root' must be under hips"] = { left_upper_leg = "root" },
    ["left_shoulder: 'root' must be under spine"] = { left_shoulder = "root" },
  } do
    local bones = retake.mannequin.avatar.bones
    for bone, node in pairs(change) do
      bones[bone] = node
    end
    t:raises(function() retake.avatar { model = retake.mannequin, bones = bones } end, message)
  end
end)

scenario("an entity plays by the avatar that a script gives it, and rewinds to its own", function(t)
  local model = retake.mannequin
  local avatar = retake.avatar { model = model, bones = { head = "neck", neck = false } }
  t:equal({ avatar:bone "head", avatar:bone "neck" }, { "neck" })
  local nod = retake.clip {
    duration = 1, tracks = { { muscle = "head_bend", keys = { { 0, 1 } } } },
  }
  local world = t:world()
  local hero = world:spawn { model = model }
  world:animator { entity = hero }:play(nod)
  local recorder = world:recorder()
  world:run(0.1)
  local tick = world.tick
  t:near(hero:node "head", { 0, 1.59, 0 }, 1e-5)
  world:run(0.1)
  hero.avatar = avatar
  world:run(0.1)
  t:equal(hero.avatar, avatar)
  t:near(hero:node "head", { 0, 1.49 + 0.1 * 0.5, 0.1 * math.sqrt(0.75) }, 1e-5)
  t:equal(world:spawn { model = model, avatar = avatar }.model, hero.model)
  recorder:seek { tick = tick }
  t:near(hero:node "head", { 0, 1.59, 0 }, 1e-5)
end)
