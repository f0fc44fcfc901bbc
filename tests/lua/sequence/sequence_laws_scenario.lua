local scenario = require "retake.scenario"
local random_sequence = require "tests.support.random_sequence"
local listen = require("tests.support.sequences").listen

local random = math.random

local function for_seeds(count, body)
  for seed = 1, count do
    math.randomseed(seed)
    local ok, failure = pcall(body)
    if not ok then
      error(("seed %d: %s"):format(seed, failure), 0)
    end
  end
end

scenario("one large step equals many small ones", function(t)
  for_seeds(100, function()
    local options = {
      sequence = random_sequence.sequence { waits = true },
      rate = (random(2) * 2 - 3) * (0.2 + random() * 9),
      repeats = random(0, 5), ping_pong = random(2) == 1, frame_locked = random(4) == 1,
      finish = random(2) == 1 and "keep" or "restore",
    }
    local expected = {}
    for _, tick_rate in ipairs { 1, 7, 60 } do
      local world, look = random_sequence.stage(t, tick_rate)
      local player = world:sequencer(options)
      local heard = listen(player)
      player:play()
      for second = 1, 4 do
        world:run(1)
        local state = ("%s at %.17g of lap %d\n%s"):format(heard(), player.time, player.lap, look())
        expected[second] = expected[second] or state
        t:equal(state, expected[second])
        player:release()
      end
    end
  end)
end)

scenario("seeking gives what playing gives, whatever came before", function(t)
  for_seeds(150, function()
    local options = {
      sequence = random_sequence.sequence {}, finish = random(2) == 1 and "keep" or "restore",
    }
    local played_world, look_at_played = random_sequence.stage(t, 10)
    local sought_world, look_at_sought = random_sequence.stage(t, 10)
    local played, sought = played_world:sequencer(options), sought_world:sequencer(options)
    sought.repeats = math.huge
    played:play()
    for _ = 1, 9 do
      played_world:step(random(4))
      sought:seek(random() * 4)
      sought.rate = random(-20, 20)
      sought:play()
      sought_world:step(random(0, 3))
      sought:seek(played.time)
      t:equal(look_at_sought(), look_at_played())
    end
  end)
end)

scenario("any callback may play, seek, stop or destroy, and it all still rewinds", function(t)
  local acted = 0
  for_seeds(60, function()
    local world, look = random_sequence.stage(t, 10)
    local untouched, sequence = look(), nil
    local data = world.data
    data.players, data.open, data.budget = {}, 0, 0

    local function act()
      if data.budget == 0 or world:random(3) > 1 then
        return
      end
      data.budget, acted = data.budget - 1, acted + 1
      local slot = world:random(3)
      local player = data.players[slot]
      if not (player and player.alive) then
        player = world:sequencer { sequence = sequence, repeats = 1, rate = world:random(1, 9) }
        for _, event in ipairs { "event", "looped", "waiting", "finished" } do
          player:on(event, act)
        end
        data.players[slot] = player
        return player:play()
      end
      local action = ({ "play", "pause", "seek", "stop", "skip", "reverse", "release",
        "destroy" })[world:random(8)]
      player[action](player, world:random() * 4)
    end
    local function counting(change)
      return function()
        data.open = data.open + change
        act()
      end
    end
    sequence = random_sequence.sequence {
      restores = true, waits = true, update = act, on_enter = counting(1), on_exit = counting(-1),
    }
    local ticking = world:on("tick", function()
      data.budget = 8
      act()
    end)

    local recorder, hashes = world:recorder {}, {}
    for tick = 1, 60 do
      world:step()
      hashes[tick] = world:hash()
    end
    recorder:seek { tick = random(59) }
    while world.tick < 60 do
      world:step()
      t:equal(world:hash(), hashes[world.tick])
    end

    ticking:disconnect()
    data.budget = 0
    for _, player in ipairs(world:objects "sequencer") do
      player:destroy()
    end
    world:run(2)
    t:equal(look(), untouched)
    t:equal(data.open, 0)
  end)
  t:equal(acted > 1000, true)
end)
