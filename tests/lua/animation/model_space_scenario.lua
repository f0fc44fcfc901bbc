local retake = require "retake"
local scenario = require "retake.scenario"
local quat = retake.quat

local function posed(rotations)
  local tracks = {}
  for node, rotation in pairs(rotations) do
    tracks[#tracks + 1] = { node = node, property = "rotation", keys = { { 0, rotation } } }
  end
  return retake.clip { duration = 1, tracks = tracks }
end

local function aiming(t, layer, hips)
  local hero = t:world():spawn { model = retake.mannequin }
  local animator = hero.world:animator { entity = hero }
  animator:play(posed { hips = hips or { yaw = 30 } })
  layer.name, layer.space, layer.mask = "aim", "model", layer.mask or { "spine" }
  animator:add_layer(layer)
  return animator, function(node) return select(2, hero:node(node)) end
end

scenario("an aim holds while the hips turn, by its weight", function(t)
  local animator, rotation = aiming(t, {})
  animator:play(posed { spine = { yaw = -10 } }, { layer = "aim" })
  t:near(rotation "chest", { yaw = -10 }, 0.01)
  t:near(rotation "hips", { yaw = 30 }, 0.01)
  animator:set_layer_weight("aim", 0.25)
  t:near(rotation "chest", { yaw = 20 }, 0.01)
end)

scenario("the clip's own hips count, and a mask spreads the turn", function(t)
  local animator, rotation = aiming(t, { mask = { spine = 0.5, chest = 1 } })
  animator:play(posed { hips = { yaw = -20 }, spine = { yaw = 10 } }, { layer = "aim" })
  t:near(rotation "spine", { yaw = 10 }, 0.01)
  t:near(rotation "chest", { yaw = -10 }, 0.01)
end)

scenario("a fade in from nothing starts at the pose beneath", function(t)
  local animator, rotation = aiming(t, {})
  animator:crossfade(posed { spine = { yaw = 0 } }, 1, { layer = "aim" })
  for tick = 1, 60 do
    animator.world:step()
    t:near(rotation "chest", { yaw = 30 - tick / 2 }, 0.01)
  end
end)

scenario("an additive layer turns about the model's axes", function(t)
  local lean = quat { roll = 40 }
  local animator, rotation = aiming(t, { mode = "additive" }, lean)
  local keys = { { 0, { yaw = 0 } }, { 0.5, { yaw = 50 } } }
  animator:play(retake.clip {
    loop = false, tracks = { { node = "spine", property = "rotation", keys = keys } },
  }, { layer = "aim" })
  t:run(0.6)
  t:near(rotation "chest", quat { yaw = 50 } * lean, 0.01)
end)

scenario("a controller's layer takes the option, and a wrong one is refused", function(t)
  local aim = posed { spine = quat() }
  local function controller(space)
    return retake.controller {
      states = { turn = posed { hips = { yaw = 30 } } },
      layers = { { mask = { "spine" }, space = space, states = { aim = aim } } },
    }
  end
  local hero = t:world():spawn { model = retake.mannequin }
  local animator = hero.world:animator { entity = hero, controller = controller "model" }
  t:near(select(2, hero:node "chest"), { yaw = 0 }, 0.01)
  animator.controller = controller "local"
  t:near(select(2, hero:node "chest"), { yaw = 30 }, 0.01)
  t:raises(function() controller "world" end, "space")
end)
