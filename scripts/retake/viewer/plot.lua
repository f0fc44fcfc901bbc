--- The timeline's plot of the camera's speed and turn rate, with a scale for each.
local ui = require "retake.viewer.ui"

local plot = {}

local INSET = 5 -- Pixels above the top line and below the bottom one.

local curves = {
  { measure = "speed", format = "%.1f m/s", least = 1, color = ui.accent },
  { measure = "turn_rate", format = "%.0f °/s", least = 40, color = ui.blue },
}

--- The top of a scale: a round number that is still round when it is halved.
---@param value number
---@return number
function plot.round_up(value)
  local power = 10 ^ math.floor(math.log(value, 10))
  for _, digit in ipairs { 1, 2, 4, 6 } do
    if digit * power >= value * (1 - 1e-4) then
      return digit * power
    end
  end
  return 10 * power
end

--- Pops are left out, as one of them would flatten all the rest. They run into the top line.
---@param history retake.viewer.History?
---@param measure string
---@param first integer
---@param last integer
---@return number
local function highest(history, measure, first, last)
  local shots, top = history and history.shots[history.main] or {}, 0
  for tick = first, last do
    local value, faults = shots[tick] and shots[tick][measure], history and history.faults[tick]
    if value and value > top and value < math.huge and not (faults and faults.pop) then
      top = value
    end
  end
  return top
end

--- Each column of pixels shows its highest value, so that a pop of one tick is never missed.
---@param canvas retake.viewer.Canvas
---@param history retake.viewer.History
---@param measure string
---@param axes { timeline: retake.viewer.Timeline, first: integer, last: integer, y_of: function }
---@param color integer
local function draw_curve(canvas, history, measure, axes, color)
  local shots, from_x, from_y, peak = history.shots[history.main] or {}, nil, 0, 0
  for tick = axes.first, axes.last do
    peak = math.max(peak, shots[tick] and shots[tick][measure] or 0)
    local x = axes.timeline:x_of(tick)
    if not from_x or x - from_x >= 1.5 then
      local y = axes.y_of(peak)
      canvas:line(from_x or x, from_y, x, from_x and y or from_y, color)
      from_x, from_y, peak = x, y, 0
    end
  end
end

--- The speed's scale is at the left of the box, and the turn rate's at its right.
---@param canvas retake.viewer.Canvas
---@param session retake.viewer.Session
---@param timeline retake.viewer.Timeline
---@param box retake.viewer.Rect
function plot.draw(canvas, session, timeline, box)
  local history, ghost = session.history, session.ghost and session.ghost.history
  local now = (history.shots[history.main] or {})[session.world.tick]
  local first = math.floor(timeline:tick_at(box.x) + 0.5)
  local last = math.min(session.recorder.last_tick, math.ceil(timeline:tick_at(box.x + box.width)))
  local bottom, height = box.y + box.height - INSET, box.height - 2 * INSET
  canvas:rect(box.x, box.y, box.width, box.height, ui.background, 3)
  for half = 0, 2 do
    canvas:rect(box.x, bottom - height * half // 2, box.width, 1, ui.well)
  end
  for index, curve in ipairs(curves) do
    local top = plot.round_up(math.max(curve.least, highest(history, curve.measure, first, last),
      highest(ghost, curve.measure, first, last)))
    local axes = { timeline = timeline, first = first, last = last, y_of = function(value)
      return bottom - height * math.min(1, value / top)
    end }
    if ghost then
      draw_curve(canvas, ghost, curve.measure, axes, ui.faded(curve.color, 0.3))
    end
    draw_curve(canvas, history, curve.measure, axes, curve.color)
    for half = 0, 2 do
      local number = ("%g"):format(top * half / 2)
      local width, y = canvas:text(number, 0, 0, 10, 0), bottom - height * half // 2
      local x = (index == 1 and box.x - 4 or box.x + box.width + 6) - width
      canvas:rect(x - 3, y - 6, width + 6, 12, ui.panel, 3)
      canvas:text(number, x, y, 10, ui.faded(curve.color, 0.8))
    end
    canvas:text(curve.format:format(now and now[curve.measure] or 0), timeline.area.x + 12,
      box.y + 18 * index, 12, curve.color)
  end
end

return plot
