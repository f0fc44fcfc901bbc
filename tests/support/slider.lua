-- A model of sliding nodes, whose poses are plain arithmetic: for scenarios about animators.

local retake = require "retake"

local slider = {}

slider.model = retake.model {
  name = "slider",
  nodes = { { name = "body" }, { name = "arm" }, { name = "hand", parent = "arm" } },
  skins = { { name = "all", joints = { "body", "arm" } } },
}

-- A clip that takes a node's x from one number to another; by default the body's, in a second.
function slider.clip(name, from, to, options)
  options = options or {}
  local duration, tracks = options.duration or 1, {}
  for i, node in ipairs(options.nodes or { "body" }) do
    local keys = { { 0, { from, 0, 0 } }, { duration, { to or from, 0, 0 } } }
    tracks[i] = { node = node, property = "position", keys = keys }
  end
  return retake.clip {
    name = name, duration = duration, loop = options.loop, events = options.events, tracks = tracks,
  }
end

-- Gives a world, an animator with that controller or none, and a function that reads a node's x.
function slider.scene(t, controller, world_options)
  local world = t:world(world_options)
  local entity = world:spawn { name = "hero", model = slider.model }
  if type(controller) == "table" then controller = retake.controller(controller) end
  local animator = world:animator { entity = entity, controller = controller }
  return world, animator, function(node) return entity:node(node or "body").x end
end

return slider
