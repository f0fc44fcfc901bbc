--- Driving the world that a script returns: what `run`, `render` and `export` have in common.
local retake = require "retake"
local script = require "retake.script"

local drive = {}

local DEFAULT_SECONDS = 10
local TIME_TOLERANCE = 1e-6

---@type retake.Flag
drive.seconds_flag = {
  name = "seconds",
  value = "S",
  parse = script.parse_seconds,
  help = ("How long to drive the world (%d, or the take's length)."):format(DEFAULT_SECONDS),
}

---@type retake.Flag
drive.input_flag = { name = "input", value = "TAKE", help = "Replays a take's frames and input." }

---@type retake.Flag
drive.load_flag = { name = "load", value = "FILE", help = "Starts from a saved world." }

---@type retake.Flag
drive.save_flag = { name = "save", value = "FILE", help = "Saves the world as it is at the end." }

---@param world retake.World
---@param flags { load?: string }
---@return retake.World world
function drive.load(world, flags)
  if flags.load then
    world:load(flags.load)
  end
  return world
end

---@param world retake.World
---@param flags { save?: string }
function drive.save(world, flags)
  if flags.save then
    script.stop_playback(world)
    world:save(flags.save)
  end
end

--- A take leaves out the frames in which a recorder played history, such as a kill cam's. Gives a
--- function that says whether the world is in such a stretch, and ends one that waits for a player.
---@param world retake.World
---@return fun(take_tick: integer): boolean
local function watch_for_playback(world)
  local player, last_tick, still = nil, world.tick, 0
  return function(take_tick)
    for _, recorder in ipairs(world.tick < take_tick and world:objects "recorder" or {}) do
      player = recorder.status == "playing" and recorder or player
    end
    still, last_tick = player and world.tick == last_tick and still + 1 or 0, world.tick
    if player and player.alive and still > world.tick_rate then
      player:resume()
    end
    player = player and player.alive and player.status == "playing" and player or nil
    return player ~= nil
  end
end

--- An iterator that runs one frame each time, and gives the seconds driven so far. It starts with
--- the take's frames from the world's tick on, if there is a take, and goes on a tick a frame.
---@param world retake.World
---@param flags { seconds?: number, input?: string|retake.Take }
---@return fun(): number? elapsed
---@return number seconds How long it will run for.
function drive.frames(world, flags)
  local take = type(flags.input) == "string" and retake.load_take(flags.input --[[@as string]])
    or flags.input --[[@as retake.Take?]]
  local next_frame, frame_count, length = 1, take and take.frame_count or 0, 0
  for number = 1, frame_count do
    local tick, dt = assert(take):frame(number)
    if tick < world.tick then
      next_frame = number + 1
    else
      length = length + dt
    end
  end
  if frame_count > 0 and next_frame > frame_count then
    error(("the world is at tick %d, and the take ends at tick %d"):format(world.tick,
      assert(take).last_tick), 0)
  end
  local seconds, elapsed = flags.seconds or (take and length) or DEFAULT_SECONDS, 0
  local is_playing_back = watch_for_playback(world)

  return function()
    local replays = take and next_frame <= frame_count
    if replays and is_playing_back((assert(take):frame(next_frame))) then
      replays, seconds = false, flags.seconds or seconds + 1 / world.tick_rate
    end
    local dt = replays and select(2, assert(take):frame(next_frame)) or 1 / world.tick_rate
    if elapsed + dt / 2 > seconds + TIME_TOLERANCE then
      return nil
    elseif replays then
      assert(take):replay(world, next_frame)
      next_frame = next_frame + 1
    else
      world:step()
    end
    elapsed = elapsed + dt
    return elapsed
  end, seconds
end

--- Calls the function with each world that is made from now on, before anything is put in it.
---@param notify fun(world: retake.World)
function drive.on_new_world(notify)
  local make_world = retake.world
  rawset(retake, "world", function(options)
    local world = make_world(options)
    notify(world)
    return world
  end)
end

return drive
