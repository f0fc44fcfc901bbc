-- Lists the ways to change one thing in a save, and gives each forged save a right checksum.
local editor = require "tests.support.save_editor"

local count, integer = editor.count, editor.integer

local function packed(format, ...)
  local list = {}
  for _, number in ipairs { ... } do list[tostring(number)] = string.pack(format, number) end
  return list
end

local VALUES = {
  bool = { ["false"] = integer(0), ["true"] = integer(1) },
  integer = {},
  float = packed("<f", 0, -1, 3e38, -math.huge),
  double = packed("<d", 0, -1, 1e300, -math.huge),
  text = { none = count(0), another = count(1) },
  value = { ["nil"] = count(0), number = count(3) .. string.pack("<d", 1e300), text = "\8\1",
    object = "\9\1", asset = "\10\1", vector = count(5) .. ("\0"):rep(12) },
  bytes = {},
}
for _, number in ipairs { -2, 0, 1, 9, 255, 32767, -1 << 31, (1 << 31) - 1, math.maxinteger } do
  VALUES.integer[tostring(number)] = integer(number)
end

local function sorted_keys(map)
  local keys = {}
  for key in pairs(map) do keys[#keys + 1] = key end
  table.sort(keys)
  return keys
end

local function number_of(bytes)
  local number = 0
  for at = #bytes, 1, -1 do number = number << 7 | bytes:byte(at) & 0x7f end
  return number
end

-- A key becomes none, another of its kind, and one of another kind.
local function other_keys(list, old, random)
  local keys, named, start = { none = count(0) }, list[number_of(old)], random(#list)
  for step = 1, #list do
    local number = (start + step) % #list + 1
    if list[number] ~= named then
      local label = list[number].presence == 0 and "gone"
        or named and list[number].kind == named.kind and "alike" or "unlike"
      keys[label] = keys[label] or count(number)
    end
  end
  return keys
end

local function forge_rows(save, number, part, items, add, random)
  for _, row in ipairs(part.rows) do
    local item = items[random(#items)]
    local values = VALUES[row.type]
      or other_keys(row.type == "object" and save.objects or save.assets, item[row.name], random)
    if row.type == "object" then values.itself = count(number) end
    for _, label in ipairs(sorted_keys(values)) do
      if values[label]:rep(row.count) ~= item[row.name] then
        add(("%s.%s = %s"):format(part.name, row.name, label), item, row.name,
          values[label]:rep(row.count))
      end
    end
  end
end

local function forge_length(object, index, part, add)
  local items, blank = object.parts[index], {}
  for _, row in ipairs(part.rows) do
    local width = row.type == "float" and 4 or row.type == "double" and 8 or 1
    blank[row.name] = ("\0"):rep(row.count * width + (row.type == "bytes" and 1 or 0))
  end
  for _, length in ipairs { { "empty", 0 }, { "shorter", #items - 1 }, { "longer", #items + 1 },
    { "much longer", #items + 300 } } do
    local other = {}
    for i = 1, length[2] do other[i] = items[i] or items[#items] or blank end
    if #other ~= #items then
      add(("%s is %s%s"):format(part.name, length[1], items[1] and "" or " than empty"),
        object.parts, index, other)
    end
  end
end

local function forge_object(save, number, add, random)
  local object = save.objects[number]
  add(" is gone", object, "presence", 0)
  local twin = { kind = object.kind, serial = integer(1 << 20), presence = 1, mark = count(0),
    name = "", parts = object.parts }
  add(" has a twin", save.objects, #save.objects + 1, twin)
  for index, items in ipairs(object.parts) do
    local part = save.kinds[object.kind].parts[index]
    if type(items) == "table" and index > 1 then forge_length(object, index, part, add) end
    if type(items) == "table" and items[1] then
      forge_rows(save, number, part, items, add, random)
    end
  end
end

local function generator(seed)
  return function(most)
    seed = seed * 6364136223846793005 + 1442695040888963407
    return (seed >> 33) % math.max(most, 1) + 1
  end
end

local forgeries = {}

-- Gives a list of { label, make }. Each label is there once, on an object that the seed chooses.
function forgeries.of_state(bytes, seed)
  local save, random, by_label, written = editor.read(bytes), generator(seed), {}, {}
  for number, object in ipairs(save.objects) do
    local kind = save.kinds[object.kind].name
    local function add(label, holder, key, value)
      local old = by_label[kind .. ": " .. label] or { label = kind .. ": " .. label, rivals = 0 }
      by_label[old.label], old.rivals = old, old.rivals + 1
      old.make = random(old.rivals) > 1 and old.make or function()
        holder[key], value, written[object] = value, holder[key], nil
        local forged = editor.write(save, written)
        holder[key], value, written[object] = value, holder[key], nil
        return forged
      end
    end
    -- A load does not read the kinds that mirror a script's values.
    if object.parts[1] and not kind:find "^data" and kind ~= "locals" then
      forge_object(save, number, add, random)
    end
  end
  local list = {}
  for i, label in ipairs(sorted_keys(by_label)) do list[i] = by_label[label] end
  return list
end

-- The same for the script's values, each of which becomes a few others.
function forgeries.of_script(bytes, seed)
  local save, random, list, written = editor.read(bytes), generator(seed), {}, {}
  local root = editor.read_script(save.script)
  local function visit(holder, path)
    for key = 1, holder.n do
      local old = holder[key]
      local others = { false, "text", 0.5, random(8) - 2, { number = random(root[4].n) } }
      if type(old) == "table" and not old.number then
        visit(old, path .. key .. ".")
        others = { { n = math.max(old.n - 1, 0), table.unpack(old, 1, old.n) } }
      end
      for which, value in ipairs(others) do
        local label = ("script: %s%d, way %d"):format(path, key, which)
        list[#list + 1] = { label = label, make = function()
          holder[key] = value
          save.script, holder[key] = editor.write_script(root), old
          return editor.write(save, written)
        end }
      end
    end
  end
  visit(root, "")
  return list
end

return forgeries
