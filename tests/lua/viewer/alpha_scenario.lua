local command = require "tests.support.command"
local pictures = require "tests.support.pictures"
local retake = require "retake"
local scenario = require "retake.scenario"

local WIDTH, HEIGHT, RED = 160, 90, 1
local PNG = "iVBORw0KGgoAAAANSUhEUgAAAAQAAAABCAYAAAD5PA/NAAAAEUlEQVR4"
  .. "2mP4z8DAAMUzQRgAK38FL1tIGowAAAAASUVORK5CYII="

-- A red square of 2 m. Its image is 4 texels wide, with the alphas 0, 0, 0.6 and 0.6.
local SQUARE = [[{
  "asset": { "version": "2.0" },
  "nodes": [{ "mesh": 0, "translation": [0, 3, 0] }],
  "meshes": [{ "primitives": [
    { "mode": 5, "material": 0, "attributes": { "POSITION": 0, "TEXCOORD_0": 1 } }] }],
  "materials": [{ %s, "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }],
  "textures": [{ "source": 0 }],
  "images": [{ "uri": "data:image/png;base64,%s" }],
  "buffers": [{ "uri": "a.bin", "byteLength": 80 }],
  "bufferViews": [{ "buffer": 0, "byteLength": 80 }],
  "accessors": [
    { "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3" },
    { "bufferView": 0, "byteOffset": 48, "componentType": 5126, "count": 4, "type": "VEC2" }]
}]]

-- Gives the colours in the middle of the square's left half and of its right half.
local function halves(t, canvas, material)
  local folder <close> = command.folder()
  folder:write("a.bin", string.pack("<" .. ("f"):rep(20),
    -1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0, 0, 1, 1, 1, 0, 0, 1, 0))
  local world, picture = t:world(), require "retake.viewer.picture"
  local model = material and retake.load_model(folder:write("a.gltf", SQUARE:format(material, PNG)))
  world:spawn { model = model }
  world:brain()
  world:vcam {
    position = { 0, 3, 4 }, rotation = { yaw = 180 },
    lens = { projection = "orthographic", ortho_size = 1 },
  }
  world:step()
  canvas:begin(WIDTH, HEIGHT, 0x000000FF)
  picture.draw(picture.stage(canvas, world), { x = 0, y = 0, width = WIDTH, height = HEIGHT }, {})
  local drawn = pictures.from_pixels(canvas:pixels(), WIDTH)
  return { drawn:at(WIDTH / 2 - HEIGHT / 4, 20) }, { drawn:at(WIDTH / 2 + HEIGHT / 4, 20) }
end

scenario("an image's alpha is ignored, cuts holes or blends, as its material says", function(t)
  pictures.need_viewer(t)
  local canvas = require("retake.viewer_core").open()
  local sky_left, sky_right = halves(t, canvas)
  local solid_left, solid_right = halves(t, canvas, '"alphaMode": "OPAQUE"')
  assert(solid_left[RED] > solid_left[RED + 1] + 60)

  t:equal({ halves(t, canvas, '"alphaMode": "MASK"') }, { sky_left, solid_right })
  t:equal({ halves(t, canvas, '"alphaMode": "MASK", "alphaCutoff": 0.7') }, { sky_left, sky_right })

  local left, right = halves(t, canvas, '"alphaMode": "BLEND"')
  t:equal(left, sky_left)
  for channel = 1, 3 do
    t:near(right[channel], 0.6 * solid_right[channel] + 0.4 * sky_right[channel], 1.5)
  end
end)
