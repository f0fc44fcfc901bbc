local retake = require "retake"
local scenario = require "retake.scenario"
local slider = require "tests.support.slider"

local clip = slider.clip
local zero, ten, ramp = clip("zero", 0), clip("ten", 10), clip("ramp", 0, 1)

local function plane(mode, places)
  local options = { parameters = { "x", "y" }, mode = mode }
  for i, place in ipairs(places) do options[i] = { place, zero } end
  return retake.blend_2d(options)
end

local function expect(t, weights, expected)
  t:equal(#weights, #expected)
  for i, weight in ipairs(expected) do t:near(weights[i], weight, 1e-9) end
end

local modes = { "simple_directional", "freeform_directional", "freeform_cartesian" }
local cross = { { 0, 0 }, { 1, 0 }, { 0, 1 }, { -1, 0 }, { 0, -1 } }

scenario("a line blends the two children beside the value, given in any order", function(t)
  local tree = retake.blend_1d { parameter = "x", { 3, zero }, { 0, zero }, { 1, zero } }
  expect(t, tree:weights(1.5), { 0.25, 0, 0.75 })
  expect(t, tree:weights(-9), { 0, 1, 0 })
  expect(t, tree:weights(1e300), { 1, 0, 0 })
end)

scenario("each 2D mode gives the weights that its geometry does", function(t)
  expect(t, plane(modes[1], cross):weights(0.25, 0.5), { 0.25, 0.25, 0.5, 0, 0 })
  expect(t, plane(modes[1], cross):weights(-3, -1), { 0, 0, 0, 0.75, 0.25 })
  expect(t, plane(modes[1], { table.unpack(cross, 2) }):weights(0, 0), { 0.25, 0.25, 0.25, 0.25 })
  -- A third of the way round from one child to the next, at their length.
  expect(t, plane(modes[2], cross):weights(math.sqrt(0.75), 0.5), { 0, 2 / 3, 1 / 3, 0, 0 })
  expect(t, plane(modes[2], { { 0, 0 }, { 0, 1 }, { 0, 3 } }):weights(0, 1.5), { 0, 0.75, 0.25 })
  -- Bands of min(1 - x, 1 - y), min(x, ...) and so on: 1/2, 1/4, 1/2 and 1/4.
  local square = plane(modes[3], { { 0, 0 }, { 1, 0 }, { 0, 1 }, { 1, 1 } })
  expect(t, square:weights(0.25, 0.5), { 1 / 3, 1 / 6, 1 / 3, 1 / 6 })
end)

scenario("2D weights are whole on a child, sum to 1, and never jump", function(t)
  local layouts = {
    cross, { table.unpack(cross, 2) }, { table.unpack(cross, 1, 4) },
    { { 0, 0 }, { 0, 2 }, { 0, -1 } }, { { 0, 0 }, { 2, 1 }, { -1, 2 }, { -0.5, -1 } },
  }
  for _, mode in ipairs(modes) do
    for _, places in ipairs(layouts) do
      local tree = plane(mode, places)
      for i, place in ipairs(places) do t:near(tree:weights(place[1], place[2])[i], 1, 1e-9) end
      for _, radius in ipairs { 0.5, 1.5 } do
        local previous = tree:weights(radius, 0)
        for degrees = 1, 360 do
          local angle, total = math.rad(degrees), 0
          local weights = tree:weights(radius * math.cos(angle), radius * math.sin(angle))
          for i, weight in ipairs(weights) do
            t:near(weight, previous[i], 0.06)
            total = total + math.abs(weight)
          end
          t:near(total, 1, 1e-9)
          previous = weights
        end
      end
    end
  end
end)

scenario("nested trees multiply their weights, which can be read by clip", function(t)
  local _, animator, x = slider.scene(t)
  local inner = retake.blend_1d { parameter = "a", { 0, zero }, { 1, ten } }
  animator:set("b", 0.5)
  animator:play(retake.blend_1d { parameter = "b", { 0, inner }, { 1, ten } })
  animator:set("a", 0.5)
  t:near(animator:weights().ten, 0.75)
  t:near(animator:weights().zero, 0.25)
  t:near(x(), 7.5, 1e-4)
end)

scenario("a direct tree gives each child its own weight, or with normalize its share", function(t)
  local arm = clip("arm", 4, 4, { nodes = { "arm" } })
  for normalize, share in pairs { [false] = 1, [true] = 1 / 1.5 } do
    local _, animator, x = slider.scene(t)
    animator:play(retake.blend_direct { normalize = normalize, { "a", ten }, { "b", arm } })
    t:near(x(), 0, 1e-4)
    animator:set("a", 1)
    animator:set("b", 0.5)
    t:near(x "body", 10 * share, 1e-4)
    t:near(x "arm", 2 * share, 1e-4)
  end
end)

scenario("a child has its own speed and offset, and a still one sets no pace", function(t)
  local world, animator, x = slider.scene(t)
  local still = retake.clip { tracks = { { node = "body", property = "position",
    keys = { { 0, { 0, 0, 0 } } } } } }
  animator:play(retake.blend_1d {
    parameter = "a", { -1, still }, { 1, ramp, speed = -2, cycle_offset = 0.1 },
  })
  world:run(0.1)
  t:near(animator:state().duration, 0.5, 1e-9)
  t:near(x(), 0.5 * (1 - 0.2 - 0.1), 1e-4)
end)

scenario("trees are refused one past their limits of depth and size", function(t)
  local function wrapped(motion, depth, doubles)
    for _ = 1, depth do
      motion = retake.blend_1d { parameter = "a", { -1, motion }, doubles and { 1, motion } or nil }
    end
    return motion
  end
  local _, animator, x = slider.scene(t)
  animator:play(wrapped(ten, 32))
  t:near(x(), 10, 1e-4)
  t:raises(function() wrapped(ten, 33) end, "limit of 32")
  -- Doubling n times makes 2^(n + 1) - 1 nodes; these parts and their root make 1,000,000.
  local parts = { parameter = "a" }
  for i, n in ipairs { 18, 17, 16, 15, 13, 8, 5, 1, 1 } do
    parts[i] = { i, wrapped(ten, n, true) }
  end
  local million = retake.blend_1d(parts)
  t:raises(function() wrapped(million, 1) end, "limit of 1000000 nodes")
end)
