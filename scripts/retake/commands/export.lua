local drive = require "retake.drive"
local retake = require "retake"
local script = require "retake.script"

---@type retake.Command
return {
  summary = "Bakes the camera and all motion into a .glb, for Blender or any engine.",
  usage = "SCRIPT -o FILE.glb [FLAGS] [-- ARGS]",
  operands = { 1, 1 },
  flags = {
    { name = "output", short = "o", value = "FILE.glb", help = "The file to write." },
    drive.seconds_flag,
    drive.input_flag,
  },
  run = function(call)
    local flags = call.flags
    if not flags.output or not flags.output:lower():find "%.glb$" then
      return 2, "export needs a .glb file to write: -o FILE.glb"
    end
    local take = flags.input and retake.load_take(flags.input)
    local world = script.run(call.operands[1], call.arguments)
    if not script.is_world(world) then
      return 1, call.operands[1] .. " must return its world for export to drive it"
    end
    local step = drive.frames(world, { seconds = flags.seconds, input = take })
    print(("%s: %.3f s"):format(flags.output, world:export(flags.output, { step = step })))
  end,
}
