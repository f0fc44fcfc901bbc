-- A guard stops a traveller at a gate. The scene has shots by name, a rack focus, subtitles and
-- generated tones, and it waits for an answer while both actors go on moving.
--
--     retake view examples/dialogue.lua                 `fire` answers the guard
--     retake render examples/dialogue.lua -o dialogue.mp4 --seconds 20
--     retake export examples/dialogue.lua -o dialogue.glb --seconds 20 --shots
local retake = require "retake"
local viewer = require "retake.viewer"
local track, shots, clips = retake.track, retake.shots, retake.mannequin.clips

local PATIENCE = 2 -- The traveller answers by herself after these seconds.
local FACE = { 0, 1.65, 0 }

-- Sounds. A game would name its own files, such as "voice/halt.ogg".

viewer.define_sound("bell", 3, function(time)
  local turn = 2 * math.pi * time
  return (0.4 * math.sin(440 * turn) + 0.2 * math.sin(1188 * turn)) * math.exp(-2.5 * time)
end)

--- A murmur stands in for a voice. It has four syllables a second, and repeats without a seam.
---@param name string
---@param pitch integer
local function define_murmur(name, pitch)
  viewer.define_sound(name, 0.5, function(time)
    local turn = 2 * math.pi * time
    local tone = 0.3 * math.sin(pitch * turn) + 0.1 * math.sin(3 * pitch * turn)
    return tone * math.sin(2 * turn) ^ 2
  end)
end
define_murmur("guard_voice", 130)
define_murmur("traveller_voice", 220)

-- The scene.

---@param file string
---@param start number
---@param stop number
---@return table section
local function speech(file, start, stop)
  return { file = file, start = start, stop = stop, loop = true, ease_out = 0.1 }
end

local at_the_gate = retake.sequence {
  name = "at_the_gate", rate = 24, duration = 18,
  markers = { rack = 12 },
  tracks = {
    track.camera {
      { vcam = "two_shot", stop = 4 },
      { vcam = "on_traveller", start = 4, stop = 7 },
      { vcam = "guard_close", start = 7, stop = 10 },
      { vcam = "past_guard", start = 10, stop = 15 },
      { vcam = "two_shot", start = 15 },
    },
    -- The rack focus: the vcam's `focus_damping` says how quickly it goes from one to the other.
    track.property { target = "past_guard", property = "focus_target",
      { object = "guard", start = 10, stop = "rack" },
      { object = "traveller", start = "rack", stop = 15 },
    },
    track.animation { target = "guard", { clip = clips.idle } },
    track.animation { target = "traveller", { clip = clips.idle, offset = 1.5 } },
    track.subtitle {
      { start = 1, stop = 3.5, speaker = "Guard", text = "Halt. The gate closes at the bell." },
      { start = 4.25, stop = 6.75, speaker = "Zoë", text = "I have walked here from Kraków." },
      { start = 7.25, stop = 10, speaker = "Guard", text = "Then you will know the word?",
        name = "question", until_released = true },
      { start = 12.5, stop = 14.75, speaker = "Zoë", text = "«Ласточка». The swallow." },
      { start = 15.25, stop = 17.5, speaker = "Guard", text = "Pass, friend." },
    },
    track.audio { { file = "bell", stop = 3 } },
    track.audio { target = "guard",
      speech("guard_voice", 1, 3), speech("guard_voice", 7.25, 9),
      speech("guard_voice", 15.25, 16.25),
    },
    track.audio { target = "traveller",
      speech("traveller_voice", 4.25, 6.5), speech("traveller_voice", 12.5, 14),
    },
  },
}

-- The world.

local world = retake.world()
world:brain { name = "main" }
local guard = world:spawn { name = "guard", model = retake.mannequin, color = { 0.75, 0.3, 0.25 } }
local traveller = world:spawn {
  name = "traveller", model = retake.mannequin, color = { 0.3, 0.55, 0.8 },
  position = { 0, 0, 2 }, rotation = { yaw = 180 },
}
for _, place in ipairs { { -1.8, -2 }, { 1.8, -2 }, { -2.5, 6 }, { -5, 1 }, { -3, 11 } } do
  world:spawn { shape = { box = { 0.7, 4, 0.7 } }, position = { place[1], 2, place[2] } }
end

shots.two_shot(guard, traveller, { name = "two_shot" })
shots.medium(traveller, guard,
  { name = "on_traveller", enabled = false, lens = { focal_length = 50, aperture = 2 } })
shots.close_up(guard, traveller,
  { name = "guard_close", enabled = false, lens = { focal_length = 85, aperture = 2.8 } })
shots.over_the_shoulder(guard, traveller, {
  name = "past_guard", enabled = false, lens = { focal_length = 65, aperture = 2 },
  focus_offset = FACE, focus_damping = 0.8,
})

local scene = world:sequencer { name = "scene", sequence = at_the_gate }
world:on("tick", function(dt)
  world.data.waited = scene.waiting and world.data.waited + dt or 0
  if scene.waiting and (world.input:pressed "fire" or world.data.waited >= PATIENCE - dt / 2) then
    scene:release()
    world:sound { file = "bell", rate = 2, volume = 0.3, duration = 1.5 }
  end
end)
scene:play()

return world
