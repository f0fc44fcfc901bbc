local command = require "tests.support.command"
local pictures = require "tests.support.pictures"
local retake = require "retake"
local scenario = require "retake.scenario"
local vec3 = retake.vec3

local function wall(world, position, size)
  return world:spawn { name = "wall", shape = { box = size }, position = position, solid = true }
end

local function actor(world, name, position)
  return world:spawn { name = name, shape = { sphere = 0.1 }, position = position }
end

local function watching(world, target, position, options)
  options = options or {}
  options.position, options.look_at, options.aim = position, target, retake.aim.look_at()
  return world:vcam(options)
end

--- A camera that slides along +X at 6 m/s, a tenth of a metre a tick, looking at a hero.
local function sliding(t, options)
  local world = t:world()
  local brain, hero = world:brain {}, actor(world, "hero", { 0, 0, 10 })
  local camera = watching(world, hero, { -3.05, 0, 0 })
  world:on("tick", function() camera.position = camera.position + vec3(0.1, 0, 0) end)
  return world, t:audit(brain, options), camera, hero
end

scenario("a camera in the open has no faults", function(t)
  local _, audit = sliding(t, { max_hidden = 0, max_off_screen = 0, max_pops = 0 })
  t:run(1)
  local report = audit:report()
  t:equal({ report.frames, report.cuts, report.worst }, { 60, 0, {} })
  t:near(report.largest_step, 0.1, 1e-5)
end)

scenario("it counts the frames inside a solid, in which the subject is hidden too", function(t)
  local world, audit = sliding(t, { max_inside = 1 })
  wall(world, { 0, 0, -0.45 }, { 1, 1, 1 })
  t:run(1)
  local report = audit:report()
  t:near({ report.inside, report.hidden }, { 10 / 60, 10 / 60 })
  t:equal({ report.worst[1].kind, report.worst[1].tick }, { "inside", 26 })
  t:equal(report.worst[1].text, "inside entity 'wall'")
end)

scenario("a wall that is thinner than a frame's step still counts", function(t)
  local world, audit = sliding(t, { max_inside = 1 })
  wall(world, { 0, 0, 0 }, { 0.01, 1, 1 })
  t:run(1)
  t:near(audit:report().inside, 1 / 60)
end)

scenario("a wall halfway to the subject hides it for twice its width", function(t)
  for layers, share in pairs { default = 20 / 60, other = 0 } do
    local world, audit = sliding(t, { layers = { layers } })
    wall(world, { 0, 0, 5 }, { 1, 1, 0.001 })
    wall(world, { 0, 0, -5 }, { 1, 1, 1 }).layer = "other"
    t:run(1)
    t:near(audit:report().hidden, share)
  end
end)

scenario("the subject is what the camera chases, unless it is given", function(t)
  local world = t:world()
  local brain, hero = world:brain {}, actor(world, "hero", { 0, 0, 0 })
  local enemy = actor(world, "enemy", { 0, 0, -20 })
  world:vcam { follow = hero, look_at = enemy, aim = retake.aim.look_at(),
    body = retake.body.follow { offset = { 0, 0, -5 } } }
  local own, given = t:audit(brain), t:audit(brain, { subject = enemy })
  t:run(0.1)
  t:equal({ own:report().off_screen, given:report().off_screen }, { 1, 0 })
end)

scenario("a camera may sit inside the solid that it rides on", function(t)
  local world = t:world()
  local audit = t:audit(world:brain {})
  world:vcam { follow = wall(world, { 0, 0, 0 }, { 2, 2, 2 }), body = retake.body.lock() }
  t:run(0.1)
  t:equal(audit:report().worst, {})
end)

scenario("a jump is one pop; speed, a warp and a seek are none", function(t)
  for _, fps in ipairs { 30, 60, 144 } do
    local world = t:world()
    local audit, car = t:audit(world:brain {}), actor(world, "car", { 0, 0, 0 })
    local recorder = world:recorder {}
    car:on("tick", function(dt) car.position = car.position + vec3(80 * dt, 0, 0) end)
    local camera = world:vcam { follow = car, body = retake.body.follow { damping = 0 } }
    t:run(0.5, { fps = fps })
    car:warp { 0, 0, 500 }
    t:run(0.5, { fps = fps })
    recorder:seek { ago = 0.25 }
    t:run(0.5, { fps = fps })
    t:equal(audit:report().pops, 0, fps)
    camera.body.offset = camera.body.offset + vec3(0, 3, 0)
    t:run(0.5, { fps = fps })
    t:equal(audit:report().pops, 1, fps)
  end
end)

local function after_cut(t, make)
  local world = t:world()
  local audit = t:audit(world:brain { default_blend = 0 })
  local first, second = make(world, actor(world, "a", { 0, 0, 0 }), actor(world, "b", { 2, 0, 0 }))
  first.priority = 1
  t:run(0.1)
  second.priority = 2
  t:run(0.1)
  local report = audit:report()
  t:equal({ report.cuts, report.pops }, { 1, 0 })
  return report
end

scenario("a cut that changes neither the angle nor the size much is a jump cut", function(t)
  for _, case in ipairs { { 25, 5, 1 }, { 35, 5, 0 }, { 5, 3, 0 }, { 0, 4.5, 1 }, { 0, 5, 0 } } do
    local degrees, distance, faults = table.unpack(case)
    local turn = retake.quat.axis_angle({ 0, 1, 0 }, degrees)
    t:equal(after_cut(t, function(world, a)
      return watching(world, a, { 0, 0, 5 }), watching(world, a, turn * vec3(0, 0, distance))
    end).jump_cuts, faults, degrees)
  end
end)

scenario("a cut to the other side of two actors, or of a runner, crosses the line", function(t)
  for z, faults in pairs { [1] = 0, [0] = 0, [-1] = 1 } do
    t:equal(after_cut(t, function(world, a, b)
      return watching(world, a, { 3, 0, 1 }), watching(world, b, { -1, 0, z })
    end).line_crossings, faults, z)
    t:equal(after_cut(t, function(world, a)
      a:on("tick", function(dt) a.position = a.position + vec3(dt, 0, 0) end)
      return watching(world, a, { 0, 0, 4 }), watching(world, a, { 4, 0, z })
    end).line_crossings, faults, z)
  end
end)

local SCENE = [[
local retake = require "retake"
print "hello"
local world = retake.world()
world:brain {}
world:spawn { name = "wall", shape = { box = { 1, 1, 0.5 } }, position = { 0, 0, ... + 0 },
  solid = true }
local hero = world:spawn { name = "hero", shape = { sphere = 0.1 }, position = { 0, 0, 10 } }
local camera = world:vcam { name = "chase", position = { -3.05, 0, 0 }, look_at = hero,
  aim = retake.aim.look_at() }
world:on("tick", function() camera.position = camera.position + retake.vec3(0.1, 0, 0) end)
return world
]]

scenario("the command fails on a frame inside a solid, or past a limit", function(t)
  local folder <close> = command.folder()
  local scene = folder:write("scene.lua", SCENE)
  for _, case in ipairs {
    { 1, "inside a solid: 16.7%, past the limit of 0.0%", "--", 0 },
    { 0, "chase: inside entity 'wall', for 0.17 s", "--max-inside", "20%", "--", 0 },
    { 0, "entity 'hero' is behind entity 'wall'", "--", 5 },
    { 1, "subject hidden", "--max-hidden", 0.1, "--", 5 },
    { 0, "subject hidden             0.0%", "--set", "wall.position.y=9", "--", 5 },
    { 1, "(did you mean 'chase'?)", "--set", "chace.priority=1", "--", 5 },
    { 1, "nothing is called 'heor'", "--subject", "heor", "--", 5 },
    { 1, "'defalt' (did you mean 'default'?)", "--layer", "defalt", "--", 0 },
    { 1, "inside a solid: 16.7%", "--layer", "default", "--", 0 },
    { 2, "expected a share of the frames", "--max-hidden", 2 },
  } do
    local status, output = command.run("audit", scene, "--seconds", 1, table.unpack(case, 3))
    command.expect(output, case[2])
    t:equal(status, case[1], case[2])
  end
end)

scenario("the command gives JSON alone on its output, and a sheet", function(t)
  pictures.need_viewer(t)
  local folder <close> = command.folder()
  local status, json = command.run_for_output("audit", folder:write("scene.lua", SCENE),
    "--seconds", 1, "--json", "--sheet", folder.path .. "/a.png", "--", 0)
  t:equal(status, 1)
  t:equal(json:sub(1, 2), "{\n")
  command.expect(json, '"inside": 0.166666667')
  -- Two moments fit in one row of pictures, under the title.
  t:equal({ (">I4I4"):unpack(folder:read "a.png", 17) }, { 1500, 34 + 276 + 38, 25 })
end)

scenario("a scenario fails at its end if its audit is past a limit", function(t)
  local folder <close> = command.folder()
  folder:write("scene.lua", SCENE)
  local status, output = command.run("test", folder:write("a_scenario.lua", [[
    require "retake.scenario"("hidden", function(t)
      t:audit(t:load("scene.lua", "5"):objects("brain")[1], { max_hidden = 0.25 })
      t:run(1)
    end)]]))
  command.expect(output, "a_scenario.lua:2: t:audit: subject hidden: 3")
  t:equal(status, 1)
end)

scenario("a scenario fails if an audit or a check names a layer that never has a solid", function(t)
  local folder <close> = command.folder()
  folder:write("scene.lua", SCENE)
  local status, output = command.run("test", folder:write("a_scenario.lua", [[
    require "retake.scenario"("misspelt", function(t)
      t:audit(t:load("scene.lua", "0"):objects("brain")[1], { layers = { "defalt" } })
      t:run(1)
    end)
    for _, check in ipairs { "clear_of_solids", "unoccluded" } do
      require "retake.scenario"(check, function(t)
        local brain, options = t:load("scene.lua", "0"):objects("brain")[1], { layers = { "x" } }
        t:always(check == "unoccluded" and t:unoccluded(brain, { 0, 0, 0 }, options)
          or t:clear_of_solids(brain, options))
        t:run(1)
      end)
    end]]))
  command.expect(output, "a_scenario.lua:2: t:audit: layers: ")
  command.expect(output, "a_scenario.lua:8: t:unoccluded: layers: unknown layer of solids 'x'")
  command.expect(output, "a_scenario.lua:9: t:clear_of_solids: layers: unknown layer of solids 'x'")
  command.expect(output, "'defalt' (did you mean 'default'?)")
  t:equal(status, 1)
end)

scenario("slow motion and a hit stop are no pops, and do not hide one", function(t)
  local world = t:world()
  local brain, hero = world:brain {}, world:spawn()
  local camera = world:vcam { follow = hero, body = retake.body.follow { damping = 0 } }
  world:on("tick", function(dt) hero.position = hero.position + vec3(6 * dt, 0, 0) end)
  local audit, smooth = t:audit(brain), t:smooth(brain)
  local function run(time_scale)
    world.time_scale = time_scale
    local is_smooth = true
    for _ = 1, 30 do
      world:step()
      is_smooth = smooth() and is_smooth
    end
    return is_smooth
  end
  for _, time_scale in ipairs { 1, 0.1, 1, 0, 2, 0.1 } do
    t:equal(run(time_scale), true)
  end
  t:equal(audit:report().pops, 0)
  t:near(audit:report().largest_step, 2 * 6 / 60, 1e-4)
  camera.body.offset = camera.body.offset + vec3(0, 1, 0)
  t:equal(run(0.1), false)
  t:equal(audit:report().pops, 1)
end)
