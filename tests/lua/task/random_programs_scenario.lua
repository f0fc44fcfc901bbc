-- A plain coroutine is the peer: a task must note the same values on the same ticks, however often
-- it is rewound. Set RETAKE_TASK_PROGRAMS for a longer run.
local retake = require "retake"
local scenario = require "retake.scenario"
local random_task = require "tests.support.random_task"

local PROGRAMS = tonumber(os.getenv "RETAKE_TASK_PROGRAMS") or 20
local MOST_TICKS, SEEKS = 150, 25

local function words(...)
  local list = table.pack(...)
  for i = 1, list.n do list[i] = tostring(list[i]) end
  return table.concat(list, ",") .. ";"
end

local function sorted_next(map, previous)
  local is_next = previous == nil
  for key, value in retake.pairs(map) do
    if is_next then return key, value end
    is_next = key == previous
  end
end

-- Gives what the program notes on each tick. Its `pairs` and `next` are sorted, as a task's are.
local function run_plainly(source)
  local notes, tick = { [0] = "" }, 0
  local globals = setmetatable({ pairs = retake.pairs, next = sorted_next }, { __index = _G })
  local thread = coroutine.create(assert(load(source, "=program", "t", globals)))
  assert(coroutine.resume(thread, function()
    coroutine.yield()
    return tick % 7
  end, function(...) notes[tick] = notes[tick] .. words(...) end, retake.pairs))
  while tick < MOST_TICKS and coroutine.status(thread) ~= "dead" do
    tick = tick + 1
    notes[tick] = ""
    assert(coroutine.resume(thread))
  end
  return notes, coroutine.status(thread) == "dead"
end

local function compare(t, seed)
  local dice = retake.world { seed = seed }
  local source = random_task(function(n) return dice:random(n) end)
  local expected, finishes = run_plainly(source)
  local last, context = #expected, ("seed %d:\n%s"):format(seed, source)

  local world = retake.world { locals = seed % 2 == 0 }
  world.data.notes = ""
  local task = world:task(assert(load(source, "=program")), function()
    retake.wait()
    return world.tick % 7
  end, function(...) world.data.notes = world.data.notes .. words(...) end, retake.pairs)
  t:equal(world.data.notes, expected[0], context)

  local recorder, hashes = world:recorder(), { [0] = world:hash() }
  local function play(ticks)
    for _ = 1, math.min(ticks, last - world.tick) do
      world.data.notes = ""
      world:step()
      t:equal(world.data.notes, expected[world.tick], context)
      hashes[world.tick] = hashes[world.tick] or world:hash()
      t:equal(world:hash(), hashes[world.tick], context)
    end
  end
  play(last)
  for _ = 1, SEEKS do
    -- The first seek is only looked at, so the second may go forward through a rebuilt task.
    recorder:seek { tick = dice:random(0, recorder.last_tick) }
    t:equal(task.place == nil, finishes and world.tick == last, context)
    recorder:seek { tick = dice:random(0, recorder.last_tick) }
    t:equal(world:hash(), hashes[world.tick], context)
    play(dice:random(4) == 1 and last or dice:random(6))
  end
  play(last)
  t:equal(task.alive, not finishes, context)
  world:destroy()
  return last
end

scenario("random programs do as plain coroutines do, across seeks", function(t)
  local ticks = 0
  for seed = 1, PROGRAMS do
    ticks = ticks + compare(t, seed)
  end
  t:equal(ticks > 20 * PROGRAMS, true, "the programs hardly wait")
end)
