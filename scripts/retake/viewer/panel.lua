--- The tuning panel: a row for each of a vcam's settings. Numbers are dragged, the rest clicked.
local Tuning = require "retake.viewer.tuning"
local cameras = require "retake.viewer.cameras"
local retake = require "retake"
local ui = require "retake.viewer.ui"

local WIDTH, MARGIN, ROW, HEADER, FOOTER = 330, 10, 21, 34, 66
local NAME_WIDTH = 128

---@class retake.viewer.Cell What can be clicked or dragged.
---@field area retake.viewer.Rect
---@field setting retake.viewer.Setting
---@field part? integer Of a vector.

---@class retake.viewer.Panel
---@field area? retake.viewer.Rect
---@field package chosen? string A vcam's name. Until one is chosen, it is the live one.
---@field package scroll number
---@field package cells retake.viewer.Cell[]
local Panel = { width = WIDTH }
Panel.__index = Panel

local part_counts = { number = 1, integer = 1, vec2 = 2, vec3 = 3, damping = 3, quat = 3 }

---@return retake.viewer.Panel
function Panel.new()
  return setmetatable({ scroll = 0, cells = {} }, Panel)
end

---@param world retake.World
---@return any vcam
---@return integer index
function Panel:vcam(world)
  local vcams, brain = cameras.vcams(world), world:objects("brain")[1]
  for index, vcam in ipairs(vcams) do
    if cameras.name_of(vcam) == self.chosen or not self.chosen and brain and brain.live == vcam then
      return vcam, index
    end
  end
  return vcams[1], 1
end

---@param world retake.World
---@param step integer 0 keeps to the one that is shown.
function Panel:choose(world, step)
  local vcams, _, index = cameras.vcams(world), self:vcam(world)
  if #vcams > 0 then
    self.chosen = cameras.name_of(vcams[(index - 1 + step) % #vcams + 1])
  end
end

---@param rows number
function Panel:scroll_by(rows)
  self.scroll = self.scroll + rows * 2 * ROW
end

--- A value as the numbers that are shown for it. A rotation is a camera's yaw, pitch and roll.
---@param field retake.Field
---@param value any
---@return number[]
local function parts_of(field, value)
  if field.type == "quat" then
    return { (value * retake.quat(0, 1, 0, 0)):angles() }
  elseif type(value) == "number" then
    return field.type == "damping" and { value, value, value } or { value }
  end
  return { value.x, value.y, field.type ~= "vec2" and value.z or nil }
end

--- How much a pixel of dragging is worth: more for large numbers, and a round amount.
---@param field retake.Field
---@param from number
---@return number
local function step_of(field, from)
  local size = field.type == "quat" and 100 or math.max(math.abs(from), 1)
  if field.type == "vec2" or field.max and field.max <= 1 then
    size = 0.1
  end
  return 10 ^ math.floor(math.log(size, 10) - 2 + 1e-9)
end

--- Gives a function from how far the mouse has been dragged to the setting's new value.
---@param cell retake.viewer.Cell
---@param value any
---@return fun(pixels: number): any
local function dragger(cell, value)
  local field, parts = cell.setting.field, parts_of(cell.setting.field, value)
  local from = math.max(-1e6, math.min(1e6, parts[cell.part]))
  local step = field.type == "integer" and 1 or step_of(field, from)
  return function(pixels)
    local steps = (from / step + (field.type == "integer" and pixels / 8 or pixels) + 0.5) // 1
    local low, high = field.min or -math.huge, field.max or math.huge
    parts[cell.part] = math.max(low, math.min(high, steps * step))
    if field.type == "quat" then
      return { yaw = parts[1], pitch = parts[2], roll = parts[3] }
    end
    return #parts == 1 and parts[1] or { table.unpack(parts) }
  end
end

---@param x number
---@param y number
---@return retake.viewer.Cell?
function Panel:cell_at(x, y)
  for _, cell in ipairs(self.cells) do
    if ui.contains(cell.area, x, y) then
      return cell
    end
  end
end

--- What a press does: gives the setting, and its new value for each distance dragged.
---@param world retake.World
---@param x number
---@param y number
---@return any[]? path
---@return (fun(pixels: number): any)?
function Panel:press(world, x, y)
  local cell, vcam = self:cell_at(x, y), self:vcam(world)
  if y < self.area.y + HEADER then
    self:choose(world, x < self.area.x + WIDTH / 2 and -1 or 1)
  end
  if not cell or not vcam then
    return nil
  end
  self:choose(world, 0)
  local field, value = cell.setting.field, Tuning.read(vcam, cell.setting.path)
  if cell.part then
    return cell.setting.path, dragger(cell, value)
  end
  local choices = field.choices or { true, false }
  for index, choice in ipairs(choices) do
    if choice == value then
      return cell.setting.path, function() return choices[index % #choices + 1] end
    end
  end
end

---@package
---@param canvas retake.viewer.Canvas
---@param setting retake.viewer.Setting
---@param value any
---@param y number
---@param color integer
function Panel:draw_setting(canvas, setting, value, y, color)
  local field, left = setting.field, self.area.x + MARGIN + NAME_WIDTH
  local room, middle = WIDTH - 2 * MARGIN - NAME_WIDTH, y + ROW // 2 - 1
  local name = ui.fit(canvas, field.name, 12, NAME_WIDTH - 12)
  canvas:text(name, self.area.x + MARGIN + 6, middle, 12, color)
  local parts = value ~= nil and part_counts[field.type] and parts_of(field, value)
  if not parts and field.type ~= "boolean" and not field.choices then
    local text = type(value) == "userdata" and field.type ~= "color" and value.name or value
    canvas:text(ui.fit(canvas, tostring(text or "none"), 12, room), left + 6, middle, 12, ui.dim)
    return
  end
  local count = parts and #parts or 1
  for part = 1, count do
    local area = ui.rect(left + (part - 1) * room / count, y, room / count - 2, ROW - 2)
    local text = parts and ("%.4g"):format(parts[part] + 0.0) or tostring(value)
    canvas:rect(area.x, area.y, area.width, area.height, ui.well, 3)
    canvas:text(ui.fit(canvas, text, 12, area.width - 8), area.x + 6, middle, 12, color)
    table.insert(self.cells, { area = area, setting = setting, part = parts and part or nil })
  end
end

---@package
---@param canvas retake.viewer.Canvas
---@param vcam retake.Vcam
---@param tuning retake.viewer.Tuning
---@param list retake.viewer.Rect
function Panel:draw_settings(canvas, vcam, tuning, list)
  local groups, rows = Tuning.groups(vcam), 0
  for _, group in ipairs(groups) do
    rows = rows + 1 + #group.settings
  end
  self.scroll = math.max(0, math.min(self.scroll, rows * ROW - list.height))
  local y = list.y - self.scroll
  canvas:clip(list)
  for _, group in ipairs(groups) do
    canvas:text(group.title, list.x + MARGIN, y + ROW // 2, 12, ui.blue)
    y = y + ROW
    for _, setting in ipairs(group.settings) do
      if y > list.y - ROW / 2 and y < list.y + list.height - ROW / 2 then
        local changed = tuning.changes[Tuning.key(vcam, setting.path)]
        self:draw_setting(canvas, setting, Tuning.read(vcam, setting.path), y,
          changed and ui.accent or ui.text)
      end
      y = y + ROW
    end
  end
  if rows * ROW > list.height then
    local share = list.height / (rows * ROW)
    canvas:rect(list.x + WIDTH - 5, list.y + self.scroll * share, 3, list.height * share, ui.dim, 1)
  end
  canvas:clip()
end

---@param canvas retake.viewer.Canvas
---@param area retake.viewer.Rect
---@param world retake.World
---@param tuning retake.viewer.Tuning
---@param mouse { x: number, y: number }
function Panel:draw(canvas, area, world, tuning, mouse)
  self.area, self.cells = area, {}
  canvas:rect(area.x, area.y, area.width, area.height, ui.panel)
  local vcam, middle = self:vcam(world), area.y + HEADER / 2
  local name = ui.fit(canvas, vcam and cameras.name_of(vcam) or "no vcam", 15, WIDTH - 70)
  canvas:text("◀", area.x + MARGIN, middle, 12, ui.dim)
  canvas:text("▶", area.x + WIDTH - MARGIN - 10, middle, 12, ui.dim)
  canvas:text(name, area.x + (WIDTH - canvas:text(name, 0, 0, 15, 0)) / 2, middle, 15, ui.text)
  if vcam then
    local height = math.max(0, area.height - HEADER - FOOTER)
    self:draw_settings(canvas, vcam, tuning, ui.rect(area.x, area.y + HEADER, WIDTH, height))
  end
  local cell, y = self:cell_at(mouse.x, mouse.y), area.y + area.height - FOOTER
  local help = cell and cell.setting.field.help
    or "Drag a number, or click a choice. Tab: next vcam. Ctrl+C: copy as Lua. Ctrl+Z: undo all."
  canvas:rect(area.x + MARGIN, y + 2, WIDTH - 2 * MARGIN, 1, ui.well)
  for index, line in ipairs(ui.wrap(canvas, help, 11, WIDTH - 2 * MARGIN)) do
    canvas:text(index <= 3 and line or "", area.x + MARGIN, y + 16 * index, 11, ui.dim)
  end
end

return Panel
