-- Sound arguments for the functions whose types say no more than "table", by function name.
-- Most are overheard while the scenes of the random worlds are loaded.
local command = require "tests.support.command"
local retake = require "retake"

local samples = { systems = {}, arguments = {}, made = {} }

local overheard = {}

local function overhear(group, prefix)
  for name, original in pairs(group) do
    if type(original) == "function" and name ~= "world" then
      overheard[#overheard + 1] = function() group[name] = original end
      group[name] = function(...)
        local made = original(...)
        samples.arguments[prefix .. name] = samples.arguments[prefix .. name] or {}
        table.insert(samples.arguments[prefix .. name], table.pack(...))
        table.insert(samples.made, made)
        return made
      end
    end
  end
end

overhear(retake, "retake.")
overhear(retake.track, "retake.track.")

for _, file in ipairs(command.list("tests/lua/rewind/random_calls", "%.lua$")) do
  local name = file:match "(.*)%.lua"
  table.insert(samples.systems, (require("tests.lua.rewind.random_calls." .. name)))
end

local slider = require "tests.support.slider"
local a, b = slider.clip("a", 0, 1), slider.clip("b", 1, 2, { events = { { 0.5, "step", 1 } } })
retake.curve { { 0, 0 }, { 0.5, 2 }, { 1, 1 } }
retake.blend_direct { { "speed", a }, { "lean", b } }
retake.blend_2d {
  parameters = { "speed", "lean" }, { { 0, 0 }, a }, { { 1, 0 }, b }, { { 0, 1 }, a },
}
retake.sequence {
  tracks = {
    retake.track.fade { { start = 0, stop = 1, color = { 1, 0, 0 }, ease_in = 0.2 } },
    retake.track.time_scale { { start = 0.2, stop = 0.4, value = 0.5 } },
    retake.track.custom { update = type, { start = 0, stop = 1, payload = { 1 } } },
  },
}

local nodes = { { name = "hips", position = { 0, 1, 0 } } }
local function chain(parent, prefix, names, step)
  for name in names:gmatch "%S+" do
    nodes[#nodes + 1] = { name = prefix .. name, parent = parent, position = step }
    parent = prefix .. name
  end
end
chain("hips", "", "spine chest neck head", { 0, 0.15, 0 })
for side, x in retake.pairs { left_ = 1, right_ = -1 } do
  chain("chest", side, "upper_arm lower_arm hand", { 0.25 * x, 0, 0 })
  chain("hips", side, "upper_leg lower_leg foot", { 0.05 * x, -0.3, 0 })
end
samples.humanoid = retake.model { name = "stick", nodes = nodes }
samples.avatar = retake.avatar { model = samples.humanoid }

for _, undo in ipairs(overheard) do undo() end

return samples
