local internal = require("retake.core").internal
local retake = require "retake"
local scenario = require "retake.scenario"

--- The built-in names that a kind had in release 1, and those that it has gained since.
local function names_of(kind, class)
  local file <close> = assert(io.open "tests/package/release/1.txt")
  local list, old, new = file:read "a", {}, {}
  for _, each in ipairs { "Object", class } do
    for name in list:match("\nclass retake%." .. each .. ":([^\n]*)"):gmatch "%S+" do
      old[name] = name:match "^[%w_]+$"
    end
  end
  for _, declaration in ipairs(internal.describe()) do
    if declaration.kind == kind or declaration.kind == "object" then
      for _, part in ipairs { "options", "fields", "members" } do
        for _, entry in ipairs(declaration[part]) do
          new[entry.name] = not old[entry.name] or nil
        end
      end
    end
  end
  return old, new
end

scenario("a declared property wins over every later name, on that entity alone", function(t)
  local world = t:world {}
  local _, new = names_of("entity", "Entity")
  t:equal(new.layer, true)
  for name in retake.pairs(new) do
    local plain = world:spawn {}
    local built_in = type(plain[name])
    local entity = world:spawn { properties = { [name] = 3 } }
    entity[name] = entity[name] + 1
    t:equal({ entity[name], entity.properties }, { 4, { [name] = 4 } }, name)
    t:equal(type(plain[name]), built_in, name)
    for _, field in ipairs(retake.fields(entity)) do assert(field.name ~= name, name) end
  end
end)

scenario("the names of release 1 cannot be declared", function(t)
  local world = t:world {}
  for name in retake.pairs((names_of("entity", "Entity"))) do
    t:raises(function() world:spawn { properties = { [name] = 3 } } end, "already in use")
  end
end)

scenario("a parameter wins over an animator's later names, and over no other", function(t)
  local world = t:world {}
  local old, new = names_of("animator", "Animator")
  local animator = world:animator { entity = world:spawn {} }
  for name in retake.pairs(old) do
    animator:set(name, 7)
    assert(name == "id" or animator[name] ~= 7, name)
  end
  for name in retake.pairs(new) do
    animator:set(name, 7)
    t:equal(animator[name], 7, name)
  end
end)

scenario("a track animates the declared property, and the built-in one still works", function(t)
  local world = t:world {}
  local lamp = world:spawn { name = "lamp", properties = { layer = 0 }, layer = "light",
    shape = { sphere = 1 } }
  world:sequencer { sequence = retake.sequence { duration = 1, tracks = {
    retake.track.property { target = "lamp", property = "layer",
      { keys = { { 0, 0 }, { 1, 10 } }, interpolation = "linear" } },
  } } }:play()
  world:run(0.5)
  t:near(lamp.layer, 5, 1e-5)
  t:equal(world:overlap({ 0, 0, 0 }, 1, { layers = { "light" } }), { lamp })
end)
