-- Whatever turns a node uses the axes that `entity:node` gives, however its model is mirrored.
local retake = require "retake"
local scenario = require "retake.scenario"
local vec3, quat = retake.vec3, retake.quat

local function any_turn()
  return quat.axis_angle(vec3(math.random(), math.random(), 0.5):normalized(), math.random(360))
end

local function any_mirror()
  local function sign() return math.random(0, 1) * 2 - 1 end
  return { sign(), sign(), sign() }
end

--- An arm of four nodes and a prop beside it, each mirrored in its own way.
local function any_arm(world)
  local nodes = {}
  for i, name in ipairs { "top", "upper", "lower", "hand", "prop" } do
    nodes[i] = {
      name = name, parent = name == "prop" and "top" or i > 1 and i - 1 or nil,
      position = { 0, 1, 0 }, rotation = any_turn(), scale = any_mirror(),
    }
  end
  local arm = world:spawn {
    model = retake.model { nodes = nodes }, rotation = any_turn(), scale = any_mirror(),
  }
  world:animator { entity = arm }
  return arm
end

local function rotation_of(arm, node) return (select(2, arm:node(node))) end

--- Each turns the hand to the rotation. One that cannot choose it gives the rotation to expect.
local ways_to_turn = {
  { "a limb's goal", function(arm, rotation)
    arm.animator:set_ik("hand", { position = arm:node "hand", rotation = rotation })
  end },
  { "a chain's goal", function(arm, rotation)
    local position = arm:node "hand"
    arm.animator:set_chain_ik("hand", { root = "upper", position = position, rotation = rotation })
  end },
  { "an edit", function(arm, rotation)
    arm.animator:on("pose", function(pose) pose:set_world_node("hand", { rotation = rotation }) end)
  end },
  { "an edit of rotation and then of scale", function(arm, rotation)
    local _, _, scale = arm:node "hand"
    arm.animator:on("pose", function(pose)
      pose:set_world_node("hand", { rotation = rotation })
      pose:set_world_node("hand", { scale = scale * 2 })
    end)
  end },
  { "an edit of rotation and scale", function(arm, rotation)
    local _, _, scale = arm:node "hand"
    arm.animator:on("pose", function(pose)
      pose:set_world_node("hand", { rotation = rotation, scale = scale * 2 })
    end)
  end },
  { "a constraint to an entity", function(arm, rotation)
    arm.animator:constrain("hand", { entity = arm.world:spawn { rotation = rotation } })
  end },
  { "a constraint to a node", function(arm)
    arm.animator:constrain("hand", { node = "prop" })
    return rotation_of(arm, "prop")
  end },
  { "a constraint to another's node", function(arm)
    local other = any_arm(arm.world)
    arm.animator:constrain("hand", { entity = other, node = "hand" })
    return rotation_of(other, "hand")
  end },
  { "a match", function(arm, rotation)
    arm.animator:play(retake.clip { duration = 1, tracks = {} })
    arm.animator:match_target { part = "hand", rotation = rotation, stop = 0.02 }
  end },
}

for _, way in ipairs(ways_to_turn) do
  scenario(way[1] .. " turns a node under any mirrors", function(t)
    for seed = 1, 24 do
      math.randomseed(seed)
      local arm, rotation = any_arm(t:world()), any_turn()
      rotation = way[2](arm, rotation) or rotation
      arm.world:step(2)
      t:near(rotation_of(arm, "hand"), rotation, 0.1, "seed " .. seed)
    end
  end)
end

scenario("an aimed axis points at its target under any mirrors", function(t)
  for seed = 1, 24 do
    math.randomseed(seed)
    local arm, target = any_arm(t:world()), vec3(9, 5, 7)
    arm.scale = 1
    local axis = any_turn() * vec3(0, 0, 1)
    arm.animator:aim("hand", { position = target, axis = axis, limit = 180 })
    local position, rotation = arm:node "hand"
    t:near(rotation * axis, (target - position):normalized(), 1e-3, "seed " .. seed)
  end
end)

scenario("a node that is given twice the scale that it shows only grows", function(t)
  for seed = 1, 24 do
    math.randomseed(seed)
    local arm = any_arm(t:world())
    local _, rotation, scale = arm:node "hand"
    arm.animator:on("pose", function(pose)
      pose:set_node("hand", { scale = select(3, pose:node "hand") * 2 })
    end)
    arm.world:step(2)
    t:near(rotation_of(arm, "hand"), rotation, 0.1, "seed " .. seed)
    t:near(select(3, arm:node "hand"), scale * 2, 1e-4, "seed " .. seed)
  end
end)
