--- The finder's methods for assets, which go by their numbers in the save.
local relocate = require "retake.save.relocate"

---@class retake.save.Finder
local Finder = {}

local MOST_ARGUMENTS = 8

--- Looks among the assets that the loading script has made.
---@param number integer
---@param hint any The script has this one in the same place.
---@return any asset, string? failure
function Finder:find_asset(number, hint)
  local match = self.access.match
  local asset = match(number, hint, false) or hint and match(number, hint, true)
  if not asset then
    self.survey:widen()
    asset = match(number, hint, false) or match(number, hint, true)
  end
  if not asset then
    self.access.offer(require "retake.mannequin")
    return match(number, hint, true)
  end
  return asset
end

---@param number integer
---@param hint any
---@return any asset
function Finder:need_asset(number, hint)
  local asset, failure = self:find_asset(number, hint)
  return asset or error(failure, 0)
end

--- Makes the call again with which the saved script built an asset during play.
---@param number integer
---@param name string The builder's.
---@param arguments table
---@return any asset It is nil for a malformed recipe.
function Finder:build(number, name, arguments)
  local access, count = self.access, arguments.n
  if math.type(count) ~= "integer" or count > MOST_ARGUMENTS then
    return nil
  elseif name == "part" then
    return access.parts_of(arguments[1])[arguments[2]]
  end
  local builder = access.builders[name]
    or error(("the save needs '%s', which this release lacks"):format(name), 0)
  local is_built, result = pcall(builder, relocate.find(arguments, self.survey) or arguments[1],
    table.unpack(arguments, 2, count))
  if is_built and access.recipes[result] then
    relocate.carry_over(arguments, access.recipes[result].arguments)
  end
  -- A file may be where the script finds it, and not where this does.
  return is_built and result or self.survey:widen() and access.match(number, nil, true)
    or error(("the save needs an asset that cannot be made again: %s"):format(result), 0)
end

return Finder
