-- Saves the mannequin and one cycle of its walk, for a host that has no character of its own.
--
--     retake run export_hero.lua -- hero.glb
local retake = require "retake"

local world, walk = retake.world(), retake.mannequin.clips.walk
world:animator { entity = world:spawn { model = retake.mannequin } }:play(walk)
world:export(... or "hero.glb", { seconds = walk.duration })
