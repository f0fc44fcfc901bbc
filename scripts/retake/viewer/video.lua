--- Writes frames to a GIF or a video, through ffmpeg.
local native = require "retake.viewer.native"

local EVEN_SIZE = "pad=ceil(iw/2)*2:ceil(ih/2)*2"

--- By the file's ending. A GIF counts time in hundredths of a second, which 25 frames divide.
---@type table<string, { fps: integer, options: string[] }>
local formats = {
  gif = { fps = 25, options = { "-f", "gif", "-filter_complex",
    "split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=bayer:bayer_scale=4" } },
  mp4 = { fps = 30, options = { "-f", "mp4", "-vf", EVEN_SIZE, "-pix_fmt", "yuv420p",
    "-crf", "18", "-preset", "veryfast", "-movflags", "+faststart" } },
  webm = { fps = 30, options = { "-f", "webm", "-vf", EVEN_SIZE, "-pix_fmt", "yuv420p" } },
}

---@class retake.viewer.Video Closed before it is finished, it leaves any old file as it was.
---@field package pipe? file*
---@field package path string
---@field package temporary string
local Video = { formats = formats }
Video.__index = Video

---@param path string
---@param format string
---@param size integer[]
---@param fps number
---@return retake.viewer.Video
function Video.open(path, format, size, fps)
  local temporary = ("%s.%d.tmp"):format(path, native.process_id())
  local probe, refusal = io.open(temporary, "wb")
  if not probe then
    error(("%s: cannot write it:%s"):format(path, tostring(refusal):match "[^:]*$"), 0)
  end
  probe:close()
  local words = {
    "-v", "error", "-y", "-f", "rawvideo", "-pix_fmt", "rgb24",
    "-s", ("%dx%d"):format(size[1], size[2]), "-r", tostring(fps), "-i", "pipe:0",
    table.unpack(formats[format].options),
  }
  -- Without "file:", ffmpeg would read a name with a colon as a protocol.
  words[#words + 1] = "file:" .. temporary
  local pipe, reason = native.pipe_to("ffmpeg", table.unpack(words))
  if not pipe then
    os.remove(temporary)
    error(("%s needs ffmpeg, which cannot be run (%s). Install ffmpeg, or write a .png")
      :format(path, reason), 0)
  end
  return setmetatable({ pipe = pipe, path = path, temporary = temporary }, Video)
end

---@param pixels string
function Video:add(pixels)
  if not self.pipe:write(pixels) then
    error(("%s: ffmpeg stopped early"):format(self.path), 0)
  end
end

function Video:finish()
  local succeeded, _, status = self.pipe:close()
  self.pipe = nil
  if not succeeded then
    error(("%s: ffmpeg failed with status %d"):format(self.path, status), 0)
  end
  local renamed, reason = os.rename(self.temporary, self.path)
  if not renamed then
    error(("%s: cannot write it: %s"):format(self.path, reason), 0)
  end
end

function Video:__close()
  if self.pipe then
    self.pipe:close()
  end
  os.remove(self.temporary)
end

return Video
