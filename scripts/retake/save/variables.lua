--- Tells which variable of the source each of a function's upvalues is.
local code = require "retake.save.code"
local instruction = require "retake.task.instruction"

---@class retake.save.Variable
---@field name string
---@field key string It names the variable by the outermost function that is known to capture it.
---@field is_of_file boolean It is a local of the file, outside any loop.
---@field is_inherited boolean The function around this one captures it too.

---@param known retake.save.Function
---@param parent retake.save.Function
---@return boolean
local function is_in_loop(known, parent)
  local lines = parent.prototype.lines
  for pc, word in ipairs(parent.prototype.code) do
    local target = instruction.target(word, pc)
    if target and target <= pc and lines[target] <= known.prototype.first_line
      and known.prototype.last_line <= math.max(lines[pc - 1], lines[pc]) then
      return true
    end
  end
  return false
end

---@param known retake.save.Function
---@param number integer
---@return retake.save.Variable
local function trace(known, number)
  local upvalue, is_inherited = known.prototype.upvalues[number], false
  local name = upvalue.name or "(no name)"
  while known.parent and not upvalue.in_stack do
    known, is_inherited = assert(known.parent), true
    upvalue = known.prototype.upvalues[upvalue.index + 1]
  end
  local parent = known.parent
  return {
    name = name,
    key = parent and ("%p %d %s"):format(parent, upvalue.index, name)
      or ("%p %s"):format(known, name),
    is_of_file = parent ~= nil and parent.prototype.first_line == 0
      and not is_in_loop(known, parent),
    is_inherited = is_inherited,
  }
end

--- Each list also has the `root` that was known when it was made.
---@type table<retake.save.Function, table>
local lists = {}

---@param known retake.save.Function
---@return retake.save.Variable[]
return function(known)
  local list = lists[known]
  -- More becomes known when the outermost function so far turns out to have a parent.
  if not list or list.root.parent then
    list = { root = code.root_of(known) }
    for number = 1, code.upvalue_count(known) do
      list[number] = trace(known, number)
    end
    lists[known] = list
  end
  return list
end
