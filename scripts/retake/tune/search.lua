--- Finds the lowest score in a box with few runs, since each one is a whole game.
---
--- It fits a smooth surface through the scores so far (cubic radial basis functions), and tries the
--- points near the best one that are low on that surface or far from all that were tried. This is
--- the method of Regis and Shoemaker, "Combining radial basis function surrogates and dynamic
--- coordinate search" (2013).
local Surface = require "retake.tune.surface"
local retake = require "retake"

--- Runs go in batches of a fixed size, so that the result does not depend on the number of cores.
local BATCH = 8
local CANDIDATES = 25 -- For each point that is tried.
local MOST_FITTED = 120
local FIRST_STEP, LEAST_STEP = 0.2, 0.002
--- How much each point of a batch trusts the surface, rather than looking somewhere new.
local TRUST = { 1, 0.95, 0.8, 0.95, 0.6, 0.9, 0.8, 0.95 }
--- Until this share of the runs, a batch is split between the best valley and two rivals.
local EXPLORING, SPLIT = 0.6, { 3, 3, 2 }
--- Valleys are told apart by this distance, as a share of the box's diagonal.
local VALLEY_WIDTH = 0.3

---@alias retake.tune.Point number[] Each from 0 to 1.

---@class retake.tune.Trial
---@field point retake.tune.Point
---@field score number

---@class retake.tune.Problem
---@field start retake.tune.Point
---@field runs integer
---@field seed integer
---@field score fun(points: retake.tune.Point[]): number[]

---@param random fun(): number
---@return number
local function normal(random)
  return math.sqrt(-2 * math.log(1 - random())) * math.cos(2 * math.pi * random())
end

--- A Latin hypercube: each setting's range is covered evenly.
---@param count integer
---@param size integer
---@param random fun(): number
---@return retake.tune.Point[]
local function spread(count, size, random)
  local points = {}
  for axis = 1, size do
    local cells = {}
    for index = 1, count do
      table.insert(cells, 1 + math.floor(random() * index), index)
    end
    for index, cell in ipairs(cells) do
      points[index] = points[index] or {}
      points[index][axis] = (cell - random()) / count
    end
  end
  return points
end

---@param best retake.tune.Point
---@param step number
---@param chance number Of moving each setting. At least one moves.
---@param random fun(): number
---@return retake.tune.Point
local function neighbour(best, step, chance, random)
  local point, sure = {}, 1 + math.floor(random() * #best)
  -- Steps of several sizes let one batch both polish and escape.
  step = step * 2 ^ (3 * random() - 2)
  for axis, value in ipairs(best) do
    local moves = axis == sure or random() < chance
    point[axis] = math.max(0, math.min(1, moves and value + step * normal(random) or value))
  end
  return point
end

--- A rig's faults often need two or three settings to change at once, and by a lot.
---@param from retake.tune.Point
---@param random fun(): number
---@return retake.tune.Point
local function leap(from, random)
  local point = table.move(from, 1, #from, 1, {})
  for _ = 0, math.floor(random() * 3) do
    point[1 + math.floor(random() * #point)] = random()
  end
  return point
end

---@param values number[]
---@return fun(value: number): number share From 0 at the least of them to 1 at the greatest.
local function scale_of(values)
  local least, most = math.min(table.unpack(values)), math.max(table.unpack(values))
  return function(value) return most > least and (value - least) / (most - least) or 0 end
end

---@param candidates retake.tune.Point[]
---@param surface retake.tune.Surface
---@param count integer
---@return retake.tune.Point[]
local function choose(candidates, surface, count)
  local heights, gaps, chosen = {}, {}, {}
  for index, point in ipairs(candidates) do
    heights[index], gaps[index] = surface:at(point)
  end
  local height_share = scale_of(heights)
  for turn = 1, count do
    local gap_share, trust, pick, lowest = scale_of(gaps), TRUST[turn], 1, math.huge
    for index, gap in ipairs(gaps) do
      local merit = trust * height_share(heights[index]) + (1 - trust) * (1 - gap_share(gap))
      if gap > LEAST_STEP / 4 and merit < lowest then
        pick, lowest = index, merit
      end
    end
    chosen[turn] = candidates[pick]
    for index, point in ipairs(candidates) do
      gaps[index] = math.min(gaps[index], Surface.distance(point, chosen[turn]))
    end
  end
  return chosen
end

---@param trials retake.tune.Trial[]
---@param center retake.tune.Point
---@return retake.tune.Trial[]
local function nearest(trials, center)
  local order, gap = {}, {}
  for index, trial in ipairs(trials) do
    order[index], gap[index] = index, Surface.distance(trial.point, center)
  end
  table.sort(order, function(a, b) return gap[a] < gap[b] or gap[a] == gap[b] and a < b end)
  local near = {}
  for index = 1, math.min(#order, MOST_FITTED) do
    near[index] = trials[order[index]]
  end
  return near
end

--- The best trial, and then each time the best that is far from all those before it.
---@param trials retake.tune.Trial[]
---@param count integer
---@return retake.tune.Point[]
local function valleys(trials, count)
  local found, width = {}, VALLEY_WIDTH * math.sqrt(#trials[1].point)
  while #found < count do
    local best
    for _, trial in ipairs(trials) do
      local is_apart = not best or trial.score < best.score
      for _, point in ipairs(found) do
        is_apart = is_apart and Surface.distance(point, trial.point) > width
      end
      best = is_apart and trial or best
    end
    found[#found + 1] = best and best.point or found[1]
  end
  return found
end

--- The start is the first point that it tries.
---@param problem retake.tune.Problem
---@return retake.tune.Trial best
return function(problem)
  local dice, size = retake.world { seed = problem.seed }, #problem.start
  local function random() return dice:random() end
  local trials, best = {}, { point = problem.start, score = math.huge }
  ---@param points retake.tune.Point[]
  local function try(points)
    for index, score in ipairs(problem.score(points)) do
      local trial = { point = points[index], score = score }
      trials[#trials + 1], best = trial, score < best.score and trial or best
    end
  end

  local first = math.min(problem.runs, math.max(2 * (size + 1), problem.runs // 6))
  try { problem.start, table.unpack(spread(first - 1, size, random)) }
  local step = FIRST_STEP
  while #trials < problem.runs do
    local before, progress, points = best.score, #trials / problem.runs, {}
    local split = progress < EXPLORING and SPLIT or { BATCH }
    local surface = Surface.through(nearest(trials, best.point))
    for rank, center in ipairs(valleys(trials, #split)) do
      local candidates = {}
      for index = 1, CANDIDATES * split[rank] do
        candidates[index] = progress < EXPLORING and index % 2 == 0 and leap(center, random)
          or neighbour(center, rank == 1 and step or FIRST_STEP, 1 - 0.7 * progress, random)
      end
      local count = math.min(split[rank], problem.runs - #trials - #points)
      table.move(choose(candidates, surface, count), 1, count, #points + 1, points)
    end
    try(points)
    local has_gained = best.score < before - 0.002 * math.abs(before)
    step = has_gained and math.min(step * 1.2, FIRST_STEP) or step * 0.6
    step = math.max(step, progress < EXPLORING and FIRST_STEP / 4 or LEAST_STEP)
  end
  return best
end
