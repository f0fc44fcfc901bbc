-- Restore any tick and replay: every later hash and visible output matches.
-- RETAKE_SEEDS=500 runs more worlds than the usual few.
local random_world = require "tests.support.random_world"
local scenario = require "retake.scenario"

local SEEDS = tonumber(os.getenv "RETAKE_SEEDS") or 6
local FRAMES = 150

local dice_of, run_frame = random_world.dice_of, random_world.run_frame

local function new_world(t, seed)
  return random_world.fill(t:world { seed = seed, interpolate = seed % 3 == 0 })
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
  for _, system in ipairs(random_world.systems) do system.observe(world, see) end
  return table.concat(seen, " ")
end

local function expect_same(world, first, where)
  local hash, shown = world:hash(), visible(world)
  if hash ~= first.hash then error("the hash differs " .. where, 2) end
  if shown ~= first.shown then error("what is shown differs " .. where, 2) end
end

for seed = 1, SEEDS do
  scenario(("random world %d replays from any tick"):format(seed), function(t)
    local world = new_world(t, seed)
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
    local world = new_world(t, seed)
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
