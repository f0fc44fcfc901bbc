local scenario = require "retake.scenario"

local function log_new_ticks(world)
  local heard = {}
  world:on("tick", function()
    if not world.resimulating then
      heard[#heard + 1] = world.tick
    end
  end)
  return heard
end

scenario("each tick is new once, however often it is rolled back", function(t)
  local world = t:world()
  local heard = log_new_ticks(world)
  local snapshot, recorder = world:snapshot(), world:recorder()
  world:step(3)
  snapshot:restore()
  world:step(2)
  t:equal(world.resimulating, true)
  snapshot:restore()
  world:step(4)
  t:equal(world.resimulating, false)
  recorder:seek { tick = 1 }
  world:step(5)
  t:equal(heard, { 1, 2, 3, 4, 5, 6 })
end)

scenario("ticks are new after a rewind, and after end_resimulation", function(t)
  local world = t:world()
  local heard = log_new_ticks(world)
  local snapshot, recorder = world:snapshot(), world:recorder()
  world:step(3)
  recorder:rewind { to = { tick = 1 } }
  world:step(2 + 1)
  snapshot:restore()
  world:end_resimulation()
  world:step()
  t:equal(heard, { 1, 2, 3, 2, 1 })
end)

local function include(world, host)
  return world:include {
    name = "host",
    record = function() return host.state end,
    restore = function(state) host.state = state end,
  }
end

scenario("a snapshot holds a host's state with no recorder, and the hash covers it", function(t)
  local world, host = t:world(), { state = { score = 1 } }
  include(world, host)
  local snapshot, hash = world:snapshot(), world:hash()
  host.state.score = 2
  assert(world:hash() ~= hash)
  snapshot:restore()
  t:equal(host.state, { score = 1 })
  t:equal(world:hash(), hash)
end)

scenario("a host's state hashes alike whatever its table's past and its objects' ids", function(t)
  local hashes = {}
  for _, extra in ipairs { 0, 100 } do
    local world, state = t:world(), {}
    for i = 1, extra do
      world:spawn():destroy()
      state["gone" .. i] = true
    end
    for i = 1, 20 do
      state["key" .. i] = i
    end
    for i = 1, extra do
      state["gone" .. i] = nil
    end
    state.hero = world:spawn()
    include(world, { state = state })
    hashes[#hashes + 1] = world:hash()
  end
  t:equal(hashes[1], hashes[2])
end)

scenario("a recorder rewinds a host's state unless it leaves it out", function(t)
  local world, host = t:world(), { state = 0 }
  local included, hero = include(world, host), world:spawn()
  world:on("tick", function() host.state = host.state + 1 end)
  local whole, partial = world:recorder(), world:recorder { only = { hero } }
  local without = world:recorder { except = { included } }
  world:step(10)
  partial:seek { tick = 8 }
  t:equal(host.state, 10)
  without:seek { tick = 6 }
  t:equal(host.state, 10)
  whole:seek { tick = 4 }
  t:equal(host.state, 4)
end)

scenario("a record that fails or asks for the hash is safe", function(t)
  local world, state = t:world(), {}
  world:include { record = function() return world:hash() and state end, restore = print }
  local hash = world:hash()
  state.callback = print
  t:raises(function() world:hash() end, "world: include: record().callback: cannot be recorded")
  state.callback = nil
  t:equal(world:hash(), hash)
end)

scenario("a rollback to the present tick, which steps no ticks, loses no time", function(t)
  local world = t:world()
  local confirmed = world:snapshot()
  for _ = 1, 289 do
    world:update(1 / 144)
    if world.tick > confirmed.tick then confirmed:save() end
    local present = world.tick
    confirmed:restore()
    world:step(present - confirmed.tick)
  end
  t:equal(world.tick, 120)
end)
