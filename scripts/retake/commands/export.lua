local drive = require "retake.drive"
local retake = require "retake"
local script = require "retake.script"

local endings = { glb = true, srt = true, otio = true, html = true }

--- The export itself knows which rates there are, and says what is wrong with another.
---@param text string
---@return number|string rate
local function parse_rate(text)
  return tonumber(text) or text
end

---@type retake.Command
return {
  summary = "Saves a scene as a web page (.html), or a run as a .glb, subtitles or a cut list.",
  usage = "SCRIPT... -o FILE [FLAGS] [-- ARGS]",
  operands = { 1, math.huge },
  flags = {
    { name = "output", short = "o", value = "FILE", help = "An .html, .glb, .srt or .otio." },
    drive.seconds_flag,
    drive.input_flag,
    drive.load_flag,
    drive.save_flag,
    { name = "shots", help = "Gives a .glb a camera for each vcam that goes live, and the cuts." },
    { name = "fps", value = "N", parse = parse_rate, help = "Of an .otio (30), or as 24000/1001." },
    { name = "include", value = "PATH", many = true, help = "Puts a file or a folder in a page." },
  },
  run = function(call)
    local flags = call.flags
    local ending = flags.output and flags.output:lower():match "%.(%w+)$"
    if not endings[ending] then
      return 2, "export needs a .glb file to write, or an .html, .srt or .otio: -o FILE.glb"
    elseif ending == "html" then
      for _, name in ipairs { "shots", "fps", "load", "save" } do
        if flags[name] then
          return 2, ("--%s does not apply to a page"):format(name)
        end
      end
      return require "retake.page.export"(call)
    elseif flags.fps and ending ~= "otio" then
      return 2, "--fps applies only to a cut list: -o FILE.otio"
    elseif call.operands[2] then
      return 2, ("unexpected argument '%s': only an .html holds several scenes")
        :format(call.operands[#call.operands])
    elseif flags.include then
      return 2, "--include applies only to a page: -o FILE.html"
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
