--- Says how a world reaches one of the values that are being saved, for an error.
local code = require "retake.save.code"

---@param key any
---@return string
local function step_to(key)
  if type(key) == "string" then
    return key:find "^[%a_][%w_]*$" and "." .. key or ("[%q]"):format(key)
  end
  return ("[%s]"):format(type(key) == "number" and key or "a " .. type(key))
end

---@param holder table
---@param value any
---@return string
local function step_within(holder, value)
  for key, each in next, holder do
    if rawequal(each, value) then
      return step_to(key)
    end
  end
  return rawequal(debug.getmetatable(holder), value) and "'s metatable" or ", as a key"
end

---@param closure function
---@param value any
---@return string? name
local function upvalue_holding(closure, value)
  for number = 1, debug.getinfo(closure, "u").nups do
    local name, each = debug.getupvalue(closure, number)
    if rawequal(each, value) then
      return name
    end
  end
end

---@param holders table<any, any> For each value but the roots, the first that mentioned it.
---@param value any
---@return string
return function(holders, value)
  local steps, holder = "", holders[value]
  while type(holder) == "table" do
    steps = step_within(holder, value) .. steps
    value, holder = holder, holders[holder]
  end
  if type(holder) == "function" then
    local known = code.of(holder)
    return ("%s%s, which the function at %s:%d uses"):format(upvalue_holding(holder, value), steps,
      known.file, known.prototype.first_line)
  end
  return ("%s%s"):format(holder and "an asset's arguments" or "a payload", steps)
end
