---@meta

---@class retake.Footfall
---@field foot "left"|"right"
---@field down number When the foot lands, in the clip's seconds.
---@field up number When it leaves. In a cycle, this may be beyond the clip's end.

---@class retake.Gait
---@field speed number The mean ground speed, in the model's units a second.
---@field velocity retake.Vec3 The mean velocity, in the model's space.
---@field in_place boolean Whether the body stays where it is.
---@field footfalls retake.Footfall[] In order of `down`.
