-- IK on long chains, and constraints.
local retake = require "retake"
local scenario = require "retake.scenario"
local vec3, quat = retake.vec3, retake.quat

local function way(world)
  return vec3(world:random() - 0.5, world:random() - 0.5, world:random() - 0.5):normalized()
end

-- A chain that is 2 m long in its model and 3 m in the world, with joints bent by up to `kink`.
local function tentacle(world, count, kink)
  local nodes = { { name = "n0", rotation = { roll = 20 } } }
  for i = 1, count do
    local turn = way(world) * kink
    nodes[i + 1] = { name = "n" .. i, parent = i, position = { 0, 2 / count, 0 },
      rotation = { yaw = turn.x, pitch = turn.y, roll = turn.z } }
  end
  local boat = world:spawn { position = { 4, 1, 0 }, rotation = { yaw = 50 }, scale = 1.5 }
  local entity = world:spawn { model = retake.model { nodes = nodes }, parent = boat }
  return entity, world:animator { entity = entity }, "n" .. count
end

scenario("a chain of any length reaches any goal, with its bones' lengths", function(t)
  local world = t:world()
  for _, count in ipairs { 2, 3, 7, 40 } do
    for _, kink in ipairs { 0, 50 } do
      local entity, animator, tip = tentacle(world, count, kink)
      local root = entity:node "n0"
      for _ = 1, 25 do
        local direction, distance = way(world), 0.2 + 3.3 * world:random()
        local turn = { yaw = 360 * world:random(), pitch = 30 }
        animator:set_chain_ik(tip,
          { root = "n0", position = root + direction * distance, rotation = turn })
        local position, rotation = entity:node(tip)
        t:near(position, root + direction * math.min(distance, 3), 1e-3, count)
        t:near(rotation, turn, 0.05)
        t:near(entity:node("n2"):distance((entity:node "n1")), 3 / count, 1e-4)
      end
    end
  end
end)

scenario("a straight chain curls evenly and smoothly towards its hint", function(t)
  local world = t:world()
  local entity, animator, tip = tentacle(world, 6, 0)
  local root, rest = entity:node "n0", entity:node(tip)
  local along = (rest - root):normalized()
  local side, last = along:cross(vec3(0, 0, 1)):normalized(), nil
  for step = 1, 200 do
    animator:set_chain_ik(tip, { root = "n0", position = rest - along * (0.1 + step / 100),
      hint = root + side * 5 })
    local middle = entity:node "n3"
    t:near((middle - root - along * (middle - root):dot(along)):normalized(), side, 1e-2)
    local chord = root:distance((entity:node "n2"))
    t:near(middle:distance((entity:node "n5")), chord, 1e-4)
    assert(not last or middle:distance(last) < 0.03)
    last = middle
  end
  local goal = entity:node(tip)
  animator:set_chain_ik(tip, { weight = 0.5 })
  t:near(entity:node(tip), (goal + rest) / 2, 1e-3)
  world:shift_origin { 64, 0, 0 }
  t:near(entity:node(tip) - entity:node "n0", (goal + rest) / 2 - root, 1e-3)
  animator:set_chain_ik(tip, nil)
  t:near(entity:node(tip) - entity:node "n0", rest - root, 1e-4)
end)

local function swordsman(t, options)
  local world = t:world(options)
  local deck = world:spawn { position = { 3, 1, 0 }, rotation = { yaw = 40 }, scale = 2 }
  local hero = world:spawn { model = retake.mannequin, parent = deck }
  local animator = world:animator { entity = hero }
  animator:play "run"
  return world, hero, animator
end

scenario("the second hand stays on a weapon, also between ticks", function(t)
  local world, hero, animator = swordsman(t, { interpolate = true })
  local sword = world:spawn { parent = hero:socket "right_hand" }
  local grip = world:spawn { parent = sword, position = { 0, 0, 0.05 }, rotation = { roll = 90 } }
  local left = hero:socket "left_hand"
  local forearm = hero:node("left_hand"):distance((hero:node "left_lower_arm"))
  animator:constrain("right_hand", { node = "chest", offset = { 0, 0, 0.25 } })
  animator:constrain("left_hand", { entity = grip })
  world:step()
  for frame = 1, 40 do
    if frame == 20 then world:shift_origin { 32, 0, 0 } end
    world:update(1 / 144)
    t:near(left.world_position, grip.world_position, 1e-3)
    t:near(left.world_rotation, grip.world_rotation, 0.05)
    t:near(left.render_position, grip.render_position, 1e-3)
    t:near(hero:node("left_hand"):distance((hero:node "left_lower_arm")), forearm, 1e-4)
  end
end)

scenario("a node copies an entity by its weights, until that is destroyed", function(t)
  local world, hero, animator = swordsman(t)
  animator.speed = 0
  local position, rotation = hero:node "head"
  local lure = world:spawn {}
  animator:constrain("head", { entity = lure, position_weight = 0.25, rotation_weight = 0.5 })
  lure.position, lure.rotation = position + vec3(0, 1, 0), quat { yaw = 60 } * rotation
  world:step()
  t:near(hero:node "head", position + vec3(0, 0.25, 0), 1e-4)
  t:near(select(2, hero:node "head"), quat { yaw = 30 } * rotation, 0.05)
  animator:constrain("head", { weight = 0.5 })
  t:near(hero:node "head", position + vec3(0, 0.5, 0), 1e-4)
  lure:destroy()
  world:step()
  t:near(hero:node "head", position, 1e-4)
end)

scenario("a node copies another character's node", function(t)
  local world, hero, animator = swordsman(t)
  local friend = world:spawn { model = retake.mannequin }
  world:animator { entity = friend }:play "walk"
  animator:constrain("left_hand", { entity = friend, node = "right_hand", move = "node" })
  t:run(0.3)
  t:near(hero:node "left_hand", friend:node "right_hand", 1e-4)
end)

scenario("a recorder with `only` brings both back, and takes them away", function(t)
  local world, hero, animator = swordsman(t)
  local recorder = world:recorder { only = hero }
  local function pose() return { (hero:node "head"), (hero:node "left_hand") } end
  world:step()
  local free = pose()
  animator:set_chain_ik("head", { root = "spine", position = { 4, 3, 1 } })
  animator:constrain("left_hand", { node = "right_hand" })
  world:step()
  local held = pose()
  animator:set_chain_ik("head", nil)
  animator:constrain("left_hand", nil)
  world:step()
  recorder:seek { tick = 2 }
  t:equal(pose(), held)
  recorder:seek { tick = 1 }
  t:equal(pose(), free)
end)

scenario("a bad chain or constraint is refused with its cause", function(t)
  local _, hero, animator = swordsman(t)
  for text, call in pairs {
    ["root: a new chain needs one"] = { "set_chain_ik", "head", { position = { 0, 0, 0 } } },
    ["position: a chain needs one"] = { "set_chain_ik", "head", { root = "spine" } },
    ["'head' is not above"] = { "set_chain_ik", "spine", { root = "head" } },
    ["needs an entity or a node"] = { "constrain", "head", {} },
    ["carries its source"] = { "constrain", "chest", { entity = hero:socket "left_hand" } },
    ["a limb needs two nodes"] = { "constrain", "hips", { entity = hero, move = "limb" } },
    ["no model"] = { "constrain", "head", { entity = hero.parent, node = "head" } },
  } do
    t:raises(function() animator[call[1]](animator, call[2], call[3]) end, text)
  end
end)

scenario("a chain of constraints holds within the tick, whichever animator is oldest", function(t)
  local model = retake.model { nodes = { { name = "hook" } } }
  for seed = 1, 20 do
    local world, chain = t:world { seed = seed }, {}
    for i = 1, 5 do
      local entity = world:spawn { model = model }
      table.insert(chain, world:random(i), world:animator { entity = entity })
    end
    chain[1]:on("pose", function(pose)
      pose:set_node("hook", { position = { world.tick, 0, 0 } })
    end)
    for i = 2, #chain do
      local source, offset = chain[i - 1].entity, { 0, 1, 0 }
      chain[i]:constrain("hook", world:random(2) == 1
        and { entity = source, node = "hook", offset = offset }
        or { entity = source:socket "hook", offset = offset })
    end
    local load = chain[5].entity:socket "hook"
    for tick = 1, 3 do
      world:step()
      t:near(load.world_position, { tick, 4, 0 }, 1e-5, "seed " .. seed)
    end
  end
end)
