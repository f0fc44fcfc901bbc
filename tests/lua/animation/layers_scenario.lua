local retake = require "retake"
local scenario = require "retake.scenario"
local slider = require "tests.support.slider"

local clip = slider.clip
local all = { nodes = { "body", "arm", "hand" } }
local two, ten, ramp = clip("two", 2, 2, all), clip("ten", 10, 10, all), clip("ramp", 0, 1)

scenario("an override layer shows by its weight, on its mask's nodes and all below", function(t)
  local _, animator, x = slider.scene(t, {
    states = { idle = two },
    layers = { { name = "wave", weight = 0.5, mask = { "arm" }, states = { wave = ten } } },
  })
  t:near(x "body", 2, 1e-4)
  t:near(x "hand", 6 + 6, 1e-4)
  animator:set_layer_weight(2, 1)
  t:near(x "hand", 10 + 10, 1e-4)
  t:equal(animator:layer_weight "wave", 1)
  t:equal(table.concat(animator.layers, " "), "base wave")
  t:raises(function() animator:set_layer_weight("wave", 2) end, "from 0 to 1")
end)

scenario("a mask may weigh or leave out a part, and a wrong node is named", function(t)
  local _, animator, x = slider.scene(t)
  animator:play(two)
  animator:add_layer { name = "top", mask = { "arm", hand = 0, body = 0.25 } }
  animator:play(ten, { layer = "top" })
  t:near(x "body", 4, 1e-4)
  t:near(x "hand", 10 + 2, 1e-4)
  t:raises(function() animator:add_layer { mask = { "amr" } } end, "did you mean 'arm'")
  t:raises(function() animator:add_layer { name = "top" } end, "already")
  t:equal(#animator.layers, 2)
end)

scenario("what a layer does not drive shows through it, also as it fades in and out", function(t)
  local world, animator, x = slider.scene(t)
  animator:play(two)
  local layer = animator:add_layer()
  animator:crossfade(clip("arm", 10, 10, { nodes = { "arm" } }), 1, { layer = layer })
  world:run(0.5)
  t:near(x "arm", 6, 1e-4)
  t:near(x "body", 2, 1e-4)
  animator:stop(1, { layer = layer })
  world:run(0.5)
  t:near(x "arm", 4, 1e-4)
end)

scenario("an additive layer adds its clip's change since its first frame", function(t)
  local function turn(from, to)
    return retake.clip { tracks = {
      { node = "body", property = "position",
        keys = { { 0, { from, 0, 0 } }, { 1, { to, 0, 0 } } } },
      { node = "body", property = "rotation",
        keys = { { 0, { yaw = from } }, { 1, { yaw = to } } } },
    } }
  end
  local world, animator, x = slider.scene(t, {
    states = { idle = turn(30, 30) },
    layers = { { mode = "additive", weight = 0.5, states = { lean = turn(5, 85) } } },
  })
  world:run(0.5)
  t:near(x(), 30 + 20, 2e-3)
  t:near(select(2, animator.entity:node "body"), retake.quat.axis_angle({ 0, 1, 0 }, 50), 0.05)
end)

local function synced(t, timing)
  return slider.scene(t, {
    parameters = { go = "trigger" },
    default = "a",
    states = { a = ramp, b = ramp },
    transitions = { { from = "a", to = "b", when = "go", duration = 1 } },
    layers = { {
      name = "hurt", sync = "base", timing = timing, weight = 0.5,
      states = { a = clip("limp", 0, 8, { duration = 3, nodes = { "arm" } }) },
    } },
  })
end

scenario("a synced layer plays its own motions on another's machine", function(t)
  local world, animator, x = synced(t, false)
  animator:trigger "go"
  world:run(0.25)
  t:equal(animator:state("hurt").next, "b")
  t:near(x "arm", 0.5 * 0.75 * 2, 1e-3)
  animator:crossfade("a", 1)
  t:near(x "arm", 0.5 * 0.75 * 2, 1e-3)
end)

scenario("with timing, a synced layer stretches the cycle by its weight", function(t)
  local world, animator, x = synced(t, true)
  world:run(0.5)
  t:near(animator:state().duration, 2, 1e-9)
  t:near(x "body", 0.25, 1e-4)
end)

scenario("every layer sees a trigger on the tick that uses it", function(t)
  local function layer()
    return { default = "a", states = { a = two, b = ten },
      transitions = { { from = "a", to = "b", when = "go" } } }
  end
  local options = layer()
  options.parameters, options.layers = { go = "trigger" }, { layer() }
  local world, animator = slider.scene(t, options)
  animator:trigger "go"
  world:step()
  t:equal(animator:state(1).next .. animator:state(2).next, "bb")
  t:equal(animator:get "go", false)
end)

scenario("a mistake in a layer has the layer's place in its path", function(t)
  local function refuses(layer, message)
    t:raises(function()
      retake.controller {
        parameters = { go = "bool" }, states = { idle = two }, layers = { layer },
      }
    end, message)
  end
  refuses({ states = { a = two }, transitions = {
    { from = "a", to = "a" }, { from = "a", to = "a", when = "og" },
  } }, "layers[1].transitions[2].when: unknown parameter 'og'")
  refuses({ sync = "bsae" }, "layers[1].sync: unknown earlier layer 'bsae' (did you mean 'base'?)")
  refuses({ sync = "base", states = { idel = ten } }, "did you mean 'idle'")
end)

scenario("an override controller swaps clips in mid-play, and leaves its source alone", function(t)
  local controller = retake.controller {
    parameters = { a = { "float", 0.5 } },
    states = { move = retake.blend_1d { parameter = "a", { 0, ramp }, { 1, two } } },
  }
  local world, animator, x = slider.scene(t, controller)
  world:run(0.5)
  local limping = controller:with { clips = { ramp = clip("limp", 0, 100) } }
  animator.controller = limping
  t:near(x(), (50 + 2) / 2, 2e-3)
  animator.controller = limping:with { clips = { [two] = ten } }
  t:near(x(), (50 + 10) / 2, 2e-3)
  animator.controller = controller
  t:near(x(), (0.5 + 2) / 2, 1e-4)
  t:raises(function() controller:with { clips = { rmap = ten } } end, "did you mean 'ramp'")
end)

scenario("in another controller, names that match and added layers carry on", function(t)
  local world, animator, x =
    slider.scene(t, { parameters = { a = "float", gone = "int" }, states = { move = ramp } })
  animator:set("a", 3)
  animator:add_layer { name = "top", mask = "arm" }
  animator:play(ten, { layer = "top" })
  world:run(0.5)
  animator.controller = retake.controller {
    parameters = { a = "float" }, default = "idle", states = { idle = two, move = ramp },
    layers = { { name = "middle" } },
  }
  t:near(animator:state().time, 0.5, 1e-9)
  t:equal(animator:get "a", 3)
  t:raises(function() animator:get "gone" end, "unknown parameter")
  t:equal(table.concat(animator.layers, " "), "base middle top")
  t:near(x "arm", 10, 1e-4)

  local hash, wag = world:hash(), clip("wag", 0, 1, { nodes = { "tail" } })
  t:raises(function() animator.controller = retake.controller { states = { wag = wag } } end, "wag")
  t:equal(world:hash(), hash)
  animator.controller = retake.controller { states = { other = two } }
  t:equal(animator:state().name, "other")
end)

scenario("queued motions play in turn from each one's end, until play clears them", function(t)
  for _, tick_rate in ipairs { 1, 60 } do
    local world, animator, x = slider.scene(t, nil, { tick_rate = tick_rate })
    animator:queue(clip("short", 0, 0, { duration = 0.5, loop = false }))
    animator:queue(clip("loop", 5, 5, { duration = 1.25 }))
    animator:queue(ramp, 0.5)
    animator:queue(ten)
    world:run(2)
    t:near(x(), (5 + 0.25) / 2, 1e-4)
    animator:play(ramp)
    world:run(2)
    t:equal(animator:state().name, "ramp")
  end
end)

scenario("a socket follows its node, and carries its children", function(t)
  local world, animator = slider.scene(t)
  local hero = animator.entity
  local socket = hero:socket "body"
  local sword = world:spawn { parent = socket, position = { 0, 1, 0 } }
  t:equal(hero:socket "body", socket)
  hero.position = { 0, 0, 3 }
  animator:play(ramp, { time = 0.25 })
  t:near(sword.world_position, retake.vec3(0.25, 1, 3), 1e-4)
  world:run(0.5)
  t:near(sword.world_position, retake.vec3(0.75, 1, 3), 1e-4)
  t:raises(function() hero:socket "hnad" end, "did you mean 'hand'")
  hero:destroy()
  t:equal(sword.alive, false)
end)

scenario("a pose callback runs once a tick, and its edits rewind without it", function(t)
  local world, animator, x = slider.scene(t)
  local recorder, calls = world:recorder(), 0
  animator.entity.position = { 100, 0, 0 }
  animator:play(clip("reach", 0, 1, { nodes = { "arm" } }))
  local connection = animator:on("pose", function(pose)
    calls = calls + 1
    pose:set_local_node("arm", { position = pose:local_node "arm" * 10, rotation = { yaw = 90 } })
    pose:set_node("hand", { position = { -1, 0, 0 } })
    pose:set_world_node("body", { position = { 7, 0, 0 } })
  end)
  world:run(0.5)
  t:near(x "arm", 105, 1e-3)
  t:near(x "hand", 99, 1e-3)
  t:near(x "body", 7, 1e-3)
  recorder:seek { tick = 15 }
  t:near(x "arm", 102.5, 1e-3)
  t:equal(calls, 30)
  connection:disconnect()
  world:step(15)
  t:near(x "arm", 100.5, 1e-3)
end)

scenario("morph weights blend, and can be edited", function(t)
  local world = t:world()
  local model = retake.model { nodes = { { name = "face", morph_weights = { 0, 0 } } } }
  local head = world:spawn { model = model }
  local animator = world:animator { entity = head }
  animator:crossfade(retake.clip { tracks = {
    { node = "face", property = "morph_weights", keys = { { 0, { 1, 0.5 } } } },
  } }, 1)
  animator:on("pose", function(pose) pose:set_morph_weights("face", { 0.9 }) end)
  world:run(0.5)
  t:near(head:morph_weights "face"[1], 0.9)
  t:near(head:morph_weights "face"[2], 0.25)
end)

scenario("an additive clip's nodes and properties are measured from its reference", function(t)
  local function glow(from, to)
    return retake.clip { tracks = {
      { property = "intensity", keys = { { 0, from }, { 1, to } } },
      { node = "body", property = "position",
        keys = { { 0, { from, 0, 0 } }, { 1, { to, 0, 0 } } } },
    } }
  end
  local world = t:world()
  local lamp = world:spawn { model = slider.model, properties = { intensity = 0.0 } }
  local animator = world:animator { entity = lamp }
  animator:play(glow(10, 10))
  local layer = animator:add_layer { mode = "additive" }
  animator:play(glow(3, 5):with { additive = { clip = glow(1, 1) } }, { layer = layer })
  world:run(0.5)
  t:near(lamp.intensity, 10 + 4 - 1, 1e-4)
  t:near(lamp:node "body".x, 10 + 4 - 1, 1e-4)
end)
