local retake = require "retake"
local scenario = require "retake.scenario"
local vec3, quat = retake.vec3, retake.quat

scenario("vectors do arithmetic", function(t)
  local v = vec3(3, 4, 12)
  t:equal(v:length(), 13)
  t:equal(2 * v - v / 2 + { 1, 0, 0 }, vec3(5.5, 6, 18))
  t:equal(-v * v, vec3(-9, -16, -144))
  t:equal(vec3(1, 0, 0):cross { y = 1 }, vec3(0, 0, 1))
  t:equal(v:dot { 1, 1, 1 }, 19)
  t:equal(v:lerp({ 5, 4, 0 }, 0.25), vec3(3.5, 4, 9))
  t:near(v:normalized(), { 3 / 13, 4 / 13, 12 / 13 })
  t:equal(vec3():normalized(), vec3(0, 0, 0))
  t:equal(tostring(v), "vec3(3, 4, 12)")
  t:raises(function() return vec3(1, nil, 3) end, "y: expected a number, got nil")
end)

scenario("rotations compose, invert and interpolate", function(t)
  local quarter = quat.axis_angle({ 0, 1, 0 }, 90)
  t:near(quarter * vec3(0, 0, 1), { 1, 0, 0 })
  t:near(quarter * quarter, quat(0, 1, 0, 0), 1e-4)
  t:near(quarter * quarter:inverse(), quat(), 1e-4)
  t:near(quat():slerp(quarter, 1 / 3):angle_to(quarter), 60, 1e-4)
  t:near({ quat { yaw = 10, pitch = 20, roll = 30 }:angles() }, { 10, 20, 30 }, 1e-3)
end)

scenario("damp closes 99% of a gap in its time", function(t)
  t:near(retake.damp(0, 100, 2, 2), 99)
  t:near(retake.damp(vec3(), { 100, 100, 100 }, { 1, 2, 0 }, 1), { 99, 90, 100 }, 1e-4)
  t:near(retake.damp(quat(), { yaw = 100 }, 1, 0.5), { yaw = 90 }, 1e-3)
end)

scenario("a curve follows its keys and tangents", function(t)
  t:near(retake.curve { { 0, 0 }, { 1, 1 }, interpolation = "cubic" }:at(0.25), 5 / 32)
  local square = { { 0, 0, tangent = 0 }, { 2, 4, tangent = 4 }, interpolation = "cubic" }
  t:near(retake.curve(square):at(1.5), 2.25)
  t:raises(function() retake.curve { { 1, 0 }, { 0, 1 } } end, "key 2")
  t:raises(function() retake.curve { { 0, 0 }, nil, { 1, 1 } } end, "[2]: is nil")
end)
