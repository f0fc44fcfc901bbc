-- Paths as people write them: in any script, with spaces, and with the system's own separator.
local command = require "tests.support.command"
local scenario = require "retake.scenario"

-- No single code page of Windows holds all of these.
local NAME = "Zoë's игра 映画 🎬"

local function native(path)
  return (path:gsub("/", package.config:sub(1, 1)))
end

scenario("arguments reach a script as they were given", function(t)
  local folder <close> = command.folder()
  local words = { NAME, "", "a b", 'say "hi"', [[\"]], [[a b\]], [[a\\b]], "*", "%PATH%", "a\nb" }
  local script = folder:write("echo.lua", [[io.write(table.concat({ ... }, "|"))]])
  t:equal({ command.run("run", script, "--", table.unpack(words)) },
    { 0, table.concat(words, "|") })
end)

scenario("a script finds modules, files and models beside it", function(t)
  local folder <close> = command.folder()
  local door <close> = assert(io.open("tests/lua/io/models/door.gltf", "rb"))
  folder:write(NAME .. "/модели/门.gltf", door:read "a")
  folder:write(NAME .. "/части/ü.lua", "return 'required'")
  folder:write(NAME .. "/ß.txt", "read")
  local script = folder:write(NAME .. "/сцена.lua", [[
    local here, separator = ..., package.config:sub(1, 1)
    local file <close> = assert(io.open(here .. separator .. "ß.txt"))
    print(require "части.ü", file:read "a", assert(loadfile(here .. "/части/ü.lua"))(),
      require("retake").load_model("модели" .. separator .. "门.gltf").name)]])
  t:equal({ command.run("run", native(script), "--", native(folder.path .. "/" .. NAME)) },
    { 0, "required\tread\trequired\t门\n" })
end)

scenario("a new project passes its tests, from outside and from inside", function(t)
  local folder <close> = command.folder()
  local project = native(("%s/%s/игра/"):format(folder.path, NAME))
  t:equal(command.run("new", project), 0)
  t:equal(command.list(folder.path), { NAME })
  command.expect(select(2, command.run("test", project)), "1 passed, 0 failed")
  command.expect(select(2, folder:run("test", native("./" .. NAME))), "1 passed, 0 failed")
end)

scenario("a take is written beside its scenario, and then replaced", function(t)
  local folder <close> = command.folder()
  local function update(ticks)
    local test = folder:write(NAME .. "/a_scenario.lua", ([[
      require "retake.scenario"("stands", function(t)
        local world = t:world()
        world:spawn { name = "stone" }
        world:step(%d)
        t:matches_take "дубль.take"
      end)]]):format(ticks))
    local status, output = command.run("test", native(test), "--update")
    t:equal(status, 0, output)
    t:equal(command.list(folder.path .. "/" .. NAME), { "a_scenario.lua", "дубль.take" })
    return require("retake").load_take(native(folder.path .. "/" .. NAME .. "/дубль.take"))
  end
  t:equal(update(3).last_tick, 3)
  t:equal(update(5).last_tick, 5)
end)

scenario("an error names the script's line, and none of Retake's own", function(t)
  local folder <close> = command.folder()
  folder:write(NAME .. "/a.lua", "\nrequire('retake').rigs.third_person(7)")
  local script = native(NAME .. "/a.lua")
  local status, output = folder:run("run", script)
  t:equal(status, 1)
  command.expect(output, "retake: " .. script .. ":2:")
  t:equal(output:match "rigs%.lua", nil)
end)
