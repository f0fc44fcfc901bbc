-- Worlds in which every system is called at random.
--
-- Each file in tests/lua/rewind/random_calls/ stands for one system. It returns
--   setup(world)        optional: makes what the world starts with
--   calls               functions of (world, dice), one of which is now and then called in a tick
--   observe(world, see) hands `see` all that the system shows
local command = require "tests.support.command"

local systems, calls = {}, {}
for _, file in ipairs(command.list("tests/lua/rewind/random_calls", "%.lua$")) do
  local name = file:match "(.*)%.lua"
  systems[#systems + 1] = require("tests.lua.rewind.random_calls." .. name)
  local own = systems[#systems].calls
  table.move(own, 1, #own, #calls + 1, calls)
end

-- The world's own random numbers, so that a replay makes the same calls.
local function dice_of(world)
  local dice = {}
  function dice.chance(share) return world:random() < share end
  function dice.number(low, high) return low + (high - low) * world:random() end
  function dice.place() return { dice.number(-4, 4), dice.number(0, 3), dice.number(-4, 4) } end
  function dice.among(list) return list[1] and list[world:random(#list)] end
  function dice.object(kind) return dice.among(world:objects(kind)) end
  -- Calls the function with an object of that kind, if there is one.
  function dice.with(kind, call)
    local object = dice.object(kind)
    if object then call(object) end
  end
  return dice
end

local function fill(world)
  for _, system in ipairs(systems) do
    if system.setup then system.setup(world) end
  end
  local dice = dice_of(world)
  world:on("tick", function()
    for _ = 1, world:random(0, 3) do dice.among(calls)(world, dice) end
  end)
  world:on("late_tick", function()
    if dice.chance(0.2) then dice.among(calls)(world, dice) end
  end)
  return world
end

-- Odd seeds step; even ones run frames of uneven length. All input is set on every frame.
local function run_frame(world, seed, frame)
  world.input:set("move", { math.sin(frame / 9), 0, math.cos(frame / 5) })
  world.input:add("look", { frame % 3, 1, 0 })
  if seed % 2 == 1 then
    world:step()
  else
    world:update((frame * 7 % 5 + 3) / 175)
  end
end

return { systems = systems, dice_of = dice_of, fill = fill, run_frame = run_frame }
