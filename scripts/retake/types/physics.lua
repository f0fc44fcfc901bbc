---@meta
-- The plain tables that physics takes and gives.

---@class retake.ShapeTable
---@field box? retake.Vec3|number[]|number Its full size.
---@field sphere? number Its radius.
---@field capsule? number[] Its radius and its whole height.
---@field mesh? true|userdata The entity's model, or another.
---@field center? retake.Vec3|number[]
---@field step_height? number The tallest step that `move` climbs.
---@field slope_limit? number The steepest slope that `move` climbs, in degrees.

---@class retake.MoveResult
---@field grounded boolean
---@field wall boolean
---@field ceiling boolean
---@field normal? retake.Vec3 Of the ground, or else of the last thing hit.
---@field entity? any

---@class retake.LayerFilter
---@field layers? string[] Only entities on these collision layers count.

---@class retake.Filter: retake.LayerFilter
---@field ignore? any An entity or a list of them, each with its children.
---@field among? "solids"|"shapes"|"all"

---@class retake.CastOptions: retake.Filter
---@field radius? number

---@class retake.Hit
---@field entity? any
---@field position retake.Vec3
---@field normal retake.Vec3
---@field distance number

---@alias retake.Raycast fun(world, from, direction, distance?, options?): retake.Hit?

---@alias retake.Caster fun(from, direction, distance, options: retake.CastOptions): table?
