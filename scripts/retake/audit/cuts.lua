--- The two rules of continuity editing that a cut can break.
local cuts = {}

--- A cut on one subject should change the angle, or the subject's size, by at least this much.
local LEAST_DEGREES, LEAST_SIZE_RATIO = 30, 1.25
--- Below these, the two pictures are the same and nobody sees a cut.
local UNSEEN_METRES, UNSEEN_DEGREES = 0.01, 0.5
--- A camera within this many degrees of the line is on neither side of it.
local NEUTRAL_DEGREES = 3
--- Two actors further apart than this many metres are in different scenes.
local SAME_SCENE = 15
--- A subject that is slower than this, in m/s, has no direction of travel.
local LEAST_SPEED = 0.5

---@class retake.audit.Picture One frame, as the rules see it.
---@field output retake.CameraState
---@field shot retake.audit.Shot
---@field point? retake.Vec3 Of the first subject.
---@field velocity? retake.Vec3 Of that point.

---@param a retake.Vec3
---@param b retake.Vec3
---@return number degrees
local function angle_between(a, b)
  return math.deg(math.atan(a:cross(b):length(), a:dot(b)))
end

--- Half the height of what the picture shows at a point, in metres.
---@param output retake.CameraState
---@param point retake.Vec3
---@return number
local function reach_at(output, point)
  return output.projection == "orthographic" and output.ortho_size
    or output.position:distance(point) * math.tan(math.rad(output.fov / 2))
end

---@param before retake.audit.Picture
---@param after retake.audit.Picture
---@return string? fault
function cuts.jump_cut(before, after)
  local a, b, point = before.output, after.output, after.point
  if not point or before.shot.subjects[1] ~= after.shot.subjects[1] then
    return nil
  end
  local from, to = a.position - assert(before.point), b.position - point
  local ratio = reach_at(a, before.point) / reach_at(b, point)
  ratio = math.max(ratio, 1 / ratio)
  local degrees = angle_between(from, to)
  local is_unseen = from:distance(to) < UNSEEN_METRES and ratio < 1.01
    and a.rotation:angle_to(b.rotation) < UNSEEN_DEGREES
  if degrees < LEAST_DEGREES and ratio < LEAST_SIZE_RATIO and not is_unseen then
    return ("the angle changes by only %.0f° and the size by %.0f%%"):format(
      degrees, 100 * (ratio - 1))
  end
  return nil
end

---@param before retake.audit.Picture
---@param after retake.audit.Picture
---@param pair? retake.Entity[] The last two actors that shots went between.
---@return retake.Entity? other The actor at the other end of the line from the new subject.
local function other_actor(before, after, pair)
  local actor, former = after.shot.subjects[1], before.shot.subjects[1]
  local other = former ~= actor and former or after.shot.partner or before.shot.partner
    or pair and (pair[1] == actor and pair[2] or pair[2] == actor and pair[1])
  return other and other.alive
    and other.world_position:distance(actor.world_position) <= SAME_SCENE and other or nil
end

--- The line of action joins the two actors, or else runs the way that a lone one is going.
---@param before retake.audit.Picture
---@param after retake.audit.Picture
---@param up retake.Vec3
---@param pair? retake.Entity[]
---@return string? fault
---@return retake.Entity[]? pair For the next cut.
function cuts.crossing(before, after, up, pair)
  local actor, former = after.shot.subjects[1], before.shot.subjects[1]
  if not actor or not former then
    return nil, pair
  end
  local other, line = other_actor(before, after, pair), nil
  if other then
    line, pair = other.world_position - actor.world_position, { actor, other }
  elseif actor == former and before.velocity and before.velocity:length() >= LEAST_SPEED then
    line = before.velocity
  end
  local across = line and up:cross(line)
  if not across or across:length() < 1e-4 then
    return nil, pair
  end
  ---@param picture retake.audit.Picture
  local function side_of(picture)
    local away = picture.output.position - (picture.point or actor.world_position)
    local degrees = 90 - angle_between(across, away - up * away:dot(up))
    return math.abs(degrees) < NEUTRAL_DEGREES and 0 or degrees
  end
  if side_of(before) * side_of(after) >= 0 then
    return nil, pair
  end
  return other and ("it crosses the line between %s and %s"):format(actor, other)
    or ("it crosses the line along which %s moves"):format(actor), pair
end

return cuts
