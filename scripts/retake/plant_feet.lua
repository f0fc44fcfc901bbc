--- `retake.plant_feet`: keeps a humanoid's feet on uneven ground.
local check_options = require "retake.options"
local internal = require("retake.core").internal

---@class retake.PlantFeetOptions
---@field reach? number How far above and below the entity to look for ground (0.5 m).
---@field damping? number Seconds for a foot to settle on a new height (0.15).

--- With a controller, one of its layers must have `ik = true`.
---@param animator retake.Animator
---@param options? retake.PlantFeetOptions
---@return retake.ModifierFootPlacement placement Disconnect it, and let go of both feet, to stop.
return function(animator, options)
  options = check_options("plant_feet", options, { reach = "number", damping = "number" })
  return internal.plant_feet(animator, options)
end
