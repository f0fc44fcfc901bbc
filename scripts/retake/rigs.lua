--- Ready-made cameras. Each is one `world:vcam` call: copy the nearest into your game and tune it.
---
--- `options` are any of a vcam's, such as `{ priority = 5 }`, and replace the rig's own.
--- Those that turn read the action "look".
local retake = require "retake"

local body, aim, extension = retake.body, retake.aim, retake.extension

---@class retake.Rigs
local rigs = {}

--- Checks a rig's arguments, so that a mistake is reported at the caller's line.
---@param name string
---@param target any
---@param options any
---@return retake.World
local function world_of(name, target, options)
  local has_world, world = pcall(function() return target.world end)
  if type(target) ~= "userdata" or not has_world or not world or world == target then
    error(("rigs.%s: expected an entity to follow, got %s")
      :format(name, type(target) == "userdata" and target or type(target)), 3)
  elseif options and type(options) ~= "table" then
    error(("rigs.%s: expected a table of vcam options, got %s"):format(name, options), 3)
  end
  return world
end

---@param world retake.World
---@param options table? The caller's.
---@param rig table The rig's own.
---@return retake.Vcam
local function vcam(world, options, rig)
  for key, value in pairs(options or {}) do
    rig[key] = value
  end
  return world:vcam(rig)
end

--- Adds the options with which a camera gives way to solids gradually, and never loses the hero.
---@param options table
---@return table
local function gently(options)
  options.ease_in, options.max_speed, options.patience = 0.6, 14, 0.6
  options.keep_in_frame = true
  return options
end

--- Circles the hero at the player's command, drifts back behind, and keeps out of walls.
---@param hero retake.Entity
---@param options? retake.VcamOptions
---@return retake.Vcam
function rigs.third_person(hero, options)
  return vcam(world_of("third_person", hero, options), options, {
    name = "third_person",
    follow = hero,
    lens = { fov = 55 },
    body = body.orbit {
      offset = { 0, 1.3, 0 },
      radius = 5,
      pitch = -15,
      pitch_range = { -70, 25 },
      input = "look",
      recenter = { wait = 2, time = 6 },
      damping = { 0.4, 0.8, 0.6 },
      angular_damping = 0.15,
    },
    extensions = {
      extension.deocclude(gently {
        strategy = "slide", radius = 0.25, min_distance = 1, damping = 1.2, hold = 0.2,
      }),
    },
  })
end

--- Close behind the right shoulder, for aiming. A negative `body.shoulder.x` is the left.
---@param hero retake.Entity
---@param options? retake.VcamOptions
---@return retake.Vcam
function rigs.over_the_shoulder(hero, options)
  return vcam(world_of("over_the_shoulder", hero, options), options, {
    name = "over_the_shoulder",
    follow = hero,
    lens = { fov = 55 },
    body = body.third_person(gently {
      shoulder = { 0.5, 1.5, 0 }, distance = 2.5, damping = 0.25,
      min_distance = 0.6, ease_out = 0.8,
    }),
    aim = aim.pan_tilt { pitch = -8, pitch_range = { -60, 60 }, input = "look", damping = 0.1 },
  })
end

--- Stays behind the hero on the line to the enemy, which is its `look_at`: set that to switch.
---@param hero retake.Entity
---@param enemy retake.Entity
---@param options? retake.VcamOptions
---@return retake.Vcam
function rigs.lock_on(hero, enemy, options)
  return vcam(world_of("lock_on", hero, options), options, {
    name = "lock_on",
    follow = hero,
    look_at = enemy,
    lens = { fov = 55 },
    body = body.orbit { offset = { 0, 1.3, 0 }, radius = 5, pitch = -15, damping = 0.5 },
    aim = aim.composer { offset = { 0, 1, 0 }, screen = { 0, 0.1 }, damping = 0.3 },
    extensions = {
      extension.lock_on(),
      extension.deocclude(gently {
        target = "follow", strategy = "slide", radius = 0.25, min_distance = 1, damping = 1.2,
        hold = 0.2,
      }),
    },
  })
end

--- From the hero's eyes.
---@param hero retake.Entity
---@param options? retake.VcamOptions
---@return retake.Vcam
function rigs.first_person(hero, options)
  return vcam(world_of("first_person", hero, options), options, {
    name = "first_person",
    follow = hero,
    lens = { fov = 70, near = 0.05 },
    body = body.lock { offset = { 0, 1.65, 0 }, damping = { 0, 0.1, 0 } },
    aim = aim.pan_tilt { pitch_range = { -85, 85 }, input = "look" },
  })
end

--- From high above, a little ahead of where the hero is going. Up the screen is +Z.
---@param hero retake.Entity
---@param options? retake.VcamOptions
---@return retake.Vcam
function rigs.top_down(hero, options)
  return vcam(world_of("top_down", hero, options), options, {
    name = "top_down",
    follow = hero,
    rotation = { yaw = 0, pitch = -60 },
    lens = { fov = 40 },
    body = body.framing { distance = 16, dead_zone = 0.05, lookahead = 0.3, damping = 0.8 },
  })
end

--- Flat, from +Z, so that +X is to the right. Jumps within the dead zone do not move it.
---@param hero retake.Entity
---@param options? retake.VcamOptions
---@return retake.Vcam
function rigs.side_scroller(hero, options)
  return vcam(world_of("side_scroller", hero, options), options, {
    name = "side_scroller",
    follow = hero,
    lens = { projection = "orthographic", ortho_size = 5 },
    body = body.framing {
      offset = { 0, 1, 0 },
      distance = 20,
      screen = { 0, -0.1 },
      dead_zone = { 0.08, 0.35 },
      lookahead = 0.25,
      damping = { 0.6, 0.8, 0 },
    },
  })
end

--- Inspects a thing from all sides: closer from below, further from above.
---@param subject retake.Entity
---@param options? retake.VcamOptions
---@return retake.Vcam
function rigs.orbit(subject, options)
  return vcam(world_of("orbit", subject, options), options, {
    name = "orbit",
    follow = subject,
    lens = { fov = 45 },
    body = body.orbit {
      offset = { 0, 1, 0 },
      rings = { top = { 6, 2 }, middle = { 1.5, 5 }, bottom = { -0.7, 3 } },
      pitch = -17,
      input = "look",
      damping = 0.4,
    },
  })
end

--- Runs along a track, level with the hero.
---@param hero retake.Entity
---@param track retake.Spline|retake.Vector[]
---@param options? retake.VcamOptions
---@return retake.Vcam
function rigs.rail(hero, track, options)
  return vcam(world_of("rail", hero, options), options, {
    name = "rail",
    follow = hero,
    look_at = hero,
    lens = { fov = 45 },
    body = body.dolly { spline = track, auto = true, damping = 1 },
    aim = aim.composer { offset = { 0, 1, 0 }, dead_zone = 0.05, damping = 0.5 },
  })
end

--- Side on to two fighters, and as close as shows them both. Its `follow` is their group.
---@param first retake.Entity
---@param second retake.Entity
---@param options? retake.VcamOptions
---@return retake.Vcam
function rigs.two_fighters(first, second, options)
  local world = world_of("two_fighters", first, options)
  local pair = world:group { { first, radius = 2 }, { second, radius = 2 } }
  return vcam(world, options, {
    name = "two_fighters",
    follow = pair,
    lens = { fov = 40 },
    body = body.orbit { offset = { 0, 1, 0 }, yaw = 180, pitch = -8, damping = 0.9 },
    extensions = {
      extension.two_fighters(),
      extension.group_framing { size = 0.9, distance_range = { 5, 100 }, damping = 0.9 },
    },
  })
end

return rigs
