-- Hours of play must take no more memory than minutes. Bytes are counted, never time.
local retake = require "retake"
local scenario = require "retake.scenario"

local function heap_kilobytes()
  collectgarbage()
  collectgarbage()
  return collectgarbage "count"
end

scenario("an old snapshot keeps what it names, and nothing that came later", function(t)
  local world, fired = t:world(), 0
  local mine = world:spawn { name = "mine" }
  mine:after(1, function() fired = fired + 1 end)
  world:on("tick", function()
    local bullet = world:spawn {}
    bullet:after(0.1, function() bullet:destroy() end)
  end)
  local checkpoint = world:snapshot()
  mine:destroy()
  world:step(2000)
  local before = heap_kilobytes()
  world:step(10000)
  -- Each bullet that was kept would hold over 200 bytes, which makes 2,000 KB.
  assert(heap_kilobytes() - before < 400)
  checkpoint:restore()
  world:run(1)
  t:equal(mine.name, "mine")
  t:equal(fired, 1)
end)

for _, has_callback in ipairs { false, true } do
  scenario(("a long pause keeps history (frame callback: %s)"):format(has_callback), function(t)
    local world, warnings = t:world(), 0
    world:on("warning", function() warnings = warnings + 1 end)
    local hero = world:spawn {}
    hero:on("tick", function(dt) hero:move { dt, 0, 0 } end)
    if has_callback then world:on("frame", function() end) end
    local recorder = world:recorder { seconds = 10, max_bytes = 1 << 17 }
    world:run(12)
    world.paused = true
    local function wait()
      for i = 1, 10000 do world:update(1 / 144 + i % 7 * 1e-5) end
      return recorder.bytes
    end
    t:equal(wait(), wait())
    world.paused = false
    world:step()
    t:equal(recorder.last_tick - recorder.first_tick, 600)
    recorder:take()
    t:equal(warnings, has_callback and 1 or 0)
  end)
end

scenario("an object that was added, destroyed and brought back is covered again", function(t)
  local world = t:world()
  local hero = world:spawn {}
  local recorder = world:recorder { seconds = 1, only = { world:spawn {} } }
  recorder:add(hero)
  local checkpoint = world:snapshot()
  hero:destroy()
  for _ = 1, 500 do
    local bullet = world:spawn {}
    recorder:add(bullet)
    world:step()
    bullet:destroy()
  end
  checkpoint:restore()
  world:step(2)
  hero.position = { 1, 0, 0 }
  world:step()
  recorder:seek { tick = 2 }
  t:equal(hero.position, retake.vec3(0, 0, 0))
end)

for seed = 1, 20 do
  scenario(("`bytes` stays within `max_bytes` under random use %d"):format(seed), function(t)
    local world, dice = t:world(), retake.world { seed = seed }
    local squad = world:spawn {}
    local recorder = world:recorder {
      max_bytes = 256 << 2 * (math.min(seed, 6) - 1),
      only = (seed % 2 == 0 or seed > 6) and squad or nil,
    }
    local function point()
      return { tick = dice:random(recorder.first_tick, recorder.last_tick) }
    end
    local calls = {
      function() world:step(dice:random(20)) end,
      function() world:update(dice:random() / 20) end,
      function() world.paused = dice:random(4) == 1 end,
      function() for _ = 1, 10 do world:spawn { parent = squad, physics = {} } end end,
      function() recorder:seek(point()) end,
      function() recorder:rewind { speed = 0.5 } end,
      function() recorder:resume() end,
    }
    for _ = 1, 200 do
      calls[dice:random(#calls)]()
      assert(recorder.bytes <= recorder.max_bytes, recorder.bytes)
    end
  end)
end

scenario("a lower `max_bytes` takes effect without a tick", function(t)
  local world = t:world()
  for i = 1, 50 do world:spawn { physics = { velocity = { i, 0, 0 } } } end
  local recorder = world:recorder()
  world:step(300)
  recorder.max_bytes = recorder.bytes // 4
  assert(recorder.bytes <= recorder.max_bytes)
end)

scenario("rollback on every frame loses no time, and its take replays", function(t)
  local world = t:world()
  local recorder, confirmed = world:recorder(), world:snapshot()
  for _ = 1, 144 do
    world:update(1 / 144)
    local ahead = world.tick - confirmed.tick
    if ahead > 0 then
      confirmed:restore()
      world:step(ahead)
    end
    if ahead > 3 then confirmed:save() end
  end
  t:equal(world.tick, 60)
  for _ = 1, 20 do world:update(1 / 144) end
  local take, again = recorder:take(), retake.world()
  for frame = 1, take.frame_count do take:replay(again, frame) end
  t:equal(again.tick, take.last_tick)
end)

scenario("renaming and reparenting in any order keep the oldest first", function(t)
  local world, all = t:world { seed = 6 }, {}
  local pools = { world:spawn { name = "a" }, world:spawn { name = "b" } }
  for i = 1, 600 do all[i] = world:spawn {} end
  for round = 1, 3000 do
    local entity = table.remove(all, round % 50 == 0 and world:random(#all) or #all + 1)
    if entity then entity:destroy() end
    entity = all[world:random(#all)]
    entity.parent, entity.name = pools[world:random(2)], world:random(8) == 1 and "gun" or "dead"
    if round % 200 == 0 then
      local children, gun = {}, nil
      for _, each in ipairs(all) do
        if each.parent == pools[1] then
          children[#children + 1] = each
          gun = gun or each.name == "gun" and each or nil
        end
      end
      t:equal(pools[1]:children(), children)
      t:equal(world:find "a/gun", gun)
    end
  end
end)

-- What a callback destroys stays among its siblings until the tick ends.
scenario("children that join among destroyed ones keep the oldest first", function(t)
  local world, all = t:world { seed = 6 }, {}
  local parent = world:spawn {}
  for i = 1, 600 do all[i] = world:spawn {} end
  world:on("tick", function()
    for _ = 1, 300 do
      table.remove(all, world:random(#all)):destroy()
      for _ = 1, 3 do all[world:random(#all)].parent = parent end
    end
    for _, each in ipairs(all) do each.parent = parent end
  end)
  world:step()
  t:equal(#all, 300)
  t:equal(parent:children(), all)
end)

scenario("the world's own limits say so", function(t)
  for name, value in pairs { tick_rate = 1001, threads = 257, time_scale = 2e6 } do
    t:raises(function() retake.world { [name] = value } end, "past the limit")
  end
end)

scenario("dropped callbacks do not make Lua's collector wait ever longer", function(t)
  local world, padding = t:world(), ("x"):rep(4000)
  local live, peak = heap_kilobytes(), 0
  for number = 1, 20000 do
    local payload = padding .. number
    world:after(10, function() return payload end)
    world:step()
    peak = math.max(peak, collectgarbage "count")
  end
  -- The payloads come to 80 MB. Timers hold 600, and the world lets go of 1,400 or so at a time.
  assert(peak < 3 * (live + 2000 * 4), ("the heap grew from %.0f to %.0f kB"):format(live, peak))
end)

scenario("a group whose members come and go does not grow", function(t)
  local world = t:world()
  local group = world:group { world:spawn() }
  world:on("tick", function()
    local enemy = world:spawn { position = { 3, 0, 0 } }
    group:add(enemy)
    enemy:after(2 / 60, function() enemy:destroy() end)
  end)
  local recorder = world:recorder { only = { group }, seconds = 2 }
  world:step(640)
  local early = recorder.bytes
  world:step(6400)
  assert(recorder.bytes < 2 * early, ("%d bytes, from %d"):format(recorder.bytes, early))
  t:near(group.position, { 2, 0, 0 }, 1e-6) -- The first member, and two enemies.
end)
