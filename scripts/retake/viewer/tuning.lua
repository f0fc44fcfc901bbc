--- What was changed in the viewer and is not in the script yet. It is laid over each fresh world.
local Definitions = require "retake.viewer.edit.definitions"
local cameras = require "retake.viewer.cameras"
local copy = require "retake.viewer.edit.copy"
local literal = require "retake.viewer.source.literal"
local retake = require "retake"
local settings = require "retake.viewer.edit.settings"
local values = require "retake.viewer.edit.values"

--- A new value for a vcam's property, or for an option of a sequence or a spline. With an empty
--- path it is a new vcam, and the value is its options.
---@class retake.viewer.Change
---@field vcam? string
---@field definition? string The key of the sequence or spline.
---@field path any[]
---@field value any
---@field scripted? string What the script gave, once that is known.

---@alias retake.viewer.Changes table<string, retake.viewer.Change>

---@class retake.viewer.Revision
---@field path any[]
---@field value any

---@class retake.viewer.Tuning
---@field changes retake.viewer.Changes A change is replaced, never altered, so undo can share it.
---@field package applied table<retake.viewer.Change, any> To which world.
local Tuning = { groups = settings.of_vcam, read = settings.read, as_lua = copy.vcam }
Tuning.__index = Tuning

---@param changes? retake.viewer.Changes
---@return retake.viewer.Tuning
function Tuning.new(changes)
  local applied = setmetatable({}, { __mode = "k" })
  return setmetatable({ changes = values.copy(changes), applied = applied }, Tuning)
end

--- Such as "vcam 'chase': lens.fov". It is also the change's key.
---@param change { vcam?: string, definition?: string, path: any[] }
---@return string
function Tuning.title(change)
  local subject = change.definition or ("vcam '%s'"):format(change.vcam)
  return #change.path == 0 and subject or subject .. ": " .. literal.path(change.path):sub(2)
end

---@package
---@param change retake.viewer.Change
---@param described string Its value, in the form of `scripted`.
function Tuning:remember(change, described)
  self.changes[Tuning.title(change)] = described ~= change.scripted and change or nil
end

--- Writes to the live vcam, and remembers. A value that the vcam refuses raises its error.
---@param vcam retake.Vcam
---@param path any[]
---@param value any
function Tuning:set(vcam, path, value)
  settings.write(vcam, path, value)
  local change = { vcam = cameras.name_of(vcam), path = path, value = value }
  local earlier = self.changes[Tuning.title(change)]
  local added = self.changes[Tuning.title { vcam = change.vcam, path = {} }]
  if added then
    change.path, change.value = {}, Definitions.with(added.value, path, value)
  end
  change.scripted, self.applied[change] = earlier and earlier.scripted, vcam.world
  self:remember(change, Definitions.describe(settings.read(vcam, path)))
end

--- Adds a vcam to each world from the next frame on.
---@param options table With a name that is not in use.
function Tuning:add(options)
  local change = { vcam = options.name, path = {}, value = options }
  self.changes[Tuning.title(change)] = change
end

--- Changes options of a sequence or a spline. If it refuses any of them, none is changed.
---@param definition retake.viewer.Definition
---@param revisions retake.viewer.Revision[]
function Tuning:revise(definition, revisions)
  local options = definition.current
  for _, revision in ipairs(revisions) do
    options = Definitions.with(options, revision.path, revision.value)
  end
  definition.revised, definition.current = Definitions.make(definition.maker, options), options
  for _, revision in ipairs(revisions) do
    self:remember({
      definition = definition.key, path = revision.path, value = revision.value,
      scripted = Definitions.describe(Definitions.at(definition.options, revision.path)),
    }, Definitions.describe(Definitions.at(options, revision.path)))
  end
end

--- The options of a sequence or a spline with their changes. A change lasts until the script
--- itself gives that option a new value, or loses it.
---@param key string
---@param scripted table
---@return table
function Tuning:patch(key, scripted)
  local options = scripted
  for title, change in retake.pairs(self.changes) do
    if change.definition == key then
      local owner = table.move(change.path, 1, math.min(#change.path - 1,
        change.path[1] == "tracks" and 3 or 2), 1, {})
      local fits, patched = pcall(Definitions.with, options, change.path, change.value)
      if fits and Definitions.at(scripted, owner)
        and Definitions.describe(Definitions.at(scripted, change.path)) == change.scripted then
        options = patched
      else
        self.changes[title] = nil
      end
    end
  end
  return options
end

---@param change retake.viewer.Change
---@param vcam retake.Vcam
local function apply_change(change, vcam)
  settings.beneath_tracks(vcam, function()
    local scripted = Definitions.describe(settings.read(vcam, change.path))
    assert(change.scripted == nil or change.scripted == scripted)
    settings.write(vcam, change.path, change.value)
    change.scripted = scripted
  end)
end

--- Makes the new vcams while the script still runs, because a sequencer that starts to play needs
--- the vcams of its shots.
---@param world retake.World
---@return table<string, retake.Vcam> made By the title of each one's change.
function Tuning:add_vcams(world)
  local made = {}
  for title, change in retake.pairs(self.changes) do
    if #change.path == 0 and not cameras.named(world, change.vcam) then
      made[title], self.applied[change] = world:vcam(change.value), world
    end
  end
  return made
end

--- Forgets each of those vcams that the script went on to make itself, as after a paste.
---@param made table<string, retake.Vcam>
---@return boolean found_any
function Tuning:drop_twins(made)
  local found_any = false
  for title, ours in pairs(made) do
    for _, vcam in ipairs(ours.alive and ours.world:objects "vcam" or {}) do
      if vcam ~= ours and vcam.name == ours.name then
        self.changes[title], found_any = nil, true
      end
    end
  end
  return found_any
end

--- Call it before each frame of a fresh world, as a vcam may be made at any time.
---@param world retake.World
function Tuning:apply(world)
  for title, change in retake.pairs(self.changes) do
    if change.vcam and self.applied[change] ~= world then
      local vcam, is_new = cameras.named(world, change.vcam), #change.path == 0
      if vcam then
        self.changes[title] = not is_new and pcall(apply_change, change, vcam) and change or nil
      elseif is_new then
        vcam = world:vcam(change.value)
      end
      self.applied[change] = vcam and world
    end
  end
end

return Tuning
