-- Judging a rig in the viewer: the audit's findings, the last rig beside this one, and the plot.
local Labels = require "retake.viewer.labels"
local findings = require "retake.viewer.findings"
local open = require "tests.support.viewer"
local scenario = require "retake.scenario"
local ui = require "retake.viewer.ui"

-- The camera slides along X at 3 m/s, so 0.05 m a tick. It is in the wall from x = 1.01 to 2.01,
-- and jumps 3 m further on tick 60.
local SCENE = [[
local retake = require "retake"
local world = retake.world()
world:spawn { position = { 1.51, 0, 0 }, shape = { box = { 1, 1, 1 } }, solid = true }
local cart = world:spawn { name = "cart" }
world:brain { name = "main" }
local eye = world:vcam { name = "eye", lens = { fov = 50 } }
cart:on("tick", function()
  cart.data.ticks = (cart.data.ticks or 0) + 1
  eye.position = retake.vec3(0.05 * cart.data.ticks + (cart.data.ticks >= 60 and 3 or 0), 0, 0)
  cart.position = retake.vec3(0, 0, eye.lens.fov)
end)
return world]]

local function spans(viewer)
  local found = {}
  for index, finding in ipairs(findings.list(viewer.app.session)) do
    found[index] = { finding.kind, finding.first, finding.last }
  end
  return found
end

scenario("findings lie on their ticks, after a reload too", function(t)
  local viewer <close> = open(t, SCENE, 90)
  local expected = { { "inside", 21, 40 }, { "pop", 60, 60 } }
  t:equal(spans(viewer), expected)
  viewer:key "f5"
  t:equal(spans(viewer), expected)
  assert(viewer:sees "2 findings")
end)

scenario("N goes from finding to finding and round, on a Russian layout too", function(t)
  local viewer <close> = open(t, SCENE, 90)
  local ticks = {}
  for index, key in ipairs { "n", "т", "shift+n", "shift+n" } do
    viewer:key(key, "n")
    ticks[index] = viewer.app.session.world.tick
  end
  t:equal(ticks, { 21, 60, 21, 60 })
  assert(viewer:sees "Pop (eye): it jumps 3.05 m", viewer:screen())
end)

scenario("playing on from the past drops later findings, and invents none at the seam", function(t)
  local viewer <close> = open(t, SCENE, 90)
  viewer.app:seek(30)
  for _ = 1, 20 do
    viewer.app.session:step()
  end
  t:equal(spans(viewer), { { "inside", 21, 40 } })
end)

scenario("the plot's scale is round, and a pop does not flatten it", function(t)
  local viewer <close> = open(t, SCENE, 90)
  local top, middle, bottom = viewer:sees "4", viewer:sees "2", viewer:sees "0"
  assert(top and middle and viewer:sees "3.0 m/s", viewer:screen())
  t:near(middle.y, (top.y + bottom.y) / 2, 1)
end)

scenario("the last rig plays beside this one, in its own world", function(t)
  local viewer <close> = open(t, SCENE, 30)
  viewer:key "y"
  t:equal(#viewer.app.canvas.shots, 1, "there is no earlier rig yet")
  viewer:tune("eye", { "lens", "fov" }, 20)
  viewer.app:seek(10)
  viewer.window:draw()
  local before, now = table.unpack(viewer.app.canvas.shots)
  t:equal({ before.camera.fov, now.camera.fov }, { 50, 20 })
  t:equal({ before.world:find "cart".position.z, now.world:find "cart".position.z }, { 50, 20 })
  t:near(before.camera.position.x, 0.5, 1e-6)
  assert(before.area.x + before.area.width <= now.area.x)

  viewer.app.session:step()
  viewer.window:draw()
  t:equal(#viewer.app.canvas.shots, 1, "the last rig never had this input")
end)

scenario("a whole drag is compared with the rig before it", function(t)
  local viewer <close> = open(t, SCENE, 10)
  viewer:key "y"
  for fov = 40, 20, -10 do
    viewer.app.editor:tune("eye", { { path = { "lens", "fov" }, value = fov } })
    viewer.app:reload { ghost = viewer.app.editor.ghost }
  end
  viewer.app.editor:finish()
  viewer.window:draw()
  local before, now = table.unpack(viewer.app.canvas.shots)
  t:equal({ before.camera.fov, now.camera.fov }, { 50, 20 })
end)

scenario("a pause before the first frame shows the first shot", function(t)
  local viewer <close> = open(t, SCENE, 0)
  viewer.app.mode = "playing"
  viewer:key "p"
  assert(viewer:sees "main: eye", viewer:screen())
end)

scenario("labels of one point keep apart and inside the picture, first come first", function(t)
  local boxes, names = {}, {}
  local canvas = {
    line = function() end,
    rect = function(_, ...) table.insert(boxes, ui.rect(...)) end,
    text = function(_, text, _, _, _, color)
      names[#names + 1] = color ~= 0 and text or nil
      return 60
    end,
  }
  local labels = Labels.new(canvas, ui.rect(0, 0, 400, 300))
  for index = 1, 20 do
    labels:beside("camera " .. index, 390, 150, ui.text)
  end
  t:equal({ #boxes, names[1], names[8] }, { 8, "camera 1", "camera 8" })
  for index, box in ipairs(boxes) do
    assert(box.x + box.width <= 400)
    for other = 1, index - 1 do
      assert(math.abs(box.y - boxes[other].y) >= box.height)
    end
  end
end)
