-- Humanoid rigs for tests: made after the conventions of common tools, or changed from a model's.
local load_model = dofile "tests/support/load_model.lua"
local retake = require "retake"

local rigs = {}

rigs.shared = {
  "universal.glb", "mannequiny.glb", "knight.glb", "cesium_man.glb", "rigged_figure.glb",
  "pab_locomotions.fbx", "cmu_01_01.bvh",
}

local loaded = {}

function rigs.load(t, file)
  local path = (os.getenv "RETAKE_SHARED_DIR" or "../shared") .. "/models/" .. file
  local _ <close> = io.open(path) or t:skip("no " .. path)
  loaded[file] = loaded[file] or load_model(t, path)
  return loaded[file]
end

--- The same nodes, last first, each named for its number; `top` is a new root's transform.
function rigs.scrambled(model, top)
  local nodes = { top and { name = "top", rotation = top.rotation, scale = top.scale } }
  for i = #model.nodes, 1, -1 do
    local node = model.nodes[i]
    table.insert(nodes, {
      name = "n" .. i, parent = node.parent and "n" .. node.parent or top and "top",
      position = node.position, rotation = node.rotation, scale = node.scale,
    })
  end
  return retake.model { nodes = nodes }
end

local places = {
  root = { 0, 0, 0 }, hips = { 0, 1, 0 }, pelvis = { 0, 0.99, 0 }, spine = { 0, 1.1, 0 },
  chest = { 0, 1.22, 0 }, upper_chest = { 0, 1.35, 0 }, neck = { 0, 1.5, 0 }, head = { 0, 1.6, 0 },
  crown = { 0, 1.8, 0 }, jaw = { 0, 1.6, 0.04 }, eye = { 0.03, 1.68, 0.08 },
  shoulder = { 0.05, 1.45, 0 }, upper_arm = { 0.18, 1.45, 0 }, arm_twist = { 0.32, 1.45, 0 },
  lower_arm = { 0.46, 1.45, 0 }, wrist_twist = { 0.59, 1.45, 0 }, hand = { 0.72, 1.45, 0 },
  grip = { 0.8, 1.42, 0 }, blade = { 0.8, 1.42, 0.9 },
  upper_leg = { 0.1, 0.94, 0 }, leg_twist = { 0.1, 0.72, 0 }, lower_leg = { 0.1, 0.5, 0 },
  shin_twist = { 0.1, 0.29, 0 }, foot = { 0.1, 0.08, 0 }, toes = { 0.1, 0.02, 0.13 },
  toe_tip = { 0.1, 0.02, 0.2 }, ik_foot = { 0.1, 0.08, 0 }, pole = { 0.1, 0.5, 0.6 },
  thumb_proximal = { 0.75, 1.44, 0.03 }, thumb_intermediate = { 0.78, 1.43, 0.06 },
  thumb_distal = { 0.8, 1.43, 0.08 }, palm = { 0.74, 1.45, 0.01 },
  index_proximal = { 0.82, 1.45, 0.02 }, index_intermediate = { 0.86, 1.45, 0.02 },
  index_distal = { 0.89, 1.45, 0.02 },
}

local sides = {
  left = { sign = 1, ["<Side>"] = "Left", ["<S>"] = "L", ["<s>"] = "l" },
  right = { sign = -1, ["<Side>"] = "Right", ["<S>"] = "R", ["<s>"] = "r" },
}

--- Each line is a chain of `place=name`, from a place that is there already. A name with <Side>,
--- <S> or <s> in it is made on both sides. Returns the model, and each place's node.
function rigs.build(text)
  local nodes, names, at = {}, {}, {}
  for _, side in ipairs { "left", "right" } do
    for line in text:gmatch "[^\n]+" do
      local parent
      for place, pattern in line:gmatch "([%w_]+)=?([^,]*)" do
        local key = places[place][1] ~= 0 and side .. "_" .. place or place
        if not names[key] then
          names[key] = pattern:gsub("<%a+>", sides[side])
          at[key] = retake.vec3(places[place][1] * sides[side].sign, table.unpack(places[place], 2))
          table.insert(nodes, {
            name = names[key], parent = names[parent],
            position = parent and at[key] - at[parent] or at[key],
          })
        end
        parent = key
      end
    end
  end
  return retake.model { nodes = nodes }, names
end

rigs.conventions = {
  mixamo = [[
hips=mixamorig:Hips,spine=mixamorig:Spine,chest=mixamorig:Spine1,upper_chest=mixamorig:Spine2
upper_chest,neck=mixamorig:Neck,head=mixamorig:Head,crown=mixamorig:HeadTop_End
upper_chest,shoulder=mixamorig:<Side>Shoulder,upper_arm=mixamorig:<Side>Arm
upper_arm,lower_arm=mixamorig:<Side>ForeArm,hand=mixamorig:<Side>Hand
hips,upper_leg=mixamorig:<Side>UpLeg,lower_leg=mixamorig:<Side>Leg,foot=mixamorig:<Side>Foot
foot,toes=mixamorig:<Side>ToeBase,toe_tip=mixamorig:<Side>Toe_End]],
  unreal = [[
root=root,hips=pelvis,spine=spine_01,chest=spine_02,upper_chest=spine_03,neck=neck_01,head=head
upper_chest,shoulder=clavicle_<s>,upper_arm=upperarm_<s>,lower_arm=lowerarm_<s>,hand=hand_<s>
upper_arm,arm_twist=upperarm_twist_01_<s>
lower_arm,wrist_twist=lowerarm_twist_01_<s>
hand,thumb_proximal=thumb_01_<s>,thumb_intermediate=thumb_02_<s>,thumb_distal=thumb_03_<s>
hand,palm=index_metacarpal_<s>,index_proximal=index_01_<s>,index_intermediate=index_02_<s>
index_intermediate,index_distal=index_03_<s>
hips,upper_leg=thigh_<s>,lower_leg=calf_<s>,foot=foot_<s>,toes=ball_<s>
upper_leg,leg_twist=thigh_twist_01_<s>
root,ik_foot=ik_foot_<s>,pole=ik_knee_<s>]],
  rigify = [[
root=root,hips=DEF-spine,spine=DEF-spine.001,chest=DEF-spine.002,upper_chest=DEF-spine.003
upper_chest,neck=DEF-spine.004,head=DEF-spine.006
upper_chest,shoulder=DEF-shoulder.<S>,upper_arm=DEF-upper_arm.<S>,arm_twist=DEF-upper_arm.<S>.001
arm_twist,lower_arm=DEF-forearm.<S>,wrist_twist=DEF-forearm.<S>.001,hand=DEF-hand.<S>
hips,upper_leg=DEF-thigh.<S>,leg_twist=DEF-thigh.<S>.001,lower_leg=DEF-shin.<S>
lower_leg,shin_twist=DEF-shin.<S>.001,foot=DEF-foot.<S>,toes=DEF-toe.<S>]],
  vrm = [[
root=Root,hips=J_Bip_C_Hips,spine=J_Bip_C_Spine,chest=J_Bip_C_Chest,neck=J_Bip_C_Neck
neck,head=J_Bip_C_Head,eye=J_Adj_<S>_FaceEye
chest,shoulder=J_Bip_<S>_Shoulder,upper_arm=J_Bip_<S>_UpperArm,lower_arm=J_Bip_<S>_LowerArm
lower_arm,hand=J_Bip_<S>_Hand,grip=<S>_weapon_socket,blade=<S>_blade
hips,upper_leg=J_Bip_<S>_UpperLeg,lower_leg=J_Bip_<S>_LowerLeg,foot=J_Bip_<S>_Foot
foot,toes=J_Bip_<S>_ToeBase]],
  daz = [[
hips=hip,spine=abdomenLower,chest=abdomenUpper,upper_chest=chestUpper,neck=neckLower,head=head
head,eye=<s>Eye
head,jaw=lowerJaw
upper_chest,shoulder=<s>Collar,upper_arm=<s>ShldrBend,arm_twist=<s>ShldrTwist
arm_twist,lower_arm=<s>ForearmBend,wrist_twist=<s>ForearmTwist,hand=<s>Hand
hips,pelvis=pelvis,upper_leg=<s>ThighBend,leg_twist=<s>ThighTwist,lower_leg=<s>Shin,foot=<s>Foot
foot,toes=<s>Toe]],
  biped = [[
root=Bip01,hips=Bip01 Pelvis,spine=Bip01 Spine,chest=Bip01 Spine1,upper_chest=Bip01 Spine2
upper_chest,neck=Bip01 Neck,head=Bip01 Head,crown=Bip01 HeadNub
neck,shoulder=Bip01 <S> Clavicle,upper_arm=Bip01 <S> UpperArm,lower_arm=Bip01 <S> Forearm
lower_arm,hand=Bip01 <S> Hand
hand,thumb_proximal=Bip01 <S> Finger0,thumb_intermediate=Bip01 <S> Finger01
hand,index_proximal=Bip01 <S> Finger1,index_intermediate=Bip01 <S> Finger11
spine,upper_leg=Bip01 <S> Thigh,lower_leg=Bip01 <S> Calf,foot=Bip01 <S> Foot
foot,toes=Bip01 <S> Toe0,toe_tip=Bip01 <S> Toe0Nub]],
}

rigs.limbs = {}
for _, side in ipairs { "left_", "right_" } do
  for _, chain in ipairs {
    { "upper_arm", "lower_arm", "hand" }, { "upper_leg", "lower_leg", "foot" },
  } do
    table.insert(rigs.limbs, { side .. chain[1], side .. chain[2] })
    table.insert(rigs.limbs, { side .. chain[2], side .. chain[3] })
  end
end

function rigs.direction(model, pose, limb)
  local from, to = model.avatar:bone(limb[1]), model.avatar:bone(limb[2])
  return (pose:node(to) - pose:node(from)):normalized()
end

function rigs.degrees_between(a, b)
  return math.deg(math.atan(a:cross(b):length(), a:dot(b)))
end

return rigs
