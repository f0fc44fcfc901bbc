local retake = require "retake"

local function count(world, name)
  world.data[name] = (world.data[name] or 0) + 1
end

local function pace(entity, seconds)
  local steps = { taken = 0 }
  for _, side in ipairs { 1, -1, 1 } do
    steps.taken = steps.taken + retake.wait(seconds)
    entity.position = entity.position + retake.vec3(side * steps.taken, 0, 0)
  end
  return steps
end

local function race(world, entity, seconds)
  local ticks = 0
  local timer = entity:every(0, function() ticks = ticks + 1 end)
  local _ <close> = setmetatable({}, { __close = function() timer:cancel() end })
  local walker = entity:task(pace, entity, seconds)
  local counter = entity:task(retake.wait_until, function() return ticks > 20 end, 1)
  count(world, retake.wait_any { walker, counter } == walker and "walked" or "counted")
  retake.wait_for(entity, "late_tick", 0.5)
  world.data.steps = retake.wait_for(walker)
end

return {
  calls = {
    function(world, dice)
      local entity = dice.object "entity"
      entity:task(race, world, entity, dice.number(0, 0.3))
    end,
    function(_, dice) dice.with("task", function(task) task:cancel() end) end,
    function(_, dice)
      dice.with("task", function(task)
        task.paused, task.unscaled = dice.chance(0.3), dice.chance(0.5)
      end)
    end,
  },
  observe = function(world, see)
    see(world.data.walked, world.data.counted)
    for _, task in ipairs(world:objects "task") do see(task.place, task.paused) end
  end,
}
