--- Names the script's modules and globals, and what those hold under names.

---@param classify fun(value: any): string
---@return table<string, any> values, table<any, string> names
return function(classify)
  local values, names, level = {}, {}, {}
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
  return values, names
end
