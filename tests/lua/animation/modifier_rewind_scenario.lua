-- Pose modifiers under a recorder with `only`, which neither creates nor destroys objects.
local retake = require "retake"
local scenario = require "retake.scenario"

local function standing(t)
  local world = t:world()
  local hero = world:spawn { model = retake.mannequin }
  local animator = world:animator { entity = hero }
  animator:play "idle"
  animator.speed = 0
  return world, hero, animator, world:recorder { only = { hero } }
end

scenario("a goal that was let go comes back, and a later one goes", function(t)
  local world, hero, animator, recorder = standing(t)
  local rest = hero:node("left_hand").y
  world:step(2)
  animator:set_ik("left_hand", { position = { 0.3, 1.5, 0.3 } })
  world:step(2)
  animator:set_ik("left_hand", nil)
  world:step(2)
  recorder:seek { tick = 3 }
  t:near(hero:node("left_hand").y, 1.5, 1e-3)
  recorder:seek { tick = 1 }
  t:near(hero:node("left_hand").y, rest, 1e-3)
  t:equal(#world:objects "modifier", 0)
end)

scenario("plant_feet goes on after a rewind to before it began, as a connection does", function(t)
  local world, hero, animator, recorder = standing(t)
  local level = hero:node("left_foot").y
  world:spawn { position = { 0.5, 0, 0 }, shape = { box = { 1, 0.4, 1 } }, solid = true }
  world:step(2)
  t:equal(retake.plant_feet(animator).event, "ik")
  world:step(2)
  recorder:seek { tick = 1 }
  world:step()
  t:near(hero:node("left_foot").y, level + 0.2, 1e-3)
end)
