local retake = require "retake"
local scenario = require "retake.scenario"

local vec3 = retake.vec3

--- The camera is at (-1, 2, -3), and looks along +Z at a wall whose face is at z = 10.
local function range(t, options)
  local world = t:world()
  local brain, hero = world:brain(), world:spawn { shape = { sphere = 3 }, solid = true }
  local function box(position, size, more)
    more = more or {}
    more.position, more.shape = position, { box = size }
    return world:spawn(more)
  end
  local camera = world:vcam {
    follow = hero, body = retake.body.third_person { shoulder = { 1, 2, 0 }, avoid_solids = false },
  }
  options.muzzle = { 0, 2, 0 }
  return world, brain, camera, camera:add(retake.extension.aim_point(options)), box,
    box({ 0, 0, 10.5 }, { 50, 50, 1 }, { solid = true })
end

scenario("a shot from the muzzle meets the crosshair, unless cover is in its way", function(t)
  local world, _, _, aim, box, wall = range(t, {})
  box({ -1, 2, -1.5 }, { 1, 1, 1 })
  box({ -1, 2, 5 }, { 3, 3, 1 }, { trigger = true })
  local recorder = world:recorder {}
  world:step()
  t:equal({ aim.target, aim.blocked }, { wall, false })
  t:near(aim.point, { -1, 2, 10 }, 1e-4)
  t:near(aim.direction, vec3(-1, 0, 10):normalized(), 1e-5)
  local crate = box({ 0, 2, 2.5 }, { 1, 1, 1 })
  world:step()
  t:equal({ aim.target, aim.blocked, aim.blocker }, { wall, true, crate })
  t:near(aim.impact, { -0.2, 2, 2 }, 1e-4)
  recorder:seek { tick = 1 }
  t:near(aim.impact, { -1, 2, 10 }, 1e-4)
end)

scenario("with nothing on its layers, it aims into the distance", function(t)
  local world, _, _, aim = range(t, { layers = { "enemy" }, distance = 50 })
  world:step()
  t:equal(aim.target, nil)
  t:near(aim.point, { -1, 2, 50 }, 1e-4)
end)

scenario("under any shake the point is under the crosshair, and stays put if steady", function(t)
  for _, steady in ipairs { true, false } do
    local world, brain, camera, aim = range(t, { steady = steady, screen = { 0.1, 0.05 } })
    camera.lens = { dutch = 10, shift = { 0.1, 0 } }
    world:step()
    local still, strayed = aim.point, 0
    camera.noise = retake.noise.perlin { profile = { frequency = 5, rotation = 3, position = 0.1 } }
    for _ = 1, 60 do
      world:step()
      t:near(vec3(brain:project(aim.point)) * vec3(1, 1, 0), { 0.1, 0.05, 0 }, 1e-4)
      strayed = math.max(strayed, aim.point:distance(still))
    end
    assert(steady and strayed < 1e-4 or not steady and strayed > 0.1, strayed)
  end
end)
