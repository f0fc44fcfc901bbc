local retake = require "retake"
local scenario = require "retake.scenario"

--- Cameras at x = 0, 10 and 20.
local function stage(t)
  local world = t:world()
  local function at(name, x)
    return world:vcam { name = name, position = { x, 0, 0 } }
  end
  return world, world:brain(), at("a", 0), at("b", 10), at("c", 20)
end

scenario("a state camera goes by the state, then its sub-machine, then the default", function(t)
  local world, brain, a, b, c = stage(t)
  local still = { motion = retake.clip { duration = 1, tracks = {} } }
  local animator = world:animator {
    entity = world:spawn(),
    controller = retake.controller {
      default = "idle",
      states = {
        idle = still,
        fight = { default = "slash", states = { slash = still, kick = still } },
      },
    },
  }
  local manager = world:state_camera {
    animator = animator,
    states = { ["*"] = a, fight = b, ["fight/kick"] = c },
    default_blend = { duration = 1, curve = "linear" },
    blends = { { to = "c", duration = 0.5 } },
  }
  world:step()
  t:equal(brain.active, manager)
  t:equal(manager.active, a)
  animator:play "fight/slash"
  world:run(0.5)
  t:near(brain.output.position.x, 5, 1e-4)
  t:equal(brain:is_live(a), true)
  t:equal(brain:is_live(c), false)
  world:run(1)
  animator:play "fight/kick"
  world:run(0.25)
  t:near(brain.output.position.x, 15, 1e-4)
end)

scenario("a clear shot takes the best view, and waits as long as it is told", function(t)
  local world, brain, a, b, c = stage(t)
  local hero = world:spawn { position = { 10, 0, -10 }, shape = { sphere = 1 }, solid = true }
  a.aim, b.aim, a.priority = retake.aim.look_at(), retake.aim.look_at(), 1
  c.priority, c.rotation = 9, { yaw = 0 }
  local manager = world:clear_shot {
    a,
    b,
    c,
    look_at = hero,
    default_blend = "cut",
    activate_after = 0.5,
  }
  world:step()
  t:equal(manager.active, a)
  world:spawn { position = { 5, 0, -5 }, shape = { sphere = 1 }, solid = true }
  world:run(0.5)
  t:equal(manager.active, a)
  world:step()
  t:equal(manager.active, b)
  t:equal(brain.jumped, true)
  t:near(brain.output.position.x, 10)
end)

scenario("a shot list starts when it goes live, and holds or loops", function(t)
  local world, brain, a, b, c = stage(t)
  brain.default_blend = "cut"
  local list = world:shot_list {
    { a, hold = 1 },
    { b, hold = 2, blend = { duration = 1, curve = "linear" } },
    priority = -1,
    default_blend = "cut",
  }
  world:run(5)
  t:equal(brain.live, c)
  list.priority = 1
  world:run(1)
  t:near(brain.output.position.x, 0)
  world:run(0.5)
  t:near(brain.output.position.x, 5, 1e-4)
  world:run(10)
  t:equal(list.active, b)
  list.loop = true
  world:step()
  t:equal(list.active, a)
end)

scenario("a mixer is a weighted mean, and managers nest", function(t)
  local world, brain, a, b, c = stage(t)
  local inner = world:mixer { name = "inner", { a, weight = 1 }, { b, weight = 3 } }
  local outer = world:mixer { name = "outer", children = { inner } }
  world:step()
  t:equal(brain.active, outer)
  outer:add(c, { weight = 1 })
  world:step()
  t:near(brain.output.position.x, (7.5 + 20) / 2, 1e-5)
  a.weight = 0
  world:step()
  t:near(brain.output.position.x, 15, 1e-5)
  t:equal(brain:is_live(a), false)
  t:equal(brain:is_live(b), true)
  t:equal(world:find("outer/inner/b", "vcam"), b)
  outer:remove(c)
  outer:destroy()
  t:equal(b.alive, false)
  t:equal(brain.active, c)
end)

scenario("a cycle is refused with its path, and changes nothing", function(t)
  local world, brain, a, b, c = stage(t)
  local inner = world:mixer { name = "inner", a }
  local outer = world:mixer { name = "outer", inner }
  t:raises(function() inner:add(outer) end,
    "cycle: mixer 'outer' <- mixer 'inner' <- mixer 'outer'")
  t:raises(function() a.follow = outer end,
    "vcam 'a' -> mixer 'outer' -> mixer 'inner' -> vcam 'a'")
  b.follow = c
  t:raises(function() c.look_at = b end, "vcam 'c' -> vcam 'b' -> vcam 'c'")
  t:raises(function() world:mixer { b, follow = c, c } end, "cycle")
  t:raises(function() world:shot_list { b, loop = 3 } end, "loop")
  c:prioritize()
  t:equal(brain.active, c)
  t:equal(b.alive, true)
  t:equal(#inner.children, 1)
  for _ = 3, 64 do
    b = world:vcam { follow = b }
  end
  t:raises(function() world:vcam { follow = b } end, "limit")
end)

scenario("a mixer takes its weights as a list, and a shot list its shots by that name", function(t)
  local world = t:world()
  local brain = world:brain()
  local mixer = world:mixer {
    children = { world:vcam(), world:vcam { position = { 4, 0, 0 } } }, weights = { 1, 3 },
  }
  world:shot_list { shots = { { vcam = mixer, duration = 2 }, world:vcam() } }
  world:run(1.9)
  t:near(brain.output.position.x, 3, 1e-5)
  t:raises(function() mixer.weights = { 1 } end, "one for each of its 2 children")
  t:raises(function() mixer.weights = { 2, -1 } end, "at least 0")
  t:equal(mixer.weights, { 1, 3 })
end)
