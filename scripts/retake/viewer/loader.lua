--- Runs the script from its start, with the viewer's changes, and replays a take in its world.
local Definitions = require "retake.viewer.edit.definitions"
local Overrides = require "retake.viewer.animator.overrides"
local Session = require "retake.viewer.session"
local Sources = require "retake.viewer.sources"
local scene = require "retake.viewer.scene"
local ui = require "retake.viewer.ui"
local viewer = require "retake.viewer"

---@class retake.viewer.Loader
---@field path string
---@field save? string Each run starts from this saved world.
---@field sources retake.viewer.Sources
---@field package overrides retake.viewer.Overrides They belong to the take.
---@field package canvas retake.viewer.Canvas
---@field arguments string[]
local Loader = {}
Loader.__index = Loader

---@param canvas retake.viewer.Canvas
---@param path string
---@param arguments string[]
---@return retake.viewer.Loader
function Loader.new(canvas, path, arguments)
  return setmetatable({
    canvas = canvas, path = path, arguments = arguments, sources = Sources.start(),
    overrides = Overrides.new(),
  }, Loader)
end

---@param tuning retake.viewer.Tuning
---@param take? retake.Take
---@param observe? fun(world: retake.World) It is called before each frame of the take.
---@return retake.viewer.Session
function Loader:load(tuning, take, observe)
  local definitions = Definitions.new(function(key, options) return tuning:patch(key, options) end)
  definitions:activate()
  self.sources:unload()
  viewer.bindings = {}
  local added = {}
  if not self.save then -- A load would remove them again.
    definitions.before_sequencer = function(world) added = tuning:add_vcams(world) end
  end
  local world = scene.load(self.canvas, self.path, self.arguments)
  definitions.before_sequencer = nil
  if tuning:drop_twins(added) then
    world:destroy()
    return self:load(tuning, take, observe)
  elseif self.save then
    world:load(self.save)
  end
  if take and take.tick_rate ~= world.tick_rate then
    error(("the take was played at %d ticks a second, and the world now runs at %d. "
      .. "%s+N starts a new take.")
      :format(take.tick_rate, world.tick_rate, ui.reserved_modifier), 0)
  end
  local overrides = take and self.overrides or Overrides.new()
  local session = Session.new(world, tuning, take, observe, overrides)
  self.overrides = overrides
  session.definitions, session.texts = definitions, self.sources.texts
  return session
end

return Loader
