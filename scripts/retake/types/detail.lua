---@meta

---@class retake.DetailLevels The levels, from the nearest to the farthest.
---@field [integer] retake.DetailLevelOptions
---@field brain? retake.Brain|retake.Brain[] Distances are measured from the nearest of these.
---@field fov? number The distances are for a lens of this many degrees.
