-- What the look through a script's values adds to a world's first frame, even if it never saves.
local retake = require "retake"

local COUNT, RUNS = 200000, 5

local floor, Tile = math.floor, {}
Tile.__index = Tile
function Tile:column() return floor(self.x) end

local function first_frame_milliseconds()
  local times = {}
  for run = 1, RUNS do
    local world = retake.world()
    collectgarbage()
    local start = os.clock()
    world:step()
    times[run] = 1000 * (os.clock() - start)
    world:destroy()
  end
  table.sort(times)
  return times[RUNS // 2 + 1]
end

print(("with no values: %.2f ms"):format(first_frame_milliseconds()))
print(("for each 1,000 of %d:"):format(COUNT))
for _, case in ipairs {
  { "numbers in a list", function(x) return x, x end },
  { "tables in a list", function(x) return x, { x = x } end },
  { "objects of a class in a list", function(x) return x, setmetatable({ x = x }, Tile) end },
  { "tables under names", function(x) return "tile " .. x, { x = x } end },
} do
  local values = {}
  for x = 1, COUNT do
    local key, value = case[2](x)
    values[key] = value
  end
  print(("  %s: %.2f ms"):format(case[1], first_frame_milliseconds() * 1000 / COUNT))
  assert(next(values))
end
