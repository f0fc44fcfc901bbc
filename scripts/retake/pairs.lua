--- `retake.pairs`: as `pairs`, in an order that is the same in every run.
local internal = require("retake.core").internal

local rank_of_type = { number = 1, string = 2, boolean = 3, userdata = 4 }

---@param key any
---@return number|string|nil order What keys of its type are sorted by.
local function order_of(key)
  local kind = type(key)
  if kind == "boolean" then
    return key and 1 or 0
  elseif kind == "number" or kind == "string" then
    return key
  end
  local is_object, id = pcall(function() return key.id end)
  return kind == "userdata" and is_object and id or nil
end

--- Walks numbers, then strings, then booleans, then objects by age. A key that is removed during
--- the walk is skipped.
---@generic K, V
---@param map table<K, V>
---@return fun(): K, V
return function(map)
  if type(map) ~= "table" then
    internal.fail("retake.pairs: expected a table, got " .. type(map))
  end
  local keys, order = {}, {}
  for key in pairs(map) do
    keys[#keys + 1] = key
    order[key] = order_of(key)
    if not order[key] then
      internal.fail(("retake.pairs: a key that is a %s has no repeatable order"):format(type(key)))
    end
  end
  table.sort(keys, function(a, b)
    local rank_a, rank_b = rank_of_type[type(a)], rank_of_type[type(b)]
    if rank_a ~= rank_b then
      return rank_a < rank_b
    end
    return order[a] < order[b]
  end)

  local index = 0
  return function()
    repeat
      index = index + 1
    until keys[index] == nil or map[keys[index]] ~= nil
    if keys[index] ~= nil then
      return keys[index], map[keys[index]]
    end
  end
end
