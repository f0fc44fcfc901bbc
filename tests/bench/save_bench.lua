-- The size of the arena's save, and the time to save and load a crowd, in ticks of that crowd.
local retake = require "retake"
local script = require "retake.script"

local function seconds_of(call, times)
  local start = os.clock()
  for _ = 1, times do call() end
  return (os.clock() - start) / times
end

local function play(world)
  world:step()
  world:update_poses()
end

-- Each ratio has ticks of its own, so that a change in the machine's pace cancels out. They are
-- those of `steady`, which no load disturbs. The world plays between calls, as a game's does, and a
-- ratio has enough calls to include a collection. The second result is what the next ticks lose.
local function median_ratios(steady, world, call)
  local CALLS, TICKS, RUNS = 4, 8, 9
  local of_call, of_later = {}, {}
  for run = 1, RUNS do
    local ticking, calling, later = 0, 0, 0
    for _ = 1, CALLS do
      play(steady)
      ticking = ticking + seconds_of(function() play(steady) end, TICKS)
      calling = calling + seconds_of(call, 1)
      later = later + seconds_of(function() play(world) end, TICKS)
    end
    of_call[run], of_later[run] = calling / ticking, (later / ticking - 1) * TICKS
  end
  table.sort(of_call)
  table.sort(of_later)
  return of_call[RUNS // 2 + 1], of_later[RUNS // 2 + 1]
end

local arena = script.run "examples/arena/main.lua"
arena:run(5)
print(("the arena's save: %.1f KiB (target: under 64)"):format(#arena:serialize() / 1024))

local clips = retake.mannequin.clips
local controller = retake.controller {
  parameters = { speed = "float" },
  states = { move = retake.blend_1d { parameter = "speed", { 0, clips.walk }, { 1, clips.run } } },
}

local function add_callback(world, entity, animator, number)
  entity.data.phase = number
  entity:on("tick", function() animator:set("speed", (world.tick + number) % 100 / 100) end)
end

local function add_behaviour(_, entity, animator, number)
  entity.data = { health = 100, bag = { gold = number, items = { "sword", "bread" } } }
  entity:every(0.5 + number / 1000, function() entity.data.health = entity.data.health - 1 end)
  entity:task(function()
    for lap = 1, math.huge do
      animator:set("speed", lap % 10 / 10)
      retake.wait(0.25 + number / 1000)
    end
  end)
end

local function crowd(add_script)
  local world = retake.world()
  for number = 1, 1000 do
    local entity = world:spawn { model = retake.mannequin, position = { number, 0, 0 } }
    local animator = world:animator { entity = entity, controller = controller }
    animator:set("speed", number / 1000)
    add_script(world, entity, animator, number)
  end
  return world
end

-- The first save mirrors the script's values, and the first load ends the set-up.
local function first_ratio(steady, build, call)
  local ratios = {}
  for run = 1, 5 do
    local world = build()
    collectgarbage()
    play(steady)
    local tick = seconds_of(function() play(steady) end, 20)
    ratios[run] = seconds_of(function() call(world) end, 1) / tick
    world:destroy()
  end
  table.sort(ratios)
  return ratios[3]
end

print "1,000 characters, in ticks (target: 20 for a save or a load)"
for _, case in ipairs {
  { "plain", function() end },
  { "each with `data` and a callback", add_callback },
  { "each with nested `data`, a timer and a task", add_behaviour },
} do
  local world, other = crowd(case[2]), crowd(case[2])
  local save = median_ratios(world, world, function() world:serialize() end)
  local bytes = world:serialize()
  local load, later = median_ratios(world, other, function() other:deserialize(bytes) end)
  local first_save = first_ratio(world, function()
    local played = crowd(case[2])
    played:step()
    return played
  end, world.serialize)
  local first_load = first_ratio(world, function() return crowd(case[2]) end,
    function(new) new:deserialize(bytes) end)
  print(("  %s:\n    save %.1f, or %.1f the first time; load %.1f, or %.1f into a new world; "
    .. "the next ticks lose %.1f"):format(case[1], save, first_save, load, first_load, later))
  world:destroy()
  other:destroy()
end
