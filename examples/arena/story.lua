-- The whole game from start to end, as one task.
local retake = require "retake"
local spawn_enemy = require "enemy"
local track = retake.track

local GUARD, CAPTAIN = { 0.75, 0.3, 0.25 }, { 0.4, 0.3, 0.6 }

--- The captain walks in and throws down a challenge. The sequence waits until it is answered.
---@param clips table<string, retake.Clip>
---@return retake.Sequence
local function entrance(clips)
  return retake.sequence {
    name = "entrance", duration = 6,
    tracks = {
      track.transform { target = "captain", finish = "keep",
        { stop = 2.5, position = { { 0, { 0, 0, 8.5 } }, { 2.5, { 0, 0, 5 } } } },
      },
      track.animation { target = "captain",
        { clip = clips.walk, stop = 2.6, ease_out = 0.3 },
        { clip = clips.taunt, start = 4.2, ease_in = 0.2, ease_out = 0.3, loop = false },
      },
      track.camera {
        { vcam = "captain_full", stop = 2.8 },
        { vcam = "captain_close", start = 2.8, stop = 4.2 },
        { vcam = "captain_medium", start = 4.2, ease_out = 0.8 },
      },
      track.fade { { stop = 0.6, keys = { { 0, 1 }, { 0.6, 0 } } } },
      track.subtitle {
        { speaker = "Captain", text = "Three of my best. Will you try me?   [attack]",
          start = 2.8, stop = 3.4, until_released = true },
      },
    },
  }
end

---@param game arena.Game
local function meet_the_captain(game)
  local world, hero = game.world, game.hero.entity
  game.in_cutscene = true
  hero:warp({ 0, 0, -1 }, { yaw = 0 })
  local captain = spawn_enemy(game, {
    name = "captain", side = "enemy", position = { 0, 0, 8.5 }, yaw = 180, color = CAPTAIN,
    health = 150, strength = 1.2, size = 1.25, is_steady = true,
  }, 3).entity
  retake.shots.full(captain, hero, { name = "captain_full", enabled = false, angle = "low" })
  retake.shots.close_up(captain, hero, { name = "captain_close", enabled = false })
  retake.shots.medium(captain, hero, { name = "captain_medium", enabled = false, angle = 60 })

  local cutscene = world:sequencer { name = "cutscene", sequence = entrance(game.kit.clips) }
  cutscene:play()
  retake.wait_for(cutscene, "waiting")
  retake.wait_until(function() return world.input:pressed "fire" end)
  cutscene:release()
  retake.wait_for(cutscene, "finished")
  game.in_cutscene = false
end

---@param game arena.Game
return function(game)
  local function is_yard_clear() return #game.enemies == 0 end
  for index, place in ipairs { { -4, 0, 4 }, { 0, 0, 3 }, { 4, 0, 4 } } do
    spawn_enemy(game, {
      name = "guard " .. index, side = "enemy", position = place, yaw = 180, color = GUARD,
      health = 50, strength = 0.8,
    }, 1)
  end
  retake.wait_until(is_yard_clear)
  retake.wait(2)
  meet_the_captain(game)
  retake.wait_until(is_yard_clear)
  game.line = "The yard is yours."
end
