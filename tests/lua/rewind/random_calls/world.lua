local retake = require "retake"
local slider = require "tests.support.slider"

-- Other systems count on their named entities, and on the sockets that carry them.
local function is_extra(entity)
  if entity.name then return #entity.name == 1 end
  return not (entity.parent and entity.parent.name == "hero")
end

local function is_below(entity, other)
  while entity and entity ~= other do entity = entity.parent end
  return entity ~= nil
end

local function spawn(world, dice)
  local entity = world:spawn {
    name = dice.among { "a", "b", "c" }, position = dice.place(), properties = { glow = 0 },
    parent = dice.chance(0.3) and dice.object "entity" or nil,
  }
  entity:on("tick", function(dt)
    entity.position = entity.position + world.input:axis "move" * dt
  end)
end

return {
  setup = function(world)
    for _, name in ipairs { "hero", "lamp" } do
      world:spawn { name = name, model = slider.model, properties = { glow = 1 } }
    end
  end,
  calls = {
    spawn,
    function(_, dice)
      dice.with("entity", function(entity)
        if is_extra(entity) then entity:destroy() end
      end)
    end,
    function(_, dice)
      local entity, parent = dice.object "entity", dice.object "entity"
      if is_extra(entity) then
        entity.parent = not is_below(parent, entity) and parent or nil
      end
    end,
    function(_, dice) dice.object "entity".rotation = { yaw = dice.number(0, 360) } end,
    function(_, dice) dice.object "entity":warp(dice.place()) end,
    function(_, dice)
      local entity, other = dice.object "entity", dice.object "entity"
      entity.data[dice.among { "x", "y", 1, 2 }] = dice.among {
        other, other.data, { nested = { dice.number(0, 1) } }, other.data.x or false, "text",
        retake.vec3(dice.place()),
      }
    end,
    function(_, dice)
      local row = setmetatable({ act = dice.among { spawn, math.floor } }, { __index = { 0 } })
      for i = 1, 40 do row[i] = dice.chance(0.5) end
      dice.object "entity".data.x = row
    end,
    function(_, dice) dice.object "entity".data = { fresh = true } end,
    function(world, dice)
      dice.object "entity":after(dice.number(0, 1), function() spawn(world, dice) end)
    end,
    function(world, dice)
      dice.object "entity":every(dice.number(0.05, 0.5), function()
        world.data.count = (world.data.count or 0) + 1
      end, { unscaled = dice.chance(0.5) })
    end,
    function(_, dice) dice.with("timer", function(timer) timer:cancel() end) end,
    function(world, dice) world.time_scale = dice.among { 1, 1, 1, 0.5, 2, 0 } end,
  },
  observe = function(world, see)
    see(world.time, world.data.count, #world:objects "timer", world:find "a/b" ~= nil)
    for _, entity in ipairs(world:entities()) do
      see(entity.name, entity.visible, entity.render_position, entity.render_rotation)
      for key, value in retake.pairs(entity.data) do see(key, type(value)) end
    end
  end,
}
