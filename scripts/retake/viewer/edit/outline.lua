--- A sequence as rows of sections and keys, with the path of each time in the script's options.
--- It goes by the tables that describe the tracks, so a new type of track needs nothing here.
local Definitions = require "retake.viewer.edit.definitions"
local internal = require("retake.core").internal
local retake = require "retake"
local values = require "retake.viewer.edit.values"

local outline = {}

---@class retake.viewer.Time
---@field time number Seconds.
---@field path any[]
---@field name? string
---@field low? number A key stays between its neighbours.
---@field high? number

---@class retake.viewer.Section
---@field info table Its entry in `sequence.tracks`.
---@field path any[]
---@field start retake.viewer.Time
---@field stop retake.viewer.Time
---@field keys retake.viewer.Time[]
---@field has_offset? boolean It plays a clip, a sound or a sequence from some way in.
---@field has_bounds boolean Whether the script gives it a `start` or a `stop`.

--- A row has either sections or points, which are keys or events.
---@class retake.viewer.Row
---@field label string
---@field kind string The type of track, or "spawnable" or "keys".
---@field muted boolean
---@field sections retake.viewer.Section[]
---@field points retake.viewer.Time[]

---@class retake.viewer.Outline
---@field options table Those that it was made from.
---@field duration number
---@field rate number Frames a second.
---@field rows retake.viewer.Row[]
---@field markers retake.viewer.Time[]

---@type table<string, table>
local track_types = {}
for _, described in ipairs(internal.describe_tracks()) do
  track_types[described.name] = described
end

---@param kind string
---@param name string
---@return boolean
local function takes_option(kind, name)
  for _, option in ipairs(track_types[kind].section) do
    if option.name == name then
      return true
    end
  end
  return false
end

--- The core reads a time that is text, so that the two never disagree.
---@param options table
---@param time number|string
---@return number
function outline.seconds_of(options, time)
  if type(time) == "number" then
    return time
  end
  local probe = { rate = options.rate, markers = options.markers, tracks = {
    retake.track.event { { time, "probe" } },
  } }
  return Definitions.make("sequence", probe).tracks[1].sections[1].start
end

--- An event or a marker gives its time first or by name.
---@param given table
---@return string|integer
local function time_key(given)
  return given.time ~= nil and "time" or 1
end

---@param options table
---@param path any[]
---@return retake.viewer.Time[]
local function keys_at(options, path)
  local list, keys = Definitions.at(options, path), {}
  for index, key in ipairs(type(list) == "table" and type(list[1]) == "table" and list or {}) do
    local time, before = outline.seconds_of(options, key[1]), keys[index - 1]
    keys[index] = { time = time, path = values.extended(path, index, 1) }
    if before then
      before.high, keys[index].low = time, before.time
    end
  end
  return keys
end

---@param label string
---@param kind string
---@param muted any
---@return retake.viewer.Row
local function new_row(label, kind, muted)
  return { label = label, kind = kind, muted = muted == true, sections = {}, points = {} }
end

---@param self retake.viewer.Outline
---@param info table
---@param path any[]
---@return retake.viewer.Section
local function new_section(self, info, path)
  local given = Definitions.at(self.options, path)
  return {
    info = info, path = path, keys = {}, has_bounds = (given.start or given.stop) ~= nil,
    start = { time = info.start, path = values.extended(path, "start") },
    stop = { time = math.min(info.stop, self.duration), path = values.extended(path, "stop") },
  }
end

--- Each keyed option of a track gets a row under the track's own.
---@param self retake.viewer.Outline
---@param row retake.viewer.Row
local function add_key_rows(self, row)
  for _, option in ipairs(track_types[row.kind].section or {}) do
    local keys = new_row(option.name, "keys", row.muted)
    local is_keyed = option.form == "keyed" or option.form == "any" and option.name ~= "payload"
    for _, section in ipairs(is_keyed and row.sections or {}) do
      for _, key in ipairs(keys_at(self.options, values.extended(section.path, option.name))) do
        table.insert(keys.points, key)
        table.insert(section.keys, key)
      end
    end
    self.rows[#self.rows + 1] = keys.points[1] and keys
  end
end

---@param self retake.viewer.Outline
---@param number integer
---@param track table
local function add_track(self, number, track)
  local given = Definitions.at(self.options, { "tracks", number })
  local label = track.name
    or track.target and ("%s %s"):format(track.target, track.property or track.kind) or track.kind
  local row = new_row(label, track.kind, given and given.mute)
  self.rows[#self.rows + 1] = row
  if track.kind == "spawnable" then
    row.sections[1] = new_section(self, track.sections[1], { "spawnables", track.target })
    return
  end
  for index, info in ipairs(track.sections) do
    if track_types[track.kind].event then
      local path = { "tracks", number, index, time_key(given[index]) }
      row.points[index] = { time = info.start, name = info.name, path = path }
    else
      row.sections[index] = new_section(self, info, { "tracks", number, index })
      row.sections[index].has_offset = takes_option(track.kind, "offset")
    end
  end
  add_key_rows(self, row)
end

---@param options table
---@param times table<string, number>
---@return retake.viewer.Time[]
local function markers_of(options, times)
  local markers, given = {}, options.markers or {}
  for key, marker in retake.pairs(given) do
    local is_listed = type(marker) == "table"
    local name = is_listed and (marker.name or marker[2]) or key
    local path = { "markers", key, is_listed and time_key(marker) or nil }
    markers[#markers + 1] = { name = name, time = times[name], path = path }
  end
  table.sort(markers, function(a, b) return a.time < b.time end)
  return markers
end

---@type table<any, retake.viewer.Outline>
local cached = setmetatable({}, { __mode = "k" })

---@param definition retake.viewer.Definition
---@return retake.viewer.Outline
function outline.of(definition)
  local sequence, options = definition.revised or definition.made, definition.current or {}
  if not cached[sequence] then
    local frames, seconds = tostring(sequence.rate):match "^(%d+)/?(%d*)$"
    local self = {
      options = options, duration = sequence.duration, rate = frames / (tonumber(seconds) or 1),
      rows = {}, markers = markers_of(options, sequence.markers),
    }
    for number, track in ipairs(sequence.tracks) do
      add_track(self, number, track)
    end
    cached[sequence] = self
  end
  return cached[sequence]
end

return outline
