local command = require "tests.support.command"
local retake = require "retake"
local scenario = require "retake.scenario"
local shared_file = require "tests.support.shared_file"

local mannequin = retake.mannequin
local clips = mannequin.clips

local function apart_in_cycle(a, b, length)
  return math.abs((a - b + length / 2) % length - length / 2)
end

local function footfall_of(gait, foot)
  for _, footfall in ipairs(gait.footfalls) do
    if footfall.foot == foot then return footfall end
  end
end

local function resized(factor, toes)
  local nodes = {}
  for _, node in ipairs(mannequin.nodes) do
    if toes or not node.name:find "toes" then
      nodes[#nodes + 1] = {
        name = node.name, parent = node.parent and mannequin.nodes[node.parent].name,
        position = node.position * factor,
      }
    end
  end
  return retake.model { nodes = nodes }
end

-- The mannequin's clips are built from these speeds and shares of the cycle.
for name, built in retake.pairs { walk = { 1.4, 0.6 }, run = { 4, 0.3 } } do
  scenario("the " .. name .. " in place has the speed and footfalls it was built with", function(t)
    local clip = clips[name]
    local gait = clip:gait()
    t:near(gait.speed, built[1], 0.01 * built[1])
    t:near(gait.velocity, { 0, 0, built[1] }, 0.01 * built[1])
    t:equal(gait.in_place, true)
    t:equal(#gait.footfalls, 2)
    for foot, phase in retake.pairs { left = 0, right = 0.5 } do
      local footfall, length = footfall_of(gait, foot), clip.duration
      t:near(apart_in_cycle(footfall.down, phase * length, length), 0, 0.04)
      t:near(apart_in_cycle(footfall.up, (phase + built[2]) * length, length), 0, 0.04)
      assert(footfall.up > footfall.down)
    end
  end)
end

scenario("an idle has no speed and no footfalls, and a jump lands once on each foot", function(t)
  t:equal(clips.idle:gait(),
    { speed = 0, velocity = retake.vec3(0, 0, 0), in_place = true, footfalls = {} })
  local jump = clips.jump:gait()
  t:equal(jump.speed, 0)
  t:equal(#jump.footfalls, 2)
  for _, footfall in ipairs(jump.footfalls) do
    t:near({ footfall.down, footfall.up }, { 0.85, 1.3 }, 0.03)
  end
end)

scenario("a retargeted walk is as much faster as the legs are longer, toes or none", function(t)
  local walk = clips.walk:with { humanoid = true }
  t:near(walk:gait(resized(100, true)).speed, 140, 1.4)
  t:near(walk:gait(resized(0.5, false)).speed, 0.7, 0.02)
  t:equal(#walk:gait(resized(0.5, false)).footfalls, 2)
end)

scenario("a mirrored clip swaps its feet", function(t)
  local mirrored = clips.run:with { mirror = true }:gait()
  t:near(footfall_of(mirrored, "right").down, footfall_of(clips.run:gait(), "left").down, 0.01)
end)

scenario("a clip that travels has the same gait with root motion as without", function(t)
  local travelling = clips.walk:with { tracks = {
    { node = "root", property = "position", keys = { { 0, { 0, 0, 0 } }, { 1, { 0, 0, 1.4 } } } },
  } }
  for _, clip in ipairs { travelling, travelling:with { root_motion = true } } do
    local gait = clip:gait(mannequin)
    t:equal(gait.in_place, false)
    t:near(gait.velocity, { 0, 0, 1.4 }, 1e-4)
    t:equal(#gait.footfalls, 2)
    t:near(footfall_of(gait, "right").down, 0.5, 0.04)
  end
end)

scenario("a gait needs a humanoid, and a clip of no length has an empty one", function(t)
  local door = retake.model { name = "door", nodes = { { name = "root" } } }
  t:raises(function() clips.walk:gait(door) end, "model 'door' has no avatar")
  local pose = retake.clip { name = "pose", tracks = {
    { node = "hips", property = "position", keys = { { 0, { 0, 0.9, 0 } } } },
  } }
  t:raises(function() pose:gait() end, "clip 'pose' did not come with a humanoid")
  t:equal(pose:gait(mannequin).speed, 0)
  t:equal(pose:gait(mannequin).footfalls, {})
end)

scenario("a clip of another rig is refused until it is retargeted", function(t)
  local walk = retake.load_model(shared_file(t, "models/universal.glb")).clips.Walk_Loop
  t:raises(function() walk:gait(mannequin) end,
    "'Walk_Loop' moves no leg of model 'mannequin'; to play it on another body")
  t:equal(#walk:with { humanoid = true }:gait(mannequin).footfalls, 2)
end)

scenario("a capture's feet take turns, on its own rig and on another", function(t)
  local actor = retake.load_model(shared_file(t, "mocap/Male1_B3_Walk.bvh"), { scale = 0.01 })
  local take = actor.clips[1]
  local hips = actor.avatar:bone "hips"
  local travel = actor:sample(take, take.duration):node(hips) - actor:sample(take, 0):node(hips)
  t:near(take:gait().speed, travel:length() / take.duration, 0.02)
  for _, gait in ipairs { take:gait(), take:with { humanoid = true }:gait(mannequin) } do
    assert(#gait.footfalls >= 9)
    for i = 2, #gait.footfalls do
      assert(gait.footfalls[i].foot ~= gait.footfalls[i - 1].foot)
    end
  end
end)

scenario("inspect shows the gaits of a file's clips", function(t)
  local _, output = command.run("inspect", shared_file(t, "models/pab_locomotions.fbx"))
  -- The walk covers 1.43 m in 1.333 s.
  assert(output:find "walk +1%.07 a second +along %+Z +footfalls: right [%d.-]+, left", output)
end)
