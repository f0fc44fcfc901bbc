-- Rigs whose hands and feet hang from the root as IK controls, against the same rigs as they were.
local retake = require "retake"
local rigs = dofile "tests/support/rigs.lua"
local scenario = require "retake.scenario"

local mannequin = retake.mannequin
local walk = mannequin.clips.walk:with { humanoid = true }
local ends = { "left_foot", "right_foot", "left_hand", "right_hand" }

--- The model with those bones moved under its hips' topmost ancestor, and `clip` baked to suit.
--- With `markers`, each limb ends in a leaf, as Blender's FBX exporter writes.
local function detached(model, bones, clip, markers)
  local moved, nodes, tracks, top = {}, {}, {}, nil
  for _, bone in ipairs(bones) do
    moved[model.avatar:bone(bone)] = true
  end
  for number, node in ipairs(model.nodes) do
    top = node.name == model.avatar:bone "hips" and number or top
    nodes[number] = {
      name = node.name, parent = node.parent and model.nodes[node.parent].name,
      position = node.position, rotation = node.rotation, scale = node.scale,
    }
  end
  while model.nodes[top].parent do
    top = model.nodes[top].parent
  end
  local function relative(pose, number, parent)
    local position, rotation = pose:node(number)
    if not parent then return position, rotation end
    local origin, turn = pose:node(parent)
    return turn:inverse() * (position - origin), turn:inverse() * rotation
  end
  for number, node in ipairs(model.nodes) do
    if moved[node.name] then
      local parent = nodes[number].parent
      if markers then
        table.insert(nodes, { name = parent .. "_end", parent = parent, position = node.position })
      end
      nodes[number].parent = nodes[top].name
      nodes[number].position, nodes[number].rotation = relative(model:sample(), number, top)
    end
  end
  local poses = {}
  for frame = 0, clip and 30 or -1 do
    table.insert(poses, model:sample(clip, frame / 60))
  end
  for number, node in ipairs(clip and model.nodes or {}) do
    local positions, rotations = {}, {}
    for frame, pose in ipairs(poses) do
      local position, rotation = relative(pose, number, moved[node.name] and top or node.parent)
      positions[frame] = { (frame - 1) / 60, position }
      rotations[frame] = { (frame - 1) / 60, rotation }
    end
    table.insert(tracks, { node = node.name, property = "position", keys = positions })
    table.insert(tracks, { node = node.name, property = "rotation", keys = rotations })
  end
  local baked = clip and retake.clip { name = "baked", tracks = tracks }
  return retake.model { nodes = nodes, clips = { baked } }
end

-- Each is a pose or an entity.
local function assert_alike(t, model, actual, expected)
  for bone, node in retake.pairs(model.avatar.bones) do
    local position, rotation = actual:node(node)
    local wanted_position, wanted_rotation = expected:node(node)
    t:near(position, wanted_position, 2e-3, bone)
    t:near(rotation:angle_to(wanted_rotation), 0, 1, bone)
  end
end

local function assert_retargets(t, source, clip)
  local model = detached(source, {})
  for _, bones in ipairs { ends, { "left_foot", "right_foot" }, { "right_hand" } } do
    for _, markers in ipairs { false, true } do
      local rig = detached(source, bones, clip, markers)
      t:equal(rig.avatar and rig.avatar.bones, model.avatar.bones)
      assert_alike(t, model, rig:sample(walk, 0.31), model:sample(walk, 0.31))
      if clip then
        local baked = rig.clips.baked:with { humanoid = true }
        local original = clip:with { humanoid = model }
        assert_alike(t, mannequin, mannequin:sample(baked, 0.3), mannequin:sample(original, 0.3))
        assert_alike(t, model, rig:sample(baked, 0.3), model:sample(original, 0.3))
      end
    end
  end
end

scenario("the mannequin retargets both ways with its hands and feet detached", function(t)
  assert_retargets(t, mannequin, mannequin.clips.walk)
end)

for _, file in ipairs { "universal.glb", "mannequiny.glb", "knight.glb", "cesium_man.glb" } do
  scenario(file .. " retargets both ways with its hands and feet detached", function(t)
    local model = rigs.load(t, file)
    assert_retargets(t, model, file == "universal.glb" and model.clips.Walk_Loop or nil)
  end)
end

for _, convention in ipairs { "unreal", "rigify", "vrm", "biped" } do
  scenario("a rig after " .. convention .. " maps with its hands and feet detached", function(t)
    assert_retargets(t, (rigs.build(rigs.conventions[convention])))
  end)
end

scenario("detached hands and feet are found with no names", function(t)
  local rig = detached(mannequin, ends)
  local bones = rigs.scrambled(rig).avatar.bones
  for _, bone in ipairs(ends) do
    t:equal(rig.nodes[tonumber(bones[bone]:sub(2))].name, bone)
  end
end)

scenario("a given map takes a detached foot only from near the end of its leg", function(t)
  local rig = detached(mannequin, ends)
  local bones = rig.avatar.bones
  t:equal(retake.avatar { model = rig, bones = bones }.bones, bones)
  bones.left_foot = "root"
  t:raises(function() retake.avatar { model = rig, bones = bones } end, "must be under")
end)

local uses = {
  ["root motion"] = function(animator)
    animator.root_motion = true
    local turn = retake.quat.axis_angle({ 0, 1, 0 }, 60)
    local stride = retake.clip { duration = 1, tracks = {
      { muscle = "body_position", keys = { { 0, { 0, 1.1, 0 } }, { 1, { 0, 1.1, 2 } } } },
      { muscle = "body_rotation", keys = { { 0, retake.quat() }, { 1, turn } } },
    } }
    animator:play(stride:with { root_motion = true })
  end,
  ["foot IK"] = function(animator)
    animator.foot_ik = true
    animator:play(walk)
  end,
  ["IK goals, look-at and a body offset"] = function(animator)
    animator:play(walk)
    animator:set_body_offset { 0, -0.1, 0 }
    animator:set_ik("left_foot", { position = { 0.1, 0.3, 0.2 } })
    animator:set_ik("right_hand", { position = { -0.2, 1.2, 0.3 } })
    animator:look_at { position = { 2, 1.5, 1 } }
  end,
}

for name, use in retake.pairs(uses) do
  scenario("detached hands and feet stay on their limbs with " .. name, function(t)
    local world = t:world()
    local plain = world:spawn { model = mannequin }
    local rig = world:spawn { model = detached(mannequin, ends) }
    use(world:animator { entity = plain })
    use(world:animator { entity = rig })
    local recorder = world:recorder()
    world:run(0.2)
    local tick, foot = world.tick, rig:node "left_foot"
    assert_alike(t, mannequin, rig, plain)
    world:run(0.2)
    recorder:seek { tick = tick }
    t:equal(rig:node "left_foot", foot)
  end)
end

scenario("detached hands and feet stay on their limbs under a masked, half-faded layer", function(t)
  local world = t:world()
  local plain = world:spawn { model = mannequin }
  local rig = world:spawn { model = detached(mannequin, ends) }
  for _, entity in ipairs { plain, rig } do
    local animator = world:animator { entity = entity }
    animator:play(walk)
    animator:add_layer { name = "run", mask = { "legs", "left_arm" }, weight = 0.5 }
    animator:play(mannequin.clips.run:with { humanoid = true }, { layer = "run" })
  end
  world:run(0.2)
  for _, bone in ipairs(ends) do
    t:near(rig:node(bone), (plain:node(bone)), 1e-3, bone)
  end
end)
