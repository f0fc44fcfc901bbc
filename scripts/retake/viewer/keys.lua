--- The viewer's own keys, and the card that lists them. A script's bindings win over them.
local cameras = require "retake.viewer.cameras"
local findings = require "retake.viewer.findings"
local retake = require "retake"
local ui = require "retake.viewer.ui"

local keys = {}

local LINE = 16

local sticks = { move = "  Left stick", look = "  Right stick" }

---@class retake.viewer.Shortcut
---@field [integer] string Its keys.
---@field help string
---@field run fun(app: retake.viewer.App, event: retake.viewer.Event)
---@field repeats? boolean
---@field edits? boolean It needs a world.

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

--- The director's view must be open, or the camera's place would be a surprise.
---@param edit fun(editor: retake.viewer.Editor, camera: retake.viewer.Camera)
---@return fun(app: retake.viewer.App)
local function from_view(edit)
  return function(app)
    if not app.shown.director then
      return app:say "First open the director's view with V, and fly to the place"
    end
    app.flight.is_following = false
    edit(app.editor, app.flight:camera())
  end
end

---@param app retake.viewer.App
local function look_through(app)
  local vcam = app.editor:vcam()
  if vcam then
    app.flight:look_through(vcam.state)
    app.shown.director, app.editor.chosen = true, cameras.name_of(vcam)
  end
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
  { ".", ";", help = "A tick on; ten with Shift", run = step(1), repeats = true },
  { "home", help = "To the start", run = function(app) app:seek(-math.huge) end },
  { "end", help = "To the end", run = function(app) app:seek(math.huge) end },
  { "f1", "h", help = "These keys", run = toggle "keys" },
  { "f2", "g", help = "Thirds and zones", run = toggle "guides" },
  { "f3", "i", help = "Live camera, animator states", run = toggle "status" },
  { "f4", "k", help = "Skeletons", run = toggle "skeletons" },
  { "f11", "j", help = "Depth of field", run = toggle "sharp" },
  { "f5", help = "Reload", run = function(app) app:reload() end },
  { "f6", "v", help = "Director's view", run = function(app)
    app.shown.director, app.flight.is_following = not app.shown.director, true
  end },
  { "f7", "t", help = "Tuning panel", run = toggle "panel" },
  { "f8", "l", help = "Timeline", run = toggle "timeline" },
  { "f12", "e", help = "Animator panel and tasks", run = toggle "animator" },
  { "n", help = "Next finding; Shift goes back", edits = true, run = function(app, event)
    findings.jump(app, event.shift and -1 or 1)
  end },
  { "y", help = "The last rig beside this one", run = function(app)
    app.shown.comparison = app.shown.director or not app.shown.comparison
    app.shown.director = false
  end },
  { "f9", "m", help = "Capture the mouse", run = function(app) app:capture(not app.captured) end },
  { "f10", "u", help = "A sequence's own timeline", edits = true, run = function(app)
    app:toggle_preview()
  end },
  { "pagedown", "pageup", help = "Another sequence", run = function(app, event)
    app:choose_sequence(event.control == "pageup" and -1 or 1)
  end },
  { "escape", help = "Release the mouse, close a card", run = function(app)
    app:capture(false)
  end },
  { "tab", help = "Choose the next vcam", edits = true, run = function(app, event)
    app:choose_vcam(event.shift and -1 or 1)
  end },
  { "c", help = "Make a vcam from the view", edits = true, run = from_view(function(editor, camera)
    editor:add_vcam(camera)
  end) },
  { "b", help = "Bring the vcam to the view", edits = true, run = from_view(function(editor, camera)
    editor:move_vcam(camera)
  end) },
  { "o", help = "Look through the vcam", edits = true, run = look_through },
  { "x", help = "Film the shot with the vcam", edits = true, run = function(app)
    app.panes.tracks:assign(app, (app.editor:vcam()))
  end },
  { "ctrl+w", help = "Write changes to the script", edits = true, run = function(app)
    app.editor:write()
  end },
  { "ctrl+c", help = "Copy the vcam as Lua", edits = true, run = function(app)
    app.editor:copy_vcam()
  end },
  { "ctrl+z", help = "Undo; with Shift, redo", run = function(app, event)
    app.editor:step(event.shift and 1 or -1)
  end },
  { "ctrl+y", help = "Redo", run = function(app) app.editor:step(1) end },
  { "ctrl+s", help = "Save the take", run = function(app) app:save_take() end },
  { "ctrl+n", help = "Start a new take", run = function(app) app:reload { fresh = true } end },
  { "ctrl+q", "quit", help = "Quit", run = function(app) app.closed = true end },
}

--- A shortcut goes by the letter on its key. Where that is not Latin, it goes by the position.
---@param event retake.viewer.Event
---@param controls retake.viewer.Controls
---@param is_playing? boolean Then the keys that move win over a shortcut in their position.
---@return retake.viewer.Shortcut?
function keys.find(event, controls, is_playing)
  local latin = event.control:find "[\x80-\xFF]" and event.position or event.control
  local is_bound = controls:is_bound(event.control)
    or is_playing and event.position and controls:is_bound("@" .. event.position)
  local name = event.ctrl and "ctrl+" .. latin or not is_bound and latin
  for _, shortcut in ipairs(event.value == 1 and shortcuts or {}) do
    for _, key in ipairs(shortcut) do
      if key == name and (shortcut.repeats or not event.repeated) then
        return shortcut
      end
    end
  end
end

--- Runs a shortcut for a button, which works even if the script has taken the key.
---@param key string
---@param app retake.viewer.App
function keys.run(key, app)
  for _, shortcut in ipairs(shortcuts) do
    if shortcut[1] == key and (app.session or not shortcut.edits) then
      app.editor:finish()
      shortcut.run(app, { control = key, value = 1, x = 0, y = 0, dx = 0, dy = 0 })
    end
  end
end

---@param canvas retake.viewer.Canvas
---@param controls table
---@return string
function keys.spell(canvas, controls)
  local names = #controls > 0 and controls
    or { controls.forward or "", controls.left or "", controls.back or "", controls.right or "" }
  local text = table.concat(names, "  "):gsub("  quit", "")
    :gsub("ctrl%+([wn])$", ui.reserved_modifier .. "+%1")
    :gsub("@(%a)", function(position) return canvas:key_at(position) end)
  return (text:gsub("%f[%w]%l", string.upper):gsub("_", " "))
end

---@param canvas retake.viewer.Canvas
---@param area retake.viewer.Rect
---@param controls retake.viewer.Controls
function keys.draw(canvas, area, controls)
  local game, own = { { "Right-drag", "look" } }, {}
  for action, bound in retake.pairs(controls.bindings) do
    local stick = #bound == 0 and sticks[action] or ""
    game[#game + 1] = { keys.spell(canvas, bound) .. stick, action }
  end
  game[#game + 1] = { "Drag, Shift+drag, wheel", "director's camera" }
  local flying = keys.spell(canvas, { "@w", "@a", "@s", "@d", "@q", "@e" })
  game[#game + 1] = { "Right-drag with  " .. flying, "fly it" }
  for index, shortcut in ipairs(shortcuts) do
    own[index] = { keys.spell(canvas, shortcut), shortcut.help }
  end
  -- The last shortcuts go under the game's keys, so that the card fits a small window.
  local kept = (#own + #game + 2) // 2
  if kept < #own then
    game[#game + 1] = { "", "" }
    table.move(own, kept + 1, #own, #game + 1, game)
    own = table.move(own, 1, kept, 1, {})
  end
  local width, height = 800, LINE * math.max(#game, #own) + 26
  local x = area.x + math.max(0, area.width - width) // 2
  local y = area.y + math.max(0, area.height - height) // 2
  canvas:rect(x - 1, y - 1, width + 2, height + 2, ui.faded(ui.dim, 0.5), 9)
  canvas:rect(x, y, width, height, ui.background, 8)
  for _, column in ipairs { { own, x + 18, 130 }, { game, x + 380, 220 } } do
    for index, row in ipairs(column[1]) do
      local left, room, middle = column[2], column[3], y + 4 + LINE * index
      canvas:text(ui.fit(canvas, row[1], 12, room - 6), left, middle, 12, ui.accent)
      canvas:text(row[2], left + room, middle, 12, ui.text)
    end
  end
end

return keys
