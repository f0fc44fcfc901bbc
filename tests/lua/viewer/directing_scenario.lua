-- Flying, making and dragging cameras, typing, undo and keyboard layouts.
local Viewport = require "retake.viewer.viewport"
local command = require "tests.support.command"
local open = require "tests.support.viewer"
local retake = require "retake"
local scenario = require "retake.scenario"

local vec3 = retake.vec3

local function scene(body)
  return [[
local retake = require "retake"
local world = retake.world()
world:brain { name = "main" }
local hero = world:spawn { name = "hero", position = { 1, 0, 0 }, rotation = { yaw = 90 } }
]] .. body .. "\nreturn world\n"
end

local FIXED = scene 'world:vcam { name = "a", position = { 0, 2, 5 } }'

local function drag_point(viewer, from, to, with_shift)
  local viewport = Viewport.new(viewer.app.flight:camera(), viewer.window.view.area)
  local x, y = viewport:project(vec3(from))
  local to_x, to_y = viewport:project(vec3(to))
  viewer:drag(x, y, to_x, to_y, with_shift)
end

scenario("the director's pixels are those of a brain with the same camera", function(t)
  local world = t:world()
  local brain = world:brain { aspect = 2 }
  world:vcam { position = { 1, 2, 3 }, rotation = { yaw = 200, pitch = -20 }, lens = { fov = 35 } }
  world:step()
  local x, y = brain:project { 0, 0, -2 }
  local viewport = Viewport.new(brain.output, { x = 10, y = 20, width = 800, height = 400 })
  t:near({ viewport:project(vec3(0, 0, -2)) }, { 410 + 800 * x, 220 - 400 * y }, 1e-2)
end)

scenario("the director flies, and makes a vcam that shows what it saw", function(t)
  local viewer <close> = open(t, FIXED)
  local flight = viewer.app.flight
  viewer:key "o"
  t:near(flight:camera().position, { 0, 2, 5 }, 1e-4)
  viewer:send { control = "mouse_right", value = 1, x = 50, y = 50 }
  viewer:send { control = "mouse", value = 0, x = 650, y = 50, dx = 600, dy = 0 }
  viewer:send { control = "z", position = "w", value = 1 }
  flight:fly(2, false)
  viewer:send { control = "mouse_right", value = 0, x = 650, y = 50 }
  viewer:key "c"
  -- A quarter turn to the right from -Z is +X, and two seconds cover the 5 m to the pivot.
  t:near(viewer:find "camera_1".position, { 5, 2, 5 }, 1e-3)
  t:equal(viewer:find "main".live.name, "a")
  viewer:tune("camera_1", { "lens", "fov" }, 30)
  viewer:key "ctrl+w"
  t:equal(viewer:text(), (FIXED:gsub("return world", [[
world:vcam {
  name = "camera_1",
  position = { 5, 2, 5 },
  rotation = { yaw = 90 },
  enabled = false,
  lens = { fov = 30 },
}

%0]])))
  t:equal(#viewer.app.session.world:objects "vcam", 2)
end)

scenario("B brings a vcam to the view, whatever its body", function(t)
  for _, body in ipairs {
    "nil", 'retake.body.follow { binding = "yaw" }', "retake.body.orbit { offset = { 0, 1, 1 } }",
    "retake.body.orbit { turns_with_target = true }",
  } do
    local viewer <close> = open(t, scene(("world:vcam { follow = hero, body = %s }"):format(body)))
    viewer:key "v"
    viewer:key "b"
    viewer:key "ctrl+w"
    local camera, output = viewer.app.flight:camera(), viewer:find "main".output
    t:equal(next(viewer.app.editor.tuning.changes), nil, viewer.app.card)
    t:near(output.position, camera.position, 5e-3, body)
    if not body:find "orbit" then
      t:near(output.rotation, camera.rotation, 0.02, body)
    end
  end
end)

scenario("a click chooses a vcam, a drag moves it, and undo goes a step at a time", function(t)
  local viewer <close> = open(t, scene [[
    world:vcam { name = "b", position = { 2, 1, 3 } }
    world:vcam { name = "a", position = { 0, 2, 5 } }]])
  viewer:key "v"
  drag_point(viewer, { 2, 1, 3 }, { 2, 1, 3 })
  t:equal({ viewer.app.editor.chosen, next(viewer.app.editor.tuning.changes) }, { "b" })
  drag_point(viewer, { 2, 1, 3 }, { 3, 1, 4.5 })
  drag_point(viewer, { 3, 1, 4.5 }, { 3, 2.5, 4.5 }, true)
  for _, step in ipairs {
    { "f5", { 3, 2.5, 4.5 } }, { "ctrl+z", { 3, 1, 4.5 } }, { "ctrl+z", { 2, 1, 3 } },
    { "ctrl+z", { 2, 1, 3 } }, { "ctrl+y", { 3, 1, 4.5 } }, { "ctrl+shift+z", { 3, 2.5, 4.5 } },
  } do
    viewer:key(step[1])
    t:near(viewer:find "b".position, step[2], 1e-6, step[1])
  end
end)

scenario("the points of rails and of position keys are dragged, and written", function(t)
  local text = scene [[
    world:vcam { name = "a", body = retake.body.dolly { progress = 1,
      spline = { { -2, 1, 0 }, { position = { 0, 1.00001, 1 }, roll = 5 }, { x = 2, y = 1 } } } }
    world:sequencer { origin = hero, sequence = retake.sequence { tracks = {
      retake.track.transform { target = "a",
        { position = { { 0, { 0, 0, 3 } }, { 1, { 0, 0, 5 } } } } },
    } } }]]
  local viewer <close> = open(t, text)
  viewer:key "v"
  drag_point(viewer, { 0, 1, 1 }, { 0.5, 1, 2 })
  drag_point(viewer, { 2, 1, 0 }, { 2, 1, -1 })
  t:near(viewer:find "main".output.position, { 2, 1, -1 }, 1e-4)
  drag_point(viewer, { 4, 0, 0 }, { 4, 0, -2 })
  viewer:key "ctrl+w"
  t:equal(viewer:text(), (text:gsub("0, 1.00001, 1", "0.5, 1.00001, 2")
    :gsub("y = 1 }", "y = 1, z = -1 }"):gsub("0, 0, 3", "2, 0, 3")))
end)

scenario("the zones are dragged on the picture", function(t)
  local text = scene "world:vcam { look_at = hero, aim = retake.aim.composer { dead_zone = 0.2 } }"
  local viewer <close> = open(t, text)
  viewer:key "g"
  local view = require("retake.viewer.layout").views(viewer.app.session.world,
    viewer.window.view.area)[1].area
  local function drag(x, y, to_x, to_y)
    viewer:drag(view.x + (0.5 + x) * view.width, view.y + (0.5 - y) * view.height,
      view.x + (0.5 + to_x) * view.width, view.y + (0.5 - to_y) * view.height)
  end
  drag(-0.1, 0, -0.15, 0.03)
  drag(0.4, 0.4, 0.35, 0.3)
  drag(0, 0, 0.1, -0.05)
  viewer:key "ctrl+w"
  t:equal(viewer:text(), (text:gsub("dead_zone = 0.2",
    "dead_zone = { 0.3, 0.2 }, screen = { 0.1, -0.05 }, soft_zone = { 0.7, 0.6 }")))
end)

scenario("a number is typed into a field, and bad text changes nothing", function(t)
  local viewer <close> = open(t, FIXED)
  local function type_in(row, text, key)
    viewer:click(1100, 64 + 21 * row)
    for character in text:gmatch "." do
      viewer:key(character)
      viewer:send { control = "text", value = 1, text = character }
    end
    viewer:key(key)
  end
  viewer:key "t"
  type_in(0, "-2,5", "return")
  t:equal({ viewer:find "a".priority, viewer.app.field }, { -2.5 })
  type_in(0, "7", "escape")
  type_in(0, "p1", "return")
  command.expect(viewer.app.notice.text, "'p1' is not a number")
  viewer:key "escape"
  type_in(9, "-1", "return")
  command.expect(viewer.app.notice.text, "weight")
  t:equal({ viewer:find "a".priority, viewer:find "a".weight }, { -2.5, 1 })
  t:equal(viewer.app.mode, "paused", "the P that was typed is no shortcut")
  viewer:key "ctrl+z"
  t:equal(viewer:find "a".priority, 0)
end)

scenario("movement goes by position, bindings by character, and shortcuts by either", function(t)
  local viewer <close> = open(t, scene 'retake.viewer.bind { wave = "w" }')
  local function press(character, position)
    viewer:key(character, position)
    viewer.app.controls:feed(viewer.app.session.world.input)
    viewer.app.session:step()
    local input = viewer.app.session.world.input
    return { input:axis "move".z, input:down "wave" }
  end
  t:equal(press("z", "w"), { 1, false }, "French Z")
  t:equal(press("w", "z"), { 0, true }, "French W")
  t:equal(press("ц", "w"), { 1, false }, "Russian")
  for _, keys in ipairs { { "б", ",", "ю", "." }, { ",", "m", ";", "," } } do
    viewer:key(keys[1], keys[2])
    t:equal(viewer.app.session.world.tick, 4)
    viewer:key(keys[3], keys[4])
    t:equal(viewer.app.session.world.tick, 5)
  end
  viewer:key("ctrl+z", "w")
  t:equal(viewer.app.notice.text, "Nothing to undo")
  viewer:key("ctrl+й", "q")
  t:equal(viewer.app.closed, true)
end)

scenario("a new take that is started in a pause shows its first shot", function(t)
  local viewer <close> = open(t, FIXED, 9)
  viewer:key "ctrl+n"
  local session = viewer.app.session
  t:equal({ viewer.app.mode, session.world.tick, session.history.main }, { "paused", 1, "main" })
  t:near(viewer:find "main".output.position, { 0, 2, 5 })
end)
