-- What the hero and the enemies have in common: a body, a sword and health.
local make_controller = require "controller"
local retake = require "retake"

local DAMAGE = { slash = 10, backhand = 15, chop = 30 }
local BLADE_LENGTH = 1
local FALL = retake.vec3(0, -4, 0)

---@class arena.Fighter
---@field entity retake.Entity
---@field animator retake.Animator
---@field health number
---@field most_health number
---@field strength number Scales the damage that it does.
---@field is_steady boolean Only a chop makes it flinch.
local Fighter = {}
Fighter.__index = Fighter

---@class arena.FighterOptions
---@field name string
---@field side "hero"|"enemy" Its collision layer.
---@field position retake.Vector
---@field yaw? number
---@field health number
---@field strength? number
---@field size? number
---@field color? number[]
---@field is_steady? boolean

--- The blade is a trigger in the hand. It hurts each enemy once in each "hit" window.
---@param kit arena.Kit
---@param foe string The layer that it hurts.
function Fighter:take_sword(kit, foe)
  local world, length = self.entity.world, BLADE_LENGTH / kit.scale
  local grip = world:spawn { parent = self.entity:socket(kit.hand), rotation = kit.blade }
  if not kit.has_sword then
    world:spawn { parent = grip, color = { 0.8, 0.82, 0.85 }, layer = "prop",
      shape = { box = { 0.06, length, 0.015 }, center = { 0, length / 2, 0 } } }
  end
  local blade = world:spawn { parent = grip, visible = false, trigger = { layers = { foe } },
    shape = { capsule = { 0.25, 1.3 * length }, center = { 0, 0.6 * length, 0 } } }

  local struck = {}
  ---@param other retake.Entity
  local function strike(other)
    if self.animator:in_window "hit" and not struck[other] then
      struck[other] = true
      local move = self.animator:state().name
      other:emit("damaged", DAMAGE[move] * self.strength, move == "chop")
    end
  end
  blade:on("enter", strike)
  self.animator:on("window", function(name, opens)
    if name == "hit" and opens then
      struck = {}
      for _, other in ipairs(blade.inside) do
        strike(other)
      end
    end
  end)
end

---@param amount number
---@param is_heavy boolean
function Fighter:take_damage(amount, is_heavy)
  if self.health == 0 or self.animator:in_window "invulnerable" then
    return
  end
  self.health = math.max(self.health - amount, 0)
  self.entity.world:impulse { position = self.entity.position, strength = 0.06 }
  if self.health == 0 then
    self.animator:set("dead", true)
    self.entity.solid = false
    self.entity:emit "died"
  elseif is_heavy or not self.is_steady then
    self.animator:trigger "hurt"
  end
end

---@param game arena.Game
---@param options arena.FighterOptions
---@return arena.Fighter
function Fighter.new(game, options)
  local world, kit = game.world, game.kit
  local entity = world:spawn {
    name = options.name, layer = options.side, events = { "damaged", "died" },
    model = kit.model, hidden_meshes = kit.hidden_meshes, color = options.color,
    position = options.position, rotation = { yaw = options.yaw or 0 },
    scale = kit.scale * (options.size or 1), solid = true,
    shape = { capsule = { 0.35 / kit.scale, 1.8 / kit.scale }, center = { 0, 0.9 / kit.scale, 0 } },
  }
  game.controller = game.controller or make_controller(kit)
  local self = setmetatable({
    entity = entity, health = options.health, most_health = options.health,
    strength = options.strength or 1, is_steady = options.is_steady or false,
    animator = world:animator {
      entity = entity, controller = game.controller, root_motion = true, foot_lock = true,
    },
  }, Fighter)
  self:take_sword(kit, options.side == "hero" and "enemy" or "hero")
  entity:on("damaged", function(amount, is_heavy) self:take_damage(amount, is_heavy) end)
  return self
end

---@return boolean
function Fighter:is_busy()
  return self.animator:has_tag "busy"
end

--- The way to an entity, along the ground.
---@param other retake.Entity
---@return retake.Vec3
function Fighter:way_to(other)
  local way = other.position - self.entity.position
  return retake.vec3(way.x, 0, way.z)
end

---@param direction retake.Vec3
---@param dt number
function Fighter:turn_to(direction, dt)
  if direction:length() > 0.01 then
    self.entity.rotation = retake.damp(self.entity.rotation, retake.quat.look(direction), 0.25, dt)
  end
end

--- Runs for a tick, unless a move has the body.
---@param velocity retake.Vec3
---@param dt number
function Fighter:run(velocity, dt)
  velocity = self:is_busy() and retake.vec3() or velocity
  self:turn_to(velocity, dt)
  self.entity:move((velocity + FALL) * dt)
  self.animator:set("speed", velocity:length(), { damping = 0.25 })
end

return Fighter
