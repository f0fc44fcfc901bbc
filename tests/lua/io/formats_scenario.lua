-- FBX, BVH, COLLADA, Draco, and the options of load_model.
local command = dofile "tests/support/command.lua"
local from_text = require "tests.support.model_from_text"
local load_model = dofile "tests/support/load_model.lua"
local retake = require "retake"
local scenario = require "retake.scenario"

local shared = (os.getenv "RETAKE_SHARED_DIR" or "../shared") .. "/models/"
local debian = "/usr/share/assimp/models/"

local BVH = [[
HIERARCHY
ROOT hips
{
  OFFSET 0 0 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT arm
  {
    OFFSET 2 0 0
    CHANNELS 3 Zrotation Xrotation Yrotation
    End Site
    {
      OFFSET 1 0 0
    }
  }
}
MOTION
Frames: 2
Frame Time: 0.5
0 0 0 0 0 0 0 0 0
0 0 4 90 0 0 0 0 0
]]

local COLLADA = [[
<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit meter="0.01"/><up_axis>Z_UP</up_axis></asset>
<library_visual_scenes><visual_scene id="s"><node id="n1" name="hips">
  <translate> 100 200 300 </translate>
  <node id="n2" name="héad"><translate>0 0 50</translate></node>
</node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#s"/></scene>
</COLLADA>]]

local FBX = [[
; FBX 7.4.0 project file
FBXHeaderExtension: {
  FBXVersion: 7400
}
GlobalSettings: {
  Properties70: {
    P: "UpAxis", "int", "Integer", "",2
    P: "FrontAxis", "int", "Integer", "",1
    P: "FrontAxisSign", "int", "Integer", "",%d
    P: "UnitScaleFactor", "double", "Number", "",2.54
  }
}
Objects: {
  Model: 1, "Model::hips", "Null" {
    Version: 232
    Properties70: {
      P: "Lcl Translation", "Lcl Translation", "", "A",100,200,300
    }
  }
}
Connections: {
  C: "OO",1,0
}
]]

local function from_file(t, path, options)
  if not io.open(path) then
    t:skip("no " .. path)
  end
  return load_model(t, path, options)
end

local function as_people_save(text)
  local utf16 = text:gsub(utf8.charpattern, function(c)
    return string.pack("<I2", utf8.codepoint(c))
  end)
  return { text, "\xEF\xBB\xBF" .. text:gsub("\n", "\r\n"), "\n\n" .. text, "\xFF\xFE" .. utf16 }
end

scenario("BVH moves the same however it was saved, and whatever its name", function(t)
  for i, text in ipairs(as_people_save(BVH)) do
    local model = from_text(t, i == 1 and "no extension" or "a.BVH", text, { scale = 0.5 })
    t:equal(model.clips[1].duration, 0.5)
    t:near((model:sample(1, 0.5):node "arm"), { 0, 1, 2 }, 1e-5)
  end
end)

scenario("COLLADA with Z up in centimetres comes out in our axes and metres", function(t)
  for _, text in ipairs(as_people_save(COLLADA)) do
    local position, _, scale = from_text(t, "a.dae", text):sample():node "héad"
    t:near(position, { 1, 3.5, -2 }, 1e-5)
    t:near(scale, { 1, 1, 1 }, 1e-5)
  end
end)

scenario("FBX with Z up in inches does too, of either hand", function(t)
  for _, front in ipairs { -1, 1 } do
    local position = from_text(t, "a.fbx", FBX:format(front)):sample():node "hips"
    t:near(position, { 2.54, 7.62, 5.08 * front }, 1e-5)
  end
end)

scenario("bad text is refused with its cause", function(t)
  from_text(t, "a.bvh", BVH)
  for cause, text in pairs {
    ["line 17: truncated: it claims 4000000000 frames"] = BVH:gsub("s: 2", "s: 4000000000"),
    ["line 17: expected a count"] = BVH:gsub("s: 2", "s: -1"),
    ["Frame Time must be above 0"] = BVH:gsub("0%.5", "0"),
    ["ninety"] = BVH:gsub(" 90 ", " ninety "),
    ["limit of 512 deep"] = "HIERARCHY ROOT a {" .. (" JOINT b {"):rep(100000),
  } do
    t:raises(function() from_text(t, "a.bvh", text) end, cause)
  end
  t:raises(function() from_text(t, "a.obj", "v 0 0 0") end, "not glTF, FBX, BVH or COLLADA")
  t:raises(function() from_text(t, "a.bvh", BVH, { scale = 0 }) end, "scale")
  t:raises(function() from_text(t, "a.bvh", BVH, { reduse = 1 }) end, "did you mean 'reduce'")
end)

-- `records` are the properties of each, and each record is the only child of the one before.
local function binary_fbx(version, records)
  local header = "Kaydara FBX Binary  \0\26\0" .. string.pack("<I4", version)
  local layout = version >= 7500 and "<I8I8I8s1" or "<I4I4I4s1"
  local null, size = string.pack(layout, 0, 0, 0, ""), #header
  for _, properties in ipairs(records) do
    size = size + 2 * #null + 1 + #table.concat(properties)
  end
  local parts = { header }
  for depth, properties in ipairs(records) do
    local bytes, finish = table.concat(properties), size - (depth - 1) * #null
    parts[depth + 1] = string.pack(layout, finish, #properties, #bytes, "N") .. bytes
  end
  return table.concat(parts) .. null:rep(#records + 1)
end

-- A skip is raised as an error is, so inside `t:raises` it would be taken for one.
local function need_assimp(t)
  local _, failure = pcall(from_text, t, "a.dae", "<COLLADA/>")
  if type(failure) == "table" then
    error(failure)
  end
end

-- Whether it is Retake that refuses the file. Assimp finds no scene in any of these.
local function is_refused(t, name, bytes, cause)
  return t:raises(function() from_text(t, name, bytes) end, name):find(cause, 1, true) ~= nil
end

scenario("compressed parts may hold 4 GiB and no more", function(t)
  local cause = "past the limit of 4 GiB"
  local function array(type, count) return string.pack("<c1I4I4s4", type, count, 1, "x") end
  local others = { string.pack("<c1s4", "S", "text"), string.pack("<c1d", "D", 1) }
  for _, version in ipairs { 7400, 7500 } do
    local function fbx(floats)
      return binary_fbx(version, { others, { array("d", 1 << 28) }, { array("f", floats) } })
    end
    t:equal(is_refused(t, "a.fbx", fbx(1 << 29), cause), false)
    t:equal(is_refused(t, "a.fbx", fbx((1 << 29) + 1), cause), true)
  end
end)

scenario("a zipped COLLADA file may hold 4 GiB and no more", function(t)
  need_assimp(t)
  local cause = "past the limit of 4 GiB"
  local function zip(...)
    local directory = ""
    for _, size in ipairs { ... } do
      directory = directory .. string.pack("<c24I4I2c16c5", "PK\1\2", size, 5, "", "a.txt")
    end
    return directory .. string.pack("<c16I4I2", "PK\5\6", 0, 0)
  end
  t:equal(is_refused(t, "a.zae", zip(1 << 31, 1 << 31), cause), false)
  t:equal(is_refused(t, "a.zae", zip(1 << 31, 1 << 31, 1), cause), true)
  t:equal(is_refused(t, "a.zae", zip(0xFFFFFFFF), cause), true)
end)

scenario("binary FBX nests 512 deep and no more", function(t)
  local records = {}
  for depth = 1, 513 do
    records[depth] = {}
    if depth >= 512 then
      t:equal(is_refused(t, "a.fbx", binary_fbx(7400, records), "limit of 512 deep"), depth > 512)
    end
  end
end)

scenario("COLLADA full of unclosed tags is refused", function(t)
  need_assimp(t)
  local text = "<COLLADA><morph/>" .. ("<controller><channel "):rep(200000)
  t:raises(function() from_text(t, "a.dae", text) end, "a.dae")
end)

scenario("an impossible count in COLLADA is refused with its line", function(t)
  need_assimp(t)
  t:raises(function() from_text(t, "a.dae", '<COLLADA>\n<float_array count="4000000000"/>') end,
    "line 2: a count of 4000000000")
end)

scenario("cameras have their file's lens, and look down -Z", function(t)
  local cameras = from_file(t, debian .. "Collada/cameras.dae").cameras
  t:near(cameras[1].fov, math.deg(2 * math.atan(math.tan(math.rad(49.13434) / 2) * 9 / 16)), 1e-3)
  t:near(cameras[2].ortho_size, 3 * 9 / 16, 1e-4)
  -- Blender's own first camera, which faces the origin to within a few degrees.
  local model = from_file(t, debian .. "FBX/spider.fbx")
  local position, rotation = model:sample():node(model.cameras[1].node)
  assert((rotation * retake.vec3(0, 0, 1)):dot(position:normalized()) > 0.99)
end)

scenario("a skinned FBX mesh at rest lies where its node puts it", function(t)
  local model = from_file(t, debian .. "FBX/huesitos.fbx")
  local mesh, rest = model.meshes[1], model:sample()
  local skin = model.skins[mesh.skin]
  for i, joint in ipairs(skin.joints) do
    local bind = skin.inverse_bind_matrices[i]
    local position, rotation, scale = rest:node(joint)
    local offset = retake.vec3(bind[13] * scale.x, bind[14] * scale.y, bind[15] * scale.z)
    t:near(position + rotation * offset, (rest:node(mesh.node)), 1e-3)
  end
end)

scenario("Debian's other test models load", function(t)
  from_file(t, debian .. "FBX/box.fbx")
  for folder, pattern in pairs { ["FBX/"] = "%.fbx$", ["Collada/"] = "%.[dz]ae$" } do
    for _, name in ipairs(command.list(debian .. folder, pattern)) do
      if not name:find "transparentTest" then -- Assimp refuses this one too.
        assert(#from_file(t, debian .. folder .. name).nodes > 0, name)
      end
    end
  end
  t:equal(retake.load_model(debian .. "FBX/embedded_ascii/box.FBX").meshes[1].image, 1)
end)

local function surface_area(model)
  local area = 0
  for _, mesh in ipairs(model.meshes) do
    local function corner(i)
      return retake.vec3(table.unpack(mesh.positions, 3 * mesh.indices[i] - 2, 3 * mesh.indices[i]))
    end
    for i = 1, #mesh.indices, 3 do
      area = area + (corner(i + 1) - corner(i)):cross(corner(i + 2) - corner(i)):length() / 2
    end
  end
  return area
end

scenario("Draco gives the surface of the file that it was packed from", function(t)
  local model = from_file(t, debian .. "glTF2/draco/2CylinderEngine.gltf")
  if (model.warnings[1] or ""):find "RETAKE_DRACO" then
    t:skip "built without Draco"
  end
  local plain = from_file(t, debian .. "glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb")
  t:equal({ #model.meshes, model.warnings }, { #plain.meshes, {} })
  -- Draco has rounded the positions.
  t:near(surface_area(model) / surface_area(plain), 1, 0.005)
end)

scenario("meshopt gives the triangles of the file that it was packed from", function(t)
  local function area(mesh)
    local function corner(i)
      return retake.vec3(table.unpack(mesh.positions, 3 * mesh.indices[i] - 2, 3 * mesh.indices[i]))
    end
    local sum = 0
    for i = 1, #mesh.indices, 3 do
      sum = sum + (corner(i + 1) - corner(i)):cross(corner(i + 2) - corner(i)):length()
    end
    return sum
  end
  local packed = area(from_file(t, shared .. "fox_meshopt.glb").meshes[1])
  t:near(packed / area(from_file(t, shared .. "fox_quantized.glb").meshes[1]), 1, 1e-6)
end)

scenario("scale and reduce keep every joint within the bound, in less memory", function(t)
  for name, scale in pairs { ["cmu_01_01.bvh"] = 0.056, ["fox.glb"] = 0.01 } do
    local full = from_file(t, shared .. name)
    local small = from_file(t, shared .. name, { scale = scale, reduce = 0.02 })
    assert(small.clips[1].bytes < full.clips[1].bytes, name)
    for i = 0, 150 do
      local time = full.clips[1].duration * i / 150
      local expected, actual = full:sample(1, time), small:sample(1, time)
      for node = 1, #full.nodes do
        t:near((actual:node(node)), expected:node(node) * scale, 0.02)
      end
    end
  end
end)

-- The fox is 155 units long, so these bounds are finer than its 16-bit keys.
scenario("a bound too tight to gain anything is kept, and costs no memory", function(t)
  local fox = from_file(t, shared .. "fox.glb")
  for _, clip in ipairs(fox.clips) do
    local reduced = clip:with { reduce = { model = fox, tolerance = 2e-4 } }
    assert(reduced.bytes <= clip.bytes)
    for i = 0, 40 do
      local time = clip.duration * i / 40
      local expected, actual = fox:sample(clip, time), fox:sample(reduced, time)
      for node = 1, #fox.nodes do t:near((actual:node(node)), (expected:node(node)), 2e-4) end
    end
  end
end)

scenario("a file's camera, as a vcam, flies as its node does", function(t)
  local model, world = from_file(t, shared .. "camera_flight.glb"), t:world()
  local entity, brain = world:spawn { model = model }, world:brain {}
  world:animator { entity = entity }:play(model.clips[1])
  t:equal(entity:vcam().body.alive, true)
  world:run(2)
  local position, rotation = model:sample(1, 2):node(model.cameras[1].node)
  t:near(brain.output.position, position, 1e-4)
  t:near(brain.output.rotation, rotation, 0.01)
  t:near(brain.output.lens.fov, model.cameras[1].fov, 1e-5)
  t:raises(function() entity:vcam "nope" end, "unknown camera 'nope'")
  t:raises(function() entity:vcam(2) end, "no camera 2")
end)
