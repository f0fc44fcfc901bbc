local command = require "tests.support.command"
local pictures = require "tests.support.pictures"
local scenario = require "retake.scenario"
local system = require "retake.system"

-- The picture is 16 m wide, and the ball crosses it at 2 m/s, or at 4 while "fire" is down.
local SCENE = [[
  local retake = require "retake"
  local world = retake.world()
  local ball = world:spawn { name = "ball", shape = { sphere = 0.5 }, color = { 1, 0, 0 } }
  ball:on("tick", function(dt)
    ball.position = ball.position + retake.vec3(world.input:down "fire" and 4 or 2, 0, 0) * dt
  end)
  world:brain { name = "main" }
  world:vcam { position = { 0, 0, 9 }, lens = { projection = "orthographic", ortho_size = 4.5 } }
  return world]]

local function render(t, ...)
  local status, output = command.run("render", ...)
  t:equal({ status, output }, { 0, "" })
end

scenario("a picture is of the time asked for, with a take's input", function(t)
  pictures.need_viewer(t)
  local folder <close> = command.folder()
  local path, png = folder:write("scene.lua", SCENE), folder.path .. "/out.png"
  local world = t:load(path)
  local recorder = world:recorder {}
  world.input:set("fire", true)
  world:run(2)
  recorder:take():save(folder.path .. "/fast.take")
  render(t, path, "-o", png, "--at", 1, "--size", "160x90", "--input", folder.path .. "/fast.take")
  t:near(pictures.load(png, 160):find(1), { 80 + 40, 45 }, 0.5)
end)

scenario("a sheet and videos hold their frames, whatever the file's name", function(t)
  pictures.need_viewer(t)
  pictures.need_ffmpeg()
  local folder <close> = command.folder()
  local path = folder:write("scene.lua", SCENE)
  render(t, path, "-o", folder.path .. "/sheet.PNG", "--sheet", "--guides", "--seconds", 2,
    "--size", "486x400")
  t:equal({ (">I4I4"):unpack(folder:read "sheet.PNG", 17) }, { 486, 400, 25 })

  for _, name in ipairs { "it's $HOME: 100%d.gif", "odd size.mp4" } do
    local file = folder.path .. "/" .. name
    render(t, path, "-o", file, "--seconds", 1, "--fps", 5, "--size", "160x89")
    local frames = pictures.load(file, 160)
    local height = name:find "gif" and 89 or 90
    t:equal(frames.height, 5 * height)
    local last = pictures.from_pixels(frames.pixels:sub(-3 * 160 * height), 160)
    t:near(last:find(1), { 80 + 16, 44.5 }, 1)
  end
end)

scenario("what cannot be rendered is explained, and the old file stays", function(t)
  pictures.need_viewer(t)
  pictures.need_ffmpeg()
  local folder <close> = command.folder()
  local path, video = folder:write("scene.lua", SCENE), folder:write("old.mp4", "precious")
  for _, case in ipairs {
    { 2, "-o FILE", path },
    { 2, "must end in .png", path, "-o", "a.jpeg" },
    { 2, "limit of 8192", path, "-o", "a.png", "--size", "8193x100" },
    { 2, "a contact sheet is a .png", path, "-o", video, "--sheet" },
    { 1, "must return its world", folder:write("none.lua", ""), "-o", video },
    { 1, "late.lua:1: too late", folder:write("late.lua", "local world = require 'retake'.world() "
      .. "world:after(0.1, function() error 'too late' end) return world"),
      "-o", video, "--size", "16x16" },
  } do
    local status, output = command.run("render", table.unpack(case, 3))
    command.expect(output, case[2])
    t:equal(status, case[1])
  end
  assert(system.set_variable("PATH", "/nowhere"))
  local status, output = command.run("render", path, "-o", video)
  command.expect(output, "needs ffmpeg")
  t:equal(status, 1)
  t:equal(folder:read "old.mp4", "precious")
  t:equal(command.list(folder.path), { "late.lua", "none.lua", "old.mp4", "scene.lua" })
end)

scenario("with no display, view says what to run instead", function(t)
  pictures.need_viewer(t)
  if command.on_windows then
    t:skip "Windows always has a display"
  end
  local folder <close> = command.folder()
  assert(system.set_variable "DISPLAY" and system.set_variable "WAYLAND_DISPLAY")
  local status, output = command.run("view", folder:write("scene.lua", SCENE))
  command.expect(output, "no display")
  command.expect(output, "retake render")
  t:equal(status, 1)
end)

scenario("test --pictures draws the failing tick, and nothing else loads the viewer", function(t)
  pictures.need_viewer(t)
  local folder <close> = command.folder()
  folder:write("scene.lua", SCENE)
  local path = folder:write("ball_scenario.lua", [[
    local scenario = require "retake.scenario"
    scenario("stays/near", function(t)
      local ball = t:load "scene.lua":find "ball"
      t:always(function() return ball.position.x < 2.99 end)
      t:run(3)
    end)
    scenario("runs bare", function(t)
      require("retake").viewer.bind { dash = "e" }
      t:equal(package.loaded["retake.viewer_core"], nil)
    end)]])
  local _, output = command.run("test", path, "--pictures", folder.path .. "/new/pictures")
  local png = folder.path .. "/new/pictures/ball_scenario-1-stays-near.png"
  command.expect(output, "picture: " .. png)
  command.expect(output, "1 passed, 1 failed")
  t:near(pictures.load(png, 960):find(1), { 480 + 3 * 60, 270 }, 0.5)
end)
