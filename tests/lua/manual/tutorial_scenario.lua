local scenario = require "retake.scenario"
local command = require "tests.support.command"
local manual = require "tests.support.manual"

local function replace(folder, name, old, new)
  local text = folder:read(name)
  local first, last = text:find(old, 1, true)
  assert(first, name .. " does not have: " .. old)
  folder:write(name, text:sub(1, first - 1) .. new .. text:sub(last + 1))
end

local function side_of(diff, signs)
  return (diff:gsub("(.)(.-\n)", function(sign, line)
    return signs:find(sign, 1, true) and line or ""
  end))
end

scenario("the tutorial, followed step by step, makes a game that passes its tests", function(t)
  local folder <close> = command.folder()
  local function expect(status, arguments, text)
    local actual, output = manual.run_in(folder, arguments)
    t:equal(actual, status, output)
    command.expect(output, text)
  end

  expect(0, "new .", "scene.lua")
  for _, block in ipairs(manual.read("docs/tutorial.md").blocks) do
    local name = block.text:match "^%-%- (%S+%.lua)\n"
    if name then
      folder:write(name, block.text)
    elseif block.language == "diff" then
      replace(folder, "scene.lua", side_of(block.text, " -"), side_of(block.text, " +"))
      expect(0, "test scene_scenario.lua", "1 passed, 0 failed")
    end
  end
  expect(0, "test", "3 passed, 0 failed")

  -- With the hero running, so that the check goes through the cutscene.
  replace(folder, "scene.lua", "return world", 'world.input:set("move", { 0, 0, 1 }) return world')
  expect(0, "run scene.lua --check-rewind --seconds 7", "all match")

  replace(folder, "cutscene.lua", 'finish = "keep",', "")
  expect(1, "test game_scenario.lua", "FAIL rewinding shuts the gate again")
end)
