local drive = require "retake.drive"
local paths = require "retake.paths"
local retake = require "retake"
local scene = require "retake.viewer.scene"
local script = require "retake.script"

local WRONG_CALL = 2

local formats = { png = "still", gif = "video", mp4 = "video", webm = "video" }

---@param text string
---@return number? fps
---@return string? expected
local function parse_fps(text)
  local fps = tonumber(text)
  if fps and fps >= 1 and fps <= 1000 then
    return fps
  end
  return nil, "frames a second, from 1 to 1000"
end

---@type retake.Command
return {
  summary = "Draws a scene or a model to a picture, a contact sheet or a video, with no display.",
  usage = "SCRIPT -o FILE [FLAGS] [-- ARGS]",
  operands = { 1, 1 },
  flags = {
    { name = "output", short = "o", value = "FILE", help = "A .png, .gif, .mp4 or .webm." },
    {
      name = "at",
      value = "T",
      parse = script.parse_seconds,
      help = "The time of a picture, or where a sheet or a video starts (0).",
    },
    drive.seconds_flag,
    drive.input_flag,
    drive.load_flag,
    drive.save_flag,
    { name = "size", value = "WxH", parse = scene.parse_size, help = "In pixels (1280 wide)." },
    { name = "fps", value = "N", parse = parse_fps, help = "Of a video (30; 25 for a GIF)." },
    { name = "sheet", help = "Twelve labelled frames, and a map of the paths." },
    { name = "guides", help = "Shows thirds, zones, the live camera and animator states." },
    { name = "sharp", help = "Leaves out the lens's depth of field." },
  },
  run = function(call)
    local flags, path = call.flags, call.operands[1]
    local format = flags.output and flags.output:lower():match "%.(%w+)$"
    if not flags.output then
      return WRONG_CALL, "render needs a file to write: -o FILE"
    elseif not formats[format] then
      return WRONG_CALL, flags.output .. ": the name must end in .png, .gif, .mp4 or .webm"
    elseif flags.sheet and format ~= "png" then
      return WRONG_CALL, flags.output .. ": a contact sheet is a .png"
    end

    local take = flags.input and retake.load_take(flags.input)
    local canvas <close> = assert(require("retake.viewer.native").open())
    local world = drive.load(scene.load(canvas, path, call.arguments), flags)
    require("retake.viewer.film")[flags.sheet and "sheet" or formats[format]] {
      canvas = canvas, world = world,
      title = paths.name(path), output = flags.output, format = format,
      at = flags.at, seconds = flags.seconds, input = take,
      size = flags.size, fps = flags.fps, guides = flags.guides, sharp = flags.sharp,
    }
    drive.save(world, flags)
  end,
}
