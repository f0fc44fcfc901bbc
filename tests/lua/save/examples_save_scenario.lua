-- Each example is saved in mid-play by one process, and goes on in another.
local command = require "tests.support.command"
local scenario = require "retake.scenario"
local system = require "retake.system"

-- It prints the hash of every frame after the save. RETAKE_SAVE_AT moves that frame.
local PLAYER = [[
local path, verb, file, at = ...
local world = require("retake.script").run(path)
local function run(first, last)
  local hashes = {}
  for frame = first, last do
    local beat = frame // 10
    world.input:set("move", { 0.5 * math.sin(beat), 0, 0.8 })
    world.input:set("fire", beat % 2 == 1)
    world.input:set("jump", beat % 8 == 5)
    world.input:add("look", { frame % 3, 1, 0 })
    world:update((frame % 10 + 1) / 275)
    hashes[#hashes + 1] = first > 1 and world:hash() or nil
  end
  return table.concat(hashes, " ")
end
at = math.tointeger(at)
if verb == "save" then run(1, at) end
world[verb](world, file)
print("hashes: " .. run(at + 1, at + 40))
]]

local paths, at = { "examples/arena/main.lua" }, os.getenv "RETAKE_SAVE_AT" or 64
for _, name in ipairs(system.list "examples") do
  local example = name:match "^(.*)_scenario%.lua$"
  paths[#paths + 1] = example and "examples/" .. example .. ".lua"
end
table.sort(paths)

for _, path in ipairs(paths) do
  scenario(path .. " goes on in another process", function(t)
    local folder <close> = command.folder()
    local player, hashes = folder:write("player.lua", PLAYER), {}
    for i, verb in ipairs { "save", "load" } do
      local _, output = command.run("run", player, "--", path, verb, folder.path .. "/a.save", at)
      hashes[i] = output:match "hashes: [^\r\n]+" or error(output, 0)
    end
    t:equal(hashes[2], hashes[1])
  end)
end
