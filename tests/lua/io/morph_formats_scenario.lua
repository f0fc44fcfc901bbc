-- Morph animation in FBX, COLLADA and Draco files, laid out as exporters write it.
local command = require "tests.support.command"
local from_text = require "tests.support.model_from_text"
local load_model = require "tests.support.load_model"
local scenario = require "retake.scenario"

local function expect_weights(t, model, expected)
  for time, weights in pairs(expected) do
    local found = model:sample(1, time):morph_weights "face"
    t:equal(#found, #weights)
    for i, weight in ipairs(weights) do
      t:near(found[i], weight, 1e-4, ("target %d at %s s"):format(i, time))
    end
  end
end

local FBX = [[
; FBX 7.4.0 project file
FBXHeaderExtension: {
  FBXVersion: 7400
}
GlobalSettings: {
  Properties70: {
    P: "UnitScaleFactor", "double", "Number", "",1
    P: "TimeMode", "enum", "", "",6
  }
}
Objects: {
  Model: 1, "Model::face", "Mesh" {
    Version: 232
  }
  Geometry: 2, "Geometry::skin", "Mesh" {
    Vertices: *9 {
      a: 0,0,0,100,0,0,0,100,0
    }
    PolygonVertexIndex: *3 {
      a: 0,1,-3
    }
  }
  Deformer: 3, "Deformer::shapes", "BlendShape" {
    Version: 100
  }
  AnimationStack: 4, "AnimStack::talk", "" {
    Properties70: {
$span
    }
  }
  AnimationLayer: 5, "AnimLayer::base", "" {
    Version: 100
  }
$objects}
Connections: {
  C: "OO",1,0
  C: "OO",2,1
  C: "OO",3,2
  C: "OO",5,4
$connections}
]]

-- Ids are the target's number and then a digit.
local FBX_TARGET = { [[
  Geometry: #1, "Geometry::$name", "Shape" {
    Indexes: *1 {
      a: 0
    }
    Vertices: *3 {
      a: 0,0,#00
    }
    Normals: *3 {
      a: 0,0,0
    }
  }
  Deformer: #2, "SubDeformer::$name", "BlendShapeChannel" {
    DeformPercent: 0
    FullWeights: *1 {
      a: 100
    }
  }
]], [[
  C: "OO",#2,3
  C: "OO",#1,#2
]] }

local FBX_CURVE = { [[
  AnimationCurveNode: #3, "AnimCurveNode::DeformPercent", "" {
    Properties70: {
      P: "d|DeformPercent", "Number", "", "A",0
    }
  }
  AnimationCurve: #4, "AnimCurve::", "" {
    KeyTime: *2 {
      a: $times
    }
    KeyValueFloat: *2 {
      a: $values
    }
  }
]], [[
  C: "OO",#3,5
  C: "OP",#3,#2, "DeformPercent"
  C: "OP",#4,#3, "d|DeformPercent"
]] }

-- A further shape of the first target, for half of its weight.
local FBX_IN_BETWEEN = { [[
  Geometry: 15, "Geometry::half", "Shape" {
    Indexes: *1 {
      a: 0
    }
    Vertices: *3 {
      a: 0,0,30
    }
    Normals: *3 {
      a: 0,0,0
    }
  }
]], [[
  C: "OO",15,12
]] }

local FBX_SECOND = 46186158000

local FBX_SPAN = [[
      P: "LocalStart", "KTime", "Time", "",%d
      P: "LocalStop", "KTime", "Time", "",%d]]

--- Each target is a name, and perhaps two keys as { time, weight }.
local function fbx(targets)
  local parts = { objects = "", connections = "", span = "" }
  if targets.start then
    parts.span = FBX_SPAN:format(targets.start * FBX_SECOND, targets.stop * FBX_SECOND)
  end
  if targets.in_between then
    parts.objects, parts.connections = table.unpack(FBX_IN_BETWEEN)
  end
  for number, target in ipairs(targets) do
    local words, first, last = { name = target[1] }, target[2], target[3]
    if first then
      words.times = ("%d,%d"):format(first[1] * FBX_SECOND, last[1] * FBX_SECOND)
      words.values = ("%g,%g"):format(first[2] * 100, last[2] * 100)
    end
    for _, template in ipairs { FBX_TARGET, first and FBX_CURVE } do
      for i, part in ipairs { "objects", "connections" } do
        parts[part] = parts[part] .. template[i]:gsub("#", number):gsub("%$(%a+)", words)
      end
    end
  end
  return (FBX:gsub("%$(%a+)", parts))
end

scenario("FBX's morph targets have their names, and offsets in metres", function(t)
  local model = from_text(t, "a.fbx", fbx { { "smile" }, { "blink" } })
  for i, name in ipairs { "smile", "blink" } do
    local target = model.meshes[1].morph_targets[i]
    t:equal(target.name, name)
    t:near({ table.unpack(target.positions, 1, 6) }, { 0, 0, i, 0, 0, 0 }, 1e-6)
  end
end)

scenario("each of its weights follows its own keys, whether or not the take has a span", function(t)
  for _, start in ipairs { 1, false } do
    local model = from_text(t, "a.fbx", fbx {
      start = start, stop = 3,
      { "smile", { 1, 0 }, { 3, 1 } }, { "frown" }, { "blink", { 1.5, 0.8 }, { 2.5, 0.2 } },
    })
    t:near(model.clips.talk.duration, 2)
    expect_weights(t, model, {
      [0] = { 0, 0, 0.8 }, [0.5] = { 0.25, 0, 0.8 }, [1] = { 0.5, 0, 0.5 }, [2] = { 1, 0, 0.2 },
    })
  end
end)

scenario("its in-between shapes do not take the keys of the targets after them", function(t)
  local model = from_text(t, "a.fbx", fbx {
    in_between = true, start = 0, stop = 1,
    { "smile", { 0, 0 }, { 1, 1 } }, { "blink", { 0, 0 }, { 1, 0.5 } },
  })
  t:near(model.meshes[1].morph_targets[2].positions[3], 1, 1e-6)
  expect_weights(t, model, { [1] = { 0, 1, 0.5 } })
end)

local COLLADA = [[
<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<library_geometries>$skin$smile</library_geometries>
<library_controllers><controller id="face-morph" name="face-morph">
  <morph source="#skin-mesh" method="NORMALIZED">
    <source id="face-targets">
      <IDREF_array id="face-targets-array" count="1">smile-mesh</IDREF_array>
      <technique_common><accessor source="#face-targets-array" count="1" stride="1">
        <param name="IDREF" type="IDREF"/></accessor></technique_common></source>
    <source id="face-weights">
      <float_array id="face-weights-array" count="1">0</float_array>
      <technique_common><accessor source="#face-weights-array" count="1" stride="1">
        <param name="MORPH_WEIGHT" type="float"/></accessor></technique_common></source>
    <targets><input semantic="MORPH_TARGET" source="#face-targets"/>
      <input semantic="MORPH_WEIGHT" source="#face-weights"/></targets>
  </morph></controller></library_controllers>
<library_animations>$weight$slide</library_animations>
<library_visual_scenes><visual_scene id="s"><node id="face" name="face">
  <translate sid="location">0 0 0</translate>$instance</node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#s"/></scene>
</COLLADA>]]

local COLLADA_MESH = [[
<geometry id="$name-mesh" name="$name"><mesh>
  <source id="$name-points">
    <float_array id="$name-array" count="9">0 0 $z 1 0 0 0 1 0</float_array>
    <technique_common><accessor source="#$name-array" count="3" stride="3">
      <param name="X" type="float"/><param name="Y" type="float"/><param name="Z" type="float"/>
    </accessor></technique_common></source>
  <vertices id="$name-vertices"><input semantic="POSITION" source="#$name-points"/></vertices>
  <triangles count="1"><input semantic="VERTEX" source="#$name-vertices" offset="0"/>
    <p>0 1 2</p></triangles></mesh></geometry>]]

local COLLADA_CURVE = [[
<animation id="$name-curve">
  <source id="$name-in"><float_array id="$name-times" count="2">0 2</float_array>
    <technique_common><accessor source="#$name-times" count="2" stride="1">
      <param name="TIME" type="float"/></accessor></technique_common></source>
  <source id="$name-out"><float_array id="$name-values" count="2">0 1</float_array>
    <technique_common><accessor source="#$name-values" count="2" stride="1">
      <param name="X" type="float"/></accessor></technique_common></source>
  <sampler id="$name-sampler"><input semantic="INPUT" source="#$name-in"/>
    <input semantic="OUTPUT" source="#$name-out"/></sampler>
  <channel source="#$name-sampler" target="$target"/></animation>]]

local function filled(template, words)
  return (template:gsub("%$(%a+)", words))
end

scenario("COLLADA's morphs are left out with a warning, and the rest loads", function(t)
  for _, instance in ipairs {
    '<instance_geometry url="#skin-mesh"/>', "<instance_controller url='#face-morph'/>",
  } do
    local model = from_text(t, "a.dae", filled(COLLADA, {
      instance = instance,
      skin = filled(COLLADA_MESH, { name = "skin", z = 0 }),
      smile = filled(COLLADA_MESH, { name = "smile", z = 1 }),
      weight = filled(COLLADA_CURVE, { name = "weight", target = "face-weights(0)" }),
      slide = filled(COLLADA_CURVE, { name = "slide", target = "face/location.X" }),
    }))
    t:equal(model.warnings, { "morph 'face-morph': left out, as COLLADA's are not supported" })
    t:equal(model.meshes[1].positions, { 0, 0, 0, 1, 0, 0, 0, 1, 0 })
    t:near(model:sample(1, 0.5):node "face", { 0.25, 0, 0 }, 1e-4)
  end
end)

-- Draco's accessors have no views. The first buffer view stands for the compressed mesh.
local DRACO = [[{
  "asset": { "version": "2.0" },
  "extensionsUsed": ["KHR_draco_mesh_compression"],
  "extensionsRequired": ["KHR_draco_mesh_compression"],
  "nodes": [{ "name": "face", "mesh": 0, "skin": 0 }, { "name": "jaw" }],
  "skins": [{ "joints": [1] }],
  "meshes": [{ "primitives": [{
    "attributes": { "POSITION": 0 }, "targets": [{ "POSITION": 0 }],
    "extensions": { "KHR_draco_mesh_compression": { "bufferView": 0, "attributes": {} } }
  }] }],
  "animations": [{
    "samplers": [{ "input": 1, "output": 2 }, { "input": 1, "output": 3 }],
    "channels": [{ "sampler": 0, "target": { "node": 0, "path": "weights" } },
                 { "sampler": 1, "target": { "node": 1, "path": "translation" } }]
  }],
  "accessors": [
    { "componentType": 5126, "count": 3, "type": "VEC3" },
    { "bufferView": 1, "componentType": 5126, "count": 2, "type": "SCALAR" },
    { "bufferView": 1, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "SCALAR" },
    { "bufferView": 1, "byteOffset": 16, "componentType": 5126, "count": 2, "type": "VEC3" }
  ],
  "bufferViews": [{ "buffer": 0, "byteLength": 8 },
                  { "buffer": 0, "byteOffset": 8, "byteLength": 40 }],
  "buffers": [{ "uri": "a.bin", "byteLength": 48 }]
}]]

scenario("a Draco file's clips move its joints and morph weights", function(t)
  local folder <close> = command.folder()
  folder:write("a.bin", string.pack("<c8 ff ff ffffff", "DRACO", 0, 2, 0, 1, 0, 0, 0, 0, 8, 0))
  local model = load_model(t, folder:write("a.gltf", DRACO))
  t:equal({ #model.meshes, #model.skins }, { 0, 1 })
  command.expect(model.warnings[1], "Draco")
  t:near(model:sample(1, 0.5):node "jaw", { 0, 2, 0 }, 1e-3)
  expect_weights(t, model, { [0.5] = { 0.25 } })
end)
