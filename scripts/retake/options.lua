--- Checks a table of options in the Lua half as the bindings do in C.
local internal = require("retake.core").internal

---@param subject string Starts the message.
---@param given any
---@param types table<string, string> Each valid option's Lua type, or "any". Numbers are 0 or more.
---@param main? string The option that a lone number stands for.
---@return table options
return function(subject, given, types, main)
  if main and type(given) == "number" then
    given = { [main] = given }
  end
  if given ~= nil and type(given) ~= "table" then
    internal.fail(("%s: expected a table of options, got %s"):format(subject, type(given)))
  end
  for key, value in pairs(given or {}) do
    local wanted = types[key]
    if not wanted then
      internal.fail(("%s: %s"):format(subject, internal.unknown("option", tostring(key), types)))
    elseif wanted ~= "any" and type(value) ~= wanted then
      internal.fail(("%s: %s: expected a %s, got %s"):format(subject, key, wanted, type(value)))
    elseif wanted == "number" and (value ~= value or value < 0) then
      internal.fail(("%s: %s: must be 0 or more, not %s"):format(subject, key, value))
    end
  end
  return given or {}
end
