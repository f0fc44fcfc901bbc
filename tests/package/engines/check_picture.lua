-- Checks the picture that an example host saved. The same scene is built here through the Lua
-- interface, played without a rewind, and skinned and projected by plain arithmetic.
-- usage: retake run check_picture.lua -- MODEL CLIP PICTURE
local pictures = require "tests.support.pictures"
local retake = require "retake"

local path, clip, picture_path = ...
local WIDTH, HEIGHT, SECONDS = 640, 480, 2.3

local world, model = retake.world(), retake.load_model(path)
local hero, heading = world:spawn { model = model }, 0
hero:on("tick", function(dt)
  heading = heading + 0.5 * dt
  local ahead = retake.vec3(math.sin(heading), 0, math.cos(heading))
  hero:face(ahead)
  hero.position = hero.position + ahead * (1.4 * dt)
end)
world:animator { entity = hero }:play(clip)
world:vcam {
  follow = hero, look_at = hero, lens = { fov = 40 },
  body = retake.body.follow { offset = { 2, 1.6, 3 }, damping = 1, binding = "world" },
  aim = retake.aim.composer { offset = { 0, 0.9, 0 } },
}
local brain = world:brain { aspect = WIDTH / HEIGHT }
world:run(SECONDS)

local function moved(matrices, index, point)
  local at, result = 16 * (index - 1), {}
  for row = 1, 3 do
    result[row] = matrices[at + row] * point.x + matrices[at + 4 + row] * point.y
      + matrices[at + 8 + row] * point.z + matrices[at + 12 + row]
  end
  return retake.vec3(table.unpack(result))
end

local function vertices_of(mesh)
  local bones, vertices = mesh.skin and hero:skin_matrices(mesh.skin), {}
  for i = 0, #mesh.positions // 3 - 1 do
    local rest = retake.vec3(table.unpack(mesh.positions, 3 * i + 1, 3 * i + 3))
    local point = retake.vec3(0, 0, 0)
    if bones then
      for j = 4 * i + 1, 4 * i + 4 do
        point = point + moved(bones, mesh.joints[j], rest) * mesh.weights[j]
      end
    else
      local position, rotation, scale = hero:node(mesh.node)
      local scaled = retake.vec3(rest.x * scale.x, rest.y * scale.y, rest.z * scale.z)
      point = position + rotation * scaled
    end
    local x, y = brain:project(point)
    vertices[i + 1] = { x = (0.5 + x) * WIDTH, y = (0.5 - y) * HEIGHT, is_buried = point.y < 0.01 }
  end
  return vertices
end

-- The sky and the floor's tiles are unlit, so any other colour is the hero's.
local BACKGROUND = { ["\153\204\255"] = true, ["\51\102\51"] = true, ["\51\153\51"] = true }
local picture = pictures.load(picture_path, WIDTH)
assert(picture.height == HEIGHT, "the picture has another size")

local function is_hero(x, y)
  return not BACKGROUND[string.char(picture:at(x, y))]
end

-- Calls `visit` for each pixel within one of the box around the points.
local function around(visit, a, b, c)
  local floor, min, max = math.floor, math.min, math.max
  for y = max(floor(min(a.y, b.y, c.y)) - 1, 0), min(floor(max(a.y, b.y, c.y)) + 1, HEIGHT - 1) do
    for x = max(floor(min(a.x, b.x, c.x)) - 1, 0), min(floor(max(a.x, b.x, c.x)) + 1, WIDTH - 1) do
      visit(x, y)
    end
  end
end

local may_be_hero, seen, missing = {}, 0, 0
for _, mesh in ipairs(model.meshes) do
  local vertices, indices = vertices_of(mesh), mesh.indices
  for i = 1, #indices, 3 do
    around(function(x, y)
      may_be_hero[y * WIDTH + x] = true
    end, vertices[indices[i]], vertices[indices[i + 1]], vertices[indices[i + 2]])
  end
  for _, vertex in ipairs(vertices) do
    local is_drawn = nil
    around(function(x, y)
      is_drawn = is_drawn or is_hero(x, y)
    end, vertex, vertex, vertex)
    seen = seen + (is_drawn and 1 or 0)
    missing = missing + (is_drawn == false and not vertex.is_buried and 1 or 0)
  end
end

local stray = 0
for pixel = 0, WIDTH * HEIGHT - 1 do
  stray = stray + (not may_be_hero[pixel] and is_hero(pixel % WIDTH, pixel // WIDTH) and 1 or 0)
end
local summary = ("%d vertices are drawn, %d are not, and %d pixels are away from any triangle")
  :format(seen, missing, stray)
assert(seen > 0 and missing == 0 and stray == 0, summary)
print(summary)
