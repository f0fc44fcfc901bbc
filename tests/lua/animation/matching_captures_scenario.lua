-- Motion matching on raw captures, just as they load.
local retake = require "retake"
local scenario = require "retake.scenario"
local change_sticks = require "tests.support.stick_changes"
local shared_file = require "tests.support.shared_file"

local function character(model, clips)
  local world = retake.world()
  local hero = world:spawn { model = model }
  world:animator { entity = hero, root_motion = true, foot_lock = true }
    :play(retake.motion_database { model = model, clips = clips })
  return world, hero
end

scenario("a few captures on another rig follow any stick", function(t)
  local clips = {}
  for name in ([[A1_Stand B11_WalkTurnLeft135 B3_Walk C01_StandToRun C02_RunToStand C03_Run
    C13_RunTurnLeft135 C16_RunTurnRight135]]):gmatch "%S+" do
    clips[#clips + 1] = retake.load_model(shared_file(t, "mocap/Male1_" .. name .. ".bvh")).clips[1]
  end
  local world, hero = character(retake.load_model(shared_file(t, "models/universal.glb")), clips)
  local recorder = world:recorder { seconds = 100 }
  local result = change_sticks(world, hero, { changes = 15 })
  t:equal(result.misses, 0)
  t:equal(result.slide < 0.1, true, result.slide)
  t:near(result.drift, 0, 1e-4)
  t:equal(recorder.bytes / result.ticks < 100, true, recorder.bytes / result.ticks)
end)

scenario("a T pose in the first frame is cut off, and the body stays over the entity", function(t)
  local capture = retake.load_model(shared_file(t, "models/cmu_01_01.bvh")).clips[1]
  local world, hero = character(retake.mannequin, { capture:with { range = { 0, 1.5 } } })
  for _ = 1, 180 do
    world:step()
    local hips = hero:node "hips"
    t:near(retake.vec3(hips.x, 0, hips.z), hero.position, 0.25)
  end
  t:near(hero.animator:explain().clip.duration, 1.5 - 1 / 30, 1e-6)
end)

scenario("a database is refused on legs of another length", function(t)
  local world = retake.world()
  local knight = world:spawn { model = retake.load_model(shared_file(t, "models/knight.glb")) }
  local database = retake.motion_database {
    model = retake.mannequin, clips = { retake.mannequin.clips.walk:with { humanoid = true } },
  }
  t:raises(function() world:animator { entity = knight }:play(database) end,
    "make one for each model")
end)
