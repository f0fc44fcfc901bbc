local command = dofile "tests/support/command.lua"
local retake = require "retake"
local scenario = require "retake.scenario"

local dolly, vec3 = retake.body.dolly, retake.vec3

local function railed(t, options)
  local world = t:world()
  local car, brain = world:spawn(), world:brain()
  options.auto = true
  return world, brain, car, world:vcam { follow = car, body = dolly(options) }
end

local function hairpin(gap)
  return { { 0, 3, -5 }, { 0, 3, 20 }, { 0, 3, 58 }, { gap / 2, 3, 60 }, { gap, 3, 58 },
    { gap, 3, 20 }, { gap, 3, -5 }, straight = true }
end

scenario("a track banks between its points, and the dolly and its offset with it", function(t)
  local spline = retake.spline {
    { 0, 0, 0 }, { x = 0, z = 10, roll = 90 }, { position = vec3(0, 0, 40), roll = 30 },
    straight = true,
  }
  t:near(spline:roll_at(1 / 8), 45, 1e-4)
  t:near(spline:roll_at(1 / 2), 70, 1e-4)
  local world = t:world()
  local brain = world:brain()
  world:vcam {
    body = dolly { spline = spline, progress = 0.25, offset = { 0, 2, 0 }, face_ahead = true },
  }
  world:step(3)
  -- Along +Z the right is -X, so a quarter roll lays the camera's top there.
  t:near(brain.output.up, { -1, 0, 0 }, 1e-5)
  t:near(brain.output.position, { -2, 0, 10 }, 1e-5)
end)

scenario("a corkscrew closes after a whole turn, with no jump at the seam", function(t)
  local points = { closed = true }
  for i = 0, 3 do
    points[i + 1] = { math.cos(i * math.pi / 2), 0, math.sin(i * math.pi / 2), roll = 90 * i }
  end
  local spline = retake.spline(points)
  for _, progress in ipairs { 0.01, 0.3, 0.8, 0.99 } do
    t:near(spline:roll_at(progress), 360 * progress, 1e-2)
  end
  t:raises(function() retake.spline { { 0, 0, 0 }, { 1, 0, 0, roll = "a" } } end, "[2].roll")
end)

scenario("a stray key on a point is a warning", function(t)
  local folder <close> = command.folder()
  local status, output = command.run("run", folder:write("scene.lua", [[
    local retake = require "retake"
    retake.spline { { 0, 0, 0, roll = 1 }, { 1, 0, 0, rol = 5 } }
    return retake.world()
  ]]), "--seconds", 0.1)
  t:equal(status, 0, output)
  command.expect(output, "warning: spline: point 2 has the key 'rol'")
end)

scenario("the dolly stays level with a car that weaves between the legs of a hairpin", function(t)
  for seed = 1, 12 do
    local dice = t:world { seed = seed }
    local gap, speed = 2 + 3 * dice:random(), 5 + 10 * dice:random()
    local world, brain, car = railed(t, { spline = hairpin(gap) })
    world:step()
    while car.position.z < 40 do
      car.position = vec3(gap * dice:random(), 0, car.position.z + speed / 60)
      world:step()
      t:near(brain.output.position, { 0, 3, car.position.z }, 1e-3)
    end
  end
end)

scenario("it follows round a loop's seam and the inside of its corners", function(t)
  local square = { { 0, 0, 0 }, { 40, 0, 0 }, { 40, 0, 40 }, { 0, 0, 40 },
    closed = true, straight = true }
  local inner = retake.spline { { 2, 0, 2 }, { 38, 0, 2 }, { 38, 0, 38 }, { 2, 0, 38 },
    closed = true, straight = true }
  for _, way in ipairs { 1, -1 } do
    local world, brain, car = railed(t, { spline = square })
    for step = 1, 600 do
      car.position = inner:at(way * step / 400)
      world:step()
      t:near(brain.output.position:distance(car.position), 2, 1e-3)
    end
  end
end)

scenario("it changes stretch after a warp, or for one that is much nearer", function(t)
  local world, brain, car, camera = railed(t, { spline = hairpin(20) })
  for x, rail in ipairs { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 20 } do
    car.position = vec3(x, 3, 0)
    world:step()
    t:near(brain.output.position.x, rail, 1e-4)
  end
  car:warp { 9, 3, 0 }
  world:step()
  t:near(brain.output.position.x, 0, 1e-4)
  camera.body.switch_distance, car.position = 0, vec3(11, 3, 0)
  world:step()
  t:near(brain.output.position.x, 20, 1e-4)
end)

scenario("it trails by a length of track, round corners and up to the start", function(t)
  local corner = { { 0, 0, 0 }, { 10, 0, 0 }, { 10, 0, 10 }, straight = true }
  local world, brain, car, camera = railed(t, { spline = corner, trail = 4 })
  for _, case in ipairs {
    { { 2, 0, 0 }, { 0, 0, 0 } }, { { 9, 0, 0 }, { 5, 0, 0 } }, { { 10, 0, 1 }, { 7, 0, 0 } },
  } do
    car.position = case[1]
    world:step(3)
    t:near(brain.output.position, case[2], 1e-4)
  end
  camera.body.trail = -3
  world:step()
  t:near(brain.output.position, { 10, 0, 4 }, 1e-4)
end)

scenario("a trail without auto gives one warning, unless auto was switched off later", function(t)
  local line = { { 0, 0, 0 }, { 10, 0, 0 } }
  local world, _, car, camera = railed(t, { spline = line, trail = 4 })
  local warnings = {}
  world:on("warning", function(message) table.insert(warnings, message) end)
  world:step()
  camera.body.auto = false
  world:step()
  t:equal(warnings, {})
  world:vcam { follow = car, body = dolly { spline = line, trail = 4 }, priority = 1 }
  world:step(3)
  t:equal(#warnings, 1)
  command.expect(warnings[1], "has a trail, which does nothing without auto = true")
end)
