-- What the animation examples share: finding clips and nodes in whichever model they are given, and
-- making stand-ins for the clips that it lacks.
local retake = require "retake"

local character = {}

local FRAME_RATE = 30

--- The item with the shortest name that has one of the words in it, trying them in turn.
---@param items { name: string? }[]
---@param words string[]
---@return any
function character.find(items, words)
  for _, word in ipairs(words) do
    local best
    for _, item in ipairs(items) do
      local matches = (item.name or ""):lower():find(word, 1, true)
      if matches and (not best or #item.name < #best.name) then
        best = item
      end
    end
    if best then
      return best
    end
  end
end

--- The node from which the upper body hangs.
---@param model any
---@return string
function character.chest(model)
  return (character.find(model.nodes, { "chest", "spine", "torso" }) or model.nodes[1]).name
end

---@param model any
---@param words string[]
---@return any clip One that has such a name, or failing that the first.
function character.clip(model, words)
  local clip = character.find(model.clips, words) or model.clips[1]
  return assert(clip, "this example needs a model with at least one clip")
end

--- Bakes a clip from another, with some nodes turned further about the model's own axes.
---@param model any
---@param source any
---@param options { name: string, duration: number?, loop: boolean?, events: table[]? }
---@param turns fun(phase: number): table<string, retake.Quat>
---@return any clip
function character.bake(model, source, options, turns)
  local duration = options.duration or source.duration
  local frames = math.max(1, math.ceil(duration * FRAME_RATE))
  local tracks, seen = {}, {}
  for index, node in ipairs(model.nodes) do
    seen[node.name] = (seen[node.name] or 0) + 1
    for offset, property in ipairs { "position", "rotation" } do
      tracks[2 * index - 2 + offset] =
        { node = node.name, occurrence = seen[node.name], property = property, keys = {} }
    end
  end
  for frame = 0, frames do
    local time = duration * frame / frames
    local pose, turn = model:sample(source, time), turns(frame / frames)
    for index, node in ipairs(model.nodes) do
      local position, rotation = pose:local_node(index)
      if turn[node.name] then
        local _, in_model = pose:node(index)
        rotation = rotation * in_model:inverse() * turn[node.name] * in_model
      end
      table.insert(tracks[2 * index - 1].keys, { time, position })
      table.insert(tracks[2 * index].keys, { time, rotation })
    end
  end
  return retake.clip {
    name = options.name, duration = duration, loop = options.loop,
    events = options.events or (not options.duration and source.events or nil), tracks = tracks,
  }
end

--- The model's right upper arm, if it has a node that is named like one.
---@param model any
---@return string
function character.right_arm(model)
  local words = { "right_upper_arm", "upper_arm.r", "upperarm.r", "rightupperarm", "rightarm" }
  local arm = character.find(model.nodes, words)
  return arm and arm.name or character.chest(model)
end

return character
