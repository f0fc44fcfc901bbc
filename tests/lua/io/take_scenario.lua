local command = require "tests.support.command"
local retake = require "retake"
local scenario = require "retake.scenario"

local SCENE = [[
  local retake = require "retake"
  local speed = tonumber((...)) or 2
  local world = retake.world()
  local hero = world:spawn { name = "hero", properties = { heat = 0 } }
  world:brain { name = "main" }
  world:vcam { name = "chase", follow = hero, body = retake.body.follow { damping = 1 } }
  hero:on("tick", function(dt)
    hero.position = hero.position + world.input:axis "move" * speed * dt
    hero.heat = hero.heat + world.input:delta "heat"
    if world.input:pressed "fire" then
      local spark = world:spawn { name = "spark" }
      spark:after(0.25, function() spark:destroy() end)
    end
  end)
  return world]]

local function scene(t, speed)
  return t:use(load(SCENE)(speed))
end

-- Still for 0.5 s, then 2 m along +x in a second, then still.
local function record(t)
  local world = scene(t)
  local recorder = world:recorder {}
  t:input { { 0.5, move = { 1, 0, 0 } }, { 1, fire = true }, { 1.5, move = { 0, 0, 0 } } }
  t:run(1, { fps = 144 })
  recorder:mark "shot"
  world.input:add("heat", 3)
  t:run(1, { fps = 20 })
  return recorder:take(), world
end

scenario("a saved take holds what happened, and its input makes it happen again", function(t)
  local folder <close> = command.folder()
  local made, world = record(t)
  made:save(folder.path .. "/run.take")
  local take = retake.load_take(folder.path .. "/run.take")
  t:equal({ take.first_tick, take.last_tick, take.frame_count }, { 0, 120, 144 + 20 })
  t:equal(take.markers, { { name = "shot", tick = 60 } })
  t:near(take:value("hero", "position", 60), { 1, 0, 0 }, 1e-5)
  t:equal(take:value("hero", "property.heat", 120), 3)
  t:equal(take:value("main", "active", 120), "chase")
  t:equal({ take:value("spark", "alive", 75), take:value("spark", "alive", 76) }, { true, false })

  local again = scene(t)
  take:replay(again)
  t:equal(again:hash(), world:hash())
  t:raises(function() take:replay(retake.world { tick_rate = 30 }) end, "made at 60 ticks")
end)

scenario("two takes differ first where the runs did", function(t)
  local take = record(t)
  local faster = scene(t, 2.6)
  local recorder = faster:recorder {}
  take:replay(faster)
  -- The gap grows by 0.01 m a tick from tick 31.
  local found = take:difference(recorder:take(), { distance = 0.055 })
  t:equal({ found.tick, found.name, found.field }, { 36, "hero", "position" })
  t:equal(take:difference(take), nil)
end)

scenario("a take as a sequence moves a ghost", function(t)
  local take = record(t)
  local world = t:world()
  local ghost, spark = world:spawn {}, world:spawn { name = "spark" }
  local sequencer = world:sequencer { sequence = take:sequence(), bindings = { hero = ghost } }
  sequencer:play()
  for _, step in ipairs { { 30, 0, false }, { 45, 1.5, true }, { 30, 2, false } } do
    world:step(step[1])
    t:near(ghost.position, { step[2], 0, 0 }, 1e-5)
    t:equal(spark.visible, step[3])
  end
  t:raises(function() take:sequence { only = { "heor" } } end, "did you mean 'hero'")
end)

scenario("a cut, damaged or newer file is refused by name", function(t)
  local folder <close> = command.folder()
  record(t):save(folder.path .. "/good.take")
  local good = folder:read "good.take"
  local function refuse(bytes, text)
    local file = assert(io.open(folder.path .. "/bad.take", "wb"))
    file:write(bytes):close()
    local failure = t:raises(function() retake.load_take(folder.path .. "/bad.take") end, text)
    command.expect(failure, "bad.take: ")
  end
  for size = 0, #good - 1, 37 do
    refuse(good:sub(1, size), "cut short")
    refuse(good:sub(1, size) .. string.char(good:byte(size + 1) ~ 4) .. good:sub(size + 2))
  end
  refuse(good:sub(1, 8) .. ("<I4"):pack(2) .. good:sub(13), "version 2, newer")
  refuse("return 1", "not a take")
end)

scenario("a version 1 take always opens, whole", function(t)
  local take = retake.load_take "version_1.take"
  t:equal({ take.version, take.tick_rate, take.last_tick, take.frame_count }, { 1, 60, 120, 164 })
  t:equal(take.markers, { { name = "shot", tick = 60 } })
  t:equal(take.actions, { "move", "fire", "heat" })
  t:near(take:value("hero", "position", 120), { 2, 0, 0 }, 1e-5)
  scene(t)
  t:matches_take "version_1.take"
end)

scenario("run records a take, replays one, and inspect describes it", function(t)
  local folder <close> = command.folder()
  local path = folder:write("scene.lua", SCENE)
  local first, second = folder.path .. "/a", folder.path .. "/b"
  record(t):save(first)
  t:equal({ command.run("run", path, "--input", first, "--record", second) }, { 0, "" })
  local copy = retake.load_take(second)
  t:equal({ copy.last_tick, copy:difference(retake.load_take(first)) }, { 120 })
  command.run("run", path, "--input", first, "--seconds", 3, "--record", second)
  t:equal(retake.load_take(second).last_tick, 180)
  local status, output = command.run("inspect", first)
  for _, text in ipairs { "164 frames", "shot", "hero", "move" } do
    command.expect(output, text)
  end
  t:equal(status, 0)
end)

scenario("matches_take saves with --update, then catches a change", function(t)
  local folder <close> = command.folder()
  folder:write("scene.lua", SCENE)
  local function check(speed, ...)
    return command.run("test", folder:write("a_scenario.lua", ([[
      require "retake.scenario"("walks", function(t)
        t:load("scene.lua", "%s")
        t:input { { 0.5, move = { 1, 0, 0 } } }
        t:run(1)
        t:matches_take("walk.take", { tolerance = 0.001 })
      end)]]):format(speed)), ...)
  end
  command.expect(select(2, check(2)), "`retake test --update` saves it")
  t:equal(check(2, "--update"), 0)
  t:equal(check(2.0001), 0)
  command.expect(select(2, check(3)), "first differs at tick 31: entity 'hero': position: expected")
end)
