local command = require "tests.support.command"
local scenario = require "retake.scenario"

local function check(body)
  local folder <close> = command.folder()
  local path = folder:write("scene.lua", [[
    local retake = require "retake"
    local world = retake.world()
    local hero = world:spawn { name = "hero" }
  ]] .. body)
  return command.run("run", path, "--seconds", 1, "--check-rewind")
end

scenario("a counter in an upvalue is caught, with its tick, object and field", function(t)
  local status, output = check [[
    local count = 0
    hero:on("tick", function()
      if world.tick >= 20 then count = count + 1 end
      hero.position = { count * math.min(world.tick // 20, 1), 0, 0 }
    end)
    return world
  ]]
  t:equal(status, 1)
  command.expect(output, "at tick 20")
  command.expect(output, "entity 'hero': position was")
end)

scenario("the report names whatever sort of state differs, and both its values", function(t)
  for deed, report in pairs {
    ["hero.visible = false"] = "entity 'hero': visible was false, and true in the replay",
    ["hero.name = 'zero'"] = "entity 'zero': name",
    ["cam.lens.fov = 41"] = "vcam 'cam': lens.fov was 41, and 40 in the replay",
    ["cam.priority = 3"] = "vcam 'cam': priority was 3, and 0 in the replay",
    ["animator:set('speed', 2)"] = "parameters[1].value was 2, and 0 in the replay",
    ["animator:add_layer {}"] = "the number of layers was 2, and 1 in the replay",
    ["world:spawn { name = 'ghost' }"] = "entity 'ghost': alive was true, and false in the replay",
    ["last:destroy()"] = "entity 'last': alive was false, and true in the replay",
  } do
    local status, output = check([[
      local cam, is_done = world:vcam { name = "cam", lens = { fov = 40 }, enabled = false }, false
      local animator = world:animator { entity = hero, controller = retake.controller {
        parameters = { speed = "float" }, states = { idle = {} } } }
      local last = world:spawn { name = "last" }
      world:on("tick", function()
        if world.tick == 20 and not is_done then is_done = true; ]] .. deed .. [[ end
      end)
      return world
    ]])
    t:equal(status, 1)
    command.expect(output, report)
  end
end)

scenario("a counter in data passes, and its callbacks are heard once", function(t)
  local status, output = check [[
    local print = print
    hero:on("tick", function()
      hero.data.count = (hero.data.count or 0) + world:random(3)
      if world.tick == 5 then print "five" end
    end)
    return world
  ]]
  t:equal(status, 0)
  t:equal(select(2, output:gsub("five", "")), 1)
  command.expect(output, "60 frames")
end)

scenario("a script may write, seek and rewind between its own frames", function(t)
  local status, output = check [[
    hero:on("tick", function()
      hero.position = hero.position + world.input:axis "move"
      if world.input:pressed "fire" then world:spawn():after(0.1, function() end) end
    end)
    local recorder = world:recorder()
    for frame = 1, 100 do
      world.input:set("move", { frame, 0, 1 })
      world.input:set("fire", frame % 9 == 0)
      if frame == 30 then hero.position = { 0, 5, 0 } end
      if frame == 50 then recorder:seek { tick = 10 } end
      if frame == 70 then recorder:rewind { to = { ago = 0.1 }, speed = 100 } end
      world:update(frame % 7 / 144)
    end
  ]]
  t:equal(output:match "passed: (%d+) frames", "98")
  t:equal(status, 0)
end)

scenario("an upvalue that is included passes", function(t)
  local status, output = check [[
    local count = 0
    hero:on("tick", function()
      count = count + 1
      hero.position = { count, 0, 0 }
    end)
    world:recorder():include {
      record = function() return count end,
      restore = function(value) count = value end,
    }
    return world
  ]]
  command.expect(output, "passed")
  t:equal(status, 0)
end)
