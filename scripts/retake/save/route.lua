--- Searches the values that are being saved, and says how the world reaches one, for an error.
local code = require "retake.save.code"

local route = {}

--- These stand for the keys of a table's metatable, and of what the table has as a key.
route.METATABLE, route.KEY = {}, {}

local STEPS = { [route.METATABLE] = "'s metatable", [route.KEY] = ", as a key" }
local IS_PLAIN = { ["nil"] = true, boolean = true, number = true, string = true }

---@param key any
---@return string
local function step_to(key)
  if type(key) == "string" then
    return key:find "^[%a_][%w_]*$" and "." .. key or ("[%q]"):format(key)
  end
  return STEPS[key] or ("[%s]"):format(type(key) == "number" and key or "a " .. type(key))
end

---@param holders table<any, any>
---@param keys table<any, any>
---@param value any
---@param name_root fun(root: any): string
---@return string
local function describe(holders, keys, value, name_root)
  local steps = ""
  while type(holders[value]) == "table" do
    value, steps = holders[value], step_to(keys[value]) .. steps
  end
  local holder = holders[value]
  if type(holder) == "function" then
    local known = code.of(holder)
    return ("%s%s, which the function at %s:%d uses"):format(keys[value], steps, known.file,
      known.prototype.first_line)
  end
  return (holder and "an asset's arguments" or name_root(value)) .. steps
end

---@class retake.save.Search
---@field roots any[]
---@field open fun(value: any, visit: fun(member: any, key: any)) Visits what the value holds.
---@field is_wanted fun(value: any): any
---@field name_root fun(root: any): string

--- Finds the wanted value that is nearest to a root.
---@param search retake.save.Search
---@return any value, string? route
function route.find(search)
  local queue, holders, keys, holder = {}, {}, {}, false ---@type any[], table, table, any
  local function visit(member, key)
    if not IS_PLAIN[type(member)] and holders[member] == nil then
      queue[#queue + 1], holders[member], keys[member] = member, holder, key
    end
  end
  for _, root in ipairs(search.roots) do
    visit(root)
  end
  for _, value in ipairs(queue) do
    if search.is_wanted(value) then
      return value, describe(holders, keys, value, search.name_root)
    end
    holder = value
    search.open(value, visit)
  end
end

return route
