-- Reads pictures back, for the viewer's tests.
local command = require "tests.support.command"

local pictures = {}

function pictures.need_viewer(t)
  if not package.searchpath("retake.viewer_core", package.cpath) then
    t:skip "this build has no viewer"
  end
end

function pictures.need_ffmpeg()
  command.program("ffmpeg", "-version")
end

local Picture = {}
Picture.__index = Picture

function pictures.from_pixels(pixels, width)
  return setmetatable({ pixels = pixels, width = width, height = #pixels // 3 // width }, Picture)
end

-- Decoded by ffmpeg, and so by other code than wrote it. A video's frames come one below another.
function pictures.load(path, width)
  local status, pixels = command.program("ffmpeg", "-v", "error", "-i", "file:" .. path,
    command.words "-f rawvideo -pix_fmt rgb24 -")
  assert(status == 0, pixels)
  return pictures.from_pixels(pixels, width)
end

function Picture:at(x, y)
  local index = 3 * (math.floor(y) * self.width + math.floor(x))
  return self.pixels:byte(index + 1, index + 3)
end

-- The middle of all that is plainly red (1), green (2) or blue (3), and how many pixels that is.
function Picture:find(channel)
  local sum_x, sum_y, count = 0, 0, 0
  for y = 0, self.height - 1 do
    for x = 0, self.width - 1 do
      local color = { self:at(x, y) }
      if color[channel] > 60 + math.max(color[channel % 3 + 1], color[(channel + 1) % 3 + 1]) then
        sum_x, sum_y, count = sum_x + x + 0.5, sum_y + y + 0.5, count + 1
      end
    end
  end
  return { sum_x / count, sum_y / count }, count
end

return pictures
