-- 1,000 vcams with follow, composer and noise, beside the same rig as Lua components.
--     retake run tests/bench/camera_bench.lua
local retake = require "retake"

local vec3 = retake.vec3
local COUNT, RUNS, FRAMES = 1000, 8, 10

local stock = {
  body = retake.body.follow { offset = { 0, 2, -5 }, damping = 1 },
  aim = retake.aim.composer { damping = 0.5 },
  noise = retake.noise.perlin { profile = "handheld" },
}

local offset = vec3(0, 2, -5)

local function noise(stream, time)
  local knot, t = time // 1 | 0, time % 1
  local left = ((knot * 40503 + stream) * 2654435761 >> 8 & 1023) / 512 - 1
  local right = (((knot + 1) * 40503 + stream) * 2654435761 >> 8 & 1023) / 512 - 1
  return 2 * (left * t + (right * (t - 1) - left * t) * t * t * t * (t * (t * 6 - 15) + 10))
end

local scripted = {
  body = retake.body.custom {
    update = function(state, dt, _, vcam)
      state.position = retake.damp(state.position, vcam.follow.world_position + offset, 1, dt)
    end,
  },
  aim = retake.aim.custom {
    update = function(state, dt, _, vcam)
      local seen = state.rotation:inverse() * (vcam.look_at.world_position - state.position)
      local height = 2 * math.tan(math.rad(state.fov) / 2)
      local function drawn_in(place, span)
        local screen = retake.damp(place / (math.abs(seen.z) * span), 0, 0.5, dt)
        return place - math.min(math.max(screen, -0.4), 0.4) * span * math.abs(seen.z)
      end
      state.forward = state.rotation
        * vec3(drawn_in(seen.x, height * 16 / 9), drawn_in(seen.y, height), seen.z)
    end,
  },
  noise = retake.noise.custom {
    data = { phase = 0 },
    update = function(state, dt, data)
      data.phase = data.phase + dt
      local slow, fast = data.phase * 0.3, data.phase * 1.7
      state.rotation = state.rotation * retake.quat(
        (0.9 * noise(1, slow) + 0.25 * noise(2, fast)) * math.pi / 360,
        (1.1 * noise(3, slow) + 0.2 * noise(4, fast)) * math.pi / 360,
        (0.4 * noise(5, slow) + 0.1 * noise(6, fast)) * math.pi / 360, 1)
    end,
  },
}

local function nanoseconds_a_vcam(rig)
  local world = retake.world()
  world:brain()
  local hero = world:spawn()
  for _ = 1, COUNT do
    world:vcam {
      follow = hero,
      look_at = hero,
      position = offset,
      body = rig.body,
      aim = rig.aim,
      noise = rig.noise,
    }
  end
  local best = math.huge
  for _ = 1, RUNS do
    local start = os.clock()
    for _ = 1, FRAMES do
      hero.position = vec3(5 * math.sin(world.time), 0, 3 * world.time)
      world:step()
    end
    best = math.min(best, os.clock() - start)
  end
  return best * 1e9 / FRAMES / COUNT
end

local in_c, in_lua = nanoseconds_a_vcam(stock), nanoseconds_a_vcam(scripted)
print(("stock %.0f ns a vcam, Lua %.0f ns: %.1f times"):format(in_c, in_lua, in_lua / in_c))
