local retake = require "retake"
local scenario = require "retake.scenario"
local track = retake.track

local rig = retake.model { nodes = { { name = "root" } } }

-- 3 m ahead, while turning a quarter to the left.
local corner = retake.clip { tracks = {
  { node = "root", property = "position", keys = { { 0, { 0, 0, 0 } }, { 1, { 0, 0, 3 } } } },
  { node = "root", property = "rotation", keys = { { 0, { yaw = 0 } }, { 1, { yaw = 90 } } } },
} }:with { root_motion = { node = "root" } }

local function walking(start)
  return track.animation { target = "hero", { start = start, stop = start + 1, clip = corner } }
end

local function shots(...)
  local sections = {}
  for i, shot in ipairs { ... } do
    sections[i] = { start = i - 1, stop = i, sequence = shot }
  end
  return { track.sequence(sections) }
end

local function stage(t, tracks)
  local world = t:world { tick_rate = 2 }
  local hero = world:spawn { name = "hero", model = rig, position = { 10, 0, 0 } }
  return hero, world:sequencer { sequence = retake.sequence { tracks = tracks }, finish = "keep" }
end

local shot = retake.sequence { tracks = { walking(0) } }

scenario("root motion goes on from one track or sub-sequence to the next", function(t)
  for _, tracks in ipairs { shots(shot, shot, shot), { walking(0), walking(1), walking(2) } } do
    local hero, sequencer = stage(t, tracks)
    sequencer:play()
    hero.world:run(1.5)
    t:near(hero.position, { 11.5, 0, 3 }, 1e-3)
    hero.world:run(2)
    t:near(hero.position, { 13, 0, 0 }, 1e-3)

    hero, sequencer = stage(t, tracks)
    sequencer:skip()
    t:near(hero.position, { 13, 0, 0 }, 1e-3)
    t:near(hero.forward, { -1, 0, 0 }, 1e-3)
  end
end)

scenario("a shot that puts its actor on a mark starts its root motion there", function(t)
  local marked = retake.sequence { tracks = {
    track.transform { target = "hero", { position = { -5, 0, 0 } } },
    walking(0),
  } }
  local hero, sequencer = stage(t, shots(shot, marked))
  sequencer:seek(1.5)
  t:near(hero.position, { -5, 0, 1.5 }, 1e-3)
end)
