local pictures = require "tests.support.pictures"
local retake = require "retake"
local scenario = require "retake.scenario"

local function counting_world(draws)
  local world = retake.world { data = { score = 0 } }
  world:on("tick", function() world.data.score = world.data.score + 1 end)
  if draws then world:on("draw", function(draw) draw:text(world.data.score, { 0, 0 }) end) end
  return world, world:recorder {}
end

scenario("each frame lists what it drew, after its cameras", function(t)
  local world = t:world {}
  local brain, vcam = world:brain {}, world:vcam {}
  world:on("frame", function() vcam.position = { world.tick, 0, 0 } end)
  world:on("draw", function(draw)
    draw:line(brain.output.position, { 0, 1, 0 })
    draw:bar(1.5, { 0.25, -0.5 }, { 0.5, 0.125 }, { align = "left" })
    draw:text("one", { 0, 0 })
    draw:text("two", { 0, 0, 0 }, { size = 0.25 })
  end)
  world:step(3)
  local list = world:drawings()
  t:equal({ #list, list[1].type, list[1].space, list[1].position.x }, { 4, "line", "world", 3 })
  t:equal({ list[2].space, list[2].value, list[2].align }, { "screen", 1, "left" })
  t:equal({ list[2].position, list[2].size }, { { 0.25, -0.5, 0 }, { 0.5, 0.125, 0 } })
  t:equal({ list[3].text, list[4].text, list[4].size.y }, { "one", "two", 0.25 })
end)

scenario("the list follows a seek and a rewind, and the hash never sees it", function(t)
  local world, recorder = counting_world(true)
  local plain, plain_recorder = counting_world(false)
  t:equal(world:drawings()[1].text, "0")
  world:step(20)
  plain:step(20)
  t:equal(world:hash(), plain:hash())
  recorder:seek { tick = 12 }
  plain_recorder:seek { tick = 12 }
  t:equal({ world:drawings()[1].text, world:hash() }, { "12", plain:hash() })
  recorder:rewind {}
  world:step(5)
  t:equal(world:drawings()[1].text, "7")
end)

scenario("a draw callback that changes the world is an error", function(t)
  local world = retake.world {}
  local lamp, kept = world:spawn { name = "lamp" }, nil
  local connection = world:on("draw", function(draw) kept, lamp.visible = draw, false end)
  t:raises(function() world:step() end, "a 'draw' callback changed entity 'lamp'")
  t:raises(function() kept:text("late", { 0, 0 }) end, "only a 'draw' callback can draw")
  connection:disconnect()
  world:on("draw", function(draw) draw:text("hi", { 0, 0 }, { colour = { 1, 0, 0 } }) end)
  t:raises(function() world:step() end, "'color'")

  local counted = retake.world { data = { frames = 0 } }
  counted:on("draw", function() counted.data.frames = counted.data.frames + 1 end)
  t:raises(function() counted:drawings() end, "a 'draw' callback changed")
end)

scenario("the viewer paints drawings where they belong", function(t)
  pictures.need_viewer(t)
  local canvas, picture = require("retake.viewer_core").open(), require "retake.viewer.picture"
  local world = t:world {}
  local brain = world:brain {}
  world:vcam { position = { 0, 1, 5 } }
  world:on("draw", function(draw)
    draw:bar(0.5, { -0.25, 0.25 }, { 0.25, 0.1 }, { color = { 1, 0, 0 }, align = "left" })
    draw:bar(1, { 1, 2, 0 }, { 0.05, 0.1 }, { color = { 0, 1, 0 } })
    draw:bar(1, { 0, 1, 9 }, { 0.5, 0.5 }, { color = { 0, 1, 0 } })
  end)
  world:step()
  canvas:begin(320, 180, 0x000000FF)
  picture.draw(picture.stage(canvas, world), { x = 0, y = 0, width = 320, height = 180 }, {})
  local shot = pictures.from_pixels(canvas:pixels(), 320)
  t:equal({ shot:find(1) }, { { 80 + 20, 45 }, 40 * 18 })
  local x, y = brain:project { 1, 2, 0 }
  local middle, area = shot:find(2)
  t:near(middle, { (0.5 + x) * 320, (0.5 - y) * 180 }, 0.75)
  t:equal(area, 16 * 18)
end)
