local retake = require "retake"
local scenario = require "retake.scenario"

local rigs, vec3 = retake.rigs, retake.vec3

--- Gathers speed to about 5 m/s along a winding path.
local function wander(time)
  local gone = time - 1 + math.exp(-time)
  return vec3(5 * gone, 0, 3 * math.sin(gone) - 3)
end

--- Each makes its rig, and gives what must stay in the frame.
local cases = {
  third_person = function(hero)
    rigs.third_person(hero)
    return hero
  end,
  over_the_shoulder = function(hero)
    rigs.over_the_shoulder(hero)
    return hero
  end,
  lock_on = function(hero, other)
    rigs.lock_on(hero, other)
    return hero, other
  end,
  first_person = function(hero, other)
    rigs.first_person(hero)
    return other
  end,
  top_down = function(hero)
    rigs.top_down(hero)
    return hero
  end,
  side_scroller = function(hero)
    rigs.side_scroller(hero)
    return hero
  end,
  orbit = function(hero)
    rigs.orbit(hero)
    return hero
  end,
  rail = function(hero)
    rigs.rail(hero, { { -10, 3, 9 }, { 5, 4, 7 }, { 20, 3, 10 }, { 40, 3, 8 } })
    return hero
  end,
  two_fighters = function(hero, other)
    rigs.two_fighters(hero, other)
    return hero, other
  end,
}

local function check(t, name, fps, interpolate)
  local world = t:world { interpolate = interpolate }
  local brain = world:brain()
  local hero = world:spawn { position = wander(0) }
  local other = world:spawn { position = { 0, 0, 9 } }
  world:on("tick", function()
    hero.position = wander(world.time)
    other.position = vec3(hero.position.x + 2 * math.sin(world.time), 0, 9)
  end)
  for _, subject in ipairs { cases[name](hero, other) } do
    t:always(t:in_frame(brain, subject, { margin = 0.05, offset = { 0, 1.2, 0 } }))
  end
  t:always(t:smooth(brain, { max_acceleration = 40, max_turn_rate = 90 }))
  t:input { { 1, look = { 0.05, 0, 0 } }, { 2, look = { 0, 0, 0 } } }
  t:run(5, { fps = fps })
  t:equal(brain.live.name, name)
end

for name in retake.pairs(cases) do
  for _, fps in ipairs { 30, 60, 144 } do
    for clock, interpolate in retake.pairs { smart = false, interpolated = true } do
      local title = "%s keeps its subject in frame, smoothly, at %d fps, %s"
      scenario(title:format(name, fps, clock), function(t) check(t, name, fps, interpolate) end)
    end
  end
end

scenario("options replace a rig's own", function(t)
  local camera = rigs.top_down(t:world():spawn(), { name = "map", priority = 3 })
  t:equal(camera.name, "map")
  t:equal(camera.priority, 3)
  t:equal(camera.body.distance, 16)
end)

scenario("t:smooth's defaults pass the start of recentring at a high frame rate", function(t)
  local world = t:world { interpolate = true }
  local brain = world:brain()
  local camera = rigs.third_person(world:spawn { rotation = { yaw = 20 } })
  t:always(t:smooth(brain))
  t:run(3, { fps = 144 })
  t:near(camera.body.yaw, 20 * (1 - 0.01 ^ (1 / 6)), 0.01)
end)

scenario("a wrong argument is named, with the rig and the caller's file", function(t)
  local world = t:world()
  local hero, enemy = world:spawn(), world:spawn()
  for name in pairs(cases) do
    t:raises(function() rigs[name]() end, ("rigs.%s: expected an entity to follow"):format(name))
  end
  t:raises(function() rigs.third_person("hero") end, "to follow, got string")
  t:raises(function() rigs.third_person(world, hero) end, "to follow, got world")
  local message =
    t:raises(function() rigs.third_person(hero, enemy) end, "a table of vcam options, got entity")
  t:equal(message:match "([%w_]+)%.lua:", "rigs_scenario")
  t:equal(#world:objects "vcam", 0)
end)
