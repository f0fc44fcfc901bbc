local pictures = require "tests.support.pictures"
local retake = require "retake"
local scenario = require "retake.scenario"

local WIDTH, HEIGHT = 64, 400

local function draw(canvas, world, width, height, overlays)
  local picture = require "retake.viewer.picture"
  canvas:begin(width, height, 0x000000FF)
  picture.draw(picture.stage(canvas, world), { x = 0, y = 0, width = width, height = height },
    overlays or {})
  return pictures.from_pixels(canvas:pixels(), width)
end

-- The edge of a red wall runs down the middle of the picture, before a blue wall at 20 m.
local function edge_at(t, distance, lens)
  local world = t:world()
  world:brain { aspect = WIDTH / HEIGHT }
  world:vcam { position = { 0, 50, 0 }, lens = lens }
  world:spawn { shape = { box = { 20, 99, 0.001 } }, position = { -10, 50, -distance },
    color = { 1, 0, 0 } }
  world:spawn { shape = { box = { 99, 99, 0.001 } }, position = { 0, 50, -20 },
    color = { 0, 0, 1 } }
  world:step()
  return world
end

-- How many pixels the edge takes to go from 10% to 90% of the red light.
local function edge_width(picture)
  local function light(x) return (picture:at(x, HEIGHT // 2 + 3) / 255) ^ 2 end
  local function crossing(share)
    local level = light(WIDTH - 12) + share * (light(11) - light(WIDTH - 12))
    for x = 11, WIDTH - 13 do
      if light(x + 1) < level then
        return x + (light(x) - level) / (light(x) - light(x + 1))
      end
    end
  end
  return crossing(0.1) - crossing(0.9)
end

-- A disc that slides over an edge goes from 10% to 90% in this share of its diameter.
local RISE = 0.687

local function circle(distance, lens)
  local focal, focus = lens.focal_length, 1000 * lens.focus_distance
  return focal ^ 2 / (lens.aperture * (focus - focal))
    * math.abs(1 - lens.focus_distance / distance) / 24 * HEIGHT
end

scenario("an edge is blurred by the thin lens's circle of confusion", function(t)
  pictures.need_viewer(t)
  local canvas <close> = assert(require("retake.viewer.native").open())
  for _, case in ipairs {
    { 19, { focal_length = 50, aperture = 1.4, focus_distance = 2 } },
    { 19, { focal_length = 50, aperture = 2.8, focus_distance = 2 } },
    { 2, { focal_length = 50, aperture = 1.4, focus_distance = 20 } },
  } do
    local width = edge_width(draw(canvas, edge_at(t, case[1], case[2]), WIDTH, HEIGHT))
    t:near(width, RISE * circle(case[1], case[2]), 1)
  end
end)

scenario("what is in focus, a plain lens and a sharp picture are not blurred", function(t)
  pictures.need_viewer(t)
  local canvas <close> = assert(require("retake.viewer.native").open())
  local lens = { focal_length = 50, aperture = 1.4, focus_distance = 2 }
  t:equal(edge_width(draw(canvas, edge_at(t, 2, lens), WIDTH, HEIGHT)) < 2, true)
  t:equal(edge_width(draw(canvas, edge_at(t, 19, lens), WIDTH, HEIGHT, { sharp = true })) < 2, true)
  local plain = edge_at(t, 0.5, { focal_length = 100 })
  t:equal(draw(canvas, plain, WIDTH, HEIGHT).pixels,
    draw(canvas, plain, WIDTH, HEIGHT, { sharp = true }).pixels)
end)

scenario("a subtitle is drawn over a fade, and wraps within the picture", function(t)
  pictures.need_viewer(t)
  local canvas <close> = assert(require("retake.viewer.native").open())
  local function ink_of(text)
    local world = t:world()
    world:set_fade(1)
    world:sequencer { sequence = retake.sequence { tracks = {
      retake.track.subtitle { { text = text, stop = 1 } },
    } } }:play()
    local picture, left, right, top = draw(canvas, world, 160, 90), math.huge, 0, math.huge
    for index = 0, 160 * 90 - 1 do
      local x, y = index % 160, index // 160
      if picture:at(x, y) > 100 then
        left, right, top = math.min(left, x), math.max(right, x), math.min(top, y)
      end
    end
    return { left = left, right = right, top = top, pixels = picture.pixels }
  end
  local short, long = ink_of "Hello", ink_of(("門が閉まる"):rep(6))
  t:near((short.left + short.right) / 2, 80, 2)
  t:equal({ short.top > 68, long.top < 55, long.left >= 7, long.right <= 153 },
    { true, true, true, true })
  -- Letters that no font had would all be the same box.
  t:equal(ink_of "門".pixels == ink_of "閉".pixels, false)
end)
