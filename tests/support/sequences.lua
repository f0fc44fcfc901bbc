--- What the sequence scenarios share.
local retake = require "retake"

local sequences = {}

--- A sequencer for those tracks. `duration`, `spawnables`, `markers` and `frame_rate` among the
--- options go to the sequence.
function sequences.sequencer(world, tracks, options)
  local own = {}
  for key, value in pairs(options or {}) do
    own[key] = value
  end
  own.sequence = retake.sequence {
    name = "scene", tracks = tracks, duration = own.duration, spawnables = own.spawnables,
    markers = own.markers, rate = own.frame_rate,
  }
  own.duration, own.spawnables, own.markers, own.frame_rate = nil, nil, nil, nil
  return world:sequencer(own)
end

--- A world with a lamp whose intensity is 7.
function sequences.with_lamp(t, options)
  local world = t:world(options)
  return world, world:spawn { name = "lamp", properties = { intensity = 7.0 } }
end

--- A track on that intensity.
function sequences.intensity(track)
  track.target, track.property = track.target or "lamp", "intensity"
  return retake.track.property(track)
end

--- Returns a function that gives the events since it was last called, as one string.
function sequences.listen(sequencer)
  local heard = {}
  sequencer:on("event", function(name) heard[#heard + 1] = name end)
  sequencer:on("clip_event", function(name) heard[#heard + 1] = name end)
  sequencer:on("looped", function() heard[#heard + 1] = "looped" end)
  sequencer:on("finished", function() heard[#heard + 1] = "finished" end)
  return function()
    local text = table.concat(heard, " ")
    heard = {}
    return text
  end
end

return sequences
