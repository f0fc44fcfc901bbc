-- Long chains of parents are read through a cache, which must never show.
local retake = require "retake"
local scenario = require "retake.scenario"

local function expected_position(entity)
  local point = retake.vec3(0, 0, 0)
  while entity do
    point = entity.position + entity.rotation * (point * entity.scale)
    entity = entity.parent
  end
  return point
end

local function is_below(entity, other)
  while entity and entity ~= other do entity = entity.parent end
  return entity ~= nil
end

scenario("each link of a rope is where the links above it add up to", function(t)
  local world, link = t:world { interpolate = true }, nil
  for _ = 1, 1000 do link = world:spawn { parent = link, position = { 0, 0.25, 0 } } end
  local links = world:entities()
  links[1]:on("tick", function() links[1].position = links[1].position + retake.vec3(1, 0, 0) end)
  world:update(1.5 / 60)
  for i, each in ipairs(links) do
    t:near(each.world_position, { 1, 0.25 * i, 0 }, 1e-6)
    t:near(each.render_position, { 0.5, 0.25 * i, 0 }, 1e-5)
  end
  world:update(0.25 / 60)
  t:near(link.render_position, { 0.75, 250, 0 }, 1e-5)
end)

for seed = 1, 3 do
  scenario(("deep chains %d follow writes, new parents and rewinds"):format(seed), function(t)
    local world, links = t:world { seed = seed }, {}
    local dice = retake.world { seed = seed }
    for i = 1, 120 do
      links[i] = world:spawn { parent = links[i - 1], position = { 0, 0.1, 0 } }
    end
    local snapshot = world:snapshot()
    local changes = {
      function(link) link.position = { dice:random(), 0.1, 0 } end,
      function(link) link.rotation = { yaw = dice:random(40), roll = dice:random(40) } end,
      function(link) link.scale = { dice:random(2) == 1 and -1 or 1, 1.02, 0.98 } end,
      function(link)
        local parent = links[dice:random(#links)]
        if not is_below(parent, link) then link.parent = parent end
      end,
    }
    for round = 1, 200 do
      changes[dice:random(#changes)](links[dice:random(#links)])
      if round % 25 == 0 then snapshot:restore() end
      local link = links[dice:random(#links)]
      t:near(link.world_position, expected_position(link), 1e-3)
    end
  end)
end
