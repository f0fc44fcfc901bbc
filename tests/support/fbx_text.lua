-- Writes a small text FBX file, in metres and at 24 frames a second.
local SECOND = 46186158000

local File = {}
File.__index = File

local function property(name, value)
  value = type(value) == "table" and value or { value }
  return ('P: "%s","%s","","%s",%s\n'):format(name, value.type or "", value.flags or "",
    table.concat(value, ","))
end

local function properties(named)
  local lines = {}
  for name, value in pairs(named or {}) do
    lines[#lines + 1] = property(name, value)
  end
  table.sort(lines)
  return "Properties70: {\n" .. table.concat(lines) .. "}\n"
end

function File.array(name, numbers)
  return ("%s: *%d {\na: %s\n}\n"):format(name, #numbers, table.concat(numbers, ","))
end

function File:connect(part, owner, name)
  local form = name and 'C: "OP",%d,%d,"%s"\n' or 'C: "OO",%d,%d\n'
  table.insert(self.connections, form:format(part, owner, name))
end

--- `kind` is "Record/Subclass". Returns the id.
function File:add(kind, name, owner, named, body)
  local record, subclass = kind:match "(%a+)/?(%a*)"
  local id = #self.objects + 1
  self.objects[id] = ('%s: %d,"%s::%s","%s" {\n%s%s}\n'):format(record, id, record, name, subclass,
    properties(named), body or "")
  if owner then
    self:connect(id, owner)
  end
  return id
end

function File:layer(named)
  self.take = self.take or self:add("AnimationStack", "take", nil, self.span and
    { LocalStart = self.span[1] * SECOND, LocalStop = self.span[2] * SECOND })
  return self:add("AnimationLayer", "", self.take, named)
end

--- `keys` has `times` in seconds and `values`, and may have `flags`, `slopes`, `axis` and `more`.
function File:animate(layer, target, name, keys)
  local ticks, bits = {}, { 0, 0, 0, 0 }
  for i, time in ipairs(keys.times) do
    ticks[i] = math.floor(time * SECOND + 0.5)
  end
  for i, slope in ipairs(keys.slopes or {}) do
    bits[i] = string.unpack("<i4", string.pack("<f", slope))
  end
  local node = self:add("AnimationCurveNode", "", layer)
  self:connect(node, target, name)
  self:connect(self:add("AnimationCurve", "", nil, nil, self.array("KeyTime", ticks)
    .. self.array("KeyValueFloat", keys.values) .. self.array("KeyAttrFlags", { keys.flags or 4 })
    .. self.array("KeyAttrDataFloat", bits) .. self.array("KeyAttrRefCount", { #ticks })
    .. (keys.more or "")), node, "d|" .. (keys.axis or "X"))
end

function File:text()
  return ("FBXHeaderExtension: {\nFBXVersion: %d\n}\nGlobalSettings: {\n%s}\n"):format(
    self.version or 7400, properties { UnitScaleFactor = 100, TimeMode = 11 })
    .. "Objects: {\n" .. table.concat(self.objects) .. "}\n"
    .. "Connections: {\n" .. table.concat(self.connections) .. "}\n"
end

--- The options are `version`, and the take's `span` in whole seconds.
return function(options)
  local file = setmetatable(options or {}, File)
  file.objects, file.connections = {}, {}
  return file
end
