--- A smooth guess at the score between the points that were tried: cubic radial basis functions
--- over a plane.

--- This keeps the system solvable when points coincide or all lie in one plane.
local RIDGE = 1e-9

---@class retake.tune.Surface
---@field package trials retake.tune.Trial[]
---@field package weights number[] One for each trial, then the plane's height and slopes.
local Surface = {}
Surface.__index = Surface

---@param a retake.tune.Point
---@param b retake.tune.Point
---@return number
function Surface.distance(a, b)
  local sum = 0
  for axis = 1, #a do
    local gap = a[axis] - b[axis]
    sum = sum + gap * gap
  end
  return math.sqrt(sum)
end

--- Gaussian elimination with partial pivoting. Each row ends with its right-hand side.
---@param rows number[][]
---@return number[]
local function solve(rows)
  local count, result = #rows, {}
  for column = 1, count do
    for row = column + 1, count do
      if math.abs(rows[row][column]) > math.abs(rows[column][column]) then
        rows[row], rows[column] = rows[column], rows[row]
      end
    end
    local pivot = rows[column]
    for row = column + 1, count do
      local values, factor = rows[row], rows[row][column] / pivot[column]
      for index = column, count + 1 do
        values[index] = values[index] - factor * pivot[index]
      end
    end
  end
  for row = count, 1, -1 do
    local rest = rows[row][count + 1]
    for index = row + 1, count do
      rest = rest - rows[row][index] * result[index]
    end
    result[row] = rest / rows[row][row]
  end
  return result
end

--- A few very bad runs would bend the whole surface, so scores are squashed above the median.
---@param trials retake.tune.Trial[]
---@return number[]
local function heights_of(trials)
  local sorted, heights = {}, {}
  for index, trial in ipairs(trials) do
    sorted[index] = trial.score
  end
  table.sort(sorted)
  local range = sorted[#sorted // 2 + 1] - sorted[1]
  for index, trial in ipairs(trials) do
    local height = (trial.score - sorted[1]) / (range > 0 and range or 1)
    heights[index] = height <= 1 and height or 1 + math.log(height) / 2
  end
  return heights
end

---@param trials retake.tune.Trial[]
---@return retake.tune.Surface
function Surface.through(trials)
  local count, terms, heights, rows = #trials, 1 + #trials[1].point, heights_of(trials), {}
  for row = 1, count + terms do
    rows[row] = {}
  end
  for row, trial in ipairs(trials) do
    for column, other in ipairs(trials) do
      rows[row][column] = row == column and RIDGE or Surface.distance(trial.point, other.point) ^ 3
    end
    for term = 1, terms do
      local value = trial.point[term - 1] or 1
      rows[row][count + term], rows[count + term][row] = value, value
    end
    rows[row][count + terms + 1] = heights[row]
  end
  for term = 1, terms do
    for column = 1, terms + 1 do
      rows[count + term][count + column] = column == term and -RIDGE or 0
    end
  end
  return setmetatable({ trials = trials, weights = solve(rows) }, Surface)
end

---@param point retake.tune.Point
---@return number height
---@return number gap To the nearest point that was tried.
function Surface:at(point)
  local weights, count = self.weights, #self.trials
  local height, least = weights[count + 1], math.huge
  for axis, value in ipairs(point) do
    height = height + weights[count + 1 + axis] * value
  end
  for index, trial in ipairs(self.trials) do
    local gap = Surface.distance(point, trial.point)
    height, least = height + weights[index] * gap * gap * gap, math.min(least, gap)
  end
  return height, least
end

return Surface
