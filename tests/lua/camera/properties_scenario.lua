local retake = require "retake"
local scenario = require "retake.scenario"

local function studio(t, first)
  local world = t:world()
  local brain = world:brain { default_blend = { duration = 1, curve = "linear" } }
  local camera = world:vcam { properties = first }
  world:step()
  return world, brain, camera
end

scenario("each type blends in its own way, and one side's value is kept", function(t)
  local world, brain = studio(t,
    { glow = 1, wind = { 0, 0, 0 }, sun = { yaw = 0 }, grade = "day", only_here = 7 })
  local night = world:vcam {
    properties = { glow = 3, wind = { 4, 0, 8 }, sun = { yaw = 80 }, grade = "night" },
  }
  night.glow = 5
  world:step(15)
  local output = brain.output
  t:near(output.glow, 2, 1e-6)
  t:near(output.wind, { 1, 0, 2 }, 1e-6)
  t:near(output.sun, retake.quat.axis_angle({ 0, 1, 0 }, 20), 1e-3)
  t:equal({ output.grade, output.properties.only_here }, { "day", 7 })
  world:step(45)
  t:equal({ brain.output.grade, brain.output.properties.only_here }, { "night" })
  t:equal({ night.properties.glow, night.state.glow, output.grade }, { 5, 5, "day" })
end)

scenario("a name that is taken, or a value of another type, is refused", function(t)
  local world, _, camera = studio(t, { glow = 1 })
  local hash = world:hash()
  t:raises(function() world:vcam { properties = { priority = 1 } } end, "already in use")
  t:raises(function() camera.glow = "high" end, "glow")
  t:equal(world:hash(), hash)
end)

scenario("a property follows the camera's own blend through every kind of change", function(t)
  -- A lens's dutch blends evenly, so a property that equals it on every vcam must always equal it.
  for seed = 1, 8 do
    local world = t:world { seed = seed }
    local brain = world:brain { default_blend = 2 }
    local layer, cameras = brain:override(), {}
    local function add()
      local value = world:random(40)
      cameras[#cameras + 1] = world:vcam { lens = { dutch = value }, properties = { roll = value } }
      return cameras[#cameras]
    end
    local function any() return cameras[world:random(#cameras)] end
    local function living()
      local camera = any()
      return camera.alive and camera or nil
    end
    local changes = {
      add, add, add,
      function() world:mixer { { add(), weight = 1 }, { add(), weight = 3 } } end,
      function() world:shot_list { { add(), hold = 0.1 }, { add(), hold = 1, blend = 0.5 } } end,
      function() any():destroy() end,
      function() (living() or add()):prioritize() end,
      function() layer:set(living(), living(), world:random()) end,
    }
    add()
    for _ = 1, 60 do
      world:step(3)
      t:near(brain.output.properties.roll or 0, brain.output.dutch, 1e-3)
      changes[world:random(#changes)]()
    end
  end
end)

scenario("a track keys a property, which rewinds and reaches a take", function(t)
  local world, brain, camera = studio(t, { glow = 1 })
  camera.name = "camera"
  local recorder = world:recorder {}
  world:sequencer { sequence = retake.sequence { tracks = {
    retake.track.property {
      target = "camera", property = "glow", { start = 0, stop = 1, value = { { 0, 2 }, { 1, 8 } } },
    },
  } } }:play()
  world:step(90)
  t:equal(brain.output.glow, 1)
  local take = recorder:take()
  t:near(take:value("", "property.glow", 31), 5, 1e-5)
  t:equal(take:sequence().duration, 1.5)
  recorder:seek { tick = 31 }
  t:near(brain.output.glow, 5, 1e-5)
end)
