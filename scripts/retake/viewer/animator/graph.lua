--- One state machine as nodes and arrows. A machine inside it is one node.
local graph = {}

---@class retake.viewer.Node
---@field name string
---@field role "state"|"machine"|"entry"|"any"|"exit"|"outside"
---@field state? integer Its index in the outline.
---@field box retake.viewer.Rect The layout sets it.

---@class retake.viewer.Edge All the transitions from one node to another.
---@field from retake.viewer.Node
---@field to retake.viewer.Node
---@field rules retake.viewer.TransitionOutline[] It is empty for the way to the default state.
---@field points { x: number, y: number }[] The layout sets them.

---@class retake.viewer.Graph
---@field outline retake.viewer.ControllerOutline
---@field machine integer
---@field nodes retake.viewer.Node[]
---@field edges retake.viewer.Edge[]
---@field by_path table<string, retake.viewer.Node> The node that holds each state, however deep.
---@field by_rule table<retake.viewer.TransitionOutline, retake.viewer.Edge>
---@field height number The layout sets it.

---@param outline retake.viewer.ControllerOutline
---@param machine integer
---@return retake.viewer.Graph
function graph.of(outline, machine)
  local self = {
    outline = outline, machine = machine, nodes = {}, edges = {}, by_path = {}, by_rule = {},
    height = 0,
  }
  local states, holders, special, edges = outline.states, {}, {}, {}
  for index, state in ipairs(states) do
    holders[index] = holders[state.parent]
    if state.parent == machine then
      holders[index] = {
        name = state.name, role = state.default and "machine" or "state", state = index,
      }
      table.insert(self.nodes, holders[index])
    end
    self.by_path[state.path] = holders[index] or self.by_path[state.path]
  end

  ---@param role string
  local function node_for(role)
    if not special[role] then
      special[role] = { name = role, role = role }
      table.insert(self.nodes, special[role])
    end
    return special[role]
  end
  ---@param from retake.viewer.Node
  ---@param to retake.viewer.Node
  ---@param rule? retake.viewer.TransitionOutline
  local function connect(from, to, rule)
    edges[from] = edges[from] or {}
    if not edges[from][to] then
      edges[from][to] = { from = from, to = to, rules = {} }
      table.insert(self.edges, edges[from][to])
    end
    if rule then
      table.insert(edges[from][to].rules, rule)
      self.by_rule[rule] = edges[from][to]
    end
  end

  if states[machine].default then
    connect(node_for "entry", holders[states[machine].default])
  end
  for _, rule in ipairs(outline.transitions) do
    local from, to = holders[rule.source], holders[rule.target]
    local is_inner = from and from == to
      and (rule.source ~= from.state or rule.target ~= to.state or rule.exits)
    if rule.source == machine and (to or rule.target == machine and rule.exits) then
      from = node_for(rule.from_entry and "entry" or "any")
    end
    to = rule.exits and rule.target == machine and node_for "exit" or to
    if (from or to) and not is_inner then
      connect(from or node_for "outside", to or node_for "outside", rule)
    end
  end
  return self
end

return graph
