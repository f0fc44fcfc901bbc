--- Keeps the call that built an asset during play, so that a load can make that call again.

---@class retake.save.Recipe
---@field serial integer It tells whether the asset was made after a world's set-up.
---@field builder string
---@field arguments { n: integer, [integer]: any }
---@field copies table<table, true> The tables that were copied from the arguments.
---@field parts any[] The assets that it uses.
---@field own_parts table<any, true> Those that were built with it.
---@field kept? table<any, true> The payloads that it holds, which keep their identity.

--- A larger definition is data, which a save must not copy.
local MOST_VALUES = 50000

---@param recipe retake.save.Recipe
---@param recipes table<any, retake.save.Recipe>
---@param builder string
---@param asset any
---@param ... any
return function(recipe, recipes, builder, asset, ...)
  local left, copy_of, copies, kept = MOST_VALUES, {}, {}, recipe.kept or {}
  -- The script may change its table after the call.
  local function copy(value)
    if type(value) ~= "table" or kept[value] or getmetatable(value) ~= nil or left < 0 then
      return value
    elseif not copy_of[value] then
      local new = {}
      copy_of[value], copies[new] = new, true
      for key, each in next, value do
        left, new[key] = left - 1, copy(each)
      end
    end
    return copy_of[value]
  end
  recipe.builder, recipe.arguments, recipe.copies = builder, copy(table.pack(...)), copies
  recipe.kept = nil
  if left < 0 then
    return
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
