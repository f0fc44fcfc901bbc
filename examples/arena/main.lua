-- A small third-person fight: three guards, and then their captain.
--
--     retake view examples/arena/main.lua                 the built-in mannequin
--     retake view examples/arena/main.lua -- knight.glb   KayKit's knight
--
-- Input: "move" and "look"; "fire" attacks, "jump" rolls, "lock" locks on, and holding "rewind"
-- turns time back. Nothing here is written for the rewind: with `locals`, all of it goes back.
-- "save" (key 1) and "load" (key 2) are a quick save and load, which need no more code either.
local retake = require "retake"
local build_level = require "level"
local cameras = require "cameras"
local hud = require "hud"
local kits = require "kits"
local spawn_hero = require "hero"
local story = require "story"

retake.viewer.bind { lock = { "q", "mouse_middle", "pad_rightstick" }, save = "1", load = "2" }

local QUICK_SAVE = "arena.save"

local world = retake.world { locals = true, interpolate = true }

---@class arena.Game What the modules share.
---@field hero arena.Fighter
---@field controller? retake.Controller The fighters share it.
---@field target? retake.Entity The enemy that the hero is locked on to.
---@field line? string What is being said.
---@field in_cutscene? boolean
local game = {
  world = world,
  kit = kits.load(...),
  brain = world:brain { name = "main", default_blend = { duration = 0.5 }, avoid_solids = true },
  ---@type arena.Fighter[] Those that still stand.
  enemies = {},
}

build_level(world)
game.hero = spawn_hero(game)
cameras(game)
hud(game)
world:task(story, game)

-- `frame` callbacks run during a rewind, and see live input.
world:on("frame", function()
  if world.input:pressed "rewind" then
    world:find "time":rewind { speed = 1.5, hold = true }
  elseif world.input:released "rewind" then
    world:find "time":resume()
  elseif world.input:pressed "save" then
    world:save(QUICK_SAVE)
  elseif world.input:pressed "load" then
    local file <close> = io.open(QUICK_SAVE)
    if file then
      world:load(QUICK_SAVE)
    end
  end
end)
world:recorder { name = "time", seconds = 10 }

return world
