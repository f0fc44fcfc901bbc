--- Draws a layer's state machine, with its live state and transition. A click opens a machine.
local Transitions = require "retake.viewer.animator.transitions"
local graphs = require "retake.viewer.animator.graph"
local layout = require "retake.viewer.animator.graph_layout"
local ui = require "retake.viewer.ui"

local MOST_TIPS = 10
local FEW_EDGES = 40 -- With more, those that do not leave the live state are fainter still.
local PILL_COLORS = {
  entry = 0x2F5A3FFF, any = 0x285A60FF, exit = 0x63343AFF, outside = 0x3A3F4BFF,
}

---@class retake.viewer.LiveLayer What a layer is doing on this tick.
---@field state retake.LayerState
---@field change? retake.viewer.StateChange Its last.
---@field progress? number Of that change, while it runs.
---@field loops boolean Whether all its clips do.

---@class retake.viewer.GraphView
---@field graph? retake.viewer.Graph
---@field area retake.viewer.Rect
---@field path string Of the machine that is open. It is empty for the outermost.
---@field package width? number That the graph was laid out for.
---@field package scroll number
---@field package followed? string The live state that it last scrolled to.
local GraphView = {}
GraphView.__index = GraphView

---@return retake.viewer.GraphView
function GraphView.new()
  return setmetatable({ path = "", scroll = 0, area = ui.rect(0, 0, 0, 0) }, GraphView)
end

--- The open machine is known by its path, so it stays open over a reload.
---@param canvas retake.viewer.Canvas
---@param outline retake.viewer.ControllerOutline
---@param root integer
---@param width number
---@return retake.viewer.Graph
function GraphView:lay_out(canvas, outline, root, width)
  local machine, states = root, outline.states
  for index = root + 1, #states do
    if not states[index].parent then
      break
    end
    machine = states[index].default and states[index].path == self.path and index or machine
  end
  self.path = states[machine].path
  local graph = self.graph
  if not graph or graph.outline ~= outline or graph.machine ~= machine or self.width ~= width then
    graph = graphs.of(outline, machine)
    layout.arrange(graph, width, function(text) return canvas:text(text, 0, 0, 12, 0) end)
    self.graph, self.width, self.followed = graph, width, nil
  end
  return graph
end

---@param pixels number
function GraphView:scroll_by(pixels)
  self.scroll = self.scroll + pixels
end

--- Where a node is in the window.
---@param node retake.viewer.Node
---@return retake.viewer.Rect
function GraphView:box_of(node)
  local box = node.box
  return ui.rect(self.area.x + box.x, self.area.y + box.y - self.scroll, box.width, box.height)
end

---@param x number
---@param y number
---@return retake.viewer.Node?
function GraphView:node_at(x, y)
  for _, node in ipairs(ui.contains(self.area, x, y) and self.graph and self.graph.nodes or {}) do
    if ui.contains(self:box_of(node), x, y) then
      return node
    end
  end
end

---@package
---@param x number
---@param y number
---@return retake.viewer.Edge?
function GraphView:edge_at(x, y)
  local nearest, least = nil, 8 ^ 2
  for _, edge in ipairs(ui.contains(self.area, x, y) and assert(self.graph).edges or {}) do
    for _, point in ipairs(edge.points) do
      local gap = (self.area.x + point.x - x) ^ 2 + (self.area.y + point.y - self.scroll - y) ^ 2
      if gap < least then
        nearest, least = edge, gap
      end
    end
  end
  return nearest
end

function GraphView:go_up()
  self.path = self.path:match "^(.*)/" or ""
end

---@param x number
---@param y number
function GraphView:click(x, y)
  local node = self:node_at(x, y)
  if node and node.role == "machine" then
    self.path = assert(self.graph).outline.states[node.state].path
  elseif node and (node.role == "outside" or node.role == "exit") then
    self:go_up()
  end
end

---@package
---@param canvas retake.viewer.Canvas
---@param edge retake.viewer.Edge
---@param color integer
---@param width number
---@param progress? number Where a dot is on its way along.
function GraphView:draw_edge(canvas, edge, color, width, progress)
  local points, left, top = edge.points, self.area.x, self.area.y - self.scroll
  local tip, before = points[#points], points[#points - 1]
  if math.max(tip.y, points[1].y) < self.scroll - 80
    or math.min(tip.y, points[1].y) > self.scroll + self.area.height + 80 then
    return
  end
  local is_off = edge.rules[1] ~= nil
  for _, rule in ipairs(edge.rules) do
    is_off = is_off and not rule.active
  end
  for index = 3, #points, is_off and 4 or 2 do
    local a, b = points[index - 2], points[index]
    canvas:line(left + a.x, top + a.y, left + b.x, top + b.y, color, width)
  end
  local angle = math.atan(before.y - tip.y, before.x - tip.x)
  for turn = -0.45, 0.45, 0.9 do
    canvas:line(left + tip.x, top + tip.y, left + tip.x + 8 * math.cos(angle + turn),
      top + tip.y + 8 * math.sin(angle + turn), color, width + 0.3)
  end
  if progress then
    local point = points[1 + math.floor(math.min(1, progress) * (#points - 1) + 0.5)]
    ui.dot(canvas, left + point.x, top + point.y, 4.5, color)
  end
end

--- A live node is as bright as its share of the pose, and has a bar for its place in the cycle.
---@package
---@param canvas retake.viewer.Canvas
---@param node retake.viewer.Node
---@param playing? { path: string, weight: number, cycles: number }
function GraphView:draw_node(canvas, node, playing)
  local box = self:box_of(node)
  local x, y, width, height = box.x, box.y, box.width, box.height
  if y > self.area.y + self.area.height or y + height < self.area.y then
    return
  end
  local radius, text = node.state and 5 or height / 2, node.name
  if node.role == "machine" then
    canvas:rect(x + 3, y + 3, width, height, 0x485162FF, radius)
    text = playing and "▸ " .. playing.path:match "[^/]*$" or text .. " ▸"
  end
  if playing then
    canvas:rect(x - 2, y - 2, width + 4, height + 4, ui.accent, radius + 2)
  end
  canvas:rect(x, y, width, height, PILL_COLORS[node.role] or 0x343B48FF, radius)
  local middle, size = y + height // 2, node.state and 12 or 11
  if playing then
    canvas:rect(x, y, width, height, ui.faded(ui.accent, 0.3 * playing.weight), radius)
    canvas:rect(x + 4, y + height - 4, (width - 8) * playing.cycles, 2, ui.accent)
    if node.role == "machine" then
      local name = ui.fit(canvas, node.name, 10, width - 8)
      canvas:text(name, x + (width - canvas:text(name, 0, 0, 10, 0)) / 2, y + 7, 10, ui.text)
      middle, size = middle + 3, 11
    end
  end
  text = ui.fit(canvas, text, size, width - 8)
  canvas:text(text, x + (width - canvas:text(text, 0, 0, size, 0)) / 2, middle, size, ui.text)
end

---@package
---@param live retake.viewer.LiveLayer
---@return table<retake.viewer.Node, table> playing
---@return retake.viewer.Node? latest The one that will be left when the fade is over.
function GraphView:playing(live)
  local by_path, state, playing = assert(self.graph).by_path, live.state, {}
  for _, head in ipairs {
    { state.name, 1 - (state.progress or 0), state.normalized_time },
    { state.next, state.progress, state.next_normalized_time },
  } do
    if by_path[head[1]] then
      playing[by_path[head[1]]] = { path = head[1], weight = head[2],
        cycles = live.loops and head[3] % 1 or math.max(0, math.min(1, head[3])) }
    end
  end
  return playing, by_path[state.progress and state.next or state.name]
end

--- It follows the live state only when that changes, so the wheel can still look elsewhere.
---@package
---@param node retake.viewer.Node?
function GraphView:keep_in_view(node)
  local height = self.area.height
  if node and node.name ~= self.followed then
    self.followed = node.name
    if node.box.y < self.scroll or node.box.y + node.box.height > self.scroll + height then
      self.scroll = node.box.y - height // 2
    end
  end
  self.scroll = math.max(0, math.min(self.scroll, assert(self.graph).height - height))
end

---@param canvas retake.viewer.Canvas
---@param area retake.viewer.Rect
---@param live retake.viewer.LiveLayer
---@param mouse { x: number, y: number }
function GraphView:draw(canvas, area, live, mouse)
  local graph = assert(self.graph)
  local playing, latest = self:playing(live)
  self.area = area
  self:keep_in_view(latest)
  local pointed = self:node_at(mouse.x, mouse.y)
  local pointed_edge = not pointed and self:edge_at(mouse.x, mouse.y)
  local taken = live.change and graph.by_rule[live.change.rule]
  canvas:rect(area.x, area.y, area.width, area.height, ui.background)
  canvas:clip(area)
  local faint, bright = ui.faded(ui.dim, #graph.edges > FEW_EDGES and 0.16 or 0.4), {}
  for _, edge in ipairs(graph.edges) do
    if edge == pointed_edge or not pointed_edge and edge.from == (pointed or latest) then
      bright[#bright + 1] = edge
    elseif edge ~= taken then
      self:draw_edge(canvas, edge, faint, 1)
    end
  end
  for _, edge in ipairs(bright) do
    self:draw_edge(canvas, edge, (pointed or pointed_edge) and ui.blue or ui.text, 1.3)
  end
  if taken then
    self:draw_edge(canvas, taken, ui.faded(ui.accent, live.progress and 1 or 0.7),
      live.progress and 2.5 or 1.5, live.progress)
  end
  for _, node in ipairs(graph.nodes) do
    self:draw_node(canvas, node, playing[node])
  end
  ui.scroll_bar(canvas, area, self.scroll, graph.height)
  canvas:clip()
end

--- The transitions that leave the node under the mouse, or those of the arrow under it.
---@param mouse { x: number, y: number }
---@return string[] lines
function GraphView:tip(mouse)
  local graph, lines = self.graph, {}
  local node = self:node_at(mouse.x, mouse.y)
  local edge = graph and not node and self:edge_at(mouse.x, mouse.y)
  -- In the controller's order, which is their priority.
  for _, rule in ipairs(graph and (node or edge) and graph.outline.transitions or {}) do
    local own = assert(graph).by_rule[rule]
    if own and (own == edge or own.from == node) then
      local states = assert(graph).outline.states
      lines[#lines + 1] = ("%s → %s  %s"):format(
        rule.from_any and "any" or rule.from_entry and "entry" or states[rule.source].path,
        rule.exits and "exit" or states[rule.target].path, Transitions.condition(rule))
    end
  end
  if #lines > MOST_TIPS then
    lines[MOST_TIPS] = ("and %d more"):format(#lines - MOST_TIPS + 1)
  elseif node and node.state and #lines == 0 then
    lines[1] = ("%s has no transition of its own"):format(node.name)
  end
  return table.move(lines, 1, MOST_TIPS, 1, {})
end

return GraphView
