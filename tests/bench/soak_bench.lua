-- Memory and the cost of a tick over a long game that makes and destroys a bullet on every tick.
-- The argument is the minutes of play for each case; it is 60 by default.
local retake = require "retake"

local minutes = tonumber((...)) or 60

local function resident_megabytes()
  for line in io.lines "/proc/self/status" do
    local kilobytes = line:match "VmRSS:%s*(%d+)"
    if kilobytes then return tonumber(kilobytes) / 1024 end
  end
  return 0 / 0
end

-- Each sets a world up, and may return a function that is called with every new bullet.
local cases = {
  { "no history", function() end },
  { "an old snapshot", function(world) world:snapshot() end },
  { "adding to `only`", function(world)
    local recorder = world:recorder { seconds = 1, only = { world:spawn {} } }
    return function(bullet) recorder:add(bullet) end
  end },
  { "frequent seeks", function(world)
    local recorder = world:recorder { seconds = 5 }
    return function(_, number)
      if number % 100 == 0 then recorder:seek { ago = 0.5 } end
    end
  end },
  { "a long pause", function(world)
    world:recorder { seconds = 10 }
    world.paused = true
  end },
}

print(("%-20s%12s%12s%12s%12s"):format("", "first MB", "last MB", "first us", "last us"))
for _, case in ipairs(cases) do
  local world, fired, on_bullet = retake.world(), 0, nil
  world:on("tick", function()
    fired = fired + 1
    local bullet = world:spawn { name = "bullet" .. fired }
    bullet.data.owner = { "player" .. fired }
    bullet:after(0.5, function() bullet:destroy() end)
    if on_bullet then on_bullet(bullet, fired) end
  end)
  on_bullet = case[2](world)
  local megabytes, microseconds = {}, {}
  for quarter = 1, 4 do
    local start = os.clock()
    world:run(minutes * 15)
    microseconds[quarter] = (os.clock() - start) / (minutes * 900) * 1e6
    megabytes[quarter] = resident_megabytes()
  end
  print(("%-20s%12.1f%12.1f%12.1f%12.1f"):format(case[1], megabytes[1], megabytes[4],
    microseconds[1], microseconds[4]))
  world:destroy()
end
