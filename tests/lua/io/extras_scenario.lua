-- Custom data in model files.
local command = require "tests.support.command"
local fbx = require "tests.support.fbx_text"
local from_text = require "tests.support.model_from_text"
local retake = require "retake"
local scenario = require "retake.scenario"

local function gltf(t, members)
  return from_text(t, "a.gltf", '{ "asset": { "version": "2.0" }, ' .. members .. " }")
end

scenario("glTF's extras keep their types and their nesting", function(t)
  local model = gltf(t, [[
    "scenes": [{ "nodes": [0], "extras": { "level": 3 } }],
    "nodes": [{ "mesh": 0, "extras": { "a": [1.5, "x", { "b": false }], "c": {}, "d": null } },
      { "extras": "plain" }, {}],
    "meshes": [{ "extras": { "solid": true },
      "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] }],
    "materials": [{ "extras": { "sound": "wood" } }],
    "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
    "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
    "buffers": [{ "byteLength": 36, "uri": "data:;base64,]] .. ("A"):rep(48) .. '" }]')
  t:equal(model.nodes[1].extras, { a = { 1.5, "x", { b = false } }, c = {} })
  t:equal(model.nodes[2].extras, { "plain" })
  t:equal(model.nodes[3].extras, nil)
  t:equal(model.meshes[1].extras, { solid = true })
  t:equal(model.meshes[1].material_extras, { sound = "wood" })
  t:equal(tostring(model.extras.level), "3")
end)

scenario("what nests more than 32 deep is left out with a warning", function(t)
  local function nested(depth)
    return gltf(t, '"nodes": [{ "extras": ' .. ("["):rep(depth) .. ("]"):rep(depth) .. " }]")
  end
  t:equal(nested(32).warnings, {})
  command.expect(nested(33).warnings[1], "more than 32 deep")
end)

scenario("FBX's user properties have the types that the artist chose", function(t)
  local file = fbx()
  file:add("Model", "a", 0, {
    Size = { 5, type = "double" },
    speed = { 2, 0, 10, type = "Number", flags = "A+U" },
    lives = { 3, type = "Integer", flags = "U" },
    locked = { 1, type = "Bool", flags = "AU" },
    door = { 1, '"wood~iron"', type = "Enum", flags = "A+U" },
    wind = { 1, 2, 3, type = "Vector", flags = "U" },
    tint = { 1, 0.5, 0, type = "ColorRGB", flags = "U" },
    says = { '"&quot;hi&quot;&lf;"', type = "KString", flags = "U" },
  })
  local extras = from_text(t, "a.fbx", file:text()).nodes[1].extras
  t:equal({ math.type(extras.speed), math.type(extras.lives) }, { "float", "integer" })
  t:equal(extras, { speed = 2, lives = 3, locked = true, door = 1, wind = retake.vec3(1, 2, 3),
    tint = { 1, 0.5, 0, 1 }, says = '"hi"\n' })
end)
