local retake = require "retake"
local scenario = require "retake.scenario"

local body = retake.mannequin

local function walker(world, options)
  options.model = body
  local entity = world:spawn(options)
  world:animator { entity = entity }:play "walk"
  return entity
end

local function drawn(entity)
  return table.concat(entity:skin_matrices(), " ")
end

local function look_from(world, position, options)
  local brain = world:brain(options or {})
  return brain, world:vcam { position = position, channel = options and options.channels[1] }
end

scenario("the level goes by the distance from the nearest brain, under any parent", function(t)
  local world = t:world()
  local left = look_from(world, { 0, 0, 0 }, { channels = { "left" } })
  local right = look_from(world, { 100, 0, 0 }, { channels = { "right" } })
  world:set_detail { brain = { left, right }, { distance = 10 }, { distance = 30 } }
  local cart = world:spawn { position = { 40, 0, 0 } }
  local rider = walker(world, { parent = cart, position = { 1, 0, 0 } })
  world:step()
  for x, level in pairs { [8.9] = 0, [9] = 1, [28] = 1, [40] = 2, [75] = 1, [95] = 0 } do
    cart.position = { x, 0, 0 }
    t:equal((rider:drawn_detail()), level)
  end
  right:destroy()
  t:equal((rider:drawn_detail()), 2)
  left:destroy()
  t:equal((rider:drawn_detail()), 0)
end)

scenario("with a fov, zooming in brings detail back", function(t)
  local world = t:world()
  local brain, vcam = look_from(world, { 0, 0, 0 })
  world:set_detail { brain = brain, fov = 90, { distance = 10 } }
  local far = walker(world, { position = { 0, 0, -20 } })
  -- At 20 m it looks as it does at 10 m through 90 degrees when tan(fov / 2) = 1 / 2: at 53.1.
  for fov, level in pairs { [54] = 1, [52] = 0 } do
    vcam.lens.fov = fov
    world:step()
    t:equal((far:drawn_detail()), level)
  end
end)

scenario("a pose is built once in its interval, and the turns are spread", function(t)
  for _, threads in ipairs { 1, 2 } do
    local world = t:world { interpolate = true, threads = threads }
    world:set_detail { { interval = 4 } }
    local near, crowd, last = walker(world, {}), {}, {}
    for i = 1, 80 do crowd[i] = walker(world, { detail = 1 }) end
    world:update(0.05)
    for i, far in ipairs(crowd) do last[i] = { drawn(far), select(3, far:drawn_detail()), 0 } end
    for _ = 1, 8 do
      world:update(1 / 144)
      world:update_poses()
      local full, built = drawn(near), 0
      for i, far in ipairs(crowd) do
        local pose, period = drawn(far), select(3, far:drawn_detail())
        t:equal(pose, period == last[i][2] and last[i][1] or full)
        local is_new = pose ~= last[i][1] and 1 or 0
        last[i], built = { pose, period, last[i][3] + is_new }, built + is_new
      end
      assert(built >= 8 and built <= 32, built)
    end
    for i = 1, #crowd do t:equal(last[i][3], 2) end
  end
end)

scenario("a small joint rides on its parent in what is drawn, and nowhere else", function(t)
  local world = t:world()
  world:set_detail { { joint_size = 0.3 } }
  local near, far = walker(world, {}), walker(world, { detail = 1 })
  world:run(0.3)
  local full, coarse, slots, left_out = near:skin_matrices(), far:skin_matrices(), {}, 0
  for slot, node in ipairs(body.skins[1].joints) do slots[node] = slot end
  local function matrix(all, node)
    return table.concat(all, " ", 16 * slots[node] - 15, 16 * slots[node])
  end
  for node in pairs(slots) do
    if matrix(coarse, node) ~= matrix(full, node) then
      t:equal(matrix(coarse, node), matrix(coarse, body.nodes[node].parent))
      assert(not body.nodes[node].name:find "leg", body.nodes[node].name)
      left_out = left_out + 1
    end
  end
  assert(left_out > 0 and left_out <= #body.nodes - select(2, far:drawn_detail()))
  for node = 1, #body.nodes do t:equal({ far:node(node) }, { near:node(node) }) end
  world:on("frame", function() world.data.same = drawn(far) == drawn(near) end)
  world:step()
  t:equal(world.data.same, true)
end)

scenario("levels change no hash, whatever reads the poses", function(t)
  local function play(has_levels)
    local world, hashes = t:world { interpolate = true }, {}
    local brain = world:brain {}
    local actor, guard = walker(world, {}), walker(world, { position = { 3, 0, 0 } })
    guard:socket "right_hand"
    actor.animator:set_ik("left_hand", { position = { 0.3, 1.2, 0.4 } })
    world:vcam { look_at = actor, body = retake.body.shot { type = "close_up" } }
    world:on("frame", function() world.data.seen = drawn(actor) end)
    if has_levels then
      world:set_detail { brain = brain, { interval = 7, joint_size = 0.6 } }
      guard.detail = 1
    end
    for i = 1, 40 do
      world:update(1 / 100)
      world:update_poses()
      hashes[i] = world:hash()
    end
    t:equal((actor:drawn_detail()), has_levels and 1 or 0)
    t:equal((guard:drawn_detail()), 0)
    return hashes
  end
  t:equal(play(true), play(false))
end)

scenario("a seek, or a change of level, shows the right pose at once", function(t)
  local world = t:world()
  world:set_detail { { interval = 1000 }, { interval = 999 } }
  local near, far = walker(world, {}), walker(world, { detail = 1 })
  local recorder = world:recorder {}
  drawn(far)
  world:step(20)
  assert(drawn(far) ~= drawn(near))
  far.detail = 2
  t:equal(drawn(far), drawn(near))
  world:step(5)
  recorder:seek { tick = 10 }
  t:equal(far.detail, 1)
  t:equal(drawn(far), drawn(near))
  recorder:seek { tick = 5 }
  t:equal(drawn(far), drawn(near))
end)

scenario("during a rewind a far pose keeps to its interval", function(t)
  local world = t:world()
  world:set_detail { { interval = 3 } }
  local near, far = walker(world, {}), walker(world, { detail = 1 })
  local recorder, fresh = world:recorder {}, 0
  world:step(30)
  recorder:rewind { speed = 1 }
  world:step(2)
  drawn(far)
  for _ = 1, 12 do
    world:step()
    fresh = fresh + (drawn(far) == drawn(near) and 1 or 0)
  end
  t:equal(fresh, 4)
end)

scenario("an entity's level rewinds under `only`, and a declared `detail` wins", function(t)
  local world = t:world()
  local far = walker(world, {})
  local recorder = world:recorder { only = { far } }
  world:step(5)
  far.detail = 3
  world:step(5)
  recorder:seek { tick = 2 }
  t:equal(far.detail, nil)
  t:equal(world:spawn { properties = { detail = "fine" } }.detail, "fine")
end)

scenario("bad levels are refused, and the old ones stay", function(t)
  local world = t:world()
  local brain, far = world:brain {}, walker(world, { detail = 5 })
  world:set_detail { {}, {} }
  for cause, levels in pairs {
    ["interval"] = { { interval = 0 } },
    ["did you mean 'joint_size'"] = { { jointsize = 1 } },
    ["must be more than the 9 before it"] = { brain = brain, { distance = 9 }, { distance = 9 } },
    ["brain"] = { brain = far },
    ["fov"] = { fov = 180 },
  } do
    t:raises(function() world:set_detail(levels) end, cause)
  end
  t:raises(function() far.detail = -1 end, "detail")
  t:equal((far:drawn_detail()), 2)
  world:set_detail()
  t:equal({ far:drawn_detail() }, { 0, #body.nodes })
end)
