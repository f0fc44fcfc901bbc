-- Springs, long chains, constraints and layers in model space.
local retake = require "retake"

local plain = retake.mannequin:with_springs {}
local floppy = retake.mannequin:with_springs {
  { node = "left_lower_arm", drag = 0.2, gravity = { 0, -1, 0 }, radius = 0.03 },
  { node = "neck", center = "hips" },
  colliders = { { node = "hips", tail = { 0, 0.4, 0 }, radius = 0.15 } },
}

-- The other systems call any animator, and expect these parameters and states.
local controller = retake.controller {
  parameters = { speed = "float", jump = "trigger" },
  ik = true,
  default = "move",
  states = { move = plain.clips.run, jump = plain.clips.jump },
}

local function dolls(world)
  local found = {}
  for _, entity in ipairs(world:objects "entity") do
    found[#found + 1] = (entity.model == floppy or entity.model == plain) and entity or nil
  end
  return found
end

local function add_doll(world, is_animated)
  local doll = world:spawn { model = floppy }
  if not is_animated then return end
  local animator = world:animator { entity = doll, controller = controller }
  animator:add_layer { name = "aim", mask = { "spine" }, space = "model", weight = 0.7 }
  animator:play("idle", { layer = "aim" })
  animator:set_chain_ik("head", { root = "spine", position = { 0, 1.4, 0.3 } })
  animator:constrain("right_hand", { node = "chest", offset = { 0, 0, 0.3 } })
end

local function on_doll(call)
  return function(world, dice)
    local doll = dice.among(dolls(world))
    if doll then call(doll, dice, world) end
  end
end

return {
  setup = function(world) add_doll(world, true) end,
  calls = {
    function(world, dice) add_doll(world, dice.chance(0.5)) end,
    on_doll(function(doll, dice) doll.model = dice.chance(0.8) and floppy or plain end),
    on_doll(function(doll, dice)
      if not doll.springs then return end
      doll.springs.wind, doll.springs.weight = dice.place(), dice.among { 0, 0.5, 1 }
      if dice.chance(0.3) then doll.springs:reset() end
    end),
    on_doll(function(doll, dice)
      if not doll.animator then return end
      doll.animator:set_chain_ik("head", dice.chance(0.7) and {
        root = "spine", position = dice.place(), hint = dice.place(), weight = dice.number(0, 1),
      } or nil)
    end),
    on_doll(function(doll, dice, world)
      if not doll.animator then return end
      doll.animator:constrain("right_hand", dice.chance(0.7) and {
        entity = world:spawn { position = dice.place() }, weight = dice.number(0, 1),
      } or nil)
    end),
  },
  observe = function(world, see)
    for _, doll in ipairs(dolls(world)) do
      for _, node in ipairs { "head", "left_hand", "right_hand" } do see(doll:node(node)) end
    end
  end,
}
