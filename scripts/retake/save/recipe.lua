--- Keeps the call that built an asset during play, so that a load can make that call again.
local core = require "retake.core"
local relocate = require "retake.save.relocate"

---@class retake.save.Recipe
---@field serial integer It tells whether the asset was made after a world's set-up.
---@field builder string
---@field script? string The path of the script that made the call.
---@field arguments { n: integer, [integer]: any }
---@field copies table<table, true> The tables that were copied from the arguments.
---@field parts any[] The assets that it uses.
---@field own_parts table<any, true> Those that were built with it.
---@field kept? table<any, true> The payloads that it holds, which keep their identity.

local READS_FILE = { ["retake.load_model"] = true, ["retake.load_take"] = true }
local REFUSE_WRITE = debug.getmetatable(core.constant {}).__newindex

---@param value table
---@return boolean
local function is_constant(value)
  local metatable = debug.getmetatable(value)
  return metatable ~= nil and rawget(metatable, "__newindex") == REFUSE_WRITE
end

---@param recipe retake.save.Recipe
---@param recipes table<any, retake.save.Recipe>
---@param builder string
---@param asset any
---@param ... any
return function(recipe, recipes, builder, asset, ...)
  local copy_of, copies, kept = {}, {}, recipe.kept or {}
  -- The script may change its table after the call. Builders read no metatables, so none is kept.
  local function copy(value)
    if type(value) ~= "table" or kept[value] or is_constant(value) then
      return value
    elseif not copy_of[value] then
      local new = {}
      copy_of[value], copies[new] = new, true
      for key, each in next, value do
        new[key] = copy(each)
      end
    end
    return copy_of[value]
  end
  recipe.builder, recipe.arguments, recipe.copies = builder, copy(table.pack(...)), copies
  recipe.kept = nil
  local options = recipe.arguments[2]
  if READS_FILE[builder] and recipe.script and not (options and options.bytes) then
    relocate.note(recipe.arguments, recipe.script)
  end
  recipes[asset] = recipe
  for index, part in ipairs(recipe.parts) do
    if recipe.own_parts[part] then
      local arguments = { asset, index, n = 2 }
      recipes[part] = { serial = recipe.serial, builder = "part", arguments = arguments,
        copies = { [arguments] = true }, parts = {}, own_parts = {} }
    end
  end
end
