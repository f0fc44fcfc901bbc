-- Drives a humanoid as a game does, and measures what its feet and knees do.
local retake = require "retake"
local vec3, quat = retake.vec3, retake.quat

local footwork = {}

local UP, NEAR_FLOOR = vec3(0, 1, 0), 0.035

-- Each course gives the stick at a time, as a direction in degrees and a share of the top speed.
footwork.courses = {
  start_stop = { 9, function(time) return 0, time % 2.3 > 0.9 and 1 or 0 end },
  about_turn = { 8, function(time) return time // 1.7 % 2 * 180, time > 0.3 and 1 or 0 end },
  curve = { 7, function(time) return 100 * math.sin(1.3 * time), time > 0.3 and 1 or 0 end },
  sweep = { 8, function(time) return 0, (1 - math.cos(time * math.pi / 4)) / 2 end },
  zigzag = { 8, function(time)
    local leg = time // 0.55
    return leg * 137 % 360, leg % 5 == 4 and 0 or 1 - leg % 3 / 3
  end },
}

-- An idle, a walk and a run, each at its own ground speed.
function footwork.tree(model, idle, walk, run)
  return retake.blend_1d {
    parameter = "speed", { 0, idle }, { walk:gait(model).speed, walk },
    { run:gait(model).speed, run },
  }
end

-- The same clip, travelling at its own speed.
function footwork.travelling(model, clip)
  local far = clip:gait(model).velocity * clip.duration
  local root
  for _, node in ipairs(model.nodes) do
    root = node.name == "root" and node or root
  end
  local keys = { { 0, root.position }, { clip.duration, root.position + far } }
  return clip:with {
    tracks = { { node = root.name, property = "position", keys = keys } },
    root_motion = { node = root.name, bake = "y" },
  }
end

-- The hero turns to the stick at 540° a second, and its speed changes by 8 m/s in a second.
-- With `strafes` it keeps its facing, and with `instant` it is at once at the stick's velocity.
function footwork.drive(hero, animator, course, options)
  local time, yaw, speed = 0, 0, 0
  animator:set("speed", 0)
  hero:on("tick", function(dt)
    time = time + dt
    local way, share = course[2](time)
    local function toward(gap, most) return math.max(-most, math.min(most, gap)) end
    yaw = yaw + toward((way - yaw + 180) % 360 - 180, 540 * dt)
    speed = speed + toward(share * options.speed - speed, options.instant and math.huge or 8 * dt)
    animator:set("speed", speed / hero.scale.y, options.instant and { damping = 0.3 } or nil)
    if not options.strafes then
      hero.rotation = quat.axis_angle(UP, yaw)
    end
    if not animator.root_motion then
      local heading = quat.axis_angle(UP, options.instant and way or yaw)
      hero:move(heading * vec3(0, 0, speed * dt))
    end
  end)
end

local function bend_of(hip, knee, ankle)
  local cosine = (knee - hip):normalized():dot((ankle - knee):normalized())
  return math.deg(math.acos(math.min(1, cosine)))
end

-- Runs the world, and gives:
--   slide  the mean ground speed of the stiller toe, over the ticks on which it is near the floor
--   knee   the most that a knee bends or straightens in a tick, in degrees
--   pop    the most that a toe's velocity changes in a tick, in m/s
--   hips   the same for the hips' vertical velocity
--   down   the share of the ticks that count towards the slide
-- `ground` is an entity that the toes are measured against, and `floor` gives its height at a toe.
function footwork.measure(world, hero, seconds, options)
  options = options or {}
  local bones, rate = hero.avatar.bones, world.tick_rate
  local function at(bone)
    local point, ground = hero:node(bones[bone]), options.ground
    return ground and ground.world_rotation:inverse() * (point - ground.world_position) or point
  end
  local result, sum, count = { knee = 0, pop = 0, hips = 0 }, 0, 0
  local last, height, climb = {}, nil, nil
  local ticks = math.floor(seconds * rate + 0.5)
  for _ = 1, ticks do
    world:step()
    local stillest
    for _, side in ipairs { "left_", "right_" } do
      local now, was = { toe = at(side .. "toes") }, last[side]
      now.bend = bend_of(at(side .. "upper_leg"), at(side .. "lower_leg"), at(side .. "foot"))
      if was then
        now.velocity = (now.toe - was.toe) * rate
        result.knee = math.max(result.knee, math.abs(now.bend - was.bend))
        result.pop = math.max(result.pop, now.velocity:distance(was.velocity or now.velocity))
        local floor = options.floor and options.floor(now.toe) or 0
        if now.toe.y - floor < NEAR_FLOOR * hero.scale.y then
          stillest = math.min(stillest or math.huge, now.velocity:distance(UP * now.velocity.y))
        end
      end
      last[side] = now
    end
    if stillest then
      sum, count = sum + stillest, count + 1
    end
    local y = at("hips").y
    local rising = height and (y - height) * rate
    result.hips = math.max(result.hips, climb and math.abs(rising - climb) or 0)
    height, climb = y, rising
  end
  result.slide, result.down = sum / count, count / ticks
  return result
end

return footwork
