---@meta
-- The cameras' plain values, which no field table describes.

--- What a vcam or a brain shows. Only a custom component's `state` can be written.
---@class retake.CameraState : retake.Lens
---@field position retake.Vec3
---@field rotation retake.Quat
---@field forward retake.Vec3
---@field right retake.Vec3
---@field up retake.Vec3
---@field lens retake.Lens
---@field subject retake.Vec3? The point that it tracks.
---@field focus retake.Vec3? The point that it keeps sharp.
---@field properties table<string, any> The vcams' own, blended. Each is also a field by its name.
---@field [string] any
---@field flatness number In a blend of projections, how far it is from perspective to orthographic.
---@field flat_depth number The depth at which `fov` and `ortho_size` are then true; otherwise 0.

---@class retake.BlendProgress
---@field from retake.Vcam? Nil when it is itself a blend, or is gone.
---@field to retake.Vcam?
---@field time number
---@field duration number
---@field weight number Of `to`.

---@class retake.BlendRule : retake.BlendOptions
---@field from? string|retake.Vcam
---@field to? string|retake.Vcam

---@class retake.ChildOptions
---@field [1]? retake.Vcam
---@field vcam? retake.Vcam
---@field state? string
---@field hold? number
---@field blend? retake.BlendOptions|number|string
---@field weight? number

---@alias retake.Child retake.Vcam|retake.ChildOptions

---@alias retake.SplinePoint
---| retake.Vector
---| { [integer]: number, position?: retake.Vector, roll?: number }

---@class retake.SplineOptions
---@field [integer] retake.SplinePoint
---@field points? retake.SplinePoint[]
---@field name? string
---@field closed? boolean
---@field straight? boolean
---@field interpolation? "cubic"|"linear"

---@class retake.NoiseLayer
---@field frequency? number
---@field position? retake.Vector|number
---@field rotation? { yaw?: number, pitch?: number, roll?: number }|number

---@alias retake.NoiseProfile retake.Asset|string|retake.NoiseLayer|retake.NoiseLayer[]

---@alias retake.Polygon retake.Asset|{ [integer]: retake.Vector, plane?: "xy"|"xz"|"zy" }
