-- Restore any tick and replay: every later hash and visible output matches.
--
-- Each file in random_calls/ stands for one system, and is found by its place there. It returns
--   setup(world)        optional: makes what the world starts with
--   calls               functions of (world, dice), one of which is now and then called in a tick
--   observe(world, see) hands `see` all that the system shows
-- RETAKE_SEEDS=500 runs more worlds than the usual few.
local command = require "tests.support.command"
local scenario = require "retake.scenario"

local SEEDS = tonumber(os.getenv "RETAKE_SEEDS") or 6
local FRAMES = 150

local systems, calls = {}, {}
local _, listing = command.shell "LC_ALL=C ls tests/lua/rewind/random_calls"
for name in listing:gmatch "(%S+)%.lua" do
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

local function visible(world)
  local seen = {}
  local function see(...)
    for i = 1, select("#", ...) do
      local value = select(i, ...)
      local type_name = getmetatable(value)
      if type_name == "vec3" or type_name == "quat" then
        see(value:unpack())
      else
        seen[#seen + 1] = math.type(value) == "float" and ("%a"):format(value) or tostring(value)
      end
    end
  end
  for _, system in ipairs(systems) do system.observe(world, see) end
  return table.concat(seen, " ")
end

local function random_world(t, seed)
  local world = t:world { seed = seed, interpolate = seed % 3 == 0 }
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

local function expect_same(world, first, where)
  local hash, shown = world:hash(), visible(world)
  if hash ~= first.hash then error("the hash differs " .. where, 2) end
  if shown ~= first.shown then error("what is shown differs " .. where, 2) end
end

for seed = 1, SEEDS do
  scenario(("random world %d replays from any tick"):format(seed), function(t)
    local world = random_world(t, seed)
    local recorder = world:recorder()
    local log = {}
    for frame = 1, FRAMES do
      run_frame(world, seed, frame)
      log[frame] = { tick = world.tick, hash = world:hash(), shown = visible(world) }
    end

    for round = 1, 6 do
      local from = (seed * 31 + round * 53) % (FRAMES - 1) + 1
      local point, where = { tick = log[from].tick }, "after going back to frame " .. from
      if round % 3 == 0 then
        recorder:play { from = point, speed = 7.5 }
        while recorder.status == "playing" do world:update(0.03) end
        expect_same(world, log[FRAMES], "after a play")
      end
      if round % 2 == 0 then
        recorder:rewind { to = point, speed = 9.7 }
        while recorder.status == "rewinding" do world:update(0.02) end
      else
        recorder:seek(point)
      end
      expect_same(world, log[from], where)
      for frame = from + 1, FRAMES do
        run_frame(world, seed, frame)
        -- Reading can hide a stale cache by refreshing it, so some replays read little.
        if round <= 2 or frame % 16 == 0 then
          expect_same(world, log[frame], ("on frame %d, %s"):format(frame, where))
        end
      end
    end
  end)
end

-- Objects from different times must make a world that runs, and that history records exactly.
for seed = 1, SEEDS do
  scenario(("random world %d survives rewinds of its parts"):format(seed), function(t)
    local world = random_world(t, seed)
    local whole, dice, log = world:recorder(), dice_of(t:world { seed = seed }), {}
    local function run(frames)
      for _ = 1, frames do
        world:step()
        visible(world)
        if whole.last_tick == world.tick then log[world.tick] = world:hash() end
      end
    end

    for round = 1, 8 do
      run(10)
      local some = {}
      for _, kind in ipairs { "entity", "entity", "animator", "vcam", "brain", "sequencer" } do
        some[#some + 1] = dice.chance(0.6) and dice.among(world:objects(kind)) or nil
      end
      local part = world:recorder { [round % 2 == 0 and "only" or "except"] = some }
      run(20)
      part:seek { ago = dice.number(0, 0.15) }
      run(1)
      part[round % 4 < 2 and "rewind" or "play"](part, { speed = dice.number(0.5, 3) })
      while part.status ~= "recording" do
        world:step()
        visible(world)
        -- A play returns to the present once the tick of its last frame has been recorded.
        if round % 2 == 0 then log[world.tick] = part.status ~= "recording" and world:hash() end
      end
      part:destroy()
    end

    run(1)
    for tick = whole.last_tick, 1, -3 do
      whole:seek { tick = tick }
      if log[tick] then t:equal(world:hash(), log[tick]) end
    end
  end)
end
