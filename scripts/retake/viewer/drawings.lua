--- Paints what a world's "draw" callbacks drew, over the last shot.
local retake = require "retake"
local ui = require "retake.viewer.ui"

local drawings = {}

---@alias retake.viewer.Painter fun(canvas: retake.viewer.Canvas, view: table, item: retake.Drawing)

local SHARE_LEFT_OF_ANCHOR = { left = 0, center = 0.5, right = 1 }
local LINE_SPACING = 1.25

---@param color retake.Color
---@return integer
local function ink(color)
  return ui.faded(ui.from_linear(color), color.a)
end

--- A point that is behind the camera has no pixel.
---@param canvas retake.viewer.Canvas
---@param view retake.viewer.Rect
---@param item retake.Drawing
---@param point retake.Vec3
---@return number? x
---@return number y
local function pixel_of(canvas, view, item, point)
  if item.space == "world" then
    return canvas:project(point)
  end
  return view.x + (0.5 + point.x) * view.width, view.y + (0.5 - point.y) * view.height
end

---@param canvas retake.viewer.Canvas
---@param view retake.viewer.Rect
---@param item retake.Drawing
---@return retake.viewer.Rect?
local function area_of(canvas, view, item)
  local x, y = pixel_of(canvas, view, item, item.position)
  local width, height = item.size.x * view.width, item.size.y * view.height
  return x and ui.rect(x - SHARE_LEFT_OF_ANCHOR[item.align] * width + 0.5, y - height / 2 + 0.5,
    width + 0.5, height + 0.5)
end

---@param canvas retake.viewer.Canvas
---@param view retake.viewer.Rect
---@param item retake.Drawing
local function paint_world_box(canvas, view, item)
  local corners, points = {}, {}
  for index = 0, 7 do
    corners[index] = item.position + item.rotation * retake.vec3(item.size.x * ((index & 1) - 0.5),
      item.size.y * ((index >> 1 & 1) - 0.5), item.size.z * ((index >> 2) - 0.5))
  end
  for index = 0, 7 do
    for _, axis in ipairs { 1, 2, 4 } do
      if index & axis == 0 then
        table.move({ corners[index], corners[index | axis], false }, 1, 3, #points + 1, points)
      end
    end
  end
  canvas:path(points, ink(item.color), item.thickness * view.height)
end

---@type table<string, retake.viewer.Painter>
local painters = {}

function painters.text(canvas, view, item)
  local x, y = pixel_of(canvas, view, item, item.position)
  if not x then
    return
  end
  local size, text = item.size.y * view.height, item.text or ""
  local _, breaks = text:gsub("\n", "")
  y = y - breaks * size * LINE_SPACING / 2
  for line in (text .. "\n"):gmatch "(.-)\n" do
    local left = x - SHARE_LEFT_OF_ANCHOR[item.align] * canvas:text(line, 0, 0, size, 0)
    -- A shadow keeps the text readable over any picture.
    local drop = math.max(1, size // 16)
    canvas:text(line, left + drop, y + drop, size, ui.faded(0x000000B0, item.color.a))
    canvas:text(line, left, y, size, ink(item.color))
    y = y + size * LINE_SPACING
  end
end

function painters.box(canvas, view, item)
  if item.space == "world" then
    return paint_world_box(canvas, view, item)
  end
  local area, color = assert(area_of(canvas, view, item)), ink(item.color)
  local x, y, width, height = area.x, area.y, area.width, area.height
  local edge = math.max(1, (item.thickness * view.height + 0.5) // 1)
  if item.filled or 2 * edge >= math.min(width, height) then
    return canvas:rect(x, y, width, height, color)
  end
  canvas:rect(x, y, width, edge, color)
  canvas:rect(x, y + height - edge, width, edge, color)
  canvas:rect(x, y + edge, edge, height - 2 * edge, color)
  canvas:rect(x + width - edge, y + edge, edge, height - 2 * edge, color)
end

function painters.bar(canvas, view, item)
  local area = area_of(canvas, view, item)
  if area then
    local full = (area.width * item.value + 0.5) // 1
    canvas:rect(area.x, area.y, full, area.height, ink(item.color))
    canvas:rect(area.x + full, area.y, area.width - full, area.height, ink(item.background))
  end
end

function painters.line(canvas, view, item)
  local color, width = ink(item.color), item.thickness * view.height
  if item.space == "world" then
    return canvas:path({ item.position, item.to }, color, width)
  end
  local x, y = pixel_of(canvas, view, item, item.position)
  local to_x, to_y = pixel_of(canvas, view, item, item.to)
  canvas:line(assert(x), y, assert(to_x), to_y, color, width)
end

---@param canvas retake.viewer.Canvas
---@param view retake.viewer.Rect
---@param list retake.Drawing[]
---@param shows fun(item: retake.Drawing): boolean
function drawings.paint(canvas, view, list, shows)
  for _, item in ipairs(list) do
    if shows(item) then
      painters[item.type](canvas, view, item)
    end
  end
end

return drawings
