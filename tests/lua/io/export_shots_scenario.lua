local command = require "tests.support.command"
local retake = require "retake"
local scenario = require "retake.scenario"
local validate = require "tests.support.gltf_validator"
local track = retake.track

-- Two fixed shots and a dolly cut and blend over a gameplay camera. One vcam is never shown.
local SCENE = [[
  local retake = require "retake"
  local track = retake.track
  local world = retake.world()
  world:brain { name = "main" }
  world:vcam { name = "main", position = { 0, 2, 9 } }
  world:vcam { name = "wide", position = { 1, 2, 3 }, lens = { fov = 70 }, enabled = false }
  world:vcam { name = "close", lens = { focal_length = 50 }, rotation = { yaw = 40 },
    enabled = false }
  world:vcam { name = "unused", enabled = false }
  world:sequencer { sequence = retake.sequence { duration = 5, tracks = {
    track.camera {
      { vcam = "wide", stop = 1 }, { vcam = "close", start = 1, stop = 2.5 },
      { vcam = "wide", start = 2, stop = 3 },
    },
    track.transform { target = "close",
      { position = { { 0, { 0, 1, 0 } }, { 5, { 10, 1, 0 } } } } },
    track.subtitle {
      { start = 0.5, stop = 1.234, text = "Hello", speaker = "Guard" },
      { start = 1, stop = 2, text = "\nΓειά\r\n\r\nσου\n" },
    },
  } } }:play()
  return world]]

local function export(t, folder, name, ...)
  local path = folder.path .. "/" .. name
  local status, output =
    command.run("export", folder:write("scene.lua", SCENE), "-o", path, "--seconds", 4, ...)
  t:equal(status, 0)
  return path, output
end

-- Node reads the JSON, so other code than wrote it.
local function from_json(folder, text, expression)
  local _, output = command.program("node", "-p",
    "j = JSON.parse(fs.readFileSync(process.argv[1])); " .. expression,
    folder:write("read.json", text))
  return (output:gsub("\n$", ""))
end

local function cuts_of(folder, name)
  local glb = folder:read(name)
  return from_json(folder, glb:sub(21, 20 + string.unpack("<I4", glb, 13)),
    "j.scenes[0].extras.cuts.map(c => c.camera + '@' + Math.round(60 * c.time) + '+' + "
    .. "Math.round(60 * c.blend_in) + '-' + Math.round(60 * c.blend_out)).join(' ')")
end

scenario("with shots, each vcam that goes live is a camera with its own lens", function(t)
  local folder <close> = command.folder()
  local path, output = export(t, folder, "a.glb", "--shots")
  t:equal(output:find "warning", nil)
  local baked, cameras, count = retake.load_model(path), {}, 0
  for _, camera in ipairs(baked.cameras) do
    cameras[camera.name], count = camera, count + 1
  end
  t:equal(count, 4)
  t:near({ cameras.wide.fov, cameras.close.fov, cameras["main 2"].fov },
    { 70, 2 * math.deg(math.atan(12 / 50)), 60 }, 1e-4)
  local function place(name, time) return baked:sample("take", time):node(cameras[name].node) end
  t:near((place("wide", 0)), retake.vec3(1, 2, 3), 1e-5)
  t:near((place("main 2", 3.5)), retake.vec3(0, 2, 9), 1e-5)
  for tick = 60, 149 do
    t:near((place("close", tick / 60)), retake.vec3(2 * tick / 60, 1, 0), 1e-3)
  end
  t:near(select(2, place("close", 1.5)) * retake.vec3(0, 0, -1),
    retake.vec3(math.sin(math.rad(40)), 0, math.cos(math.rad(40))), 1e-3)
  -- The blend's first tick still shows only the former shot.
  t:equal(cuts_of(folder, "a.glb"), "wide@0+0-0 close@60+0-0 wide@121+29-0 main 2@180+0-0")
  validate(t, path)
end)

scenario("a lens that changes is warned of, with shots only if it is a vcam's own", function(t)
  local folder <close> = command.folder()
  local _, output = export(t, folder, "a.glb")
  command.expect(output, "warning: the lens of camera 'main' changes")
  command.expect(output, "--shots")
  local world = t:world()
  world:brain()
  local vcam = world:vcam { name = "zoom" }
  t:equal(select(2, world:export(folder.path .. "/b.glb", { seconds = 0.1 })), {})
  world:after(0.05, function() vcam.lens.fov = 20 end)
  local _, warnings = world:export(folder.path .. "/b.glb", { seconds = 0.1, shots = true })
  t:equal(#warnings, 1)
  command.expect(warnings[1], "the lens of camera 'zoom' changes")
end)

scenario("the shots of a manager are its children, and an ease out ends a shot", function(t)
  local folder <close> = command.folder()
  local world = t:world()
  world:brain()
  world:shot_list {
    { world:vcam { name = "a" }, hold = 0.5 }, { world:vcam { name = "b" } }, default_blend = 0,
  }
  world:sequencer { sequence = retake.sequence { duration = 3, spawnables = { crane = {} },
    tracks = { track.camera { { vcam = "crane", start = 1, stop = 2, ease_out = 0.5 } } },
  } }:play()
  world:export(folder.path .. "/a.glb", { seconds = 3, shots = true })
  -- A shot list starts again each time that it goes live, which it first does on tick 1.
  t:equal(cuts_of(folder, "a.glb"), "a@0+0-0 b@31+0-0 crane@60+0-29 a@120+0-0 b@150+0-0")
end)

scenario("subtitles go out as SubRip, to the millisecond, and no two cues overlap", function(t)
  local folder <close> = command.folder()
  local path = export(t, folder, "a.SRT")
  local expected = "1\n00:00:00,500 --> 00:00:01,000\nGuard: Hello\n\n"
    .. "2\n00:00:01,000 --> 00:00:01,234\nGuard: Hello\nΓειά\nσου\n\n"
    .. "3\n00:00:01,234 --> 00:00:02,000\nΓειά\nσου\n\n"
  t:equal(folder:read "a.SRT", expected)
  local _, again = command.program("ffmpeg", "-v", "error", "-i", path, "-f", "srt", "-")
  t:equal(again:gsub("\r", ""), expected)
end)

scenario("subtitles take the times of the run, through rates, waits and repeats", function(t)
  local folder <close> = command.folder()
  local world = t:world { time_scale = 0.5 }
  local player = world:sequencer { rate = 4, repeats = 1, sequence = retake.sequence { duration = 4,
    tracks = { track.subtitle {
      { start = 1.01, stop = 2, text = "Well?", until_released = true } } },
  } }
  player:play()
  world:after(1.5, function() player:release() end)
  world:export(folder.path .. "/a.srt", { seconds = 6 })
  -- The tick that ends at 3 s is the first without the line, and plays 1/60 s on from it.
  t:equal(folder:read "a.srt", "1\n00:00:00,505 --> 00:00:03,000\nWell?\n\n"
    .. "2\n00:00:04,488 --> 00:00:06,000\nWell?\n\n")
  local _, warnings = t:world():export(folder.path .. "/a.srt", { seconds = 0.1 })
  t:equal({ folder:read "a.srt", warnings },
    { "", { "no subtitle was shown, so the file is empty" } })
end)

scenario("the cut list goes out as OpenTimelineIO, in whole frames", function(t)
  local folder <close> = command.folder()
  export(t, folder, "a.otio", "--fps", 24)
  t:equal(from_json(folder, folder:read "a.otio", [[k = j.tracks.children[0];
    [j.OTIO_SCHEMA, j.tracks.OTIO_SCHEMA, k.OTIO_SCHEMA, k.name, k.kind].concat(k.children.map(c =>
      [c.OTIO_SCHEMA, c.name, c.source_range.start_time.value, c.source_range.duration.value,
        c.source_range.duration.rate].join(' '))).join(', ')]]),
    "Timeline.1, Stack.1, Track.1, main, Video, Clip.2 wide 0 24 24, Clip.2 close 24 25 24, "
    .. "Clip.2 wide 49 23 24, Clip.2 main 2 72 24 24")
  local status, output = command.run("export", folder.path .. "/scene.lua", "-o",
    folder.path .. "/a.otio", "--fps", "fast")
  t:equal(status, 1)
  command.expect(output, "rate")
  status, output = command.run("export", folder.path .. "/scene.lua", "-o",
    folder.path .. "/a.glb", "--fps", 24)
  t:equal(status, 2)
  command.expect(output, "--fps applies only to a cut list")
end)

scenario("a trace names the camera that is on screen", function(t)
  local folder <close> = command.folder()
  command.run("run", folder:write("scene.lua", SCENE), "--seconds", 4, "--trace",
    folder.path .. "/a.csv")
  local function cameras_at(tick)
    return folder:read "a.csv":match(("\n%d,[^,]*,brain,[^\n]*,([^,]*,[^,]*),[^,]*\n"):format(tick))
  end
  t:equal({ cameras_at(30), cameras_at(90), cameras_at(135), cameras_at(210) },
    { "wide,", "close,", "close,wide", "main," })
end)
