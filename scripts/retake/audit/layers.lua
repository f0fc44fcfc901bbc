--- Finds a misspelt layer, which would leave no solid to test and so let every camera pass.
local internal = require("retake.core").internal

---@class retake.audit.Layers
---@field package world retake.World
---@field package wanted string[]
---@field package seen table<string, true> The layers that have had a solid so far.
local Layers = {}
Layers.__index = Layers

---@param world retake.World
---@param wanted? string[]
---@return retake.audit.Layers
function Layers.watch(world, wanted)
  local self = setmetatable({ world = world, wanted = wanted or {}, seen = {} }, Layers)
  self:note()
  return self
end

---@package
---@return string? layer The first of the wanted layers that has had no solid.
function Layers:first_empty()
  for _, layer in ipairs(self.wanted) do
    if not self.seen[layer] then
      return layer
    end
  end
  return nil
end

--- Call it on each frame, as a layer's solids may come late or go early.
function Layers:note()
  if self:first_empty() then
    for _, entity in ipairs(self.world:objects "entity") do
      if entity.solid then
        self.seen[entity.layer] = true
      end
    end
  end
end

---@return string? message
function Layers:fault()
  local empty = self:first_empty()
  -- A world with no solids of its own may use a host's physics, whose layers are unknown here.
  return empty and next(self.seen) and internal.unknown("layer of solids", empty, self.seen) or nil
end

return Layers
