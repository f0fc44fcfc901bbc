--- Writes frames to a GIF, or frames and sound to a video, through ffmpeg.
local native = require "retake.viewer.native"
local system = require "retake.system"

local EVEN_SIZE = "pad=ceil(iw/2)*2:ceil(ih/2)*2"

--- By the file's ending. A GIF counts time in hundredths of a second, which 25 frames divide.
--- `sound` has the options for adding sound to the finished pictures.
---@type table<string, { fps: integer, options: string[], sound?: string[] }>
local formats = {
  gif = { fps = 25, options = { "-f", "gif", "-filter_complex",
    "split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=bayer:bayer_scale=4" } },
  mp4 = { fps = 30, options = { "-f", "mp4", "-vf", EVEN_SIZE, "-pix_fmt", "yuv420p",
    "-crf", "18", "-preset", "veryfast", "-movflags", "+faststart" },
    sound = { "-f", "mp4", "-b:a", "192k", "-movflags", "+faststart" } },
  webm = { fps = 30, options = { "-f", "webm", "-vf", EVEN_SIZE, "-pix_fmt", "yuv420p" },
    sound = { "-f", "webm" } },
}

---@class retake.viewer.Video Closed before it is finished, it leaves any old file as it was.
---@field package pipe? file*
---@field package path string
---@field package format string
---@field package temporary string
---@field package samples? file* It is made when the first sound is heard.
---@field package silence integer This many bytes of samples came before that.
local Video = { formats = formats }
Video.__index = Video

---@param path string
---@param reason any
local function fail_to_write(path, reason)
  error(("%s: cannot write it:%s"):format(path, tostring(reason):match "[^:]*$"), 0)
end

--- Starts ffmpeg on a temporary file.
---@package
---@param inputs string[]
---@param options string[]
---@param output string
function Video:start(inputs, options, output)
  local words = table.move(options, 1, #options, #inputs + 1, inputs)
  -- Without "file:", ffmpeg would read a name with a colon as a protocol.
  words[#words + 1] = "file:" .. output
  local pipe, reason = system.spawn("w", "ffmpeg", "-v", "error", "-y", table.unpack(words))
  if not pipe then
    os.remove(self.temporary)
    error(("%s needs ffmpeg, which cannot be run (%s). Install ffmpeg, or write a .png")
      :format(self.path, reason), 0)
  end
  self.pipe = pipe
end

---@package
function Video:wait()
  local succeeded, _, status = self.pipe:close()
  self.pipe = nil
  if not succeeded then
    error(("%s: ffmpeg failed with status %d"):format(self.path, status), 0)
  end
end

---@param path string
---@param format string
---@param size integer[]
---@param fps number
---@return retake.viewer.Video
function Video.open(path, format, size, fps)
  local temporary = ("%s.%d.tmp"):format(path, native.process_id())
  local probe, refusal = io.open(temporary, "wb")
  if not probe then
    fail_to_write(path, refusal)
  end
  assert(probe):close()
  local self = setmetatable({ path = path, format = format, temporary = temporary, silence = 0 },
    Video)
  self:start({ "-f", "rawvideo", "-pix_fmt", "rgb24", "-s", ("%dx%d"):format(size[1], size[2]),
    "-r", tostring(fps), "-i", "pipe:0" }, formats[format].options, temporary)
  return self
end

---@param pixels string
function Video:add(pixels)
  if not self.pipe:write(pixels) then
    error(("%s: ffmpeg stopped early"):format(self.path), 0)
  end
end

--- A video in which nothing is ever heard gets no sound track.
---@param samples string They are stereo floats.
---@param heard boolean Whether anything has been heard so far.
function Video:add_sound(samples, heard)
  if not heard then
    self.silence = self.silence + #samples
    return
  end
  local succeeded, reason = self.samples, nil
  if not self.samples then
    self.samples, reason = io.open(self.temporary .. ".sound", "wb")
    succeeded = self.samples and self.samples:seek("set", self.silence) and self.samples
  end
  if succeeded then
    succeeded, reason = self.samples:write(samples)
  end
  if not succeeded then
    fail_to_write(self.path, reason)
  end
end

--- One pipe cannot carry both pictures and sound, so a second run joins them. It gives the result.
---@package
---@return string path
function Video:join_sound()
  local closed, reason = self.samples:close()
  self.samples = nil
  if not closed then
    fail_to_write(self.path, reason)
  end
  local joined = self.temporary .. ".joined"
  self:start({ "-i", "file:" .. self.temporary, "-f", "f32le", "-ac", "2",
    "-ar", tostring(native.sample_rate), "-i", "file:" .. self.temporary .. ".sound",
    "-c:v", "copy" }, assert(formats[self.format].sound), joined)
  self:wait()
  return joined
end

function Video:finish()
  self:wait()
  local finished = self.samples and self:join_sound() or self.temporary
  local renamed, reason = system.replace(finished, self.path)
  if not renamed then
    error(("%s: cannot write it: %s"):format(self.path, reason), 0)
  end
end

function Video:__close()
  if self.pipe then
    self.pipe:close()
  end
  if self.samples then
    self.samples:close()
  end
  for _, ending in ipairs { "", ".sound", ".joined" } do
    os.remove(self.temporary .. ending)
  end
end

return Video
