local retake = require "retake"
local scenario = require "retake.scenario"

local body, extension, vec3 = retake.body, retake.extension, retake.vec3

local function rig(t, options)
  local world = t:world()
  local brain, hero = world:brain { aspect = 2 }, world:spawn()
  options.follow = hero
  return world, brain, hero, world:vcam(options)
end

local function wall_at_z_2(world)
  return world:spawn {
    position = { 0, 0, 2.005 },
    shape = { box = { 50, 50, 0.01 } },
    solid = true,
  }
end

scenario("an offset before the aim turns the camera back to its target; one after does not",
  function(t)
    local forwards = { [true] = { 0.6, 0, 0.8 }, [false] = { 0, 0, 1 } }
    for before_aim, forward in pairs(forwards) do
      local world, brain = rig(t, {
        body = body.follow { offset = { 0, 0, -4 }, damping = 0 },
        aim = retake.aim.look_at {},
        extensions = { extension.offset { offset = { 3, 0, 0 }, before_aim = before_aim } },
      })
      world:step(10)
      -- Looking along +Z, the camera's right is -X.
      t:near(brain.output.position, { -3, 0, -4 }, 1e-4)
      t:near(brain.output.forward, forward, 1e-4)
    end
  end)

scenario("a camera that spins with damping never passes a thin wall", function(t)
  local world, brain, _, vcam = rig(t, {
    body = body.orbit { radius = 5, damping = 0.5 },
    aim = retake.aim.composer { damping = 0.5 },
    extensions = { extension.deocclude { radius = 0.2 } },
  })
  wall_at_z_2(world)
  local furthest = 0
  for _ = 1, 240 do
    vcam.body.yaw = vcam.body.yaw + 12
    world:step()
    furthest = math.max(furthest, brain.output.position.z)
  end
  t:equal(furthest <= 1.8 + 1e-6, true, furthest)
  t:near(furthest, 1.8, 0.01)
end)

scenario("deocclude pulls in at once and eases out, from a subject on the floor", function(t)
  local world, brain, _, vcam = rig(t, {
    body = body.follow { offset = { 0, 1, 5 } },
    extensions = { extension.deocclude { radius = 0.2 } },
  })
  world:spawn { position = { 0, -0.5, 0 }, shape = { box = { 50, 1, 50 } }, solid = true }
  vcam.deocclude.damping = 1
  world:step()
  t:near(brain.output.position.z, 5)
  local wall = wall_at_z_2(world)
  world:step()
  t:near(brain.output.position.z, 1.8, 2e-3)
  wall:destroy()
  world:run(0.5)
  t:near(brain.output.position.z, 5 - 0.32, 2e-3)
end)

scenario("confine keeps a camera in a box, and an orthographic one's edges", function(t)
  local world, brain, hero, vcam = rig(t, {
    body = body.framing(),
    extensions = { extension.confine { min = { -10, -2, 0 }, max = { 10, 2, 8 } } },
  })
  hero.position = { 50, 1, 0 }
  world:step()
  t:near(brain.output.position, { 10, 1, 8 }, 1e-5)
  vcam.lens = { projection = "orthographic", ortho_size = 3 }
  world:step()
  t:near(brain.output.position, { 4, 0, 10 }, 1e-5)
  -- The picture is 12 m wide and 6 m high, so this shift moves it by 3 m and 0.6 m.
  vcam.lens.shift = { 0.25, 0.1 }
  world:step()
  t:near(brain.output.position, { 1, -0.6, 10 }, 1e-5)
end)

local l_shape = { { 0, 0 }, { 20, 0 }, { 20, 6 }, { 8, 6 }, { 8, 20 }, { 0, 20 } }

scenario("confine finds the nearest place in a concave polygon", function(t)
  local world, brain, hero, vcam = rig(t, {
    body = body.framing(),
    extensions = { extension.confine { polygon = l_shape } },
  })
  local function shown_from(x, y)
    hero.position = { x, y, 0 }
    world:step()
    return brain.output.position - vec3(0, 0, 10)
  end
  t:near(shown_from(15, 9), { 15, 6, 0 }, 1e-4)
  t:near(shown_from(3, 3), { 3, 3, 0 }, 1e-4)
  vcam.lens = { projection = "orthographic", ortho_size = 1 }
  -- With half sizes of 2 and 1, the centres that fit are two boxes.
  for _ = 1, 300 do
    local at = vec3(world:random() * 30 - 5, world:random() * 30 - 5, 0)
    local function nearest(right, top)
      return vec3(math.min(math.max(at.x, 2), right), math.min(math.max(at.y, 1), top), 0)
    end
    local a, b = nearest(18, 5), nearest(6, 19)
    t:near(shown_from(at.x, at.y), at:distance(a) < at:distance(b) and a or b, 1e-4)
  end
  vcam.lens.ortho_size = 50
  t:near(shown_from(10, 3), { 10, 3, 0 }, 0.1)
end)

scenario("a dead-zone camera that stands outside its bounds frames its target again", function(t)
  local world, brain, hero, vcam = rig(t, {
    lens = { fov = 90 },
    body = body.framing { dead_zone = 0.3 },
  })
  hero.position = { 12, 15, 0 }
  world:step()
  hero.position = { 7, 15, 0 }
  vcam:add(extension.confine { polygon = l_shape })
  world:run(1)
  t:near(brain:project(hero.position), 0, 1e-4)
end)

scenario("a group is its members' weighted mean, and refuses a cycle", function(t)
  local world = t:world()
  local a, b = world:spawn(), world:spawn { position = { 8, 0, 0 } }
  local group = world:group { name = "both", a }
  group:add(b, { weight = 3, radius = 1 })
  t:near(group.position, { 6, 0, 0 })
  group:add(b, { radius = 1 })
  t:near(group.radius, 5)
  local outer = world:group { name = "outer", group }
  t:raises(function() group:add(outer) end, "group 'both' -> group 'outer' -> group 'both'")
  a:destroy()
  t:near(outer.position, { 8, 0, 0 })
  t:equal(#group.members, 1)
  for _ = 3, 8 do
    outer = world:group { outer }
  end
  t:raises(function() world:group { outer } end, "limit")
end)

scenario("group_framing fits a group by distance, by fov or by size", function(t)
  local world, brain, hero, vcam = rig(t, {
    lens = { fov = 90 },
    body = body.framing(),
    extensions = { extension.group_framing { size = 0.5 } },
  })
  local other = world:spawn { position = { 12, 0, 0 } }
  vcam.follow = world:group { hero, other }
  local function check(depth)
    world:step()
    t:near(vec3(brain:project(other.position)), { 0.25, 0, depth }, 1e-4)
  end
  check(6)
  vcam.group_framing.adjust = "fov"
  check(10)
  vcam.lens.projection = "orthographic"
  check(10)
end)

scenario("follow_zoom keeps a width in view, and offset shifts along the camera", function(t)
  local world, brain, hero, vcam = rig(t, {
    position = { 0, 0, 10 },
    aim = retake.aim.look_at(),
    extensions = { extension.follow_zoom { width = 6 } },
  })
  hero.position = { 0, 0, -30 }
  world:step()
  t:near(brain:project { 3, 0, -30 }, 0.5, 1e-5)
  vcam.extensions = { extension.offset { offset = { 1, 0, 2 } } }
  hero.position = { 10, 0, 10 }
  world:step(5)
  t:near(brain.output.position, { -2, 0, 11 }, 1e-5)
  t:equal(brain.output.fov, 60)
end)

scenario("an impulse has a shape and a direction, fades with distance, and passes", function(t)
  local world = t:world()
  local function listener(x, channel)
    return world:vcam {
      position = { x, 0, 0 },
      extensions = { extension.impulse_listener { channel = channel } },
    }
  end
  local near, half, far, deaf = listener(0), listener(5), listener(11), listener(0, "other")
  local impulse = world:impulse { direction = { 0, 0, 2 }, duration = 1, radius = 10 }
  world:run(0.25)
  t:near(near.state.position, { 0, 0, 1 }, 1e-5)
  t:near(half.state.position, { 5, 0, 0.5 }, 1e-5)
  t:near(far.state.position, { 11, 0, 0 }, 0)
  t:near(deaf.state.position, { 0, 0, 0 }, 0)
  world:run(0.75)
  t:equal(impulse.alive, false)
  world:impulse { duration = 1, radius = 10, inner_radius = 6, speed = 10, curve = "linear" }
  world:run(0.75)
  t:near(half.state.position, { 5, -0.25, 0 }, 1e-5)
end)

scenario("bounds given in x and y leave z open", function(t)
  local world = t:world()
  local vcam = world:vcam {
    position = { 9, -9, 50 },
    extensions = { retake.extension.confine { min = { 0, 0 }, max = { 4, 4 } } },
  }
  world:step()
  t:near(vcam.state.position, { 4, 0, 50 }, 1e-6)
end)

scenario("an option that is like none of an impulse's gets the list of them", function(t)
  t:raises(function() t:world():impulse { amplitude = 2 } end, "the options are name, position")
end)

scenario("a heavy member of a group does not push a whole one out of the picture", function(t)
  local world = t:world()
  local brain = world:brain()
  local light = world:spawn { position = { -20, 0, 0 } }
  local heavy = world:spawn { position = { 20, 0, 0 } }
  world:vcam {
    follow = world:group { light, { heavy, weight = 3 } }, body = retake.body.framing(),
    extensions = { retake.extension.group_framing { size = 0.8 } },
  }
  world:step()
  -- The middle is at x = 10, so the light one is the further out, on the edge of 0.8 of the screen.
  t:near((brain:project(light.position)), -0.4, 1e-4)
  t:near((brain:project(heavy.position)), 0.4 / 3, 1e-4)
end)
