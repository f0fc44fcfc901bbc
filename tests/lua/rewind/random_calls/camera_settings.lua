-- The camera settings that no default reaches, managers within managers, and a second brain.
local retake = require "retake"

local body, aim, extension = retake.body, retake.aim, retake.extension

local circuit = retake.spline { { -4, 1, 0 }, { 0, 2, 4 }, { 4, 1, 0 }, closed = true }
local counting = {
  data = { time = 0 },
  update = function(state, dt, data)
    data.time = data.time + dt
    state.rotation = state.rotation * retake.quat.axis_angle({ 0, 1, 0 }, math.sin(data.time))
  end,
}

local bodies = {
  body.orbit {
    rings = { { 4, 2 }, { 2, 5 }, { 0, 3 } }, input = "look", recenter = 0.2, damping = 0.5,
  },
  body.framing { dead_zone = { 0.2, 0.1 }, lookahead = 0.3, damping = { 0.3, 0.6, 1 } },
  body.third_person { shoulder = { 0.5, 1.5, 0 }, damping = 0.4 },
  body.dolly { spline = circuit, speed = 3 },
  body.lock { damping = 0.5 },
}
for _, binding in ipairs { "world", "yaw", "no_roll", "full", "on_assign", "lazy" } do
  table.insert(bodies, body.follow { offset = { 1, 2, -4 }, binding = binding, damping = 0.7 })
end
local aims = {
  aim.composer { dead_zone = { 0.1, 0.1 }, lookahead = 0.2, damping = 0.5 },
  aim.pan_tilt { input = "look", recenter = 0.2 },
  aim.custom(counting),
}
local noises = {
  retake.noise.perlin { profile = "handheld", amplitude = 2 }, retake.noise.custom(counting),
}
local extensions = {
  extension.deocclude { radius = 0.3, damping = 0.6 },
  extension.deocclude {
    strategy = "slide", ease_in = 0.5, max_speed = 9, patience = 0.2, min_distance = 1,
    keep_in_frame = true,
  },
  extension.confine {
    polygon = { { -4, 0 }, { 4, 0 }, { 4, 4 }, { 0, 1 }, { -4, 4 } }, damping = 0.3,
  },
  extension.group_framing { damping = 0.5 },
  extension.follow_zoom { width = 3, damping = 0.5 },
  extension.custom { data = counting.data, after_aim = counting.update },
}

local function tuned(world, dice)
  local target = dice.object "entity"
  return world:vcam {
    follow = target, look_at = target, position = dice.place(), priority = world:random(6),
    body = dice.among(bodies), aim = dice.among(aims), noise = dice.among(noises),
    extensions = { dice.among(extensions) }, channel = dice.among { "default", "side" },
    lens = { projection = dice.among { "perspective", "orthographic" }, dutch = dice.number(0, 9) },
    blend_hint = dice.among { "linear", "spherical", "cylindrical" },
    inherit_position = dice.among { true, false },
  }
end

return {
  setup = function(world)
    world:brain {
      name = "side", channels = { "side" }, up = { 0, 0, 1 }, default_blend = 0.4,
      avoid_solids = true,
    }
  end,
  calls = {
    tuned,
    function(world, dice)
      local hero, enemy = dice.object "entity", dice.object "entity"
      if not hero then return end
      local rig = dice.among { "lock_on", "two_fighters" }
      retake.rigs[rig](hero, enemy, { priority = world:random(8), channel = "side" })
      retake.rigs.over_the_shoulder(hero, { priority = world:random(8) }).body.ignore = { enemy }
    end,
    function(world, dice)
      local mixer = world:mixer { tuned(world, dice), tuned(world, dice) }
      local clearest = world:clear_shot { mixer, tuned(world, dice), min_duration = 0.1 }
      world:shot_list {
        { clearest, hold = 0.3 }, { tuned(world, dice), hold = 0.2, blend = 0.15 },
        loop = true, priority = world:random(8),
      }
    end,
    function(_, dice) dice.with("vcam", function(vcam) vcam.weight = dice.number(0, 2) end) end,
    function(world, dice)
      world:find "side".blend_update = dice.among { "auto", "late", "fixed" }
    end,
  },
  observe = function(world, see)
    local picture = world:find "side".output
    see(picture.position, picture.rotation, picture.fov)
  end,
}
