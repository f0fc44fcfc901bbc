-- How well motion matching follows a stick, with root motion and locked feet. From the root:
--
--     retake run tests/bench/matching_bench.lua -- MODEL_FILE CAPTURE_FILE...
local retake = require "retake"
local change_sticks = require "tests.support.stick_changes"

local CHANGES = 300

local model, clips = retake.load_model((...)), {}
for index, path in ipairs { select(2, ...) } do
  clips[index] = retake.load_model(path).clips[1]
end
local database = retake.motion_database { model = model, clips = clips }
print(("%d frames, %d changes of stick"):format(database.frame_count, CHANGES))

for _, strafes in ipairs { false, true } do
  local world = retake.world()
  local hero = world:spawn { model = model }
  world:animator { entity = hero, root_motion = true, foot_lock = true }:play(database)
  local recorder = world:recorder { seconds = 3 * CHANGES + 1 }
  local result = change_sticks(world, hero, { changes = CHANGES, strafes = strafes })
  print(strafes and "facing any way:" or "facing the way that it goes:")
  print(("  %d misses; the worst error is %.0f%% of what is allowed"):format(result.misses,
    100 * result.worst_error))
  print(("  slide %.3f m/s, drift while standing %.4f m/s, %.2f jumps a second"):format(
    result.slide, result.drift, 60 * result.jumps / result.ticks))
  print(("  history %.1f bytes a tick"):format(recorder.bytes / result.ticks))
end
return retake.world()
