-- What Ctrl+C copies is pasted over the call that made the vcam, and must film the same.
local command = require "tests.support.command"
local open = require "tests.support.viewer"
local retake = require "retake"
local scenario = require "retake.scenario"

local function scene(camera)
  return ([[
local retake = require "retake"
local world = retake.world()
world:brain { name = "main" }
local figure = retake.model { nodes = { { name = "head", position = { 0, 1.6, 0 } } } }
local ann = world:spawn { name = "ann", model = figure }
local bob = world:spawn { name = "bob", model = figure, position = { 2, 0, -6 } }
local crate, twin = world:spawn { position = { 5, 1, 1 } }, world:spawn { name = "ann" }
ann:socket "head"
local lift = 3
ann:on("tick", function(dt) ann:move { 2 * dt, 0, dt } end)
%s
return world]]):format(camera)
end

local cameras = {
  socket = [[world:vcam { position = { 0, 2, 4 }, look_at = bob:socket "head",
    aim = retake.aim.look_at() }]],
  unnamed_targets = "world:vcam { follow = twin, look_at = crate, aim = retake.aim.look_at() }",
  straight_down = "world:vcam { position = { 0, 9, 0 }, rotation = { yaw = 30, pitch = -90 } }",
  rail = "retake.rigs.rail(ann, { { -9, 2, 4 }, { 0, 3, 5, roll = 10 }, { 9, 2, 4 } })",
  two_fighters = "retake.rigs.two_fighters(ann, bob)",
  lock_on = "retake.rigs.lock_on(ann, bob)",
  third_person = "retake.rigs.third_person(ann)",
  top_down = "retake.rigs.top_down(ann)",
  orbit = "retake.rigs.orbit(ann)",
  over_the_shoulder_shot = 'retake.shots.over_the_shoulder(ann, bob, { angle = "high" })',
  assets = [[world:vcam { follow = ann, body = retake.body.follow { offset = { 0, 0, 5 } },
    noise = retake.noise.perlin { profile = { { frequency = 3, position = 0.5 } } },
    extensions = {
      retake.extension.confine { polygon = { { -1, -1 }, { 0.5, -1 }, { 0, 2 } } },
    } }]],
  stock_noise = 'world:vcam {}:add(retake.noise.perlin { profile = "shake" })',
  custom = [[world:vcam { extensions = { retake.extension.custom { data = { time = 2 },
    after_aim = function(state, dt, data) -- It rises.
      data.time = data.time + dt
      state.position = retake.vec3(data.time, lift, 0)
    end } } }]],
  method = [[local moves = {}
    function moves:rise(dt) self.position = retake.vec3(60 * dt, 4, 0) end
    world:vcam { body = retake.body.custom { update = moves.rise } }]],
  manager = [[world:shot_list { name = "list",
    { world:vcam { position = { 1, 2, 3 } }, hold = 0.2 },
    { world:vcam { position = { 9, 2, 3 } }, hold = 1, blend = 0.6 } }]],
}

for name, camera in retake.pairs(cameras) do
  scenario("a copy films as its original does: " .. name, function(t)
    local viewer <close> = open(t, scene(camera), 30)
    viewer.app.editor.chosen = name == "manager" and "list" or nil
    viewer:key "ctrl+c"
    t:equal(viewer.app.card, nil)
    local pasted = assert(load(scene(viewer.app.canvas.clipboard)))()
    pasted:step(30)
    local original, copy = viewer:find "main".output, pasted:find "main".output
    t:near(copy.position, original.position, 1e-4, viewer.app.canvas.clipboard)
    t:near(copy.rotation, original.rotation, 1e-3, viewer.app.canvas.clipboard)
    t:near(copy.fov, original.fov, 1e-4)
  end)
end

scenario("a vcam that cannot be written out is not copied, and its changes are", function(t)
  local viewer <close> = open(t, scene [[
    world:vcam { name = "odd", body = retake.body.custom { update = load "return" } }]])
  viewer:tune("odd", { "priority" }, 3)
  viewer:key "ctrl+c"
  command.expect(viewer.app.card, "'odd' cannot be copied whole: the text of the function")
  t:equal(viewer.app.canvas.clipboard, "-- vcam 'odd': priority\nworld:find \"odd\".priority = 3\n")
end)

scenario("a function is not copied away from the locals that it uses", function(t)
  local viewer <close> = open(t, scene [[
    local function hover(lift)
      return function(state) state.position = retake.vec3(0, lift, 0) end
    end
    world:vcam { body = retake.body.custom { update = hover(7) } }]])
  viewer:key "ctrl+c"
  command.expect(viewer.app.card or "", "the function at scene.lua:12 uses the local `lift`")
end)
