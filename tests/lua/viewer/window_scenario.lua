-- A real window, on an X server of the test's own, worked by xdotool. Its title tells its state.
local command = require "tests.support.command"
local pictures = require "tests.support.pictures"
local retake = require "retake"
local scenario = require "retake.scenario"

local WIDTH, HEIGHT = 640, 400

local SCENE = [[
  local retake = require "retake"
  local world = retake.world()
  local ball = world:spawn { name = "ball", shape = { sphere = 0.5 }, color = require "paint" }
  ball:on("tick", function(dt) ball.position = ball.position + world.input:axis "move" * dt end)
  world:brain { name = "main" }
  world:vcam { name = "eye", follow = ball, body = retake.body.follow { offset = { 0, 0, 6 } } }
  return world]]

-- Starts a program, which is ended with the variable that holds it.
local function start(line)
  command.need_shell()
  local pipe = assert(io.popen("echo $$; exec timeout 55 " .. line))
  local process = pipe:read "l"
  return setmetatable({ pipe = pipe }, {
    __close = function()
      if io.type(pipe) == "file" then
        command.shell("kill " .. process)
        pipe:close()
      end
    end,
  })
end

scenario("the window plays, scrubs, reloads, outlives a broken save, tunes and saves", function(t)
  pictures.need_viewer(t)
  local folder <close> = command.folder()
  local path = folder:write("scene.lua", SCENE)
  folder:write("paint.lua", "return { 1, 0, 0 }")
  local server <close> = start(("Xvfb -displayfd 1 -nolisten tcp -noreset -screen 0 %dx%dx24")
    :format(WIDTH, HEIGHT))
  local display = ":" .. assert(server.pipe:read "l", "Xvfb did not start")
  local on_display = "env -u WAYLAND_DISPLAY SDL_VIDEODRIVER=x11 DISPLAY=" .. display .. " "
  local viewer <close> = start(("%s%s view %s --size %dx%d 2>&1")
    :format(on_display, command.quote(command.path), command.quote(path), WIDTH, HEIGHT))

  local function xdotool(words)
    return (select(2, command.shell(on_display .. "xdotool " .. words)))
  end
  local function wait_for(pattern, least_tick)
    local title
    for _ = 1, 400 do
      title = xdotool "search --name Retake getwindowname sleep 0.03"
      local tick = tonumber(title:match "tick (%d+)")
      if title:find(pattern) and tick >= (least_tick or 0) then
        return tick
      end
    end
    error(("the title never matched '%s': %s"):format(pattern, title), 2)
  end
  local function screen()
    local pipe <close> = assert(io.popen(("ffmpeg -v error -f x11grab -draw_mouse 0 -probesize 32 "
      .. "-i %s -frames:v 1 -f rawvideo -pix_fmt rgb24 -"):format(display)))
    return pictures.from_pixels(pipe:read "a", WIDTH)
  end
  -- The ball is in the middle of the picture, above a timeline that is 104 high.
  local function strongest_channel()
    local red, green = screen():at(WIDTH / 2, (HEIGHT - 104) / 2)
    return red > green + 60 and "red" or green > red + 60 and "green"
  end

  wait_for("playing", 1)
  xdotool "search --name Retake windowfocus mousemove 300 100 keydown d"
  wait_for("playing", wait_for "playing" + 60)
  xdotool "keyup d key p"
  local last = wait_for "paused"
  xdotool "key comma comma period"
  wait_for(("paused at tick %d,"):format(last - 1))

  -- From x = 112 to 628 the timeline spans a multiple of ten seconds; 43 pixels are a twelfth.
  local scrubbed = 50 * (last // 600 + 1)
  local paused_there = ("paused at tick %d, version "):format(scrubbed)
  xdotool "mousemove 120 380 mousedown 1 mousemove 155 380 mouseup 1"
  wait_for(paused_there .. "1")
  t:equal(strongest_channel(), "red")

  folder:write("paint.lua", "return { 0, 1, 0 }")
  wait_for(paused_there .. "2 ")
  t:equal(strongest_channel(), "green")

  folder:write("scene.lua", SCENE:gsub("sphere", "shpere"))
  wait_for(paused_there .. "2, error")
  t:equal(strongest_channel(), "green")
  t:near({ screen():at(WIDTH - 24, 50) }, { 0x5A, 0x12, 0x18 }, 20, "the error's banner")
  folder:write("scene.lua", SCENE)
  wait_for(paused_there .. "3 ")

  -- The first row of the panel is the priority, at 0.01 a pixel.
  xdotool "key v g k t sleep 0.2 key period"
  wait_for("paused", scrubbed + 1)
  xdotool "mousemove 470 64 mousedown 1 mousemove 620 64 mouseup 1 key ctrl+c ctrl+s ctrl+w p"
  wait_for "playing"
  xdotool "key ctrl+q"
  local output = viewer.pipe:read "a"
  t:equal(select(3, viewer.pipe:close()), 0, output)
  command.expect(output, "scene.lua:3: entity 'ball': shape")
  command.expect(output, "priority = 1.5,")
  t:equal(folder:read "scene.lua", (SCENE:gsub("6 } } }", "6 } }, priority = 1.5 }")))

  local take = retake.load_take(folder.path .. "/scene.take")
  t:equal(take.last_tick, last)
  local world = t:load(path)
  take:replay(world)
  t:equal(world:find "ball".position.x > 0.1, true)
  t:matches_take(folder.path .. "/scene.take")
end)
