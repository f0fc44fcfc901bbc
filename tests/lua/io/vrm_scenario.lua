local command = require "tests.support.command"
local retake = require "retake"
local scenario = require "retake.scenario"
local shared_file = require "tests.support.shared_file"

local function load(t, name)
  return retake.load_model(shared_file(t, "vrm/" .. name))
end

local BODIES = { "Godette_vrm_v4.vrm", "debug_robot.vrm" }

scenario("the avatar has the file's own map, with the thumb of either version", function(t)
  -- The numbers are those in each file's `humanBones`.
  for name, bones in pairs {
    ["Godette_vrm_v4.vrm"] = { hips = 1, spine = 2, chest = 3, left_upper_leg = 60 },
    ["debug_robot.vrm"] = { hips = 73, left_eye = 1, left_little_distal = 20 },
    ["test.vrma"] = { left_thumb_proximal = 9, left_thumb_intermediate = 10 },
    ["hips_spine_twisting.vrma"] = { hips = 1, left_hand = 8, right_foot = 17 },
  } do
    local model = load(t, name)
    for bone, node in pairs(bones) do
      t:equal(model.avatar.bones[bone], model.nodes[node + 1].name)
    end
  end
end)

scenario("both versions face +Z, at rest and in a clip from a .vrma", function(t)
  local source = load(t, "test.vrma")
  local clip = source.clips[1]:with { humanoid = true }
  local function arm(pose, side)
    return (pose:node(side .. "_lower_arm") - pose:node(side .. "_upper_arm")):normalized()
  end
  for _, name in ipairs(BODIES) do
    local model = load(t, name)
    assert(arm(model:sample(), "left").x > 0.9, name)
    for _, time in ipairs { 0, 0.3, 0.6 } do
      for _, side in ipairs { "left", "right" } do
        t:near(arm(model:sample(clip, time), side), arm(source:sample(1, time), side), 0.01)
      end
    end
  end
end)

scenario("what a .vrma holds besides the body is a warning", function(t)
  local warnings = load(t, "test.vrma").warnings
  command.expect(warnings[1], "expressions")
  command.expect(warnings[2], "lookAt")
  t:equal(load(t, "hips_spine_twisting.vrma").warnings, {})
end)
