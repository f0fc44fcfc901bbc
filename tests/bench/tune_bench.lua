-- How close `retake tune`'s search comes in 200 runs, on a rig with six bad settings.
-- usage: retake run tests/bench/tune_bench.lua -- [LONG_RUNS]
local Audit = require "retake.audit"
local retake = require "retake"
local search = require "retake.tune.search"
local vec3 = retake.vec3

local SECONDS, SEEDS, LONG_RUNS = 8, 3, tonumber(... or 1000)
-- Each has its range and its bad value.
local SETTINGS = {
  { 0, 4, 3.8 }, { 0, 4, 0.02 }, { 2, 14, 2.2 }, { 0.3, 8, 0.4 }, { 0, 0.6, 0.55 }, { 25, 90, 26 },
}

--- A hero runs among pillars and low walls, and the take's number chooses the way.
local function score(point, take)
  local values = {}
  for axis, range in ipairs(SETTINGS) do
    values[axis] = range[1] + point[axis] * (range[2] - range[1])
  end
  local world = retake.world { seed = take }
  for index = 0, 48 do
    world:spawn { solid = true, position = { index % 7 * 6 - 15, 0, index // 7 * 6 - 15 },
      shape = { box = index % 2 == 0 and { 0.8, 6, 0.8 } or { 2.5, 3, 0.4 } } }
  end
  local hero = world:spawn { shape = { capsule = { 0.35, 1.8 }, center = { 0, 0.9, 0 } } }
  local way = vec3(0, 0, 1)
  world:every(0.8, function()
    way = retake.quat.axis_angle({ 0, 1, 0 }, 200 * world:random() - 100) * way
  end)
  hero:on("tick", function(dt) hero:move(way * 4 * dt) end)
  world:vcam {
    follow = hero, look_at = hero, lens = { fov = values[6] },
    body = retake.body.follow { offset = { 0, values[4], -values[3] }, damping = values[1] },
    aim = retake.aim.composer { offset = { 0, 1.2, 0 }, damping = values[2],
      dead_zone = values[5] },
  }
  local audit = Audit.start(world:brain {})
  world:run(SECONDS)
  return audit:report().score
end

local start = {}
for axis, range in ipairs(SETTINGS) do
  start[axis] = (range[3] - range[1]) / (range[2] - range[1])
end

local function tune(runs, seed, take)
  return search { start = start, runs = runs, seed = seed, score = function(points)
    local scores = {}
    for index, point in ipairs(points) do scores[index] = score(point, take) end
    return scores
  end }
end

local best, found = tune(LONG_RUNS, 0, 1).score, {}
for seed = 1, SEEDS do
  found[seed] = tune(200, seed, 1)
  best = math.min(best, found[seed].score)
end
print(("bad settings %.2f, best known %.2f"):format(score(start, 1), best))
print(("on another take: bad settings %.2f, tuned on that take %.2f"):format(
  score(start, 2), tune(200, 1, 2).score))
for seed, trial in ipairs(found) do
  print(("seed %d: %.2f, %.3f times the best; on the other take %.2f"):format(
    seed, trial.score, trial.score / best, score(trial.point, 2)))
end
