-- The paths that the viewer draws for motion matching.
local retake = require "retake"
local matching = require "retake.viewer.matching"
local scenario = require "retake.scenario"

scenario("the wanted path is drawn under the matched one, for databases only", function(t)
  local model, world = retake.mannequin, retake.world()
  world:animator { entity = world:spawn { model = model } }:play "walk"
  local animator = world:animator { entity = world:spawn { model = model, position = { 5, 0, 0 } } }
  animator:play(retake.motion_database { model = model, clips = { model.clips.walk }, damping = 0 })
  animator:steer { velocity = { 2, 0, 0 } }

  local paths = {}
  matching.paths({
    path = function(_, points) paths[#paths + 1] = points end,
    project = function() end,
  }, world)
  t:equal(#paths, 2)
  -- The fourth point is a second ahead, and the walk has yet to turn.
  t:near(paths[1][4], { 7, 0, 0 }, 1e-3)
  t:near(paths[2][4], { 5, 0, 1.4 }, 0.02)
end)
