--- Comparing values, and showing them in a failure.
local retake = require "retake"

local compare = {}

local MOST_SHOWN = 12

---@param map table
---@return any[]
local function sorted_keys(map)
  local keys = {}
  for key in pairs(map) do
    keys[#keys + 1] = key
  end
  table.sort(keys, function(a, b)
    if type(a) == "number" and type(b) == "number" then
      return a < b
    end
    return type(a) .. tostring(a) < type(b) .. tostring(b)
  end)
  return keys
end

---@param value any
---@param depth? integer
---@return string
function compare.show(value, depth)
  if type(value) == "string" then
    return (("%q"):format(value):gsub("\\\n", "\\n"))
  elseif type(value) ~= "table" then
    return tostring(value)
  elseif depth == 2 then
    return "{...}"
  end
  local parts = {}
  for index, key in ipairs(sorted_keys(value)) do
    if index > MOST_SHOWN then
      parts[index] = "..."
      break
    end
    local label = key == index and "" or tostring(key) .. " = "
    parts[index] = label .. compare.show(value[key], (depth or 0) + 1)
  end
  return "{" .. table.concat(parts, ", ") .. "}"
end

---@param value any
---@return boolean
local function is_vector(value)
  local class = getmetatable(value)
  return class == "vec3" or class == "quat" or class == "color"
end

--- Between numbers, vectors, colours or lists of numbers; between rotations, in degrees.
---@param actual any
---@param expected any
---@return number? distance Nil if the two cannot be compared.
function compare.distance(actual, expected)
  if type(actual) == "number" and type(expected) == "number" then
    return actual == expected and 0 or math.abs(actual - expected)
  end
  for _, pair in ipairs { { actual, expected }, { expected, actual } } do
    local class = getmetatable(pair[1])
    if class == "quat" or class == "vec3" then
      local ok, gap = pcall(pair[1].angle_to or pair[1].distance, pair[1], pair[2])
      if ok then
        return gap
      end
    end
  end
  local function is_list(value) return type(value) == "table" or is_vector(value) end
  if not is_list(actual) or not is_list(expected) then
    return nil
  elseif #actual == 0 or #expected == 0 then
    local ok, gap = pcall(function() return retake.vec3(actual):distance(expected) end)
    return ok and gap or nil
  end
  local sum = 0
  for index = 1, math.max(#actual, #expected) do
    -- A 2D setting comes back as a vec3, and a colour with its alpha.
    local implied = is_vector(actual) and index == #actual and (index == 4 and 1 or 0) or nil
    local gap = compare.distance(actual[index], expected[index] or implied)
    if not gap then
      return nil
    end
    sum = sum + gap * gap
  end
  return math.sqrt(sum)
end

--- Tables are compared by their contents.
---@param actual any
---@param expected any
---@param seen? table<table, table<table, true>>
---@return string? path Where they first differ; nil if they are equal.
---@return any actual_there
---@return any expected_there
function compare.difference(actual, expected, seen)
  seen = seen or {}
  if actual == expected then
    return nil
  elseif is_vector(actual) and type(expected) == "table" then
    return compare.distance(actual, expected) ~= 0 and "" or nil, actual, expected
  elseif type(actual) ~= "table" or type(expected) ~= "table" then
    return "", actual, expected
  end
  seen[actual] = seen[actual] or {}
  if seen[actual][expected] then
    return nil
  end
  seen[actual][expected] = true
  for _, side in ipairs { expected, actual } do
    for _, key in ipairs(sorted_keys(side)) do
      local path, got, wanted = compare.difference(actual[key], expected[key], seen)
      if path then
        local step = type(key) == "string" and "." .. key or "[" .. tostring(key) .. "]"
        return step .. path, got, wanted
      end
    end
  end
  return nil
end

return compare
