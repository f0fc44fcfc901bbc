--- Tells which of the values that only their places can name, such as files, a load would not find.
local code = require "retake.save.code"
local variables_of = require "retake.save.variables"

--- Where a value that cannot be saved was at set-up. It is true for that value itself. For a table
--- or a closure that led to some, it has the place under each key or each upvalue's name.
---@alias retake.save.Place true|table<any, any>

--- Visits what the value holds, each with the place that the set-up had there.
---@param value table|function
---@param place table<any, retake.save.Place>
---@param visit fun(held: any, place: retake.save.Place?)
local function open(value, place, visit)
  if type(value) == "table" then
    visit(debug.getmetatable(value), place["(metatable)"])
    for key, inner in next, place do
      visit(rawget(value, key), inner)
    end
    return
  end
  for number = 1, debug.getinfo(value, "u").nups do
    local name, held = debug.getupvalue(value, number)
    visit(held, place[name])
  end
end

--- A load pairs from shared variables, from modules and globals, and from the set-up's objects.
---@param namer retake.save.Namer
---@param setup_roots table<any, true>
---@return table<any, true> unplaced
return function(namer, setup_roots)
  local inventory, unplaced = assert(namer.inventory), namer.unnamed
  if next(unplaced) == nil then
    return unplaced
  end
  local queue, places = {}, {}
  local function visit(value, place)
    if place == true and unplaced[value] then
      unplaced[value] = nil
    elseif type(place) == "table" and not places[value]
      and (type(value) == "table" or code.is_lua_function(value)) then
      queue[#queue + 1], places[value] = value, place
    end
  end
  for known, closure in next, namer.closures do
    for number, variable in ipairs(inventory.files[known.source] and variables_of(known) or {}) do
      if variable.is_of_file or variable.is_inherited then
        local _, held = debug.getupvalue(closure, number)
        visit(held, inventory.files[known.source][variable.name])
      end
    end
  end
  for _, roots in ipairs { namer.anchors, setup_roots } do
    for root in next, roots do
      visit(root, inventory.places[root])
    end
  end
  for _, value in ipairs(queue) do
    open(value, places[value], visit)
  end
  return unplaced
end
