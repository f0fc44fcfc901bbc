local retake = require "retake"
local scenario = require "retake.scenario"

scenario("a child's place is its parent's turn and scale applied to its own", function(t)
  local world = t:world()
  local parent = world:spawn { position = { 1, 0, 0 }, rotation = { yaw = 90 }, scale = 2 }
  local child = world:spawn { parent = parent, position = { z = 1 } }
  t:near(child.world_position, { 3, 0, 0 }, 1e-5)
  t:near(child.forward, { 1, 0, 0 }, 1e-5)
  t:near(child.right, { 0, 0, 1 }, 1e-5)
  t:near(child:matrix()[13], 3, 1e-5)
  child.world_position = { 1, 4, 0 }
  t:near(child.position, { 0, 2, 0 }, 1e-5)
  child:face { 0, 0, -5 }
  t:near(child.rotation, { yaw = 90 }, 1e-3)
end)

scenario("children die with their parent, and a dead handle says who it was", function(t)
  local world = t:world()
  local parent = world:spawn { name = "wall" }
  local child = world:spawn { name = "lamp", parent = parent }
  parent:destroy()
  parent:destroy()
  t:equal(child.alive, false)
  t:equal(#world:entities(), 0)
  t:raises(function() return child.position end, "entity 'lamp' has been destroyed")
  t:raises(function() world:spawn { parent = parent } end, "parent: entity 'wall' has been")
end)

scenario("find gives the oldest, by name, path or kind", function(t)
  local world = t:world()
  local first, second = world:spawn { name = "door" }, world:spawn { name = "gate" }
  local handles = { world:spawn { name = "handle", parent = first } }
  handles[2] = world:spawn { name = "handle", parent = second }
  t:equal(world:find "handle", handles[1])
  t:equal(world:find "gate/handle", handles[2])
  t:equal(world:find("door", "timer"), nil)
  handles[1].name = "knob"
  t:equal(world:find "handle", handles[2])
  t:equal(second:children()[1], handles[2])
  t:raises(function() world:find("door", "entiy") end, "did you mean 'entity'")
end)

scenario("find agrees with a look at every entity, even for empty names", function(t)
  local world, all, names = t:world { seed = 3 }, {}, { "a", "b", "" }
  for i = 1, 150 do
    all[i] = world:spawn { name = names[world:random(4)], parent = all[world:random(i)] }
  end
  local function oldest_at(path)
    for _, entity in ipairs(all) do
      local at, depth = entity, #path
      while depth > 0 and at and at.name == path[depth] do at, depth = at.parent, depth - 1 end
      if depth == 0 then return entity end
    end
  end
  for _ = 1, 200 do
    local path = {}
    for depth = 1, world:random(4) do path[depth] = names[world:random(3)] end
    local text = table.concat(path, "/")
    t:equal(world:find(text), oldest_at(path), "'" .. text .. "'")
  end
end)

scenario("a cycle of parents is refused with its path", function(t)
  local world = t:world()
  local a = world:spawn { name = "a" }
  local b = world:spawn { name = "b", parent = a }
  t:raises(function() a.parent = b end, "cycle: entity 'a' -> entity 'b' -> entity 'a'")
  t:equal(a.parent, nil)
end)

scenario("parents go 4,096 deep and no deeper", function(t)
  local world = t:world()
  local top = world:spawn { position = { 1, 0, 0 } }
  local last = top
  for _ = 2, 4096 do
    last = world:spawn { parent = last, position = { 1, 0, 0 } }
  end
  t:equal(last.world_position.x, 4096)
  t:raises(function() world:spawn { parent = last } end, "limit of 4096")
  local other = world:spawn {}
  t:raises(function() top.parent = other end, "limit of 4096")
  top:destroy()
  t:equal(#world:entities(), 1)
end)

scenario("declared properties keep their type", function(t)
  local lamp = t:world():spawn { name = "lamp", properties = { watts = 40, tint = { 1, 0, 0, 1 } } }
  lamp.watts = 60.5
  t:equal(lamp.watts, 60.5)
  t:equal(lamp.properties.tint, retake.color(1, 0, 0))
  t:raises(function() lamp.watts = "many" end, "entity 'lamp': watts: expected a number")
  t:raises(function() lamp.wats = 1 end, "did you mean 'watts'")
end)

scenario("a mistake names the line, the object and the field, and changes nothing", function(t)
  local world = t:world()
  local hero = world:spawn { name = "hero" }
  local stranger = retake.world():spawn { name = "stranger" }
  local before = world:hash()
  local line = debug.getinfo(1, "l").currentline + 1
  local failure = t:raises(function() hero.position = { 0, 0 / 0, 0 } end, "position[2]")
  assert(failure:find("entity_scenario.lua:" .. line .. ": entity 'hero'", 1, true), failure)
  t:raises(function() hero.position.x = 1 end, "immutable")
  t:raises(function() hero.forward = { 1, 0, 0 } end, "forward: is read-only")
  t:raises(function() hero.parent = stranger end, "belongs to another world")
  t:raises(function() hero.face { 1, 0, 0 } end, "colon")
  t:raises(function() world:spawn { postion = { 1, 2, 3 } } end, "did you mean 'position'")
  t:raises(function() world:spawn { properties = { position = 1 } } end, "already in use")
  t:raises(function() retake.world { tick_rate = 0 } end, "tick_rate: must be from 1 to 1000")
  t:equal(world:hash(), before)
end)

scenario("interpolation draws between the last two ticks, but not across a warp", function(t)
  local world = t:world { tick_rate = 10, interpolate = true }
  local mover = world:spawn {}
  mover:on("tick", function() mover.position = mover.position + { 1, 0, 0 } end)
  world:update(0.225)
  t:near(mover.render_position, { 1.25, 0, 0 })
  mover:on("late_tick", function() mover:warp { 50, 0, 0 } end)
  world:update(0.1)
  t:near(mover.render_position, { 50, 0, 0 })
end)

scenario("a world that only its own callbacks name is collected", function(t)
  local seen = setmetatable({}, { __mode = "v" })
  do
    local world = retake.world()
    world:on("tick", function() world.data.me = world end)
    world:step()
    seen.hash, seen.world = world:hash(), world
  end
  collectgarbage()
  t:equal(seen.world, nil)
end)
