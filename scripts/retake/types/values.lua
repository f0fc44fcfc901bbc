---@meta retake.core
-- What the generated annotations cannot say: operators, and the ways to write a value.

---@alias retake.Vector retake.Vec3|number[]|{ x?: number, y?: number, z?: number }
---@alias retake.Rotation retake.Quat|number[]|{ yaw?: number, pitch?: number, roll?: number }

---@alias retake.Easing
---| retake.Curve
---| "cut"
---| "linear"
---| "ease_in"
---| "ease_out"
---| "ease_in_out"
---| "hard_in"
---| "hard_out"

---@class retake.Vec3
---@field x number
---@field y number
---@field z number
---@operator add(retake.Vector): retake.Vec3
---@operator sub(retake.Vector): retake.Vec3
---@operator mul(number|retake.Vector): retake.Vec3
---@operator div(number|retake.Vector): retake.Vec3
---@operator unm: retake.Vec3

---@class retake.Quat
---@field x number
---@field y number
---@field z number
---@field w number
---@operator mul(retake.Quat): retake.Quat
---@operator mul(retake.Vec3): retake.Vec3

---@class retake.QuatFunctions
---@overload fun(x?: number|retake.Rotation, y?: number, z?: number, w?: number): retake.Quat

---@class retake.Color
---@field r number
---@field g number
---@field b number
---@field a number

--- Immutable, and shared by any number of worlds.
---@class retake.Asset
---@field name string?

---@class retake
---@field version string
---@field mannequin retake.Model A humanoid made in code, with idle, walk, run and jump clips.
---@field rigs retake.Rigs Ready-made vcams.
---@field shots retake.Shots Shots by name.
---@field viewer { bind: fun(actions: table) } Binds keys and buttons to actions in the viewer.
---@field plant_feet fun(animator: retake.Animator, options?: retake.PlantFeetOptions): any
---@field pairs fun(map: table): (fun(): any, any) As `pairs`, in the same order in every run.

---@class retake.Core: retake
---@field internal retake.InternalFunctions For Retake's own Lua half; it may change at any time.
local core

return core
