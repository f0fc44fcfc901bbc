--- Retake: the C module, and the parts that are written in Lua.
local core = require "retake.core"

core.internal.set_library((debug.getinfo(1, "S").source:gsub("init%.lua$", "")))

local retake = {}
for name, value in pairs(core) do
  retake[name] = value
end
retake.internal = nil

--- Modules that are loaded when first used, so that a script that needs none starts quickly.
local lazy = {
  mannequin = true, pairs = true, plant_feet = true, rigs = true, shots = true, viewer = true,
}

return setmetatable(retake, {
  ---@param name string
  __index = function(_, name)
    if not lazy[name] then
      local valid = {}
      for _, names in ipairs { retake, lazy } do
        for key in pairs(names) do
          valid[key] = true
        end
      end
      core.internal.fail("retake: " .. core.internal.unknown("name", tostring(name), valid))
    end
    retake[name] = require("retake." .. name)
    return retake[name]
  end,
}) --[[@as retake]]
