-- BVH as different tools spell it.
local command = require "tests.support.command"
local from_text = require "tests.support.model_from_text"
local scenario = require "retake.scenario"

local BVH = [[
HIERARCHY
ROOT Bip01 Pelvis
{
  OFFSET 0 0 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Bip01 L Arm
  {
    OFFSET 0 2 0
    CHANNELS 3 Zrotation Xrotation Yrotation
    End Site
    {
      OFFSET 1 0 0
    }
  }
}
MOTION
Frames: 2
Frame Time: 0.5
0 0 0 0 0 0 0 0 0
0 0 4 90 90 0 0 0 0
]]

local function load(t, text)
  return from_text(t, "a.bvh", text)
end

scenario("spelling and spacing change nothing", function(t)
  for _, text in ipairs {
    BVH, (BVH:gsub("End Site", "End site")), (BVH:gsub("Frames: 2", "Frames:2")),
    (BVH:gsub("Time: ", "Time:")), (BVH:gsub(" (%d)", "\t%1")), BVH .. "\n\n \n",
    (BVH:gsub("\n%s*{", " {")), (BVH:gsub("\n", " \r")), (BVH:gsub("rotation", "ROTATION")),
    (BVH:gsub("Frames: 2", "Frames : 2")), (BVH:gsub(" 90", " +9.0e+001")), BVH:sub(1, -2),
  } do
    local model = load(t, text)
    t:equal(model.warnings, {})
    t:equal(model.clips[1].duration, 0.5)
    -- The root turns about x first, which takes y to z, and then about z, which takes x to y.
    t:near((model:sample(1, 0.5):node "Bip01 L Arm"), { 0, 0, 6 }, 1e-5)
    t:near((model:sample(1, 0.5):node "EndSite_Bip01 L Arm"), { 0, 1, 6 }, 1e-5)
  end
end)

scenario("joints that share a name each follow their own channels", function(t)
  local pose = load(t, (BVH:gsub("Bip01[^\n]*", "bone"))):sample(1, 0.5)
  t:near((pose:node(1)), { 0, 0, 4 }, 1e-5)
  t:near((pose:node(2)), { 0, 0, 6 }, 1e-5)
end)

scenario("a comma may be the decimal point", function(t)
  local model = load(t, (BVH:gsub("%.", ","):gsub("\n0 ", "\n-2,25 ")))
  t:equal(model.clips[1].duration, load(t, BVH).clips[1].duration)
  t:equal(model:sample(1, 0):node(1).x, -2.25)
end)

scenario("a name may hold a pair of braces", function(t)
  t:equal(load(t, (BVH:gsub("Bip01 L Arm", "Left{Arm}"))).nodes[2].name, "Left{Arm}")
end)

scenario("a skeleton may come without motion", function(t)
  local model = load(t, BVH:match "^(.*)MOTION")
  t:equal({ #model.nodes, #model.clips }, { 3, 0 })
end)

scenario("frames beyond the count are a warning", function(t)
  command.expect(load(t, BVH .. "0 0 0 0 0 0 0 0 0\n").warnings[1], "follows the last frame")
end)

scenario("a fault is refused with its line", function(t)
  for cause, text in pairs {
    ["line 5: expected a channel, such as Xrotation, got 'Wposition'"] = BVH:gsub("Xpos", "Wpos"),
    ["line 6: a name is past the limit of 1024 bytes"] = BVH:gsub("Bip01 L Arm", ("x"):rep(1025)),
    ["line 19: expected a number, got '0,5,1'"] = BVH:gsub("\n0 ", "\n0,5,1 "),
    ["line 17: truncated: it claims 2 frames, but holds only 1"] = BVH:sub(1, -4),
    ["line 15: expected OFFSET, CHANNELS, JOINT, End Site or }, got 'MOTION'"] =
      BVH:gsub("}\nM", "M"),
  } do
    t:raises(function() load(t, text) end, cause)
  end
end)
