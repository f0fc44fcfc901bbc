-- Values to call the interface with: fitting ones, made from its declared types, and spoilt ones.
local classes = require "scripts.generate.interface"
local retake = require "retake"

local values = {}

local class_named = {}
for _, class in ipairs(classes) do class_named[class.name] = class end

local function among(list) return list[1] and list[math.random(#list)] end
local function chance(share) return math.random() < share end
values.among, values.chance = among, chance

local function holding_itself(key)
  local cyclic = {}
  cyclic[key] = cyclic
  return cyclic
end

local function nested(depth)
  local inner = {}
  for _ = 1, depth do inner = { inner } end
  return inner
end

local function trap() error "a trap" end

local EXTREMES = {
  0, -0.0, -1, 0.5, 1e-9, 1e-30, 1e-45, 1e6, 1e9, 1e19, 1e30, -1e30, 3e38, -3e38, 1e300, 0 / 0,
  math.huge, -math.huge, 65536, (1 << 31) - 1, 1 << 31, 1 << 32, math.maxinteger, math.mininteger,
}

local WORDS = {
  "hero", "lamp", "main", "fixed", "body", "arm", "hand", "hips", "move", "jump", "wave", "speed",
  "glow", "position", "entity", "vcam", "animator", "walk", "a", "a/b", "linear", "00:00:01:00",
}

local ODDITIES = {
  true, false, "", "12", "%s%n%", "a\0b", "\xff\xfe", ("long"):rep(2000), "a.b.c", "/", {}, { {} },
  { 0, 0, 0 }, { 0, 0, 0, 0 }, { 1e30, -1e30, 1e30 }, { 0 / 0, 0, 0 }, { [0] = 1, [2] = 1 },
  { [true] = 1 }, { [1e9] = 1 }, { ("x"):rep(5000):byte(1, -1) }, nested(300), holding_itself(1),
  holding_itself "states", holding_itself "tracks", io.stderr, coroutine.create(print),
  setmetatable({}, { __index = trap, __len = trap, __tostring = trap, __pairs = trap }),
  setmetatable({}, { __index = function(self) return self end, __len = function() return 1e9 end }),
  retake.vec3(1e30, 0, 1e30), retake.color(0, 0, 0),
}

-- Splits at a separator that is outside all brackets.
local function split(text, separator)
  local parts, depth, from = {}, 0, 1
  for at, letter in text:gmatch "()(.)" do
    depth = depth + (letter:find "[({<]" and 1 or letter:find "[)}>]" and -1 or 0)
    if depth == 0 and letter == separator then
      parts[#parts + 1], from = text:sub(from, at - 1), at + 1
    end
  end
  parts[#parts + 1] = text:find("%S", from) and text:sub(from) or nil
  return parts
end

local parsed = {}

-- "a: integer, b?: string" as a list of { name, optional, type }.
function values.parameters(text)
  if not parsed[text] then
    parsed[text] = {}
    for i, part in ipairs(split(text, ",")) do
      local name, optional, type_name = part:match "^%s*([%w_.]+)(%??):%s*(.-)%s*$"
      parsed[text][i] = { name = name, optional = optional == "?", type = type_name or "any" }
    end
  end
  return parsed[text]
end

local function number() return chance(0.3) and math.random(0, 3) or math.random() * 2 end
local function vector() return { number(), number(), -number() } end

local simple = {
  number = number,
  integer = function() return math.random(0, 4) end,
  boolean = function() return chance(0.5) end,
  string = function() return among(WORDS) end,
  table = function() return chance(0.5) and {} or { [among(WORDS)] = number() } end,
  ["nil"] = function() return nil end,
  ["retake.Vector"] = vector,
  ["retake.Rotation"] = function() return { yaw = number() * 90, pitch = number() * 90 } end,
  ["retake.Easing"] = function() return among { "linear", { { 0, 0 }, { 1, 1 } } } end,
}

local function table_of(stage, entries, share)
  local made = {}
  for _, entry in ipairs(entries) do
    local is_needed = entry.optional == false or entry.name == "entity" or entry.name == "sequence"
    if is_needed or chance(share) then made[entry.name] = values.fitting(stage, entry.type) end
  end
  return made
end

local function anything(stage)
  if chance(0.3) then return stage.callback end
  return chance(0.6) and stage.any() or among { number(), among(WORDS), vector() }
end

function values.fitting(stage, declared)
  local name = among(split(declared, "|")):gsub("%?$", "")
  local options = class_named[name:match "^(.*)Options$"]
  if simple[name] then
    return simple[name]()
  elseif name:find '^"' then
    return name:sub(2, -2)
  elseif name:find "^%(?fun" then
    return stage.callback
  elseif name:find "%[%]$" then
    return { values.fitting(stage, name:sub(1, -3)), values.fitting(stage, name:sub(1, -3)) }
  elseif name:find "^{" then
    return table_of(stage, values.parameters(name:sub(2, -2)), 0.4)
  elseif options then
    return table_of(stage, options.options, 2 / (#options.options + 2))
  elseif class_named[name] then
    return stage.instance(class_named[name])
  end
  return anything(stage)
end

function values.odd(stage)
  return among { among(EXTREMES), among(ODDITIES), among(ODDITIES), stage.stranger(), stage.any() }
end

-- A copy with one part, at any depth, replaced by what does not belong there.
function values.spoilt(stage, value, depth)
  if type(value) == "number" and chance(0.8) then return among(EXTREMES) end
  if type(value) == "userdata" and chance(0.6) then return stage.stranger(value) end
  if type(value) ~= "table" or chance(0.1) or (depth or 0) > 8 then
    if chance(0.1) then return nil end
    return values.odd(stage)
  end
  local copy, keys = {}, {}
  for key, part in next, value do
    copy[key] = part
    keys[#keys + 1] = (type(key) == "string" or type(key) == "number") and key or nil
  end
  table.sort(keys, function(a, b) return tostring(a) < tostring(b) end)
  local key = chance(0.95) and among(keys) or #keys + 1
  copy[key] = chance(0.05) and copy or values.spoilt(stage, copy[key], (depth or 0) + 1)
  return copy
end

return values
