--- The animator panel: one animator's state machine, parameters and windows, why it last changed
--- state, and the world's tasks.
local GraphView = require "retake.viewer.animator.graph_view"
local Transitions = require "retake.viewer.animator.transitions"
local cameras = require "retake.viewer.cameras"
local parameters = require "retake.viewer.animator.parameters"
local tasks = require "retake.viewer.animator.tasks"
local ui = require "retake.viewer.ui"
local windows = require "retake.viewer.animator.windows"

local WIDEST, NARROWEST, MARGIN = 500, 300, 12
local HEADER, TAB, HEADING, LINE = 34, 24, 26, 16
local CHANGES, LEAST_WINDOW_ROWS = 4, 2

---@class retake.viewer.Button
---@field area retake.viewer.Rect
---@field press fun(press: retake.viewer.Event): retake.viewer.Drag?

---@class retake.viewer.AnimatorPanel: retake.viewer.Pane
---@field chosen? string An entity's name, so that the choice outlives a reload.
---@field layer? string
---@field graph_view retake.viewer.GraphView
---@field package buttons retake.viewer.Button[] As last drawn.
---@field package list retake.viewer.Rect The part that scrolls, under the graph.
---@field package scroll number
---@field package list_height number
local Panel = { side = "right" }
Panel.__index = Panel

---@return retake.viewer.AnimatorPanel
function Panel.new()
  return setmetatable({
    graph_view = GraphView.new(), buttons = {}, list = ui.rect(0, 0, 0, 0), scroll = 0,
    list_height = 0,
  }, Panel)
end

---@param app retake.viewer.App
---@return boolean
function Panel.is_shown(_, app)
  return app.shown.animator == true
end

---@param room retake.viewer.Rect
---@return number
function Panel.size(_, _, room)
  return math.max(NARROWEST, math.min(WIDEST, room.width * 0.42 // 1))
end

--- The chosen animator. While that does not exist, it is the oldest that has a controller.
---@param world retake.World
---@return retake.Animator? animator
---@return integer index
---@return retake.Animator[] all
function Panel:animator(world)
  local all, found = world:objects "animator", nil
  for index, animator in ipairs(all) do
    if self.chosen and cameras.name_of(animator.entity) == self.chosen then
      return animator, index, all
    end
    found = found or animator.controller and index
  end
  return all[found or 1], found or 1, all
end

---@param app retake.viewer.App
---@param step integer
function Panel:choose(app, step)
  local _, index, all = self:animator(assert(app.session).world)
  self.chosen = all[1] and cameras.name_of(all[(index - 1 + step) % #all + 1].entity)
end

---@param press retake.viewer.Event
---@return retake.viewer.Drag?
function Panel:press(_, press)
  if press.control ~= "mouse_left" then
    return nil
  end
  for _, button in ipairs(self.buttons) do
    if ui.contains(button.area, press.x, press.y) then
      return button.press(press)
    end
  end
  self.graph_view:click(press.x, press.y)
  return nil
end

---@param event retake.viewer.Event
---@return boolean taken
function Panel:wheel(_, event)
  if ui.contains(self.list, event.x, event.y) then
    self.scroll = self.scroll - 40 * event.value
  else
    self.graph_view:scroll_by(-40 * event.value)
  end
  return true
end

---@package
---@param app retake.viewer.App
---@param title string
function Panel:draw_header(app, title)
  local canvas, area = app.canvas, self.area
  local middle, half = area.y + HEADER / 2, area.width // 2
  title = ui.fit(canvas, title, 15, area.width - 70)
  canvas:text("◀", area.x + MARGIN, middle, 12, ui.dim)
  canvas:text("▶", area.x + area.width - MARGIN - 10, middle, 12, ui.dim)
  canvas:text(title, area.x + half - canvas:text(title, 0, 0, 15, 0) / 2, middle, 15, ui.text)
  for side = 0, 1 do
    table.insert(self.buttons, { area = ui.rect(area.x + side * half, area.y, half, HEADER),
      press = function() self:choose(app, 2 * side - 1) end })
  end
end

--- A tab for each layer, with its state and any weight. Their widths do not change as they play.
---@package
---@param canvas retake.viewer.Canvas
---@param animator retake.Animator
---@param chosen string
---@param y number
---@return number bottom
function Panel:draw_layers(canvas, animator, chosen, y)
  local layers, room = animator.layers, self.area.width - 2 * MARGIN
  local columns = math.min(#layers, #layers == 4 and 2 or 3)
  for index, layer in ipairs(layers) do
    local tab = ui.rect(self.area.x + MARGIN + (index - 1) % columns * room / columns,
      y + (index - 1) // columns * TAB, room / columns - 3, TAB - 3)
    local state, weight = animator:state(layer), animator:layer_weight(layer)
    local text = ("%s%s: %s"):format(layer, weight < 1 and (" ×%.2f"):format(weight) or "",
      state.progress and state.next or not state.progress and state.name or "nothing")
    canvas:rect(tab.x, tab.y, tab.width, tab.height,
      layer == chosen and ui.faded(ui.blue, 0.3) or ui.well, 4)
    canvas:text(ui.fit(canvas, text, 12, tab.width - 12), tab.x + 7, tab.y + 10, 12,
      layer == chosen and ui.text or ui.dim)
    table.insert(self.buttons, { area = tab, press = function() self.layer = layer end })
  end
  return y + math.ceil(#layers / columns) * TAB + 2
end

---@param animator retake.Animator
---@param layer string
---@param change retake.viewer.StateChange?
---@return retake.viewer.LiveLayer
local function live_layer(animator, layer, change)
  local state, world, loops = animator:state(layer), animator.world, true
  for _, shown in ipairs(animator:clips(layer)) do
    loops = loops and shown.clip.loop
  end
  -- An inertial transition has no second state, so only its age says how far it has come.
  local age = change and (world.tick - change.tick) / world.tick_rate
  local progress = state.progress or change and age < change.seconds and age / change.seconds
  return { state = state, change = change, progress = progress or nil, loops = loops }
end

---@package
---@param canvas retake.viewer.Canvas
---@param y number
---@return number bottom
function Panel:draw_way_up(canvas, y)
  local view = self.graph_view
  if view.path ~= "" then
    local text = "▲ " .. ui.fit(canvas, view.path, 12, self.area.width - 60)
    canvas:rect(self.area.x, y, self.area.width, TAB, ui.background)
    canvas:text(text, self.area.x + MARGIN, y + TAB // 2, 12, ui.blue)
    table.insert(self.buttons, { area = ui.rect(self.area.x, y, self.area.width, TAB),
      press = function() view:go_up() end })
  end
  return view.path ~= "" and y + TAB or y
end

--- The layers' tabs, and the chosen layer's graph.
---@package
---@param app retake.viewer.App
---@param animator retake.Animator
---@param mouse { x: number, y: number }
---@return number bottom
---@return retake.viewer.StateChange[] changes That layer's last few.
function Panel:draw_machine(app, animator, mouse)
  local canvas, area, layers, index = app.canvas, self.area, animator.layers, 1
  for each, layer in ipairs(layers) do
    index = layer == self.layer and each or index
  end
  local y = self:draw_layers(canvas, animator, layers[index], area.y + HEADER)
  local outline = animator.controller and Transitions.outline(animator.controller)
  local root = outline and outline.machines[index]
  -- A synced layer takes no transitions of its own. An outermost machine has its leader's name.
  local changes = assert(app.session).transitions:latest(animator,
    outline and root and outline.states[root].name or layers[index], animator.world.tick, CHANGES)
  if not (outline and root and outline.states[root].default) then
    self.graph_view.graph = nil
    canvas:text("This layer has no state machine. The script plays its motions.", area.x + MARGIN,
      y + 14, 11, ui.dim)
    return y + 24, changes
  end
  local graph = self.graph_view:lay_out(canvas, outline, root, area.width)
  y = self:draw_way_up(canvas, y)
  local box = ui.rect(area.x, y, area.width, math.min(graph.height, (area.height - y) * 0.55))
  self.graph_view:draw(canvas, box, live_layer(animator, layers[index], changes[1]), mouse)
  return y + box.height, changes
end

---@package
---@param app retake.viewer.App
---@param animator retake.Animator
---@param y number
---@return number bottom
function Panel:draw_inputs(app, animator, y)
  local canvas, left, row = app.canvas, self.area.x + MARGIN, parameters.ROW
  local half, buttons = (self.area.width - 2 * MARGIN) // 2, {}
  local own, open = parameters.list(animator), windows.list(animator)
  canvas:text("Parameters", left, y + HEADING // 2, 12, ui.blue)
  canvas:text("Windows", left + half + 6, y + HEADING // 2, 12, ui.blue)
  y = y + HEADING
  for index, parameter in ipairs(own) do
    parameters.draw(app, animator, parameter, ui.rect(left, y + (index - 1) * row, half, row),
      buttons)
  end
  for index, window in ipairs(open) do
    windows.draw(canvas, window, ui.rect(left + half + 6, y + (index - 1) * row, half - 6, row))
  end
  canvas:text(own[1] and "" or "none", left, y + 9, 11, ui.dim)
  canvas:text(open[1] and "" or "none in these clips", left + half + 6, y + 9, 11, ui.dim)
  for _, button in ipairs(buttons) do
    if ui.contains(self.list, button.area.x, button.area.y + row // 2) then
      table.insert(self.buttons, button)
    end
  end
  return y + row * math.max(#own, #open, LEAST_WINDOW_ROWS)
end

--- The last transition with its reasons, and a line for each of those before. A click goes there.
---@package
---@param app retake.viewer.App
---@param changes retake.viewer.StateChange[]
---@param y number
---@return number bottom
function Panel:draw_changes(app, changes, y)
  local canvas, left, room = app.canvas, self.area.x + MARGIN, self.area.width - 2 * MARGIN
  canvas:text("Last transitions", left, y + HEADING // 2, 12, ui.blue)
  y = y + HEADING
  local bottom = y + (CHANGES + 2) * LINE
  canvas:text(changes[1] and "" or "none so far", left, y + 8, 11, ui.dim)
  for index, change in ipairs(changes) do
    local time = ("%.2f s"):format(change.tick / assert(app.session).world.tick_rate)
    local width, rule, facts = canvas:text(time, 0, 0, 11, 0), Transitions.explain(change)
    local title = ("%s → %s"):format(change.from or "nothing", change.to or "nothing")
    local x = left + 8 + canvas:text(ui.fit(canvas, title, 12, room - width - 8), left, y + 8, 12,
      index == 1 and ui.accent or ui.dim)
    canvas:text(time, left + room - width, y + 8, 11, ui.dim)
    if index > 1 then
      canvas:text(ui.fit(canvas, change.rule and Transitions.condition(change.rule)
        or "by the script", 11, left + room - width - 8 - x), x, y + 8, 11, ui.faded(ui.dim, 0.7))
    end
    if ui.contains(self.list, left, y + 8) and not app.preview then
      table.insert(self.buttons, { area = ui.rect(left, y, room, LINE),
        press = function() app:seek(change.tick) end })
    end
    y = y + LINE
    local reasons = index == 1 and rule .. "\n" .. facts or ""
    for _, line in ipairs(ui.wrap(canvas, reasons, 12, room - 10)) do
      canvas:text(line, left + 10, y + 8, 12, ui.text)
      y = y + LINE
    end
  end
  return math.max(y, bottom)
end

---@package
---@param app retake.viewer.App
---@param y number
---@return number bottom
function Panel:draw_tasks(app, y)
  local session, left, list = assert(app.session), self.area.x + MARGIN, self.list
  local all = session.world:objects "task"
  app.canvas:text(all[1] and ("Tasks (%d)"):format(#all) or "No tasks", left, y + HEADING // 2, 12,
    ui.blue)
  y = y + HEADING
  for _, task in ipairs(all) do
    if y + tasks.ROW > list.y and y < list.y + list.height then
      tasks.draw(app.canvas, session, task,
        ui.rect(left, y, self.area.width - 2 * MARGIN, tasks.ROW))
    end
    y = y + tasks.ROW
  end
  return y
end

---@param app retake.viewer.App
---@param area retake.viewer.Rect
---@param mouse { x: number, y: number }
function Panel:draw(app, area, mouse)
  local canvas, animator, index, all = app.canvas, self:animator(assert(app.session).world)
  local top, changes = area.y + HEADER, {}
  self.buttons = {}
  canvas:rect(area.x, area.y, area.width, area.height, ui.panel)
  canvas:rect(area.x, area.y, 1, area.height, ui.background)
  self:draw_header(app, animator and cameras.name_of(animator.entity)
    .. (#all > 1 and ("  (%d of %d)"):format(index, #all) or "") or "no animator")
  if animator then
    top, changes = self:draw_machine(app, animator, mouse)
  else
    self.graph_view.graph = nil
  end

  self.list = ui.rect(area.x, top, area.width, math.max(1, area.y + area.height - top))
  self.scroll = math.max(0, math.min(self.scroll, self.list_height - self.list.height))
  canvas:clip(self.list)
  local y = top - self.scroll
  if animator then
    y = self:draw_changes(app, changes, self:draw_inputs(app, animator, y))
  end
  self.list_height = self:draw_tasks(app, y) + self.scroll - top + 6
  ui.scroll_bar(canvas, self.list, self.scroll, self.list_height)
  canvas:clip()
  ui.tip(canvas, self.graph_view:tip(mouse), mouse, area.x + area.width)
end

return Panel
