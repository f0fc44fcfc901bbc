--- Names what lies inside a constant by the keys that lead to it.
---
--- An edit changes the digest of every part of a constant, and a function has no digest of its own.
--- Their keys stay. A path has a zero byte, a letter for the type, and the text of each key.
local constants = {}

--- lua_bindings/data/constant.c gives the metatable of every part these two items.
local CONTENTS, WHOLE = 1, 2

--- Only a key of these types can be written in a path.
---@param key any
---@return string?
local function step_for(key)
  return math.type(key) == "integer" and "\0i" .. key
    or type(key) == "string" and not key:find "\0" and "\0s" .. key or nil
end

--- The constant that `retake.constant` gave, of which this one is a part.
---@param part any
---@return table?
function constants.whole_of(part)
  local metatable = type(part) == "table" and debug.getmetatable(part)
  return metatable and rawget(metatable, WHOLE) or nil
end

--- How each part and each function of a constant is reached.
---@class retake.save.ConstantMap
---@field holders table<any, table>
---@field steps table<any, string>
---@field functions function[]

---@type table<table, retake.save.ConstantMap>
local maps = setmetatable({}, { __mode = "k" })

--- Of several ways the shortest wins, and then the least, so that every process finds the same.
---@param whole table
---@return retake.save.ConstantMap
local function map_of(whole)
  if maps[whole] then
    return maps[whole]
  end
  local map, queue = { holders = {}, steps = { [whole] = "" }, functions = {} }, { whole }
  for _, holder in ipairs(queue) do
    local steps, values = {}, {}
    for key, value in next, debug.getmetatable(holder)[CONTENTS] do
      local leads_on = type(value) == "function" or rawequal(constants.whole_of(value), whole)
      local step = leads_on and step_for(key)
      if step then
        steps[#steps + 1], values[step] = step, value
      end
    end
    table.sort(steps)
    for _, step in ipairs(steps) do
      local value = values[step]
      if not map.steps[value] then
        map.holders[value], map.steps[value] = holder, step
        table.insert(type(value) == "function" and map.functions or queue, value)
      end
    end
  end
  maps[whole] = map
  return map
end

--- A deeper value has no path, so that a long chain does not fill a save with them.
local MOST_STEPS = 16

---@param whole table
---@param value table|function
---@return string?
function constants.path_to(whole, value)
  local map, path = map_of(whole), ""
  for _ = 0, MOST_STEPS do
    if rawequal(value, whole) then
      return path
    elseif not map.steps[value] then
      return nil
    end
    value, path = map.holders[value], map.steps[value] .. path
  end
end

---@param whole table
---@param path string
---@param classify fun(value: any): string
---@return table? part
function constants.follow(whole, path, classify)
  local part = whole
  for letter, text in path:gmatch "\0(.)([^\0]*)" do
    part = rawget(debug.getmetatable(part)[CONTENTS], letter == "i" and tonumber(text) or text)
    if classify(part) ~= "constant" then
      return nil
    end
  end
  return part
end

---@param path string
---@return string
function constants.describe(path)
  return (path:gsub("\0i([^\0]*)", "[%1]"):gsub("\0s", "."):gsub("^%.", ""))
end

--- The functions inside the set-up's constants, by name. Each has one name with its constant's
--- digest, and one without for use after an edit. A name that two functions share is false.
---@param access retake.save.Access
---@return table<string, function|false>
function constants.list_functions(access)
  local inventory, functions = access.notes.inventory, {}
  for whole in next, debug.getregistry()["retake.constants with functions"] or {} do
    local _, digest = access.classify(whole)
    local is_of_setup = digest and (not inventory or inventory.constants[digest])
    for _, held in ipairs(is_of_setup and map_of(whole).functions or {}) do
      local path = access.classify(held) == "closure" and constants.path_to(whole, held)
      for _, name in ipairs(path and { "constant " .. digest .. path, path } or {}) do
        functions[name] = (functions[name] == nil or functions[name] == held) and held
      end
    end
  end
  return functions
end

return constants
