-- Health bars, the mark on the locked enemy, and what is being said.
local retake = require "retake"

local GREEN, RED, GOLD = { 0.15, 0.7, 0.2 }, { 0.8, 0.08, 0.06 }, { 1, 0.7, 0.1 }

---@param game arena.Game
return function(game)
  game.world:on("draw", function(draw)
    local hero = game.hero
    local line = hero.health == 0 and "You have fallen. Hold [rewind]." or game.line
    if line then
      draw:text(line, { 0, -0.38 }, { size = 0.05 })
    end
    if game.in_cutscene then
      return
    end
    draw:bar(hero.health / hero.most_health, { -0.46, 0.44 }, { 0.28, 0.03 },
      { align = "left", color = GREEN })
    for _, enemy in ipairs(game.enemies) do
      local entity = enemy.entity
      local above =
        entity.render_position + retake.vec3(0, 2.1 * entity.scale.y / game.kit.scale, 0)
      draw:bar(enemy.health / enemy.most_health, above, { 0.06, 0.012 },
        { color = entity == game.target and GOLD or RED })
    end
  end)
end
