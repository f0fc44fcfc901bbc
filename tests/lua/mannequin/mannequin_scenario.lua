local retake = require "retake"
local scenario = require "retake.scenario"

local function place(clip, time, node)
  return (retake.mannequin:sample(clip, time):node(node))
end

scenario("it stands 1.8 m tall in a T pose, facing +Z with its left at +X", function(t)
  local lowest, highest = math.huge, -math.huge
  for _, mesh in ipairs(require "retake.mannequin.body") do
    for _, position in ipairs(mesh.positions) do
      lowest, highest = math.min(lowest, position.y), math.max(highest, position.y)
    end
  end
  t:near(lowest, 0, 1e-6)
  t:near(highest, 1.8, 0.005)

  local pose = retake.mannequin:sample()
  t:near((pose:node "left_hand" - pose:node "left_upper_arm"):normalized(), { 1, 0, 0 })
  assert(pose:node("left_toes").z > pose:node("left_foot").z)
  for _, bone in ipairs { "shoulder", "upper_arm", "lower_arm", "hand", "upper_leg", "lower_leg",
    "foot", "toes" } do
    t:near(pose:node("right_" .. bone), pose:node("left_" .. bone) * retake.vec3(-1, 1, 1))
  end
end)

scenario("idle, walk and run loop without a seam, and jump does not loop", function(t)
  local model = retake.mannequin
  t:equal(model.clips.jump.loop, false)
  for _, name in ipairs { "idle", "walk", "run" } do
    local clip = model.clips[name]
    t:equal(clip.loop, true)
    for _, node in ipairs(model.nodes) do
      t:near(place(clip, clip.duration, node.name), place(clip, 0, node.name), 1e-4)
    end
  end
end)

scenario("a planted foot keeps pace with the ground, from its step event on", function(t)
  for name, speed in pairs { walk = 1.4, run = 4 } do
    local clip = retake.mannequin.clips[name]
    t:equal(#clip.events, 2)
    for i, side in ipairs { "left", "right" } do
      t:equal(clip.events[i].name, "step")
      local flat = clip.events[i].time + 0.13 * clip.duration
      local first = place(clip, flat, side .. "_toes")
      t:near(first.y, place(nil, 0, side .. "_toes").y, 0.002)
      for step = 1, 10 do
        local elapsed = 0.015 * step * clip.duration
        local travelled = retake.vec3(0, 0, speed * elapsed)
        t:near(place(clip, flat + elapsed, side .. "_toes") + travelled, first, 0.005)
      end
    end
  end
end)

scenario("no foot sinks into the ground", function()
  local ground = place(nil, 0, "left_toes").y
  for _, clip in ipairs(retake.mannequin.clips) do
    for step = 0, 100 do
      local time = clip.duration * step / 100
      assert(place(clip, time, "left_toes").y > ground - 0.003, clip.name)
      assert(place(clip, time, "right_toes").y > ground - 0.003, clip.name)
    end
  end
end)

scenario("the jump falls at gravity's rate and ends where it began", function(t)
  local jump = retake.mannequin.clips.jump
  local top = (jump.events[1].time + jump.events[2].time) / 2
  t:near(place(jump, top, "hips").y - place(jump, top + 0.2, "hips").y, 9.81 * 0.2 ^ 2 / 2, 0.001)
  t:near(place(jump, jump.duration, "head"), place(jump, 0, "head"), 0.001)
end)
