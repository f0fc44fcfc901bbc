--- Parameters that are set by hand in the animator panel. They are kept by tick, as input is, so
--- that a reload replays them.
local cameras = require "retake.viewer.cameras"

---@class retake.viewer.Override
---@field entity string Its name.
---@field parameter string
---@field value number|boolean
---@field once? boolean A trigger is set on one tick, and any other parameter is held.

---@class retake.viewer.Overrides
---@field present retake.viewer.Override[] For the next tick. It is replaced, never altered.
---@field package by_tick table<integer, retake.viewer.Override[]>
local Overrides = {}
Overrides.__index = Overrides

---@return retake.viewer.Overrides
function Overrides.new()
  return setmetatable({ present = {}, by_tick = {} }, Overrides)
end

---@param list retake.viewer.Override[]
---@param is_dropped fun(override: retake.viewer.Override): boolean?
---@return retake.viewer.Override[]
local function without(list, is_dropped)
  local kept = {}
  for _, each in ipairs(list) do
    kept[#kept + 1] = not is_dropped(each) and each or nil
  end
  return kept
end

---@param entity string
---@param parameter string
---@return retake.viewer.Override?
function Overrides:find(entity, parameter)
  for _, each in ipairs(self.present) do
    if each.entity == entity and each.parameter == parameter then
      return each
    end
  end
end

---@param entity string
---@param parameter string
---@param value number|boolean|nil Nil gives the parameter back to the game.
---@param once? boolean
function Overrides:set(entity, parameter, value, once)
  local old = self:find(entity, parameter)
  self.present = without(self.present, function(each) return each == old end)
  if value ~= nil then
    table.insert(self.present,
      { entity = entity, parameter = parameter, value = value, once = once })
  end
end

--- A script that was saved since may have lost the parameter, and then it is left out.
---@param world retake.World
---@param list retake.viewer.Override[]
function Overrides.apply(world, list)
  for _, animator in ipairs(list[1] and world:objects "animator" or {}) do
    for _, each in ipairs(list) do
      if cameras.name_of(animator.entity) == each.entity then
        pcall(animator.set, animator, each.parameter, each.value)
      end
    end
  end
end

--- Call it just before the animators advance.
---@param world retake.World
---@param is_live boolean The tick is new, and not a part of a replay.
function Overrides:run_tick(world, is_live)
  if is_live then
    self.by_tick[world.tick] = self.present[1] and self.present
    self.present = without(self.present, function(each) return each.once end)
  end
  Overrides.apply(world, self.by_tick[world.tick] or {})
end

---@param last_tick integer
---@return boolean
function Overrides:has_any_until(last_tick)
  for tick in pairs(self.by_tick) do
    if tick <= last_tick then
      return true
    end
  end
  return false
end

return Overrides
