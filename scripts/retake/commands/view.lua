local retake = require "retake"
local scene = require "retake.viewer.scene"
local system = require "retake.system"

local DEFAULT_SIZE = { 1280, 820 }

---@type retake.Command
return {
  summary = "Opens a scene or a model in a window: play, scrub, tune, and reload on save.",
  usage = "SCRIPT [FLAGS] [-- ARGS]",
  operands = { 1, 1 },
  flags = {
    { name = "input", value = "TAKE", help = "Starts with this take, in place of an empty one." },
    require("retake.drive").load_flag,
    { name = "record", value = "TAKE", help = "Where Ctrl+S saves (beside the script)." },
    { name = "size", value = "WxH", parse = scene.parse_size, help = "The window's, in pixels." },
  },
  run = function(call)
    local path, flags = call.operands[1], call.flags
    if system.kind_of(path) ~= "file" then
      return 1, ("cannot open %s: no such file"):format(path)
    end
    local take, size = flags.input and retake.load_take(flags.input), flags.size or DEFAULT_SIZE
    local canvas <close> = require("retake.viewer.native").open("Retake", size[1], size[2])
    if not canvas then
      return 1, ("there is no display to open a window on. `retake render` needs none:\n"
        .. "  retake render %s --sheet -o sheet.png"):format(path)
    end
    require("retake.viewer.window").run(canvas,
      { path = path, arguments = call.arguments, take = take, record = flags.record,
        load = flags.load })
  end,
}
