-- `retake test examples/arena --check-rewind` also replays each of these from many ticks.
local retake = require "retake"
local scenario = require "retake.scenario"

---@param t retake.Scenario
---@param model? string
local function start(t, model)
  local world = model and t:load("main.lua", model) or t:load "main.lua"
  return world, world:find "hero"
end

--- Every amount of damage that is aimed at an entity from now on, in a list that rewinds.
---@param entity retake.Entity
---@return number[]
local function blows_on(entity)
  entity.data.blows = {}
  entity:on("damaged", function(amount) table.insert(entity.data.blows, amount) end)
  return entity.data.blows
end

--- The hero's health, as the first bar on the screen shows it.
---@param world retake.World
---@return number
local function health_bar(world)
  for _, drawing in ipairs(world:drawings()) do
    if drawing.type == "bar" then
      return drawing.value
    end
  end
  error "no bar is drawn"
end

---@param world retake.World
---@param names string[]
local function strike_down(world, names)
  for _, name in ipairs(names) do
    world:find(name):emit("damaged", 1000)
  end
end

---@param name string
---@param path? fun(t: retake.Scenario): string
local function moves(name, path)
  scenario(name .. ": three presses land three blows, each harder than the last", function(t)
    local world, hero = start(t, path and path(t))
    strike_down(world, { "guard 1", "guard 3" })
    local guard = world:find "guard 2"
    local blows = blows_on(guard)
    hero:warp { 0, 0, 1.8 }
    guard:emit("damaged", 0)
    t:input { { 0, fire = true }, { 0.1, fire = false }, { 0.3, fire = true },
      { 0.4, fire = false },
      { 0.7, fire = true } }
    t:run(1.6)
    t:equal(blows, { 0, 10, 15, 30 })
    t:equal(guard.animator:state().name, "fall")
  end)

  scenario(name .. ": a roll travels by its root motion, and blows pass it by", function(t)
    local world, hero = start(t, path and path(t))
    t:press "jump"
    t:run(0.3)
    hero:emit("damaged", 40)
    t:run(0.6)
    t:near(hero.position, { 0, 0, -5 + 3.2 }, 0.15)
    t:equal(health_bar(world), 1)
  end)
end

moves "mannequin"
moves("knight", function(t)
  local path = (os.getenv "RETAKE_SHARED_DIR" or "../shared") .. "/models/knight.glb"
  local file <close> = io.open(path)
  return file and path or t:skip("there is no " .. path)
end)

scenario("a roll cannot cut an attack short until its cancel window", function(t)
  local _, hero = start(t)
  t:input { { 0, fire = true }, { 0.15, jump = true } }
  t:run(0.38)
  t:equal(hero.animator:has_tag "attacking", true)
  t:run(0.06)
  t:equal(hero.animator:has_tag "rolling", true)
end)

scenario("the guards hurt a hero who stands still, and holding rewind undoes it", function(t)
  local world = start(t)
  t:eventually(function() return health_bar(world) < 1 end, 8)
  local tick, health = world.tick, health_bar(world)
  world.input:set("rewind", true)
  t:run(0.5)
  t:equal(health_bar(world), 1)
  world.input:set("rewind", false)
  t:eventually(function() return health_bar(world) < 1 end, 2)
  t:equal({ world.tick, health_bar(world) }, { tick, health })
end)

scenario("the camera keeps the hero in view, free or locked on", function(t)
  local world = start(t)
  local brain = world:find "main"
  t:audit(brain, { max_off_screen = 0.005, max_hidden = 0.02, max_step = 0.5,
    layers = { "default" } })
  t:input { { 0, move = { 1, 0, 0.3 } }, { 1.5, lock = true }, { 3, move = { -1, 0, -0.5 } } }
  t:run(4)
  t:equal(brain.live.name, "lock_on")
end)

scenario("the captain's cutscene waits for an answer", function(t)
  local world = start(t)
  strike_down(world, { "guard 1", "guard 2", "guard 3" })
  t:run(6.5)
  local cutscene = world:find "cutscene"
  t:equal({ cutscene.waiting, world:subtitles()[1].speaker }, { true, "Captain" })
  t:near(cutscene.time, 3.4, 1e-8)
  t:press "fire"
  t:run(2.7)
  t:equal(cutscene.status, "stopped")
  t:near(world:find "captain".position, retake.vec3(0, 0, 5), 0.2)
end)
