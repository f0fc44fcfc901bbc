--- The viewer's own keys, and the card that lists them. A script's bindings win over them.
local retake = require "retake"
local ui = require "retake.viewer.ui"

local keys = {}

local sticks = { move = "  Left stick", look = "  Right stick" }

---@class retake.viewer.Shortcut
---@field [integer] string Its keys.
---@field help string
---@field run fun(app: retake.viewer.App, event: retake.viewer.Event)
---@field repeats? boolean

---@param name string
---@return fun(app: retake.viewer.App)
local function toggle(name)
  return function(app) app.shown[name] = not app.shown[name] end
end

---@param direction integer
---@return fun(app: retake.viewer.App, event: retake.viewer.Event)
local function step(direction)
  return function(app, event) app:step_by(direction * (event.shift and 10 or 1)) end
end

---@type retake.viewer.Shortcut[]
local shortcuts = {
  { "p", "pad_start", help = "Pause, or play on from here", run = function(app)
    app:set_mode(app.mode == "paused" and "playing" or "paused")
  end },
  { "return", help = "Watch what was recorded", run = function(app)
    app:set_mode(app.mode == "reviewing" and "paused" or "reviewing")
  end },
  { ",", help = "A tick back; ten with Shift", run = step(-1), repeats = true },
  { ".", help = "A tick on; ten with Shift", run = step(1), repeats = true },
  { "home", help = "To the start", run = function(app) app:seek(-math.huge) end },
  { "end", help = "To the end", run = function(app) app:seek(math.huge) end },
  { "f1", "h", help = "These keys", run = toggle "keys" },
  { "f2", "g", help = "Thirds and zones", run = toggle "guides" },
  { "f3", "i", help = "Live camera, animator states", run = toggle "status" },
  { "f4", "k", help = "Skeletons", run = toggle "skeletons" },
  { "f5", help = "Reload", run = function(app) app:reload() end },
  { "f6", "v", help = "Director's view", run = toggle "director" },
  { "f7", "t", help = "Tuning panel", run = toggle "panel" },
  { "f8", "l", help = "Timeline", run = toggle "timeline" },
  { "f9", "m", help = "Capture the mouse", run = function(app) app:capture(not app.captured) end },
  { "escape", help = "Release the mouse", run = function(app) app:capture(false) end },
  { "tab", help = "Tune the next vcam", run = function(app, event)
    app:choose_vcam(event.shift and -1 or 1)
  end },
  { "ctrl+c", help = "Copy the vcam as Lua", run = function(app) app:copy_vcam() end },
  { "ctrl+z", help = "Undo all tuning", run = function(app) app:undo_tuning() end },
  { "ctrl+s", help = "Save the take", run = function(app) app:save_take() end },
  { "ctrl+n", help = "Start a new take", run = function(app) app:reload { fresh = true } end },
  { "ctrl+q", "quit", help = "Quit", run = function(app) app.closed = true end },
}

---@param event retake.viewer.Event
---@param controls retake.viewer.Controls
---@return retake.viewer.Shortcut?
function keys.find(event, controls)
  local name = event.ctrl and "ctrl+" .. event.control
    or not controls:is_bound(event.control) and event.control
  for _, shortcut in ipairs(event.value == 1 and shortcuts or {}) do
    for _, key in ipairs(shortcut) do
      if key == name and (shortcut.repeats or not event.repeated) then
        return shortcut
      end
    end
  end
end

---@param controls table
---@return string
local function spell(controls)
  local names = #controls > 0 and controls
    or { controls.forward or "", controls.left or "", controls.back or "", controls.right or "" }
  local text = table.concat(names, "  "):gsub("  quit", ""):gsub("%f[%w]%l", string.upper)
  return (text:gsub("_", " "))
end

---@param canvas retake.viewer.Canvas
---@param area retake.viewer.Rect
---@param controls retake.viewer.Controls
function keys.draw(canvas, area, controls)
  local game, own = { { "Right-drag", "look" } }, {}
  for action, bound in retake.pairs(controls.bindings) do
    game[#game + 1] = { spell(bound) .. (#bound == 0 and sticks[action] or ""), action }
  end
  game[#game + 1] = { "Drag, Shift+drag, wheel", "director's camera" }
  for index, shortcut in ipairs(shortcuts) do
    own[index] = { spell(shortcut), shortcut.help }
  end
  local width, height = 730, 17 * math.max(#game, #own) + 26
  local x = area.x + math.max(0, area.width - width) // 2
  local y = area.y + math.max(0, area.height - height) // 2
  canvas:rect(x, y, width, height, ui.background, 8)
  for _, column in ipairs { { own, x + 18, 100 }, { game, x + 350, 240 } } do
    for index, row in ipairs(column[1]) do
      local left, room, middle = column[2], column[3], y + 4 + 17 * index
      canvas:text(ui.fit(canvas, row[1], 12, room - 6), left, middle, 12, ui.accent)
      canvas:text(row[2], left + room, middle, 12, ui.text)
    end
  end
end

return keys
