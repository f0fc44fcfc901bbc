-- Goals are met below nodes with an uneven scale, which shear whatever is turned beneath them.
local retake = require "retake"
local scenario = require "retake.scenario"
local vec3, quat = retake.vec3, retake.quat

local function any_vector()
  return vec3(math.random() - 0.5, math.random() - 0.5, math.random() - 0.5)
end

local function any_stretch()
  local function axis() return (0.5 + 1.5 * math.random()) * (math.random(0, 1) * 2 - 1) end
  return { axis(), axis(), axis() }
end

--- An arm that hangs from two stretched nodes, with a tip along its hand's Z.
local function any_arm(world)
  local nodes = {}
  for i, name in ipairs { "body", "shoulder", "upper", "lower", "hand" } do
    nodes[i] = {
      name = name, parent = i > 1 and i - 1 or nil, position = { 0, 1, 0 },
      rotation = quat.axis_angle(any_vector():normalized(), math.random(360)),
      scale = i <= 2 and any_stretch() or nil,
    }
  end
  nodes[6] = { name = "tip", parent = "hand", position = { 0, 0, 1 } }
  local arm = world:spawn { model = retake.model { nodes = nodes } }
  world:animator { entity = arm }
  return arm
end

--- The point opposite the hand, seen from the upper joint. The arm can always reach it.
local function opposite(arm) return arm:node "upper" * 2 - arm:node "hand" end

local ways_to_reach = {
  { "a constraint", function(arm, goal)
    arm.animator:constrain("hand", { entity = arm.world:spawn { position = goal } })
  end },
  { "a chain", function(arm, goal)
    arm.animator:set_chain_ik("hand", { root = "upper", position = goal })
  end },
  { "a chain with a hint", function(arm, goal)
    arm.animator:set_chain_ik("hand", { root = "upper", position = goal, hint = any_vector() * 9 })
  end },
}

for _, way in ipairs(ways_to_reach) do
  scenario(way[1] .. " puts a node in its place below stretched nodes", function(t)
    for seed = 1, 24 do
      math.randomseed(seed)
      local arm = any_arm(t:world())
      local goal = opposite(arm)
      way[2](arm, goal)
      arm.world:step()
      t:near((arm:node "hand"), goal, 1e-3, "seed " .. seed)
    end
  end)
end

scenario("an aimed node points at its target below stretched nodes", function(t)
  for seed = 1, 24 do
    math.randomseed(seed)
    local arm, target = any_arm(t:world()), vec3(9, 5, 7)
    arm.animator:aim("hand", { position = target })
    local hand = arm:node "hand"
    local pointing = arm:node "tip" - hand
    t:near(pointing:normalized(), (target - hand):normalized(), 1e-3, "seed " .. seed)
  end
end)
