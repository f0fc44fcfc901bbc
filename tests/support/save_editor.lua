-- Reads and changes the bytes of a save. It follows docs/save_format.md and shares no code with
-- the library, so it tests that page too.
local editor = {}

local MAGIC = "\x89RSAV\r\n\x1a"
local TYPES = { [0] = "bool", "integer", "float", "double", "object", "asset", "text", "value",
  "bytes" }
local VALUE_BYTES = { [0] = 0, [3] = 8, [4] = 8, [5] = 12, [6] = 16, [7] = 16 }
local WHOLE, OUTSIDE = 1, 2

function editor.count(number)
  local bytes = ""
  while number >> 7 ~= 0 do
    bytes, number = bytes .. string.char(number & 0x7f | 0x80), number >> 7
  end
  return bytes .. string.char(number)
end

function editor.integer(number)
  return editor.count(number << 1 ~ (number < 0 and -1 or 0))
end

local function string_of(text) return editor.count(#text) .. text end

local function mix(hash, word)
  local x = (hash ~ word) + 0x9E3779B97F4A7C15
  x = (x ~ x >> 30) * 0xBF58476D1CE4E5B9
  x = (x ~ x >> 27) * 0x94D049BB133111EB
  return x ~ x >> 31
end

local function checksum(bytes)
  local hash, padded = mix(0, #bytes), bytes .. ("\0"):rep(8)
  for at = 1, #bytes + 1, 8 do
    hash = mix(hash, (string.unpack("<i8", padded, at)))
  end
  return hash
end

local function decompress(block)
  local out, size, at = {}, 0, 1
  local function length(short)
    local more = short == 15 and 255 or 0
    while more == 255 do
      more, at = block:byte(at), at + 1
      short = short + more
    end
    return short
  end
  while true do
    local token = block:byte(at)
    at = at + 1
    for _ = 1, length(token >> 4) do
      size, at, out[size + 1] = size + 1, at + 1, block:sub(at, at)
    end
    if at > #block then return table.concat(out) end
    local back
    back, at = string.unpack("<I2", block, at)
    for _ = 1, length(token & 15) + 4 do
      size, out[size + 1] = size + 1, out[size + 1 - back]
    end
  end
end

-- A block of nothing but literals is valid LZ4.
function editor.pack(body)
  local block = "\xf0" .. ("\xff"):rep((#body - 15) // 255) .. string.char((#body - 15) % 255)
    .. body
  local bytes = MAGIC .. string.pack("<I4I4s4", 1, #body, block)
  return bytes .. string.pack("<i8", checksum(bytes))
end

local Reader = {}
Reader.__index = Reader

function Reader:bytes(size)
  self.at = self.at + size
  return self.text:sub(self.at - size, self.at - 1)
end

function Reader:count()
  local number, shift = 0, 0
  repeat
    local byte = self.text:byte(self.at)
    number, shift, self.at = number | (byte & 0x7f) << shift, shift + 7, self.at + 1
  until byte < 0x80
  return number
end

function Reader:string() return self:bytes(self:count()) end

function Reader:list(read)
  local list = {}
  for i = 1, self:count() do list[i] = read(self) end
  return list
end

-- Gives the bytes that the function reads.
function Reader:span(read, ...)
  local from = self.at
  read(self, ...)
  return self.text:sub(from, self.at - 1)
end

function Reader:run(size)
  self:bytes(size)
  while self:count() ~= 0 do
    self:count()
    self:count()
  end
end

function Reader:values(row)
  if row.type == "bytes" then return self:run(row.count) end
  for _ = 1, row.count do
    local size = row.type == "float" and 4 or row.type == "double" and 8
      or row.type == "value" and VALUE_BYTES[self:count()]
    if size then self:bytes(size) else self:count() end
  end
end

-- An item has the bytes of each row, by the row's name.
function Reader:item(part)
  local item = {}
  for _, row in ipairs(part.rows) do item[row.name] = self:span(self.values, row) end
  return item
end

function Reader:row()
  return { name = self:string(), type = TYPES[self:count()], count = self:count() }
end

function Reader:part() return { name = self:string(), rows = self:list(self.row) } end

function Reader:kind() return { name = self:string(), parts = self:list(self.part) } end

function Reader:object()
  local object = { kind = self:count() + 1, serial = self:span(self.count) }
  object.presence = self:count()
  object.mark = self:span(function() self:bytes(8 * self:count()) end)
  object.name = object.presence == OUTSIDE and self:span(self.count) or ""
  return object
end

function Reader:asset()
  local asset = { kind = self:string(), name = self:string(), given_name = self:string() }
  asset.digest, asset.stock, asset.holder, asset.rank =
    self:bytes(8), self:count(), self:count(), self:count()
  return asset
end

-- An object's `parts` are lists of items. The first has one, which is the state. A list of bare
-- bytes is a string.
local function read_state(save, reader)
  for _, object in ipairs(save.objects) do
    object.parts = {}
    for i, part in ipairs(object.presence == WHOLE and save.kinds[object.kind].parts or {}) do
      local first = part.rows[1]
      if i == 1 then
        object.parts[i] = { reader:item(part) }
      elseif #part.rows == 1 and first.type == "bytes" and first.count == 1 then
        object.parts[i] = reader:span(function() reader:run(reader:count()) end)
      else
        object.parts[i] = reader:list(function() return reader:item(part) end)
      end
    end
  end
  assert(reader.at == #reader.text + 1)
end

function editor.body_of(bytes)
  assert(bytes:sub(1, 8) == MAGIC)
  local version, size, block, sum = string.unpack("<I4I4s4i8", bytes, 9)
  assert(version <= 2 and sum == checksum(bytes:sub(1, -9)))
  local body = decompress(block)
  assert(#body == size)
  return body
end

function editor.read(bytes)
  local reader, save = setmetatable({ text = editor.body_of(bytes), at = 1 }, Reader), {}
  save.head = reader:span(function()
    reader:string()
    for _ = 1, 3 do reader:count() end
    save.text_count = #reader:list(function()
      local length = reader:count()
      return reader:bytes(length == 0 and 8 or length - 1)
    end)
  end)
  save.kinds, save.objects = reader:list(reader.kind), reader:list(reader.object)
  save.asset_bytes = reader:span(function()
    save.assets = reader:list(reader.asset)
    save.outlines = reader:list(function() return reader:list(reader.string) end)
  end)
  read_state(save, setmetatable({ text = reader:string(), at = 1 }, Reader))
  save.script = reader:string()
  assert(reader.at == #reader.text + 1)
  return save
end

local SCRIPT_FORMATS = { [3] = "<i8", [4] = "<d", [5] = "<s4", [6] = "<I4", [7] = "<I4" }

-- The script section as nested lists that have `n`. A node is mentioned as { number = ... }.
function editor.read_script(bytes)
  local at = 1
  local function read()
    local tag = bytes:byte(at)
    at = at + 1
    if tag >= 8 then return tag - 8 end
    if tag <= 2 then return ({ false, true })[tag] end
    local value
    value, at = string.unpack(SCRIPT_FORMATS[tag], bytes, at)
    if tag < 7 then return tag == 6 and { number = value } or value end
    local list = { n = value }
    for i = 1, list.n do list[i] = read() end
    return list
  end
  return read()
end

function editor.write_script(value)
  local kind = math.type(value) or type(value)
  if kind == "table" and not value.number then
    local out = { string.pack("<BI4", 7, value.n or #value) }
    for i = 1, value.n or #value do out[i + 1] = editor.write_script(value[i]) end
    return table.concat(out)
  end
  local tag = ({ integer = 3, float = 4, string = 5, table = 6 })[kind]
  if not tag then return string.char(value == nil and 0 or value and 2 or 1) end
  return string.char(tag) .. SCRIPT_FORMATS[tag]:pack(tag == 6 and value.number or value)
end

local NUMBER_OF_TYPE = {}
for number, name in pairs(TYPES) do NUMBER_OF_TYPE[name] = editor.count(number) end

local function write_kind(kind)
  local out = { string_of(kind.name), editor.count(#kind.parts) }
  for _, part in ipairs(kind.parts) do
    out[#out + 1] = string_of(part.name) .. editor.count(#part.rows)
    for _, row in ipairs(part.rows) do
      out[#out + 1] = string_of(row.name) .. NUMBER_OF_TYPE[row.type] .. editor.count(row.count)
    end
  end
  return table.concat(out)
end

local function write_state(kind, object)
  local out = {}
  for i, items in ipairs(object.presence == WHOLE and object.parts or {}) do
    out[#out + 1] = type(items) == "string" and items or i > 1 and editor.count(#items) or ""
    for _, item in ipairs(type(items) == "table" and items or {}) do
      for _, row in ipairs(kind.parts[i].rows) do out[#out + 1] = item[row.name] end
    end
  end
  return table.concat(out)
end

-- `written` keeps the bytes of kinds and objects from one call to the next. Take out of it what
-- has changed.
function editor.write(save, written)
  written = written or {}
  local out, state = { save.head, editor.count(#save.kinds) }, {}
  for _, kind in ipairs(save.kinds) do
    written[kind] = written[kind] or write_kind(kind)
    out[#out + 1] = written[kind]
  end
  out[#out + 1] = editor.count(#save.objects)
  for i, object in ipairs(save.objects) do
    written[object] = written[object] or {
      editor.count(object.kind - 1) .. object.serial .. editor.count(object.presence)
        .. object.mark .. object.name,
      write_state(save.kinds[object.kind], object),
    }
    out[#out + 1], state[i] = written[object][1], written[object][2]
  end
  out[#out + 1] = save.asset_bytes .. string_of(table.concat(state)) .. string_of(save.script)
  return editor.pack(table.concat(out))
end

-- Gives the kind of that name, and its saved objects.
function editor.find(save, name)
  local found, objects = nil, {}
  for _, kind in ipairs(save.kinds) do
    found = kind.name == name and kind or found
  end
  for _, object in ipairs(save.objects) do
    objects[#objects + 1] = save.kinds[object.kind] == found and object.parts[1] and object or nil
  end
  return found, objects
end

return editor
