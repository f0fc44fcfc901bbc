-- Captures whose zero pose is no body shape, against the same motion over a T pose.
local retake = require "retake"
local rigs = dofile "tests/support/rigs.lua"
local scenario = require "retake.scenario"

local mannequin = retake.mannequin

--- The same motion with each node's axes turned by `axes_of(number)`, and every rest rotation zero.
--- The take starts at `start` seconds and is turned by `heading`. Nodes are named for their number.
local function recaptured(model, clip, axes_of, start, heading)
  local nodes, tracks, axes, poses = {}, {}, {}, {}
  for frame = 0, math.floor(math.min(clip.duration - start, 1.5) * 30) do
    table.insert(poses, model:sample(clip, start + frame / 30))
  end
  local function place(pose, number)
    local position, rotation = pose:node(number)
    return heading * position, heading * rotation * axes[number]
  end
  for number in ipairs(model.nodes) do
    axes[number] = axes_of(number)
  end
  for number, node in ipairs(model.nodes) do
    local name, positions, rotations = "n" .. number, {}, {}
    for frame, pose in ipairs(poses) do
      local position, rotation = place(pose, number)
      if node.parent then
        local origin, turn = place(pose, node.parent)
        position, rotation = turn:inverse() * (position - origin), turn:inverse() * rotation
      end
      positions[frame] = { (frame - 1) / 30, position }
      rotations[frame] = { (frame - 1) / 30, rotation }
    end
    nodes[number] =
      { name = name, parent = node.parent and "n" .. node.parent, position = positions[1][2] }
    table.insert(tracks, { node = name, property = "position", keys = positions })
    table.insert(tracks, { node = name, property = "rotation", keys = rotations })
  end
  return retake.model { nodes = nodes, clips = { retake.clip { name = "take", tracks = tracks } } }
end

local function scattered(seed)
  return function(number)
    local n = number + 31 * seed
    local axis = retake.vec3(math.sin(n * 1.7), math.sin(n * 2.9), math.cos(n * 4.3)):normalized()
    return retake.quat.axis_angle(axis, n * 67 % 360)
  end
end

local function load_capture(t, file)
  local path = (os.getenv "RETAKE_SHARED_DIR" or "../shared") .. "/mocap/" .. file
  local _ <close> = io.open(path) or t:skip("no " .. path)
  return retake.load_model(path, { scale = 0.01 })
end

-- A limb's direction is in the motion itself. How a bone is rolled about it can only be estimated,
-- and a wrong axis would show as a quarter turn or more, so the limit is half of that.
local function assert_like_twin(t, capture, twin_clip, target, start, heading)
  local clip = capture.clips[1]:with { humanoid = true }
  twin_clip = twin_clip:with { humanoid = true }
  for _, share in ipairs { 0.2, 0.7 } do
    local time = share * clip.duration
    local pose, expected = target:sample(clip, time), target:sample(twin_clip, start + time)
    for _, limb in ipairs(rigs.limbs) do
      local wanted = heading * rigs.direction(target, expected, limb)
      t:near(rigs.degrees_between(rigs.direction(target, pose, limb), wanted), 0, 2, limb[1])
    end
    for bone, node in retake.pairs(target.avatar.bones) do
      local position, rotation = pose:node(node)
      local wanted_position, wanted_rotation = expected:node(node)
      t:near(rotation:angle_to(heading * wanted_rotation), 0, 45, bone)
      t:near(position:distance(heading * wanted_position), 0, 0.2, bone)
    end
  end
end

local unturned = retake.quat()

for _, take in ipairs { "A1_Stand", "B3_Walk", "B22_SideStepLeft", "C03_Run", "C07_RunBack" } do
  local file = "Male1_" .. take .. ".bvh"
  scenario(take .. " maps from its motion, and plays as its twin over a T pose does", function(t)
    local capture, twin = load_capture(t, "original/" .. file), load_capture(t, file)
    t:equal(capture.avatar.bones, twin.avatar.bones)
    assert_like_twin(t, capture, twin.clips[1], mannequin, 0, unturned)
    assert_like_twin(t, capture, twin.clips[1], rigs.load(t, "universal.glb"), 0, unturned)
  end)
end

scenario("a take maps with any axes, no names and any heading, from mid-stride", function(t)
  local run = load_capture(t, "Male1_C03_Run.bvh")
  local other_actor = rigs.load(t, "cmu_01_01.bvh")
  for seed = 1, 4 do
    local heading = retake.quat.axis_angle({ 0, 1, 0 }, 83 * seed)
    local capture = recaptured(run, run.clips[1], scattered(seed), 0.1, heading)
    assert_like_twin(t, capture, run.clips[1], mannequin, 0.1, heading)
    capture = recaptured(other_actor, other_actor.clips[1], scattered(seed), 0.5, heading)
    assert_like_twin(t, capture, other_actor.clips[1], mannequin, 0.5, heading)
  end
end)

scenario("a capture's map can be given back or corrected, and it stands as before", function(t)
  local capture = recaptured(mannequin, mannequin.clips.walk, scattered(1), 0, unturned)
  assert_like_twin(t, capture, mannequin.clips.walk, mannequin, 0, unturned)
  local function head_by(avatar)
    local clip = capture.clips[1]:with { humanoid = avatar }
    return (select(2, mannequin:sample(clip, 0.3):node "head"))
  end
  for _, bones in ipairs { capture.avatar.bones, { left_toes = false } } do
    local avatar = retake.avatar { model = capture, bones = bones }
    t:near(head_by(avatar):angle_to(head_by(capture.avatar)), 0, 0.1)
  end
end)

scenario("no motion makes a fox a humanoid", function(t)
  local fox = rigs.load(t, "fox.glb")
  for _, clip in ipairs(fox.clips) do
    t:equal(recaptured(fox, clip, scattered(1), 0, unturned).avatar, nil, clip.name)
  end
end)
