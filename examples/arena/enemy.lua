-- An enemy's mind is a task: it reads from top to bottom, and rewinds to the middle of any loop.
local Fighter = require "fighter"
local retake = require "retake"

local REACH, KEEP_AWAY = 1.3, 3.5
local WALK_SPEED, RUN_SPEED = 1.4, 3.2
local UP = retake.vec3(0, 1, 0)

---@param self arena.Fighter
---@param hero retake.Entity
---@param seconds number
local function circle(self, hero, seconds)
  local side = hero.world:random() < 0.5 and -1 or 1
  while seconds > 0 do
    local dt, way = retake.wait(), self:way_to(hero)
    local inwards = way:normalized() * (way:length() - KEEP_AWAY)
    self:run((UP:cross(way:normalized()) * side + inwards):normalized() * WALK_SPEED, dt)
    seconds = seconds - dt
  end
end

---@param self arena.Fighter
---@param hero retake.Entity
---@return boolean arrived False if something was in the way for too long.
local function charge(self, hero)
  local patience = 4
  while self:way_to(hero):length() > REACH and patience > 0 do
    local dt = retake.wait()
    self:run(self:way_to(hero):normalized() * RUN_SPEED, dt)
    patience = patience - dt
  end
  return patience > 0
end

---@param self arena.Fighter
---@param hero retake.Entity
---@param blows integer
local function attack(self, hero, blows)
  -- It stands for a moment first, which is the player's cue to roll.
  for _ = 1, 20 do
    local dt = retake.wait()
    self:turn_to(self:way_to(hero), dt)
    self:run(retake.vec3(), dt)
  end
  for _ = 1, blows do
    self.animator:trigger("attack", { expires = 0.1 })
    retake.wait(0.2)
    retake.wait_until(function() return self.animator:in_window "cancel" or not self:is_busy() end)
  end
  retake.wait_until(function() return not self:is_busy() end)
end

---@param self arena.Fighter
---@param game arena.Game
---@param blows integer
local function fight(self, game, blows)
  local hero = game.hero.entity
  retake.wait_until(function() return not game.in_cutscene end)
  while game.hero.health > 0 do
    circle(self, hero, 1 + 2.5 * game.world:random())
    if charge(self, hero) then
      attack(self, hero, blows)
    end
  end
  self.animator:set("speed", 0, { damping = 0.3 })
end

---@param game arena.Game
---@param options arena.FighterOptions
---@param blows integer How much of the combo it knows.
---@return arena.Fighter
return function(game, options, blows)
  local self = Fighter.new(game, options)
  table.insert(game.enemies, self)
  local mind = self.entity:task(fight, self, game, blows)

  self.entity:task(function()
    retake.wait_for(self.entity, "died")
    mind:cancel()
    for index, each in ipairs(game.enemies) do
      if each == self then
        table.remove(game.enemies, index)
      end
    end
    retake.wait(3)
    self.entity:destroy()
  end)
  return self
end
