local retake = require "retake"
local scenario = require "retake.scenario"
local sequencer = require("tests.support.sequences").sequencer
local track = retake.track

local function texts(world)
  local list = {}
  for index, subtitle in ipairs(world:subtitles()) do
    list[index] = subtitle.text
  end
  return table.concat(list, "|")
end

scenario("a subtitle shows from its start up to its stop, in any UTF-8", function(t)
  local world = t:world()
  local player = sequencer(world, { track.subtitle {
    { start = 1, stop = 2, text = "Hello", speaker = "Guard", ease_in = 0.5 },
    { start = 1.5, stop = 3, text = "こんにちは\nمرحبا 🙂" },
  } }, { duration = 4 })
  for _, case in ipairs {
    { 0.99, "" }, { 2, "こんにちは\nمرحبا 🙂" }, { 1, "Hello" }, { 3, "" },
    { 1.5, "Hello|こんにちは\nمرحبا 🙂" }, { 1.25, "Hello" },
  } do
    player:seek(case[1])
    t:equal(texts(world), case[2])
  end
  t:equal(world:subtitles()[1], { text = "Hello", speaker = "Guard", weight = 0.5, time = 1.25,
    start = 1, stop = 2, rate = 0, sequencer = player, section = 0 })
  player:stop()
  t:equal(texts(world), "")
end)

scenario("a sound's time and rate multiply through sub-sequences and the time scale", function(t)
  local world = t:world { time_scale = 0.5 }
  local child = retake.sequence { duration = 8, tracks = { track.audio {
    { file = "line.ogg", start = 2, stop = 6, offset = 10, rate = 1.5, volume = 0.5, ease_in = 4 },
  } } }
  local player = sequencer(world, { track.sequence {
    { sequence = child, start = 1, offset = 1, rate = 2, weight = 0.5 },
  } }, { rate = 4 })
  player:play()
  world:run(1)
  -- The parent is at 2, and so the child at 3, which is a second into the section.
  local sound = world:sounds()[1]
  t:equal({ sound.file, sound.time, sound.from, sound.to }, { "line.ogg", 11.5, 10, 16 })
  t:equal({ sound.rate, sound.volume, sound.loop }, { 0.5 * 4 * 2 * 1.5, 0.5 * 0.25 * 0.5, false })
  player.unscaled = true
  player:reverse()
  t:equal(world:sounds()[1].rate, -12)
  world.paused = true
  t:equal(world:sounds()[1].rate, 0)
end)

scenario("a sound runs evenly under a frame lock, and stands still once its child ends", function(t)
  local world = t:world()
  local child = retake.sequence { duration = 1, tracks = { track.audio { { file = "a.wav" } } } }
  sequencer(world, { track.sequence { { sequence = child, stop = 3 } } },
    { frame_rate = 2, frame_locked = true }):play()
  world:run(0.75)
  t:equal({ world:sounds()[1].time, world:sounds()[1].rate }, { 0.75, 1 })
  world:run(1)
  t:equal({ world:sounds()[1].time, world:sounds()[1].rate }, { 1, 0 })
end)

scenario("volume takes keys, and sections that overlap keep their own", function(t)
  local world = t:world()
  sequencer(world, { track.audio {
    { file = "a", stop = 2, volume = { { 0, 0 }, { 2, 1 } } }, { file = "b", start = 1, stop = 3 },
  } }):seek(1.5)
  t:equal({ world:sounds()[1].volume, world:sounds()[2].volume }, { 0.75, 1 })
end)

scenario("a track's sound comes from its target, and ends with it", function(t)
  local world = t:world()
  local guard, lost = world:spawn { name = "guard" }, nil
  local player = sequencer(world, { track.audio { target = "guard", { file = "a", stop = 2 } } })
  player:on("lost", function(name) lost = name end)
  player:play()
  t:equal(world:sounds()[1].target, guard)
  guard:destroy()
  world:step()
  t:equal({ #world:sounds(), lost }, { 0, "guard" })
end)

scenario("a one-shot sound plays for its duration, and rewinds", function(t)
  local world = t:world()
  local bell, recorder = world:spawn {}, world:recorder {}
  world:after(0.5, function()
    world:sound { file = "bell.wav", target = bell, offset = 1, rate = 2,
      duration = 1, volume = 0.5 }
  end)
  world:run(0.5)
  t:equal(world:sounds()[1].time, 1)
  bell:destroy()
  world.time_scale = 0.5
  world:run(1)
  local sound = world:sounds()[1]
  t:equal({ sound.time, sound.to, sound.rate, sound.volume, sound.target }, { 2, 3, 1, 0.5 })
  world:run(1)
  t:equal({ #world:sounds(), sound.source.alive }, { 0, false })
  recorder:seek { tick = 60 }
  t:equal(world:sounds()[1].time, 1.5)
  recorder:seek { tick = 29 }
  t:equal(#world:sounds(), 0)
end)

scenario("a recorder with `only` takes a sequencer's sound back, and no one-shot", function(t)
  local world = t:world()
  local player = sequencer(world, { track.audio { { file = "a", stop = 5 } } })
  local recorder = world:recorder { only = { player } }
  player:play()
  world:sound { file = "b" }
  world:run(2)
  recorder:seek { tick = 60 }
  t:equal({ world:sounds()[1].time, world:sounds()[2].time }, { 1, 2 })
end)

scenario("a property track sets a property that holds an object", function(t)
  local world = t:world()
  local brain = world:brain()
  local near, far = world:spawn { name = "near", position = { 0, 0, -2 } },
    world:spawn { name = "far", position = { 0, 0, -7 } }
  local vcam = world:vcam { name = "eye" }
  local player = sequencer(world, { track.property { target = "eye", property = "focus_target",
    { object = "near", stop = 1 }, { object = "far", start = 1, stop = 2 },
  } }, { duration = 3 })
  for _, case in ipairs { { 1.5, 7, far }, { 0.5, 2, near }, { 2.5, 10 } } do
    player:seek(case[1])
    world:step()
    t:equal({ brain.output.focus_distance, vcam.focus_target }, { case[2], case[3] })
  end
end)

scenario("what is missing or wrong is named", function(t)
  for expected, wrong in pairs {
    ["tracks[1][1]: text: must be given"] = track.subtitle { { speaker = "Guard" } },
    ["tracks[1][1]: file: must be given"] = track.audio { { stop = 1 } },
    ["rate: must be greater than 0, not -1"] = track.audio { { file = "a", rate = -1 } },
    ["volume: must be at least 0"] = track.audio { { file = "a", volume = -1 } },
    ["give an object or a value, not both"] =
      track.property { target = "a", property = "follow", { object = "b", value = 1 } },
  } do
    t:raises(function() retake.sequence { tracks = { wrong } } end, expected)
  end
  t:raises(function() t:world():sound {} end, "file: must be given")
end)

scenario("a subtitle is refused where Lua's own utf8.len refuses its text", function(t)
  local function build(section)
    return retake.sequence { tracks = { track.subtitle { section } } }
  end
  t:raises(function() build { text = "caf\xE9 noir" } end,
    "tracks[1][1]: text: is not UTF-8, from byte 4 (0xE9) on")
  t:raises(function() build { text = "Hello", speaker = "\xC9lise" } end,
    "tracks[1][1]: speaker: is not UTF-8, from byte 1 (0xC9) on")
  -- These are the edges of each range in RFC 3629, whole and cut short.
  local leads = { 0x7F, 0x80, 0xC1, 0xC2, 0xDF, 0xE0, 0xED, 0xEF, 0xF0, 0xF4, 0xF5, 0xFF }
  for _, lead in ipairs(leads) do
    for _, second in ipairs { 0x7F, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC0 } do
      for more = 0, 3 do
        local text = "é" .. string.char(lead, second) .. ("\xBF"):rep(more)
        local length, place = utf8.len(text)
        local built, failure = pcall(build, { text = text })
        t:equal({ built, not built and tonumber(tostring(failure):match "from byte (%d+)") or nil },
          { length ~= nil, place }, ("%02X %02X and %d more"):format(lead, second, more))
      end
    end
  end
end)
