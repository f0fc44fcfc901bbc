-- A module from play is a part of the save, even while no callback holds anything of it.
local command = require "tests.support.command"
local scenario = require "retake.scenario"

local FILES = {
  ["counter.lua"] = "local n = 0 return { next = function() n = n + 1 return n end }",
  ["loot.lua"] = "return { 10, 20, 30, 40, 50, 60 }",
  ["room.lua"] = 'World:spawn { name = "chest" }',
  ["game.lua"] = [[
    local world = require("retake").world { locals = true }
    World = world
    world:every(0.1, function()
      require "room"
      world.data.count, world.data.item = require("counter").next(), table.remove((require "loot"))
    end)
    return world]],
  -- Each word is a number of ticks to run, or "save" or "load".
  ["play.lua"] = [[
    local world = dofile "game.lua"
    for _, word in ipairs { ... } do
      if tonumber(word) then world:step(tonumber(word)) else world[word](world, "a.save") end
    end
    print(world.data.count, world.data.item, #world:entities(), world:hash())]],
}

local function play(folder, words)
  local status, output = folder:run("run", "play.lua", "--", command.words(words))
  assert(status == 0, output)
  return output
end

-- The timer fires every 6 ticks, so 4 times in 25.
for name, runs in pairs {
  ["a new process gets modules that no callback holds"] = { "13 save", "load 12" },
  ["a quick load brings back such modules as they were"] = { "13 save 20 load 12" },
  ["a quick load forgets the modules that were required after the save"] = { "2 save 20 load 23" },
} do
  scenario(name, function(t)
    local folder <close> = command.folder()
    for file, text in pairs(FILES) do folder:write(file, text) end
    local unbroken, output = play(folder, "25"), nil
    t:equal(unbroken:match "^%d+\t%d+\t%d+", "4\t30\t1")
    for _, words in ipairs(runs) do output = play(folder, words) end
    t:equal(output, unbroken)
  end)
end

scenario("such a module stops a save that a new process could not load", function()
  local folder <close> = command.folder()
  for file, text in pairs(FILES) do folder:write(file, text) end
  folder:write("room.lua", 'return { map = io.open "room.lua" }')
  local _, output = folder:run("run", "play.lua", "--", "13", "save")
  command.expect(output, "a FILE* in room.map")
end)
