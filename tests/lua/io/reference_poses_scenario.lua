-- Real files against poses that three.js computed for them.
local load_model = dofile "tests/support/load_model.lua"
local retake = require "retake"
local scenario = require "retake.scenario"

local shared = os.getenv "RETAKE_SHARED_DIR" or "../shared"
local names = {
  "box_animated", "box_sparse", "camera_flight", "cesium_man", "fox", "fox_quantized",
  "interpolation_test", "knight", "mannequiny", "morph_stress_test", "rigged_figure",
  "simple_skin", "universal", "fox_meshopt", "pab_locomotions", "cmu_01_01",
}

local function load_reference(t, name)
  local chunk = loadfile(("%s/poses/%s.lua"):format(shared, name), "t", {})
  if not chunk then
    t:skip("no reference poses in " .. shared)
  end
  local reference = chunk()
  return reference, load_model(t, shared .. "/models/" .. reference.model)
end

local function check_nodes(t, pose, nodes, distance, degrees)
  assert(next(nodes), "the reference lists no nodes")
  for name, expected in pairs(nodes) do
    local position, rotation = pose:node(name)
    t:near(position, { table.unpack(expected, 1, 3) }, distance)
    t:near(rotation, retake.quat(table.unpack(expected, 4, 7)), degrees)
  end
end

local function check_sample(t, model, sample, size)
  local clip = model.clips[sample.clip_index or sample.clip]
  t:equal(clip.name, sample.clip)
  t:near(clip.duration, sample.duration, 1e-5)
  local pose = model:sample(clip, sample.time)
  check_nodes(t, pose, sample.nodes, 3e-4 * size, 0.1)
  for name, expected in pairs(sample.local_scales or {}) do
    t:near(select(3, pose:local_node(name)), expected, 3e-4)
  end
  for name, expected in pairs(sample.morph_weights or {}) do
    local weights = pose:morph_weights(name)
    t:equal(#weights, #expected)
    for i, weight in ipairs(expected) do
      t:near(weights[i], weight, 3e-4)
    end
  end
end

for _, name in ipairs(names) do
  scenario(name .. " rests and moves as the reference does", function(t)
    local reference, model = load_reference(t, name)
    check_nodes(t, model:sample(), reference.rest, 3e-4 * reference.size, 0.1)
    assert(#reference.samples > 0)
    for _, sample in ipairs(reference.samples) do
      check_sample(t, model, sample, reference.size)
    end
  end)
end

scenario("the fox's clips blend as the reference does", function(t)
  local reference, model = load_reference(t, "fox")
  assert(#reference.blends > 0)
  for _, blend in ipairs(reference.blends) do
    local parts, equal = {}, true
    for i, index in ipairs(blend.clip_indices) do
      parts[i] = { clip = model.clips[index], time = blend.times[i], weight = blend.weights[i] }
      equal = equal and blend.weights[i] == blend.weights[1]
    end
    local share, degrees = equal and 3e-4 or 0.01, equal and 0.1 or 3
    check_nodes(t, model:blend(parts), blend.nodes, share * reference.size, degrees)
  end
end)
