--- The finder's methods for functions, which go by their numbers in the save. An upvalue goes by
--- its number in the loading script's function.
local code = require "retake.save.code"
local likeness = require "retake.save.likeness"
local own_functions = require "retake.save.own_functions"
local registry = require "retake.task.twins"
local variables_of = require "retake.save.variables"

---@class retake.save.Finder
local Finder = {}

-- ---- Which function is meant ----

--- What the world itself reaches wins over another run of the script that is still about.
---@param description table
---@param hint? retake.save.Function
---@return retake.save.Function?
function Finder:search_function(description, hint)
  local functions, find = self.survey.functions, likeness.find
  local same = own_functions.find(description[1]) or find(description, functions)
  if same then
    return same
  end
  local edited = find(description, functions, self.digests, hint)
  return edited and (edited == hint or edited.file == description[1]) and edited
    or self.survey:widen() and find(description, functions) or edited
    or find(description, functions, self.digests, hint)
end

--- The first answer stands.
---@param number integer
---@param hint? retake.save.Function The script has this one where the save has that.
---@return retake.save.Function?
function Finder:find_function(number, hint)
  local description = self.descriptions[number]
  if not description then
    return code.CELL
  elseif description.found == nil then
    description.found = self:search_function(description, hint) or false
  end
  return description.found or nil
end

---@param number integer
---@return string
function Finder:explain_missing(number)
  local file, line = table.unpack(self.descriptions[number])
  local cause = "has not loaded that file; require it at set-up"
  for _, known in ipairs(self.survey.functions) do
    cause = known.file == file and "has none like it" or cause
  end
  return ("the save needs the function that was at %s:%d, and the script %s"):format(file, line,
    cause)
end

---@param number integer
---@param closure function
---@return boolean is_same, boolean is_made_by_task
function Finder:is_closure_of(number, closure)
  local known, roles = code.of(closure)
  local hint = not code.module_of(closure) and known or nil
  return self:find_function(number, hint) == known, roles ~= false
end

---@param number integer
---@param roles string|false
---@return function
function Finder:instantiate(number, roles)
  return code.instantiate(assert(self:find_function(number)), roles)
end

--- A closure's twin shares its old variables, so it goes when the closure gets others.
---@param closure function
---@param is_made_by_task boolean Such a closure is its own twin.
function Finder.drop_twin(closure, is_made_by_task)
  registry.twins[closure] = is_made_by_task and closure or nil
end

-- ---- Edits ----

---@return boolean
function Finder:is_edited()
  for _, known in ipairs(self.survey.functions) do
    if not self.digests[known.digest] then
      return true
    end
  end
  return false
end

--- The saved script had no such function.
---@param closure function
---@return boolean
function Finder:is_added(closure)
  return not self.digests[code.of(closure).digest]
end

-- ---- Variables ----

---@param number integer
---@return retake.save.Variable[]?
function Finder:upvalues_of(number)
  local known = self:find_function(number)
  return known and variables_of(known)
end

---@param number integer
---@param upvalue integer
---@return retake.save.Variable
function Finder:variable_of(number, upvalue)
  return assert(self:upvalues_of(number))[upvalue]
end

--- A variable stands for a closure that has it. This one has it as its first upvalue.
---@return function
function Finder.new_variable()
  local variable = nil ---@type any
  return function() return variable end
end

---@param number integer
---@param upvalue integer
---@return function? closure, integer? number_there
function Finder:find_variable(number, upvalue)
  local variable = self:variable_of(number, upvalue)
  return self.survey:find_variable(variable.key, variable.is_of_file or variable.name == "_ENV")
end

--- The same, unless the file has run more than once, and so has several such variables.
---@param number integer
---@param upvalue integer
---@return function? closure, integer? number_there
function Finder:find_sole_variable(number, upvalue)
  self:find_variable(number, upvalue)
  return self.survey:find_variable(self:variable_of(number, upvalue).key, false)
end

--- Takes an upvalue that the save lacks.
---@param number integer
---@param upvalue integer
---@return function closure, integer? number_there
function Finder:need_unsaved(number, upvalue)
  local closure, number_there = self:find_variable(number, upvalue)
  if closure then
    return closure, number_there
  end
  local known, name = assert(self:find_function(number)), self:variable_of(number, upvalue).name
  if name ~= "_ENV" then
    error(("the function at %s:%d now uses '%s', which the save does not hold"):format(known.file,
      known.prototype.first_line, name), 0)
  end
  closure = Finder.new_variable()
  debug.setupvalue(closure, 1, _G)
  return closure, 1
end

--- The save gives one function a variable that was paired as another's.
---@param number integer
---@param upvalue integer
---@param other integer
---@param other_upvalue integer
---@param value any The variable holds this now.
---@return boolean is_harmless Any function may have it.
function Finder:check_sharing(number, upvalue, other, other_upvalue, value)
  if self:variable_of(number, upvalue).key ~= self:variable_of(other, other_upvalue).key then
    self:check_move(value)
  end
  return not self:privileged_name_of(value)
end

return Finder
