--- Draws what motion matching is doing: the wanted path and the matched one, on the ground.
local ui = require "retake.viewer.ui"

local matching = {}

local MOST_CHARACTERS, ARROW_LENGTH = 16, 0.25
local WANTED, MATCHED = 0xFFC247FF, 0x4FC3FFFF

---@param canvas retake.viewer.Canvas
---@param path retake.PathPoint[]
---@param color integer
---@param width number
local function draw_path(canvas, path, color, width)
  ---@type retake.viewer.Point[]
  local points = {}
  for index, point in ipairs(path) do
    points[index] = point.position
  end
  for _, point in ipairs(path) do
    table.move({ false, point.position, point.position + point.facing * ARROW_LENGTH }, 1, 3,
      #points + 1, points)
  end
  canvas:path(points, color, width)
  for _, point in ipairs(path) do
    local x, y = canvas:project(point.position)
    if x then
      ui.dot(canvas, x, y, width + 1.5, color)
    end
  end
end

--- The wanted path is the wider one, so both show where they agree.
---@param canvas retake.viewer.Canvas
---@param world retake.World
function matching.paths(canvas, world)
  local drawn = 0
  for _, animator in ipairs(world:objects "animator") do
    local why = animator:explain()
    if why then
      draw_path(canvas, why.wanted, WANTED, 3.5)
      draw_path(canvas, why.matched, MATCHED, 1.5)
      drawn = drawn + 1
    end
    if drawn == MOST_CHARACTERS then
      return
    end
  end
end

return matching
