-- When the shot lands, its last second is shown again at half speed from beside the target. Then
-- the game goes on from where it was.
local retake = require "retake"

local world = retake.world()
local hero = world:spawn { name = "hero", model = retake.mannequin }
local target = world:spawn { name = "target", model = retake.mannequin, position = { 0, 0, 12 } }
world:animator { entity = hero }:play(retake.mannequin.clips.idle)
world:animator { entity = target }:play(retake.mannequin.clips.walk)

local brain = world:brain { name = "main", default_blend = { curve = "cut" } }
local shoulder = world:vcam {
  name = "shoulder", position = { -0.7, 1.7, -2 }, rotation = { yaw = 0 },
}
local witness = world:vcam {
  name = "witness", enabled = false, priority = 100, position = { 4, 1.5, 14 }, look_at = target,
  aim = retake.aim.composer { offset = { 0, 1.2, 0 } },
}

-- The cameras are excepted, so they film the past instead of repeating it.
local replay

local function kill()
  target:destroy()
  replay:play { from = { ago = 1 }, speed = 0.5 }
end

hero:after(1, function()
  local shot = world:spawn { name = "shot", shape = { sphere = 0.1 }, position = { 0, 1.4, 0 } }
  shot:on("tick", function(dt)
    shot.position = shot.position + shot.forward * 10 * dt
    if shot.position.z > 11.9 then
      shot:destroy()
      kill()
    end
  end)
end)

-- A load ends a playback with no "finished" event, so the camera goes by the recorder's status.
world:on("frame", function() witness.enabled = replay.status == "playing" end)

replay = world:recorder { name = "replay", seconds = 5, except = { brain, shoulder, witness } }

return world
