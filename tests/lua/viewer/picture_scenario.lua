local pictures = require "tests.support.pictures"
local retake = require "retake"
local scenario = require "retake.scenario"

local WIDTH, HEIGHT = 320, 180
local RED, GREEN = 1, 2

local function painter(t)
  pictures.need_viewer(t)
  local canvas, picture = require("retake.viewer_core").open(), require "retake.viewer.picture"
  return function(world)
    world:step()
    canvas:begin(WIDTH, HEIGHT, 0x000000FF)
    picture.draw(picture.stage(canvas, world), { x = 0, y = 0, width = WIDTH, height = HEIGHT }, {})
    return pictures.from_pixels(canvas:pixels(), WIDTH)
  end
end

local function pixel_of(brain, point, left, width)
  local x, y = brain:project(point)
  return { (left or 0) + (0.5 + x) * (width or WIDTH), (0.5 - y) * HEIGHT }
end

scenario("a point lands on the pixel that brain:project gives, in each viewport", function(t)
  local paint, world = painter(t), t:world()
  local ball = world:spawn {
    shape = { sphere = 0.15 }, position = { 1, 2, -1 }, color = { 1, 0, 0 },
  }
  local brain = world:brain { channels = "default" }
  local vcam = world:vcam { position = { -1, 3, 5 }, rotation = { yaw = 175, pitch = -20 } }
  for _, lens in ipairs { { fov = 40, dutch = 15 }, { projection = "orthographic" } } do
    vcam.lens = lens
    t:near(paint(world):find(RED), pixel_of(brain, ball.position), 0.5)
  end

  -- Side by side, with the first looking away.
  vcam.rotation, brain.aspect = { yaw = 0 }, 8 / 9
  local second = world:brain { channels = "other", aspect = 8 / 9 }
  world:vcam { channel = "other", position = { 0, 1, 4 } }
  t:near(paint(world):find(RED), pixel_of(second, ball.position, WIDTH / 2, WIDTH / 2), 0.5)

  ball.parent = world:spawn { visible = false }
  t:equal(select(2, paint(world):find(RED)), 0)

  -- Half-way to white.
  local before = paint(world):at(10, 10)
  world:set_fade(0.5, { 1, 1, 1 })
  t:near(paint(world):at(10, 10), (before + 255) / 2, 1.5)
end)

scenario("skins and morph targets move what is drawn, and it casts a shadow", function(t)
  local paint, world = painter(t), t:world()
  local function square(color, more)
    more.color, more.indices = color, { 1, 2, 3, 1, 3, 4 }
    more.positions = { { -0.3, -0.3, 0 }, { 0.3, -0.3, 0 }, { 0.3, 0.3, 0 }, { -0.3, 0.3, 0 } }
    return more
  end
  local left, half, both = { -2, 0, 0 }, { 0.5, 0.5, 0, 0 }, { 1, 2, 1, 1 }
  local entity = world:spawn {
    position = { 0, 2, 0 },
    model = retake.model {
      nodes = { { name = "still" }, { name = "moving" }, { name = "face" } },
      skins = { { joints = { "still", "moving" } } },
      meshes = {
        square({ 1, 0, 0 }, { node = "still", skin = 1,
          joints = { both, both, both, both }, weights = { half, half, half, half } }),
        square({ 0, 1, 0 }, { node = "face",
          morph_targets = { { positions = { left, left, left, left } } } }),
      },
    },
  }
  world:animator { entity = entity }:play(retake.clip { duration = 1, tracks = {
    { node = "moving", property = "position", keys = { { 0, { 2, 1, 0 } } } },
    { node = "face", property = "morph_weights", keys = { { 0, { 0.75 } } } },
  } })
  local brain = world:brain {}
  local vcam = world:vcam { position = { 0, 2, 6 }, lens = { fov = 40 } }
  local shown = paint(world)
  t:near(shown:find(RED), pixel_of(brain, { 1, 2.5, 0 }), 0.5)
  t:near(shown:find(GREEN), pixel_of(brain, { -1.5, 2, 0 }), 0.5)

  -- Under the middle of a wide roof there is shade, wherever a high sun stands.
  vcam.rotation = { yaw = 180, pitch = -20 }
  local ground = pixel_of(brain, { 0.5, 0, 0.5 })
  local sunlit = paint(world):at(ground[1], ground[2])
  world:spawn { shape = { box = { 12, 0.1, 12 } }, position = { 0, 3, 0 } }
  t:equal(paint(world):at(ground[1], ground[2]) < 0.75 * sunlit, true)
end)

scenario("the fox wears its texture, and is framed though it is 155 units long", function(t)
  local path = (os.getenv "RETAKE_SHARED_DIR" or "../shared") .. "/models/fox.glb"
  if not io.open(path) then
    t:skip "no shared models"
  end
  local paint, world = painter(t), t:world()
  world:spawn { model = retake.load_model(path) }
  -- Its material is white: only the texture is orange.
  local middle, orange = paint(world):find(RED)
  t:equal(orange > 0.01 * WIDTH * HEIGHT, true)
  t:near(middle, { WIDTH / 2, HEIGHT / 2 }, HEIGHT / 6)
end)
