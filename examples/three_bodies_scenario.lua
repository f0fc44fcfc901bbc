local scenario = require "retake.scenario"

scenario("three bodies keep in step, each with a stride in proportion to its legs", function(t)
  local world = t:load "three_bodies.lua"
  local longest = 0
  local function stride(name)
    local walker = world:find(name)
    local function foot(side) return walker:node(walker.avatar:bone(side .. "_foot")) end
    return (foot "left" - foot "right").z
  end
  t:always(function()
    longest = math.max(longest, stride "walker1")
    t:near(stride "walker2", 0.6 * stride "walker1", 0.02)
    t:near(stride "walker3", 1.3 * stride "walker1", 0.02)
  end)
  t:run(2)
  t:equal(longest > 0.4, true)
end)
