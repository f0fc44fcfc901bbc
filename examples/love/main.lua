-- Retake in LÖVE 11, through LuaJIT's FFI. The arrow keys steer, and holding R rewinds.
--
--     love examples/love MODEL CLIP [PICTURE.png]
--
-- Given a picture, it plays 3 seconds, goes back 0.7, saves that frame and ends. Put retake_ffi.lua
-- beside this file or on LUA_PATH. RETAKE_LIBRARIES is the libraries' folder, if they need one.
local rtk = require("retake_ffi").load(os.getenv "RETAKE_LIBRARIES")
local new_game = require "game"
local new_renderer = require "renderer"

local game, draw, picture

---@param arguments string[]
function love.load(arguments)
  assert(arguments[2], "usage: love examples/love MODEL CLIP [PICTURE.png]")
  picture = arguments[3]
  game = new_game(rtk, arguments[1], arguments[2], not picture)
  draw = new_renderer(rtk, game)
  if picture then
    rtk.check(rtk.input_set(game.world, "turn", rtk.number_value(0.25)), game.world)
    rtk.check(rtk.world_run(game.world, 3), game.world)
    rtk.check(rtk.recorder_seek(game.world, game.recorder, rtk.ago(0.7)), game.world)
    love.graphics.captureScreenshot(function(image)
      local file = assert(io.open(picture, "wb"))
      assert(file:write(image:encode("png"):getString()))
      assert(file:close())
      love.event.quit()
    end)
  end
end

---@param key string
function love.keypressed(key)
  if key == "r" then
    rtk.check(rtk.recorder_rewind(game.world, game.recorder, nil), game.world)
  end
end

---@param key string
function love.keyreleased(key)
  if key == "r" then
    rtk.check(rtk.recorder_resume(game.world, game.recorder), game.world)
  end
end

---@param dt number
function love.update(dt)
  if not picture then
    local left, right = love.keyboard.isDown "left", love.keyboard.isDown "right"
    local turn = rtk.number_value((left and 1 or 0) - (right and 1 or 0))
    rtk.check(rtk.input_set(game.world, "turn", turn), game.world)
    rtk.check(rtk.world_update(game.world, dt), game.world)
  end
end

function love.draw()
  draw()
end
