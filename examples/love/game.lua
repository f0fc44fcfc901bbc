-- The world: a hero who walks, a camera that follows him, and their history. It knows no LÖVE.
local ffi = require "ffi"

---@class love_example.Game
---@field world any
---@field model any
---@field hero any
---@field brain any
---@field recorder any

---@param rtk table<string, any>
---@param game love_example.Game
---@param clip string
local function add_hero(rtk, game, clip)
  local world, hero = game.world, game.hero
  local entity = rtk.entity_default()
  entity.model = game.model
  rtk.check(rtk.entity_create(world, entity, hero), world)

  -- A Lua variable would not rewind, so the heading is a property of the hero.
  rtk.check(rtk.entity_declare(world, hero, "heading", rtk.number_value(0)), world)
  local heading, place = ffi.new "rtk_value", ffi.new "rtk_transform"
  local walk = rtk.handler(function(_, tick)
    local dt = tick.arguments[0].number
    rtk.check(rtk.get(world, hero.id, "heading", heading), world)
    rtk.check(rtk.entity_transform(world, hero, place), world)
    heading.number = heading.number + 2 * dt * rtk.input_read(world, "turn").value
    local ahead = ffi.new("rtk_vec3", rtk.sin(heading.number), 0, rtk.cos(heading.number))
    place.position.x = place.position.x + 1.4 * dt * ahead.x
    place.position.z = place.position.z + 1.4 * dt * ahead.z
    rtk.check(rtk.set(world, hero.id, "heading", heading), world)
    rtk.check(rtk.entity_face(world, hero, ahead), world)
    rtk.check(rtk.entity_set_position(world, hero, place.position), world)
  end)
  rtk.check(rtk.on(world, hero.id, "tick", walk, nil, nil), world)

  local def, animator, play = rtk.animator_default(), ffi.new "rtk_animator", rtk.play_default()
  def.entity, play.state = hero, clip
  rtk.check(rtk.animator_create(world, def, animator), world)
  rtk.check(rtk.animator_play(world, animator, play), world)
end

---@param rtk table<string, any>
---@param game love_example.Game
local function add_camera(rtk, game)
  local problem, parts = ffi.new "rtk_error", ffi.new "rtk_component *[2]"
  local follow = ffi.new("rtk_follow_def", { offset = { 2, 1.6, 3 }, damping = { 1, 1, 1 } })
  local composer = rtk.composer_default()
  composer.offset.y = 0.9
  rtk.check(rtk.component_create(nil, rtk.body_follow, follow, parts, problem), problem)
  rtk.check(rtk.component_create(nil, rtk.aim_composer, composer, parts + 1, problem), problem)

  local vcam = rtk.vcam_default()
  vcam.follow, vcam.look_at, vcam.body, vcam.aim = game.hero.id, game.hero.id, parts[0], parts[1]
  vcam.lens.fov = 40
  rtk.check(rtk.vcam_create(game.world, vcam, ffi.new "rtk_vcam"), game.world)
  rtk.release(parts[0])
  rtk.release(parts[1])

  local screen = rtk.brain_default()
  screen.aspect = 4 / 3
  rtk.check(rtk.brain_create(game.world, screen, game.brain), game.world)
end

---@param rtk table<string, any>
---@param path string The model's file.
---@param clip string
---@param interpolate boolean Whether frames fall between ticks.
---@return love_example.Game
return function(rtk, path, clip, interpolate)
  local problem = ffi.new "rtk_error"
  local model, world = ffi.new "rtk_model *[1]", ffi.new "rtk_world *[1]"
  local def = rtk.world_default()
  def.interpolate = interpolate
  rtk.check(rtk.model_load(nil, path, model, problem), problem)
  rtk.check(rtk.world_create(def, world, problem), problem)
  local game = {
    world = ffi.gc(world[0], rtk.world_destroy),
    model = ffi.gc(model[0], rtk.release),
    hero = ffi.new "rtk_entity",
    brain = ffi.new "rtk_brain",
    recorder = ffi.new "rtk_recorder",
  }
  add_hero(rtk, game, clip)
  add_camera(rtk, game)
  rtk.check(rtk.recorder_create(game.world, rtk.recorder_default(), nil, game.recorder), game.world)
  return game
end
