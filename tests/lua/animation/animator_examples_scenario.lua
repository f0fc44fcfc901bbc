local command = require "tests.support.command"
local scenario = require "retake.scenario"

-- The examples wait for a player, so this stands in for one.
local PLAYER = [[
local example, model = ...
local world = require("retake.script").run("examples/" .. example .. ".lua", { model })
for beat = 1, 16 do
  world.input:set("move", { math.sin(beat), 0, math.cos(beat) })
  world.input:set("fire", beat % 2 == 1)
  world.input:set("jump", beat == 9)
  world:run(0.2)
end
return world
]]

local function check(t, model)
  local folder <close> = command.folder()
  local player = folder:write("player.lua", PLAYER)
  for _, example in ipairs { "locomotion", "combo" } do
    local status, output =
      command.run("run", player, "--seconds", 1, "--check-rewind", "--", example,
        table.unpack { model })
    t:equal(status == 0 or output, true)
  end
end

scenario("the animator examples rewind, on the mannequin", function(t) check(t) end)

scenario("the animator examples rewind, on real models", function(t)
  local folder = (os.getenv "RETAKE_SHARED_DIR" or "") .. "/models/"
  local probe <close> = io.open(folder .. "knight.glb")
  if not probe then t:skip "the shared models are not there" end
  for _, name in ipairs { "knight.glb", "universal.glb", "fox.glb" } do check(t, folder .. name) end
end)
