--- Who a shot is about, and the points by which to tell whether they can be seen.
local sight = require "retake.audit.sight"

local subject = {}

--- These bodies keep what they follow in view. The others ride on it, or only move along with it.
local chasing = {
  ["body.follow"] = true, ["body.framing"] = true, ["body.orbit"] = true,
  ["body.third_person"] = true,
}
local riding = { ["body.lock"] = true, ["body.mount"] = true }

---@class retake.audit.Shot
---@field vcam retake.Vcam The one that makes the picture, below any managers.
---@field subjects retake.Entity[] All of them should be seen.
---@field partner? retake.Entity The other target, which with the subject makes the line of action.
---@field mount? retake.Entity What the camera rides on, and so may be inside.

---@param target any
---@param found retake.Entity[]
---@return retake.Entity[] found
local function entities_of(target, found)
  if target and target.alive and target.kind == "entity" then
    found[#found + 1] = target
  elseif target and target.alive and target.kind == "group" then
    for _, member in ipairs(target.members) do
      entities_of(member, found)
    end
  end
  return found
end

---@param target any
---@return boolean
local function is_drawn(target)
  return target and (target.kind == "group" or target.kind == "entity"
    and target.visible and (target.model or target.shape) ~= nil) or false
end

--- The subject is a body that the camera chases, or else what it looks at. A manager's children
--- take its targets where they have none.
---@param vcam any
---@param chosen? retake.Entity|retake.Group Overrules that choice.
---@return retake.audit.Shot
function subject.shot_of(vcam, chosen)
  local follow, look_at = vcam.follow, vcam.look_at
  while vcam.kind ~= "vcam" and vcam.kind ~= "mixer" and vcam.active do
    vcam = vcam.active
    follow, look_at = vcam.follow or follow, vcam.look_at or look_at
  end
  local body = vcam.body and vcam.body.kind
  local mount = riding[body] and entities_of(follow, {})[1] or nil
  local target = chasing[body] and is_drawn(follow) and follow or look_at
    or not mount and (body or vcam.aim) and follow
  local subjects = entities_of(chosen or target, {})
  local other = entities_of(subjects[1] == follow and look_at or follow, {})[1]
  other = subjects[2] or other ~= subjects[1] and other ~= mount and is_drawn(other) and other
  return { vcam = vcam, subjects = subjects, partner = other or nil, mount = mount }
end

--- An entity can be seen if any of these can, so a close-up counts as well as a long shot.
---@param entity retake.Entity
---@param shot retake.audit.Shot
---@return retake.Vec3[] points The first is the one that should be well inside the picture.
function subject.points_of(entity, shot)
  local shape, avatar = entity.shape, entity.model and entity.model.avatar
  if avatar then
    local lag = entity.render_position - entity.world_position
    local head, waist = assert(avatar:bone "head"), assert(avatar:bone "spine")
    return { entity:node(head) + lag, entity:node(waist) + lag }
  elseif shape then
    -- A shape that stands on its origin has its chest here. For any other, the two are the same.
    return { sight.point_on(entity, shape.center * 1.5), sight.point_on(entity, shape.center) }
  end
  local vcam = shot.vcam
  local is_tracked = (vcam.look_at or vcam.follow) == entity
  return { is_tracked and vcam.state.subject or entity.render_position }
end

return subject
