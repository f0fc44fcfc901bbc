--- Chooses the modules from play that a save must hold. modules.lua tells which ones it can.
local Modules = require "retake.save.modules"
local code = require "retake.save.code"

---@class retake.save.LateModule
---@field name string
---@field source string
---@field is_saved? boolean
---@field obstacle? string It says why a load could not bring the module back.

---@class retake.save.LateModules
---@field inventory? retake.save.Inventory
---@field list retake.save.LateModule[] In the order of their names.
---@field by_source table<string, retake.save.LateModule>
---@field is_written table<any, true>
---@field written integer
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

--- Gives one more module that the written values use, and that a load could bring back.
---@param values any[]
---@param count integer
---@param functions retake.save.Function[]
---@return string? name, retake.save.Function? main
function LateModules:take_next(values, count, functions)
  for number = self.written + 1, #self.list > 0 and count or 0 do
    if type(values[number]) == "table" then
      self.is_written[values[number]] = true
    end
  end
  self.written = count
  for _, module in ipairs(self.list) do
    if not module.is_saved and self:is_used(module, functions) then
      self.required = self.required or Modules.new(self:functions_of_setup(functions))
      local main, obstacle = self.required:open(module.name)
      module.is_saved, module.obstacle = main ~= nil, obstacle
      if main then
        return module.name, main
      end
    end
  end
end

---@param inventory? retake.save.Inventory
---@return retake.save.LateModules
function LateModules.new(inventory)
  local list, by_source = {}, {}
  for name in next, package.loaded do
    local source = inventory and not inventory.modules[name] and Modules.source_of(name)
    if source then
      by_source[source] = { name = name, source = source }
      list[#list + 1] = by_source[source]
    end
  end
  table.sort(list, function(a, b) return a.name < b.name end)
  return setmetatable(
    { inventory = inventory, list = list, by_source = by_source, is_written = {}, written = 0 },
    LateModules)
end

return LateModules
