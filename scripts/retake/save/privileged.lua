--- The values through which a script runs commands, loads code or writes files. The script may hold
--- them, and a load leaves them where they are. A save can put none of them anywhere else.

local IS_PRIVILEGED = { _G = true, os = true, io = true, debug = true, package = true }

---@param harmless table<any, string> What a save may name outright.
---@return table<any, string> names
return function(harmless)
  local names = {}
  local function add(name, value, depth)
    local kind = type(value)
    if (kind == "table" or kind == "function") and not harmless[value] and not names[value] then
      names[value] = name
      for key, member in next, kind == "table" and depth > 0 and value or {} do
        -- The globals also hold the script's own tables and functions.
        if value ~= _G or type(member) == "function" and debug.getinfo(member, "S").what == "C" then
          add(value == _G and tostring(key) or name .. "." .. tostring(key), member, depth - 1)
        end
      end
    end
  end
  for name, module in next, package.loaded do
    if IS_PRIVILEGED[name] or type(name) == "string" and name:find "^retake%." then
      add(name, module, name == "retake.core" and 2 or 1)
    end
  end
  return names
end
