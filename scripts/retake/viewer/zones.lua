--- A vcam's dead and soft zones on its picture: where they are, and what dragging them does.
local cameras = require "retake.viewer.cameras"
local ui = require "retake.viewer.ui"
local values = require "retake.viewer.edit.values"

local zones = {}

local REACH = 6 -- Pixels.

---@param vcam retake.Vcam?
---@return any component The aim or the body that has zones, if one does.
---@return string slot
function zones.owner(vcam)
  for _, slot in ipairs(vcam and { "aim", "body" } or {}) do
    local component = assert(vcam)[slot]
    if component and cameras.optional(component, "dead_zone")
      and cameras.optional(component, "soft_zone") then
      return component, slot
    end
  end
  return nil, ""
end

---@param view retake.viewer.Rect
---@param screen retake.Vec3
---@return number x
---@return number y
function zones.center(view, screen)
  return view.x + (0.5 + screen.x) * view.width, view.y + (0.5 - screen.y) * view.height
end

---@param view retake.viewer.Rect
---@param screen retake.Vec3
---@param size retake.Vec3
---@return retake.viewer.Rect
function zones.rect(view, screen, size)
  local width, height = math.min(size.x, 4) * view.width, math.min(size.y, 4) * view.height
  local x, y = zones.center(view, screen)
  return ui.rect(x - width / 2, y - height / 2, width, height)
end

--- The option that a press takes hold of, and how much a pixel across and a pixel down add to it.
---@param view retake.viewer.Rect
---@param component any
---@param press retake.viewer.Event
---@return string? option
---@return number across
---@return number down
local function grip_at(view, component, press)
  local x, y = zones.center(view, component.screen)
  local dx, dy = press.x - x, press.y - y
  local is_on_center = math.max(math.abs(dx), math.abs(dy)) <= REACH
  for _, option in ipairs(is_on_center and {} or { "dead_zone", "soft_zone" }) do
    -- A zone of no size still has edges to pull, just outside the centre's handle.
    local size = component[option]
    local beyond_x = math.abs(dx) - math.max(size.x * view.width / 2, REACH)
    local beyond_y = math.abs(dy) - math.max(size.y * view.height / 2, REACH)
    if math.abs(math.max(beyond_x, beyond_y)) <= REACH then
      return option, beyond_x >= -REACH and (dx < 0 and -2 or 2) / view.width or 0,
        beyond_y >= -REACH and (dy < 0 and -2 or 2) / view.height or 0
    end
  end
  local is_inside = ui.contains(zones.rect(view, component.screen, component.dead_zone),
    press.x, press.y)
  return (is_on_center or is_inside) and "screen" or nil, 1 / view.width, -1 / view.height
end

--- An edge or a corner resizes its zone about the centre, and the middle moves both zones.
---@param editor retake.viewer.Editor
---@param view retake.viewer.Rect
---@param vcam retake.Vcam?
---@param press retake.viewer.Event
---@return retake.viewer.Drag?
function zones.drag(editor, view, vcam, press)
  local component, slot = zones.owner(vcam)
  if not component then
    return nil
  end
  local option, across, down = grip_at(view, component, press)
  if not option then
    return nil
  end
  local name, start = cameras.name_of(vcam), component[option]
  ---@param from number
  ---@param by number
  local function moved(from, by)
    local to = by == 0 and values.tidy(from) or values.round(from + by)
    return option == "screen" and math.max(-0.5, math.min(0.5, to)) or math.max(0, to)
  end
  return function(event)
    local value = {
      moved(start.x, across * (event.x - press.x)), moved(start.y, down * (event.y - press.y)),
    }
    editor.chosen = name
    editor:tune(name, { { path = { slot, option }, value = value } })
  end
end

return zones
