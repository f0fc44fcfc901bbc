-- Scenes whose hashes would differ if any function, rounding or order differed between machines.
-- Each calls `see` with what is derived, such as poses, since the world's hash leaves that out.
local play_arena = require "tests.golden.play_arena"
local retake = require "retake"
local script = require "retake.script"

local scenes = {}

local function scene(name, run)
  scenes[#scenes + 1] = { name = name, run = run }
end

scene("arena", function(see)
  local world = script.run "examples/arena/main.lua"
  local hero = world:find "hero"
  for frame = 1, 600 do
    play_arena(world, frame)
    if frame % 20 == 0 then
      see(world:hash(), hero:skin_matrices(), world:find "main":view_matrix())
    end
  end
end)

scene("mannequin", function(see)
  local world, model = retake.world(), retake.mannequin
  local entity = world:spawn { model = model }
  local animator = world:animator { entity = entity }
  for _, name in ipairs { "idle", "walk", "run", "jump" } do
    animator:crossfade(model.clips[name], 0.2)
    for _ = 1, 30 do
      world:step()
      see(world:hash(), entity:skin_matrices())
    end
  end
end)

scene("yaws", function(see)
  local world = retake.world()
  local entity = world:spawn()
  for degrees = 0, 359 do
    entity.rotation = retake.quat.axis_angle({ 0, 1, 0 }, degrees)
    see(world:hash(), entity:matrix(), { entity.rotation:angles() })
  end
end)

scene("dampings", function(see)
  local world = retake.world()
  local target, brain = world:spawn(), world:brain()
  local vcam = world:vcam { follow = target, look_at = target, body = retake.body.follow {} }
  for i = 1, 2000 do
    vcam.body.damping = i / 500
    target.position = { i % 7, i % 3, i % 11 }
    world:step()
    see(world:hash(), { retake.damp(0, 1, i / 500, 1 / 60), brain.output.position:unpack() })
  end
end)

scene("script_maths", function(see)
  for i = 1, 2000 do
    local x, share = (i - 1000.5) / 97, (i - 1000.5) / 1000
    see { math.sin(x), math.cos(x), math.tan(x), math.sin(x * 1e9), math.asin(share),
      math.acos(share), math.atan(x, share - 0.3), math.exp(x), math.log(i / 7),
      math.log(i, 2), math.log(i, 10), (i / 7) ^ x, retake.math.tanh(x) }
  end
end)

return scenes
