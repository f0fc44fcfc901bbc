local retake = require "retake"
local scenario = require "retake.scenario"

scenario("retake.math stands in for math", function(t)
  local math = retake.math
  t:equal(math.sin(math.pi / 2), 1.0)
  t:equal(math.cos(math.pi), -1.0)
  t:near(math.tan(math.pi / 4), 1, 2e-16)
  t:equal(math.asin(1), math.pi / 2)
  t:equal(math.acos(-1), math.pi)
  t:equal(math.atan(1), math.pi / 4)
  t:equal(math.atan(-1, -1), -3 * math.pi / 4)
  t:equal(math.exp(0), 1.0)
  t:equal(math.log(1024, 2), 10.0)
  t:equal(math.log(1000, 10), 3.0)
  t:equal(math.pow(10, 15), 1e15)
  t:near(math.cosh(1) - math.sinh(1), math.exp(-1), 3e-16)
  t:equal(math.tanh(1000), 1.0)
  t:equal(math.floor(2.5), 2)
end)

scenario("a bad argument is treated as Lua's own math treats it", function(t)
  for _, result in ipairs { retake.math.asin(2), retake.math.acos(-2), retake.math.log(-1) } do
    assert(result ~= result)
  end
  t:raises(function() retake.math.sin "north" end, "number expected, got string")
end)

scenario("under the command, math and ^ are retake.math's", function(t)
  for name, own in pairs(retake.math) do
    t:equal(math[name], own, name)
  end
  -- glibc rounds 68 of these the other way.
  for i = 1, 20000 do
    local base, exponent = i / 7, i % 13 - 6.1
    assert(base ^ exponent == retake.math.pow(base, exponent))
  end
end)

scenario("the sign of a NaN is no part of the hash", function(t)
  local hashes = {}
  for index, bytes in ipairs { "\0\0\0\0\0\0\xF8\x7F", "\0\0\0\0\0\0\xF8\xFF" } do
    local world = t:world()
    world.data.ratio = string.unpack("<d", bytes)
    hashes[index] = world:hash()
  end
  t:equal(hashes[1], hashes[2])
end)
