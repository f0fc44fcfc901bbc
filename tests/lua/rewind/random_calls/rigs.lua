-- The cameras that need setting up: managers, groups, impulses, paths and custom components.
local retake = require "retake"

local rail = retake.spline { { -5, 1, 0 }, { 0, 2, 5 }, { 5, 1, 0 } }

local spiral = retake.body.custom {
  data = { angle = 0 },
  update = function(state, dt, data)
    data.angle = data.angle + dt
    local way = retake.vec3(math.cos(data.angle), 0.1, math.sin(data.angle))
    state.position = state.position + way * dt
  end,
}

local function pair(world, dice)
  local target = dice.object "entity"
  local railed = world:vcam {
    follow = target, look_at = target, aim = retake.aim.composer {},
    body = retake.body.dolly { spline = rail, auto = true },
    extensions = { retake.extension.confine { min = { -3, 0, -3 }, max = { 3, 3, 3 } } },
  }
  local custom = world:vcam {
    body = spiral, look_at = target, extensions = { retake.extension.impulse_listener {} },
  }
  return railed, custom
end

local managers = {
  function(world, a, b) return world:clear_shot { a, b } end,
  function(world, a, b) return world:mixer { { a, weight = 1 }, { b, weight = 3 } } end,
  function(world, a, b)
    return world:shot_list { { a, hold = 0.2 }, { b, hold = 0.3 }, loop = true }
  end,
  function(world, a, b, dice)
    return world:state_camera { animator = dice.object "animator", states = { move = a, jump = b } }
  end,
}

return {
  calls = {
    function(world, dice)
      local a, b = pair(world, dice)
      dice.among(managers)(world, a, b, dice).priority = world:random(6)
    end,
    function(world, dice)
      local group = world:group { dice.object "entity" }
      group:add(dice.object "entity", { weight = 2, radius = 1 })
      dice.with("vcam", function(vcam) vcam.look_at = group end)
    end,
    function(world, dice)
      world:impulse { direction = dice.place(), duration = dice.number(0.1, 1), radius = 20 }
    end,
  },
  observe = function(world, see) see(#world:objects "group", #world:objects "impulse") end,
}
