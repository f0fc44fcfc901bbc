local drive = require "retake.drive"
local retake = require "retake"
local script = require "retake.script"

local endings = { glb = true, srt = true, otio = true }

--- The export itself knows which rates there are, and says what is wrong with another.
---@param text string
---@return number|string rate
local function parse_rate(text)
  return tonumber(text) or text
end

---@type retake.Command
return {
  summary = "Saves a run's scene (.glb), subtitles (.srt) or cut list (.otio) for other programs.",
  usage = "SCRIPT -o FILE [FLAGS] [-- ARGS]",
  operands = { 1, 1 },
  flags = {
    { name = "output", short = "o", value = "FILE", help = "A .glb, .srt or .otio." },
    drive.seconds_flag,
    drive.input_flag,
    drive.load_flag,
    drive.save_flag,
    { name = "shots", help = "Gives a .glb a camera for each vcam that goes live, and the cuts." },
    { name = "fps", value = "N", parse = parse_rate, help = "Of an .otio (30), or as 24000/1001." },
  },
  run = function(call)
    local flags = call.flags
    if not flags.output or not endings[flags.output:lower():match "%.(%w+)$"] then
      return 2, "export needs a .glb file to write, or an .srt or .otio: -o FILE.glb"
    end
    local take = flags.input and retake.load_take(flags.input)
    local world = script.run(call.operands[1], call.arguments)
    if not script.is_world(world) then
      return 1, call.operands[1] .. " must return its world for export to drive it"
    end
    drive.load(world, flags)
    local step = drive.frames(world, { seconds = flags.seconds, input = take })
    local seconds, warnings = world:export(flags.output,
      { step = step, shots = flags.shots, rate = flags.fps })
    drive.save(world, flags)
    for _, warning in ipairs(warnings) do
      io.stderr:write("retake: warning: ", warning, "\n")
    end
    print(("%s: %.3f s"):format(flags.output, seconds))
  end,
}
