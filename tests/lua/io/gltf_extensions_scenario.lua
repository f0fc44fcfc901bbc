local command = require "tests.support.command"
local retake = require "retake"
local scenario = require "retake.scenario"
local shared_file = require "tests.support.shared_file"

local function load(t, name, options)
  return retake.load_model(shared_file(t, name), options)
end

local function export(world, seconds)
  local folder <close> = command.folder()
  local path = folder:write("scene.glb", "")
  world:export(path, { seconds = seconds })
  return retake.load_model(path)
end

scenario("an empty default scene has its nodes and no mesh", function(t)
  local model = load(t, "gltf/emptyscene.gltf")
  t:equal({ #model.nodes, #model.meshes }, { 1, 0 })
end)

scenario("a hidden node is not drawn or exported, until a script shows it", function(t)
  for _, name in ipairs { "gltf/hidden.gltf", "gltf/hidden_req.gltf" } do
    local model, world = load(t, name), t:world()
    local entity = world:spawn { model = model }
    t:equal({ model.nodes[1].visible, model:sample():visible "tri", entity:mesh_visible(1) },
      { false, false, false })
    t:equal(#export(world, 0.1).meshes, 0)
    local show = { node = "tri", property = "morph_weights", keys = { { 0, { 1 } } } }
    world:animator { entity = entity }:play(retake.clip { tracks = { show } })
    world:step()
    t:equal(entity:mesh_visible(1), true)
  end
end)

scenario("alpha modes survive an export", function(t)
  for name, mode in pairs { mask = "mask", opaque_alpha0 = "opaque" } do
    local model, world = load(t, "gltf/" .. name .. ".gltf"), t:world()
    world:spawn { model = model }
    t:equal({ model.meshes[1].alpha_mode, export(world, 0.1).meshes[1].alpha_mode }, { mode, mode })
  end
end)

scenario("a pointer moves a node", function(t)
  local model = load(t, "gltf/ptr.gltf")
  t:equal(model.warnings, {})
  local from, to = model:sample("a", 0):node "tri", model:sample("a", 1):node "tri"
  assert(from:distance(to) > 0.5)
end)

scenario("a newer vertex codec loads whole, or is refused with the version needed", function(t)
  local loaded, model = pcall(retake.load_model, shared_file(t, "gltf/fox_khr_meshopt.glb"))
  if loaded then
    t:equal({ #model.meshes[1].positions, #model.clips }, { 3 * 434, 3 })
  else
    command.expect(model, "needs meshoptimizer 0.23 or later")
  end
end)

-- The brain zooms from 60 to 30 degrees in a second, while its far plane goes from 100 m to 200 m.
local function exported_zoom(t, options)
  local world = t:world()
  world:brain { name = "eye" }
  local vcam = world:vcam { lens = { fov = 60, far = 100 } }
  world:on("tick", function()
    vcam.lens = { fov = 60 - 30 * world.time, far = 100 + 100 * world.time }
  end)
  local folder <close> = command.folder()
  local path, seen = folder:write("zoom.glb", ""), {}
  world:export(path, { step = function()
    if #seen == 60 then return nil end
    world:step()
    seen[#seen + 1] = { fov = vcam.lens.fov, far = vcam.lens.far }
    return world.time
  end })
  return retake.load_model(path, options), seen
end

scenario("our own export keeps its zoom, in a pose and in a vcam, across a rewind", function(t)
  local model, seen = exported_zoom(t, { scale = 2 })
  t:equal(model.warnings, {})
  local lens = model:sample("take", 0.5):cameras()[1]
  t:near({ lens.fov, lens.far }, { seen[30].fov, 2 * seen[30].far }, 1e-3)

  local world = t:world()
  local brain = world:brain()
  local entity = world:spawn { model = model, parent = world:spawn { position = { 1, 2, 3 } } }
  world:animator { entity = entity }:play(model.clips.take)
  entity:vcam "eye"
  for _ = 1, 15 do world:step() end
  local snapshot = world:snapshot()
  for _ = 1, 2 do
    t:near(brain.output.fov, seen[15].fov, 1e-3)
    for _ = 1, 30 do world:step() end
    t:near({ brain.output.fov, brain.output.far / 2 }, { seen[45].fov, seen[45].far }, 1e-3)
    snapshot:restore()
  end
end)

-- In its first second, the clip takes the view from 1 radian to 0.5, and then hides the lamp.
local function zooming(t, options)
  local model, world = retake.load_model "models/zoom.gltf", t:world(options)
  local entity = world:spawn { name = "rig", model = model }
  entity:vcam "eye"
  return world, entity, model.clips.zoom, world:brain()
end

scenario("a file's lens is interpolated between ticks", function(t)
  local world, entity, clip, brain = zooming(t, { tick_rate = 10, interpolate = true })
  world:animator { entity = entity }:play(clip)
  world:update(0.325)
  local before = brain.output.fov
  world:update(0.05)
  t:near(brain.output.fov - before, math.deg(-0.5 * 0.05), 1e-3)
end)

scenario("a sequence plays a file's lens and visibility", function(t)
  local world, entity, clip, brain = zooming(t)
  local track = retake.track.animation { target = "rig", { clip = clip } }
  world:sequencer { sequence = retake.sequence { tracks = { track } } }:play()
  for _ = 1, 30 do world:step() end
  t:near(brain.output.fov, math.deg(0.75), 1e-3)
  t:equal(entity:morph_weights "lamp", { 1 })
  for _ = 1, 60 do world:step() end
  t:near(brain.output.fov, math.deg(0.625), 1e-3)
  t:equal(entity:morph_weights "lamp", { 0 })
end)

scenario("a model built in Lua can hide nodes, as a copy of a file's nodes does", function(t)
  local source = retake.load_model "models/zoom.gltf"
  local copy = retake.model { nodes = source.nodes, clips = { source.clips.zoom } }
  t:equal({ copy:sample(1, 0):visible "lamp", copy:sample(1, 1):visible "lamp" }, { true, false })
  local model = retake.model { nodes = { { name = "a", morph_weights = { 1 }, visible = false } } }
  t:equal({ model:sample():visible "a", model.nodes[1].morph_weights }, { false, { 1, 0 } })
end)

scenario("a curve from Blender is a rail", function(t)
  local model = load(t, "faults/hall.glb")
  local rail = model.splines.Rail
  t:equal({ #model.splines, model.splines[1] == rail }, { 1, true })
  t:near(rail:at(0.3).y, 2.5, 1e-5)
  t:near(load(t, "faults/hall.glb", { scale = 2 }):spline("Rail").length, 2 * rail.length, 1e-4)
  local level = t:world():spawn { model = model, position = { 0, 10, 0 } }
  t:near(model:spline("Rail", level):at(0.3), rail:at(0.3) + retake.vec3(0, 10, 0), 1e-4)
  command.expect(select(2, pcall(model.spline, model, "Rial")), "'Rail'")
end)
