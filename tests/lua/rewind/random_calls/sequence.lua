local retake = require "retake"
local slider = require "tests.support.slider"
local track = retake.track

local inner = retake.sequence {
  duration = 1,
  tracks = {
    track.property { target = "hero", property = "glow", { keys = { { 0, 0 }, { 1, 4 } } } },
  },
}

local sequence = retake.sequence {
  duration = 1.5,
  spawnables = { drone = { shape = { sphere = 0.3 }, start = 0.2, stop = 1 } },
  tracks = {
    track.transform { target = "drone", { position = { { 0, { 0, 5, 0 } }, { 1, { 8, 2, 0 } } } } },
    track.property {
      target = "lamp", property = "glow",
      { start = 0, stop = 1, keys = { { 0, 1 }, { 1, 0 } }, ease_out = 0.3 },
      { start = 0.5, stop = 1.5, value = 0.5, mode = "additive", ease_in = 0.5 },
    },
    track.visibility { target = "lamp", { start = 0.3, stop = 0.6, value = false } },
    track.camera { { start = 0.1, stop = 1.2, vcam = "fixed", ease_in = 0.5, ease_out = 0.3 } },
    track.animation {
      target = "hero",
      { start = 0, stop = 0.9, clip = slider.clip("rise", 0, 10), ease_in = 0.2 },
      { start = 0.6, stop = 1.4, clip = slider.clip("fall", 3, -3) },
    },
    track.attach { target = "lamp", { start = 0.7, stop = 1.3, parent = "hero", node = "body" } },
    track.event { { 0.4, "bang", { size = 3 } }, { 1.1, "ask", hold = true } },
    track.subtitle { { start = 0.2, stop = 0.8, text = "Who goes there?", until_released = true } },
    track.audio { { stop = 1.2, file = "wind.ogg", loop = true, ease_in = 0.4 } },
    track.property { target = "fixed", property = "focus_target", { stop = 0.9, object = "lamp" } },
    track.sequence { { start = 0.5, stop = 1, sequence = inner, rate = 2 } },
  },
}

-- Other random calls may destroy a target, and then a sequencer rightly refuses to start again.
local function on_sequencer(call)
  return function(_, dice)
    dice.with("sequencer", function(player)
      local ok, problem = pcall(call, player, dice)
      assert(ok or problem:find("bound to an object that has been destroyed", 1, true), problem)
    end)
  end
end

return {
  calls = {
    function(world, dice)
      local player = world:sequencer {
        sequence = sequence, repeats = world:random(0, 2),
        finish = dice.among { "restore", "keep" },
        origin = world:find "hero", use_origin_scale = dice.among { true, false },
      }
      player:on("event", function(name) world.data.cue = name .. world.tick end)
      player:play()
    end,
    on_sequencer(function(player, dice)
      player[dice.among { "play", "release", "release", "pause", "stop", "skip",
        "destroy" }](player)
    end),
    function(world, dice)
      world:sound { file = "bang.wav", target = world:find "hero", duration = dice.number(0, 1) }
    end,
    on_sequencer(function(player, dice) player:seek(dice.number(0, 1.5)) end),
    on_sequencer(function(player, dice) player.rate = dice.among { 1, 2, -1, 0.3 } end),
  },
  observe = function(world, see)
    see(world:find "lamp".glow, world:find "hero".glow, world.data.cue)
    see(world:find "hero":node "body")
    for _, player in ipairs(world:objects "sequencer") do see(player.status, player.time) end
    for _, sound in ipairs(world:sounds()) do see(sound.file, sound.time, sound.volume) end
    for _, subtitle in ipairs(world:subtitles()) do see(subtitle.text) end
  end,
}
