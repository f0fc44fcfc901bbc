--- Names the script's modules and globals, what those hold under names, and the functions inside
--- its constants.
local constants = require "retake.save.constants"

---@param values table<string, any>
---@param names table<any, string>
---@param functions table<string, function|false>
local function add_functions(values, names, functions)
  local chosen = {}
  for name, held in next, functions do
    values[name] = held or nil
    if held and not names[held] and name:find "^constant " then
      chosen[held] = chosen[held] and chosen[held] < name and chosen[held] or name
    end
  end
  for held, name in next, chosen do
    names[held] = name
  end
  -- An edit to a constant changes its digest, and then the path alone has to do.
  setmetatable(values, {
    __index = function(_, name) return rawget(values, name:match "^constant [^\0]*(\0.*)") end,
  })
end

---@param access retake.save.Access
---@return table<string, any> values, table<any, string> names
return function(access)
  local values, names, level, classify = {}, {}, {}, access.classify
  local function add_all(prefix, members)
    for key, value in next, members do
      local kind = type(value)
      if type(key) == "string" and (kind == "table" or kind == "function" or kind == "userdata")
        and classify(value) ~= "other" and (prefix ~= "module " or key ~= "_G")
        and (prefix ~= "module " or not key:find "^retake%.") then
        local name = prefix .. key
        values[name] = value
        if not names[value] and (not level[value] or name < level[value]) then
          level[value] = name
        end
      end
    end
  end
  add_all("module ", package.loaded)
  add_all("global ", _G)
  names, level = level, {}
  for value, name in next, names do
    add_all(name .. ".", type(value) == "table" and value or {})
  end
  for value, name in next, level do
    names[value] = name
  end
  add_functions(values, names, constants.list_functions(access))
  return values, names
end
