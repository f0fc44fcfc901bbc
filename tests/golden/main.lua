-- Prints the golden hashes, from the project's root. To pin them after a deliberate change:
--     build/bin/retake run tests/golden/main.lua > tests/golden/hashes.txt
-- With `-- SEEDS` it prints those of that many random worlds instead, which are never pinned.
local scenes = require "tests.golden.scenes"

local function hash_of(run)
  local hash = 0
  local function add(bytes)
    for i = 1, #bytes do
      hash = (hash ~ bytes:byte(i)) * 0x100000001B3 -- FNV-1a
    end
  end
  run(function(...)
    for _, seen in ipairs { ... } do
      add(type(seen) == "table" and ("d"):rep(#seen):pack(table.unpack(seen)) or tostring(seen))
    end
  end)
  return ("%016x"):format(hash)
end

local function random_scenes(count)
  local random_world, made = require "tests.support.random_world", {}
  for seed = 1, count do
    made[seed] = { name = "random_" .. seed, run = function(see)
      local world = require("retake").world { seed = seed, interpolate = seed % 2 == 0 }
      world:on("warning", function() end)
      random_world.fill(world)
      for frame = 1, 100 do
        random_world.run_frame(world, seed, frame)
      end
      see(world:hash())
    end }
  end
  return made
end

for _, scene in ipairs(... and random_scenes(tonumber((...))) or scenes) do
  print(scene.name .. " " .. hash_of(scene.run))
end
