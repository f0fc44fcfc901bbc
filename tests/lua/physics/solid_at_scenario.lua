local retake = require "retake"
local scenario = require "retake.scenario"
local vec3 = retake.vec3

--- Each box is { center, half size }, and may be `inwards` or have its bottom `open`.
local function boxes(list, node_scale)
  local positions = {}
  for _, box in ipairs(list) do
    for _, normal in ipairs { vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1) } do
      for side = box.open and normal.y == 1 and 1 or -1, 1, 2 do
        local u = vec3(normal.z, normal.x, normal.y)
        local v = normal:cross(u) * (box.inwards and -side or side)
        for _, at in ipairs { { -1, -1 }, { 1, -1 }, { 1, 1 }, { -1, -1 }, { 1, 1 }, { -1, 1 } } do
          positions[#positions + 1] =
            vec3(box[1]) + (normal * side + u * at[1] + v * at[2]) * box[2]
        end
      end
    end
  end
  return retake.model {
    nodes = { { name = "level", scale = node_scale } },
    meshes = { { node = "level", positions = positions } },
  }
end

scenario("a point is in a mesh of overlapping boxes when it is in any of them", function(t)
  math.randomseed(1)
  local function place() return vec3(math.random(), math.random(), math.random()) * 6 end
  for _, flips in ipairs { { 1, 1 }, { -1, 1 }, { 1, -1 } } do
    local world, list = t:world(), {}
    for index = 1, 8 do list[index] = { place(), 0.5 + math.random() } end
    local level = world:spawn { model = boxes(list, { flips[1], 1, 1 }), solid = true,
      parent = world:spawn { rotation = { yaw = 30, pitch = 20 } }, scale = { 2 * flips[2], 1, 1 } }
    for _ = 1, 300 do
      local point, is_inside = place(), false
      for _, box in ipairs(list) do
        local gap = point - box[1]
        is_inside =
          is_inside or math.max(math.abs(gap.x), math.abs(gap.y), math.abs(gap.z)) < box[2]
      end
      local in_world = level.world_rotation * (point * vec3(2 * flips[1] * flips[2], 1, 1))
      t:equal(world:solid_at(in_world), is_inside and level or nil, point)
    end
  end
end)

scenario("a room is not solid inside, but a crate with no bottom that stands in it is", function(t)
  local world = t:world()
  local level = world:spawn { solid = true, model = boxes {
    { { 0, 10, 0 }, 10, inwards = true }, { { 0, 1, 0 }, 1, open = true },
  } }
  t:equal(world:solid_at { 0, 1, 0 }, level)
  t:equal(world:solid_at { 0, 3, 0 }, nil)
  t:equal(world:solid_at({ 0, 1, 0 }, { ignore = level }), nil)
end)

scenario("the camera checks fail in a box or a mesh, and through a thin wall", function(t)
  for _, solid in ipairs {
    { shape = { box = { 2, 2, 2 } } }, { model = boxes { { { 0, 0, 0 }, 1 } } },
  } do
    local world = t:world()
    solid.solid = true
    local brain, entity = world:brain {}, world:spawn(solid)
    local camera = world:vcam { position = { -0.3, 0, 0 } }
    world:step()
    t:equal((t:clear_of_solids(brain)()), false)
    t:equal((t:unoccluded(brain, { 0, 0, -5 })()), false)

    entity.scale = { 0.01, 1, 1 }
    local check, results = t:clear_of_solids(brain), {}
    for step = 1, 4 do
      world:step()
      results[step], camera.position = check(), camera.position + vec3(0.2, 0, 0)
    end
    t:equal(results, { true, true, false, true })
  end
end)
