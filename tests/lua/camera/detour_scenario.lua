-- A brain's `avoid_solids`.
local retake = require "retake"
local scenario = require "retake.scenario"

local function pillar(world, layer)
  return world:spawn {
    shape = { box = { 2, 40, 2 } }, position = { 0, 2, -4 }, solid = true, layer = layer,
  }
end

--- Two cameras stand on either side of the pillar's place.
local function stage(t, options, hero_is_watched)
  local world = t:world()
  local brain, hero = world:brain(options), hero_is_watched and world:spawn() or nil
  local function camera(x)
    return world:vcam {
      position = { x, 2, -4 }, look_at = hero, aim = retake.aim.look_at { offset = { 0, 1, 0 } },
    }
  end
  local b, a = camera(3), camera(-3)
  return world, brain, a, b
end

local function stays_out(world, brain)
  return function() return #world:overlap(brain.output.position, 0.19) == 0 end
end

for _, fps in ipairs { 30, 60, 144 } do
  for kind, watches in retake.pairs { ["with a subject"] = true, ["with no subject"] = false } do
    scenario(("a blend %s goes smoothly round a pillar at %d fps"):format(kind, fps), function(t)
      local world, brain, _, b = stage(t, { avoid_solids = true }, watches)
      pillar(world)
      world:step()
      b:prioritize()
      t:always(stays_out(world, brain))
      t:always(t:smooth(brain, { max_acceleration = 40, max_speed = 8 }))
      if watches then
        t:always(t:unoccluded(brain, retake.vec3(0, 1, 0)))
        t:always(t:in_frame(brain, retake.vec3(0, 1, 0), { margin = 0.49 }))
      end
      t:run(2, { fps = fps })
      t:near(brain.output.position, { 3, 2, -4 }, 1e-5)
    end)
  end
end

scenario("a blend that is turned back half way stays smooth", function(t)
  local world, brain, a, b = stage(t, { avoid_solids = true }, true)
  pillar(world)
  world:step()
  t:always(stays_out(world, brain))
  t:always(t:smooth(brain, { max_speed = 10, max_turn_rate = 400 }))
  b:prioritize()
  t:run(1)
  a:prioritize()
  t:run(1.1)
  t:near(brain.output.position, { -3, 2, -4 }, 1e-5)
end)

scenario("an override goes round, whether its weight is swept or sought", function(t)
  local world, brain, a, b = stage(t, { avoid_solids = true }, true)
  pillar(world)
  local layer = brain:override()
  t:always(stays_out(world, brain))
  for tick = 0, 60 do
    layer:set(nil, b, tick / 60)
    world:step()
  end
  t:near(brain.output.position, { 3, 2, -4 }, 1e-3)
  for _, weight in ipairs { 0.5, 0.1, 0.45, 1 } do
    layer:set(a, b, weight)
    world:step()
  end
  t:near(brain.output.position, { 3, 2, -4 }, 1e-5)
end)

scenario("a blend that nothing is in the way of is the same as without it", function(t)
  local world, brain, _, b = stage(t, { avoid_solids = true, layers = { "default" } }, true)
  local plain = world:brain()
  pillar(world, "glass")
  world:step()
  for _, duration in ipairs { 2, 0.1 } do
    brain.default_blend.duration, plain.default_blend.duration = duration, duration
    b.priority = b.priority == 1 and -1 or 1
    for _ = 1, 130 do
      world:step()
      t:equal(brain.output.position, plain.output.position)
      t:equal(brain.output.rotation, plain.output.rotation)
    end
  end
end)

scenario("a blend with no way round cuts through the wall, and says so", function(t)
  local world, brain, _, b = stage(t, { avoid_solids = true }, false)
  world:spawn { shape = { box = { 1, 500, 500 } }, solid = true }
  world:step()
  b:prioritize()
  local jumps = 0
  t:always(stays_out(world, brain))
  for _ = 1, 120 do
    world:step()
    jumps = jumps + (brain.jumped and 1 or 0)
  end
  t:equal(jumps, 1)
  t:near(brain.output.position, { 3, 2, -4 }, 1e-5)
end)

scenario("a bent blend replays exactly after a rewind into its middle", function(t)
  local world, brain, _, b = stage(t, { avoid_solids = true }, true)
  pillar(world)
  world:step()
  b:prioritize()
  world:run(0.8)
  local snapshot = world:snapshot()
  world:run(0.4)
  local hash, position = world:hash(), brain.output.position
  snapshot:restore()
  world:run(0.4)
  t:equal(world:hash(), hash)
  t:equal(brain.output.position, position)
end)
