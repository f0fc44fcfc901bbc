local retake = require "retake"
local scenario = require "retake.scenario"

--- Cameras at x = 0, 10 and 20, of which the first is showing. Blends are linear and take 2 s.
local function three_cameras(t, options)
  local world = t:world()
  options = options or {}
  options.default_blend = options.default_blend or { duration = 2, curve = "linear" }
  local brain = world:brain(options)
  local a = world:vcam { name = "a", priority = 1, lens = { fov = 40 } }
  local b = world:vcam { name = "b", position = { 10, 0, 0 }, lens = { fov = 80 } }
  local c = world:vcam { name = "c", position = { 20, 0, 0 } }
  world:step()
  return world, brain, a, b, c
end

scenario("the highest priority wins, and among equals the latest enabled or raised", function(t)
  local world, brain, a, b, c = three_cameras(t)
  t:equal(brain.active, a)
  b.priority = 1
  t:equal(brain.active, b)
  a.enabled = true
  t:equal(brain.active, b)
  a.enabled = false
  a.enabled = true
  t:equal(brain.active, a)
  b:prioritize()
  c.priority, c.enabled = 5, false
  world:step()
  t:equal(brain.active, b)
  t:equal(brain.live, b)
end)

scenario("a blend advances in the frame that starts it, and moves position and lens", function(t)
  local world, brain, a, b = three_cameras(t)
  t:equal(brain.blend, nil)
  b.priority = 2
  world:step()
  t:near(brain.blend.time, 1 / 60)
  world:step(29)
  t:equal(brain.blend.from, a)
  t:equal(brain.blend.to, b)
  t:near(brain.output.position, { 2.5, 0, 0 }, 1e-5)
  t:near(brain.output.fov, 50, 1e-4)
  t:near(brain.output.lens.fov, 50, 1e-4)
  t:equal(brain:is_live(a), true)
  world:step(90)
  t:equal(brain.blend, nil)
  t:equal(brain:is_live(a), false)
  t:near(brain.output.position, { 10, 0, 0 }, 0)
end)

scenario("the default curve is 3t^2 - 2t^3", function(t)
  local world, brain, _, b = three_cameras(t, { default_blend = 1 })
  b.priority = 2
  world:run(0.25)
  t:near(brain.blend.weight, 3 / 16 - 2 / 64)
end)

scenario("blends are looked up by exact pair, then wildcard, then default", function(t)
  local world, brain, a, b, c = three_cameras(t, {
    blends = {
      { from = "a", to = "*", duration = 0.5 },
      { from = "a", to = "b", duration = 0.25 },
      { from = "c", to = "a", curve = "cut" },
    },
  })
  local function duration_to(vcam)
    vcam.priority = brain.active.priority + 1
    world:step()
    local blend = brain.blend
    world:run(2)
    return blend and blend.duration or 0
  end
  t:equal(duration_to(b), 0.25)
  t:equal(duration_to(a), 2)
  t:equal(duration_to(c), 0.5)
  t:equal(duration_to(a), 0)
end)

scenario("a change during a blend chains, and the old blend's cameras stay live", function(t)
  local world, brain, a, b, c = three_cameras(t)
  b.priority = 2
  world:run(1)
  c.priority = 3
  a.position = { 0, 8, 0 }
  world:run(0.5)
  t:equal(brain.blend.from, nil)
  t:equal(brain:is_live(a), true)
  t:near(brain.output.position, { 0.75 * 5 + 0.25 * 20, 0.75 * 4, 0 }, 1e-5)
end)

scenario("backing out of a blend takes only the time already spent", function(t)
  local world, brain, a, b = three_cameras(t)
  b.priority = 2
  world:run(0.4)
  a.priority = 3
  world:run(0.2)
  t:near(brain.blend.duration, 0.4)
  t:near(brain.output.position.x, 1, 1e-5)
  b.priority = 4
  world:step()
  t:near(brain.blend.duration, 2 * (0.8 + 0.2 * 0.5))
end)

scenario("a destroyed camera is blended from where it was last", function(t)
  local world, brain, a, b = three_cameras(t)
  b.priority = 0.5
  a:destroy()
  world:run(1)
  t:equal(brain.blend.from, nil)
  t:near(brain.output.position.x, 5, 1e-5)
end)

scenario("events tell of activations, cuts and finished blends", function(t)
  local world, brain, a, b, c = three_cameras(t, { blends = { { to = "c", duration = 0 } } })
  local log = {}
  for _, event in ipairs { "activated", "cut", "blend_finished" } do
    brain:on(event, function(vcam, previous)
      log[#log + 1] = ("%s %s%s"):format(event, vcam.name, previous and " " .. previous.name or "")
    end)
  end
  b.priority = 2
  world:run(2)
  t:equal(brain.jumped, false)
  c.priority = 3
  world:step()
  t:equal(brain.jumped, true)
  a.priority = 2.5
  world:step()
  t:equal(brain.jumped, false)
  t:equal(table.concat(log, ", "), "activated b a, blend_finished b, activated c b, cut c")
end)

scenario("the top override wins, and its missing side is what lies beneath", function(t)
  local world, brain, a, b, c = three_cameras(t)
  c.enabled = false
  local lower, upper = brain:override(), brain:override()
  lower:set(nil, b, 0.5)
  world:step()
  t:near(brain.output.position.x, 5, 1e-5)
  upper:set(c, nil, 0.75)
  world:step()
  t:near(brain.output.position.x, 0.25 * 20 + 0.75 * 5, 1e-5)
  upper:set(c)
  world:step()
  t:equal(brain.live, c)
  t:equal(brain.active, a)
  t:equal(brain:is_live(a), false)
  upper:release()
  lower:release()
  world:step()
  t:near(brain.output.position.x, 0)
end)

scenario("each brain sees only its channels", function(t)
  local world = t:world()
  local left, right = world:brain { channels = { "one" } }, world:brain { channels = "two" }
  local all = world:brain()
  local one = world:vcam { channel = "one", priority = 9 }
  local two = world:vcam { channel = "two" }
  t:equal(left.active, one)
  t:equal(right.active, two)
  t:equal(all.active, one)
  right.channels = nil
  t:equal(right.active, one)
end)

scenario("project and the matrices agree with the pinhole camera", function(t)
  local world = t:world()
  local brain = world:brain { aspect = 2 }
  local vcam = world:vcam {
    position = { 1, 2, 3 },
    rotation = { yaw = 90 },
    lens = { fov = 90, near = 1, far = 9 },
  }
  world:step()
  local function clip(point, options)
    local v = { point[1], point[2], point[3], 1 }
    for _, m in ipairs { brain:view_matrix(), brain:projection_matrix(options) } do
      local out = {}
      for row = 1, 4 do
        out[row] = m[row] * v[1] + m[row + 4] * v[2] + m[row + 8] * v[3] + m[row + 12] * v[4]
      end
      v = out
    end
    return retake.vec3(v[1], v[2], v[3]) / v[4]
  end
  t:near(retake.vec3(brain:project { 5, 4, 5 }), { 2 / 16, 2 / 8, 4 }, 1e-5)
  t:near(brain:unproject(2 / 16, 2 / 8, 4), { 5, 4, 5 }, 1e-5)
  t:near(clip { 10, 6.5, 3 }, { 0, 0.5, 1 }, 1e-5)
  t:near(clip { 2, 2, 4 }, { 0.5, 0, -1 }, 1e-5)
  t:near(clip({ 2, 2, 3 }, { depth = "zero_to_one" }), { 0, 0, 0 }, 1e-5)
  vcam.lens = { projection = "orthographic", ortho_size = 4 }
  world:step()
  t:near(retake.vec3(brain:project { 8, 4, 5 }), { 2 / 16, 2 / 8, 7 }, 1e-5)
  t:near(clip({ 10, 4, 5 }, { depth = "zero_to_one" }), { 0.25, 0.5, 1 }, 1e-5)
  vcam.lens.dutch = 90
  world:step()
  t:near(brain.output.right, { 0, -1, 0 }, 1e-5)
end)

scenario("relative turns an axis to the camera's heading, from the first tick", function(t)
  local world = t:world()
  local brain = world:brain()
  local hero = world:spawn()
  local vcam = world:vcam { position = { -5, 5, 0 }, look_at = hero, aim = retake.aim.composer() }
  local way
  world:on("tick", function()
    way = brain:relative { 1, 0, 2 }
  end)
  world:step()
  t:near(way, { 2, 0, 1 }, 1e-5)
  vcam.aim, vcam.rotation = nil, { yaw = 180, pitch = -90 }
  world:step(2)
  t:near(way, { 1, 0, -2 }, 1e-5)
end)

scenario("mistakes name the object and the field", function(t)
  local world, brain, a = three_cameras(t)
  for text, mistake in pairs {
    ["did you mean 'priority'"] = function() world:vcam { priorty = 1 } end,
    ["vcam 'a': lens.fov"] = function() a.lens.fov = 200 end,
    ["did you mean 'follow'"] = function() return retake.body.folow end,
    ["body.follow: damping"] = function() retake.body.follow { damping = -1 } end,
    ["expected body, got aim"] = function() a.body = retake.aim.composer() end,
    ["cycle: vcam 'a' -> vcam 'a'"] = function() a.follow = a end,
    ["blends[1].curve"] = function() brain.blends = { { curve = "eased" } } end,
    ["read-only"] = function() brain.output.position = { 0, 0, 0 } end,
    ["manual"] = function() brain:advance(0.1) end,
  } do
    t:raises(mistake, text)
  end
  t:equal(a.follow, nil)
  t:near(a.lens.fov, 40)
end)
