--- Paints a world's subtitles at the bottom of a viewport.
local ui = require "retake.viewer.ui"

local subtitles = {}

--- These are shares of the viewport.
local TEXT_HEIGHT, WIDEST_LINE, BOTTOM_MARGIN = 0.045, 0.9, 0.07
local SMALLEST_TEXT, LINE_SPACING = 10, 1.4

--- Chinese and Japanese have no spaces, so a line that is still too long breaks between letters.
---@param canvas retake.viewer.Canvas
---@param text string
---@param size number
---@param room number
---@return string[]
local function wrap(canvas, text, size, room)
  local lines = {}
  for _, long in ipairs(ui.wrap(canvas, text, size, room)) do
    local line, width = "", 0
    for letter in long:gmatch ".[\x80-\xBF]*" do
      local advance = canvas:text(letter, 0, 0, size, 0)
      if width > 0 and width + advance > room then
        lines[#lines + 1], line, width = line, "", 0
      end
      line, width = line .. letter, width + advance
    end
    lines[#lines + 1] = line ~= "" and line or nil
  end
  return lines
end

---@param canvas retake.viewer.Canvas
---@param view retake.viewer.Rect
---@param list retake.Subtitle[]
function subtitles.paint(canvas, view, list)
  local size = math.max(SMALLEST_TEXT, view.height * TEXT_HEIGHT // 1)
  local spacing, rows = size * LINE_SPACING // 1, {}
  for _, subtitle in ipairs(list) do
    local label = subtitle.speaker and subtitle.speaker .. ": " or ""
    for _, line in ipairs(wrap(canvas, label .. subtitle.text, size, view.width * WIDEST_LINE)) do
      label = line:sub(1, #label) == label and label or ""
      rows[#rows + 1] = { label = label, text = line:sub(#label + 1), opacity = subtitle.weight }
      label = ""
    end
  end
  local top = view.y + view.height * (1 - BOTTOM_MARGIN) // 1 - #rows * spacing
  for _, row in ipairs(rows) do
    local width = canvas:text(row.label .. row.text, 0, 0, size, 0)
    local left, middle = view.x + (view.width - width) // 2, top + spacing // 2
    canvas:rect(left - size // 2, top, width + size, spacing, ui.faded(ui.glass, row.opacity))
    left = left + canvas:text(row.label, left, middle, size, ui.faded(ui.accent, row.opacity))
    canvas:text(row.text, left, middle, size, ui.faded(ui.text, row.opacity))
    top = top + spacing
  end
end

return subtitles
