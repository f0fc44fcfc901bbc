--- A number that is being typed. While there is one, the keyboard belongs to it.
local ui = require "retake.viewer.ui"

---@class retake.viewer.Field
---@field id string Tells the panel that opened it where to draw it.
---@field package text string
---@field package is_selected boolean The old text is still there, and typing replaces it.
---@field package accept fun(number: number)
local Field = {}
Field.__index = Field

---@param id string
---@param text string
---@param accept fun(number: number)
---@return retake.viewer.Field
function Field.new(id, text, accept)
  return setmetatable({ id = id, text = text, accept = accept, is_selected = true }, Field)
end

--- Many keyboards have a comma on the number pad, so it counts as a decimal point.
---@param app retake.viewer.App
---@return boolean is_done False if the text is no number.
function Field:commit(app)
  local text = self.text:gsub(",", ".")
  local number = tonumber(text) or ({ inf = math.huge, ["-inf"] = -math.huge })[text]
  if not number then
    app:say(("'%s' is not a number. Escape keeps the old one."):format(self.text))
  elseif not self.is_selected then
    self.accept(number)
  end
  return number ~= nil
end

---@param app retake.viewer.App
---@param event retake.viewer.Event Of the keyboard.
---@return boolean is_done
function Field:handle(app, event)
  local key = event.value == 1 and event.control
  if event.text or key == "backspace" or key == "delete" then
    local kept = self.is_selected and "" or self.text
    self.text = event.text and kept .. event.text or kept:gsub(utf8.charpattern .. "$", "")
    self.is_selected = false
  elseif key == "return" or key == "keypad_enter" or key == "tab" then
    return self:commit(app)
  end
  return key == "escape"
end

---@param canvas retake.viewer.Canvas
---@param area retake.viewer.Rect
function Field:draw(canvas, area)
  local width = canvas:text(self.text, 0, 0, 12, 0)
  local x = math.min(area.x + 6, area.x + area.width - 4 - width)
  canvas:rect(area.x, area.y, area.width, area.height, ui.background, 3)
  ui.outline(canvas, area, ui.accent)
  canvas:rect(self.is_selected and x or x + width, area.y + 3, self.is_selected and width or 1,
    area.height - 6, self.is_selected and ui.faded(ui.blue, 0.5) or ui.text)
  canvas:text(self.text, x, area.y + area.height // 2, 12, ui.text)
end

return Field
