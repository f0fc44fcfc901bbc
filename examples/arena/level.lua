-- A walled yard with four pillars.
local retake = require "retake"

local HALF_WIDTH, WALL_HEIGHT = 11, 3.5
local STONE, SAND = { 0.42, 0.4, 0.38 }, { 0.55, 0.48, 0.36 }

---@param world retake.World
return function(world)
  local width = 2 * HALF_WIDTH + 1
  world:spawn { shape = { box = { width, 1, width } }, position = { 0, -0.5, 0 }, solid = true,
    color = SAND }
  for yaw = 0, 270, 90 do
    local turn = retake.quat.axis_angle({ 0, 1, 0 }, yaw)
    world:spawn { shape = { box = { width, WALL_HEIGHT, 1 } }, solid = true, color = STONE,
      position = turn * retake.vec3(0, WALL_HEIGHT / 2, HALF_WIDTH), rotation = turn }
    world:spawn { shape = { box = { 1, 4.5, 1 } }, solid = true, color = STONE,
      position = turn * retake.vec3(5.5, 2.25, 5.5) }
  end
end
