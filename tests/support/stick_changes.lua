-- Steers a character through seeded changes of stick, and measures how well it follows.
local retake = require "retake"

local SETTLE_TICKS, MEASURED_TICKS, TOE_HEIGHT = 120, 60, 0.035

local function direction(random)
  local angle = 2 * math.pi * random()
  return retake.vec3(math.sin(angle), 0, math.cos(angle))
end

-- Adds the ground speed of the stiller toe, if that is on the floor.
local function note_slide(result, entity, before)
  local toes, least, height = {}, math.huge, math.huge
  for side, name in ipairs { "left_toes", "right_toes" } do
    toes[side] = entity:node(name)
    local moved = before and toes[side] - before[side]
    local speed = moved and 60 * math.sqrt(moved.x ^ 2 + moved.z ^ 2)
    if speed and speed < least then least, height = speed, toes[side].y end
  end
  if height < TOE_HEIGHT then
    result.slid, result.contacts = result.slid + least, result.contacts + 1
  end
  return toes
end

-- Options are `changes`, `seed`, `top_speed` and `strafes`. A change's error is that of the mean
-- velocity in its third second, as a share of 0.1 m/s plus 15% of the speed that was asked for.
return function(world, entity, options)
  local dice = retake.world { seed = options.seed or 1 }
  local function random() return dice:random() end
  local result = { worst_error = 0, misses = 0, drift = 0, jumps = 0, ticks = 0 }
  result.slid, result.contacts = 0, 0
  local toes
  for change = 1, options.changes do
    local speed = change % 5 == 0 and 0 or (options.top_speed or 3) * random()
    local velocity = direction(random) * speed
    local facing = options.strafes and direction(random) or nil
    entity.animator:steer { velocity = velocity, facing = facing }
    local start
    for tick = 1, SETTLE_TICKS + MEASURED_TICKS do
      world:step()
      toes = note_slide(result, entity, toes)
      start = tick == SETTLE_TICKS and entity.position or start
      result.jumps = result.jumps + (entity.animator:explain().age < 1.5 / 60 and 1 or 0)
    end
    local share = (entity.position - start):distance(velocity) / (0.1 + 0.15 * speed)
    result.worst_error = math.max(result.worst_error, share)
    result.misses = result.misses + (share > 1 and 1 or 0)
    result.drift = math.max(result.drift, speed == 0 and entity.position:distance(start) or 0)
    result.ticks = result.ticks + SETTLE_TICKS + MEASURED_TICKS
  end
  result.slide = result.slid / result.contacts
  return result
end
