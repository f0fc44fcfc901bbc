-- What a frame and a reload cost: retake run tests/bench/viewer_bench.lua
local Session = require "retake.viewer.session"
local Tuning = require "retake.viewer.tuning"
local native = require "retake.viewer.native"
local picture = require "retake.viewer.picture"
local script = require "retake.script"

local TAKE_SECONDS = 30

local function best_of(runs, body)
  local best = math.huge
  for _ = 1, runs do
    local started = os.clock()
    body()
    best = math.min(best, os.clock() - started)
  end
  return best
end

local example = arg[0]:gsub("tests/bench/viewer_bench.lua$", "examples/third_person.lua")

local session = Session.new(script.run(example), Tuning.new())
local world = session.world
for tick = 1, TAKE_SECONDS * world.tick_rate do
  world.input:set("move", { math.sin(tick / 70), 0, math.cos(tick / 110) })
  world.input:set("jump", tick % 150 < 5)
  session:step()
end
local reload = best_of(3, function()
  Session.new(script.run(example), Tuning.new(), session.recorder:take()):seek(world.tick // 2)
end)
print(("reload of a %d s take: %.0f ms, %.0f times real time"):format(
  TAKE_SECONDS, 1000 * reload, TAKE_SECONDS / reload))

local canvas = native.open()
for _, hurry in ipairs { false, true } do
  local frame = best_of(10, function()
    canvas:begin(1280, 720, 0, hurry)
    picture.draw(picture.stage(canvas, world), { x = 0, y = 0, width = 1280, height = 720 }, {})
    canvas:pixels()
  end)
  print(("frame of 1280x720, %s: %.0f ms of processor time"):format(
    hurry and "as while playing" or "as in a file", 1000 * frame))
end
