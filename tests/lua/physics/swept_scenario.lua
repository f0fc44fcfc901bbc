local retake = require "retake"
local scenario = require "retake.scenario"

local shared = os.getenv "RETAKE_SHARED_DIR" or "../shared"

-- Thin posts stand all over the blade's reach. The same seed gives the same scene at any rate.
local function hits(rate, seed, arm)
  local world, hit = retake.world { tick_rate = rate, seed = seed }, {}
  local function between(low, high) return low + (high - low) * world:random() end
  local blade = arm(world, between)
  for index = 1, 120 do
    world:spawn { name = tostring(index), shape = { sphere = between(0.01, 0.08) },
      position = { between(-2, 2), between(0, 2), between(-2, 2) }, solid = index % 2 == 0 }
  end
  blade:on("enter", function(other) hit[other.name] = true end)
  world:run(0.5)
  return hit
end

local function compare(t, seeds, arm)
  local total, missed, extra = 0, 0, 0
  for seed = 1, seeds do
    local truth, got = hits(1000, seed, arm), hits(seed % 2 == 0 and 60 or 30, seed, arm)
    for name in pairs(truth) do total, missed = total + 1, missed + (got[name] and 0 or 1) end
    for name in pairs(got) do extra = extra + (truth[name] and 0 or 1) end
  end
  assert(total >= 10, total)
  t:equal({ missed, extra }, { 0, 0 }, ("of %d hits"):format(total))
end

scenario("a blade under turning parents hits what it hits at 1,000 ticks a second", function(t)
  compare(t, 6, function(world, between)
    local body = world:spawn { position = { 0, 1, 0 } }
    local wrist = world:spawn { parent = body, position = { 0, 0, 0.6 } }
    local spin, flick, speed = between(600, 2000), between(-900, 900), between(-2, 2)
    world:on("tick", function()
      body.position, body.rotation = { speed * world.time, 1, 0 }, { yaw = spin * world.time }
      wrist.rotation = { pitch = flick * world.time }
    end)
    return world:spawn { parent = wrist, position = { 0, 0, 0.6 }, trigger = true,
      shape = { box = { 0.02, 0.2, 1.2 } } }
  end)
end)

scenario("so does a blade in an animated hand", function(t)
  local file <close> = io.open(shared .. "/models/knight.glb")
  if not file then t:skip "the shared models are missing" end
  local knight = retake.load_model(shared .. "/models/knight.glb")
  compare(t, 4, function(world, between)
    local hero = world:spawn { model = knight, rotation = { yaw = between(0, 360) } }
    local clip = knight.clips["1H_Melee_Attack_Slice_Diagonal"]:with { loop = false }
    world:animator { entity = hero }:play(clip)
    return world:spawn { parent = hero:socket "1H_Sword", position = { 0, 0.8, 0 },
      shape = { box = { 0.3, 1.2, 0.13 } }, trigger = true }
  end)
end)

scenario("turning on the spot hits a solid post, but not the floor that it stands in", function(t)
  local world, log = t:world {}, {}
  world:spawn { name = "floor", shape = { box = { 9, 1, 9 } }, position = { 0, -0.5, 0 },
    solid = true }
  world:spawn { name = "post", shape = { sphere = 0.05 }, position = { 1, 0, 1 }, solid = true }
  local blade = world:spawn { shape = { box = { 0.1, 0.1, 4 } }, trigger = true }
  blade:on("enter", function(other) log[#log + 1] = other.name end)
  world:step()
  blade.rotation = { yaw = 90 }
  world:step()
  t:equal(log, { "post" })
end)

scenario("a trigger lists who is inside, in the order of entering, across a rewind", function(t)
  local world = t:world {}
  local zone = world:spawn { shape = { sphere = 2 }, trigger = true }
  local late = world:spawn { shape = { sphere = 0.5 }, position = { 9, 0, 0 } }
  local early, recorder = world:spawn { shape = { sphere = 0.5 } }, world:recorder {}
  world:step(2)
  late.position = { 1, 0, 0 }
  world:step(2)
  t:equal(zone.inside, { early, late })
  early:destroy()
  t:equal({ zone.inside, late.inside }, { { late }, {} })
  recorder:seek { tick = 2 }
  t:equal(zone.inside, { early })
end)

scenario("a rewind with `only` switches a trigger on again, without stale sweeps", function(t)
  local world, entered = t:world {}, {}
  local blade = world:spawn { shape = { box = 1 }, trigger = true }
  blade:on("enter", function(other) table.insert(entered, other.name) end)
  local passer = world:spawn { name = "passer", shape = { box = 1 }, position = { 5, 0, 0 } }
  local victim = world:spawn { name = "victim", shape = { box = 1 }, position = { 0, 0, 5 } }
  local recorder = world:recorder { only = blade }
  world:step(2)
  blade.trigger = false
  world:step()
  passer.position = { -5, 0, 0 }
  world:step()
  recorder:seek { tick = 1 }
  passer.position, victim.position = { -6, 0, 0 }, { 0, 0, 0 }
  world:step()
  t:equal(entered, { "victim" })
end)
