--- An animator's parameters as rows: drag or type a number, click a bool, fire a trigger.
local Field = require "retake.viewer.field"
local cameras = require "retake.viewer.cameras"
local internal = require("retake.core").internal
local ui = require "retake.viewer.ui"

local parameters = { ROW = 21 }

local CELL, CROSS = 64, 18
local CLICK = 2 -- Pixels. A press that moves no further is a click.
local PIXELS_A_UNIT = { float = 50, int = 8 }

---@class retake.viewer.Parameter
---@field name string
---@field type string

--- Those of the controller, and any that the script or a played blend tree has added.
---@param animator retake.Animator
---@return retake.viewer.Parameter[]
function parameters.list(animator)
  local list, types = {}, animator.controller and animator.controller.parameters or {}
  for _, name in ipairs(internal.parameter_names(animator)) do
    local is_bool = type(animator:get(name)) == "boolean"
    list[#list + 1] = { name = name, type = types[name] or is_bool and "bool" or "float" }
  end
  table.sort(list, function(a, b) return a.name < b.name end)
  return list
end

---@param app retake.viewer.App
---@param entity string
---@param parameter retake.viewer.Parameter
---@param value number|boolean|nil
local function override(app, entity, parameter, value)
  local session = assert(app.session)
  if app.preview then
    return app:say "Parameters belong to the take. Close this timeline with U"
  end
  session.overrides:set(entity, parameter.name, value, parameter.type == "trigger")
  if app.mode ~= "playing" then
    app.mode = "paused"
    session:show_overrides()
    app:say(value ~= nil and "It takes effect when you play on, with P" or "Released")
  end
end

---@param app retake.viewer.App
---@param entity string
---@param parameter retake.viewer.Parameter
---@param from number
---@param press retake.viewer.Event
---@return retake.viewer.Drag
local function press_number(app, entity, parameter, from, press)
  local has_moved, scale = false, PIXELS_A_UNIT[parameter.type]
  ---@param number number
  local function set(number)
    if math.abs(number) > 2 ^ 53 then
      return app:say(("%g is too large for a parameter"):format(number))
    end
    override(app, entity, parameter, parameter.type == "int" and math.floor(number + 0.5) or number)
  end
  return function(event, released)
    has_moved = has_moved or math.abs(event.x - press.x) > CLICK
    if has_moved then
      set(((from * scale + 0.5) // 1 + event.x - press.x) / scale)
    elseif released then
      app:type_into(Field.new("parameter " .. parameter.name, ("%.6g"):format(from), set))
    end
  end
end

--- A parameter that is held is amber, and has a cross that gives it back to the game. Its cell
--- shows this tick's value, which in the past may be another.
---@param app retake.viewer.App
---@param animator retake.Animator
---@param parameter retake.viewer.Parameter
---@param row retake.viewer.Rect
---@param buttons retake.viewer.Button[] It adds its own.
function parameters.draw(app, animator, parameter, row, buttons)
  local canvas, entity, middle = app.canvas, cameras.name_of(animator.entity), row.y + 9
  local held = assert(app.session).overrides:find(entity, parameter.name)
  local value, color = animator:get(parameter.name), held and ui.accent or ui.text
  local cell = ui.rect(row.x + row.width - CELL - CROSS, row.y, CELL, row.height - 2)
  local text = parameter.type == "trigger" and (value and "set" or "fire")
    or type(value) == "number" and ("%.4g"):format(math.abs(value) < 5e-4 and 0 or value)
    or tostring(value)
  canvas:text(ui.fit(canvas, parameter.name, 12, cell.x - row.x - 6), row.x, middle, 12, color)
  canvas:rect(cell.x, cell.y, cell.width, cell.height,
    value == true and ui.faded(ui.blue, 0.45) or ui.well, parameter.type == "trigger" and 9 or 3)
  text = ui.fit(canvas, text, 12, CELL - 8)
  canvas:text(text, cell.x + (CELL - canvas:text(text, 0, 0, 12, 0)) // 2, middle, 12,
    held and held.value == value and ui.accent or ui.text)
  if app.field and app.field.id == "parameter " .. parameter.name then
    app.field:draw(canvas, cell)
  end
  buttons[#buttons + 1] = { area = cell, press = function(press)
    if type(value) == "number" then
      return press_number(app, entity, parameter, value, press)
    end
    return override(app, entity, parameter, parameter.type == "trigger" or not value)
  end }
  if held then
    canvas:text("×", cell.x + CELL + 4, middle, 14, ui.accent)
    buttons[#buttons + 1] = { area = ui.rect(cell.x + CELL, row.y, CROSS, row.height),
      press = function() override(app, entity, parameter, nil) end }
  end
end

return parameters
