-- The size of the arena's save, and the time to save and load a crowd, in ticks of that crowd.
local retake = require "retake"
local script = require "retake.script"

local function seconds_of(call, times)
  local start = os.clock()
  for _ = 1, times do call() end
  return (os.clock() - start) / times
end

-- Each ratio has ticks of its own, so that a change in the machine's pace cancels out.
local function median_ratio(call, tick)
  local ratios = {}
  for run = 1, 11 do
    tick()
    local seconds = seconds_of(tick, 15)
    ratios[run] = seconds_of(call, 2) / seconds
  end
  table.sort(ratios)
  return ratios[6]
end

local arena = script.run "examples/arena/main.lua"
arena:run(5)
print(("the arena's save: %.1f KiB (target: under 64)"):format(#arena:serialize() / 1024))

local clips = retake.mannequin.clips
local controller = retake.controller {
  parameters = { speed = "float" },
  states = { move = retake.blend_1d { parameter = "speed", { 0, clips.walk }, { 1, clips.run } } },
}

local function crowd(is_scripted)
  local world = retake.world()
  for number = 1, 1000 do
    local entity = world:spawn { model = retake.mannequin, position = { number, 0, 0 } }
    local animator = world:animator { entity = entity, controller = controller }
    animator:set("speed", number / 1000)
    if is_scripted then
      entity.data.phase = number
      entity:on("tick", function() animator:set("speed", (world.tick + number) % 100 / 100) end)
    end
  end
  return world
end

for _, is_scripted in ipairs { false, true } do
  local world, other = crowd(is_scripted), crowd(is_scripted)
  local function tick()
    world:step()
    world:update_poses()
  end
  tick()
  local bytes = world:serialize()
  print(("1,000 characters%s: save %.1f ticks, load %.1f ticks (target: 20 each)"):format(
    is_scripted and ", each with `data` and a callback" or "",
    median_ratio(function() world:serialize() end, tick),
    median_ratio(function() other:deserialize(bytes) end, tick)))
end
