--- The helper of a save. It names what a save does not copy, for lua_bindings/save/write.c.
local LateModules = require "retake.save.late_modules"
local check = require "retake.save.check"
local code = require "retake.save.code"
local constants = require "retake.save.constants"
local frames = require "retake.save.frames"
local library = require "retake.save.library"
local likeness = require "retake.save.likeness"
local list_anchors = require "retake.save.anchors"
local own_functions = require "retake.save.own_functions"

---@class retake.save.Namer
---@field access retake.save.Access
---@field inventory? retake.save.Inventory
---@field anchors table<any, string>
---@field definitions table<table, true> The tables that builders read.
---@field descriptions table[]
---@field numbers table<retake.save.Function, integer> Their places among those.
---@field closures table<retake.save.Function, function> One for each of the script's functions.
---@field family retake.save.Function[] All the functions of their files.
---@field copied table<any, any[]> What is saved for each asset and each constant from play.
---@field unnamed table<any, true> The values that only their places can name.
---@field strays table<any, true> The assets that have no recipe, and that the set-up lacked.
---@field hidden? any It is a value whose progress Lua hides.
---@field late_modules retake.save.LateModules
---@field library_names? table<any, string>
local Namer = { name_calls = frames.name_calls }
Namer.__index = Namer

---@param value any
---@return string? name
function Namer:given_name_of(value)
  local least
  for name, each in next, self.access.notes.named or {} do
    least = rawequal(each, value) and not (least and least < name) and name or least
  end
  return least
end

---@param value any
---@return string sort, string name
function Namer:name_other(value)
  self.library_names = self.library_names or select(2, library.list(self.access))
  local name = self.library_names[value] or self:given_name_of(value)
  if name then
    return self.library_names[value] and "library" or "named", name
  end
  self.unnamed[value] = true
  self.hidden = self.hidden or self.access.cannot_rewind(value) and value
  return "other", check.label_of(value)
end

--- A part of a constant is named by the whole and a path, which outlast an edit.
---@param constant table
function Namer:anchor_part(constant)
  local whole = constants.whole_of(constant)
  local path = whole and not rawequal(whole, constant) and constants.path_to(whole, constant)
  if path then
    local _, digest = self.access.classify(whole)
    self.anchors[constant] = (self.anchors[whole] or ("constant " .. digest)) .. path
  end
end

--- A constant from the set-up goes by its digest, and this gives nothing for it.
---@param constant table
---@param digest integer
---@return table? contents, any shown_metatable
function Namer:open_constant(constant, digest)
  if not self.inventory or self.inventory.constants[digest] then
    self.access.notes.kept[constant] = true
    self:anchor_part(constant)
    return nil
  end
  local metatable = assert(debug.getmetatable(constant))
  self.definitions[metatable[1]] = true
  self.copied[constant] = { metatable[1], metatable.__metatable }
  return metatable[1], metatable.__metatable
end

--- An asset from the set-up is found again, and this gives nothing for it.
---@param asset any
---@return string? builder, table? arguments
function Namer:recipe_of(asset)
  local recipe = self.access.recipes[asset]
  if not (recipe and self.inventory and recipe.serial > self.inventory.serial) then
    self.access.notes.kept[asset] = true
    self.strays[asset] = not self.access.setup_has(asset) or nil
    return nil
  end
  for copy in next, recipe.copies do
    self.definitions[copy] = true
  end
  self.copied[asset] = { recipe.arguments }
  return recipe.builder, recipe.arguments
end

---@param known retake.save.Function
---@param closure function
---@return table description
function Namer:describe(known, closure)
  if code.module_of(closure) then
    return { own_functions.name_of(closure), 0, 0, "" }
  elseif known.prototype.upvalues[1] and not known.prototype.upvalues[1].name then
    error("a function with no debug information cannot be saved; do not strip the script", 0)
  end
  self.closures[known] = closure
  code.add_family(known, self.family)
  return likeness.describe(known)
end

--- What holds for every closure of this one's prototype. It is false if they cannot be saved.
---@param closure function
---@return table|false facts The function's number, the roles, and the count of upvalues.
function Namer:describe_function(closure)
  if code.module_of(closure) and not own_functions.name_of(closure) then
    return false
  end
  local known, roles = code.of(closure)
  if not self.numbers[known] then
    table.insert(self.descriptions, self:describe(known, closure))
    self.numbers[known] = #self.descriptions
  end
  return { self.numbers[known], roles, code.upvalue_count(known) }
end

--- The next module from play that the save must hold, since it has something of that module.
---@param values any[] What has been written so far.
---@param count integer
---@return table? name_and_value
function Namer:next_module(values, count)
  local name, main = self.late_modules:take_next(values, count, self.family)
  if main then
    code.add_family(main, self.family)
    return { name, package.loaded[name] }
  end
end

--- Refuses a save that a new process could not load.
---@param values any[] All that has been written. The roots come first.
---@param root_count integer
---@param setup_roots table<any, true> The roots that objects from the set-up hold.
---@return table[] descriptions, string digests
function Namer:finish(values, root_count, setup_roots)
  check.run(self, table.move(values, 1, root_count, 1, {}), setup_roots)
  local digests = {}
  for i, known in ipairs(self.family) do
    digests[i] = ("<I4"):pack(known.digest)
  end
  return self.descriptions, table.concat(digests)
end

---@param access retake.save.Access
---@return retake.save.Namer
return function(access)
  code.begin(access)
  local notes, _, anchors = access.notes, list_anchors(access)
  notes.kept = notes.kept or {}
  return setmetatable({
    access = access, inventory = notes.inventory, anchors = anchors, definitions = {},
    descriptions = {}, numbers = { [code.CELL] = 0 }, closures = {}, family = {}, copied = {},
    unnamed = {}, strays = {}, late_modules = LateModules.new(notes.inventory),
  }, Namer)
end
