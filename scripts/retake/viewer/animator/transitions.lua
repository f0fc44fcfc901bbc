--- The transitions that a take's animators took, and the words for why they did.
local internal = require("retake.core").internal

---@class retake.viewer.StateOutline
---@field name string
---@field path string
---@field parent? integer
---@field default? integer Of a machine.

---@class retake.viewer.TransitionOutline
---@field source integer A state. From "any" or "entry", it is the machine.
---@field target integer To "exit", it is the machine.
---@field from_any boolean
---@field from_entry boolean
---@field exits boolean
---@field active boolean
---@field when? string
---@field exit_time? number
---@field earliest? number
---@field latest? number

---@class retake.viewer.ControllerOutline
---@field states retake.viewer.StateOutline[]
---@field transitions retake.viewer.TransitionOutline[]
---@field machines integer[] By layer.
---@field controller retake.Controller While that is held, it keeps this very outline.

---@class retake.viewer.StateChange
---@field animator retake.Animator
---@field layer string
---@field from? string
---@field to? string
---@field transition? integer Nil if the script played the motion.
---@field cycles number
---@field seconds number
---@field interrupts boolean
---@field parameters? table<string, number|boolean> These two are dropped once they are in words.
---@field open_windows? table<string, true>
---@field tick integer
---@field outline? retake.viewer.ControllerOutline
---@field rule? retake.viewer.TransitionOutline
---@field facts string[] What the condition saw.

---@class retake.viewer.Transitions
---@field package taken table<retake.Animator, retake.viewer.StateChange[]> In order of time.
---@field package last_tick integer
local Transitions = {}
Transitions.__index = Transitions

---@type table<retake.Controller, retake.viewer.ControllerOutline>
local outlines = setmetatable({}, { __mode = "k" })

---@param controller retake.Controller
---@return retake.viewer.ControllerOutline
function Transitions.outline(controller)
  outlines[controller] = outlines[controller] or internal.outline_controller(controller)
  outlines[controller].controller = controller
  return outlines[controller]
end

--- Such as "when attack, between 0.8 and 1 cycles".
---@param rule retake.viewer.TransitionOutline
---@return string
function Transitions.condition(rule)
  local parts = { rule.when and "when " .. rule.when:gsub("%s+", " ") }
  parts[#parts + 1] = rule.exit_time and ("at exit time %g"):format(rule.exit_time)
    or rule.latest and ("between %g and %g cycles"):format(rule.earliest, rule.latest)
    or rule.earliest and ("after %g cycles"):format(rule.earliest) or nil
  return (parts[1] and table.concat(parts, ", ") or "with no condition")
    .. (rule.active and "" or " (turned off)")
end

--- The value of each parameter and window that a condition names.
---@param change retake.viewer.StateChange
---@param when string
---@return string[]
local function facts_of(change, when)
  local facts, named, windows = {}, {}, {}
  local types = assert(change.outline).controller.parameters
  when = when:gsub("in_window%s*%(%s*(['\"])(.-)%1%s*%)", function(_, name)
    windows[#windows + 1] = ("%s was %s"):format(name,
      change.open_windows[name] and "open" or "closed")
    return " "
  end)
  for name in when:gmatch "[^%s()<>=~!]+" do
    local value = change.parameters[name]
    if value ~= nil and not named[name] then
      named[name], facts[#facts + 1] = true, ("%s was %s"):format(name,
        types[name] == "trigger" and (value and "set" or "not set")
        or type(value) == "number" and ("%.4g"):format(value) or value)
    end
  end
  return table.move(windows, 1, #windows, #facts + 1, facts)
end

--- Lines that say why a change happened.
---@param change retake.viewer.StateChange
---@return string rule
---@return string facts
function Transitions.explain(change)
  local rule, facts = change.rule, table.move(change.facts, 1, #change.facts, 1, {})
  if change.from and (not rule or rule.exit_time or rule.earliest) then
    facts[#facts + 1] = ("%s had played %.2f cycles"):format(change.from, change.cycles)
  end
  facts[#facts + 1] = change.interrupts and "it interrupted another transition" or nil
  return rule and (rule.from_any and "From any state, " or "Taken ") .. Transitions.condition(rule)
    or "The script asked for it, with play, crossfade, queue or stop", table.concat(facts, "; ")
end

---@return retake.viewer.Transitions
function Transitions.new()
  return setmetatable({ taken = {}, last_tick = 0 }, Transitions)
end

--- Call it after each frame. What was noted after the frame's start is of a future that is gone.
---@param changes retake.viewer.StateChange[] Those of the frame.
---@param from integer The tick at which the frame began.
---@param tick integer
function Transitions:note(changes, from, tick)
  for _, list in pairs(from < self.last_tick and self.taken or {}) do
    while list[1] and list[#list].tick > from do
      list[#list] = nil
    end
  end
  self.last_tick = tick
  for _, change in ipairs(changes) do
    local animator = change.animator
    local controller = animator.alive and animator.controller
    change.tick, change.outline = tick, controller and Transitions.outline(controller) or nil
    change.rule = change.outline and change.outline.transitions[change.transition]
    change.facts = change.rule and change.rule.when and facts_of(change, change.rule.when) or {}
    change.parameters, change.open_windows = nil, nil
    self.taken[animator] = self.taken[animator] or {}
    table.insert(self.taken[animator], change)
  end
end

--- A layer's last few changes up to a tick, the latest first.
---@param animator retake.Animator
---@param layer string
---@param tick integer
---@param count integer
---@return retake.viewer.StateChange[]
function Transitions:latest(animator, layer, tick, count)
  local list, found = self.taken[animator] or {}, {}
  for index = #list, 1, -1 do
    if list[index].tick <= tick and list[index].layer == layer then
      found[#found + 1] = list[index]
      if #found == count then
        break
      end
    end
  end
  return found
end

return Transitions
