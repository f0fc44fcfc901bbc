local retake = require "retake"
local scenario = require "retake.scenario"

local arm = retake.model { nodes = {
  { name = "shoulder" }, { name = "hand", parent = "shoulder", position = { 10, 0, 0 } },
} }

local function clip_of(property, interpolation, keys, events)
  return retake.clip { events = events, tracks = {
    { node = "shoulder", property = property, interpolation = interpolation, keys = keys } } }
end

local function hand(clip, time)
  return (arm:sample(clip, time):node "hand")
end

local function widest_gap(model, a, b, shift)
  local widest = 0
  for i = 0, 200 do
    local time = b.duration * i / 200
    local first, second = model:sample(a, time + (shift or 0)), model:sample(b, time)
    for node = 1, #model.nodes do
      widest = math.max(widest, (first:node(node)):distance((second:node(node))))
    end
  end
  return widest
end

scenario("a range is that stretch of the curve, and holds at its ends", function(t)
  for _, interpolation in ipairs { "linear", "step", "cubic" } do
    local keys = {
      { 0.5, { yaw = 0 } }, { 1, { yaw = 40 } }, { 2, { yaw = 170 } }, { 3, { yaw = 200 } },
    }
    local take = clip_of("rotation", interpolation, keys)
    local ranges = { { 0.7, 2.4 }, { 0, 0.25 }, { 0.1, 1 }, { 1.2, 1.6 }, { 2, 3 }, { 1, 1 } }
    for _, range in ipairs(ranges) do
      local part = take:with { range = range }
      t:near(part.duration, range[2] - range[1], 1e-12)
      t:near(widest_gap(arm, take, part, range[1]), 0, 1e-4)
      t:near(hand(part, 9), hand(take, range[2]), 1e-4)
    end
  end
end)

scenario("a range of packed keys is within their rounding", function(t)
  local body = require "retake.mannequin"
  local walk = body.clips[2]
  t:near(widest_gap(body, walk, walk:with { range = { 0.11, 0.43 } }, 0.11), 0, 3e-4)
end)

scenario("events follow a range, and new ones are in its own time", function(t)
  local take = clip_of("position", "linear", { { 0, { 0, 0, 0 } }, { 4, { 4, 0, 0 } } },
    { { 0.5, "before" }, { 1.5, "within", 7 }, { 3.5, "after" } })
  local events = take:with { range = { 1, 3 } }.events
  t:equal(#events, 1)
  t:equal(events[1].time, 0.5)
  t:equal(events[1].payload, 7)
  t:equal(take:with { range = { 1, 3 }, events = { { 0.25, "new" } } }.events[1].time, 0.25)
  t:raises(function() take:with { range = { 3, 1 } } end, "range: 3 to 1")
  t:raises(function() take:with { range = { 1, 5 } } end, "0 to 4 seconds")
end)

scenario("an additive clip adds its change from the reference", function(t)
  local lift = clip_of("position", "linear", { { 0, { 0, 2, 0 } }, { 2, { 0, 6, 0 } } })
  local base = clip_of("position", "linear", { { 0, { 0, 100, 0 } } })
  local other = clip_of("position", "linear", { { 0, { 0, 0, 0 } }, { 1, { 0, 1, 0 } } })
  for _, case in ipairs {
    { true, 102 }, { arm:sample(), 104 }, { arm:sample(other, 1), 103 }, { other, 104 },
    { { other, 0.5 }, 103.5 }, { { time = 2 }, 98 },
  } do
    local world = t:world()
    local entity = world:spawn { model = arm }
    local additive = lift:with { additive = case[1] }:with { loop = false }
    assert(additive.additive and not additive:with { additive = false }.additive)
    world:animator { entity = entity, controller = retake.controller {
      states = { base = { motion = base } },
      layers = { { name = "lift", mode = "additive", states = { lift = { motion = additive } } } },
    } }
    world:run(1)
    t:near((entity:node "hand").y, case[2], 1e-3)
  end
  t:raises(function() lift:with { additive = "yes" } end, "additive")
end)

scenario("reduction keeps the far end of a limb within the bound", function(t)
  local keys = {}
  for i = 0, 600 do
    keys[#keys + 1] = { i / 120, { yaw = 30 * math.sin(i / 100) } }
  end
  for _, interpolation in ipairs { "linear", "cubic" } do
    local take = clip_of("rotation", interpolation, keys)
    local reduced = take:with { reduce = { model = arm, tolerance = 0.01 } }
    assert(reduced.bytes < take.bytes / 3)
    t:near(widest_gap(arm, take, reduced), 0, 0.01)
  end
end)

scenario("reduction never smooths a step, however small", function(t)
  local rise = { 0, 0.001, 0 }
  for _, take in ipairs {
    clip_of("position", "step", { { 0, { 0, 0, 0 } }, { 1, rise }, { 2, rise } }),
    clip_of("position", "linear",
      { { 0, { 0, 0, 0 } }, { 1, { 0, 0, 0 } }, { 1, rise }, { 2, rise } }),
  } do
    local reduced = take:with { reduce = { arm, 1 } }
    t:equal(hand(reduced, 0.999).y, 0)
    t:near(hand(reduced, 1).y, 0.001, 1e-9)
  end
end)

scenario("reduction makes a wobble within the bound constant", function(t)
  local take = clip_of("position", "cubic",
    { { 0, { 0, 0, 0 } }, { 1, { 0, 0.004, 0 } }, { 2, { 0, 0, 0 } } })
  t:equal(hand(take:with { reduce = { arm, 0.01 } }, 1).y, 0)
  t:near(hand(take:with { reduce = { arm, 0.001 } }, 1).y, 0.004, 0.001)
  t:raises(function() take:with { reduce = { tolerance = 0.01 } } end, "reduce: it needs a `model`")
end)

scenario("at its reference an additive clip adds nothing, mirrored or as muscles", function(t)
  local body = require "retake.mannequin"
  local step = body.clips[2]:with { range = { 0.2, 0.4 } }
  for _, clip in ipairs {
    step:with { additive = true, mirror = true },
    step:with { mirror = true }:with { additive = true },
    step:with { additive = true, humanoid = true },
    step:with { humanoid = true, mirror = true }:with { additive = true },
  } do
    local world = t:world()
    local entity = world:spawn { model = body }
    world:animator { entity = entity, controller = retake.controller {
      states = { rest = {} },
      layers = { { name = "a", mode = "additive", states = { a = { motion = clip, speed = 0 } } } },
    } }
    world:step()
    for node = 1, #body.nodes do
      t:near((entity:node(node)), (body:sample():node(node)), 1e-3)
    end
  end
end)
