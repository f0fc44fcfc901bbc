--- Finds the functions, variables, assets and constants that the loading script has.
local code = require "retake.save.code"
local library = require "retake.save.library"

---@class retake.save.Survey
---@field access retake.save.Access
---@field seen table<any, true>
---@field functions retake.save.Function[]
---@field closures table<retake.save.Function, function[]> Those nearest to the world come first.
---@field constants table<integer, table> By digest.
---@field is_allowed table<string, true> The modules of the Lua half that it may look into.
---@field is_wide boolean It has gone beyond what the world reaches.
local Survey = {}
Survey.__index = Survey

local getupvalue, type = debug.getupvalue, type

local IS_PLAIN = { ["nil"] = true, boolean = true, number = true, string = true }
local MAIN_THREAD = debug.getregistry()[1]

--- Calls the function with each function and local on the stacks of the running script.
---@param visit fun(value: any)
function Survey.each_on_stack(visit)
  for _, thread in ipairs { MAIN_THREAD, (coroutine.running()) } do
    for level = 0, math.huge do
      local info = debug.getinfo(thread, level, "Sf")
      if not info then
        break
      elseif info.what ~= "C" and not library.module_of(info.source) then
        visit(info.func)
        for i = 1, math.huge do
          local name, value = debug.getlocal(thread, level, i)
          if not name then
            break
          end
          visit(value)
        end
      end
    end
  end
end

---@param closure function
---@param add fun(value: any)
function Survey:open_closure(closure, add)
  local module = code.module_of(closure)
  if module and not self.is_allowed[module] then
    return
  end
  local known = code.of(closure)
  local closures = self.closures[known]
  if not closures then
    closures = {}
    self.closures[known] = closures
    code.add_family(known, self.functions)
  end
  closures[#closures + 1] = closure
  for i = 1, code.upvalue_count(known) do
    local name, value = getupvalue(closure, i)
    add(name ~= "_ENV" and value)
  end
end

--- Takes in all that the values reach.
---@param fill fun(add: fun(value: any))
function Survey:search(fill)
  local queue, seen, access = {}, self.seen, self.access
  local function add(value)
    if value and not seen[value] and not IS_PLAIN[type(value)] then
      seen[value], queue[#queue + 1] = true, value
    end
  end
  fill(add)
  local classify = access.classify
  for _, value in ipairs(queue) do
    local sort, digest = classify(value)
    if sort == "closure" then
      self:open_closure(value, add)
    elseif sort == "asset" then
      access.offer(value)
      for _, each in ipairs(access.values_within(value)) do
        add(each)
      end
    elseif sort == "table" or sort == "constant" then
      local metatable = debug.getmetatable(value) ---@type table?
      if sort == "constant" then
        self.constants[digest] = self.constants[digest] or value
        value, metatable = assert(metatable)[1], nil
      end
      add(metatable)
      for key, each in next, value do
        add(key)
        add(each)
      end
    end
  end
end

--- Goes on to the script's modules, globals and running functions. False if it has done so before.
---@return boolean
function Survey:widen()
  if self.is_wide then
    return false
  end
  self.is_wide = true
  self:search(function(add)
    for _, value in next, (library.anchors(self.access.classify)) do
      add(value)
    end
    for asset in next, self.access.notes.kept or {} do
      add(asset)
    end
    Survey.each_on_stack(add)
    for _, name in ipairs(library.MODULES) do
      local module = require(name)
      for _, each in next, type(module) == "table" and module or { module } do
        if type(each) == "function" and debug.getinfo(each, "S").what ~= "C" then
          self:open_closure(each, add)
        end
      end
    end
  end)
  return true
end

---@param access retake.save.Access
---@return retake.save.Survey
function Survey.new(access)
  local self = { access = access, seen = {}, functions = {}, closures = {}, constants = {},
    is_allowed = {}, is_wide = false }
  for _, name in ipairs(library.MODULES) do
    self.is_allowed[name] = true
  end
  return setmetatable(self, Survey)
end

return Survey
