--- Chooses the modules from play that a save must hold. modules.lua tells which ones it can.
local Modules = require "retake.save.modules"
local code = require "retake.save.code"

---@class retake.save.LateModule
---@field name string
---@field source string
---@field is_new boolean This world's play required it, and not an earlier world's.
---@field is_saved? boolean
---@field obstacle? string It says why a load could not bring the module back.

---@class retake.save.LateModules
---@field inventory? retake.save.Inventory
---@field list retake.save.LateModule[] In the order of their names.
---@field by_source table<string, retake.save.LateModule>
---@field is_written table<any, true>
---@field is_beyond_world table<any, true> Only these modules lead to such a value.
---@field written? integer
---@field required? retake.save.Modules
local LateModules = {}
LateModules.__index = LateModules

---@param module retake.save.LateModule
---@param functions retake.save.Function[]
---@return boolean
function LateModules:is_used(module, functions)
  for _, known in ipairs(functions) do
    if known.source == module.source then
      return true
    end
  end
  local value = package.loaded[module.name]
  for _, member in next, type(value) == "table" and value or {} do
    if type(member) == "table" and self.is_written[member] then
      return true
    end
  end
  return type(value) == "table" and self.is_written[value] == true
end

--- A function whose source is gone is known only from its closures.
---@param functions retake.save.Function[]
---@return retake.save.Function[]
function LateModules:functions_of_setup(functions)
  local files, found = self.inventory.files, {}
  for source in next, files do
    found[#found + 1] = code.compile(source)
  end
  for _, known in ipairs(functions) do
    found[#found + 1] = files[known.source] and known or nil
  end
  return found
end

---@param name string
---@param functions retake.save.Function[]
---@return retake.save.Function? main, string? obstacle
function LateModules:open(name, functions)
  self.required = self.required or Modules.new(self:functions_of_setup(functions))
  return self.required:open(name)
end

--- Gives one more module that a load could bring back. One that no written value uses counts too,
--- since the next `require` would otherwise run its file a second time.
---@param values any[]
---@param count integer
---@param functions retake.save.Function[]
---@return string? name, retake.save.Function? main
function LateModules:take_next(values, count, functions)
  for number = (self.written or 0) + 1, #self.list > 0 and count or 0 do
    local value = values[number]
    if type(value) == "table" or type(value) == "function" then
      self.is_beyond_world[value] = self.is_beyond_world[value]
        or self.written and not self.is_written[value] or nil
      self.is_written[value] = true
    end
  end
  self.written = count
  for _, module in ipairs(self.list) do
    if not module.is_saved and (module.is_new or self:is_used(module, functions)) then
      local main, obstacle = self:open(module.name, functions)
      module.is_saved, module.obstacle = main ~= nil, obstacle
      if main then
        return module.name, main
      end
    end
  end
end

--- For a load: the modules that this world's play has required, and the saved world's had not.
---@param saved table<string, true>
---@param functions retake.save.Function[]
---@return string[] names
function LateModules:list_unsaved(saved, functions)
  local names = {}
  for _, module in ipairs(self.list) do
    if module.is_new and not saved[module.name] and self:open(module.name, functions) then
      names[#names + 1] = module.name
    end
  end
  return names
end

---@param inventory? retake.save.Inventory
---@return retake.save.LateModules
function LateModules.new(inventory)
  local list, by_source = {}, {}
  for name, value in next, package.loaded do
    local source = inventory and not inventory.modules[name] and Modules.source_of(name)
    if inventory and source then
      local is_new = not (inventory.files[source] or inventory.anchored[value])
      by_source[source] = { name = name, source = source, is_new = is_new }
      list[#list + 1] = by_source[source]
    end
  end
  table.sort(list, function(a, b) return a.name < b.name end)
  return setmetatable({
    inventory = inventory, list = list, by_source = by_source, is_written = {},
    is_beyond_world = {},
  }, LateModules)
end

return LateModules
