-- Carries a game of the arena from one platform to another, from the project's root.
--     retake run tests/golden/exchange.lua -- write FOLDER   leaves a save, a take and a hash
--     retake run tests/golden/exchange.lua -- read FOLDER    comes to that hash from each of them
local play_arena = require "tests.golden.play_arena"
local retake = require "retake"
local script = require "retake.script"

-- A take ends with its last tick, so the last frame is one that is longer than a tick.
local SAVED_FRAME, LAST_FRAME = 210, 269
local mode, folder = ...
local save_path, take_path, hash_path = folder .. "/save", folder .. "/take", folder .. "/hash"

local function new_arena()
  return (script.run "examples/arena/main.lua")
end

local function play(world, first, last)
  for frame = first, last do
    play_arena(world, frame)
  end
end

local function write()
  local world = new_arena()
  local recorder = world:recorder {}
  play(world, 1, SAVED_FRAME)
  world:save(save_path)
  play(world, SAVED_FRAME + 1, LAST_FRAME)
  local file <close> = assert(io.open(hash_path, "wb"))
  assert(file:write(world:hash()))
  recorder:take():save(take_path)
end

local function read()
  local file <close> = assert(io.open(hash_path, "rb"))
  local expected = file:read "a"

  local loaded = new_arena()
  loaded:load(save_path)
  play(loaded, SAVED_FRAME + 1, LAST_FRAME)
  assert(loaded:hash() == expected, "the save led to another hash")

  local replayed = new_arena()
  retake.load_take(take_path):replay(replayed)
  assert(replayed:hash() == expected, "the take led to another hash")
end

assert(({ write = write, read = read })[mode], "the mode is write or read")()
