-- The features whose state a hash alone does not show to be at work, each saved in mid-course.
local saves = require "tests.support.saves"
local scenario = require "retake.scenario"
local script = require "retake.script"

local function build() return (script.run "tests/lua/save/fixture/features.lua") end

local function frame(world) world:update(1 / 45) end

local function node_of(name, node)
  return function(world)
    local position, rotation = world:find(name):node(node)
    return { position, rotation }
  end
end

local READINGS = {
  ["motion matching"] = function(world)
    local entity = world:find "matched"
    local why = entity.animator:explain()
    return { why.clip.name, why.time, why.cost, entity.position, (entity:node "left_foot") }
  end,
  ["a locked foot"] = node_of("locked", "left_foot"),
  ["an inertial transition"] = node_of("inertial", "right_hand"),
  ["a spring"] = node_of("floppy", "left_hand"),
  ["a sound"] = function(world)
    local sound = world:sounds()[1] or {}
    return { sound.file, sound.time, sound.volume, sound.target and sound.target.name }
  end,
  ["a detail level"] = function(world) return { world:find "floppy".detail } end,
  ["a shifted origin"] = function(world)
    return { world.origin, world:find "eye".output.position }
  end,
}

local SAVED_AT, FRAMES = 20, 10

for name, read in pairs(READINGS) do
  scenario(("%s goes on from a save"):format(name), function(t)
    local first, second = build(), build()
    for _ = 1, SAVED_AT do frame(first) end
    frame(second)
    assert(not pcall(t.equal, t, read(second), read(first)), "it would pass without a load")
    second:deserialize(first:serialize())
    for _ = 0, FRAMES do
      t:equal(read(second), read(first))
      frame(first)
      frame(second)
    end
  end)
end

scenario("all of them together have the hashes of a world that never stopped", function(t)
  saves.check_goes_on(t, build, frame, SAVED_AT, 60)
end)

scenario("a load from before a shift of the origin takes the origin back", function(t)
  local world = build()
  world:step(5)
  local bytes = world:serialize()
  world:step(20)
  t:equal(math.abs(world.origin.x), 100)
  world:deserialize(bytes)
  t:equal(world.origin.x, 0)
  t:equal(world:find "floppy".position.x, 6)
end)
