local retake = require "retake"
local scenario = require "retake.scenario"
local slider = require "tests.support.slider"

local clip, scene = slider.clip, slider.scene
local zero, ten, ramp = clip("zero", 0), clip("ten", 10), clip("ramp", 0, 1)

scenario("a clip plays, loops, and holds its end if it does not loop", function(t)
  local world, animator, x = scene(t)
  animator:play(ramp)
  world:run(1.25)
  t:near(x(), 0.25, 1e-4)
  t:equal(animator:state().name, "ramp")
  t:near(animator:state().normalized_time, 1.25, 1e-9)
  animator:play(ramp:with { loop = false })
  world:run(1.25)
  t:near(x(), 1, 1e-4)
end)

scenario("what is already playing goes on unless a time is given", function(t)
  local world, animator, x = scene(t)
  animator:play(ramp)
  world:run(0.5)
  animator:play(ramp)
  animator:crossfade(ramp, 1)
  t:near(x(), 0.5, 1e-4)
  t:equal(animator:state().next, nil)
  animator:play(ramp, { time = 0.2 })
  t:near(x(), 0.2, 1e-4)
end)

scenario("a transition starts on its condition and fades over its duration", function(t)
  local world, animator, x = scene(t, {
    parameters = { speed = "float", grounded = { "bool", true } },
    default = "idle",
    states = { idle = { motion = zero }, run = { motion = ten } },
    transitions = {
      { from = "idle", to = "run", when = "speed > 0.1 and grounded", duration = 0.5 },
    },
  })
  world:run(1)
  t:equal(animator:state().next, nil)
  animator:set("speed", 1)
  world:run(0.2)
  local state = animator:state()
  t:equal(state.name, "idle")
  t:equal(state.next, "run")
  t:near(state.progress, 0.4, 1e-9)
  t:near(x(), 4, 1e-4)
  world:run(0.3)
  t:equal(animator:state().name, "run")
  t:equal(animator:state().progress, nil)
  t:near(animator:state().time, 0.5, 1e-9)
end)

scenario("a walk of 1 s and a jog of 0.8 s share a cycle of 0.9 s, and stay in phase", function(t)
  local walk = clip("walk", 0, 2)
  local jog = clip("jog", 0, 2, { duration = 0.8, nodes = { "arm" } })
  local world, animator, x = scene(t, {
    parameters = { speed = { "float", 1.5 } },
    states = { move = retake.blend_1d { parameter = "speed", { 1, walk }, { 2, jog } } },
  })
  world:run(90.45)
  t:near(animator:state().normalized_time, 100.5, 1e-9)
  t:near(x "body", 0.5, 1e-4)
  t:near(x "arm", 0.5, 1e-4)
end)

scenario("fading back from the middle of a fade does not pop", function(t)
  local world, animator, x = scene(t)
  animator:play(zero)
  animator:crossfade(ten, 1)
  world:run(0.3)
  animator:crossfade(zero, 0.2)
  t:near(x(), 3, 1e-4)
  world:run(0.1)
  t:near(x(), 1.5, 1e-4)
  world:run(0.1)
  t:near(x(), 0, 1e-4)
end)

scenario("nodes and skin matrices are in world space", function(t)
  local world, animator = scene(t)
  local hero = animator.entity
  t:equal(hero.animator, animator)
  hero.position, hero.rotation = { 0, 5, 0 }, { yaw = 90 }
  animator:play(ten)
  t:near(hero:node "body", retake.vec3(0, 5, -10), 1e-4)
  local out = {}
  t:equal(hero:skin_matrices(1, out) == out, true)
  t:equal(#out, 32)
  t:near(retake.vec3(out[13], out[14], out[15]), retake.vec3(0, 5, -10), 1e-4)
  animator:destroy()
  t:equal(hero.animator, nil)
  t:near(hero:node "body", retake.vec3(0, 5, 0), 1e-4)
  t:raises(function() world:spawn():node "body" end, "has no model")
end)

scenario("poses are the same on any number of threads, and reading them is not state", function(t)
  local mannequin = require "retake.mannequin"
  local function crowd(threads)
    local world, feet = t:world { threads = threads }, {}
    for i = 1, 50 do
      local animator = world:animator { entity = world:spawn { model = mannequin }, speed = i / 25 }
      animator:play "walk"
      animator:crossfade("run", 1)
    end
    world:run(0.3)
    local hash = world:hash()
    if threads > 1 then world:update_poses() end
    for i, entity in ipairs(world:entities()) do feet[i] = entity:node "left_foot" end
    t:equal(world:hash(), hash)
    return feet
  end
  local lazy, threaded = crowd(1), crowd(3)
  for i = 1, 50 do t:equal(threaded[i], lazy[i]) end
  t:equal(lazy[1] == lazy[20], false)
end)

scenario("a wrong call names the nearest valid name and changes nothing", function(t)
  local world, animator = scene(t, { parameters = { speed = "float" }, states = { idle = zero } })
  local hash = world:hash()
  t:raises(function() animator:set("sped", 1) end, "did you mean 'speed'")
  t:raises(function() animator:set("speed", 0 / 0) end, "speed")
  t:raises(function() animator:set("speed", true) end, "speed")
  t:raises(function() animator:trigger "speed" end, "not trigger")
  t:raises(function() animator:play "idel" end, "did you mean 'idle'")
  t:raises(function() animator:crossfade("idle", -1) end, "seconds")
  t:raises(function() animator:state "bsae" end, "did you mean 'base'")
  local wag = clip("wag", 0, 1, { nodes = { "tail" } })
  t:raises(function() animator:play(wag) end, "matches no node")
  t:raises(function() world:animator { entity = animator.entity } end, "already has an animator")
  t:equal(world:hash(), hash)
end)
