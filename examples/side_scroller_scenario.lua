local scenario = require "retake.scenario"

local function run_right(t)
  local world = t:load "side_scroller.lua"
  world.input:set("move", { 1, 0, 0 })
  return world:find "hero", world:find "main"
end

local function jump_at(t, hero, x)
  t:eventually(function() return hero.position.x > x end, 4)
  t:press "jump"
end

scenario("two jumps reach the flag, with the hero in frame", function(t)
  local hero, brain = run_right(t)
  t:always(t:in_frame(brain, hero))
  jump_at(t, hero, 7.5)
  jump_at(t, hero, 19.5)
  t:eventually(function() return hero.data.won end, 4)
  t:near(hero.position.y, 1, 0.01)
end)

scenario("a fall goes back to the checkpoint", function(t)
  local hero = run_right(t)
  jump_at(t, hero, 7.5)
  t:eventually(function() return hero.position.y < -3 end, 5)
  t:eventually(function() return hero.position.y > -1 end, 1)
  t:near(hero.position, { 17.5, 0, 0 }, 0.01)
end)
