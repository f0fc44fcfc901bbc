-- Cameras whose lenses are animated by a model's own clip.
local retake = require "retake"

local model = retake.load_model "tests/lua/io/models/zoom.gltf"
local zoom = retake.sequence {
  tracks = { retake.track.animation { target = "rig", { clip = model.clips.zoom } } },
}

return {
  calls = {
    function(world, dice)
      local entity = world:spawn { model = model, position = dice.place() }
      world:sequencer { sequence = zoom, bindings = { rig = entity } }:play()
      entity:vcam("eye", { priority = world:random(12) })
    end,
  },
  observe = function(world, see)
    for _, brain in ipairs(world:objects "brain") do
      see(brain.output.fov)
    end
  end,
}
