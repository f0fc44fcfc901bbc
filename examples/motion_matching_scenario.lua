local scenario = require "retake.scenario"
local script = require "retake.script"

---@param world retake.World
---@param entity retake.Entity
---@return retake.Vec3
local function mean_velocity(world, entity)
  local start = entity.position
  world:run(0.5)
  return (entity.position - start) * 2
end

scenario("both characters walk, run and stop as the stick says", function(t)
  local world = script.run "examples/motion_matching.lua"
  for _, step in ipairs {
    { stick = { 0, 0, 1 }, velocity = { 0, 0, 1.2 }, clip = "walk" },
    { stick = { 1, 0, 0 }, velocity = { -3, 0, 0 }, clip = "run", runs = true },
    { stick = { 0, 0, 0 }, velocity = { 0, 0, 0 }, clip = "idle" },
  } do
    world.input:set("move", step.stick)
    world.input:set("run", step.runs == true)
    world:run(2)
    for _, name in ipairs { "blend tree", "motion matching" } do
      t:near(mean_velocity(world, world:find(name)), step.velocity, 0.1)
    end
    t:equal(world:find "motion matching".animator:explain().name, step.clip)
  end
end)

scenario("a tour steers until the stick is touched", function(t)
  local world = script.run "examples/motion_matching.lua"
  world:run(2.9)
  t:near(mean_velocity(world, world:find "motion matching"), { 0, 0, 1.2 }, 0.1)
end)
