-- Retake reads a constant wherever it reads a table.
local json = require "retake.json"
local retake = require "retake"
local scenario = require "retake.scenario"

local function plain(value) return value end

scenario("vectors, rotations and colours can be constants", function(t)
  local C = retake.constant { pos = { 1, 2, 3 }, named = { y = 4 }, turn = { yaw = 90 } }
  local hero = retake.world():spawn { position = C.pos, rotation = C.turn }
  t:equal(hero.position, retake.vec3(1, 2, 3))
  t:near(hero.rotation, retake.quat { yaw = 90 }, 1e-3)
  hero.position = C.named
  t:equal(hero.position, retake.vec3(0, 4, 0))
  t:equal(retake.vec3(C.pos) + C.pos, retake.vec3(2, 4, 6))
  t:equal(C.pos, { 1, 2, 3 })
  t:equal({ 1, 2, 3 }, C.pos)
  t:raises(function() t:equal(C.pos, {}) end, "expected")
  t:equal(json.encode(C), json.encode { pos = { 1, 2, 3 }, named = { y = 4 }, turn = { yaw = 90 } })
end)

scenario("a scene made from constants is the scene made from plain tables", function(t)
  local function hash(wrap)
    local world = retake.world(wrap { seed = 7 })
    local hero = world:spawn(wrap { name = "hero", position = { 1, 0, 2 }, data = { hp = 3 } })
    hero.data.hp = hero.data.hp + 1
    local vcam = world:vcam(wrap {
      follow = hero,
      lens = { fov = 33 },
      body = retake.body.follow(wrap { offset = { 0, 2, -5 } }),
    })
    local track = retake.track.property(wrap {
      target = "lead", property = "position",
      { start = 0, stop = 1, keys = { { 0, { 0, 0, 0 } }, { 1, { 6, 0, 0 } } } },
    })
    local sequence = retake.sequence(wrap { tracks = { track } })
    world:sequencer(wrap { sequence = sequence, bindings = { lead = hero } }):play()
    world:step(30)
    t:equal({ hero.name, hero.data.hp, vcam.lens.fov }, { "hero", 4, 33 })
    t:near(hero.position, { 3, 0, 0 }, 1e-4)
    return world:hash()
  end
  t:equal(hash(retake.constant), hash(plain))
end)

scenario("a wrong option in a constant is named", function(t)
  local options = retake.constant { postion = { 1, 2, 3 } }
  t:raises(function() retake.world():spawn(options) end, "postion")
end)

scenario("a constant that is handed through comes back as itself", function(t)
  local loot, got = retake.constant { gold = 5 }, {}
  local world = retake.world()
  local track = retake.track.custom {
    on_enter = function(section) got.payload = section.payload end,
    { start = 0, stop = 1, payload = loot },
  }
  world:sequencer { sequence = retake.sequence { tracks = { track } } }:play()
  world:vcam {
    body = retake.body.custom {
      data = { loot = loot },
      update = function(_, _, data) got.data = data.loot end,
    },
  }
  world:step(2)
  t:equal({ rawequal(got.payload, loot), rawequal(got.data, loot) }, { true, true })
end)

scenario("each object that is given a constant as its `data` gets a copy to change", function(t)
  local stats = retake.constant(setmetatable({ hp = 3 }, { __index = { speed = 2 } }))
  local world = retake.world()
  local first, second = world:spawn { data = stats }, world:spawn { data = stats }
  first.data.hp = 1
  t:equal({ first.data.hp, second.data.hp, second.data.speed, stats.hp }, { 1, 3, 2, 3 })
end)

scenario("`recorder:include` keeps what a constant holds", function(t)
  local world, level = retake.world(), retake.constant { size = { 4, 5 } }
  local recorder = world:recorder {}
  recorder:include { record = function() return level end, restore = function(old) level = old end }
  world:step(3)
  level = {}
  recorder:seek { tick = 1 }
  t:equal(level, { size = { 4, 5 } })
end)

scenario("a task can wait for a constant list of tasks", function(t)
  local world = retake.world()
  local slow, quick = world:task(retake.wait, 2), world:task(retake.wait, 0.1)
  world:task(function() world.data.first = retake.wait_any(retake.constant { slow, quick }) end)
  world:run(0.5)
  t:equal(world.data.first, quick)
end)
