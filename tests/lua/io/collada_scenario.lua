-- COLLADA files that Assimp does not survive.
local from_text = require "tests.support.model_from_text"
local scenario = require "retake.scenario"

local function collada(libraries, nodes)
  return '<COLLADA version="1.4.1">' .. libraries .. '<library_visual_scenes><visual_scene id="s">'
    .. nodes .. '</visual_scene></library_visual_scenes>'
    .. '<scene><instance_visual_scene url="#s"/></scene></COLLADA>'
end

-- The one file is stored, not deflated.
local function zipped(name, text)
  local crc = 0xFFFFFFFF
  for i = 1, #text do
    crc = crc ~ text:byte(i)
    for _ = 1, 8 do
      crc = crc >> 1 ~ 0xEDB88320 * (crc & 1)
    end
  end
  local about = string.pack("<I2c8I4I4I4I2I2", 10, "", crc ~ 0xFFFFFFFF, #text, #text, #name, 0)
  local file = "PK\3\4" .. about .. name .. text
  local entry = "PK\1\2\10\0" .. about .. ("\0"):rep(14) .. name
  return file .. entry .. string.pack("<c8I2I2I4I4I2", "PK\5\6", 1, 1, #entry, #file, 0)
end

local PLAIN = collada("", '<node name="a"/>')
local CYCLE = collada(
  '<library_nodes><node id="n"><instance_node url="#n"/></node></library_nodes>',
  '<node name="a"><instance_node url="#n"/></node>')

scenario("a crash in Assimp is an error, and the next file loads", function(t)
  from_text(t, "a.dae", PLAIN)
  local deep = ("<animation>"):rep(100000) .. ("</animation>"):rep(100000)
  for name, text in pairs {
    ["cycle.dae"] = CYCLE,
    ["cycle.zae"] = zipped("a.dae", CYCLE),
    ["deep.dae"] = collada("<library_animations>" .. deep .. "</library_animations>", "<node/>"),
  } do
    t:raises(function() from_text(t, name, text) end, name .. ": Assimp crashed on it")
  end
  t:equal(from_text(t, "a.zae", zipped("a.dae", PLAIN)).nodes[1].name, "a")
end)
