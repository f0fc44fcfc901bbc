--- Finds the functions, variables, assets and constants that the loading script has.
local code = require "retake.save.code"
local own_functions = require "retake.save.own_functions"
local variables_of = require "retake.save.variables"

--- lua_bindings/save/survey.c fills `seen`, `constants` and `lists`.
---@class retake.save.Survey
---@field access retake.save.Access
---@field seen table<any, true>
---@field constants table<integer, table> By digest.
---@field lists table<lightuserdata, function[]|false> What `list_for` gave, by prototype.
---@field functions retake.save.Function[]
---@field closures table<retake.save.Function, function[]> Those nearest to the world come first.
---@field variables table<string, table|false> What `find_variable` has found, by key.
---@field is_wide boolean It has gone beyond what the world reaches.
local Survey = {}
Survey.__index = Survey

--- The list for the closures of this one's function, or false if a save cannot hold them.
---@param closure function
---@return function[]|false
function Survey:list_for(closure)
  if code.module_of(closure) then
    return own_functions.name_of(closure) ~= nil and {}
  end
  local known = code.of(closure)
  if not self.closures[known] then
    self.closures[known] = {}
    code.add_family(known, self.functions)
  end
  return self.closures[known]
end

--- Goes on to the script's modules, globals and running functions. False if it has done so before.
---@return boolean
function Survey:widen()
  if self.is_wide then
    return false
  end
  self.is_wide = true
  local kept, named, running = {}, self.access.script_roots()
  for value in next, self.access.notes.kept or {} do
    kept[#kept + 1] = value
  end
  self.access.search(self, { named, kept, running })
  return true
end

--- Gives the first closure that has the variable, its number there, and whether others have
--- another variable of the same declaration.
---@param key string
---@return { closure: function, number: integer, is_ambiguous: boolean }|false
function Survey:search_variable(key)
  local found, id = false, nil ---@type any, any
  for _, known in ipairs(self.functions) do
    for number, variable in ipairs(self.closures[known] and variables_of(known) or {}) do
      for _, closure in ipairs(variable.key == key and self.closures[known] or {}) do
        found = found or { closure = closure, number = number, is_ambiguous = false }
        id = id or debug.upvalueid(closure, number)
        found.is_ambiguous = found.is_ambiguous or debug.upvalueid(closure, number) ~= id
      end
    end
  end
  return found
end

--- A file's variable is the one nearest to the world. Any other must be the only one of its name.
---@param key string
---@param is_of_file boolean
---@return function? closure, integer? number
function Survey:find_variable(key, is_of_file)
  if self.variables[key] == nil then
    self.variables[key] = self:search_variable(key)
      or is_of_file and self:widen() and self:search_variable(key)
  end
  local found = self.variables[key]
  if found and (is_of_file or not found.is_ambiguous) then
    return found.closure, found.number
  end
end

---@param access retake.save.Access
---@return retake.save.Survey
function Survey.new(access)
  local self = setmetatable({
    access = access, seen = {}, constants = {}, lists = {}, functions = {}, closures = {},
    variables = {}, is_wide = false,
  }, Survey)
  access.search(self, access.world_roots())
  return self
end

return Survey
