-- Origins that are scaled, and origins that move on the tick in which a value is kept.
local retake = require "retake"
local scenario = require "retake.scenario"
local slider = require "tests.support.slider"
local sequencer = require("tests.support.sequences").sequencer
local quat, track, vec3 = retake.quat, retake.track, retake.vec3

local function any_vector(size)
  return vec3(math.random() - 0.5, math.random() - 0.5, math.random() - 0.5) * size
end

local function any_turn() return quat.axis_angle(any_vector(1), math.random(-180, 180)) end

local function any_factor() return (math.random(0, 1) * 2 - 1) * (0.5 + math.random()) end

scenario("an origin's scale is ignored by default", function(t)
  local world = t:world()
  local stage, prop = world:spawn { scale = { -2, 3, 4 } }, world:spawn { name = "prop" }
  sequencer(world, { track.transform { target = "prop", { position = { 1, 1, 1 }, scale = 2 } } },
    { origin = stage, duration = 1 }):play()
  t:equal({ prop.position, prop.scale }, { vec3(1, 1, 1), vec3(2, 2, 2) })
end)

scenario("with use_origin_scale, a scene is placed as the origin's children are", function(t)
  for seed = 1, 30 do
    math.randomseed(seed)
    local world, label = t:world(), "seed " .. seed
    local function any_stage(parent)
      return world:spawn {
        parent = parent, position = any_vector(9), rotation = any_turn(),
        scale = { any_factor(), any_factor(), any_factor() },
      }
    end
    -- A stretched parent shears the origin, and so does a turn within a stretched origin.
    local origin = any_stage(seed % 3 > 0 and any_stage() or nil)
    local stage = world:spawn { parent = origin }
    if seed % 5 < 2 then stage.position, stage.rotation = any_vector(2), any_turn() end
    local place, turn = any_vector(9), any_turn()
    local child = world:spawn { parent = stage, position = place, rotation = turn, scale = 2 }
    local seen = world:spawn { parent = stage, position = place + turn * vec3(0, 0, -3) }
    local prop, camera = world:spawn { name = "prop" }, world:vcam { name = "camera" }
    local scene = sequencer(world, {
      track.transform { target = "prop", { position = place, rotation = turn, scale = 2 } },
      track.transform { target = "camera", { position = place, rotation = turn } },
    }, {
      origin = origin, origin_position = stage.position, origin_rotation = stage.rotation,
      use_origin_scale = true, duration = 1,
      spawnables = { extra = { position = place, rotation = turn, scale = 2 } },
    })
    if seed % 2 == 0 then scene:seek(0.5) else scene:play() end
    world:step()
    local size = origin.scale * (origin.parent and origin.parent.scale or 1)
    for _, entity in ipairs { prop, world:find "extra" } do
      t:near(entity.position, child.world_position, 1e-4, label)
      t:near(entity.rotation, child.world_rotation, 0.1, label)
      t:near(entity.scale, size * 2, 1e-5, label)
    end
    local sight = seen.world_position - camera.position
    t:near(camera.rotation * vec3(0, 0, -sight:length()), sight, 1e-4, label)
  end
end)

scenario("a mirrored origin mirrors the root motion of an actor that takes its scale", function(t)
  local clip = retake.clip { duration = 1, tracks = {
    { node = "body", property = "position", keys = { { 0, { 0, 0, 0 } }, { 1, { 2, 0, 4 } } } },
  } }:with { root_motion = { node = "body" } }
  local world = t:world()
  local hero = world:spawn { name = "hero", model = slider.model }
  sequencer(world, {
    track.transform { target = "hero", { position = { 1, 0, 0 }, scale = 1 } },
    track.animation { target = "hero", { clip = clip, stop = 1 } },
  }, { origin = world:spawn { scale = { -2, 2, 2 } }, use_origin_scale = true }):seek(0.5)
  t:near(hero.position, { -4, 0, 4 }, 1e-4)
end)

for name, duration in retake.pairs { sequence = 0.5, section = 2 } do
  scenario("a place that is kept as its " .. name .. " ends has that tick's origin", function(t)
    local world = t:world()
    local ship = world:spawn { physics = { velocity = { 0, 0, 6 }, gravity = 0 } }
    ship:on("late_tick", function()
      ship.rotation = quat.axis_angle({ 0, 1, 0 }, 3 * world.tick)
    end)
    local prop = world:spawn { name = "prop" }
    sequencer(world, { track.transform {
      target = "prop", { stop = 0.5, position = { 0, 0, 1 }, rotation = quat() },
    } }, { origin = ship, finish = "keep", duration = duration }):play()
    world:run(1)
    t:near(prop.position, { 1, 0, 3 }, 1e-4)
    t:near(prop.rotation, quat.axis_angle({ 0, 1, 0 }, 90), 0.1)
  end)
end

scenario("a place that is kept on a sheared origin has that tick's origin", function(t)
  local world = t:world()
  local ship = world:spawn { parent = world:spawn { scale = { 3, 1, 1 } } }
  ship:on("late_tick", function() ship.rotation = quat.axis_angle({ 0, 1, 0 }, world.tick) end)
  local prop = world:spawn { name = "prop" }
  sequencer(world, { track.transform { target = "prop", { stop = 0.5, position = { 0, 0, 2 } } } },
    { origin = ship, use_origin_scale = true, finish = "keep", duration = 2 }):play()
  world:run(1)
  t:near(prop.position, { 3, 0, math.sqrt(3) }, 1e-4)
end)

scenario("a place that is kept on a flat or thin origin has that tick's origin", function(t)
  for seed = 1, 24 do
    math.randomseed(seed)
    local world, thin = t:world(), { 1, ({ 0, 1e-6, 1e-4 })[seed % 3 + 1], 1 }
    local ship = world:spawn { scale = seed % 2 == 0 and thin or 1 }
    local deck = world:spawn {
      parent = ship, position = any_vector(9), rotation = any_turn(),
      scale = seed % 2 == 1 and thin or 1,
    }
    local stage = world:spawn { parent = deck, rotation = any_turn() }
    local child = world:spawn { parent = stage, position = any_vector(9) }
    ship:on("late_tick", function() ship.position, ship.rotation = any_vector(9), any_turn() end)
    local prop = world:spawn { name = "prop" }
    sequencer(world, {
      track.transform { target = "prop", { stop = 0.5, position = child.position } },
    }, {
      origin = deck, origin_rotation = stage.rotation, use_origin_scale = true,
      finish = "keep", duration = 2,
    }):play()
    world:step(30)
    t:near(prop.position, child.world_position, 1e-4, "seed " .. seed)
  end
end)

local ways_to_jump = {
  warp = function(stage) stage:warp { -100, 0, 0 } end,
  ["new parent"] = function(stage, deck) stage.parent = deck.parent end,
  ["ancestor's new parent"] = function(_, deck) deck.parent = nil end,
  ["end"] = function(stage) stage:destroy() end,
}

for way, jump in retake.pairs(ways_to_jump) do
  scenario("an origin's " .. way .. " is not drawn as travel of the scene", function(t)
    for seed = 1, 12 do
      math.randomseed(seed)
      local world = t:world { interpolate = true }
      local ship = world:spawn { position = { 50, 0, 0 } }
      local deck = world:spawn { parent = ship, position = { 50, 0, 0 } }
      local stage, prop = world:spawn { parent = deck }, world:spawn { name = "prop" }
      local tick = seed % 2 == 0 and 12 or math.random(11) -- The place is kept on tick 12.
      world:on(({ "tick", "late_tick" })[math.random(2)], function()
        if world.tick == tick then jump(stage, deck) end
      end)
      sequencer(world, {
        track.transform { target = "prop", { stop = 0.2, position = { 0, 1, 0 } } },
      }, { origin = stage, finish = "keep", duration = 1 }):play()
      for _ = 1, 40 do
        world:update(1 / 144)
        t:near(prop.render_position, prop.position, 1e-4, "seed " .. seed)
      end
      if stage.alive then t:near(prop.position, stage.world_position + vec3(0, 1, 0), 1e-4) end
    end
  end)
end

scenario("a scene travels on when its origin boards a parent where it stands", function(t)
  local world = t:world { interpolate = true }
  local ship, stage = world:spawn { position = { 50, 0, 0 } }, world:spawn {}
  local prop = world:spawn { name = "prop" }
  world:on("tick", function()
    local place = stage.world_position
    if world.tick == 6 then
      stage.parent = ship
      stage.world_position = place
    end
    stage.world_position = { world.tick, 0, 0 }
  end)
  sequencer(world, { track.transform { target = "prop", { position = { 0, 0, 0 } } } },
    { origin = stage, duration = 1 }):play()
  for _ = 1, 30 do
    world:update(1 / 144)
    t:near(prop.render_position, stage.render_position, 1e-4)
  end
end)

scenario("a scene jumps to an origin that replaces its own, and then travels with it", function(t)
  for _, event in ipairs { "tick", "late_tick" } do
    local world = t:world { interpolate = true }
    local old, prop = world:spawn {}, world:spawn { name = "prop" }
    local new = world:spawn {
      position = { 100, 0, 0 }, physics = { velocity = { 0, 0, 6 }, gravity = 0 },
    }
    local scene = sequencer(world, {
      track.transform { target = "prop", { position = { 0, 0, 0 } } },
    }, { origin = old, duration = 1 })
    scene:play()
    world:on(event, function() scene.origin = world.tick < 5 and old or new end)
    for _ = 1, 30 do
      world:update(1 / 144)
      t:near(prop.render_position.x, world.tick < 5 and 0 or 100, 1e-4, event)
      if world.tick > 5 then t:near(prop.render_position, new.render_position, 1e-4, event) end
    end
  end
end)
