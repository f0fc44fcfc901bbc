--- A run of the script that nobody sees, from text that need not be on disk. Two trials with the
--- same facts built the same cameras and sequences, and left the actors in the same places.
local Definitions = require "retake.viewer.edit.definitions"
local Tuning = require "retake.viewer.tuning"
local cameras = require "retake.viewer.cameras"
local literal = require "retake.viewer.source.literal"
local retake = require "retake"
local settings = require "retake.viewer.edit.settings"

local trial = {}

--- A place that comes through a sequencer's origin, or a rotation from angles, has some rounding.
local TOLERANCE = 1e-5

---@class retake.viewer.TrialVcam
---@field definition? retake.viewer.Definition
---@field reference any The vcam, until the trial is closed.
---@field is_from_start boolean It was there before the take's first frame.
---@field kinds table<string, string> The kind of each component, by its path.

---@class retake.viewer.Trial
---@field session retake.viewer.Session
---@field changes retake.viewer.Changes Those that still applied.
---@field facts table<string, any> By title.
---@field vcams table<string, retake.viewer.TrialVcam> By name.

---@param facts table<string, any>
---@param title string
---@param object any
---@param groups retake.viewer.Group[]
local function note_settings(facts, title, object, groups)
  for _, group in ipairs(groups) do
    for _, setting in ipairs(group.settings) do
      local value, kind = settings.read(object, setting.path), setting.field.type
      local is_numeric = type(value) == "number" or kind == "quat" or getmetatable(value) == "vec3"
      if not settings.is_derived(object, setting.path) then
        facts[("%s: %s"):format(title, literal.path(setting.path):sub(2))] =
          is_numeric and value or Definitions.describe(value)
      end
    end
  end
end

--- A table of a vcam's options, such as its place, may be in an entity's `data` too.
---@param facts table<string, any>
---@param entity retake.Entity
local function note_data(facts, entity)
  for key, value in pairs(entity.data) do
    for part, number in pairs(type(key) == "string" and type(value) == "table" and value or {}) do
      if type(number) == "number" and (type(part) == "string" or type(part) == "number") then
        facts[("entity '%s': data%s"):format(cameras.name_of(entity), literal.path { key, part })] =
          number
      end
    end
  end
end

--- Notes each vcam as it is when first seen, before play changes it.
---@param result retake.viewer.Trial
---@return fun(world: retake.World)
local function observer(result)
  local has_started = false
  return function(world)
    for _, vcam in ipairs(world:objects "vcam") do
      local name = cameras.name_of(vcam)
      if not result.vcams[name] then
        local kinds = {}
        for _, each in ipairs(cameras.components(vcam)) do
          kinds[literal.path(each.path)] = each.component.kind
        end
        result.vcams[name] = {
          definition = Definitions.of(vcam), reference = vcam, kinds = kinds,
          is_from_start = not has_started,
        }
        settings.beneath_tracks(vcam, function()
          note_settings(result.facts, ("vcam '%s'"):format(name), vcam, settings.of_vcam(vcam))
        end)
      end
    end
    for _, kind in ipairs(has_started and {} or { "entity", "brain", "sequencer" }) do
      for _, object in ipairs(world:objects(kind)) do
        note_settings(result.facts, ("%s '%s'"):format(kind, cameras.name_of(object)), object,
          settings.of_object(object))
        if kind == "entity" then
          note_data(result.facts, object)
        end
      end
    end
    has_started = true
  end
end

---@param loader retake.viewer.Loader
---@param changes retake.viewer.Changes
---@param take retake.Take
---@param substitute fun(path: string, text: string): string Gives the text to run for a file.
---@return retake.viewer.Trial
function trial.run(loader, changes, take, substitute)
  local tuning, print_ = Tuning.new(changes), print
  local result = { facts = {}, vcams = {}, changes = tuning.changes }
  local _ <close> = setmetatable({}, { __close = function()
    loader.sources.substitute = nil
    rawset(_G, "print", print_)
  end })
  rawset(_G, "print", function() end)
  math.randomseed(0) -- A script that scatters things must scatter them alike in both trials.
  loader.sources.substitute = substitute
  result.session = loader:load(tuning, take, observer(result))

  for key, definition in pairs(result.session.definitions.by_key) do
    result.facts[key] = Definitions.describe(definition.current)
  end
  for _, entity in ipairs(result.session.world:entities()) do
    result.facts[("where '%s' ends the take"):format(cameras.name_of(entity))] = entity.position
  end
  return result
end

---@param a any
---@param b any
---@return boolean
local function agree(a, b)
  if a == b or type(a) ~= type(b) or getmetatable(a) ~= getmetatable(b) then
    return a == b
  elseif type(a) == "number" then
    return math.abs(a - b) <= TOLERANCE * math.abs(a) and math.abs(a) < math.huge
  elseif getmetatable(a) == "vec3" then
    return a:distance(b) <= TOLERANCE * math.max(1, a:length())
  end
  return getmetatable(a) == "quat" and a:angle_to(b) < 1e-3
end

--- The titles of the facts on which two trials differ.
---@param expected retake.viewer.Trial
---@param actual retake.viewer.Trial
---@return string[]
function trial.differences(expected, actual)
  local titles = {}
  for title, value in retake.pairs(expected.facts) do
    titles[#titles + 1] = not agree(value, actual.facts[title]) and title or nil
  end
  for title in retake.pairs(actual.facts) do
    titles[#titles + 1] = expected.facts[title] == nil and title or nil
  end
  return titles
end

return trial
