local retake = require "retake"
local scenario = require "retake.scenario"

local shots, vec3 = retake.shots, retake.vec3

--- The mannequin's heights, from the script that builds it.
local CROWN, CHIN, HIPS = 1.8, 1.555, 0.97

local function stage(t, options)
  local world = t:world(options)
  return world, world:brain { default_blend = 0 }
end

local function height_on_screen(brain, actor, height)
  local _, y = brain:project(actor.world_position + vec3(0, height, 0))
  return y
end

local function on_screen(brain, point)
  local x, y, depth = brain:project(point)
  return math.abs(x) < 0.5 and math.abs(y) < 0.5 and depth > brain.output.near, x, y
end

scenario("each size has its headroom and cuts the body where it should, at any scale", function(t)
  for _, scale in ipairs { 0.05, 1, 30 } do
    for name, cut in pairs { close_up = CHIN - 0.38 * (CHIN - HIPS), medium = HIPS } do
      local world, brain = stage(t)
      local cart = world:spawn { position = { 3, 1, -2 }, rotation = { yaw = 70 }, scale = scale }
      local actor = world:spawn { model = retake.mannequin, parent = cart }
      shots[name](actor)
      world:step()
      t:near(height_on_screen(brain, actor, CROWN * scale), 0.42, 0.015)
      t:near(height_on_screen(brain, actor, cut * scale), -0.5, 0.015)
      assert(on_screen(brain, brain.output.focus))
    end
  end
end)

scenario("side, angle and elevation place the camera round the way the actor faces", function(t)
  local world, brain = stage(t)
  local actor = world:spawn { model = retake.mannequin }
  local camera = shots.medium(actor, { angle = "profile", elevation = 20, look_room = 0 })
  world:step()
  t:near(brain.output.forward, { -math.cos(math.rad(20)), -math.sin(math.rad(20)), 0 }, 1e-4)
  camera.body.side, camera.body.look_room = "right", 0.2
  world:step()
  assert(brain.output.position.x < -1)
  t:near((brain:project { 0, 1.4, 0 }), -0.2, 0.02)
  shots.full(actor, { elevation = -60 })
  world:step()
  assert(brain.output.position.y > 0 and on_screen(brain, vec3(0, 0, 0)))
end)

scenario("the camera holds still for a breath, and goes with a walk", function(t)
  local world, brain = stage(t)
  local actor = world:spawn { model = retake.mannequin }
  world:animator { entity = actor }:play(retake.mannequin.clips.idle)
  shots.medium(actor)
  world:step()
  local start = brain.output.position
  world:run(3)
  t:near(brain.output.position, start, 1e-3)
  actor.position = vec3(0.1, 0, 0.1)
  world:step()
  t:near(brain.output.position, start + actor.position, 1e-3)
end)

scenario("an actor with no model is measured by its shape", function(t)
  local world, brain = stage(t)
  local actor = world:spawn { shape = { box = { 1, 6, 0.001 } } }
  shots.full(actor, { angle = 0 })
  world:step()
  t:near(height_on_screen(brain, actor, 3), 0.42, 0.005)
  t:near(height_on_screen(brain, actor, -3), -0.44, 0.005)
end)

scenario("wrong actors are refused, and a destroyed one leaves the camera in place", function(t)
  local world, brain = stage(t)
  local a, b = world:spawn(), world:spawn { position = { 0, 0, 2 } }
  t:raises(function() shots.two_shot(a) end, "actor 2: expected an entity")
  t:raises(function() shots.close_up(a, a) end, "the same entity")
  t:raises(function() shots.full(a, { angle = "hi" }) end, "angle: expected degrees")
  local camera = shots.two_shot(a, b)
  world:step()
  local place = brain.output.position
  b:destroy()
  world:step()
  t:equal(brain.output.position, place)
  camera.follow = nil
  local warnings = {}
  world:on("warning", function(message) table.insert(warnings, message) end)
  world:step(3)
  t:equal(#warnings, 1)
  assert(warnings[1]:find("needs two actors", 1, true))
end)

--- Casts two actors at random, and checks every shot of them as one walks round the other.
local function check_coverage(t, seed, models, clips)
  local world, brain = stage(t, { seed = seed, interpolate = seed % 2 == 0 })
  local function between(low, high) return low + (high - low) * world:random() end
  local actors = {}
  for i = 1, 2 do
    local pick = world:random(#models)
    actors[i] = world:spawn { model = models[pick], scale = between(0.7, 1.3) }
    local clip = clips[pick][world:random(#clips[pick])]
    world:animator { entity = actors[i] }:play(models[pick].clips[clip])
  end
  local a, b, side = actors[1], actors[2], seed % 3 == 0 and "right" or "left"
  local gap, bearing = between(2.2, 4), between(0, 6)
  local function walk()
    bearing = bearing + 0.03
    b.position = vec3(math.sin(bearing), 0, math.cos(bearing)) * gap
    a:face(b.position)
    b:face(-b.position)
  end
  for _, name in ipairs { "close_up", "medium", "full", "over_the_shoulder", "two_shot" } do
    for first = 1, 2 do
      local camera = shots[name](actors[first], actors[3 - first], { side = side })
      for _ = 1, 8 do
        walk()
        world:step()
        local note = ("seed %d: %s %d"):format(seed, name, first)
        local left = vec3(0, 1, 0):cross(b.render_position):dot(brain.output.position) > 0
        t:equal(left, side == "left", note)
        local seen = { camera.look_at, name == "two_shot" and camera.follow or nil }
        for _, actor in ipairs(seen) do
          assert(on_screen(brain, actor:socket "head".render_position), note)
          local foot = actor:socket(actor.model == retake.mannequin and "left_foot" or "foot.l")
          assert(name ~= "full" or on_screen(brain, foot.render_position), note)
        end
      end
    end
  end
end

scenario("every shot of two mannequins shows its subject from one side of the line", function(t)
  for seed = 1, 6 do
    check_coverage(t, seed, { retake.mannequin }, { { "idle", "walk" } })
  end
end)

scenario("so does every shot of the knight, standing or seated", function(t)
  local path = (os.getenv "RETAKE_SHARED_DIR" or "../shared") .. "/models/knight.glb"
  local _ <close> = io.open(path) or t:skip "the shared models are missing"
  local knight = retake.load_model(path)
  for seed = 1, 6 do
    check_coverage(t, seed, { knight, retake.mannequin },
      { { "Idle", "Sit_Floor_Idle", "Sit_Chair_Idle" }, { "idle" } })
  end
end)
