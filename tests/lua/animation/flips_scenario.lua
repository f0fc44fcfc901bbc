-- A fade never flips a joint, even as its two clips pass through being half a turn apart.
local retake = require "retake"
local scenario = require "retake.scenario"
local sequencer = require("tests.support.sequences").sequencer
local quat, track = retake.quat, retake.track

local model = retake.model { nodes = { { name = "arm" } } }

--- Turns evenly about Y in one second, and is then turned by `tilt`.
local function swing(from, to, tilt)
  local keys = {}
  for i = 0, 8 do
    local turn = quat.axis_angle({ 0, 1, 0 }, from + (to - from) * i / 8)
    keys[i + 1] = { i / 8, turn * quat.axis_angle({ 1, 0, 0 }, tilt or 0) }
  end
  return retake.clip {
    duration = 1, loop = false, tracks = { { node = "arm", property = "rotation", keys = keys } },
  }
end

local function stage(t, options)
  local world = t:world(options)
  local hero = world:spawn { name = "hero", model = model }
  return world, hero:socket "arm", world:animator { entity = hero }
end

--- At 60% of the way the two are half a turn apart. The blend goes on as it began.
local from, to = swing(-75, -100), swing(75, 100)
local function expected(time)
  return quat.axis_angle({ 0, 1, 0 }, (75 + 25 * time) * (2 * time - 1))
end

local FADES = {
  crossfade = function(_, animator)
    animator:play(from)
    animator:crossfade(to, 1)
  end,
  ["a layer that fades in"] = function(_, animator)
    animator:play(from)
    animator:add_layer { name = "top" }
    animator:crossfade(to, 1, { layer = "top" })
  end,
  ["a layer whose weight a script raises"] = function(world, animator)
    animator:play(from)
    animator:add_layer { name = "top", weight = 0 }
    animator:play(to, { layer = "top" })
    world:on("tick", function() animator:set_layer_weight("top", math.min(world.time, 1)) end)
  end,
  ["a section's ease in"] = function(world, animator)
    animator:play(from)
    sequencer(world, {
      track.animation { target = "hero", { clip = to, stop = 2, ease_in = 1, loop = false } },
    }):play()
  end,
  ["a section's ease out"] = function(world, animator)
    animator:play(to)
    sequencer(world, {
      track.animation { target = "hero", { clip = from, stop = 1, ease_out = 1 } },
    }):play()
  end,
  ["overlapping sections"] = function(world)
    local scene = sequencer(world, { track.animation {
      target = "hero",
      { clip = from, stop = 1, ease_out = 1 }, { clip = to, stop = 2, ease_in = 1, loop = false },
    } })
    scene:play()
    return scene
  end,
}

for name, start in retake.pairs(FADES) do
  scenario("the joint keeps its way round in " .. name, function(t)
    local world, arm, animator = stage(t, { interpolate = true, tick_rate = 17 })
    start(world, animator)
    for frame = 1, 98 do
      world:update(0.01)
      t:near(arm.rotation, expected(world.time), 0.1, "tick " .. world.tick)
      if world.tick > 0 then
        t:near(arm.render_rotation, expected(frame / 100 - 1 / 17), 0.1, "frame " .. frame)
      end
    end
  end)
end

scenario("the weight of an additive or a model-space layer keeps the way round too", function(t)
  for seed = 1, 16 do
    math.randomseed(seed)
    local world, arm, animator = stage(t, { interpolate = true, tick_rate = math.random(15, 60) })
    local beneath, turn = math.random(-170, 170), math.random(220, 340) * (seed % 8 < 4 and 1 or -1)
    local adds, in_model = seed % 2 == 0, seed % 4 ~= 0
    animator:play(swing(beneath, beneath))
    animator:add_layer {
      name = "top", weight = 0, mode = adds and "additive" or "override",
      space = in_model and "model" or "local",
    }
    animator:play(swing(beneath, beneath + turn), { layer = "top" })
    world:on("tick", function() animator:set_layer_weight("top", math.min(world.time, 1)) end)
    local function turned(time) return quat.axis_angle({ 0, 1, 0 }, beneath + turn * time ^ 2) end
    for frame = 1, 98 do
      world:update(0.01)
      local drawn = math.max(frame / 100 - 1 / world.tick_rate, 0)
      t:near(arm.rotation, turned(world.time), 0.1, "seed " .. seed)
      t:near(arm.render_rotation, turned(drawn), 0.1, "drawn, seed " .. seed)
    end
  end
end)

scenario("a masked layer in model space fades in and out over hips that turn round", function(t)
  local body = retake.model { nodes = { { name = "hips" }, { name = "spine", parent = "hips" } } }
  local function turning(node, first, last)
    return retake.clip { loop = false, tracks = { {
      node = node, property = "rotation", keys = { { 0, { yaw = first } }, { 1, { yaw = last } } },
    } } }
  end
  for seed = 1, 12 do
    math.randomseed(seed)
    local world = t:world { interpolate = true, tick_rate = math.random(15, 60) }
    local hero, sign = world:spawn { model = body }, seed % 4 < 2 and 1 or -1
    local first, last = sign * math.random(120, 170), sign * math.random(190, 280)
    local fades_in = seed % 2 == 0
    local animator, spine = world:animator { entity = hero }, hero:socket "spine"
    animator:play(turning("hips", first, last))
    animator:add_layer { name = "aim", mask = { "spine" }, space = "model" }
    if fades_in then
      animator:crossfade(turning("spine", 0, 0), 1, { layer = "aim" })
    else
      animator:play(turning("spine", 0, 0), { layer = "aim" })
      animator:stop { layer = "aim", fade = 1 }
    end
    local function turned(time)
      local share_of_hips = fades_in and 1 - time or time
      return quat.axis_angle({ 0, 1, 0 }, (first + (last - first) * time) * share_of_hips)
    end
    for frame = 1, 98 do
      world:update(0.01)
      local drawn = math.max(frame / 100 - 1 / world.tick_rate, 0)
      t:near(spine.world_rotation, turned(world.time), 0.1, "seed " .. seed)
      t:near(spine.render_rotation, turned(drawn), 0.1, "drawn, seed " .. seed)
    end
  end
end)

scenario("a seek into a cross-fade finds the way round that playing takes", function(t)
  local world, arm = stage(t)
  local scene = FADES["overlapping sections"](world)
  for _, time in ipairs { 0.8, 0.3, 0.95, 0.65 } do
    scene:seek(time)
    t:near(arm.rotation, expected(time), 0.1)
  end
end)

scenario("a layer whose weight comes to rest goes over to the short way, with no jump", function(t)
  local world, arm, animator = stage(t)
  animator:play(from)
  animator:add_layer { name = "top", weight = 0 }
  animator:play(to, { layer = "top" })
  world:on("tick", function() animator:set_layer_weight("top", math.min(world.time, 0.75)) end)
  for _ = 1, 120 do
    local before = arm.rotation
    world:step()
    t:near(arm.rotation, before, 4)
  end
  t:near(arm.rotation, quat.axis_angle({ 0, 1, 0 }, -100 - 0.75 * 160), 0.1)
end)

scenario("the way round rewinds", function(t)
  local world, arm, animator = stage(t)
  local recorder = world:recorder()
  FADES.crossfade(world, animator)
  world:run(1.5)
  for _, tick in ipairs { 50, 20, 40 } do
    recorder:seek { tick = tick }
    t:near(arm.rotation, expected(tick / 60), 0.1)
  end
end)

scenario("random fades, interrupted and through blend trees, never jump", function(t)
  for seed = 1, 40 do
    math.randomseed(seed)
    local function any_motion()
      local start, tilt = math.random(-180, 180), math.random(-20, 20)
      local stop = start + math.random(-300, 300)
      if math.random() < 0.7 then return swing(start, stop, tilt) end
      return retake.blend_1d {
        parameter = "mix", { -1, swing(start, stop, tilt) }, {
          1, swing(start + 30, stop + 30, tilt),
        },
      }
    end
    local world, arm, animator = stage(t, { tick_rate = 240 })
    animator:play(any_motion())
    local before = arm.rotation
    for _ = 1, 4 do
      animator:crossfade(any_motion(), 0.5)
      for _ = 1, math.random(40, 130) do
        world:step()
        -- A clip turns 1.25° in a tick, the blend 1.5°, and each of two windings 3°.
        t:near(arm.rotation, before, 9, ("seed %d, tick %d"):format(seed, world.tick))
        before = arm.rotation
      end
    end
  end
end)

--- Each changes what a layer with a partial mask or weight shows, or what lies beneath it.
local MASKED_FADES = {
  ["its own cross-fade"] = function(_, animator, clip)
    animator:crossfade(clip, 0.5, { layer = "top" })
  end,
  ["its fade to nothing"] = function(_, animator, clip, turn)
    if turn % 2 == 0 then return animator:stop(0.5, { layer = "top" }) end
    animator:crossfade(clip, 0.5, { layer = "top" })
  end,
  ["a cross-fade beneath it"] = function(_, animator, clip) animator:crossfade(clip, 0.5) end,
  ["a fade of its weight"] = function(tick, animator, _, turn)
    animator:set_layer_weight("top", turn % 2 == 0 and tick / 120 or 1 - tick / 120)
  end,
}

for name, fade in retake.pairs(MASKED_FADES) do
  scenario("a partly covered joint never jumps in " .. name, function(t)
    for seed = 1, 18 do
      math.randomseed(seed)
      local function any_clip()
        local start = math.random(-180, 180)
        return swing(start, start + math.random(-300, 300), math.random(-20, 20))
      end
      local world, arm, animator = stage(t, { tick_rate = 240 })
      animator:play(any_clip())
      local share = 0.2 + 0.6 * math.random()
      local by_weight = seed % 3 == 0 and name ~= "a fade of its weight"
      animator:add_layer(by_weight and { name = "top", weight = share }
        or { name = "top", mask = { arm = share } })
      animator:play(any_clip(), { layer = "top" })
      local before = arm.rotation
      for turn = 1, 3 do
        for tick = 1, 119 do
          if tick == 1 or name == "a fade of its weight" then
            fade(tick, animator, any_clip(), turn)
          end
          world:step()
          -- A flip would turn it by the masked share of 360°.
          t:near(arm.rotation, before, 9, ("seed %d, tick %d"):format(seed, world.tick))
          before = arm.rotation
        end
      end
    end
  end)
end

scenario("a partly masked joint ends on the short way, and its way there rewinds", function(t)
  local world, arm, animator = stage(t)
  local recorder = world:recorder()
  animator:play(from)
  animator:add_layer { name = "top", mask = { arm = 0.5 } }
  animator:play(swing(60, 60), { layer = "top" })
  animator:crossfade(swing(140, 140), 0.9, { layer = "top" })
  local seen = { [0] = arm.rotation }
  for tick = 1, 120 do
    world:step()
    seen[tick] = arm.rotation
    -- The blend turns it by up to 1° in a tick, and the unwinding by 4°.
    t:near(seen[tick], seen[tick - 1], 5)
  end
  t:near(arm.rotation, quat.axis_angle({ 0, 1, 0 }, -100 - 0.5 * 120), 0.1)
  for _, tick in ipairs { 70, 20, 45 } do
    recorder:seek { tick = tick }
    t:equal(arm.rotation, seen[tick])
  end
end)
