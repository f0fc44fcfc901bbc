--- The messages that lie over the picture: a notice, a report, and the script's error.
local ui = require "retake.viewer.ui"

local cards = {}

local MOST_LINES = 12

---@param canvas retake.viewer.Canvas
---@param area retake.viewer.Rect
---@param text string
---@param color integer
local function draw_card(canvas, area, text, color)
  local lines = ui.wrap(canvas, text:gsub("\t", "    "), 14, area.width - 64)
  local count = math.min(#lines, MOST_LINES)
  canvas:rect(area.x + 16, area.y + 40, area.width - 32, 20 * count + 20, color, 8)
  for index = 1, count do
    canvas:text(lines[index], area.x + 32, area.y + 40 + 20 * index, 14, ui.text)
  end
end

---@param app retake.viewer.App
---@param area retake.viewer.Rect
function cards.draw(app, area)
  local canvas = app.canvas
  if app.notice then
    local width = canvas:text(app.notice.text, 0, 0, 12, 0)
    ui.label(canvas, app.notice.text, math.max(0, area.width - width - 22), area.height - 18)
  end
  local failure = app.failure or app.preview and app.preview.failure
  if app.card then
    draw_card(canvas, area, app.card, 0x1C3350F4)
  elseif failure then
    draw_card(canvas, area, failure, 0x5A1218F0)
  end
end

return cards
