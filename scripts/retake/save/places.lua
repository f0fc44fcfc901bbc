--- Tells which of the values that only their places can name, such as files, a load would not find.
local code = require "retake.save.code"
local variables_of = require "retake.save.variables"

--- Where a value that cannot be saved was at set-up. It is true for that value itself. For a table
--- or a closure that led to some, it has the place under each key or each upvalue's name.
---@alias retake.save.Place true|table<any, any>

--- Takes out of `unplaced` what a load would find by pairing the value with the set-up's.
---@param value any
---@param place retake.save.Place|false|nil
---@param unplaced table<any, true>
---@param seen table<any, true>
local function follow(value, place, unplaced, seen)
  if not place or value == nil or value ~= value or seen[value] then
    return
  elseif place == true then
    unplaced[value] = nil
  elseif type(value) == "table" then
    seen[value] = true
    follow(debug.getmetatable(value), place["(metatable)"], unplaced, seen)
    for key, inner in next, place do
      follow(rawget(value, key), inner, unplaced, seen)
    end
  elseif code.is_lua_function(value) then
    seen[value] = true
    for number = 1, debug.getinfo(value, "u").nups do
      local name, held = debug.getupvalue(value, number)
      follow(held, place[name], unplaced, seen)
    end
  end
end

--- A load pairs from shared variables, from modules and globals, and from the set-up's objects.
---@param namer retake.save.Namer
---@param setup_roots table<any, true>
---@return table<any, true> unplaced
return function(namer, setup_roots)
  local inventory, unplaced, seen = assert(namer.inventory), namer.unnamed, {}
  for known, closure in next, namer.closures do
    for number, variable in ipairs(inventory.files[known.source] and variables_of(known) or {}) do
      if variable.is_of_file or variable.is_inherited then
        local _, held = debug.getupvalue(closure, number)
        follow(held, inventory.files[known.source][variable.name], unplaced, seen)
      end
    end
  end
  for _, roots in ipairs { namer.anchors, setup_roots } do
    for root in next, roots do
      if next(unplaced) == nil then
        break
      end
      follow(root, inventory.places[root], unplaced, seen)
    end
  end
  return unplaced
end
