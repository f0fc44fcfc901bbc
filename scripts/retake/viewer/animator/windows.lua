--- The windows of the clips that an animator plays, each as a bar along its clip.
local retake = require "retake"
local ui = require "retake.viewer.ui"

local windows = {}

local OPEN = 0x7EDC9AFF

---@class retake.viewer.ClipWindow
---@field name string
---@field is_open boolean
---@field spans { start: number, stop: number }[] As shares of the clip.
---@field playhead number

--- Where several clips have a window of one name, the heaviest gives the bar.
---@param animator retake.Animator
---@return retake.viewer.ClipWindow[]
function windows.list(animator)
  local by_name, weights, list = {}, {}, {}
  for _, layer in ipairs(animator.layers) do
    for _, shown in ipairs(animator:clips(layer)) do
      local length = math.max(shown.clip.duration, 1e-6)
      for _, window in ipairs(shown.clip.windows) do
        local name = window.name
        if not weights[name] or shown.weight > weights[name].weight then
          weights[name], by_name[name] = shown, {
            name = name, is_open = animator:in_window(name), spans = {},
            playhead = math.max(0, math.min(1, shown.time / length)),
          }
        end
        if weights[name] == shown then
          table.insert(by_name[name].spans,
            { start = window.start / length, stop = math.min(1, window.stop / length) })
        end
      end
    end
  end
  for _, window in retake.pairs(by_name) do
    list[#list + 1] = window
  end
  return list
end

---@param canvas retake.viewer.Canvas
---@param window retake.viewer.ClipWindow
---@param row retake.viewer.Rect
function windows.draw(canvas, window, row)
  local width = row.width // 2
  local x, color = row.x + row.width - width, window.is_open and OPEN or ui.dim
  canvas:text(ui.fit(canvas, window.name, 12, x - row.x - 6), row.x, row.y + 9, 12, color)
  canvas:rect(x, row.y + 4, width, 10, ui.well, 2)
  for _, span in ipairs(window.spans) do
    canvas:rect(x + width * span.start, row.y + 4, math.max(2, width * (span.stop - span.start)),
      10, ui.faded(color, window.is_open and 1 or 0.5), 2)
  end
  canvas:rect(x + (width - 2) * window.playhead // 1, row.y + 1, 2, 16, ui.text)
end

return windows
