-- A sequence's own timeline, worked with the mouse.
local command = require "tests.support.command"
local open = require "tests.support.viewer"
local outline = require "retake.viewer.edit.outline"
local scenario = require "retake.scenario"

local SCENE = [[
local retake = require "retake"
local track = retake.track
local roll = retake.sequence { name = "roll", tracks = {
  track.property { target = "ball", property = "scale.x", { keys = { { 0, 1 }, { 4, 9 } } } },
} }
local talk = retake.sequence {
  name = "talk", rate = 25, duration = 10, markers = { reply = 6 },
  spawnables = { close = { position = { 0, 0, 2 }, aim = retake.aim.composer {} } },
  tracks = {
    track.camera {
      { vcam = "wide", stop = "75f" }, -- The master.
      { vcam = "close", start = "00:00:03:00", stop = "8s" },
    },
    track.transform { target = "ball",
      { start = 1, stop = 5, position = { { 1, { 0, 0, 0 } }, { 5, { 8, 0, 0 } } } },
    },
    track.event { { 2, "cough" }, { "reply", "answer" } },
    track.sequence { { start = 6, stop = 7.5, sequence = roll, offset = 1, rate = 2 } },
  },
}
local world = retake.world()
world:brain { name = "main" }
local stage = world:spawn { position = { 100, 0, 0 }, rotation = { yaw = 90 } }
world:spawn { name = "ball" }
world:vcam { name = "wide", position = { 0, 5, 9 } }
world:sequencer { name = "player", sequence = talk, origin = stage }
return world
]]

local MARKERS, CAMERA, TRANSFORM, KEYS, EVENTS, NESTED = 0, 1, 2, 3, 4, 5

local function drag(viewer, row, from, to, with_shift)
  local tracks = viewer.app.panes.tracks
  local y = tracks:y_of(row) + 8
  viewer:drag(tracks:x_of(from), y, tracks:x_of(to), y, with_shift)
end

local function scrub(viewer, time)
  local tracks = viewer.app.panes.tracks
  viewer:click(tracks:x_of(time), tracks.area.y + 5)
end

local function written(t, viewer, replacements)
  viewer:key "ctrl+w"
  local expected = SCENE
  for old, new in pairs(replacements) do
    local first, last = assert(expected:find(old, 1, true))
    expected = expected:sub(1, first - 1) .. new .. expected:sub(last + 1)
  end
  t:equal(viewer.app.card, nil)
  t:equal(viewer:text(), expected)
end

scenario("a sequence that has never played is scrubbed, and the take is as it was", function(t)
  local viewer <close> = open(t, SCENE, 7)
  local hash = viewer.app.session.world:hash()
  viewer:key "u"
  local labels = {}
  for index, row in ipairs(outline.of(viewer.app.preview:definition(viewer.app.session)).rows) do
    labels[index] = row.label
  end
  t:equal(labels,
    { "camera", "ball transform", "position", "event", "sequence", "close spawnable" })
  for _, time in ipairs { 4, 2, 4 } do
    scrub(viewer, time)
    -- The stage's +X is the world's -Z, and its +Z is the world's +X.
    t:near(viewer:find "ball".position, { 100, 0, -2 * (time - 1) }, 1e-4)
    t:near(viewer:find "main".output.position, time < 3 and { 0, 5, 9 } or { 102, 0, 0 }, 1e-4)
  end
  viewer:key "."
  t:near(viewer:find "player".time, 4.04)
  viewer:key "p"
  viewer.app:advance(0.2)
  t:near(viewer:find "player".time, 4.24)

  viewer:key "pageup"
  scrub(viewer, 2)
  t:near({ viewer:find "player".time, viewer:find "ball".scale.x }, { 6.5, 5 }, 1e-5)
  viewer:key "u"
  t:equal({ viewer.app.session.world.tick, viewer.app.session.world:hash() }, { 7, hash })
end)

scenario("a sequence with no sequencer, or with a missing target, is still shown", function(t)
  local viewer <close> = open(t, (SCENE:gsub("world:sequencer %b{}", ""):gsub('name = "ball"', "")))
  viewer:key "u"
  scrub(viewer, 4)
  t:equal({ viewer.app.preview.failure, viewer:find "main".live.name }, { nil, "close" })
end)

scenario("a cut moves as one, and each time keeps its notation", function(t)
  local viewer <close> = open(t, SCENE)
  viewer:key "u"
  drag(viewer, CAMERA, 3, 4.41)
  drag(viewer, CAMERA, 8, 9.2)
  scrub(viewer, 4)
  t:equal(viewer:find "main".live.name, "wide")
  written(t, viewer, { ["75f"] = "110f", ["03:00"] = "04:10", ["8s"] = "9.2s" })
end)

scenario("Shift trims one shot, and a start that was left out is added", function(t)
  local viewer <close> = open(t, SCENE)
  viewer:key "u"
  drag(viewer, CAMERA, 2.99, 3.99, true)
  drag(viewer, CAMERA, 0, 0.4)
  written(t, viewer, { ['"75f"'] = '"100f", start = 0.4' })
end)

scenario("a section takes its keys along, and a key stays between its neighbours", function(t)
  local viewer <close> = open(t, SCENE)
  viewer:key "u"
  drag(viewer, TRANSFORM, 2, 3.2)
  drag(viewer, KEYS, 2.2, 9)
  written(t, viewer, {
    ["start = 1, stop = 5"] = "start = 2.2, stop = 6.2", ["{ 1, { 0"] = "{ 6.16, { 0",
    ["{ 5, { 8"] = "{ 6.2, { 8",
  })
end)

scenario("what is left of a section plays when it did, after its start is trimmed", function(t)
  local viewer <close> = open(t, SCENE)
  viewer:key "u"
  drag(viewer, NESTED, 6, 6.4)
  scrub(viewer, 7)
  t:near(viewer:find "ball".scale.x, 1 + 2 * (1 + 2 * (7 - 6)), 1e-5)
  written(t, viewer, { ["start = 6,"] = "start = 6.4,", ["offset = 1"] = "offset = 1.8" })
end)

scenario("a trimmed section's offset keeps its notation, in its own sequence's frames", function(t)
  local viewer <close> = open(t, (SCENE:gsub("offset = 1,", 'offset = "30f",')))
  viewer:key "u"
  drag(viewer, NESTED, 6, 6.4)
  viewer:key "ctrl+w"
  -- The 0.4 s are 0.8 s of the sub-sequence, which has 30 frames a second.
  command.expect(viewer:text(), 'start = 6.4, stop = 7.5, sequence = roll, offset = "54f",')
end)

scenario("an event moves, and one that names a marker moves the marker", function(t)
  local viewer <close> = open(t, SCENE)
  viewer:key "u"
  drag(viewer, EVENTS, 2, 2.4)
  drag(viewer, EVENTS, 6, 6.6)
  drag(viewer, MARKERS, 6.6, 7)
  viewer:key "ctrl+z"
  written(t, viewer, { ['2, "cough"'] = '2.4, "cough"', ["reply = 6"] = "reply = 6.6" })
end)

scenario("the wheel zooms about the mouse", function(t)
  local viewer <close> = open(t, SCENE)
  viewer:key "u"
  local tracks = viewer.app.panes.tracks
  local x, second = tracks:x_of(6), tracks:x_of(1) - tracks:x_of(0)
  viewer:send { control = "mouse", value = 0, x = x, y = tracks:y_of(1), dx = 0, dy = 0 }
  viewer:send { control = "wheel", value = 2 }
  t:near({ tracks:x_of(6), tracks:x_of(7) }, { x, x + second / 0.8 ^ 2 }, 1e-6)
end)

scenario("a spawned vcam is tuned in the sequence's own space, and a shot takes a vcam", function(t)
  local viewer <close> = open(t, SCENE, 20)
  viewer:key "u"
  viewer:tune("close", { "position" }, { 103, 1, 0 })
  viewer:tune("close", { "aim", "damping" }, 0.5)
  t:near(viewer:find "close".position, { 103, 1, 0 }, 1e-4)
  viewer.app.editor.chosen = "close"
  drag(viewer, CAMERA, 1.5, 1.5)
  viewer:key "x"
  written(t, viewer, {
    ["{ 0, 0, 2 }"] = "{ 0, 1, 3 }", ["composer {}"] = "composer { damping = 0.5 }",
    ['vcam = "wide"'] = 'vcam = "close"',
  })
end)

scenario("a change that a track hides is pointed out", function(t)
  local text = SCENE:gsub('transform { target = "ball"', 'transform { target = "wide"')
  local viewer <close> = open(t, text)
  viewer:key "u"
  scrub(viewer, 2)
  viewer:tune("wide", { "position" }, { 1, 1, 1 })
  command.expect(viewer.app.notice.text, "the track 'transform' sets it")
end)

scenario("a take that is saved from the timeline has the changes that were made there", function(t)
  local viewer <close> = open(t, SCENE)
  viewer:key "u"
  viewer:tune("wide", { "lens", "fov" }, 33)
  viewer:key "ctrl+s"
  viewer:key "ctrl+w"
  viewer:expect_take_to_match(t)
end)

scenario("a section with a computed time is not half written", function(t)
  local text = SCENE:gsub("start = 1, stop = 5", "start = 1, stop = 2 + 3")
  local viewer <close> = open(t, text)
  viewer:key "u"
  drag(viewer, TRANSFORM, 2, 3.2)
  viewer:key "ctrl+w"
  t:equal(viewer:text(), text)
  command.expect(viewer.app.card, "scene.lua:15 computes it, as `2 + 3`")
  command.expect(viewer.app.canvas.clipboard, "scene.lua:6.\nstop = 6.2")
end)

scenario("a dragged time outlives a reload, until the script gives it a new value", function(t)
  local viewer <close> = open(t, SCENE)
  viewer:key "u"
  drag(viewer, EVENTS, 2, 2.4)
  for _, case in ipairs { { SCENE .. "--", 2.4 }, { SCENE:gsub("{ 2, ", "{ 0.8, "), 0.8 } } do
    viewer:save(case[1])
    viewer:key "f5"
    t:near(viewer:find "player".sequence.tracks[3].sections[1].start, case[2])
  end
end)

scenario("a shot that has never been live is placed, and stays off the screen", function(t)
  local viewer <close> = open(t, [[
    local retake = require "retake"
    local world = retake.world()
    local actor = world:spawn { name = "actor" }
    world:brain { name = "main" }
    world:vcam { name = "wide" }
    world:vcam { name = "close", enabled = false, priority = 5, follow = actor,
      body = retake.body.follow { offset = { 0, 1, 2 }, damping = 1 } }
    world:sequencer { sequence = retake.sequence { duration = 4, tracks = {
      retake.track.property { target = "actor", property = "position",
        { keys = { { 0, { 0, 0, 0 } }, { 4, { 8, 0, 0 } } } } },
    } } }
    return world]])
  viewer:key "u"
  viewer.app:scrub(2)
  local close, brain = viewer:find "close", viewer:find "main"
  t:near(close.state.position, { 4, 1, 2 }, 1e-5)
  t:equal({ close.enabled, close.priority, brain.live.name, brain.blend }, { false, 5, "wide" })
end)
