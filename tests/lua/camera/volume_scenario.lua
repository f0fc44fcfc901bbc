local retake = require "retake"
local scenario = require "retake.scenario"

local function house(t)
  local world = t:world()
  local hero, brain = world:spawn { position = { -20, 0, 0 } }, world:brain { default_blend = 0 }
  local outdoors = world:vcam { follow = hero }
  local function room(size, options)
    options.volume = world:spawn {
      position = { 0, 2, 0 }, shape = { box = { size, 4, size } }, trigger = true,
    }
    return world:vcam(options)
  end
  local function live_at(x)
    hero.position = retake.vec3(x, 0, 0)
    world:step()
    return brain.live
  end
  return world, hero, outdoors, room, live_at
end

scenario("a vcam is live while its target is in its volume, the latest entered first", function(t)
  local world, hero, outdoors, room, live_at = house(t)
  local closet, hall = room(2, { look_at = hero }), room(10, { volume_target = hero })
  local recorder = world:recorder {}
  for _, case in ipairs {
    { -5.1, outdoors }, { -4.9, hall }, { 0, closet }, { 3, hall }, { 6, outdoors },
  } do
    t:equal(live_at(case[1]), case[2])
  end
  recorder:seek { tick = 3 }
  t:equal(live_at(0.5), closet)
  closet.enabled = false
  t:equal(live_at(0.5), hall)
  hall.volume:destroy()
  t:equal(live_at(0.5), outdoors)
  hall.volume = nil
  t:equal(live_at(0.5), hall)
end)

scenario("a margin keeps it from flickering in the doorway", function(t)
  local _, hero, outdoors, room, live_at = house(t)
  local hall = room(10, { follow = hero, volume_margin = 1 })
  for _, case in ipairs { { 5.5, outdoors }, { 4.9, hall }, { 5.9, hall }, { 6.1, outdoors } } do
    t:equal(live_at(case[1]), case[2])
  end
end)

scenario("a volume moves and scales with its parent, and picks a manager's child", function(t)
  local world, hero, _, room, live_at = house(t)
  local deck, other = room(2, { priority = 1 }), world:vcam {}
  local manager = world:clear_shot { deck, other, follow = hero, priority = 5, default_blend = 0 }
  deck.volume.parent = world:spawn { position = { 100, 0, 0 }, scale = 3 }
  deck.volume.position, deck.volume.scale = { 0, 0, 0 }, 1
  live_at(96.9)
  t:equal(manager.active, other)
  live_at(97.1)
  t:equal(manager.active, deck)
end)

scenario("a volume with no inside is an error, and one that nobody can enter a warning", function(t)
  local world, hero, _, room = house(t)
  t:raises(function() world:vcam { volume = hero } end, "needs a box, a sphere or a capsule")
  local warnings = {}
  world:on("warning", function(message) table.insert(warnings, message) end)
  room(2, { name = "lost" })
  world:step(3)
  t:equal(#warnings, 1)
  assert(warnings[1]:find("vcam 'lost' has a volume", 1, true))
end)
