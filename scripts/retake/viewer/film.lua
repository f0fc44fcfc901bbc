--- Drives a world and writes what it shows: a picture, a contact sheet or a video.
local Sheet = require "retake.viewer.sheet"
local Soundtrack = require "retake.viewer.soundtrack"
local Video = require "retake.viewer.video"
local cameras = require "retake.viewer.cameras"
local drive = require "retake.drive"
local internal = require("retake.core").internal
local native = require "retake.viewer.native"
local layout = require "retake.viewer.layout"
local picture = require "retake.viewer.picture"
local show_progress = require "retake.progress"
local ui = require "retake.viewer.ui"

local film = {}

---@class retake.viewer.Job
---@field canvas retake.viewer.Canvas
---@field world retake.World
---@field title string
---@field output string
---@field format string
---@field at? number Where to start.
---@field seconds? number How long to go on from there.
---@field input? retake.Take A take.
---@field size? integer[]
---@field fps? number
---@field guides? boolean
---@field sharp? boolean

local TIME_TOLERANCE = 1e-6

---@param world retake.World
---@param longest integer
---@return integer[] size
local function default_size(world, longest)
  local aspect = layout.aspect(world)
  local width = math.min(longest, longest * aspect * 3 / 4)
  return { math.max(16, math.floor(width + 0.5)), math.max(16, math.floor(width / aspect + 0.5)) }
end

--- Until a frame has run, a brain has chosen no camera.
---@param world retake.World
---@return boolean
local function is_before_first_frame(world)
  local brain = world:objects("brain")[1]
  return brain ~= nil and not cameras.shown_by(brain)
end

--- Gives a function that drives the world on to a time, and how long the job goes on after `at`.
---@param job retake.viewer.Job
---@param after_frame? fun(seconds: number): any It is told how long the frame was.
---@return fun(seconds: number) advance_to
---@return number seconds
local function start(job, after_frame)
  local _, usual = drive.frames(job.world, { input = job.input })
  local next_frame = drive.frames(job.world, { input = job.input, seconds = math.huge })
  local elapsed, half_tick = 0, 0.5 / job.world.tick_rate
  return function(seconds)
    while elapsed + half_tick <= seconds + TIME_TOLERANCE
      or elapsed == 0 and is_before_first_frame(job.world) do
      local before = elapsed
      elapsed = assert(next_frame())
      if after_frame then
        after_frame(elapsed - before)
      end
    end
  end, job.seconds or job.input and math.max(0, usual - (job.at or 0)) or usual
end

---@param job retake.viewer.Job
---@param size integer[]
local function draw(job, size)
  job.canvas:begin(size[1], size[2], 0x000000FF)
  picture.draw(picture.stage(job.canvas, job.world), ui.rect(0, 0, size[1], size[2]),
    { guides = job.guides, status = job.guides, sharp = job.sharp })
end

--- At `at`; without that, after `seconds`, or at the end of the take, or at once.
---@param job retake.viewer.Job
function film.still(job)
  local advance_to, seconds = start(job)
  local time = job.at or (job.seconds or job.input) and seconds or 0
  if time == 0 and is_before_first_frame(job.world) then
    job.world:update(0)
  end
  advance_to(time)
  draw(job, job.size or default_size(job.world, 1280))
  internal.write_file(job.output, job.canvas:png())
end

---@param job retake.viewer.Job
function film.sheet(job)
  local sheet
  local advance_to, seconds = start(job, function() return sheet and sheet:note() end)
  local first = job.at or 0
  advance_to(first)
  sheet = Sheet.new(job.canvas, job.world, job.title, job.size or Sheet.default_size(job.world),
    { guides = job.guides, sharp = job.sharp })
  sheet:note()
  for frame = 1, Sheet.frames do
    local time = first + seconds * (frame - 1) / (Sheet.frames - 1)
    advance_to(time)
    sheet:add_frame(time)
    show_progress(frame, Sheet.frames, "frames")
  end
  sheet:finish()
  internal.write_file(job.output, job.canvas:png())
end

---@param job retake.viewer.Job
function film.video(job)
  local size = job.size or default_size(job.world, job.format == "gif" and 640 or 1280)
  local fps = job.fps or Video.formats[job.format].fps
  local video <close> = Video.open(job.output, job.format, size, fps)
  local first, soundtrack = job.at or 0, nil
  local advance_to, seconds = start(job, function(dt)
    return soundtrack and video:add_sound(soundtrack:advance(dt), soundtrack.heard)
  end)
  if first > 0 then
    advance_to(first)
  end
  soundtrack = Video.formats[job.format].sound and Soundtrack.new(job.world) or nil
  local frames = math.max(1, math.floor(seconds * fps + 0.5))
  for frame = 1, frames do
    advance_to(first + (frame - 1) / fps)
    draw(job, size)
    video:add(job.canvas:pixels())
    show_progress(frame, frames, "frames")
  end
  -- The sound goes on for as long as the last picture is shown.
  if soundtrack and soundtrack.heard then
    advance_to(first + frames / fps)
  end
  video:finish()
end

--- A world as it stands, with guides: for a scenario that has failed.
---@param world retake.World
---@param path string
function film.snapshot(world, path)
  local canvas <close> = assert(native.open())
  local job = { canvas = canvas, world = world, guides = true }
  draw(job, default_size(world, 960))
  ui.label(canvas, ("tick %d"):format(world.tick), 8, 42)
  internal.write_file(path, canvas:png())
end

return film
