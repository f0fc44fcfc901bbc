local script = require "retake.script"

local DEFAULT_SECONDS = 10

---@type retake.Command
return {
  summary = "Runs a script, then steps the world that it returns, if any.",
  usage = "SCRIPT [FLAGS] [-- ARGS]",
  operands = { 1, 1 },
  flags = {
    {
      name = "seconds",
      value = "S",
      parse = script.parse_seconds,
      help = ("How long to step the world (%d)."):format(DEFAULT_SECONDS),
    },
    { name = "check-rewind", help = "Seek back to many ticks, replay, and fail on a difference." },
  },
  run = function(call)
    local finish_check = call.flags.check_rewind and require("retake.rewind_check").start()
    local world = script.run(call.operands[1], call.arguments)
    if script.is_world(world) then
      world:run(call.flags.seconds or DEFAULT_SECONDS)
    end
    if finish_check then
      local passed, report = finish_check()
      if not passed then
        return 1, report
      end
      print(report)
    end
  end,
}
