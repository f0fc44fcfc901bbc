--- Shots by name. Each function makes one vcam with a `shot` body and a lens that suits it.
local retake = require "retake"

--- Any of a vcam's options may stand beside these.
---@class retake.NamedShotOptions : retake.VcamOptions
---@field side? "left"|"right"
---@field angle? number|"frontal"|"three_quarter"|"profile"|"high"|"eye_level"|"low"
---@field elevation? number
---@field headroom? number
---@field look_room? number
---@field dead_zone? number
---@field damping? number
---@field auto_focus? boolean

---@class retake.Shots
local shots = {}

local BODY_OPTIONS = {
  side = true, angle = true, elevation = true, headroom = true, look_room = true,
  dead_zone = true, damping = true, auto_focus = true,
}

--- On a set, "angle" means both how far round the camera is and how high.
local ANGLES = {
  frontal = { angle = 0 }, three_quarter = { angle = 45 }, profile = { angle = 90 },
  high = { elevation = 25 }, eye_level = { elevation = 0 }, low = { elevation = -20 },
}

--- These are millimetres on a full-frame sensor. A long lens flatters a face.
local FOCAL_LENGTHS = {
  close_up = 85, medium = 50, full = 35, over_the_shoulder = 65, two_shot = 40,
}

---@param value any
---@return boolean
local function is_entity(value)
  return type(value) == "userdata"
    and select(2, pcall(function() return value.kind end)) == "entity"
end

---@param name string
---@param actors any[]
---@param count integer
local function check_actors(name, actors, count)
  for place = 1, count do
    if not is_entity(actors[place]) then
      error(("shots.%s: actor %d: expected an entity, got %s")
        :format(name, place, actors[place]), 3)
    end
  end
  if actors[1] == actors[2] then
    error(("shots.%s: the two actors are the same entity"):format(name), 3)
  end
end

---@param name string
---@param body table
local function apply_named_angle(name, body)
  local named = ANGLES[body.angle]
  if not named then
    error(("shots.%s: angle: expected degrees, or frontal, three_quarter, profile, high, "
      .. "eye_level or low; got '%s'"):format(name, body.angle), 3)
  end
  body.angle, body.elevation = named.angle, body.elevation or named.elevation
end

--- A table of lens options keeps the shot's focal length unless it gives its own view.
---@param name string
---@param given any
---@return any
local function lens_for(name, given)
  if given ~= nil and type(given) ~= "table" then
    return given
  end
  local lens = { focal_length = not (given and given.fov) and FOCAL_LENGTHS[name] or nil }
  for key, value in pairs(given or {}) do
    lens[key] = value
  end
  return lens
end

---@param name string
---@param subject retake.Entity
---@param other retake.Entity?
---@param options table?
---@return retake.Vcam
local function shot(name, subject, other, options)
  ---@type table, table
  local vcam, body = { name = name, look_at = subject, follow = other }, { type = name }
  for key, value in pairs(options or {}) do
    (BODY_OPTIONS[key] and body or vcam)[key] = value
  end
  if type(body.angle) == "string" then
    apply_named_angle(name, body)
  end
  if body.auto_focus == nil and type(vcam.lens) == "table" and vcam.lens.focus_distance then
    body.auto_focus = false
  end
  vcam.lens, vcam.body = lens_for(name, vcam.lens), vcam.body or retake.body.shot(body)
  return subject.world:vcam(vcam)
end

---@alias retake.OtherActor retake.Entity|retake.NamedShotOptions The options may come second.

---@alias retake.Single
---| fun(actor: retake.Entity, other?: retake.OtherActor, options?: table): retake.Vcam

---@param name string
---@return retake.Single
local function single(name)
  return function(actor, other, options)
    ---@type any, any
    local partner, settings = other, options
    if type(other) == "table" then
      partner, settings = nil, other
    end
    check_actors(name, { actor, partner }, partner and 2 or 1)
    return shot(name, actor, partner, settings)
  end
end

--- Shows the actor's head and shoulders. `other` is whom the actor faces.
shots.close_up = single "close_up"

--- Shows the actor from the hips up.
shots.medium = single "medium"

--- Shows the whole actor.
shots.full = single "full"

--- Shows `subject` from behind the shoulder of `near`.
---@param near retake.Entity
---@param subject retake.Entity
---@param options? retake.NamedShotOptions
---@return retake.Vcam
function shots.over_the_shoulder(near, subject, options)
  check_actors("over_the_shoulder", { near, subject }, 2)
  return shot("over_the_shoulder", subject, near, options)
end

--- Shows both actors from the side. An angle below 90 favours the face of the first.
---@param first retake.Entity
---@param second retake.Entity
---@param options? retake.NamedShotOptions
---@return retake.Vcam
function shots.two_shot(first, second, options)
  check_actors("two_shot", { first, second }, 2)
  return shot("two_shot", first, second, options)
end

return shots
