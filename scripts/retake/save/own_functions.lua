--- Retake's own functions of which a game can hold a closure, by their lasting names.
---
--- A release may rewrite such a function, but must keep the names of its upvalues and what they
--- mean. Any other closure of the Lua half is never saved, so it may change freely.
local code = require "retake.save.code"

--- Each of these makes a closure.
local SAMPLES = {
  -- It has `map`, the sorted `keys`, and the `index` of the last key that it gave.
  ["retake.pairs"] = function() return require "retake.pairs" {} end,
}

local own_functions = {}

---@type table<string, retake.save.Function>
local by_name = {}

---@param name string
---@return retake.save.Function?
function own_functions.find(name)
  by_name[name] = by_name[name] or SAMPLES[name] and code.of(SAMPLES[name]())
  return by_name[name]
end

--- Takes a closure of the Lua half.
---@param closure function
---@return string? name
function own_functions.name_of(closure)
  for name in next, SAMPLES do
    if own_functions.find(name).file == code.module_of(closure)
      and own_functions.find(name) == code.of(closure) then
      return name
    end
  end
end

return own_functions
