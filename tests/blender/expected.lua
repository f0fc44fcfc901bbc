-- Saves what a scene's first brain shows on each tick, and where its named entities are.
local json = require "retake.json"
local retake = require "retake"
local script = require "retake.script"

local path, seconds, output = ...
local world = script.run(path, {})
local brain, ticks = world:objects "brain"[1], {}

local function numbers(vector)
  return { vector:unpack() }
end

for tick = 1, math.floor(seconds * world.tick_rate + 0.5) do
  world:step()
  local picture, entities = brain.output, {}
  for _, entity in ipairs(world:entities()) do
    if entity.name and entity.visible then
      entities[#entities + 1] = { name = entity.name, position = numbers(entity.world_position) }
    end
  end
  ticks[tick] = {
    position = numbers(picture.position), fov = picture.fov, blending = brain.blend ~= nil,
    forward = numbers(picture.rotation * retake.vec3(0, 0, -1)),
    up = numbers(picture.rotation * retake.vec3(0, 1, 0)), entities = entities,
  }
end

local file <close> = assert(io.open(output, "wb"))
file:write(json.encode { tick_rate = world.tick_rate, aspect = brain.aspect, ticks = ticks })
