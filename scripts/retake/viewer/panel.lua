--- The tuning panel: a row for each of a vcam's settings, to drag, to type into or to click.
local Field = require "retake.viewer.field"
local Tuning = require "retake.viewer.tuning"
local cameras = require "retake.viewer.cameras"
local literal = require "retake.viewer.source.literal"
local ui = require "retake.viewer.ui"
local values = require "retake.viewer.edit.values"

local WIDTH, MARGIN, ROW, HEADER, FOOTER = 330, 10, 21, 34, 66
local NAME_WIDTH = 128
local CLICK = 2 -- Pixels. A press that moves no further is a click.

---@class retake.viewer.Cell What can be clicked or dragged.
---@field area retake.viewer.Rect
---@field setting retake.viewer.Setting
---@field part? integer Of a vector.

---@class retake.viewer.Panel: retake.viewer.Pane
---@field package scroll number
---@field package drawn? string The name of the vcam whose cells these are.
---@field package cells retake.viewer.Cell[]
local Panel = { side = "right" }
Panel.__index = Panel

local part_counts = { number = 1, integer = 1, vec2 = 2, vec3 = 3, damping = 3, quat = 3 }

---@return retake.viewer.Panel
function Panel.new()
  return setmetatable({ scroll = 0, cells = {} }, Panel)
end

---@param app retake.viewer.App
---@return boolean
function Panel.is_shown(_, app)
  return app.shown.panel == true
end

---@return number
function Panel.size()
  return WIDTH
end

---@param event retake.viewer.Event
---@return boolean taken
function Panel:wheel(_, event)
  self.scroll = self.scroll - event.value * 2 * ROW
  return true
end

--- A value as the numbers that are shown for it. A rotation is a camera's yaw, pitch and roll.
---@param field retake.Field
---@param value any
---@return number[]
local function parts_of(field, value)
  if field.type == "quat" then
    local angles = values.camera_angles(value)
    return { angles.yaw, angles.pitch, angles.roll }
  elseif type(value) == "number" then
    value = values.tidy(value)
    return field.type == "damping" and { value, value, value } or { value }
  end
  local z = field.type ~= "vec2" and values.tidy(value.z) or nil
  return { values.tidy(value.x), values.tidy(value.y), z }
end

---@param field retake.Field
---@param parts number[]
---@return any
local function value_of(field, parts)
  if field.type == "quat" then
    return { yaw = parts[1], pitch = parts[2], roll = parts[3] }
  end
  return #parts == 1 and parts[1] or { table.unpack(parts) }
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

---@param field retake.Field
---@param from number
---@param pixels number
---@return number
local function dragged(field, from, pixels)
  from = math.max(-1e6, math.min(1e6, from))
  local step = field.type == "integer" and 1 or step_of(field, from)
  local steps = (from / step + (field.type == "integer" and pixels / 8 or pixels) + 0.5) // 1
  local number = values.round(steps * step, 6)
  return math.max(field.min or -math.huge, math.min(field.max or math.huge, number))
end

---@param vcam retake.Vcam
---@param cell retake.viewer.Cell
---@return string
local function id_of(vcam, cell)
  return Tuning.title { vcam = cameras.name_of(vcam), path = cell.setting.path }
    .. (cell.part or "")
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

--- A drag changes a number, and a click opens it for typing.
---@param app retake.viewer.App
---@param vcam retake.Vcam
---@param cell retake.viewer.Cell
---@param press retake.viewer.Event
---@return retake.viewer.Drag
local function press_number(app, vcam, cell, press)
  local name, id, path, field = cameras.name_of(vcam), id_of(vcam, cell), cell.setting.path,
    cell.setting.field
  local parts, has_moved = parts_of(field, Tuning.read(vcam, path)), false
  local from = parts[cell.part]
  ---@param number number
  local function set(number)
    parts[cell.part] = number
    app.editor:tune(name, { { path = path, value = value_of(field, parts) } })
  end
  return function(event, released)
    has_moved = has_moved or math.abs(event.x - press.x) > CLICK
    if has_moved then
      set(dragged(field, from, event.x - press.x))
    elseif released then
      app:type_into(Field.new(id, (literal.number(from):gsub("math.huge", "inf")), set))
    end
  end
end

---@param app retake.viewer.App
---@param press retake.viewer.Event
---@return retake.viewer.Drag?
function Panel:press(app, press)
  if press.control ~= "mouse_left" then
    return nil
  elseif press.y < self.area.y + HEADER then
    return app.editor:choose(press.x < self.area.x + WIDTH / 2 and -1 or 1)
  end
  local cell, vcam = self:cell_at(press.x, press.y), app.editor:vcam()
  if not cell or not vcam or cameras.name_of(vcam) ~= self.drawn then
    return nil
  end
  app.editor:choose(0)
  if cell.part then
    return press_number(app, vcam, cell, press)
  end
  local path, choices = cell.setting.path, cell.setting.field.choices or { true, false }
  for index, choice in ipairs(choices) do
    if choice == Tuning.read(vcam, path) then
      return app.editor:tune(self.drawn, { { path = path, value = choices[index % #choices + 1] } })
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
---@param editor retake.viewer.Editor
---@param list retake.viewer.Rect
function Panel:draw_settings(canvas, vcam, editor, list)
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
        local changed = editor:has_changed(vcam, setting.path)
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

---@param app retake.viewer.App
---@param area retake.viewer.Rect
---@param mouse { x: number, y: number }
function Panel:draw(app, area, mouse)
  local canvas, vcam, middle = app.canvas, app.editor:vcam(), area.y + HEADER / 2
  self.cells, self.drawn = {}, vcam and cameras.name_of(vcam)
  canvas:rect(area.x, area.y, area.width, area.height, ui.panel)
  local name = ui.fit(canvas, self.drawn or "no vcam", 15, WIDTH - 70)
  canvas:text("◀", area.x + MARGIN, middle, 12, ui.dim)
  canvas:text("▶", area.x + WIDTH - MARGIN - 10, middle, 12, ui.dim)
  canvas:text(name, area.x + (WIDTH - canvas:text(name, 0, 0, 15, 0)) / 2, middle, 15, ui.text)
  if vcam then
    local height = math.max(0, area.height - HEADER - FOOTER)
    self:draw_settings(canvas, vcam, app.editor, ui.rect(area.x, area.y + HEADER, WIDTH, height))
  end
  for _, cell in ipairs(app.field and self.cells or {}) do
    if id_of(vcam, cell) == app.field.id then
      app.field:draw(canvas, cell.area)
    end
  end
  local cell, y = self:cell_at(mouse.x, mouse.y), area.y + area.height - FOOTER
  local help = cell and cell.setting.field.help or "Drag a number, or click it and type. "
    .. ("Tab: next vcam. %s+W: write to the script. "):format(ui.reserved_modifier)
    .. "Ctrl+C: copy as Lua. Ctrl+Z: undo."
  canvas:rect(area.x + MARGIN, y + 2, WIDTH - 2 * MARGIN, 1, ui.well)
  for index, line in ipairs(ui.wrap(canvas, help, 11, WIDTH - 2 * MARGIN)) do
    canvas:text(index <= 3 and line or "", area.x + MARGIN, y + 16 * index, 11, ui.dim)
  end
end

return Panel
