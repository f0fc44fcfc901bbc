---@meta
-- The nested tables of curves, clips, models and avatars. Their plain options are generated.

---@class retake.Key
---@field [1] number Its time.
---@field [2] any Its value.
---@field interpolation? "linear"|"step"|"cubic" From this key to the next.
---@field tangent? any
---@field in_tangent? any
---@field out_tangent? any

---@class retake.CurveOptions
---@field [integer] retake.Key
---@field name? string

---@class retake.ClipTrack: retake.KeysOptions
---@field node? string
---@field occurrence? integer Which of the nodes of that name, from 1.
---@field property? "position"|"rotation"|"scale"|"morph_weights"|string Of a node or the entity.
---@field parameter? string Of the animator.
---@field muscle? string One of `retake.muscles()`.
---@field keys retake.Key[]

---@class retake.ClipEvent
---@field [1]? number Its time.
---@field [2]? string Its name.
---@field [3]? any Its payload.
---@field time? number In seconds.
---@field name? string
---@field payload? any

---@class retake.ClipMarker A moment that synced clips reach together: `{ time, name }`.
---@field [1]? number
---@field [2]? string
---@field time? number
---@field name? string

---@class retake.ClipWindow A named stretch of a clip: `{ start, stop, name }`, in seconds.
---@field [1]? number
---@field [2]? number
---@field [3]? string
---@field start? number
---@field stop? number
---@field name? string

---@class retake.ClipOptions
---@field name? string
---@field duration? number By default, to its last key.
---@field loop? boolean True unless given.
---@field tracks? retake.ClipTrack[]
---@field events? retake.ClipEvent[]
---@field windows? retake.ClipWindow[]
---@field markers? retake.ClipMarker[]

---@class retake.HumanoidOptions
---@field avatar? retake.Avatar|retake.Model The rig that the clip was made for.
---@field translations? boolean Whether bones' own changes of position are kept.

---@class retake.ClipChanges
---@field name? string
---@field loop? boolean
---@field events? retake.ClipEvent[]
---@field windows? retake.ClipWindow[]
---@field markers? retake.ClipMarker[]
---@field tracks? retake.ClipTrack[] Added to its own. Each replaces any with the same target.
---@field range? number[]|{ start?: number, stop?: number } The seconds to keep.
---@field reduce? { model?: retake.Model, tolerance?: number, distance?: number } Compresses it.
---@field additive? boolean|retake.Pose|retake.Clip|{ clip?: retake.Clip, time?: number }
---@field humanoid? boolean|retake.Avatar|retake.Model|retake.HumanoidOptions Turns it into muscles.
---@field mirror? boolean Swaps left and right.
---@field root_motion? boolean|string|retake.RootMotion Gives its root's travel to the entity.

---@class retake.WeightedClip
---@field [1]? retake.Clip|string
---@field [2]? number Its time.
---@field [3]? number Its weight.
---@field clip? retake.Clip|string
---@field time? number
---@field weight? number

--- A node's name, or its place in `nodes`.
---@alias retake.NodeName string|integer

--- Flat, or a group for each vertex or joint.
---@alias retake.Numbers number[]|number[][]|retake.Vec3[]

---@class retake.NodeOptions
---@field visible? boolean With false, it and the nodes below it are not drawn.
---@field visibility_weight? integer Which of its `morph_weights` hides it while under 0.5.
---@field name? string
---@field parent? retake.NodeName
---@field morph_weights? number[]

---@class retake.SkinOptions
---@field name? string
---@field joints retake.NodeName[]
---@field inverse_bind_matrices? retake.Numbers Sixteen numbers a joint, column-major.

---@class retake.MorphTargetOptions
---@field name? string
---@field positions? retake.Numbers
---@field normals? retake.Numbers

---@class retake.MeshOptions
---@field name? string
---@field node? retake.NodeName
---@field skin? integer Its place in `skins`.
---@field positions retake.Numbers
---@field normals? retake.Numbers
---@field uvs? retake.Numbers
---@field indices? integer[] Three a triangle, from 1.
---@field joints? retake.Numbers Places in its skin, from 1.
---@field weights? retake.Numbers One for each of `joints`.
---@field morph_targets? retake.MorphTargetOptions[]

---@class retake.ModelOptions
---@field name? string
---@field nodes? retake.NodeOptions[]
---@field meshes? retake.MeshOptions[]
---@field skins? retake.SkinOptions[]
---@field clips? retake.Clip[]

---@class retake.ModelChanges
---@field avatar? retake.Avatar

---@class retake.LoadModelOptions
---@field reduce? number|boolean Compresses the clips, with at most this error.
---@field bytes? string The file's contents. The path is then only its name, and no file is opened.
---@field files? table<string, string>|fun(path: string): string? The other files that it names.

---@class retake.AvatarOptions
---@field [1]? retake.Model
---@field model? retake.Model
---@field bones? table<string, retake.NodeName|false> Nodes by bone, over the automatic mapping.
