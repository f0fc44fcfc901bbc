-- Ctrl+W writes the viewer's changes into the script. Each test expects a whole text.
local command = require "tests.support.command"
local open = require "tests.support.viewer"
local retake = require "retake"
local scenario = require "retake.scenario"

local function scene(body)
  return 'local retake = require "retake"\nlocal world = retake.world()\nworld:brain {}\n'
    .. 'local hero = world:spawn { name = "hero" }\n' .. body .. "\nreturn world\n"
end

local function replaced(text, old, new)
  local first, last = assert(text:find(old, 1, true))
  assert(not text:find(old, first + 1, true), old)
  return text:sub(1, first - 1) .. new .. text:sub(last + 1)
end

local function has_changes(viewer)
  return next(viewer.app.editor.tuning.changes) ~= nil
end

local CHASE = scene [==[
-- lens = { fov = 50 }, as it was { last week
local note = "fov = 50 } \" {" .. [=[ offset = { 0, 2, -5 } ]] ]=] .. '}'
world:vcam { --[[ fov = 50 ]]
  name = "chase", follow = hero, priority = 0x1F;
  lens = { near = 0.5, fov = 50 --[[ wide ]] },
  body = retake.body.follow {
    offset = { 0,  2.0, - 5 }, -- Behind.
    binding = 'world' -- No comma here.
  },
  aim = retake.aim.look_at(),
  data = { greet = function(a, b) local c, d = { a }, 1e-3; return c, b, d, note end },
}]==]

local saved_as = {
  plain = function(text) return text end,
  crlf = function(text) return (text:gsub("\n", "\r\n")) end,
  cr = function(text) return (text:gsub("\n", "\r")) end,
  tabs = function(text) return (text:gsub("\n  ", "\n\t"):gsub("\t  ", "\t\t")) end,
  bom = function(text) return "\xEF\xBB\xBF" .. text end,
  shebang = function(text) return "#!/usr/bin/env retake { run\n" .. text end,
  no_last_newline = function(text) return text:sub(1, -2) end,
  latin_1 = function(text) return "-- caf\xE9\n" .. text end,
}

for name, save in retake.pairs(saved_as) do
  scenario("only the literals change, in a file saved as " .. name, function(t)
    local viewer <close> = open(t, save(CHASE))
    viewer:tune("chase", { "lens", "fov" }, 42.5)
    viewer:tune("chase", { "priority" }, 171)
    viewer:tune("chase", { "body", "offset" }, { -1.25, 3, -5 })
    viewer:tune("chase", { "body", "binding" }, "yaw")
    viewer:tune("chase", { "body", "damping" }, 0.3)
    viewer:tune("chase", { "aim", "offset" }, { 0, 1, 0 })
    viewer:key "ctrl+w"

    local expected = replaced(CHASE, "fov = 50 --[[ wide", "fov = 42.5 --[[ wide")
    expected = replaced(expected, "0x1F", "0xAB")
    expected = replaced(expected, "{ 0,  2.0, - 5 }", "{ -1.25,  3.0, - 5 }")
    expected = replaced(expected, "'world' -- No comma here.\n",
      "'yaw', -- No comma here.\n    damping = 0.3\n")
    expected = replaced(expected, "look_at()", "look_at({ offset = { 0, 1, 0 } })")
    t:equal(viewer:text(), save(expected))
    t:equal(viewer:text "scene.lua.1.bak", save(CHASE))
    t:equal({ has_changes(viewer), viewer:find "chase".lens.fov }, { false, 42.5 })
  end)
end

scenario("a value is found through modules, variables, calls and later assignments", function(t)
  local main = scene [[
local WIDTH, FOV <const> = 2, 50
local make = require "rig"
make(world, "a", { 1, 2, 3 })
local settings = require "settings"
world:vcam { name = "e", weight = settings.close.share }
world:vcam { name = "b", lens = { fov = FOV }, position = retake.vec3(WIDTH, 1, WIDTH) }
local c = world:vcam { name = "c", lens = { fov = 20 }, rotation = { pitch = -10 } }
c.lens.fov = 30
c:add(retake.extension.offset { offset = { x = 1 } })
retake.shots.close_up(world:spawn { model = retake.mannequin }, { name = "d", angle = "low" })]]
  local rig = "return function(world, name, place)\n"
    .. "  world:vcam { name = name, position = place, lens = { fov = 10 } }\nend"
  local viewer <close> = open(t, {
    ["scene.lua"] = main, ["rig.lua"] = rig, ["settings.lua"] = "return { close = { share = 2 } }",
  })
  viewer:tune("e", { "weight" }, 3)
  viewer:tune("a", { "position" }, { 1, 2, -4 })
  viewer:tune("a", { "lens", "fov" }, 11)
  viewer:tune("b", { "lens", "fov" }, 55)
  viewer:tune("b", { "position" }, { 2, 7, 2 })
  viewer:tune("c", { "lens", "fov" }, 35)
  viewer:tune("c", { "rotation" }, { yaw = 90, pitch = -10, roll = 0 })
  viewer:tune("c", { "extensions", 1, "offset" }, { 1, 0.5, 0 })
  viewer:tune("d", { "body", "headroom" }, 0.2)
  viewer:tune("d", { "lens", "fov" }, 90) -- Then the focal length is half the sensor's height.
  viewer:key "ctrl+w"
  for old, new in pairs {
    ["{ 1, 2, 3 }"] = "{ 1, 2, -4 }", ["2, 50"] = "2, 55", ["WIDTH, 1,"] = "WIDTH, 7,",
    ["fov = 30"] = "fov = 35", ["pitch = -10"] = "pitch = -10, yaw = 90",
    ["x = 1"] = "x = 1, y = 0.5",
    ['"low"'] = '"low", headroom = 0.2, lens = { focal_length = 12 }',
  } do
    main = replaced(main, old, new)
  end
  t:equal(viewer.app.card, nil)
  t:equal({ viewer:text(), viewer:text "rig.lua" }, { main, replaced(rig, "10", "11") })
  t:equal(viewer:text "settings.lua", "return { close = { share = 3 } }")
end)

scenario("a parameter is followed to its argument, if only one call can have given it", function(t)
  local text = scene [[
local script, LATE = {}, 8
local function line(start, stop, text) return { start = start, stop = stop, text = text } end
function script:beat(start) return { start = start, stop = start + 1, text = self.text or "" } end
function script:shot(name, fov) return world:vcam { name = name, lens = { fov = fov } } end
script:shot("a", 30); script:shot("b", 30)
retake.sequence { name = "talk", tracks = { retake.track.subtitle {
  line(1, 2, "Halt."), line(1, 2, "Who?"), line(LATE, 9, "Go."), script:beat(4),
  line(5, 6, "Twice."), line(5, 6, "Twice."),
} } }]]
  local viewer <close> = open(t, text)
  for section, start in pairs { [2] = 1.5, [3] = 7, [4] = 4.5, [6] = 5.5 } do
    viewer.app.editor:revise("sequence 'talk'",
      { { path = { "tracks", 1, section, "start" }, value = start } })
  end
  viewer:tune("b", { "lens", "fov" }, 45)
  viewer:key "ctrl+w"
  text = replaced(replaced(text, '1, 2, "Who?"', '1.5, 2, "Who?"'), "{}, 8", "{}, 7")
  t:equal(viewer:text(), replaced(text, '"b", 30', '"b", 45'))
  command.expect(viewer.app.card, "tracks[1][4].start was not written: scene.lua:7 computes it")
  command.expect(viewer.app.card, "tracks[1][6].start was not written: scene.lua:6 computes it")
end)

scenario("a computed or shared value is left alone, and the Lua that is offered works", function(t)
  local text = scene [[
local SPEED, spot = 4, { 1, 2, 3 }
for i = 1, 2 do
  world:vcam { name = "loop" .. i, lens = { fov = 40 }, priority = i * SPEED }
end
local function make(name) return world:vcam { name = name, lens = { near = 0.5 } } end
make "first"
world:after(0.1, function() make "late" end)
world:spawn { name = "lamp", position = spot }
world:vcam { name = "lit", position = spot, weight = SPEED, focus_damping = 1 }
local game = { reach = 6 }
world:vcam { name = "far", weight = game.reach }
hero:on("tick", function() hero.data.reach = game.reach end)
retake.rigs.third_person(hero)]]
  local viewer <close> = open(t, text, 10)
  local changes = {
    { "loop1", { "lens", "fov" }, 45, "would also change vcam 'loop2': lens.fov" },
    { "loop2", { "priority" }, 9, "scene.lua:7 computes it, as `i * SPEED`" },
    { "first", { "lens", "near" }, 0.25, "would also change vcam 'late': lens.near" },
    { "lit", { "position" }, { 1, 2, 4 }, "would also change entity 'lamp': position" },
    { "lit", { "weight" }, 2, "computes it, as `SPEED`" },
    { "far", { "weight" }, 2, "computes it, as `game.reach`" },
    { "third_person", { "body", "radius" }, 7, "retake.rigs.third_person sets it" },
  }
  for _, change in ipairs(changes) do
    viewer:tune(table.unpack(change))
  end
  viewer:tune("lit", { "focus_damping" }, 2)
  viewer:key "ctrl+w"
  text = replaced(text, "focus_damping = 1", "focus_damping = 2")
  t:equal(viewer:text(), text)
  t:equal(viewer:find "loop1".lens.fov, 45, "it is still tuned")

  local paste = viewer.app.canvas.clipboard
  local world = assert(load(replaced(text, "return world\n", paste .. "return world")))()
  for _, change in ipairs(changes) do
    command.expect(viewer.app.card, change[4])
    t:near(require("retake.viewer.tuning").read(world:find(change[1]), change[2]), change[3])
  end
end)

scenario("a shared literal is written when all who share it were given the same value", function(t)
  local text = scene 'for _ = 1, 2 do world:vcam { name = "twin", lens = { fov = 40 } } end'
  local viewer <close> = open(t, text)
  viewer:tune("twin", { "lens", "fov" }, 45)
  viewer:tune("twin (2)", { "lens", "fov" }, 45)
  viewer:key "ctrl+w"
  t:equal({ viewer:text(), has_changes(viewer) }, { replaced(text, "40", "45"), false })
end)

scenario("a file that has changed meanwhile is not overwritten, even if it is broken", function(t)
  local viewer <close> = open(t, CHASE)
  viewer:tune("chase", { "lens", "fov" }, 42)
  for _, theirs in ipairs { CHASE .. "oops(", CHASE .. "-- Theirs.\n" } do
    viewer:save(theirs)
    local stderr = io.stderr
    rawset(io, "stderr", io.stdout)
    viewer:key "ctrl+w"
    rawset(io, "stderr", stderr)
    t:equal(viewer:text(), theirs)
    command.expect(viewer.app.card, "scene.lua has changed since it was loaded")
    command.expect(viewer.app.canvas.clipboard, 'world:find "chase".lens.fov = 42')
  end
  viewer:key "ctrl+w"
  t:equal(viewer:text(), replaced(CHASE, "50 --[[ wide", "42 --[[ wide") .. "-- Theirs.\n")
end)

scenario("every old text is kept, and undo takes back a write to an unchanged file", function(t)
  local function with_fov(fov)
    return scene(('world:vcam { name = "a", lens = { fov = %d } }'):format(fov))
  end
  local viewer <close> = open(t, with_fov(10))
  for _, fov in ipairs { 20, 30 } do
    viewer:tune("a", { "lens", "fov" }, fov)
    viewer:key "ctrl+w"
  end
  t:equal({ viewer:text "scene.lua.1.bak", viewer:text "scene.lua.2.bak" },
    { with_fov(10), with_fov(20) })
  viewer:key "ctrl+z"
  t:equal({ viewer:text(), viewer:find "a".lens.fov }, { with_fov(20), 30 })
  viewer:key "ctrl+z"
  t:equal({ viewer:find "a".lens.fov, has_changes(viewer) }, { 20, false })
  viewer:save(with_fov(77))
  viewer:key "ctrl+z"
  t:equal(viewer:text(), with_fov(77))
  command.expect(viewer.app.card, "has changed")
end)

scenario("a take saved before the write matches the script after it", function(t)
  local viewer <close> = open(t, [[
local retake = require "retake"
local world = retake.world { locals = true }
local spline, body, rigs = retake.spline, retake.body, retake.rigs
world:brain {}
world:vcam { name = "rail", body = body.dolly { spline = { { 0, 0, 0 }, { 9, 0, 0 } }, speed = 1 } }
world:on("tick", function() assert(spline and body and rigs and retake) end)
return world]], 20)
  viewer:tune("rail", { "body", "speed" }, 3)
  viewer:key "ctrl+s"
  viewer:key "ctrl+w"
  viewer:expect_take_to_match(t)
  command.expect(viewer:text(), "speed = 3 }")
end)
