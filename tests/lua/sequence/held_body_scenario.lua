-- Physics bodies whose position a track drives.
local retake = require "retake"
local scenario = require "retake.scenario"
local sequencer = require("tests.support.sequences").sequencer
local track = retake.track

local GRAVITY = 10

local function crate_under(t, driving, velocity)
  local world = t:world()
  local crate = world:spawn {
    name = "crate", shape = { sphere = 0.5 }, physics = { gravity = GRAVITY, velocity = velocity },
  }
  sequencer(world, { driving }, { finish = "keep", duration = 3 }):play()
  return world, crate
end

local lift = { { 0, { 0, 0, 0 } }, { 3, { 0, 30, 0 } } }

scenario("a body stays on its track, and falls from rest once that lets go", function(t)
  local world, crate = crate_under(t, track.transform { target = "crate", { position = lift } })
  world:run(2)
  t:near(crate.position.y, 20, 1e-5)
  world:run(2)
  t:near(crate.position.y, 30 - GRAVITY / 2, 1e-3)
  t:near(crate.physics.velocity.y, -GRAVITY, 1e-3)
end)

scenario("a track on its height alone leaves it free to drift", function(t)
  local hover = track.property { target = "crate", property = "position.y", { value = 30 } }
  local world, crate = crate_under(t, hover, { 1, 0, 0 })
  world:run(4)
  t:near(crate.position, { 4, 30 - GRAVITY / 2, 0 }, 1e-3)
end)

scenario("a track on another axis leaves it to fall", function(t)
  local rail = track.property { target = "crate", property = "position.x", { value = 7 } }
  local world, crate = crate_under(t, rail)
  world:run(2)
  t:near(crate.position, { 7, -GRAVITY * 2 ^ 2 / 2, 0 }, 1e-3)
end)

scenario("a held body still knows whether it is on the ground", function(t)
  local path = { { 1, { 0, 0, 0 } }, { 3, { 0, 4, 0 } } }
  local world, crate = crate_under(t, track.transform { target = "crate", { position = path } })
  world:spawn { shape = { box = { 9, 1, 9 } }, position = { 0, -1, 0 }, solid = true }
  world:run(0.5)
  t:equal(crate.physics.grounded, true)
  world:run(1.5)
  t:equal(crate.physics.grounded, false)
end)
