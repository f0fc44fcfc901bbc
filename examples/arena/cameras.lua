-- A free camera, and one that takes over while the hero is locked on. Blows shake both.
local retake = require "retake"

---@param game arena.Game
return function(game)
  local hero = game.hero.entity
  local free = retake.rigs.third_person(hero, { inherit_position = true })
  local locked = retake.rigs.lock_on(hero, hero, { priority = 1, enabled = false })
  for _, camera in ipairs { free, locked } do
    -- A fighter who runs past is no reason to move the camera.
    camera.deocclude.layers = { "default" }
    camera:add(retake.extension.impulse_listener())
  end

  game.world:on("late_tick", function()
    locked.enabled = game.target ~= nil
    locked.look_at = game.target or locked.look_at
  end)
end
