--- Where each brain's picture goes.
local ui = require "retake.viewer.ui"

local layout = {}

local MOST_VIEWPORTS = 16

--- The largest rectangle of that shape in the middle of the area.
---@param area retake.viewer.Rect
---@param aspect number
---@return retake.viewer.Rect
local function letterbox(area, aspect)
  local width = math.min(area.width, (area.height * aspect + 0.5) // 1)
  local height = math.min(area.height, (area.width / aspect + 0.5) // 1)
  -- A bar of one pixel would look like a fault.
  width = area.width - width <= 2 and area.width or width
  height = area.height - height <= 2 and area.height or height
  return ui.rect(area.x + (area.width - width) / 2, area.y + (area.height - height) / 2,
    width, height)
end

--- The columns and rows that show pictures of this shape largest.
---@param area retake.viewer.Rect
---@param count integer
---@param aspect number
---@return integer columns
---@return integer rows
local function best_grid(area, count, aspect)
  local best, largest = 1, 0
  for columns = 1, count do
    local size = math.min(area.width / columns / aspect, area.height / math.ceil(count / columns))
    if size >= largest then
      best, largest = columns, size
    end
  end
  return best, math.ceil(count / best)
end

--- The shape that holds all of a world's viewports without bars.
---@param world retake.World
---@return number
function layout.aspect(world)
  local brains = world:objects "brain"
  local aspect = brains[1] and brains[1].aspect or 16 / 9
  local count = math.max(1, math.min(#brains, MOST_VIEWPORTS))
  local columns, rows = best_grid(ui.rect(0, 0, 16, 9), count, aspect)
  return aspect * columns / rows
end

--- A viewport for each brain, or one for the whole area if there is none.
---@param world retake.World
---@param area retake.viewer.Rect
---@return { area: retake.viewer.Rect, brain: retake.Brain? }[]
function layout.views(world, area)
  local brains, views = world:objects "brain", {}
  local count = math.max(1, math.min(#brains, MOST_VIEWPORTS))
  local columns, rows = best_grid(area, count, brains[1] and brains[1].aspect or 1)
  local width, height = area.width / columns, area.height / rows
  for index = 1, count do
    local column, row, brain = (index - 1) % columns, (index - 1) // columns, brains[index]
    local cell = ui.rect(area.x + column * width, area.y + row * height, width, height)
    views[index] = { area = brain and letterbox(cell, brain.aspect) or cell, brain = brain }
  end
  return views
end

return layout
