local command = dofile "tests/support/command.lua"
local mannequin = require "retake.mannequin"
local retake = require "retake"
local scenario = require "retake.scenario"
local validate = dofile "tests/support/gltf_validator.lua"

local shared = os.getenv "RETAKE_SHARED_DIR" or "../shared"
local ODD_NAME = '="a,b" <%d> \\ héros\n'

local function busy_world(t)
  local world = t:world()
  local hero = world:spawn { name = "hero", model = mannequin, color = { 1, 0.5, 0.5 } }
  world:animator { entity = hero }:play(mannequin.clips[2])
  hero:on("tick", function(dt) hero.position = hero.position + retake.vec3(dt, 0, 0) end)
  local wall = world:spawn { name = "wall", shape = { box = { 4, 3, 0.5 } },
    rotation = { yaw = 30 } }
  world:spawn { name = ODD_NAME, parent = wall, position = { 0, 2, 0 }, shape = { sphere = 0.5 } }
  world:spawn { name = "not UTF-8 \xFF", shape = { capsule = { 0.4, 1.8 } }, trigger = true }
  local brain = world:brain { name = "main" }
  local vcam = world:vcam { follow = hero, lens = { fov = 40, dutch = 10 },
    body = retake.body.follow { offset = { 0, 2, 5 } } }
  world:after(0.25, function()
    local ball = world:spawn { name = "ball", shape = { sphere = 1 }, physics = {} }
    ball:after(0.25, function() ball:destroy() end)
    wall.visible = false
  end)
  world:after(0.75, function() vcam.lens.fov, wall.visible = 20, true end)
  return world, hero, brain
end

scenario("our reader gets the same poses and camera back", function(t)
  local folder <close> = command.folder()
  t:near(busy_world(t):export(folder.path .. "/a.glb", { seconds = 1 }), 1, 1e-9)
  local baked = retake.load_model(folder.path .. "/a.glb")
  t:near(baked.clips[1].duration, 1, 1e-6)
  t:near(baked.cameras[1].fov, 40, 1e-4)
  local world, hero, brain = busy_world(t)
  for tick = 1, 60 do
    world:step()
    local pose = baked:sample(baked.clips[1], tick / 60)
    for _, node in ipairs(mannequin.nodes) do
      t:near((pose:node(node.name)), (hero:node(node.name)), 3e-4)
    end
    local position, rotation = pose:node(baked.cameras[1].node)
    t:near(position, brain.output.position, 3e-4)
    t:near(rotation, brain.output.rotation, 0.01)
  end
end)

scenario("what is unborn, dead or hidden has no size, and pops in between frames", function(t)
  local folder <close> = command.folder()
  busy_world(t):export(folder.path .. "/a.glb", { seconds = 1 })
  local baked = retake.load_model(folder.path .. "/a.glb")
  for time, sizes in pairs {
    [0] = { 0, 1 }, [14.5 / 60] = { 0, 1 }, [0.25] = { 1, 0 }, [0.4] = { 1, 0 }, [0.6] = { 0, 0 },
    [1] = { 0, 1 },
  } do
    local pose = baked:sample(baked.clips[1], time)
    t:near(select(3, pose:local_node "ball").x, sizes[1], 1e-4)
    t:near(select(3, pose:local_node(ODD_NAME)).x, sizes[2], 1e-4)
  end
end)

scenario("shapes become closed meshes of their volume, facing out", function(t)
  local folder <close> = command.folder()
  for volume, shape in pairs {
    [24] = { box = { 2, 3, 4 }, center = { 1, 1, 1 } },
    [4 / 3 * math.pi] = { sphere = 1 },
    [(4 / 3 + 3) * math.pi] = { capsule = { 1, 5 } },
  } do
    local world = t:world()
    world:spawn { shape = shape }
    world:export(folder.path .. "/a.glb", { seconds = 0 })
    local mesh, sum = retake.load_model(folder.path .. "/a.glb").meshes[1], 0
    local function corner(i)
      return retake.vec3(table.unpack(mesh.positions, 3 * mesh.indices[i] - 2, 3 * mesh.indices[i]))
    end
    for i = 1, #mesh.indices, 3 do
      sum = sum + corner(i):dot(corner(i + 1):cross(corner(i + 2))) / 6
    end
    t:near(sum, volume, 0.03 * volume)
  end
end)

scenario("the Khronos validator finds no errors, in a busy world or an empty one", function(t)
  local folder <close> = command.folder()
  local flat = t:world()
  flat:brain {}
  flat:vcam { lens = { projection = "orthographic" } }
  for _, world in ipairs { (busy_world(t)), t:world(), flat } do
    world:export(folder.path .. "/a.glb", { seconds = 1 })
    validate(t, folder.path .. "/a.glb")
  end
end)

scenario("real models keep their morph weights, and are valid", function(t)
  if not io.open(shared .. "/models/fox.glb") then
    t:skip("no models in " .. shared)
  end
  local folder <close> = command.folder()
  local world, morphing = t:world(), retake.load_model(shared .. "/models/morph_stress_test.gltf")
  world:animator { entity = world:spawn { model = morphing } }:play(morphing.clips.TheWave)
  for _, name in ipairs { "fox_meshopt.glb", "cesium_man.glb", "simple_skin.gltf", "knight.glb" } do
    local model = retake.load_model(shared .. "/models/" .. name)
    world:animator { entity = world:spawn { model = model } }:play(model.clips[1])
  end
  world:export(folder.path .. "/a.glb", { seconds = 0.5 })
  local baked, node = retake.load_model(folder.path .. "/a.glb"), morphing.meshes[1].node
  local weights = baked:sample(baked.clips[1], 0.5):morph_weights(morphing.nodes[node].name)
  t:equal(#weights, 8)
  for i, weight in ipairs(morphing:sample("TheWave", 0.5):morph_weights(node)) do
    t:near(weights[i], weight, 1e-5)
  end
  validate(t, folder.path .. "/a.glb")
end)

scenario("the command replays a take, and a failed run leaves the old file", function(t)
  local folder <close> = command.folder()
  local scene = folder:write("scene.lua", [[
    local world = require("retake").world {}
    local ball = world:spawn { name = "ball" }
    if ... == "push" then world.input:set("speed", 2) end
    if ... == "fail" then world:after(0.5, function() error "broken" end) end
    ball:on("tick", function(dt)
      ball.position = { ball.position.x + dt * world.input:value "speed", 0, 0 }
    end)
    return world]])
  local take, out = folder.path .. "/a.take", folder.path .. "/a b.GLB"
  t:equal(command.run("run", scene, "--seconds", 1, "--record", take, "--", "push"), 0)
  t:equal(command.run("export", scene, "-o", out, "--input", take), 0)
  t:equal(command.run("export", scene, "-o", out, "--", "fail"), 1)
  local baked = retake.load_model(out)
  t:near(baked.clips[1].duration, 1, 1e-6)
  t:near((baked:sample(baked.clips[1], 1):node "ball"), { 2, 0, 0 }, 1e-4)
  t:equal(command.run("export", scene), 2)
  command.expect(select(2, command.run("export", scene, "-o", out .. "/no/a.glb")), "cannot write")
end)
