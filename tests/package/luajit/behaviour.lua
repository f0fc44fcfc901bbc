-- Uses the binding as a game would. usage: luajit behaviour.lua LIBRARIES MODEL
local ffi = require "ffi"
local binding = require "retake_ffi"
local new_game = require "game" -- It is the LÖVE example's.

local rtk = binding.load(arg[1])
local game = new_game(rtk, arg[2], "take", false)
local world = game.world

local function near(actual, expected)
  assert(math.abs(actual - expected) < 1e-4, ("expected %g, got %g"):format(expected, actual))
end

local function fails(pattern, call, ...)
  local succeeded, message = pcall(call, ...)
  assert(not succeeded and message:find(pattern), message or "no error")
end

local function look()
  local hash, place = ffi.new "uint64_t[1]", ffi.new "rtk_transform"
  local pose = ffi.new "const rtk_pose *[1]"
  rtk.check(rtk.world_hash(world, nil, hash), world)
  rtk.check(rtk.entity_transform(world, game.hero, place), world)
  rtk.check(rtk.entity_pose(world, game.hero, pose), world)
  return { hash = hash[0], pose = rtk.pose_hash(pose[0]), z = place.position.z }
end

print "A scene rewinds and plays again with the same bits."
rtk.check(rtk.world_run(world, 1), world)
rtk.check(rtk.recorder_mark(world, game.recorder, "one second"), world)
local marked = look()
rtk.check(rtk.world_run(world, 1.5), world)
local played = look()
near(marked.z, 1.4 * 1)
near(played.z, 1.4 * 2.5)
assert(marked.hash ~= played.hash and marked.pose ~= played.pose)
for _, point in ipairs { rtk.at_marker "one second", rtk.at_tick(60), rtk.ago(1.5) } do
  rtk.check(rtk.recorder_seek(world, game.recorder, point), world)
  assert(look().hash == marked.hash and look().pose == marked.pose)
  rtk.check(rtk.world_run(world, 1.5), world)
  assert(look().hash == played.hash and look().pose == played.pose)
end

print "Values go in and come back."
local value = ffi.new "rtk_value"
local function stored(name, made)
  collectgarbage()
  rtk.check(rtk.entity_declare(world, game.hero, name, made), world)
  rtk.check(rtk.get(world, game.hero.id, name, value), world)
  return value
end
assert(stored("a", rtk.bool_value(true)).boolean == true)
assert(stored("b", rtk.integer_value(2 ^ 40)).integer == 2 ^ 40)
assert(stored("c", rtk.vec3_value { 1, 2, 3 }).vec3.z == 3)
assert(stored("d", rtk.color_value { 0, 0.5, 1, 1 }).color.g == 0.5)
assert(ffi.string(stored("e", rtk.text_value(("ab"):rep(40))).text) == ("ab"):rep(40))
assert(stored("f", rtk.object_value(game.hero.id)).object == game.hero.id)
local no_id = ffi.new "rtk_id"
for _, empty in ipairs { rtk.nil_value(), rtk.text_value(nil), rtk.object_value(no_id) } do
  assert(empty.type == rtk.TYPE_NIL)
end

print "A handler that runs seldom does not abort a loop that has become hot."
local calls = 0
local count = rtk.handler(function()
  calls = calls + 1
end)
rtk.check(rtk.event_declare(world, game.hero.id, "quiet"), world)
rtk.check(rtk.event_declare(world, game.hero.id, "heard"), world)
rtk.check(rtk.on(world, game.hero.id, "heard", count, nil, nil), world)
local events, emit, id = {}, rtk.event_emit, game.hero.id
for i = 1, 2000 do
  events[i] = i % 1000 == 0 and "heard" or "quiet"
end
for i = 1, #events do
  emit(world, id, events[i], nil, 0)
end
assert(calls == 2)

print "Errors name their cause."
rtk.check(rtk.after(world, game.hero.id, 0.1, rtk.handler(function()
  error "the bridge is out"
end), nil, nil), world)
fails("the bridge is out", rtk.check, rtk.world_run(world, 1), world)
local refused = rtk.get(world, game.hero.id, "nothing", value)
fails("give check its world", rtk.check, refused)
fails("give check its world", rtk.check, refused, ffi.new "rtk_world *")
fails("nowhere%.glb", new_game, rtk, "nowhere.glb", "take", false)
fails("no rtk_world_walk", function()
  return rtk.world_walk
end)
fails("cannot load Retake's library.*nowhere", binding.load, "nowhere")

print "Every name that the libraries export is bound."
local bound = 0
for name in io.read "*a":gmatch " rtk_([%w_]+)" do
  assert(rtk[name] ~= nil)
  bound = bound + 1
end
assert(bound > 100)
