---@meta
-- The plain tables of root motion and IK.

---@alias retake.RootReference "original"|"body"|"feet"

---@class retake.RootMotion
---@field smoothing? number Seconds each way over which the path is averaged.
---@field velocity? retake.Vector Travel to add, for a clip that runs in place.
---@field node? string By default a humanoid's centre of mass, or the highest node that moves.
---@field bake? ("x"|"y"|"z"|"xz"|"position"|"rotation")[] What stays in the pose.
---@field based_on? retake.RootReference|table<"xz"|"y"|"rotation", retake.RootReference>
---@field offset? retake.Vector|{ x?: number, y?: number, z?: number, rotation?: number }

---@class retake.Match
---@field part? string "root", "body", a bone or a node.
---@field position? retake.Vector
---@field rotation? retake.Rotation
---@field weight? number|retake.Vector
---@field rotation_weight? number
---@field start? number
---@field stop? number

---@class retake.LimbGoal
---@field position? retake.Vector
---@field rotation? retake.Rotation
---@field hint? retake.Vector
---@field weight? number
---@field position_weight? number
---@field rotation_weight? number
---@field hint_weight? number
---@field upper? string
---@field lower? string

---@class retake.ChainGoal
---@field root? string
---@field position? retake.Vector
---@field rotation? retake.Rotation
---@field hint? retake.Vector
---@field weight? number

---@class retake.Constraint
---@field entity? retake.Entity
---@field node? string
---@field offset? retake.Vector
---@field turn? retake.Rotation
---@field weight? number
---@field position_weight? number
---@field rotation_weight? number
---@field move? "auto"|"limb"|"node"

---@class retake.LookGoal
---@field position? retake.Vector
---@field weight? number
---@field body? number
---@field head? number
---@field eyes? number
---@field limit? number
---@field eye_limit? number

---@class retake.AimGoal
---@field position? retake.Vector
---@field axis? retake.Vector
---@field weight? number
---@field limit? number
