-- The stock rigs in seeded levels. RETAKE_SEEDS=50 plays more of them, and for longer.
local random_level = require "tests.support.random_level"
local scenario = require "retake.scenario"

local SEEDS = tonumber(os.getenv "RETAKE_SEEDS")
local SECONDS = SEEDS and SEEDS > 2 and 60 or 20

local casts = {
  { "third_person" }, { "over_the_shoulder" }, { "lock_on" },
  { "third_person", "lock_on", "over_the_shoulder" },
}
local rates = { 30, 60, 30, 144, 30 }

for seed = 1, SEEDS or 2 do
  for i, names in ipairs(casts) do
    local as_mesh, fps = seed % 2 == 0, rates[(seed + i) % #rates + 1]
    local title = ("%s never loses the hero in level %d, of %s, at %d fps"):format(
      table.concat(names, " and "), seed, as_mesh and "a mesh" or "boxes", fps)
    scenario(title, function(t)
      local score, hero = random_level.trial(seed, as_mesh, names, SECONDS, fps, function(brain)
        t:use(brain.world)
        t:always(t:smooth(brain))
      end)
      t:equal(hero.data.furthest > 15, true, "the hero got stuck")
      t:equal(score.inside, 0, "inside a solid")
      t:near(score.off_screen, 0, 0.005, "off screen")
      t:near(score.hidden, 0, 0.02, "hidden")
      t:near(score.step, 0, 0.5, "largest step")
    end)
  end
end

scenario("among solids, t:smooth's defaults still fail a jump of 0.3 m", function(t)
  local world = t:world()
  local brain, hero = world:brain {}, world:spawn {}
  world:spawn { shape = { box = { 20, 1, 20 } }, position = { 0, -0.5, 0 }, solid = true }
  local camera = require("retake.rigs").third_person(hero)
  t:always(t:smooth(brain))
  t:run(0.2)
  camera.body.damping = 0
  camera.body.offset = camera.body.offset + { 0.3, 0, 0 }
  t:raises(function() t:run(0.1) end, "expected smooth motion")
end)
