local retake = require "retake"
local scenario = require "retake.scenario"
local script = require "retake.script"

local function load()
  local world = script.run "examples/locomotion.lua"
  return world, world:find "hero"
end

scenario("each direction plays its own clip, and a diagonal its two neighbours", function(t)
  local world, hero = load()
  for _, step in ipairs {
    { { 0, 0, 0 }, "idle" }, { { 0, 0, 1 }, "walk" }, { { 1, 0, 0 }, "strafe_right" },
    { { -1, 0, 0 }, "strafe_left" },
  } do
    world.input:set("move", step[1])
    world:run(2)
    t:near(hero.animator:weights()[step[2]], 1)
  end
  world.input:set("move", { 1, 0, 1 })
  world:run(2)
  local weights = hero.animator:weights()
  t:equal(weights.walk > 0.3 and weights.strafe_right > 0.3, true)
  t:equal(weights.strafe_left, nil)
end)

scenario("waving raises the hand and leaves the legs running", function(t)
  local function running(waves)
    local world, hero = load()
    world.input:set("move", { 0, 0, 1 })
    world.input:set("run", true)
    world:run(2)
    world.input:set("fire", waves)
    world:run(0.75)
    return hero, world
  end
  local plain, waving, world = running(false), running(true)
  t:equal(waving:node "right_hand".y > waving:node "head".y, true)
  t:equal(plain:node "right_hand".y < plain:node "head".y, true)
  t:near(waving:node "left_foot", retake.vec3((plain:node "left_foot")), 1e-5)
  world:run(1)
  t:equal(waving.animator:state "upper_body".name, "rest")
end)
