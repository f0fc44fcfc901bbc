local command = require "tests.support.command"
local scenario = require "retake.scenario"
local system = require "retake.system"

-- The examples wait for a player, so this stands in for one, at an uneven frame rate.
local PLAYER = [[
local world = require("retake.script").run((...))
for beat = 1, 12 do
  world.input:set("move", { 0.5 * math.sin(beat), 0, 0.8 })
  world.input:set("fire", beat % 2 == 1)
  world.input:set("jump", beat == 5)
  world.input:add("look", { 4, 1, 0 })
  for frame = 1, 10 do
    world:update(frame / 275)
  end
end
return world
]]

local names = system.list "examples"
table.sort(names)
for _, name in ipairs(names) do
  local example = name:match "^(.*)_scenario%.lua$"
  if example then
    scenario(example .. " passes --check-rewind", function(t)
      local folder <close> = command.folder()
      local status, output = command.run("run", folder:write("player.lua", PLAYER),
        "--seconds", 0.2, "--check-rewind", "--", "examples/" .. example .. ".lua")
      command.expect(output, "rewind check passed")
      t:equal(status, 0)
    end)
  end
end

for _, filter in ipairs { "mannequin: three", "mannequin: a roll", "holding rewind", "cutscene" } do
  scenario(("the arena's scenario '%s' passes --check-rewind"):format(filter), function(t)
    local status, output =
      command.run("test", "examples/arena", "--check-rewind", "--filter", filter, "--timeout", 600)
    command.expect(output, "1 passed, 0 failed")
    t:equal(status, 0)
  end)
end
