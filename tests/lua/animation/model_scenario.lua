local retake = require "retake"
local scenario = require "retake.scenario"

local X, Y, Z = {1, 0, 0}, {0, 1, 0}, {0, 0, 1}
local turn = retake.quat.axis_angle

local function clip_of(...)
  return retake.clip { tracks = {...} }
end

local function slide(node)
  return { node = node, property = "position", keys = { {0, {0, 0, 0}}, {1, {4, 0, 0}} } }
end

scenario("of two nodes with one name, or none, only the one named moves", function(t)
  local model = retake.model { nodes = { { name = "twin" }, { name = "twin" }, {}, {} } }
  local second = slide "twin"
  second.occurrence = 2
  local pose = model:sample(clip_of(second, slide "node_3"), 0.5)
  for node, x in ipairs {0, 2, 0, 2} do
    t:near(pose:node(node), {x, 0, 0})
  end
end)

scenario("a plain parent turns the joint below it, wherever it is listed", function(t)
  local model = retake.model { nodes = {
    { name = "joint", parent = "up", position = Z }, { name = "up", rotation = turn(X, -90) },
  } }
  t:near(model:sample():node "joint", Y)
  t:equal(model.nodes[1].parent, 2)
  t:equal(model.nodes[2].parent, nil)
end)

scenario("a joint with only its rotation keyed stays in place, also in a blend", function(t)
  local model = retake.model { nodes = { { name = "joint", position = {0, 0.4, 0} }, {} } }
  local spin = clip_of { node = "joint", property = "rotation", keys = {
    {0, turn(Y, 0)}, {1, turn(Y, 120)},
  } }
  t:near(model:sample(spin, 0.5):node "joint", {0, 0.4, 0})
  local blend = model:blend { {spin, 1, 0.5}, { clip = clip_of(slide "node_1"), weight = 0.5 } }
  local position, rotation = blend:node(1)
  t:near(position, {0, 0.4, 0})
  t:near(rotation, turn(Y, 60), 0.01)
end)

scenario("linear position and stepped scale each keep their mode, in either order", function(t)
  local model = retake.model { nodes = { { name = "box" } } }
  local grow = { node = "box", property = "scale", interpolation = "step", keys = {
    {0, 1}, {1, 3},
  } }
  for _, clip in ipairs { clip_of(slide "box", grow), clip_of(grow, slide "box") } do
    local position, _, scale = model:sample(clip, 0.75):node "box"
    t:near(position, {3, 0, 0})
    t:near(scale, {1, 1, 1})
    t:near(select(3, model:sample(clip, 5):node "box"), {3, 3, 3})
  end
end)

scenario("a cubic quarter turn with zero tangents is 45 degrees and unit midway", function(t)
  local model = retake.model { nodes = { { name = "joint" } } }
  local clip = clip_of { node = "joint", property = "rotation", interpolation = "cubic", keys = {
    { 0, turn(Z, 0), tangent = {0, 0, 0, 0} }, { 1, turn(Z, 90), tangent = {0, 0, 0, 0} },
  } }
  local _, q = model:sample(clip, 0.5):local_node "joint"
  t:near(q, turn(Z, 45), 0.001)
  t:near(q.x ^ 2 + q.y ^ 2 + q.z ^ 2 + q.w ^ 2, 1)
end)

scenario("a joint scales its child before it turns it", function(t)
  local pose = retake.model { nodes = {
    { name = "joint", rotation = turn(Z, 90), scale = {1, 2, 1} },
    { name = "child", parent = 1, position = Y },
  } }:sample()
  t:near(pose:node "child", {-2, 0, 0})
  t:near(pose:matrix("child")[13], -2)
end)

scenario("morph weights are sampled, and rest at their defaults", function(t)
  local smile = retake.clip { name = "smile", tracks = {
    { node = "face", property = "morph_weights", keys = { {0, {0, 1}}, {2, {1, 0}} } },
  } }
  local model = retake.model {
    nodes = { { name = "face", morph_weights = {0.5, 0} } }, clips = { smile },
  }
  t:equal(table.concat(model:sample():morph_weights "face", " "), "0.5 0.0")
  t:equal(table.concat(model:sample("smile", 0.5):morph_weights "face", " "), "0.25 0.75")
  t:equal(model.clips.smile, smile)
  t:equal(model.clips[1], smile)
  t:equal(smile.duration, 2)
end)

scenario("meshes and skins come back as flat lists that build the same model", function(t)
  local model = retake.model {
    nodes = { { name = "hip", position = Y }, { name = "knee", parent = "hip", position = Z } },
    skins = { { joints = {"knee", "hip"} } },
    meshes = { {
      positions = { X, Y, retake.vec3(0, 0, 2) }, indices = {3, 2, 1}, color = {1, 0.5, 0},
      joints = { {1}, {2}, {1, 2} }, weights = { {1}, {1}, {0.25, 0.75} },
      morph_targets = { { name = "bulge", positions = { X, X, X } } },
    } },
  }
  local copy = retake.model { nodes = model.nodes, skins = model.skins, meshes = model.meshes }
  for _, each in ipairs { model, copy } do
    local mesh, skin = each.meshes[1], each.skins[1]
    t:equal(mesh.positions[9], 2)
    t:equal(table.concat(mesh.indices, " "), "3 2 1")
    t:equal(mesh.joints[10], 2)
    t:equal(mesh.weights[10], 0.75)
    t:equal(mesh.skin, 1)
    t:equal(mesh.color.g, 0.5)
    t:equal(table.concat(skin.joints, " "), "2 1")
    t:near({table.unpack(skin.inverse_bind_matrices[1], 13, 15)}, {0, -1, -1})
    t:equal(#each:sample():morph_weights "hip", 1)
  end
end)

scenario("a derived clip changes only what it is told, and keeps its payloads", function(t)
  local walk = retake.clip { name = "walk", duration = 2, tracks = {
    slide "hip", { property = "intensity", keys = { {0, 0}, {1, 1} } },
    { parameter = "noise", keys = { {0, 1} } },
  } }
  local once = walk:with { events = { {0.55, "right"}, {0.2, "left", { loud = 3 }} } }
  once = once:with { loop = false }
  collectgarbage()
  t:equal(walk.loop, true)
  t:equal(#walk.events, 0)
  t:equal(once.loop, false)
  t:equal(once.name, "walk")
  t:equal(once.duration, 2)
  t:equal(once.events[1].payload.loud, 3)
  t:equal(once.events[2].name, "right")
end)

scenario("mistakes name their place and the nearest name", function(t)
  local function refused(make, argument, words)
    t:raises(function() make(argument) end, words)
  end
  refused(retake.model, { nodes = { { name = "frame" }, { parent = "fram" } } },
    "nodes[2].parent: unknown node 'fram' (did you mean 'frame'?)")
  refused(retake.model, { nodes = { { parent = 2 }, { parent = 1 } } }, "cycle")
  refused(retake.model, { nodes = { hip = {} } }, "nodes: expected a list")
  refused(retake.model, { nodes = { {} }, meshes = { { positions = {X, Y, Z}, normals = {X} } } },
    "meshes[1].normals")
  refused(clip_of, { node = "a", property = "rotatoin", keys = {} }, "'rotation'")
  refused(clip_of, { parameter = "a", keys = { {1, 0}, {0, 0} } }, "tracks[1].keys: key 2")
  refused(clip_of, { keys = { {0, 0} } }, "tracks[1]: give a node")
  refused(retake.clip, { duration = -1 }, "duration")
  refused(retake.clip, { duration = 1, events = { {2, "late"} } }, "events[1]")

  local open = clip_of(slide "door"):with { name = "open" }
  local model = retake.model { nodes = { { name = "door" } }, clips = { open } }
  t:raises(function() model:sample():node "dor" end, "did you mean 'door'")
  t:raises(function() model:sample():node(2) end, "from 1 to 1")
  t:raises(function() model:clip "opne" end, "did you mean 'open'")
  t:raises(function() model:sample("open", 0 / 0) end, "time")
  t:raises(function() model:sample(clip_of(slide "window")) end, "matches no node")
  t:raises(function() model:blend { {"open", 0, -1} } end, "blend[1]")
end)
