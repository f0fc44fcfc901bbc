--- Places a graph in a column of a given width. States go in rows, by how many transitions they are
--- from the default one, and each arrow bends to keep clear of the other states.
local ui = require "retake.viewer.ui"

local layout = {}

local NODE_HEIGHT, PILL_HEIGHT, PILL_WIDTH = 30, 20, 54
local NARROWEST, WIDEST = 76, 132
local COLUMN_GAP, ROW_PITCH, MARGIN = 22, 66, 10
local STEPS = 24
--- How far the middle of an arrow may go aside, in pixels. The first keeps two opposite ones apart.
local BENDS = { 7, 22, -22, 38, -38, 56, -56, 80, -80 }
local MOST_ROUTED = 600 -- With more arrows than this, no bend would make them readable.

---@param node retake.viewer.Node
---@return boolean
local function is_pill(node)
  return node.state == nil
end

--- The nodes by their distance from the entry. Those that only "any" or a script reaches start anew
--- on the first row of states.
---@param graph retake.viewer.Graph
---@return retake.viewer.Node[][]
local function ranks_of(graph)
  local targets, seen, ranks, ends = {}, {}, { {} }, {}
  for _, edge in ipairs(graph.edges) do
    targets[edge.from] = targets[edge.from] or {}
    table.insert(targets[edge.from], edge.to)
  end
  ---@param starts retake.viewer.Node[]
  local function spread(starts)
    local rank = 2
    while starts[1] do
      local following = {}
      for _, node in ipairs(starts) do
        if not seen[node] and not is_pill(node) then
          seen[node], ranks[rank] = true, ranks[rank] or {}
          table.insert(ranks[rank], node)
          local onward = targets[node] or {}
          table.move(onward, 1, #onward, #following + 1, following)
        end
      end
      starts, rank = following, rank + 1
    end
  end
  for _, node in ipairs(graph.nodes) do
    if is_pill(node) then
      table.insert(node.role == "exit" and ends or ranks[1], node)
      spread(targets[node] or {})
    end
  end
  for _, node in ipairs(graph.nodes) do
    spread { node }
  end
  ranks[#ranks + 1] = ends[1] and ends or nil
  return ranks
end

--- Each node goes near the mean place of the neighbours that have theirs.
---@param rank retake.viewer.Node[]
---@param neighbours table<retake.viewer.Node, retake.viewer.Node[]>
local function sort_rank(rank, neighbours)
  local keys, order = {}, {}
  for index, node in ipairs(rank) do
    local sum, count = 0, 0
    for _, other in ipairs(neighbours[node] or {}) do
      if other.box then
        sum, count = sum + other.box.x + other.box.width / 2, count + 1
      end
    end
    keys[node], order[node] = count > 0 and sum / count or math.huge, index
  end
  table.sort(rank, function(a, b)
    return keys[a] < keys[b] or keys[a] == keys[b] and order[a] < order[b]
  end)
end

---@param graph retake.viewer.Graph
---@param width number
---@param node_width number
---@return retake.viewer.Node[][] rows
local function place_nodes(graph, width, node_width)
  local neighbours, rows = {}, {}
  for _, edge in ipairs(graph.edges) do
    for node, other in pairs { [edge.from] = edge.to, [edge.to] = edge.from } do
      neighbours[node] = neighbours[node] or {}
      table.insert(neighbours[node], other)
    end
  end
  local room = width - 2 * MARGIN
  local columns = math.max(1, room // (node_width + COLUMN_GAP))
  for _, rank in ipairs(ranks_of(graph)) do
    sort_rank(rank, neighbours)
    local per_row = math.ceil(#rank / math.ceil(math.max(1, #rank) / columns))
    for first = 1, #rank, math.max(1, per_row) do
      local row = table.move(rank, first, math.min(#rank, first + per_row - 1), 1, {})
      local middle = MARGIN + PILL_HEIGHT / 2 + #rows * ROW_PITCH
      for index, node in ipairs(row) do
        local wide = is_pill(node) and PILL_WIDTH or node_width
        local high = is_pill(node) and PILL_HEIGHT or NODE_HEIGHT
        node.box = ui.rect(MARGIN + room * (index - 0.5) / #row - wide / 2, middle - high / 2,
          wide, high)
      end
      rows[#rows + 1] = row
    end
  end
  graph.height = 2 * MARGIN + PILL_HEIGHT / 2 + NODE_HEIGHT / 2 + (#rows - 1) * ROW_PITCH
  return rows
end

---@param box retake.viewer.Rect
---@param point { x: number, y: number }
---@param margin number
---@return boolean
local function is_near(box, point, margin)
  return point.x > box.x - margin and point.x < box.x + box.width + margin
    and point.y > box.y - margin and point.y < box.y + box.height + margin
end

--- A parabola from the edge of one box to the edge of the other.
---@param edge retake.viewer.Edge
---@param bend number
---@return { x: number, y: number }[]
local function curve(edge, bend)
  local a, b = edge.from.box, edge.to.box
  local x, y = a.x + a.width / 2, a.y + a.height / 2
  local dx, dy = b.x + b.width / 2 - x, b.y + b.height / 2 - y
  local aside = 4 * bend / math.sqrt(dx * dx + dy * dy)
  ---@param share number
  local function at(share)
    local lift = aside * share * (1 - share)
    return { x = x + dx * share - dy * lift, y = y + dy * share + dx * lift }
  end
  ---@param box retake.viewer.Rect
  ---@param inside number
  local function share_at_rim(box, inside)
    local outside = 0.5
    for _ = 1, 10 do
      local middle = (inside + outside) / 2
      if is_near(box, at(middle), 2) then
        inside = middle
      else
        outside = middle
      end
    end
    return outside
  end
  local first, last, points = share_at_rim(a, 0), share_at_rim(b, 1), {}
  for step = 0, STEPS do
    points[step + 1] = at(first + (last - first) * step / STEPS)
  end
  return points
end

--- A state that starts itself again has a loop on its top right corner.
---@param box retake.viewer.Rect
---@return { x: number, y: number }[]
local function loop(box)
  local points = {}
  for step = 0, STEPS do
    local angle = math.rad(180 + 270 * step / STEPS)
    points[step + 1] = {
      x = box.x + box.width + 9 * math.cos(angle), y = box.y + 9 * math.sin(angle),
    }
  end
  return points
end

--- How many of an arrow's points lie on other nodes, or outside the picture.
---@param edge retake.viewer.Edge
---@param points { x: number, y: number }[]
---@param rows retake.viewer.Node[][]
---@param whole retake.viewer.Rect
---@return integer
local function collisions(edge, points, rows, whole)
  local count = 0
  for _, point in ipairs(points) do
    count = count + (is_near(whole, point, -2) and 0 or 3)
    local row = (point.y - MARGIN - PILL_HEIGHT / 2 + ROW_PITCH / 2) // ROW_PITCH + 1
    for _, node in ipairs(rows[row] or {}) do
      count = count + (node ~= edge.from and node ~= edge.to and is_near(node.box, point, 5)
        and 1 or 0)
    end
  end
  return count
end

--- Gives each node its box and each edge its points, from the top left of the graph.
---@param graph retake.viewer.Graph
---@param width number
---@param measure fun(text: string): number
function layout.arrange(graph, width, measure)
  local node_width = NARROWEST
  for _, node in ipairs(graph.nodes) do
    node_width = math.min(WIDEST, math.max(node_width, measure(node.name) + 20))
  end
  local rows = place_nodes(graph, width, node_width)
  local whole = ui.rect(0, 0, width, graph.height)
  for _, edge in ipairs(graph.edges) do
    local fewest = math.huge
    edge.points = edge.from == edge.to and loop(edge.from.box) or {}
    for index = 1, edge.from == edge.to and 0 or #graph.edges > MOST_ROUTED and 1 or #BENDS do
      local points = curve(edge, BENDS[index])
      local count = collisions(edge, points, rows, whole)
      if count < fewest then
        edge.points, fewest = points, count
      end
      if count == 0 then
        break
      end
    end
  end
end

return layout
