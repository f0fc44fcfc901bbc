-- What FBX means, on files that are small enough to work out by hand.
local command = require "tests.support.command"
local fbx = require "tests.support.fbx_text"
local from_text = require "tests.support.model_from_text"
local retake = require "retake"
local scenario = require "retake.scenario"

local STEP, STEP_NEXT, CUBIC = 0x2, 0x102, 0x408
local MOVE, TURN, SCALE = "Lcl Translation", "Lcl Rotation", "Lcl Scaling"

local function load(t, file)
  return from_text(t, "a.fbx", file:text())
end

local function triangle(file, node, points)
  return file:add("Geometry/Mesh", "", node, nil,
    file.array("Vertices", { 0, 0, 0, 1, 0, 0, 0, 1, 0 })
    .. file.array("PolygonVertexIndex", points or { 0, 1, -3 }))
end

local function check_x(t, keys, expected, span)
  local file = fbx { span = span }
  file:animate(file:layer(), file:add("Model", "a", 0), MOVE, keys)
  local model = load(t, file)
  for time, x in pairs(expected) do
    t:near(model:sample(1, time):node("a").x, x, 1e-3, ("at %s s"):format(time))
  end
end

scenario("a node that turns about a pivot moves on an arc", function(t)
  local file = fbx()
  local node = file:add("Model", "a", 0, { RotationPivot = { 1, 0, 0 } })
  file:animate(file:layer(), node, TURN, { axis = "Z", times = { 0, 1 }, values = { 0, 360 } })
  local model = load(t, file)
  for _, degrees in ipairs { 0, 50, 90, 200 } do
    local angle = math.rad(degrees)
    t:near((model:sample(1, degrees / 360):node "a"),
      { 1 - math.cos(angle), -math.sin(angle), 0 }, 2e-3)
  end
end)

scenario("the rotation order says which axis turns first", function(t)
  for order, expected in pairs { [0] = { 0, 0, 1 }, [5] = { -1, 0, 0 } } do
    local file = fbx()
    local parent = file:add("Model", "a", 0, { RotationOrder = order, [TURN] = { 90, 0, 90 } })
    file:add("Model", "b", parent, { [MOVE] = { 0, 1, 0 } })
    t:near((load(t, file):sample():node "b"), expected, 1e-6)
  end
end)

scenario("segment scale compensation keeps a turned child's shape as its parent grows", function(t)
  for _, stretches in ipairs { false, true } do
    local file = fbx()
    local parent = file:add("Model", "a", 0, { [SCALE] = { 2, 2, 2 } })
    file:add("Model", "b", parent, { InheritType = 2, [MOVE] = { 1, 0, 0 }, [TURN] = { 0, 0, 45 } })
    file:animate(file:layer(), parent, SCALE,
      { times = { 0, 1 }, values = { 2, stretches and 4 or 2 } })
    local model, half = load(t, file), math.sqrt(0.5)
    local x = stretches and 3 or 2
    local expected = { half, half, 0, 0, -half, half, 0, 0, 0, 0, 1, 0, x, 0, 0, 1 }
    for i, number in ipairs(model:sample(1, 0.5):matrix "b") do
      t:near(number, expected[i], 1e-3)
    end
    t:equal(model.nodes[model.nodes[2].parent].name, stretches and "a.unscaled" or "a")
  end
end)

scenario("a cubic curve is followed between frames too", function(t)
  local function hermite(s) return 3 * s ^ 2 - 2 * s ^ 3 + 2 * (s - 2 * s ^ 2 + s ^ 3) end
  check_x(t, { flags = CUBIC, slopes = { 2, 0 }, times = { 0, 1 }, values = { 0, 1 } },
    { [0.02] = hermite(0.02), [0.25] = hermite(0.25), [0.77] = hermite(0.77) })
end)

scenario("tangents that were set by hand count, however close the keys are", function(t)
  local keys = { flags = CUBIC, times = {}, values = {} }
  for i = 0, 9 do
    keys.times[i + 1], keys.values[i + 1] = i / 16, i % 2
  end
  -- Flat tangents make a smoothstep, and 1/72 s is two ninths of the first segment.
  check_x(t, keys, { [1 / 72] = 3 * (2 / 9) ^ 2 - 2 * (2 / 9) ^ 3 })
end)

scenario("a stepped curve jumps at its keys, or right after them", function(t)
  check_x(t, { flags = STEP, times = { 0, 1, 2 }, values = { 0, 5, 7 } },
    { [0.999] = 0, [1] = 5, [1.999] = 5, [2] = 7 })
  check_x(t, { flags = STEP_NEXT, times = { 0, 1, 2 }, values = { 0, 5, 7 } },
    { [0] = 0, [0.001] = 5, [1] = 5, [1.001] = 7 })
end)

scenario("a curve goes on past its keys as the file says, to the end of its take", function(t)
  for letter, x in pairs { C = 1, K = 1.25, R = 0.25, M = 0.75, A = 1.25 } do
    check_x(t, { times = { 1, 2 }, values = { 0, 1 },
      more = ("Post-Extrapolation: { Type: %s }\n"):format(letter) }, { [1.25] = x }, { 1, 4 })
  end
end)

scenario("a layer adds to or mixes with those under it, unless it is muted", function(t)
  local cases = { [4] = { BlendMode = 0 }, [3.5] = { BlendMode = 2 }, [2] = { Mute = 1 } }
  for x, options in pairs(cases) do
    local file = fbx()
    local node = file:add("Model", "a", 0)
    options.Weight = 25
    file:animate(file:layer(), node, MOVE, { times = { 0 }, values = { 2 } })
    file:animate(file:layer(options), node, MOVE, { times = { 0 }, values = { 8 } })
    t:near((load(t, file):sample(1, 0):node "a"), { x, 0, 0 }, 1e-5)
  end
end)

scenario("of two nodes of one name, a curve moves only its own", function(t)
  local file = fbx()
  file:add("Model", "a", 0)
  file:animate(file:layer(), file:add("Model", "a", 0), MOVE, { times = { 0 }, values = { 3 } })
  local pose = load(t, file):sample(1, 0)
  t:equal({ pose:node(1).x, pose:node(2).x }, { 0, 3 })
end)

scenario("a geometric transform moves one node's mesh, and not the node or its twin", function(t)
  local file = fbx()
  local moved = file:add("Model", "a", 0, { GeometricTranslation = { 0, 0, 5 } })
  file:connect(triangle(file, moved), file:add("Model", "b", 0))
  local model = load(t, file)
  t:equal(model.meshes[1].positions, { 0, 0, 5, 1, 0, 5, 0, 1, 5 })
  t:equal(model.meshes[2].positions, { 0, 0, 0, 1, 0, 0, 0, 1, 0 })
  t:equal(model.nodes[1].position, retake.vec3(0, 0, 0))
end)

scenario("a vertex that has no weight follows its mesh's node", function(t)
  local file = fbx()
  local skin = file:add("Deformer/Skin", "", triangle(file, file:add("Model", "body", 0)))
  local cluster = file:add("Deformer/Cluster", "", skin, nil,
    file.array("Indexes", { 1 }) .. file.array("Weights", { 0.5 }))
  file:connect(file:add("Model", "bone", 0), cluster)
  local model, followed = load(t, file), {}
  for i = 1, 3 do
    followed[i] = model.nodes[model.skins[1].joints[model.meshes[1].joints[4 * i - 3]]].name
    t:equal(model.meshes[1].weights[4 * i - 3], 1)
  end
  t:equal(followed, { "body", "bone", "body" })
end)

scenario("a blend shape passes through its in-between shape", function(t)
  local file = fbx()
  local deformer = file:add("Deformer/BlendShape", "", triangle(file, file:add("Model", "face", 0)))
  local channel = file:add("Deformer/BlendShapeChannel", "smile", deformer, { DeformPercent = 10 },
    file.array("FullWeights", { 20, 100 }))
  file:add("Geometry/Shape", "", channel)
  file:add("Geometry/Shape", "", channel)
  file:animate(file:layer(), channel, "DeformPercent", { times = { 0, 1 }, values = { 0, 100 } })
  local model = load(t, file)
  t:equal(model.nodes[1].morph_weights, { 0.5, 0 })
  t:near(model:sample(1, 0.8):morph_weights("face")[1], 0.25, 1e-4)
  t:near(model:sample(1, 0.8):morph_weights("face")[2], 0.75, 1e-4)
end)

scenario("a camera's angle comes from its focal length and its film gate", function(t)
  for fit, inches in pairs { [1] = 1, [2] = 0.75 } do
    local file = fbx()
    file:add("NodeAttribute/Camera", "", file:add("Model", "eye", 0), {
      ApertureMode = 3, GateFit = fit,
      FocalLength = 25.4, FilmWidth = 1.5, FilmHeight = 1, AspectWidth = 200, AspectHeight = 100 })
    t:near(load(t, file).cameras[1].fov, math.deg(2 * math.atan(inches / 2)), 1e-4)
  end
end)

scenario("what is left out is a warning", function(t)
  local file = fbx()
  local node = file:add("Model", "a", 0)
  file:add("Geometry/NurbsSurface", "", node)
  file:add("Constraint", "")
  file:animate(file:layer(), node, "Visibility", { times = { 0, 1 }, values = { 1, 0 } })
  local warnings = load(t, file).warnings
  for i, part in ipairs { "NURBS", "constraints", "'Visibility'" } do
    command.expect(warnings[i], part)
  end
end)

scenario("a bad file is refused with its cause", function(t)
  t:raises(function() load(t, fbx { version = 6100 }) end, "FBX 6.1 is too old: export it again")
  local file = fbx()
  triangle(file, file:add("Model", "a", 0), { 0, 1, -8 })
  t:raises(function() load(t, file) end, "a face names point 7, but there are only 3")
  file = fbx()
  file:connect(1, file:add("Model", "b", file:add("Model", "a", 0)))
  t:raises(function() load(t, file) end, "node 'a' is its own ancestor")
  file = fbx()
  file:animate(file:layer(), file:add("Model", "a", 0), MOVE,
    { times = { 1, 0 }, values = { 0, 1 } })
  t:raises(function() load(t, file) end, "key 2 of a curve is out of order")
  t:raises(function() from_text(t, "a.fbx", "; FBX 7.4.0\n" .. ("A: {"):rep(513)) end,
    "line 2: nesting is past the limit of 512 deep")
end)

scenario("instances that double at every level stop at the limit on nodes", function(t)
  local file = fbx()
  local parent = 0
  for _ = 1, 40 do
    local child = file:add("Model", "a", parent)
    file:connect(child, parent)
    parent = child
  end
  t:raises(function() load(t, file) end, "limit of 65535 joints")
end)

scenario("a shape that is linked again and again stops at the limit on work", function(t)
  for _, body in ipairs { "Indexes: *1 { a: 0" .. (" "):rep(50000) .. "}", ("A: 1 "):rep(10000) } do
    local file = fbx()
    local deformer = file:add("Deformer/BlendShape", "", triangle(file, file:add("Model", "a", 0)))
    local channel = file:add("Deformer/BlendShapeChannel", "", deformer)
    local shape = file:add("Geometry/Shape", "", channel, nil, body)
    for _ = 1, 1000 do
      file:connect(shape, channel)
    end
    t:raises(function() load(t, file) end, "repeat past the limit")
  end
end)

scenario("instances of a material with a huge name stop at the limit on work", function(t)
  local file = fbx()
  local node = file:add("Model", "a", 0)
  file:connect(file:add("Material", ("x"):rep(100000)), node)
  triangle(file, node)
  for _ = 1, 1000 do
    file:connect(node, 0)
  end
  t:raises(function() load(t, file) end, "repeat past the limit")
end)

scenario("materials that share a texture with a huge path stop at the limit on work", function(t)
  local file = fbx()
  local texture = file:add("Texture", "", nil, nil, ('FileName: "%s"'):format(("x"):rep(100000)))
  for _ = 1, 300 do
    file:connect(texture, file:add("Material", ""), "DiffuseColor")
  end
  t:raises(function() load(t, file) end, "repeat past the limit")
end)
