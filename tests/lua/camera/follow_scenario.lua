local retake = require "retake"
local scenario = require "retake.scenario"

local RATE = math.log(100) -- Of a damping of 1 s.

local function chase(t, body, aim, options)
  local world = t:world(options)
  local brain = world:brain()
  local hero = world:spawn { position = { 100, 0, 0 } }
  local vcam = world:vcam { follow = hero, look_at = hero, body = body, aim = aim }
  return world, brain, hero, vcam
end

scenario("the first frame is already in place", function(t)
  local world, brain = chase(
    t,
    retake.body.follow { offset = { 0, 0, -5 }, damping = 1 },
    retake.aim.composer { damping = 1 }
  )
  world:step()
  t:near(brain.output.position, { 100, 0, -5 })
  t:near(brain.output.forward, { 0, 0, 1 })
end)

scenario("damping closes 99% of a gap in its time, per axis, at any frame rate", function(t)
  for _, fps in ipairs { 10, 60, 144 } do
    local body = retake.body.follow { offset = { 0, 0, 0 }, damping = { 1, 0, 0.5 } }
    local world, brain, hero = chase(t, body)
    world:update(1 / fps)
    hero.position = { 110, 10, 10 }
    for _ = 1, fps do
      world:update(1 / fps)
    end
    t:near(brain.output.position, { 109.9, 10, 9.999 }, 1e-4)
  end
end)

scenario("a target that moves on ticks holds still on screen at any frame rate", function(t)
  for _, interpolate in ipairs { false, true } do
    for _, frames in ipairs { { 1 / 144 }, { 0.003, 0.021, 0.011, 0.04 } } do
      local world, brain, hero = chase(
        t,
        retake.body.follow { offset = { 0, 2, -5 }, damping = 1 },
        retake.aim.composer { damping = 0.5 },
        { interpolate = interpolate }
      )
      hero:on("tick", function(dt)
        hero.position = hero.position + retake.vec3(6 * dt, 0, 0)
      end)
      for i = 1, 900 do
        world:update(frames[i % #frames + 1])
        if i > 600 then
          t:near(retake.vec3(brain:project(hero.render_position)).x, 0, 1e-4)
          t:near(hero.render_position.x - brain.output.position.x, 6 / RATE, 1e-3)
        end
      end
    end
  end
end)

scenario("each binding follows its share of the target's turns", function(t)
  local turn = { yaw = 90, pitch = 90 }
  for binding, expected in pairs {
    world = { 1, 0, -2 },
    on_assign = { 1, 0, -2 },
    lazy = { 1, 0, -2 },
    yaw = { -2, 0, -1 },
    no_roll = { 0, -2, -1 },
    full = { 0, -2, -1 },
  } do
    local body = retake.body.follow { offset = { 1, 0, -2 }, binding = binding }
    local world, brain, hero = chase(t, body)
    world:step()
    hero.rotation = turn
    world:step()
    t:near(brain.output.position - hero.position, expected, 1e-4)
    hero.rotation = { roll = 90 }
    world:step()
    t:near(brain.output.position.y, binding == "full" and 1 or 0, 1e-4)
  end
end)

scenario("a lazy camera keeps its distance on the side where it is", function(t)
  local body = retake.body.follow { offset = { 0, 1, -5 }, binding = "lazy" }
  local world, brain, hero = chase(t, body)
  world:step()
  hero.position = { 108, 0, 1 }
  world:step()
  t:near(brain.output.position, { 104, 1, -2 }, 1e-4)
end)

scenario("settings are live, and belong to one vcam", function(t)
  local body = retake.body.follow { offset = { 0, 0, -5 }, damping = 1 }
  local world, brain, hero, vcam = chase(t, body)
  local other = world:vcam { follow = hero, body = body, priority = -1 }
  world:step()
  vcam.body.offset = { 0, 3, 0 }
  vcam.body.damping = 0.5
  world:step()
  t:near(brain.output.position, { 100, 3, 0 })
  t:near(other.state.position, { 100, 0, -5 })
  t:equal(vcam.body.damping, 0.5)
  t:equal(other.body.damping, 1)
end)

scenario("a destroyed target leaves the camera where it is", function(t)
  local world, brain, hero = chase(t, retake.body.follow(), retake.aim.composer())
  world:step()
  local before = brain.output
  hero:destroy()
  world:spawn { position = { 0, 50, 0 } }
  world:run(1)
  t:near(brain.output.position, before.position, 0)
  t:near(brain.output.rotation, before.rotation, 0)
end)

scenario("the composer puts its target at `screen`, with a level horizon", function(t)
  local aim = retake.aim.composer { offset = { 0, 1, 0 }, screen = { 0.3, -0.2 } }
  local world, brain = chase(t, retake.body.follow { offset = { 3, 6, -5 } }, aim)
  world:step()
  local x, y = brain:project { 100, 1, 0 }
  t:near(x, 0.3, 1e-5)
  t:near(y, -0.2, 1e-5)
  t:near(brain.output.right.y, 0)
end)

scenario("the composer ignores the dead zone and enforces the soft zone", function(t)
  local aim = retake.aim.composer {
    dead_zone = { 0.2, 0.2 },
    soft_zone = { 0.6, 0.6 },
    damping = 5,
  }
  local world, brain, hero, vcam = chase(t, nil, aim)
  vcam.position = { 100, 0, 10 }
  world:step()
  hero.position = { 101, 0, 0 }
  world:run(1)
  t:near(brain.output.forward, { 0, 0, -1 })
  hero.position = { 105, 0, 30 }
  world:step()
  t:near(brain:project(hero.position), 0.3, 1e-5)
  world:run(5)
  t:near(brain:project(hero.position), 0.1 + 0.2 * 0.01, 1e-5)
end)
