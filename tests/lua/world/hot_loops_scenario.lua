local retake = require "retake"
local scenario = require "retake.scenario"

scenario("the forms for hot loops agree with the properties", function(t)
  local world = t:world()
  local parent = world:spawn { position = { 10, 0, 0 } }
  local child = world:spawn { parent = parent }
  child:set_position(1, 2, 3)
  child:set_rotation(0, 2, 0, 0)
  t:equal(child.position, retake.vec3(1, 2, 3))
  t:equal(child.rotation, retake.quat(0, 1, 0, 0))
  t:equal({ child:get_position() }, { 1, 2, 3 })
  t:equal({ child:get_rotation() }, { 0, 1, 0, 0 })
  t:equal({ child:get_world_position() }, { 11, 2, 3 })
  child:set_position(retake.vec3(4, 5, 6))
  t:equal({ child:get_position() }, { 4, 5, 6 })
end)

scenario("they refuse what is no place, and change nothing", function(t)
  local entity = t:world():spawn { position = { 1, 2, 3 } }
  t:raises(function() entity:set_position(1, 2) end, "set_position: z")
  t:raises(function() entity:set_position(0, 0 / 0, 0) end, "set_position: y")
  t:raises(function() entity:set_position(1e300, 0, 0) end, "position")
  t:equal(entity.position, retake.vec3(1, 2, 3))
end)

scenario("they make no garbage", function(t)
  local world = t:world()
  local entity = world:spawn()
  local animator = world:animator { entity = entity }
  local function loop()
    for i = 1, 1000 do
      local x, y, z = entity:get_position()
      entity:set_position(x + 1, y, z)
      entity:set_rotation(entity:get_rotation())
      animator:set("speed", i + entity:get_world_position())
    end
  end
  collectgarbage("stop")
  loop()
  local before = collectgarbage("count")
  loop()
  local after = collectgarbage("count")
  collectgarbage("restart")
  t:equal(after, before)
end)

scenario("a handle whose methods are called often behaves as any other", function(t)
  local world = t:world()
  local busy = world:spawn { name = "busy", properties = { health = 3 } }
  local other = world:spawn()
  for i = 1, 100 do
    busy:set_position(i, 0, 0)
    world:step()
  end
  t:equal(busy.position, retake.vec3(100, 0, 0))
  t:equal(other.position, retake.vec3(0, 0, 0))
  busy.health = 4
  t:equal(busy.health, 4)
  t:equal(getmetatable(busy), "entity")
  t:equal(getmetatable(world), "world")
  t:equal(tostring(busy), "entity 'busy'")
  t:raises(function() return busy.positoin end, "position")
  t:raises(function() return busy[1] end, "unknown property")
  t:raises(function() busy.set_position = 1 end, "is read-only")
  busy:destroy()
  t:raises(function() busy:set_position(0, 0, 0) end, "entity 'busy' has been destroyed")
end)

scenario("a world whose methods were called often is still collected", function(t)
  local alive = setmetatable({}, { __mode = "k" })
  local function play()
    local world = retake.world()
    for _ = 1, 100 do
      world:step()
    end
    alive[world] = true
  end
  play()
  for _ = 1, 3 do
    collectgarbage()
  end
  t:equal(next(alive), nil)
end)

scenario("a connection calls its own function, even in the place of a dead one", function(t)
  local world, calls, connections = t:world(), {}, {}
  for round = 1, 3 do
    local expected = {}
    for index = 1, 50 do
      expected[index] = 100 * round + index
      connections[index] = world:on("tick", function() calls[index] = 100 * round + index end)
    end
    collectgarbage()
    world:step()
    t:equal(calls, expected)
    for _, connection in ipairs(connections) do
      connection:destroy()
    end
  end
end)

scenario("a function that is connected again and again leaves nothing behind", function(t)
  local function handler() end
  local function kilobytes_after(worlds)
    for _ = 1, worlds do
      local world = retake.world()
      for _ = 1, 500 do
        world:on("tick", handler)
      end
      world:destroy()
      collectgarbage()
      collectgarbage()
    end
    return collectgarbage "count"
  end
  local before = kilobytes_after(4)
  -- An entry in a table takes 16 bytes or more, so 20,000 of them would take over 300 KB.
  t:near(kilobytes_after(40), before, 100)
end)

scenario("a property that was just used is told from another kind's of the same name", function(t)
  local world = t:world()
  local entity, vcam = world:spawn(), world:vcam {}
  for round = 1, 3 do
    entity.position, vcam.position = retake.vec3(round, 0, 0), retake.vec3(0, round, 0)
    vcam.priority = round
    t:equal({ entity.position, vcam.position, vcam.priority },
      { retake.vec3(round, 0, 0), retake.vec3(0, round, 0), round })
    t:raises(function() return entity.priority end, "unknown property 'priority'")
    t:raises(function() return entity[round] end, "unknown property")
  end
  entity:destroy()
  t:raises(function() return entity.position end, "has been destroyed, so it has no 'position'")
  t:raises(function() entity.position = vcam.position end, "has been destroyed")
end)
