local retake = require "retake"
local scenario = require "retake.scenario"

scenario("the hero walks over the stairs and down again, in view", function(t)
  local world = t:load "stairs.lua"
  local hero = world:find "hero"
  t:always(t:in_frame(world:find "main", hero))
  t:eventually(function() return hero.position.y > 0.89 end, 5)
  t:eventually(function() return hero.position.y < 0.01 end, 5)
end)

scenario("standing sideways across an edge, each foot is on its own step", function(t)
  local world = t:load "stairs.lua"
  local hero = world:find "hero"
  hero.data.walking = false
  hero.animator:play "idle"
  -- The first step starts at z = 2. Facing +x, the right foot is on it and the left is not.
  hero:warp({ 0, 0.2, 2.01 }, { yaw = 90 })
  t:run(1)
  local level = retake.mannequin:sample(retake.mannequin.clips.idle, 1)
  t:near(hero:node("left_foot").y, level:node("left_foot").y, 0.002)
  t:near(hero:node("right_foot").y, level:node("right_foot").y + 0.15, 0.002)
end)
