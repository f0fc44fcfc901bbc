-- The player's fighter.
local Fighter = require "fighter"
local retake = require "retake"

local RUN_SPEED = 4
--- A press waits this many seconds for the move before it to allow it.
local BUFFER = 0.4
--- An attack turns towards an enemy who is within this many metres.
local AIM_ASSIST = 2.5

---@param game arena.Game
---@param within number
---@return retake.Entity?
local function nearest_enemy(game, within)
  local nearest
  for _, enemy in ipairs(game.enemies) do
    local distance = game.hero:way_to(enemy.entity):length()
    if distance < within then
      nearest, within = enemy.entity, distance
    end
  end
  return nearest
end

---@param game arena.Game
---@return arena.Fighter
return function(game)
  local input = game.world.input
  local hero = Fighter.new(game, { name = "hero", side = "hero", position = { 0, 0, -5 },
    health = 100 })

  hero.entity:on("tick", function(dt)
    if game.in_cutscene or hero.health == 0 then
      game.target = nil
      return hero:run(retake.vec3(), dt)
    end
    if input:pressed "lock" then
      game.target = not game.target and nearest_enemy(game, math.huge) or nil
    elseif game.target and not game.target.solid then
      game.target = nearest_enemy(game, math.huge)
    end

    local wish = game.brain:relative(input:axis "move")
    if input:pressed "fire" then
      hero.animator:trigger("attack", { expires = BUFFER })
    elseif input:pressed "jump" then
      hero.animator:trigger("roll", { expires = BUFFER })
    end
    if hero.animator:has_tag "attacking" then
      local victim = game.target or nearest_enemy(game, AIM_ASSIST)
      hero:turn_to(victim and hero:way_to(victim) or wish, dt)
    end
    hero:run(wish * RUN_SPEED, dt)
  end)

  -- A roll goes where the stick points as it starts.
  hero.animator:on("enter", function(state)
    local wish = game.brain:relative(input:axis "move")
    if state == "roll" and wish:length() > 0.1 then
      hero.entity:face(wish)
    end
  end)
  return hero
end
