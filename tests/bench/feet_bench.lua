-- How far feet slide, and how knees and toes jolt, without and with `foot_lock`.
--
--     retake run tests/bench/feet_bench.lua [-- PATTERN]
local footwork = require "tests.support.footwork"
local retake = require "retake"

local ROW = "%-24s %.3f  %.3f   %4.1f %4.1f   %4.1f %4.1f    %4.1f %4.1f    %.2f %.2f"

local pattern = ... or ""
local shared = (os.getenv "RETAKE_SHARED_DIR" or "../shared") .. "/models/"
local universal = retake.load_model(shared .. "universal.glb")

local function own(name, model, ...)
  local clips = {}
  for i, clip in ipairs { ... } do clips[i] = model.clips[clip] end
  return { name = name, model = model, clips = clips }
end

local function retargeted(name)
  local clips = {}
  for i, clip in ipairs { "Idle_Loop", "Walk_Loop", "Jog_Fwd_Loop" } do
    clips[i] = universal.clips[clip]:with { humanoid = true }
  end
  return { name = name, model = retake.load_model(shared .. name .. ".glb"), clips = clips }
end

local characters = {
  own("universal", universal, "Idle_Loop", "Walk_Loop", "Jog_Fwd_Loop"),
  own("knight", retake.load_model(shared .. "knight.glb"), "Idle", "Walking_A", "Running_A"),
  own("mannequin", retake.mannequin, "idle", "walk", "run"),
  retargeted "mannequiny",
  retargeted "cesium_man",
}

local drivers = {
  { name = "walk", speed = 1.2 },
  { name = "run", speed = 4 },
  { name = "instant", speed = 2.5, instant = true },
  { name = "strafe", speed = 1.2, strafes = true },
  { name = "root motion", speed = 2, root_motion = true },
}

-- It gives the worst of each figure over the five courses, but the mean of `down`.
local function worst_of(character, driver, foot_lock)
  local model, idle, walk, run = character.model, table.unpack(character.clips)
  if driver.root_motion then
    walk, run = footwork.travelling(model, walk), footwork.travelling(model, run)
  end
  local tree = footwork.tree(model, idle, walk, run)
  local worst = { slide = 0, knee = 0, pop = 0, hips = 0, down = 0 }
  for _, course in retake.pairs(footwork.courses) do
    local world = retake.world()
    local hero = world:spawn { model = model }
    local animator = world:animator {
      entity = hero, foot_lock = foot_lock, root_motion = driver.root_motion,
    }
    footwork.drive(hero, animator, course, driver)
    animator:play(tree)
    for name, value in pairs(footwork.measure(world, hero, course[1])) do
      worst[name] = name == "down" and worst.down + value / 5 or math.max(worst[name], value)
    end
  end
  return worst
end

print(("%-24s %-14s %-12s %-12s %-12s %s"):format("", "slide m/s", "knee °", "toe m/s",
  "hips m/s", "near floor"))
for _, character in ipairs(characters) do
  for _, driver in ipairs(drivers) do
    local name = character.name .. ", " .. driver.name
    local is_retargeted = character.clips[1].humanoid
    if name:find(pattern) and not (driver.root_motion and is_retargeted) then
      local free, locked = worst_of(character, driver, false), worst_of(character, driver, true)
      print(ROW:format(name, free.slide, locked.slide, free.knee, locked.knee, free.pop, locked.pop,
        free.hips, locked.hips, free.down, locked.down))
    end
  end
end
