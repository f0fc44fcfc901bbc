-- Empty triggers sleep, and crowded ones keep an index. Neither may change an event or a hash.
local retake = require "retake"
local scenario = require "retake.scenario"

local endings = {
  ["its flag is cleared"] = function(zone) zone.trigger = false end,
  ["its shape is taken away"] = function(zone) zone.shape, zone.trigger = nil, false end,
}

for how, finish in pairs(endings) do
  scenario(("a sleeping trigger ends when %s, also after a rewind"):format(how), function(t)
    local world = t:world()
    local zone = world:spawn { shape = { sphere = 1 }, trigger = true }
    world:step(3)
    local before = world:snapshot()
    finish(zone)
    local ending = world:snapshot()
    t:equal(#world:objects "trigger", 1)
    world:step()
    t:equal(#world:objects "trigger", 0)
    before:restore()
    world:step(3)
    ending:restore()
    world:step()
    t:equal(#world:objects "trigger", 0)
  end)
end

scenario("a crowd enters and leaves overlapping triggers as the distances say", function(t)
  local world = t:world { seed = 5 }
  local zones, crowd = {}, {}
  for i = 1, 3 do
    local zone = world:spawn {
      shape = { sphere = 5.2 }, position = { 4 * i, 0, 0 }, trigger = true,
    }
    zones[i], zone.data.count = zone, 0
    zone:on("enter", function() zone.data.count = zone.data.count + 1 end)
    zone:on("exit", function() zone.data.count = zone.data.count - 1 end)
  end
  for i = 1, 100 do crowd[i] = world:spawn { shape = { sphere = 0.2 }, position = { 99, 0, 0 } } end
  local recorder = world:recorder()
  for round = 1, 40 do
    for _, member in ipairs(crowd) do
      local x = round % 10 == 0 and 99 or world:random(0, 16)
      if x == 99 or world:random() < 0.5 then member.position = retake.vec3(x, 0, 0) end
    end
    world:step()
    if round % 7 == 0 then recorder:seek { tick = world.tick - 3 } end
    for _, zone in ipairs(zones) do
      local expected = 0
      for _, member in ipairs(crowd) do
        if math.abs(member.position.x - zone.position.x) <= 5 then expected = expected + 1 end
      end
      t:equal(zone.data.count, expected)
    end
  end
end)
