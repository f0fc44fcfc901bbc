local drive = require "retake.drive"
local retake = require "retake"
local script = require "retake.script"

--- Starts what the flags ask for on each world, from its first tick: a script may step it itself.
---@param flags table<string, any>
---@return fun(world: retake.World?) save For the returned world, or else the last one made.
local function start_outputs(flags)
  if not flags.record and not flags.trace then
    return function() end
  end
  local outputs, last = {}, nil
  drive.on_new_world(function(world)
    outputs[world], last = {
      recorder = flags.record and world:recorder {},
      save_trace = flags.trace and require("retake.trace").start(world),
    }, world
  end)
  return function(world)
    local output = outputs[world or last] or error("the script made no world to record", 0)
    if output.save_trace then
      output.save_trace(flags.trace)
    end
    if output.recorder then
      script.finish_take(output.recorder):save(flags.record)
    end
  end
end

---@type retake.Command
return {
  summary = "Runs a script, then steps the world that it returns, if any.",
  usage = "SCRIPT [FLAGS] [-- ARGS]",
  operands = { 1, 1 },
  flags = {
    drive.seconds_flag,
    drive.input_flag,
    drive.load_flag,
    drive.save_flag,
    { name = "record", value = "TAKE", help = "Saves the run as a take." },
    { name = "trace", value = "FILE.csv", help = "Saves what happened on each tick as CSV." },
    { name = "check-rewind", help = "Replays from many ticks, and fails on a difference." },
  },
  run = function(call)
    local flags = call.flags
    local take = flags.input and retake.load_take(flags.input)
    local finish_check = flags.check_rewind and require("retake.rewind_check").start()
    local save_outputs = start_outputs(flags)

    local world = script.run(call.operands[1], call.arguments)
    if script.is_world(world) then
      drive.load(world, flags)
      local next_frame = drive.frames(world, { seconds = flags.seconds, input = take })
      repeat until not next_frame()
      drive.save(world, flags)
    elseif flags.load or flags.save then
      return 1, call.operands[1] .. " must return its world for --load or --save"
    elseif take then
      return 1, call.operands[1] .. " must return its world for --input to drive it"
    end
    save_outputs(script.is_world(world) and world or nil)

    if finish_check then
      local passed, report = finish_check()
      if not passed then
        return 1, report
      end
      print(report)
    end
  end,
}
