local retake = require "retake"
local scenario = require "retake.scenario"

local vec3, track = retake.vec3, retake.track

local function fov_of(focal_length, sensor_height)
  return math.deg(2 * math.atan(sensor_height / 2, focal_length))
end

local function studio(t)
  local world = t:world()
  return world, world:brain { aspect = 2, default_blend = { duration = 1, curve = "linear" } }
end

--- Normalized device coordinates, by the two matrices.
local function clip(brain, point, options)
  local v = { point.x, point.y, point.z, 1 }
  for _, m in ipairs { brain:view_matrix(), brain:projection_matrix(options) } do
    local out = {}
    for row = 1, 4 do
      out[row] = m[row] * v[1] + m[row + 4] * v[2] + m[row + 8] * v[3] + m[row + 12] * v[4]
    end
    v = out
  end
  return vec3(v[1], v[2], v[3]) / v[4]
end

scenario("fov follows from the focal length and the sensor's height, and the other way", function(t)
  local world, brain = studio(t)
  local camera = world:vcam { lens = { focal_length = 50, sensor = { 24.89, 18.66 } } }
  t:near(camera.lens.fov, fov_of(50, 18.66), 1e-4)
  camera.lens.sensor = { width = 36, height = 24 }
  world:step()
  t:near(brain.output.fov, fov_of(50, 24), 1e-4)
  t:equal(brain.output.sensor, { width = 36, height = 24 })
  camera.lens.fov = 90
  t:near(camera.lens.focal_length, 12, 1e-5)
  camera.lens = { focal_length = 85 }
  t:near(camera.lens.fov, fov_of(85, 24), 1e-4)

  local plain = world:vcam { lens = { fov = 90 } }
  plain.lens.sensor.height = 10
  t:equal(plain.lens.fov, 90)
  t:near(plain.lens.focal_length, 5, 1e-5)
  t:equal(world:vcam { lens = plain.lens }.lens.fov, 90)
end)

scenario("components that zoom keep the focal length true", function(t)
  local world, brain = studio(t)
  local camera = world:vcam {
    position = { 0, 0, 10 }, look_at = world:spawn(), lens = { focal_length = 24 },
    extensions = { retake.extension.follow_zoom { width = 4 } },
  }
  world:step()
  t:near(brain.output.focal_length, 24 * 10 / 2, 1e-3)
  camera.extensions = {
    retake.extension.custom { after_aim = function(state) state.focal_length = 12 end },
  }
  world:step()
  t:near(brain.output.fov, 90, 1e-4)
end)

scenario("a lens that cannot exist is refused", function(t)
  local world = t:world()
  for wrong, lens in pairs {
    focal_length = { focal_length = -1 }, sensor = { sensor = { 36, 0 } },
    aperture = { aperture = -2 }, focus_distance = { focus_distance = 0 / 0 },
  } do
    t:raises(function() world:vcam { lens = lens } end, wrong)
  end
end)

scenario("every part of the lens blends, and the output rewinds", function(t)
  local world, brain = studio(t)
  local recorder = world:recorder {}
  world:vcam { lens = { focal_length = 20, aperture = 2, focus_distance = 3 } }
  world:step()
  world:vcam { lens = {
    focal_length = 100, sensor = { 28, 16 }, shift = { 0.4, -0.2 },
    aperture = 10, focus_distance = 7,
  } }
  world:step(100)
  recorder:seek { tick = 16 }
  local lens = brain.output.lens
  t:near(lens.focal_length, 40, 1e-4)
  t:near(lens.fov, fov_of(40, 22), 1e-4)
  t:near(lens.sensor.width, 34, 1e-5)
  t:near(lens.shift, { 0.1, -0.05, 0 }, 1e-6)
  t:near(lens.aperture, 4, 1e-5)
  t:near(lens.focus_distance, 4, 1e-5)
end)

scenario("a sequence keys the lens, and a take keeps it", function(t)
  local world, brain = studio(t)
  local camera = world:vcam { name = "camera" }
  local function keyed(property, from, to)
    return track.property {
      target = "camera", property = property,
      { start = 0, stop = 1, value = { { 0, from }, { 1, to } } },
    }
  end
  local recorder = world:recorder {}
  world:sequencer { sequence = retake.sequence { tracks = {
    keyed("lens.focal_length", 20, 60), keyed("lens.aperture", 2, 4), keyed("lens.shift.y", 0, 0.5),
    keyed("lens.focus_distance", 1, 9),
  } } }:play()
  world:step(30)
  t:near(brain.output.fov, fov_of(40, 24), 1e-3)
  world:step(60)
  t:near(camera.lens.fov, 60, 1e-4)
  local take = recorder:take()
  for field, value in pairs { focal_length = 40, aperture = 3, focus_distance = 5 } do
    t:near(take:value("", field, 30), value, 1e-4)
  end
  t:near(take:value("", "shift", 30), { 0, 0.25, 0 }, 1e-6)
end)

scenario("shift slides the picture without turning the camera", function(t)
  for _, projection in ipairs { "perspective", "orthographic" } do
    local world, brain = studio(t)
    world:vcam { lens = { projection = projection, fov = 90, shift = { 0.1, 0.25 } } }
    world:step()
    local point = vec3(4, 1, -5)
    t:near(vec3(brain:project(point)), { 0.2 - 0.1, 0.1 - 0.25, 5 }, 1e-5)
    t:near(brain:unproject(0.1, -0.15, 5), point, 1e-5)
    t:near(clip(brain, point) * vec3(1, 1, 0), { 0.2, -0.3, 0 }, 1e-5)
  end
end)

scenario("zones and group framing are measured on the shifted picture", function(t)
  local lens, screen = { shift = { 0.2, -0.1 } }, { 0.1, 0.3 }
  for _, options in ipairs {
    { aim = retake.aim.composer { screen = screen }, position = { 1, 2, 9 } },
    { body = retake.body.framing { screen = screen } },
  } do
    local world, brain = studio(t)
    options.follow, options.lens = world:spawn(), lens
    world:vcam(options)
    world:step(2)
    t:near(vec3(brain:project { 0, 0, 0 }) * vec3(1, 1, 0), { 0.1, 0.3, 0 }, 1e-5)
  end
  local world, brain = studio(t)
  local left = world:spawn { position = { -5, 0, 0 } }
  local right = world:spawn { position = { 5, 0, 0 } }
  world:vcam {
    look_at = world:group { { left, radius = 0 }, { right, radius = 0 } }, lens = lens,
    position = { 0, 0, 3 }, extensions = { retake.extension.group_framing { size = 0.8 } },
  }
  world:step()
  t:near((brain:project(left.position)), -0.4, 1e-5)
end)

scenario("the focus is at its target's depth, and is pulled to a new one", function(t)
  local world, brain = studio(t)
  local near = world:spawn { position = { 3, 0, -4 } }
  local far = world:spawn { position = { 0, 0, -15 } }
  local camera = world:vcam { focus_target = near, focus_offset = { 0, 0, 1 }, focus_damping = 1 }
  world:step()
  t:near(brain.output.focus_distance, 3, 1e-5)
  near.position = vec3(3, 0, -5)
  world:step()
  t:near(brain.output.focus_distance, 4, 1e-5)
  camera.focus_target = far
  world:run(0.5)
  t:near(brain.output.focus_distance, 14 - 10 * 0.1, 1e-3)
  far:destroy()
  world:run(0.5)
  t:near(brain.output.focus_distance, 13, 1e-3)
  camera.focus_target = nil
  world:step()
  t:equal(brain.output.focus_distance, 10)
end)

scenario("a target that both cameras focus on stays sharp through the blend", function(t)
  local world, brain = studio(t)
  local hero, look = world:spawn(), retake.aim.look_at()
  world:vcam { position = { 6, 0, 0 }, look_at = hero, aim = look, focus_target = hero }
  world:step()
  world:vcam { position = { 0, 0, 6 }, look_at = hero, aim = look, focus_target = hero }
  world:step(30)
  t:near(brain.output.focus_distance, 6 / math.sqrt(2), 1e-4)
end)

scenario("between projections the subject's size changes at an even rate", function(t)
  local world, brain = studio(t)
  local hero, look = world:spawn(), retake.aim.look_at()
  world:vcam { position = { 0, 0, 4 }, look_at = hero, aim = look, lens = { fov = 90 } }
  world:step()
  world:vcam {
    position = { 0, 0, 20 }, look_at = hero, aim = look,
    lens = { projection = "orthographic", ortho_size = 1 },
  }
  for frame = 1, 60 do
    world:step()
    local height, output = 8 - 6 * frame / 60, brain.output
    t:near(1 / select(2, brain:project { 0, 1, 0 }), height, 1e-3)
    -- A renderer that reads only these fields draws the subject at the same size.
    t:near(output.projection == "orthographic" and 2 * output.ortho_size
      or 2 * output.position.z * math.tan(math.rad(output.fov / 2)), height, 1e-3)
  end
end)

scenario("no blend of projections makes anything jump, and the matrix agrees", function(t)
  for seed = 1, 40 do
    local world = t:world { seed = seed }
    local brain = world:brain { default_blend = { duration = 2, curve = "linear" } }
    local hero = world:spawn()
    local function between(low, high) return low + (high - low) * world:random() end
    local function add(flat)
      world:vcam {
        position = { between(-2, 2), between(-2, 2), between(8, 20) },
        look_at = world:random() < 0.7 and hero or nil,
        aim = retake.aim.composer { screen = { between(-0.2, 0.2), between(-0.2, 0.2) } },
        lens = {
          projection = flat and "orthographic" or "perspective", fov = between(30, 70),
          ortho_size = between(3, 8), shift = { between(-0.1, 0.1), 0 },
          near = flat and -5 or 0.1, far = flat and 100 or math.huge,
        },
      }
    end
    add(seed % 2 == 0)
    world:step()
    add(seed % 2 == 1)
    local point = vec3(between(-2, 2), between(-2, 2), between(-4, 4))
    local before = vec3(brain:project(point)) * vec3(1, 1, 0)
    for frame = 1, 190 do
      if frame == 50 and seed % 3 == 0 then
        add(seed % 2 == 0)
      end
      world:step()
      local now, drawn = vec3(brain:project(point)) * vec3(1, 1, 0), clip(brain, point)
      t:near(now, before, 0.015)
      t:near(drawn * vec3(0.5, 0.5, 0), now, 1e-4)
      assert(math.abs(drawn.z) < 1, "the point is clipped")
      before = now
    end
  end
end)

scenario("a focal length of 0 leaves the fov as it is", function(t)
  local lens = t:world():vcam { lens = { fov = 90, focal_length = 0 } }.lens
  t:near({ lens.fov, lens.focal_length }, { 90, 12 }, 1e-4)
end)

scenario("a key that holds an entity is refused with the reason", function(t)
  local hero = t:world():spawn { name = "hero" }
  for _, section in ipairs { { keys = { { 0, hero } } }, { value = hero, start = 0, stop = 1 } } do
    local _, message = pcall(function()
      return retake.sequence {
        tracks = { retake.track.property { target = "close", property = "focus_target", section } },
      }
    end)
    assert(message:find("cannot hold entity 'hero', because it belongs to one", 1, true), message)
  end
end)
