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
  },
  run = function(call)
    local world = script.run(call.operands[1], call.arguments)
    if script.is_world(world) then
      world:run(call.flags.seconds or DEFAULT_SECONDS)
    end
  end,
}
