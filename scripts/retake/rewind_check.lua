--- `--check-rewind`: watches every world that a script makes, then replays them all.
local drive = require "retake.drive"
local internal = require("retake.core").internal

local rewind_check = {}

---@class retake.RewindReport
---@field frames integer
---@field seeks integer
---@field tick? integer Where a replay first differed. The rest come with it.
---@field from_tick? integer
---@field object? string
---@field field? string
---@field first? string
---@field replayed? string
---@field failure? string
---@field caller? string The first callback or task that did otherwise in the replay.
---@field place? string Where its function starts, as "file:line".

local ADVICE = "Locals rewind only with `retake.world { locals = true }`. Turn that on, keep what "
  .. "changes in `data`, or give it to `recorder:include`."
local ADVICE_WITH_LOCALS = "Globals, coroutines, `math.random` and `os.clock` do not rewind. "
  .. "Use locals, tasks, `world:random` and `world.time`."
local ADVICE_ON_ORDER = "In a callback, a rewind can also change the order of `pairs`. "
  .. "Use `retake.pairs` or a list."

---@param report retake.RewindReport
---@param world retake.World
---@return string
local function describe(report, world)
  local lines = {
    ("rewind check failed at tick %d, replaying from %d"):format(report.tick, report.from_tick),
    report.object and ("%s: %s"):format(report.object, report.field)
      or "the seek did not bring back the state that was recorded",
  }
  if report.first and report.replayed then
    lines[2] = ("%s was %s, and %s in the replay"):format(lines[2], report.first, report.replayed)
  end
  if report.caller then
    lines[#lines + 1] = ("the first to differ was the %s%s"):format(report.caller,
      report.place and " at " .. report.place or "")
  end
  if report.failure then
    lines[#lines + 1] = "the replay raised: " .. report.failure
  end
  return table.concat(lines, "\n  ") .. "\n" .. (world.locals and ADVICE_WITH_LOCALS or ADVICE)
    .. "\n" .. ADVICE_ON_ORDER
end

--- Whatever watches a world's frames should ignore them while this is true.
rewind_check.is_replaying = false

--- Callbacks run again, and should not be heard twice. The script may keep these in locals, so they
--- are replaced before it starts.
local function mute_replays()
  local print, write = print, io.write
  rawset(_G, "print", function(...)
    if not rewind_check.is_replaying then
      print(...)
    end
  end)
  rawset(io, "write", function(...)
    if rewind_check.is_replaying then
      return io.output()
    end
    return write(...)
  end)
end

---@param world any
---@return retake.RewindReport
local function replay(world)
  local _ <close> = setmetatable({}, { __close = function() rewind_check.is_replaying = false end })
  rewind_check.is_replaying = true
  return internal.finish_rewind_check(world)
end

--- Call it before the script runs, and what it returns after.
---@return fun(): boolean, string finish Whether every replay matched, and what to tell the user.
function rewind_check.start()
  mute_replays()
  local worlds = {}
  drive.on_new_world(function(world)
    internal.start_rewind_check(world)
    worlds[#worlds + 1] = world
  end)

  return function()
    local frames, seeks, destroyed = 0, 0, 0
    for _, world in ipairs(worlds) do
      if world.alive then
        local report = replay(world)
        if report.tick then
          return false, describe(report, world)
        end
        frames, seeks = frames + report.frames, seeks + report.seeks
      else
        destroyed = destroyed + 1
      end
    end
    local summary = frames == 0 and "rewind check: no frames ran, so there was nothing to replay"
      or ("rewind check passed: %d frames, replayed from %d seeks, all match"):format(frames, seeks)
    if destroyed > 0 then
      summary = ("%s (%d destroyed worlds were not checked)"):format(summary, destroyed)
    end
    return true, summary
  end
end

return rewind_check
