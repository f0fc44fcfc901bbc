--- Places the labels of one picture so that none covers another. Those added first come first.
local ui = require "retake.viewer.ui"

local HEIGHT, GAP = 20, 2
local MOST_ROWS = 4 -- A label that would be further than this from its point is left out.

---@class retake.viewer.Labels
---@field package canvas retake.viewer.Canvas
---@field package area retake.viewer.Rect
---@field package taken retake.viewer.Rect[]
local Labels = {}
Labels.__index = Labels

---@param canvas retake.viewer.Canvas
---@param area retake.viewer.Rect Labels stay inside it.
---@param covered? retake.viewer.Rect[] They keep out of these.
---@return retake.viewer.Labels
function Labels.new(canvas, area, covered)
  local taken = table.move(covered or {}, 1, #(covered or {}), 1, {})
  return setmetatable({ canvas = canvas, area = area, taken = taken }, Labels)
end

--- Keeps labels off a dot, which is there to be clicked.
---@param x number
---@param y number
function Labels:avoid(x, y)
  table.insert(self.taken, ui.rect(x - 4, y - 4, 8, 8))
end

--- Takes a place if it is free.
---@package
---@param box retake.viewer.Rect
---@return boolean
function Labels:take(box)
  local area = self.area
  if not (ui.contains(area, box.x, box.y)
    and ui.contains(area, box.x + box.width - 1, box.y + box.height - 1)) then
    return false
  end
  for _, other in ipairs(self.taken) do
    if box.x < other.x + other.width + GAP and other.x < box.x + box.width + GAP
      and box.y < other.y + other.height + GAP and other.y < box.y + box.height + GAP then
      return false
    end
  end
  table.insert(self.taken, box)
  return true
end

--- Draws a label at the nearest free place round a point, with a line to it if that is far.
---@param text string
---@param x number
---@param y number
---@param color integer
function Labels:beside(text, x, y, color)
  local canvas = self.canvas
  local width = canvas:text(text, 0, 0, 12, 0) + 14
  for row = 0, ui.contains(self.area, x, y) and MOST_ROWS - 1 or -1 do
    local rise = 18 + row * (HEIGHT + GAP)
    for _, way in ipairs { { 1, -1 }, { -1, -1 }, { 1, 1 }, { -1, 1 } } do
      local near, middle = x + 8 * way[1], y + rise * way[2]
      local box = ui.rect(way[1] > 0 and near or near - width, middle - HEIGHT / 2, width, HEIGHT)
      if self:take(box) then
        if row > 0 then
          canvas:line(x, y, near, middle, ui.faded(color, 0.7))
        end
        ui.label(canvas, text, box.x, middle, color)
        return
      end
    end
  end
end

--- Draws a label that starts or ends at `x`, if there is room for it there.
---@param text string
---@param x number
---@param y number Its middle.
---@param color integer
function Labels:at(text, x, y, color)
  local width = self.canvas:text(text, 0, 0, 12, 0) + 14
  local left = x + width > self.area.x + self.area.width and x - width or x
  if self:take(ui.rect(left, y - HEIGHT / 2, width, HEIGHT)) then
    self.canvas:rect(left // 1, y // 1 - HEIGHT / 2, width, HEIGHT, ui.panel, 5)
    ui.label(self.canvas, text, left, y, color)
  end
end

return Labels
