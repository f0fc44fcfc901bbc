local command = require "tests.support.command"
local pictures = require "tests.support.pictures"
local retake = require "retake"
local scenario = require "retake.scenario"
local system = require "retake.system"
local track = retake.track

local RATE = 48000

-- Gives what it prints.
local function ffmpeg(...)
  local status, output = command.program("ffmpeg", "-v", "error", "-y", ...)
  assert(status == 0, output)
  return output
end

local function left_channel(samples)
  local left = {}
  for index = 1, #samples // 8 do
    left[index] = string.unpack("<f", samples, 8 * index - 7)
  end
  return left
end

-- The amplitude of one frequency between two times, by a Fourier sum.
local function amplitude(left, frequency, from, to)
  local real, imaginary, first, last = 0, 0, math.floor(from * RATE), math.floor(to * RATE) - 1
  for index = first, last do
    local angle = 2 * math.pi * frequency * index / RATE
    real = real + left[index + 1] * math.cos(angle)
    imaginary = imaginary + left[index + 1] * math.sin(angle)
  end
  return 2 * math.sqrt(real ^ 2 + imaginary ^ 2) / (last - first + 1)
end

-- The sound "ramp" has its own time as its sample, so the mix tells which moment was played.
local function with_ramp(t, world_options)
  pictures.need_viewer(t)
  require("retake.viewer.sounds").begin_scene "scene.lua"
  require("retake.viewer").define_sound("ramp", 1, function(time) return time end)
  local world = t:world(world_options)
  local soundtrack
  return world, function(frames)
    soundtrack = soundtrack or require("retake.viewer.soundtrack").new(world)
    local blocks = {}
    for index, dt in ipairs(frames) do
      world:update(dt)
      blocks[index] = soundtrack:advance(dt)
    end
    return left_channel(table.concat(blocks))
  end
end

local function frames(count, ...)
  local list, lengths = {}, { ... }
  for index = 1, count do
    list[index] = lengths[index % #lengths + 1]
  end
  return list
end

local function play(world, section, options)
  options = options or {}
  options.sequence = retake.sequence { duration = 1, tracks = { track.audio { section } } }
  local player = world:sequencer(options)
  player:play()
  return player
end

scenario("a section sounds from its exact start to its exact stop, at any frame rate", function(t)
  for _, lengths in ipairs { { 1 / 60 }, { 0.007, 0.023, 0.02 } } do
    local world, listen = with_ramp(t)
    play(world, { file = "ramp", start = 0.105, stop = 0.41, offset = 0.25, rate = 2,
      volume = 0.5 })
    local left, worst = listen(frames(33, table.unpack(lengths))), 0
    for index = 0, RATE // 2 - 1 do
      local since = index - 0.105 * RATE
      local expected = since > 0 and since < 0.305 * RATE and 0.5 * (0.25 + 2 * since / RATE) or 0
      if index ~= 5040 and index ~= 19680 then
        worst = math.max(worst, math.abs(left[index + 1] - expected))
      end
    end
    t:near(worst, 0, 1e-6)
  end
end)

scenario("the mix follows a seek, a pause, a loop and playing backwards", function(t)
  local world, listen = with_ramp(t, { tick_rate = 10 })
  local player = play(world, { file = "ramp", offset = 0.5, loop = true })
  local function middle() return listen { 0.1 }[RATE // 20 + 1] end
  t:near(middle(), 0.55, 1e-6)
  player:seek(0.7)
  -- The old place fades out as the new one fades in.
  t:near(middle(), 0.5 * 0.65 + 0.5 * 0.25, 1e-6)
  t:near(middle(), 0.35, 1e-6)
  player:pause()
  middle()
  t:equal(middle(), 0)
  player:reverse()
  middle()
  t:near(middle(), 0.25, 1e-6)
end)

scenario("WAV and Ogg files of every usual kind give the same tone", function(t)
  pictures.need_viewer(t)
  local native, folder <close> = require "retake.viewer.native", command.folder()
  local kinds = {
    ["16.wav"] = "-ar 44100", ["8.wav"] = "-ar 22050 -c:a pcm_u8",
    ["24.wav"] = "-ar 96000 -c:a pcm_s24le",
    ["float.wav"] = "-c:a pcm_f32le -af pan=stereo|c0=c0|c1=c0",
    ["phone.wav"] = "-ar 8000 -c:a pcm_mulaw",
    ["tagged.WAV"] = "-write_bext 1 -metadata title=Привет", ["adpcm.wav"] = "-c:a adpcm_ima_wav",
    ["mono.ogg"] = "-ar 44100 -q:a 6", ["stereo ü.ogg"] = "-af pan=stereo|c0=c0|c1=c0 -q:a 6",
  }
  local words = { command.words "-f lavfi -i aevalsrc=0.5*sin(2*PI*500*t):d=0.5:s=48000" }
  for name, options in pairs(kinds) do
    for word in options:gmatch "%S+" do
      table.insert(words, word)
    end
    table.insert(words, folder.path .. "/" .. name)
  end
  t:equal({ native.load_sound(folder.path) }, { nil, "it is not a file" })
  t:equal({ native.load_sound(folder:write("empty.wav", "")) }, { nil, "the file is empty" })
  -- A program that writes to a pipe cannot go back to fill in the lengths.
  kinds["piped.wav"] = ""
  table.move({ "-f", "wav", "-" }, 1, 3, #words + 1, words)
  folder:write("piped.wav", ffmpeg(table.unpack(words)))
  for name in pairs(kinds) do
    local sound = assert(native.load_sound(folder.path .. "/" .. name))
    local left = left_channel(native.mix(RATE // 10, { { sound = sound, from = 0, to = 1,
      first_time = 0.2, last_time = 0.3, first_volume = 1, last_volume = 1 } }))
    t:near(amplitude(left, 500, 0, 0.1), 0.5, 0.02, name)
    -- The tone rises through zero at 0.2 s, and it may be early or late by a sample of the file.
    local file_rate = tonumber(kinds[name]:match "%-ar (%d+)") or RATE
    t:near(left[1], 0, 0.5 * 2 * math.pi * 500 / math.min(file_rate, RATE) + 0.02, name)
    -- ADPCM fills its last block, of 2,041 samples, and Vorbis may add 128.
    t:near(sound:duration(), 0.5, name == "adpcm.wav" and 0.043 or 0.003, name)
  end
end)

scenario("a long file is converted in pieces, and its end is on time", function(t)
  pictures.need_viewer(t)
  local folder <close> = command.folder()
  -- These are 3 s of stereo floats, a little past the 64 MiB of one piece. Only the last is loud.
  local rate = 60 * RATE
  local samples = ("\0"):rep(2 * rate * 8) .. string.pack("<ff", 0.5, 0.5):rep(rate)
  local sound = assert(require("retake.viewer.native").load_sound(folder:write("long.wav",
    string.pack("<c4I4c8I4I2I2I4I4I2I2c4I4", "RIFF", 36 + #samples, "WAVEfmt ", 16, 3, 2, rate,
      8 * rate, 8, 32, "data", #samples) .. samples)))
  t:equal({ sound:duration(), sound:peak(0, 1.999) }, { 3, 0 })
  t:near({ sound:peak(2.001, 2.002), sound:peak(2.98, 2.99) }, { 0.5, 0.5 }, 0.01)
end)

scenario("a missing sound is warned of once, however often the scene is loaded", function(t)
  pictures.need_viewer(t)
  local folder <close> = command.folder()
  local status, output = command.run("run", folder:write("reloads.lua", [[
    local sounds = require "retake.viewer.sounds"
    for _, is_defined in ipairs { false, false, false, true, false } do
      sounds.begin_scene "scene.lua"
      if is_defined then
        require("retake.viewer").define_sound("line", 0, function() return 0 end)
      end
      sounds.get "line"
    end]]))
  t:equal({ status, select(2, output:gsub("warning", "")) }, { 0, 2 }, "again once it was there")
end)

scenario("a video has the sound of its own seconds, and a bad file is only a warning", function(t)
  pictures.need_viewer(t)
  local folder <close> = command.folder()
  ffmpeg("-f", "lavfi", "-i", "aevalsrc=0.5*sin(2*PI*500*t):d=1", folder.path .. "/line.ogg")
  folder:write("notes.wav", "This is not a sound at all.")
  local path = folder:write("scene.lua", [[
    local retake = require "retake"
    require("retake.viewer").define_sound("beep", 0.3, function(time)
      return 0.25 * math.sin(2 * math.pi * 1000 * time)
    end)
    local world = retake.world()
    world:sequencer { sequence = retake.sequence { duration = 2, tracks = { retake.track.audio {
      { file = "line.ogg", start = 1.2, stop = 1.6, volume = 0.5 },
      { file = "gone.wav" }, { file = "notes.wav" },
    } } } }:play()
    world:after(1.7, function() world:sound { file = "beep" } end)
    return world]])
  -- A colon could be taken for the end of a protocol. On Windows the drive brings one.
  local video = folder.path .. (command.on_windows and "/a.mp4" or "/a:b.mp4")
  local status, output = command.run("render", path, "-o", video, "--size", "32x18", "--fps", 2,
    "--at", 1, "--seconds", 1)
  t:equal({ status, select(2, output:gsub("warning", "")) }, { 0, 2 })
  command.expect(output, "sound 'gone.wav' is silent: no such file beside the script")
  command.expect(output, "sound 'notes.wav' is silent: cannot read it as WAV or Ogg Vorbis")
  local left = left_channel(ffmpeg("-i", "file:" .. video, "-f", "f32le", "-"))
  for _, case in ipairs {
    { 500, 0.08, 0 }, { 500, 0.21, 0.25 }, { 500, 0.49, 0.25 }, { 500, 0.61, 0 },
    { 1000, 0.59, 0 }, { 1000, 0.71, 0.25 }, { 1000, 0.89, 0.25 },
  } do
    t:near(amplitude(left, case[1], case[2], case[2] + 0.1), case[3], 0.01, tostring(case[2]))
  end
  t:equal(command.list(folder.path, "tmp"), {})
end)

scenario("the speaker plays what is mixed, and with no device it warns", function(t)
  pictures.need_viewer(t)
  local folder <close> = command.folder()
  local path = folder:write("play.lua", [[
    require("retake.viewer").define_sound("level", 1, function() return 0.25 end)
    local world, system = require("retake").world(), require "retake.system"
    local speaker = require("retake.viewer.speaker").new(function(text) print("shown", text) end)
    speaker:follow(world, 0)
    world:sound { file = "level", duration = 0.1 }
    for _ = 1, 12 do
      world:step()
      speaker:follow(world, 1 / 60)
    end
    local deadline = system.now() + 20
    repeat until not speaker.device or speaker.device:queued() == 0 or system.now() > deadline]])
  local function run_with(driver)
    assert(system.set_variable("SDL_AUDIODRIVER", driver))
    assert(system.set_variable("SDL_DISKAUDIOFILE", folder.path .. "/heard"))
    return command.run("run", path)
  end
  t:equal(run_with "disk", 0)
  local count = 0
  for _, sample in ipairs(left_channel(folder:read "heard")) do
    count = count + (sample == 0.25 and 1 or 0)
  end
  t:near(count, RATE // 10, 1)
  local status, output = run_with "none_such"
  t:equal(status, 0)
  command.expect(output, "shown\tthere is no sound device")
end)

scenario("a waveform is as high as the sound is loud, through offsets and loops", function(t)
  with_ramp(t)
  local heights, canvas = {}, {}
  function canvas.rect(_, x, _, _, height) heights[x] = height end
  local section = retake.sequence { tracks = { track.audio {
    { file = "ramp", start = 1, stop = 2, offset = 0.5, loop = true },
  } } }.tracks[1].sections[1]
  require("retake.viewer.waveform").draw(canvas, { x = 1, y = 0, width = 5, height = 100 }, section,
    1, 2.25, 0)
  t:near(heights, { 75, 100, 25, 50 }, 0.01)
end)

scenario("saving a sound reloads the scene, which then has the new one", function(t)
  local open_file = io.open -- The viewer takes `io.open` for the script's own writing.
  local function silence(seconds)
    local samples = ("\0\0"):rep(seconds * 8000)
    return string.pack("<c4I4c8I4I2I2I4I4I2I2c4I4", "RIFF", 36 + #samples, "WAVEfmt ", 16, 1, 1,
      8000, 16000, 2, 16, "data", #samples) .. samples
  end
  local viewer <close> = require "tests.support.viewer"(t, {
    ["line.wav"] = silence(1),
    ["scene.lua"] = [[
      local world = require("retake").world()
      world:sound { file = "line.wav", duration = 5 }
      world:sound { file = "later.wav", duration = 5 }
      return world]],
  })
  local function durations()
    local found, Soundtrack = {}, require "retake.viewer.soundtrack"
    for index, voice in ipairs(Soundtrack.new(viewer.app.session.world).voices) do
      found[index] = voice.sound:duration()
    end
    return found
  end
  local function reloads()
    return viewer.window:watch_files() or viewer.window:watch_files()
  end
  t:equal({ durations(), reloads() }, { { 1 }, false })
  for _, case in ipairs { { "line.wav", 2, { 2 } }, { "later.wav", 3, { 2, 3 } } } do
    assert(open_file(viewer.folder.path .. "/" .. case[1], "wb")):write(silence(case[2])):close()
    t:equal({ reloads(), durations() }, { true, case[3] }, case[1])
  end
end)
