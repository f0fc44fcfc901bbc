---@meta
-- Made from the bindings and field tables by scripts/generate.sh.

---@class retake
---@field vec3 (fun(x?: number|retake.Vector, y?: number, z?: number): retake.Vec3) # An immutable vector.
---@field color (fun(r: number, g: number, b: number, a?: number): retake.Color) # An immutable colour.
---@field damp (fun(from: any, to: any, damping: number|retake.Vector, dt: number): any) # Moves a number, vector or rotation so that `damping` seconds close 99% of the gap.
---@field curve (fun(keys: retake.CurveOptions|string): retake.Curve) # A curve through `{time, value}` keys, or a stock curve by name.
---@field world (fun(options?: retake.WorldOptions): retake.World) # A new, empty world.
---@field fields (fun(object: any): retake.Field[]) # Describes an object's properties: each one's `name`, `type`, `help`, `writable`, `option`, `default`, `min`, `max`, `choices`, and a struct's own `fields`.
---@field clip (fun(options: retake.ClipOptions): retake.Clip) # A clip from `tracks` of keys, with a `name`, `duration`, `loop` and `events`.
---@field model (fun(options: retake.ModelOptions): retake.Model) # A model from `nodes`, with any `meshes`, `skins` and `clips`.
---@field avatar (fun(options: retake.AvatarOptions): retake.Avatar) # The humanoid mapping of a `model`: automatic, or as `bones` gives it. Also takes `twist`, `feet_spacing` and `clamp`.
---@field muscles (fun(): table[]) # Every muscle: its `name`, its `bone`, and its limits `min` and `max` in degrees.
---@field blend_1d (fun(options: retake.Blend1dOptions): retake.BlendTree) # Blends a list of `{threshold, motion}` by one `parameter`.
---@field blend_2d (fun(options: retake.Blend2dOptions): retake.BlendTree) # Blends a list of `{{x, y}, motion}` by two `parameters`, in some `mode`.
---@field blend_direct (fun(options: retake.BlendDirectOptions): retake.BlendTree) # Plays a list of `{parameter, motion}`, each by its own weight.
---@field controller (fun(options: retake.ControllerOptions): retake.Controller) # State machines, from `parameters`, `states`, `transitions` and `layers`.
---@field spline (fun(options: retake.SplineOptions): retake.Spline) # A smooth path through a list of points.
---@field sequence (fun(definition?: retake.SequenceOptions): retake.Sequence) # A timeline of tracks, compiled once, for any sequencer to play.
---@field convert_frame (fun(frame: integer, subframe: number?, from_rate: number|string, to_rate: number|string): integer, number) # The frame and subframe of the same moment at another rate, exactly.
---@field timecode (fun(frame: integer, rate: number|string, drop_frame?: boolean): string) # A frame as "hh:mm:ss:ff", or with drop-frame "hh:mm:ss;ff".
---@field timecode_frame (fun(timecode: string, rate: number|string): integer) # The frame that a timecode names.
---@field load_take (fun(path: string): retake.Take) # Reads a take, from beside the script or else the working folder.
---@field load_model (fun(path: string, options?: retake.LoadModelOptions): retake.Model) # Reads a glTF, FBX, BVH or COLLADA file: beside the calling script, or else from the working folder.

--- What every object of a world has.
---@class retake.Object
---@field name string # What `world:find` and messages know it by.
---@field rewindable boolean # False makes it, and all that belongs to it, immune to every rewind.
---@field alive boolean # Whether it exists at present.
---@field id integer # Never reused, so a replay gives other ids: keep handles in `data`, not these.
---@field kind string # Such as "entity".
---@field world retake.World # The world it belongs to.
---@field destroy (fun(self: retake.Object)) # Destroys it and all that belongs to it.
---@field on (fun(self: retake.Object, event: string, handler: function): retake.Connection) # Calls the function each time the event happens.

---@class retake.ObjectOptions
---@field name? string # What `world:find` and messages know it by.
---@field rewindable? boolean # False makes it, and all that belongs to it, immune to every rewind.

---@class retake.InternalFunctions
---@field fail (fun(message: string)) # Raises at the script's own line.
---@field where (fun(): string) # The script's own line, as "file:line: ".
---@field unknown (fun(what: string, name: string, valid: table): string) # The message for a wrong name, with the nearest of the table's keys.
---@field traceback (fun(failure: any): string) # In a message handler: where the error was first raised, callbacks included.
---@field set_library (fun(prefix: string)) # Says which chunk names are Retake's own, for errors to skip.
---@field describe (fun(): table[]) # Every kind, asset and function, with its field tables and members.
---@field watch (fun(world: retake.World, functions: { tick?: function, frame?: function })) # Calls them after each tick and frame, with the frame's dt and its ticks so far.
---@field plant_feet (fun(animator: retake.Animator, options: table): retake.ModifierFootPlacement) # Gives the animator a foot placement.
---@field start_rewind_check (fun(world: retake.World)) # Logs the world's every frame from now on.
---@field finish_rewind_check (fun(world: retake.World): table) # Replays them, and reports the first difference.
---@field write_file (fun(path: string, contents: string)) # Writes through a temporary file, so that a failure keeps the old one.
---@field input_path (fun(path: string, subject: string): string) # Finds a file beside the calling script, or else from the working folder.

---@class retake.Vec3
---@field length (fun(self: retake.Vec3): number) # Its length.
---@field normalized (fun(self: retake.Vec3): retake.Vec3) # Of length 1, or zero.
---@field dot (fun(self: retake.Vec3, other: retake.Vector): number) # The dot product.
---@field cross (fun(self: retake.Vec3, other: retake.Vector): retake.Vec3) # The cross product.
---@field distance (fun(self: retake.Vec3, other: retake.Vector): number) # How far apart.
---@field lerp (fun(self: retake.Vec3, to: retake.Vector, t: number): retake.Vec3) # Part of the way to another.
---@field unpack (fun(self: retake.Vec3): number, number, number) # x, y and z.

---@class retake.Quat
---@field inverse (fun(self: retake.Quat): retake.Quat) # The opposite turn.
---@field normalized (fun(self: retake.Quat): retake.Quat) # Of length 1.
---@field slerp (fun(self: retake.Quat, to: retake.Rotation, t: number): retake.Quat) # Part of the short way to another, at constant speed.
---@field angle_to (fun(self: retake.Quat, other: retake.Rotation): number) # In degrees.
---@field angles (fun(self: retake.Quat): number, number, number) # The yaw, pitch and roll of an entity with this rotation.
---@field unpack (fun(self: retake.Quat): number, number, number, number) # x, y, z, w.

---@class retake.Color
---@field unpack (fun(self: retake.Color): number, number, number, number) # r, g, b, a.

---@class retake.QuatFunctions
---@field axis_angle (fun(axis: retake.Vector, degrees: number): retake.Quat) # A turn about an axis.
---@field look (fun(forward: retake.Vector, up?: retake.Vector): retake.Quat) # The rotation that turns +Z to `forward`.

---@class retake.Curve: retake.Asset
---@field at (fun(self: retake.Curve, time: number): number) # Its value at that time.

---@class retake.CurveOptions
---@field interpolation? "linear"|"step"|"cubic" # From each key to the next. ("linear")
---@field wrap? "clamp"|"loop"|"ping_pong" # What it does outside its keys. ("clamp")

--- Owns all state, and runs the clock.
---@class retake.World: retake.Object
---@field tick_rate integer # Ticks a second. (60; from 1 to 1000)
---@field threads integer # How many build poses. The results are the same for any. (1; from 1 to 256)
---@field seed integer # Of `world:random`. (1)
---@field time_scale number # Scales each tick's `dt`. Ticks keep coming. (1; from 0 to 1e+06)
---@field max_frame_time number # The longest `dt` that `world:update` acts on. (0.25; from 0 to 1e+06)
---@field interpolate boolean # Whether entities are drawn between the last two ticks. (false)
---@field paused boolean # Frames run and ticks do not. It is never rewound. (false)
---@field tick integer # The tick that is running or ran last; 0 before the first.
---@field time number # Seconds so far, under `time_scale`.
---@field unscaled_time number # Seconds of ticks so far.
---@field input retake.Input # Its actions.
---@field data table # A plain table for the script's own state, recorded and hashed.
---@field raycast retake.Raycast|retake.Caster # Called as a method, the nearest hit or nil. Set, it hands casts to a function.
---@field step (fun(self: retake.World, frames?: integer)) # Runs frames of one tick each.
---@field run (fun(self: retake.World, seconds: number)) # Steps for that many unscaled seconds.
---@field update (fun(self: retake.World, dt: number)) # One frame of a real loop: the ticks that have come due, then the frame stage.
---@field random (fun(self: retake.World, m?: integer, n?: integer): number) # As `math.random`, but seeded and recorded.
---@field hash (fun(self: retake.World, selection?: { only?: table, except?: table }): string) # Equal for equal states, within one release.
---@field find (fun(self: retake.World, path: string, kind?: string): any) # The oldest object with that name or "parent/child" path, or nil.
---@field entities (fun(self: retake.World): retake.Entity[]) # All of them, oldest first.
---@field objects (fun(self: retake.World, kind: string): any[]) # All objects of a kind, such as "vcam", oldest first.
---@field destroy (fun(self: retake.World)) # Frees it now, not when it is collected.
---@field after (fun(self: retake.World, seconds: number, handler: function, options?: retake.TimerOptions): retake.Timer) # Calls the function once, later. The timer rewinds and dies with its owner.
---@field every (fun(self: retake.World, seconds: number, handler: function, options?: retake.TimerOptions): retake.Timer) # Calls the function again and again, without drift.
---@field spawn (fun(self: retake.World, options?: retake.EntityOptions): retake.Entity) # A new entity.
---@field overlap (fun(self: retake.World, position: retake.Vector, radius?: number, options?: retake.Filter): retake.Entity[]) # The entities whose shapes touch a sphere, oldest first.
---@field animator (fun(self: retake.World, options: retake.AnimatorOptions): retake.Animator) # Animates an entity, with a controller or without.
---@field update_poses (fun(self: retake.World)) # Builds every stale pose now, on all threads, and not when each is read.
---@field recorder (fun(self: retake.World, options?: retake.RecorderOptions|{ only?: table, except?: table }): retake.Recorder) # Records the world now and after every tick, until it is destroyed.
---@field snapshot (fun(self: retake.World): retake.Snapshot) # Saves the world as it is, in memory.
---@field vcam (fun(self: retake.World, options?: retake.VcamOptions): retake.Vcam) # A new virtual camera.
---@field state_camera (fun(self: retake.World, options?: retake.StateCameraOptions): retake.StateCamera) # A vcam that shows the child that goes with an animator's state.
---@field clear_shot (fun(self: retake.World, options?: retake.ClearShotOptions): retake.ClearShot) # A vcam that shows the child with the best view of its subject.
---@field shot_list (fun(self: retake.World, options?: retake.ShotListOptions): retake.ShotList) # A vcam that shows its children in turn.
---@field mixer (fun(self: retake.World, options?: retake.MixerOptions): retake.Mixer) # A vcam that shows all its children at once, each by its `weight`.
---@field group (fun(self: retake.World, options?: retake.GroupOptions): retake.Group) # One camera target made of several.
---@field impulse (fun(self: retake.World, options?: retake.ImpulseOptions): retake.Impulse) # A shake, for the vcams that have an `impulse_listener`.
---@field brain (fun(self: retake.World, options?: retake.BrainOptions): retake.Brain) # A new brain: one picture, chosen and blended from the vcams.
---@field sequencer (fun(self: retake.World, options: retake.SequencerOptions): retake.Sequencer) # A new, stopped player of a sequence.
---@field fade (fun(self: retake.World): number, retake.Color) # How much of the picture the fade hides, from 0 to 1, and with what colour.
---@field set_fade (fun(self: retake.World, amount: number, color?: retake.Color|number[])) # Sets the fade, as a fade track does.
---@field export (fun(self: retake.World, path: string, options?: {seconds?: number, step?: fun(): number?}): number) # Steps the world and bakes its cameras, entities and motion into a .glb; gives the seconds baked. A `step` runs each frame itself and returns the seconds so far, or nil.
---@field on (fun(self: retake.World, event: "tick"|"late_tick"|"frame"|"warning", handler: function): retake.Connection) # Calls the function at each event: tick(dt: number), late_tick(dt: number), frame(dt: number), warning(message: string).

---@class retake.WorldOptions: retake.ObjectOptions
---@field tick_rate? integer # Ticks a second. (60; from 1 to 1000)
---@field threads? integer # How many build poses. The results are the same for any. (1; from 1 to 256)
---@field seed? integer # Of `world:random`. (1)
---@field time_scale? number # Scales each tick's `dt`. Ticks keep coming. (1; from 0 to 1e+06)
---@field max_frame_time? number # The longest `dt` that `world:update` acts on. (0.25; from 0 to 1e+06)
---@field interpolate? boolean # Whether entities are drawn between the last two ticks. (false)
---@field paused? boolean # Frames run and ticks do not. It is never rewound. (false)
---@field data? table # A plain table for the script's own state, recorded and hashed.
---@field raycast? retake.Raycast|retake.Caster # Called as a method, the nearest hit or nil. Set, it hands casts to a function.

--- Calls a function later, once or again and again.
---@class retake.Timer: retake.Object
---@field name string # What `world:find` and messages know it by.
---@field seconds number # Its delay, or its period. A period of 0 is every tick. (0; at least 0)
---@field repeats boolean # Whether it starts again. (false)
---@field unscaled boolean # Whether it ignores the world's `time_scale`. (false)
---@field remaining number # Seconds until it next fires.
---@field cancel (fun(self: retake.Timer)) # Stops it.
---@field disconnect (fun(self: retake.Timer)) # The same, as for a connection.

---@class retake.TimerOptions: retake.ObjectOptions
---@field name? string # What `world:find` and messages know it by.
---@field seconds? number # Its delay, or its period. A period of 0 is every tick. (0; at least 0)
---@field repeats? boolean # Whether it starts again. (false)
---@field unscaled? boolean # Whether it ignores the world's `time_scale`. (false)

--- Ties a function to an event.
---@class retake.Connection: retake.Object
---@field event string # The event that it waits for.
---@field disconnect (fun(self: retake.Connection)) # Stops the calls.

---@class retake.ConnectionOptions: retake.ObjectOptions

--- A thing with a place in the world.
---@class retake.Entity: retake.Object
---@field name string # What `world:find` and messages know it by.
---@field model retake.Model|nil # What it looks like, and what its animator moves.
---@field parent retake.Entity|nil # It moves and dies with its parent. A new parent keeps its local place.
---@field position retake.Vec3|table # Relative to its parent. ({0, 0, 0})
---@field rotation retake.Quat|table # Relative to its parent.
---@field scale retake.Vec3|table|number # Relative to its parent. ({1, 1, 1})
---@field color retake.Color|table # Tints its model or shape. ({1, 1, 1, 1})
---@field visible boolean # Whether it is drawn. (true)
---@field world_position retake.Vec3|table # Its place in the world.
---@field world_rotation retake.Quat|table # Its rotation in the world.
---@field render_position retake.Vec3 # Where to draw it: with `interpolate`, between the last two ticks.
---@field render_rotation retake.Quat # The same for its rotation.
---@field forward retake.Vec3 # The way it faces: its +Z in the world.
---@field right retake.Vec3 # Its right-hand side: its -X in the world.
---@field up retake.Vec3 # Its +Y in the world.
---@field animator retake.Animator|nil # What animates it, if anything does.
---@field properties table<string, any> # Declares properties of its own, which tracks can animate. Reads as a copy.
---@field data table # A plain table for the script's own state, recorded and hashed.
---@field shape retake.ShapeTable? # A box, sphere, capsule or mesh. Reads as a copy.
---@field solid boolean # Whether its shape, or with none its model, stops casts, moves and bodies.
---@field trigger boolean # Whether it gets "enter" and "exit" as other shapes come and go.
---@field physics retake.Physics|retake.PhysicsOptions|nil # Makes it fall, and bounce off solids.
---@field avatar retake.Avatar? # Its model's. Setting it gives the entity `model:with { avatar }`.
---@field children (fun(self: retake.Entity): retake.Entity[]) # Oldest first.
---@field face (fun(self: retake.Entity, direction: retake.Vector)) # Turns it to face along a direction in the world. Zero leaves it as it is.
---@field warp (fun(self: retake.Entity, position?: retake.Vector, rotation?: retake.Rotation)) # Teleports it, in world space. Cameras follow without lag.
---@field get_position (fun(self: retake.Entity): number, number, number) # `position` as x, y and z, which makes no garbage.
---@field get_world_position (fun(self: retake.Entity): number, number, number) # `world_position` as x, y and z.
---@field get_rotation (fun(self: retake.Entity): number, number, number, number) # `rotation` as x, y, z and w.
---@field set_position (fun(self: retake.Entity, x: number|retake.Vector, y?: number, z?: number)) # Sets `position` from three numbers, which makes no garbage, or a vector.
---@field set_rotation (fun(self: retake.Entity, x: number|retake.Rotation, y?: number, z?: number, w?: number)) # Sets `rotation` from a quaternion's four numbers, or any rotation.
---@field matrix (fun(self: retake.Entity): number[]) # Where to draw it: world space, interpolated, column-major.
---@field after (fun(self: retake.Entity, seconds: number, handler: function, options?: retake.TimerOptions): retake.Timer) # Calls the function once, later. The timer rewinds and dies with its owner.
---@field every (fun(self: retake.Entity, seconds: number, handler: function, options?: retake.TimerOptions): retake.Timer) # Calls the function again and again, without drift.
---@field move (fun(self: retake.Entity, motion: retake.Vector): retake.MoveResult) # Moves it in world space: along solids, over steps and up slopes.
---@field node (fun(self: retake.Entity, node: string|integer): retake.Vec3, retake.Quat, retake.Vec3) # A node's position, rotation and scale in the world.
---@field socket (fun(self: retake.Entity, node: string|integer): retake.Entity) # A child entity that follows a node. Asking again gives the same one.
---@field morph_weights (fun(self: retake.Entity, node: string|integer): number[]) # One weight for each of a node's morph targets.
---@field skin_matrices (fun(self: retake.Entity, skin?: integer|string|table, out?: number[]): number[]) # Sixteen numbers for each joint: world space, interpolated, column-major.
---@field vcam (fun(self: retake.Entity, camera?: string|integer, options?: retake.VcamOptions): retake.Vcam) # One of its model's cameras as a vcam, with the file's lens and motion.
---@field on (fun(self: retake.Entity, event: "tick"|"late_tick"|"frame"|"enter"|"exit", handler: function): retake.Connection) # Calls the function at each event: tick(dt: number), late_tick(dt: number), frame(dt: number), enter(other: retake.Entity), exit(other: retake.Entity).

---@class retake.EntityOptions: retake.ObjectOptions
---@field name? string # What `world:find` and messages know it by.
---@field model? retake.Model # What it looks like, and what its animator moves.
---@field parent? retake.Entity # It moves and dies with its parent. A new parent keeps its local place.
---@field position? retake.Vector # Relative to its parent. ({0, 0, 0})
---@field rotation? retake.Rotation # Relative to its parent.
---@field scale? retake.Vector|number # Relative to its parent. ({1, 1, 1})
---@field color? retake.Color|number[] # Tints its model or shape. ({1, 1, 1, 1})
---@field visible? boolean # Whether it is drawn. (true)
---@field world_position? retake.Vector # Its place in the world.
---@field world_rotation? retake.Rotation # Its rotation in the world.
---@field properties? table<string, any> # Declares properties of its own, which tracks can animate. Reads as a copy.
---@field data? table # A plain table for the script's own state, recorded and hashed.
---@field shape? retake.ShapeTable? # A box, sphere, capsule or mesh. Reads as a copy.
---@field solid? boolean # Whether its shape, or with none its model, stops casts, moves and bodies.
---@field trigger? boolean # Whether it gets "enter" and "exit" as other shapes come and go.
---@field physics? retake.Physics|retake.PhysicsOptions|nil # Makes it fall, and bounce off solids.
---@field avatar? retake.Avatar? # Its model's. Setting it gives the entity `model:with { avatar }`.

--- Named actions, set by a host, the viewer or a scenario.
---@class retake.Input: retake.Object
---@field set (fun(self: retake.Input, action: string, value: boolean|number|retake.Vector)) # Sets an action until it is set again.
---@field add (fun(self: retake.Input, action: string, delta: number|retake.Vector)) # Adds to an action's delta, such as a mouse's travel.
---@field axis (fun(self: retake.Input, action: string): retake.Vec3) # Its value as a vector: +x right, +z forward.
---@field value (fun(self: retake.Input, action: string): number) # Its value as a number: 0 or 1 for a boolean, the length of a vector.
---@field down (fun(self: retake.Input, action: string): boolean) # Whether it is not zero.
---@field pressed (fun(self: retake.Input, action: string): boolean) # True for one tick, and one frame, each time it goes down.
---@field released (fun(self: retake.Input, action: string): boolean) # True for one tick, and one frame, each time it comes up.
---@field delta (fun(self: retake.Input, action: string): any) # What was added since the last tick or frame: a number or a vec3, as it was added.

---@class retake.InputOptions: retake.ObjectOptions

--- Makes an entity fall, and bounce off solids.
---@class retake.Physics: retake.Object
---@field velocity retake.Vec3|table # In the world, in metres a second. ({0, 0, 0})
---@field spin retake.Vec3|table # An axis in the world, as long as its degrees a second. ({0, 0, 0})
---@field gravity number # Its acceleration along -Y. (9.81)
---@field bounce number # The share of its speed into a solid that it gets back. (0; from 0 to 1)
---@field friction number # The coefficient of friction against solids. (0.5; at least 0)
---@field grounded boolean # Whether something held it up as the last tick ended.

---@class retake.PhysicsOptions: retake.ObjectOptions
---@field velocity? retake.Vector # In the world, in metres a second. ({0, 0, 0})
---@field spin? retake.Vector # An axis in the world, as long as its degrees a second. ({0, 0, 0})
---@field gravity? number # Its acceleration along -Y. (9.81)
---@field bounce? number # The share of its speed into a solid that it gets back. (0; from 0 to 1)
---@field friction? number # The coefficient of friction against solids. (0.5; at least 0)

---@class retake.Clip: retake.Asset
---@field duration number # In seconds.
---@field loop boolean # Whether it starts again at its end.
---@field additive boolean # Whether it has a reference pose for additive layers.
---@field events table[] # Each has a `time`, a `name` and any `payload`, in order of time.
---@field bytes integer # The memory it takes with its keys.
---@field humanoid boolean # Whether it is in muscles, and so plays on any avatar.
---@field with (fun(self: retake.Clip, options: retake.ClipChanges): retake.Clip) # Another clip: `name`, `loop`, `events`, `range`, `additive`, `reduce`, `humanoid` or `mirror`.

---@class retake.Model: retake.Asset
---@field nodes table[] # In the file's order: `name`, `parent` (an index into this list), and the rest `position`, `rotation`, `scale` and `morph_weights`.
---@field clips table<string|integer, retake.Clip> # Its clips, by number and by name.
---@field meshes table[] # Each has `node`, `skin`, `color`, `image`, `morph_targets`, and flat lists of `positions`, `normals`, `uvs`, `joints`, `weights` and `indices`. Indices count from 1.
---@field skins table[] # Each has `joints` (indices into `nodes`) and their `inverse_bind_matrices`.
---@field images table[] # Each has a `media_type`, and its encoded `bytes` as a string.
---@field cameras table[] # Each has `node`, `projection`, `fov` or `ortho_size`, `aspect`, `near` and `far`.
---@field warnings string[] # What its importer could not use.
---@field bytes integer # The memory it takes, without its clips.
---@field avatar retake.Avatar? # Its humanoid mapping; nil for other rigs.
---@field clip (fun(self: retake.Model, name: string|integer): retake.Clip) # As `clips[name]`, but an unknown name is an error that gives the nearest.
---@field sample (fun(self: retake.Model, clip?: retake.Clip|string|integer, time?: number): retake.Pose) # The pose at a time in a clip, which does not loop; with no clip, the rest pose.
---@field blend (fun(self: retake.Model, clips: retake.WeightedClip[]): retake.Pose) # The blend of a list of `{clip, time, weight}`. Weights are shares of their sum.
---@field with (fun(self: retake.Model, options: retake.ModelChanges): retake.Model) # A model that shares all it holds, with another `avatar`.

---@class retake.NodeOptions
---@field position? retake.Vector # At rest, in its parent's space. ({0, 0, 0})
---@field rotation? retake.Rotation # At rest, in its parent's space.
---@field scale? retake.Vector|number # At rest. ({1, 1, 1})

---@class retake.MeshOptions
---@field color? retake.Color|number[] # Its base colour. ({1, 1, 1, 1})
---@field double_sided? boolean # Whether its back faces are drawn. (false)

---@class retake.Pose: retake.Asset
---@field muscles (fun(self: retake.Pose): table<string, number>) # As `animator:muscles()`.
---@field body (fun(self: retake.Pose): retake.Vec3, retake.Quat) # As `animator:body()`.
---@field node (fun(self: retake.Pose, node: string|integer): retake.Vec3, retake.Quat, retake.Vec3) # A node's position, rotation and scale in model space.
---@field local_node (fun(self: retake.Pose, node: string|integer): retake.Vec3, retake.Quat, retake.Vec3) # The same in its parent's space.
---@field matrix (fun(self: retake.Pose, node: string|integer): number[]) # A node's model-space matrix, column-major, with any shear.
---@field morph_weights (fun(self: retake.Pose, node: string|integer): number[]) # One weight for each of a node's morph targets.

---@class retake.Avatar: retake.Asset
---@field bones table<string, string> # The node of every bone that it has.
---@field leg_length number # Thigh plus shin, by which travel is scaled.
---@field bone (fun(self: retake.Avatar, bone: string): string?) # The name of a bone's node, or nil for an optional bone that the rig lacks.

---@class retake.AvatarOptions
---@field twist? number # The share of a hand's or foot's twist that its limb takes. (0; from 0 to 1)
---@field feet_spacing? number # Added between the feet by foot IK. (0)
---@field clamp? boolean # Whether muscles are held within their limits. (false)

--- Plays a controller, or single motions, on an entity.
---@class retake.Animator: retake.Object
---@field name string # What `world:find` and messages know it by.
---@field entity retake.Entity # What it animates, and dies with.
---@field controller retake.Controller|nil # Its state machines. In another, what has the same name carries on.
---@field speed number # Scales its time. Negative plays backwards. (1; from -1e+09 to 1e+09)
---@field unscaled boolean # Whether it ignores the world's `time_scale`. (false)
---@field root_motion boolean # Whether its clips' travel moves the entity. (false)
---@field foot_ik boolean # As a state's `foot_ik`, for all that it plays. (false)
---@field parameters retake.Parameters|nil # Each parameter as a property.
---@field delta_position retake.Vec3 # The last tick's root motion, in the world.
---@field delta_rotation retake.Quat # Its turn, about the entity's up.
---@field matching boolean # Whether a `match_target` is to come or under way.
---@field layers string[] # Its layers' names, from the bottom up.
---@field muscles (fun(self: retake.Animator): table<string, number>) # Each muscle of a humanoid's pose: 0 in the T pose, -1 and 1 at its limits.
---@field body (fun(self: retake.Animator): retake.Vec3, retake.Quat) # A humanoid's centre of mass, in leg lengths, and its orientation.
---@field set (fun(self: retake.Animator, name: string, value: number|boolean, options?: { damping: number })) # Sets a parameter. With `damping`, a float moves to the value over time.
---@field get (fun(self: retake.Animator, name: string): any) # A parameter's value.
---@field trigger (fun(self: retake.Animator, name: string, options?: { expires: number })) # Sets a trigger, until a transition uses it or `expires` seconds have passed.
---@field reset_trigger (fun(self: retake.Animator, name: string)) # Clears a trigger.
---@field play (fun(self: retake.Animator, what: string|retake.Clip|retake.BlendTree, options?: { layer?: string|integer, time?: number, fade?: number })) # Cuts to a state or a motion. What is playing goes on, unless `time` is given.
---@field crossfade (fun(self: retake.Animator, what: string|retake.Clip|retake.BlendTree, seconds?: number, options?: { layer?: string|integer, time?: number, fade?: number })) # The same, fading over some seconds: 0.25 by default.
---@field queue (fun(self: retake.Animator, what: string|retake.Clip|retake.BlendTree, seconds?: number, options?: { layer?: string|integer, time?: number, fade?: number })) # Plays it once what is playing, and all queued before it, has ended a cycle.
---@field stop (fun(self: retake.Animator, seconds?: number, options?: { layer?: string|integer })) # Cuts or fades a layer to nothing, so that what lies beneath it shows.
---@field add_layer (fun(self: retake.Animator, options?: retake.LayerOptions): integer) # A layer on top, with a `name`, `mode`, `mask` and `weight`. Gives its number.
---@field set_layer_weight (fun(self: retake.Animator, layer: string|integer, weight: number)) # How much of a layer shows, from 0 to 1.
---@field layer_weight (fun(self: retake.Animator, layer: string|integer): number) # How much of a layer shows.
---@field has_tag (fun(self: retake.Animator, tag: string, layer?: string|integer): boolean) # Whether the state that a layer is in, or is fading to, has the tag.
---@field clips (fun(self: retake.Animator, layer?: string|integer): table[]) # What a layer shows: each has a `clip`, its `name`, a `time` and a `weight`.
---@field weights (fun(self: retake.Animator, layer?: string|integer): table<string, number>) # The weights of the clips that a layer shows, by their names.
---@field state (fun(self: retake.Animator, layer?: string|integer): retake.LayerState) # A layer's `name`, `time`, `normalized_time`, `duration` and `tags`; in a transition also `next`, `next_tags`, `next_time`, `next_normalized_time` and `progress`.
---@field set_ik (fun(self: retake.Animator, limb: string, goal?: retake.LimbGoal)) # Has a hand, a foot or any node reach for a place in the world; nil lets go.
---@field set_body_offset (fun(self: retake.Animator, offset: retake.Vector)) # Moves the hips, in the world, before the other goals are solved.
---@field look_at (fun(self: retake.Animator, goal?: retake.LookGoal)) # Has a humanoid look at a place, with body, head and eyes; nil lets go.
---@field aim (fun(self: retake.Animator, node: string, goal?: retake.AimGoal)) # Points an axis of any node at a place; nil lets go.
---@field match_target (fun(self: retake.Animator, match?: retake.Match)) # Steers the entity so that a part reaches a place at a time; nil gives up.
---@field predict (fun(self: retake.Animator, part: string, normalized_time: number): retake.Vec3, retake.Quat) # Where "root", "body", a bone or a node will be, if the state plays on.
---@field on (fun(self: retake.Animator, event: "event"|"enter"|"exit"|"move"|"ik"|"pose", handler: function): retake.Connection) # Calls the function at each event: event(name: string, payload: any), enter(state: string?, layer: string), exit(state: string?, layer: string), move(position: retake.Vec3, rotation: retake.Quat), ik(layer: string), pose(pose: retake.PoseEditor).

---@class retake.AnimatorOptions: retake.ObjectOptions
---@field name? string # What `world:find` and messages know it by.
---@field entity? retake.Entity # What it animates, and dies with.
---@field controller? retake.Controller # Its state machines. In another, what has the same name carries on.
---@field speed? number # Scales its time. Negative plays backwards. (1; from -1e+09 to 1e+09)
---@field unscaled? boolean # Whether it ignores the world's `time_scale`. (false)
---@field root_motion? boolean # Whether its clips' travel moves the entity. (false)
---@field foot_ik? boolean # As a state's `foot_ik`, for all that it plays. (false)

---@class retake.BlendTree: retake.Asset
---@field weights (fun(self: retake.BlendTree, ...: number): number[]) # Its children's weights at these values of its parameters.

---@class retake.BlendChildOptions
---@field motion? retake.Motion # A clip or another tree.
---@field parameter? string # In a direct tree, what gives its weight.
---@field speed? number # Negative plays it backwards. (1; from -1e+09 to 1e+09)
---@field cycle_offset? number # Cycles by which it leads the others. (0; from -1e+09 to 1e+09)

---@class retake.Controller: retake.Asset
---@field parameters table<string, string> # Each parameter's type, by its name.
---@field with (fun(self: retake.Controller, options: retake.ControllerChanges): retake.Controller) # The same machines with other `clips`, keyed by the old ones or their names.
---@field graph (fun(self: retake.Controller): string) # Its states and transitions, as text for Graphviz.

---@class retake.LayerOptions
---@field name? string # What calls know it by.
---@field mode? "override"|"additive" # Whether it replaces or adds to those below. ("override")
---@field weight? number # How much of it shows. (1; from 0 to 1)
---@field mask? retake.Mask # The nodes it moves, each with all below it.
---@field sync? string # An earlier layer whose machine it follows.
---@field ik? boolean # Whether IK goals are solved after it. (false)
---@field timing? boolean # With `sync`: whether its motions' lengths count too. (false)

---@class retake.StateOptions
---@field motion? retake.Motion # A clip or a blend tree.
---@field speed? number|string # Negative plays the motion backwards. (1; from -1e+09 to 1e+09)
---@field speed_parameter? string # A parameter that multiplies the speed.
---@field cycle_offset? number # Where in its cycle the motion starts. (0; from -1e+09 to 1e+09)
---@field foot_ik? boolean # Keeps humanoid clips' feet where their source had them. (false)
---@field on_enter? (fun(animator: retake.Animator, path: string)) # Called when it starts to play.
---@field on_update? (fun(animator: retake.Animator, dt: number)) # Called on each tick that it plays.
---@field on_exit? (fun(animator: retake.Animator, path: string)) # Called when it has faded out.

---@class retake.TransitionOptions
---@field from? string # A state, a sub-machine, "any" or "entry".
---@field to? string # A state, a sub-machine or "exit".
---@field when? string # A condition on the parameters.
---@field exit_time? number # When it may start, in cycles of its source.
---@field duration? number # In seconds; 0.25 by default.
---@field duration_cycles? number # Or in cycles of its source.
---@field offset? number # Where the new state starts, in cycles. (0; from 0 to 1e+09)
---@field interrupt? "any"|"source"|"destination"|"source_then_destination"|"destination_then_source"|"none" # Whose transitions may cut it short. ("any")
---@field ordered? boolean # Whether only earlier ones of its source may. (true)
---@field to_self? boolean # Whether it may restart what is already playing. (false)
---@field mute? boolean # Turns it off. (false)
---@field solo? boolean # Turns off its source's transitions that are not solo. (false)

--- An animator's parameters, each as a property.
---@class retake.Parameters: retake.Object
---@field [string] any

---@class retake.ParametersOptions: retake.ObjectOptions

--- Reads and changes an animator's final pose, from its "pose" callbacks.
---@class retake.PoseEditor: retake.Object
---@field node (fun(self: retake.PoseEditor, node: string|integer): retake.Vec3, retake.Quat, retake.Vec3) # A node's position, rotation and scale in model space, with the edits so far.
---@field local_node (fun(self: retake.PoseEditor, node: string|integer): retake.Vec3, retake.Quat, retake.Vec3) # The same in its parent's space.
---@field morph_weights (fun(self: retake.PoseEditor, node: string|integer): number[]) # One weight for each of a node's morph targets.
---@field set_node (fun(self: retake.PoseEditor, node: string|integer, parts: { position?: retake.Vector, rotation?: retake.Rotation, scale?: retake.Vector|number })) # Moves a node and all below it, in model space.
---@field set_local_node (fun(self: retake.PoseEditor, node: string|integer, parts: { position?: retake.Vector, rotation?: retake.Rotation, scale?: retake.Vector|number })) # The same in its parent's space.
---@field set_world_node (fun(self: retake.PoseEditor, node: string|integer, parts: { position?: retake.Vector, rotation?: retake.Rotation, scale?: retake.Vector|number })) # The same in the world.
---@field set_morph_weights (fun(self: retake.PoseEditor, node: string|integer, weights: number[])) # Sets a node's morph weights.

---@class retake.PoseEditorOptions: retake.ObjectOptions

--- Keeps a humanoid's feet on uneven ground.
---@class retake.ModifierFootPlacement: retake.Object
---@field reach number # How far above and below the entity to look for ground. (0.5; at least 0)
---@field damping number # Seconds for a foot to settle on a new height. (0.15; at least 0)
---@field disconnect (fun(self: retake.ModifierFootPlacement)) # Stops it. The feet keep their last goals.

---@class retake.ModifierFootPlacementOptions: retake.ObjectOptions
---@field reach? number # How far above and below the entity to look for ground. (0.5; at least 0)
---@field damping? number # Seconds for a foot to settle on a new height. (0.15; at least 0)

--- Keeps the world's past, and brings it back.
---@class retake.Recorder: retake.Object
---@field name string # What `world:find` and messages know it by.
---@field seconds number # How far back history goes, in unscaled seconds. (inf; above 0)
---@field max_bytes integer # The most that `bytes` may be. The oldest ticks go. (1.07374e+09; at least 256)
---@field first_tick integer # The oldest tick in history.
---@field last_tick integer # The newest tick in history.
---@field bytes integer # The memory that history takes, beyond one copy of the present.
---@field status "recording"|"rewinding"|"playing" # What it is doing.
---@field speed number # Of its rewind or play. 0 holds. (at least 0)
---@field markers { name: string, tick: integer }[] # Earliest first. `markers[name]` is that marker's tick.
---@field mark (fun(self: retake.Recorder, name: string)) # Names the world's tick.
---@field seek (fun(self: retake.Recorder, point: string|{ tick?: integer, ago?: number })) # Makes what it covers exactly as it was then.
---@field rewind (fun(self: retake.Recorder, options?: { from?: string|{ tick?: integer, ago?: number }, to?: string|{ tick?: integer, ago?: number }, speed?: number, hold?: boolean })) # Goes backwards as the world is stepped, then goes on from there.
---@field play (fun(self: retake.Recorder, options?: { from?: string|{ tick?: integer, ago?: number }, to?: string|{ tick?: integer, ago?: number }, speed?: number, hold?: boolean })) # Shows history without simulating, then returns to the present.
---@field resume (fun(self: retake.Recorder)) # Ends a rewind where it is, or a play by returning to the present.
---@field add (fun(self: retake.Recorder, object: any)) # Covers it, and all that belongs to it.
---@field remove (fun(self: retake.Recorder, object: any)) # Leaves it out, with all that belongs to it.
---@field include (fun(self: retake.Recorder, state: { record: (fun(): any), restore: fun(value: any) }): retake.Inclusion) # Records and restores state of the script's own.
---@field take (fun(self: retake.Recorder): retake.Take) # All that it holds, as a take.
---@field on (fun(self: retake.Recorder, event: "finished", handler: function): retake.Connection) # Calls the function at each event: finished().

---@class retake.RecorderOptions: retake.ObjectOptions
---@field name? string # What `world:find` and messages know it by.
---@field seconds? number # How far back history goes, in unscaled seconds. (inf; above 0)
---@field max_bytes? integer # The most that `bytes` may be. The oldest ticks go. (1.07374e+09; at least 256)
---@field speed? number # Of its rewind or play. 0 holds. (at least 0)

--- State of a script's own that a recorder keeps.
---@class retake.Inclusion: retake.Object

---@class retake.InclusionOptions: retake.ObjectOptions

--- One state of the whole world, in memory.
---@class retake.Snapshot: retake.Object
---@field tick integer # The world's, when it was last saved.
---@field save (fun(self: retake.Snapshot)) # Replaces it with the world as it is.
---@field restore (fun(self: retake.Snapshot)) # Makes the world exactly as it was saved.

---@class retake.SnapshotOptions: retake.ObjectOptions

---@class retake.Spline: retake.Asset
---@field length number # In metres.
---@field closed boolean # Whether it returns to its first point.
---@field at (fun(self: retake.Spline, progress: number): retake.Vec3, retake.Vec3) # The point and the direction at that share of its length.
---@field nearest (fun(self: retake.Spline, point: retake.Vector): number) # The progress of its nearest point.

---@class retake.Body: retake.Asset
---@field [string] any

--- Puts the camera on its target.
---@class retake.BodyLock: retake.Object
---@field offset retake.Vec3|table # The point to stay on, in the target's axes. ({0, 0, 0})
---@field damping number|retake.Vector # Seconds to close 99% of a gap, per axis of the world. (0)

---@class retake.BodyLockOptions: retake.ObjectOptions
---@field offset? retake.Vector # The point to stay on, in the target's axes. ({0, 0, 0})
---@field damping? number|retake.Vector # Seconds to close 99% of a gap, per axis of the world. (0)

---@class retake.BodyFunctions
---@field lock (fun(options?: retake.BodyLockOptions): retake.Body) # Puts the camera on its target.
---@field follow (fun(options?: retake.BodyFollowOptions): retake.Body) # Holds the camera at an offset from its target.
---@field framing (fun(options?: retake.BodyFramingOptions): retake.Body) # Moves the camera, without turning it, to keep its target within zones of the screen.
---@field orbit (fun(options?: retake.BodyOrbitOptions): retake.Body) # Circles its target, and looks at it.
---@field third_person (fun(options?: retake.BodyThirdPersonOptions): retake.Body) # Stays behind the target's shoulder, and clear of solids.
---@field dolly (fun(options?: retake.BodyDollyOptions): retake.Body) # Keeps the camera on a spline.
---@field mount (fun(options?: retake.BodyMountOptions): retake.Body) # Rides on a target that looks down its -Z, such as a camera's node in a model.
---@field custom (fun(options?: retake.BodyCustomOptions): retake.Body) # Written in Lua.

--- Holds the camera at an offset from its target.
---@class retake.BodyFollow: retake.Object
---@field offset retake.Vec3|table # From the target, in the binding's axes, in metres. ({0, 2, -5})
---@field binding "world"|"yaw"|"no_roll"|"full"|"on_assign"|"lazy" # Which of the target's turns the offset follows. ("world")
---@field damping number|retake.Vector # Seconds to close 99% of a gap, per axis. (0)
---@field angular_damping number # The same for the target's turns; -1 takes the largest of `damping`. (-1; at least -1)

---@class retake.BodyFollowOptions: retake.ObjectOptions
---@field offset? retake.Vector # From the target, in the binding's axes, in metres. ({0, 2, -5})
---@field binding? "world"|"yaw"|"no_roll"|"full"|"on_assign"|"lazy" # Which of the target's turns the offset follows. ("world")
---@field damping? number|retake.Vector # Seconds to close 99% of a gap, per axis. (0)
---@field angular_damping? number # The same for the target's turns; -1 takes the largest of `damping`. (-1; at least -1)

--- Moves the camera, without turning it, to keep its target within zones of the screen.
---@class retake.BodyFraming: retake.Object
---@field offset retake.Vec3|table # The point to track, in the target's axes. ({0, 0, 0})
---@field distance number # Its depth in front of the camera, in metres. (10; above 0)
---@field screen retake.Vec3|table # Where on screen the target belongs. ({0, 0})
---@field dead_zone retake.Vec3|table|number # The width and height around that within which it may move freely. ({0, 0}; at least 0)
---@field soft_zone retake.Vec3|table|number # The width and height that it never leaves, whatever the damping. ({0.8, 0.8}; at least 0)
---@field lookahead number # Frames where the target will be in this many seconds. (0; at least 0)
---@field lookahead_smoothing number # The damping of the velocity that `lookahead` goes by. (1; at least 0)
---@field damping number|retake.Vector # Seconds to close 99% of a gap: across, up and in depth. (0)

---@class retake.BodyFramingOptions: retake.ObjectOptions
---@field offset? retake.Vector # The point to track, in the target's axes. ({0, 0, 0})
---@field distance? number # Its depth in front of the camera, in metres. (10; above 0)
---@field screen? retake.Vector # Where on screen the target belongs. ({0, 0})
---@field dead_zone? retake.Vector|number # The width and height around that within which it may move freely. ({0, 0}; at least 0)
---@field soft_zone? retake.Vector|number # The width and height that it never leaves, whatever the damping. ({0.8, 0.8}; at least 0)
---@field lookahead? number # Frames where the target will be in this many seconds. (0; at least 0)
---@field lookahead_smoothing? number # The damping of the velocity that `lookahead` goes by. (1; at least 0)
---@field damping? number|retake.Vector # Seconds to close 99% of a gap: across, up and in depth. (0)

--- Circles its target, and looks at it.
---@class retake.BodyOrbit: retake.Object
---@field offset retake.Vec3|table # The pivot, in the target's axes. ({0, 0, 0})
---@field radius number # From the pivot, in metres. (5; at least 0)
---@field rings retake.Rings|retake.RingsOptions # In place of `radius`: three circles, which also limit the pitch.
---@field yaw number # The direction of view: 0 is along +Z, and 90 along +X. (0)
---@field pitch number # Negative looks down. (0)
---@field yaw_range retake.Vec3|table # The least and greatest yaw. A whole turn is no limit. ({-180, 180})
---@field pitch_range retake.Vec3|table # The least and greatest pitch. ({-90, 90}; from -90 to 90)
---@field turns_with_target boolean # Whether yaw is measured from the follow target's heading. (false)
---@field input string # The action that turns it: +x to the right, +y or +z up.
---@field sensitivity retake.Vec3|table|number # Degrees for each unit of the action's delta, across and up. Negative inverts. ({1, 1})
---@field turn_rate retake.Vec3|table|number # Degrees a second with the action's axis held at 1, as by a stick. ({180, 120})
---@field recenter retake.Recenter|retake.RecenterOptions # How it returns when left alone. Also `true`, or the seconds to wait.
---@field damping number|retake.Vector # Seconds to close 99% of a gap: across, up and ahead. (0)
---@field angular_damping number # The same for yaw and pitch; -1 takes the largest of `damping`. (-1; at least -1)

---@class retake.BodyOrbitOptions: retake.ObjectOptions
---@field offset? retake.Vector # The pivot, in the target's axes. ({0, 0, 0})
---@field radius? number # From the pivot, in metres. (5; at least 0)
---@field rings? retake.RingsOptions # In place of `radius`: three circles, which also limit the pitch.
---@field yaw? number # The direction of view: 0 is along +Z, and 90 along +X. (0)
---@field pitch? number # Negative looks down. (0)
---@field yaw_range? retake.Vector # The least and greatest yaw. A whole turn is no limit. ({-180, 180})
---@field pitch_range? retake.Vector # The least and greatest pitch. ({-90, 90}; from -90 to 90)
---@field turns_with_target? boolean # Whether yaw is measured from the follow target's heading. (false)
---@field input? string # The action that turns it: +x to the right, +y or +z up.
---@field sensitivity? retake.Vector|number # Degrees for each unit of the action's delta, across and up. Negative inverts. ({1, 1})
---@field turn_rate? retake.Vector|number # Degrees a second with the action's axis held at 1, as by a stick. ({180, 120})
---@field recenter? retake.RecenterOptions # How it returns when left alone. Also `true`, or the seconds to wait.
---@field damping? number|retake.Vector # Seconds to close 99% of a gap: across, up and ahead. (0)
---@field angular_damping? number # The same for yaw and pitch; -1 takes the largest of `damping`. (-1; at least -1)

---@class retake.Rings
---@field top retake.Ring|retake.RingOptions # The highest that the camera goes.
---@field middle retake.Ring|retake.RingOptions # One that it passes through.
---@field bottom retake.Ring|retake.RingOptions # The lowest.

---@class retake.RingsOptions
---@field top? retake.RingOptions # The highest that the camera goes.
---@field middle? retake.RingOptions # One that it passes through.
---@field bottom? retake.RingOptions # The lowest.

---@class retake.Ring
---@field height number # Above the pivot, in metres. (0)
---@field radius number # In metres. (0; at least 0)

---@class retake.RingOptions
---@field height? number # Above the pivot, in metres. (0)
---@field radius? number # In metres. (0; at least 0)

---@class retake.Recenter
---@field enabled boolean # Whether it returns at all. (false)
---@field wait number # Seconds without input before it does. (1; at least 0)
---@field time number # Seconds to go 99% of the way. (1; at least 0)

---@class retake.RecenterOptions
---@field enabled? boolean # Whether it returns at all. (false)
---@field wait? number # Seconds without input before it does. (1; at least 0)
---@field time? number # Seconds to go 99% of the way. (1; at least 0)

--- Stays behind the target's shoulder, and clear of solids.
---@class retake.BodyThirdPerson: retake.Object
---@field shoulder retake.Vec3|table # From the target: to the right, up, and forward. ({0.5, 1.5, 0})
---@field distance number # Behind the shoulder, in metres. (3; at least 0)
---@field damping number|retake.Vector # Seconds to close 99% of a gap: across, up and ahead. (0)
---@field avoid_solids boolean # Whether solids pull it in. (true)
---@field radius number # The room that it keeps from them, in metres. (0.2; at least 0)
---@field ease_out number # Seconds to go 99% of the way back out. (0.5; at least 0)

---@class retake.BodyThirdPersonOptions: retake.ObjectOptions
---@field shoulder? retake.Vector # From the target: to the right, up, and forward. ({0.5, 1.5, 0})
---@field distance? number # Behind the shoulder, in metres. (3; at least 0)
---@field damping? number|retake.Vector # Seconds to close 99% of a gap: across, up and ahead. (0)
---@field avoid_solids? boolean # Whether solids pull it in. (true)
---@field radius? number # The room that it keeps from them, in metres. (0.2; at least 0)
---@field ease_out? number # Seconds to go 99% of the way back out. (0.5; at least 0)

--- Keeps the camera on a spline.
---@class retake.BodyDolly: retake.Object
---@field spline retake.Spline # The track, in the world.
---@field progress number # How far along it is, from 0 to 1 of the length. (0)
---@field speed number # Metres a second along the track; negative goes back. (0)
---@field auto boolean # Whether it goes to the point nearest its follow target. (false)
---@field offset retake.Vec3|table # From the track: to the right, up, and ahead. ({0, 0, 0})
---@field damping number # Seconds to close 99% of a gap along the track. (0; at least 0)
---@field face_ahead boolean # Whether it looks along the track. (false)

---@class retake.BodyDollyOptions: retake.ObjectOptions
---@field spline? retake.Spline # The track, in the world.
---@field progress? number # How far along it is, from 0 to 1 of the length. (0)
---@field speed? number # Metres a second along the track; negative goes back. (0)
---@field auto? boolean # Whether it goes to the point nearest its follow target. (false)
---@field offset? retake.Vector # From the track: to the right, up, and ahead. ({0, 0, 0})
---@field damping? number # Seconds to close 99% of a gap along the track. (0; at least 0)
---@field face_ahead? boolean # Whether it looks along the track. (false)

--- Rides on a target that looks down its -Z, such as a camera's node in a model.
---@class retake.BodyMount: retake.Object
---@field offset retake.Vec3|table # From the target, in its own axes. ({0, 0, 0})

---@class retake.BodyMountOptions: retake.ObjectOptions
---@field offset? retake.Vector # From the target, in its own axes. ({0, 0, 0})

---@class retake.Aim: retake.Asset
---@field [string] any

--- Keeps its target in the middle of the screen.
---@class retake.AimLookAt: retake.Object
---@field offset retake.Vec3|table # The point to look at, in the target's axes. ({0, 0, 0})

---@class retake.AimLookAtOptions: retake.ObjectOptions
---@field offset? retake.Vector # The point to look at, in the target's axes. ({0, 0, 0})

---@class retake.AimFunctions
---@field look_at (fun(options?: retake.AimLookAtOptions): retake.Aim) # Keeps its target in the middle of the screen.
---@field composer (fun(options?: retake.AimComposerOptions): retake.Aim) # Turns the camera to keep its target within zones of the screen.
---@field pan_tilt (fun(options?: retake.AimPanTiltOptions): retake.Aim) # Looks where input or a script points it.
---@field same_as_follow (fun(options?: retake.AimSameAsFollowOptions): retake.Aim) # Faces the way that its follow target does.
---@field custom (fun(options?: retake.AimCustomOptions): retake.Aim) # Written in Lua.

--- Turns the camera to keep its target within zones of the screen.
---@class retake.AimComposer: retake.Object
---@field offset retake.Vec3|table # The point to track, in the target's axes. ({0, 0, 0})
---@field screen retake.Vec3|table # Where on screen the target belongs. ({0, 0})
---@field dead_zone retake.Vec3|table|number # The width and height around that within which it may move freely. ({0, 0}; at least 0)
---@field soft_zone retake.Vec3|table|number # The width and height that it never leaves, whatever the damping. ({0.8, 0.8}; at least 0)
---@field lookahead number # Frames where the target will be in this many seconds. (0; at least 0)
---@field lookahead_smoothing number # The damping of the velocity that `lookahead` goes by. (1; at least 0)
---@field damping number|retake.Vector # Seconds to close 99% of the way to the dead zone: across, and up. (0)

---@class retake.AimComposerOptions: retake.ObjectOptions
---@field offset? retake.Vector # The point to track, in the target's axes. ({0, 0, 0})
---@field screen? retake.Vector # Where on screen the target belongs. ({0, 0})
---@field dead_zone? retake.Vector|number # The width and height around that within which it may move freely. ({0, 0}; at least 0)
---@field soft_zone? retake.Vector|number # The width and height that it never leaves, whatever the damping. ({0.8, 0.8}; at least 0)
---@field lookahead? number # Frames where the target will be in this many seconds. (0; at least 0)
---@field lookahead_smoothing? number # The damping of the velocity that `lookahead` goes by. (1; at least 0)
---@field damping? number|retake.Vector # Seconds to close 99% of the way to the dead zone: across, and up. (0)

--- Looks where input or a script points it.
---@class retake.AimPanTilt: retake.Object
---@field yaw number # The direction of view: 0 is along +Z, and 90 along +X. (0)
---@field pitch number # Negative looks down. (0)
---@field yaw_range retake.Vec3|table # The least and greatest yaw. A whole turn is no limit. ({-180, 180})
---@field pitch_range retake.Vec3|table # The least and greatest pitch. ({-90, 90}; from -90 to 90)
---@field turns_with_target boolean # Whether yaw is measured from the follow target's heading. (false)
---@field input string # The action that turns it: +x to the right, +y or +z up.
---@field sensitivity retake.Vec3|table|number # Degrees for each unit of the action's delta, across and up. Negative inverts. ({1, 1})
---@field turn_rate retake.Vec3|table|number # Degrees a second with the action's axis held at 1, as by a stick. ({180, 120})
---@field recenter retake.Recenter|retake.RecenterOptions # How it returns when left alone. Also `true`, or the seconds to wait.
---@field damping number # Seconds to make 99% of a turn. (0; at least 0)

---@class retake.AimPanTiltOptions: retake.ObjectOptions
---@field yaw? number # The direction of view: 0 is along +Z, and 90 along +X. (0)
---@field pitch? number # Negative looks down. (0)
---@field yaw_range? retake.Vector # The least and greatest yaw. A whole turn is no limit. ({-180, 180})
---@field pitch_range? retake.Vector # The least and greatest pitch. ({-90, 90}; from -90 to 90)
---@field turns_with_target? boolean # Whether yaw is measured from the follow target's heading. (false)
---@field input? string # The action that turns it: +x to the right, +y or +z up.
---@field sensitivity? retake.Vector|number # Degrees for each unit of the action's delta, across and up. Negative inverts. ({1, 1})
---@field turn_rate? retake.Vector|number # Degrees a second with the action's axis held at 1, as by a stick. ({180, 120})
---@field recenter? retake.RecenterOptions # How it returns when left alone. Also `true`, or the seconds to wait.
---@field damping? number # Seconds to make 99% of a turn. (0; at least 0)

--- Faces the way that its follow target does.
---@class retake.AimSameAsFollow: retake.Object
---@field damping number # Seconds to make 99% of a turn. (0; at least 0)

---@class retake.AimSameAsFollowOptions: retake.ObjectOptions
---@field damping? number # Seconds to make 99% of a turn. (0; at least 0)

---@class retake.Noise: retake.Asset
---@field [string] any

--- Shakes the camera smoothly, the same way for the same seed.
---@class retake.NoisePerlin: retake.Object
---@field profile retake.NoiseProfile|nil # "handheld" (the default), "drift", "rumble", "shake", or a list of layers.
---@field amplitude number # Scales how far it moves. (1; at least 0)
---@field frequency number # Scales how fast. (1; from 0 to 10000)
---@field seed integer # Another gives another shake. (0)

---@class retake.NoisePerlinOptions: retake.ObjectOptions
---@field profile? retake.NoiseProfile # "handheld" (the default), "drift", "rumble", "shake", or a list of layers.
---@field amplitude? number # Scales how far it moves. (1; at least 0)
---@field frequency? number # Scales how fast. (1; from 0 to 10000)
---@field seed? integer # Another gives another shake. (0)

---@class retake.NoiseFunctions
---@field perlin (fun(options?: retake.NoisePerlinOptions): retake.Noise) # Shakes the camera smoothly, the same way for the same seed.
---@field custom (fun(options?: retake.NoiseCustomOptions): retake.Noise) # Written in Lua.

---@class retake.Extension: retake.Asset

--- Pulls the camera at once in front of what hides its subject, and eases it back out.
---@class retake.ExtensionDeocclude: retake.Object
---@field radius number # The room that it keeps from solids, in metres. (0.2; at least 0)
---@field min_distance number # The nearest that it comes to its subject. (0; at least 0)
---@field damping number # Seconds to go 99% of the way back out. (0.5; at least 0)
---@field hold number # Seconds that it stays in before it does. (0; at least 0)

---@class retake.ExtensionDeoccludeOptions: retake.ObjectOptions
---@field radius? number # The room that it keeps from solids, in metres. (0.2; at least 0)
---@field min_distance? number # The nearest that it comes to its subject. (0; at least 0)
---@field damping? number # Seconds to go 99% of the way back out. (0.5; at least 0)
---@field hold? number # Seconds that it stays in before it does. (0; at least 0)

---@class retake.ExtensionFunctions
---@field deocclude (fun(options?: retake.ExtensionDeoccludeOptions): retake.Extension) # Pulls the camera at once in front of what hides its subject, and eases it back out.
---@field confine (fun(options?: retake.ExtensionConfineOptions): retake.Extension) # Keeps the camera in a box or a polygon; when orthographic, its whole picture.
---@field group_framing (fun(options?: retake.ExtensionGroupFramingOptions): retake.Extension) # Backs off or zooms out until all of a group is in the picture.
---@field follow_zoom (fun(options?: retake.ExtensionFollowZoomOptions): retake.Extension) # Keeps the subject the same size on screen, however far away it is.
---@field offset (fun(options?: retake.ExtensionOffsetOptions): retake.Extension) # Shifts the camera along its own axes.
---@field impulse_listener (fun(options?: retake.ExtensionImpulseListenerOptions): retake.Extension) # Lets the world's impulses shake the camera.
---@field custom (fun(options?: retake.ExtensionCustomOptions): retake.Extension) # Written in Lua.

--- Keeps the camera in a box or a polygon; when orthographic, its whole picture.
---@class retake.ExtensionConfine: retake.Object
---@field min retake.Vec3|table # One corner of the box. ({-inf, -inf, -inf})
---@field max retake.Vec3|table # The other. ({inf, inf, inf})
---@field polygon retake.Polygon|nil # A list of points in the plane that the camera faces, or in its `plane`.
---@field damping number # Softens the bounds: seconds to give way by 99%. (0; at least 0)

---@class retake.ExtensionConfineOptions: retake.ObjectOptions
---@field min? retake.Vector # One corner of the box. ({-inf, -inf, -inf})
---@field max? retake.Vector # The other. ({inf, inf, inf})
---@field polygon? retake.Polygon # A list of points in the plane that the camera faces, or in its `plane`.
---@field damping? number # Softens the bounds: seconds to give way by 99%. (0; at least 0)

--- Backs off or zooms out until all of a group is in the picture.
---@class retake.ExtensionGroupFraming: retake.Object
---@field size number # The share of the screen that the group may fill. (0.8; from 0.01 to 10)
---@field adjust "distance"|"fov" # What it changes. An orthographic camera changes its `ortho_size`. ("distance")
---@field damping number # Seconds to close 99% of a gap. It never lets a member off the screen. (0; at least 0)
---@field distance_range retake.Vec3|table # The least and greatest, in metres. ({1, 10000}; at least 0)
---@field fov_range retake.Vec3|table # The least and greatest, in degrees. ({5, 120}; from 0.01 to 179)
---@field ortho_size_range retake.Vec3|table # The least and greatest, in metres. ({1, 10000}; above 0)

---@class retake.ExtensionGroupFramingOptions: retake.ObjectOptions
---@field size? number # The share of the screen that the group may fill. (0.8; from 0.01 to 10)
---@field adjust? "distance"|"fov" # What it changes. An orthographic camera changes its `ortho_size`. ("distance")
---@field damping? number # Seconds to close 99% of a gap. It never lets a member off the screen. (0; at least 0)
---@field distance_range? retake.Vector # The least and greatest, in metres. ({1, 10000}; at least 0)
---@field fov_range? retake.Vector # The least and greatest, in degrees. ({5, 120}; from 0.01 to 179)
---@field ortho_size_range? retake.Vector # The least and greatest, in metres. ({1, 10000}; above 0)

--- Keeps the subject the same size on screen, however far away it is.
---@class retake.ExtensionFollowZoom: retake.Object
---@field width number # Of the picture at the subject, in metres. (4; above 0)
---@field damping number # Seconds to close 99% of a gap. (0; at least 0)
---@field fov_range retake.Vec3|table # The least and greatest, in degrees. ({1, 120}; from 0.01 to 179)

---@class retake.ExtensionFollowZoomOptions: retake.ObjectOptions
---@field width? number # Of the picture at the subject, in metres. (4; above 0)
---@field damping? number # Seconds to close 99% of a gap. (0; at least 0)
---@field fov_range? retake.Vector # The least and greatest, in degrees. ({1, 120}; from 0.01 to 179)

--- Shifts the camera along its own axes.
---@class retake.ExtensionOffset: retake.Object
---@field offset retake.Vec3|table # In the camera's axes: +x is right, +y up and +z back. ({0, 0, 0})
---@field before_aim boolean # Whether the aim then turns back to its target. (false)

---@class retake.ExtensionOffsetOptions: retake.ObjectOptions
---@field offset? retake.Vector # In the camera's axes: +x is right, +y up and +z back. ({0, 0, 0})
---@field before_aim? boolean # Whether the aim then turns back to its target. (false)

--- Lets the world's impulses shake the camera.
---@class retake.ExtensionImpulseListener: retake.Object
---@field gain number # Scales what it feels. (1)
---@field channel string # It feels only impulses on this; with nil, all.
---@field tilt number # Degrees that it turns for each metre of shake. (0)
---@field in_camera_axes boolean # Whether directions are taken in the camera's axes, and not the world's. (false)

---@class retake.ExtensionImpulseListenerOptions: retake.ObjectOptions
---@field gain? number # Scales what it feels. (1)
---@field channel? string # It feels only impulses on this; with nil, all.
---@field tilt? number # Degrees that it turns for each metre of shake. (0)
---@field in_camera_axes? boolean # Whether directions are taken in the camera's axes, and not the world's. (false)

--- Written in Lua.
---@class retake.BodyCustom: retake.Object
---@field update any # (state, dt, data, vcam): changes `state`.
---@field on_activate any # (state, previous, data, vcam), on going live.
---@field on_warp any # (state, shift, data, vcam), when a target is warped.
---@field data table # What it remembers: each vcam has a copy of its own, which is recorded.

---@class retake.BodyCustomOptions: retake.ObjectOptions
---@field update? any # (state, dt, data, vcam): changes `state`.
---@field on_activate? any # (state, previous, data, vcam), on going live.
---@field on_warp? any # (state, shift, data, vcam), when a target is warped.
---@field data? table # What it remembers: each vcam has a copy of its own, which is recorded.

--- Written in Lua.
---@class retake.AimCustom: retake.Object
---@field update any # (state, dt, data, vcam): changes `state`.
---@field on_activate any # (state, previous, data, vcam), on going live.
---@field on_warp any # (state, shift, data, vcam), when a target is warped.
---@field data table # What it remembers: each vcam has a copy of its own, which is recorded.

---@class retake.AimCustomOptions: retake.ObjectOptions
---@field update? any # (state, dt, data, vcam): changes `state`.
---@field on_activate? any # (state, previous, data, vcam), on going live.
---@field on_warp? any # (state, shift, data, vcam), when a target is warped.
---@field data? table # What it remembers: each vcam has a copy of its own, which is recorded.

--- Written in Lua.
---@class retake.NoiseCustom: retake.Object
---@field update any # (state, dt, data, vcam): changes `state`.
---@field on_activate any # (state, previous, data, vcam), on going live.
---@field on_warp any # (state, shift, data, vcam), when a target is warped.
---@field data table # What it remembers: each vcam has a copy of its own, which is recorded.

---@class retake.NoiseCustomOptions: retake.ObjectOptions
---@field update? any # (state, dt, data, vcam): changes `state`.
---@field on_activate? any # (state, previous, data, vcam), on going live.
---@field on_warp? any # (state, shift, data, vcam), when a target is warped.
---@field data? table # What it remembers: each vcam has a copy of its own, which is recorded.

--- Written in Lua.
---@class retake.ExtensionCustom: retake.Object
---@field before any # (state, dt, data, vcam), ahead of the body.
---@field after_body any # The same, after the body.
---@field after_aim any # The same, after the aim.
---@field after_noise any # The same, after the noise.
---@field after_finalize any # The same, last of all.
---@field on_activate any # (state, previous, data, vcam), on going live.
---@field on_warp any # (state, shift, data, vcam), when a target is warped.
---@field data table # What it remembers: each vcam has a copy of its own, which is recorded.

---@class retake.ExtensionCustomOptions: retake.ObjectOptions
---@field before? any # (state, dt, data, vcam), ahead of the body.
---@field after_body? any # The same, after the body.
---@field after_aim? any # The same, after the aim.
---@field after_noise? any # The same, after the noise.
---@field after_finalize? any # The same, last of all.
---@field on_activate? any # (state, previous, data, vcam), on going live.
---@field on_warp? any # (state, shift, data, vcam), when a target is warped.
---@field data? table # What it remembers: each vcam has a copy of its own, which is recorded.

--- A virtual camera: one shot, which a brain may choose.
---@class retake.Vcam: retake.Object
---@field name string # What `world:find` and messages know it by.
---@field priority number # A brain shows the enabled vcam with the highest. (0)
---@field enabled boolean # Whether a brain may choose it. (true)
---@field channel string # Which brains see it. ("default")
---@field follow retake.Entity|retake.Group|retake.Vcam|nil # What its body moves with.
---@field look_at retake.Entity|retake.Group|retake.Vcam|nil # What its aim turns to; with none, what it follows.
---@field position retake.Vec3|table # Where it stands, or where its body has taken it. ({0, 0, 0})
---@field rotation retake.Quat|table # Where it looks, or where its aim has turned it.
---@field lens retake.Lens|retake.LensOptions # Its lens.
---@field body retake.Body|nil # Moves it. Reads as the live component.
---@field aim retake.Aim|nil # Turns it. Reads as the live component.
---@field noise retake.Noise|nil # Shakes it. Reads as the live component.
---@field standby "always"|"round_robin"|"never" # How often it updates when not in the picture. ("always")
---@field blend_hint "linear"|"spherical"|"cylindrical" # The path of blends to and from it. ("linear")
---@field weight number # Its share in a mixer. (1; at least 0)
---@field inherit_position boolean # Whether it goes live from where the picture is. (false)
---@field state retake.CameraState # What it shows, as of its last update. A copy.
---@field extensions any[] # Run in this order. Reads as the live ones, each also a property by its name.
---@field data table # The script's own; recorded.
---@field add (fun(self: retake.Vcam, component: any): any) # Replaces its body, aim or noise, or adds an extension. Gives the live one.
---@field snap (fun(self: retake.Vcam)) # Its next update forgets all damping.
---@field prioritize (fun(self: retake.Vcam)) # Puts it ahead of others of its priority.
---@field deocclude retake.ExtensionDeocclude # Its first such extension.
---@field confine retake.ExtensionConfine # Its first such extension.
---@field group_framing retake.ExtensionGroupFraming # Its first such extension.
---@field follow_zoom retake.ExtensionFollowZoom # Its first such extension.
---@field offset retake.ExtensionOffset # Its first such extension.
---@field impulse_listener retake.ExtensionImpulseListener # Its first such extension.
---@field custom retake.ExtensionCustom # Its first such extension.

---@class retake.VcamOptions: retake.ObjectOptions
---@field name? string # What `world:find` and messages know it by.
---@field priority? number # A brain shows the enabled vcam with the highest. (0)
---@field enabled? boolean # Whether a brain may choose it. (true)
---@field channel? string # Which brains see it. ("default")
---@field follow? retake.Entity|retake.Group|retake.Vcam # What its body moves with.
---@field look_at? retake.Entity|retake.Group|retake.Vcam # What its aim turns to; with none, what it follows.
---@field position? retake.Vector # Where it stands, or where its body has taken it. ({0, 0, 0})
---@field rotation? retake.Rotation # Where it looks, or where its aim has turned it.
---@field lens? retake.LensOptions # Its lens.
---@field body? retake.Body # Moves it. Reads as the live component.
---@field aim? retake.Aim # Turns it. Reads as the live component.
---@field noise? retake.Noise # Shakes it. Reads as the live component.
---@field standby? "always"|"round_robin"|"never" # How often it updates when not in the picture. ("always")
---@field blend_hint? "linear"|"spherical"|"cylindrical" # The path of blends to and from it. ("linear")
---@field weight? number # Its share in a mixer. (1; at least 0)
---@field inherit_position? boolean # Whether it goes live from where the picture is. (false)
---@field extensions? any[] # Run in this order. Reads as the live ones, each also a property by its name.
---@field data? table # The script's own; recorded.

---@class retake.Lens
---@field projection "perspective"|"orthographic" # How depth is drawn. ("perspective")
---@field fov number # The vertical field of view, in degrees. (60; from 0.01 to 179)
---@field ortho_size number # Half the height of an orthographic view, in metres. (5; above 0)
---@field near number # The distance to the near plane. (0.1)
---@field far number # The distance to the far plane. A perspective one may be `math.huge`. (1000)
---@field dutch number # Roll, in degrees. Positive drops the right side. (0)

---@class retake.LensOptions
---@field projection? "perspective"|"orthographic" # How depth is drawn. ("perspective")
---@field fov? number # The vertical field of view, in degrees. (60; from 0.01 to 179)
---@field ortho_size? number # Half the height of an orthographic view, in metres. (5; above 0)
---@field near? number # The distance to the near plane. (0.1)
---@field far? number # The distance to the far plane. A perspective one may be `math.huge`. (1000)
---@field dutch? number # Roll, in degrees. Positive drops the right side. (0)

---@class retake.Camera
---@field position retake.Vec3 # In the world. ({0, 0, 0})
---@field rotation retake.Quat # In the world, with the dutch.
---@field lens retake.Lens # Its lens.
---@field subject retake.Vec3 # The point that it tracks. ({0, 0, 0})

---@class retake.CameraOptions
---@field position? retake.Vector # In the world. ({0, 0, 0})
---@field rotation? retake.Rotation # In the world, with the dutch.
---@field lens? retake.LensOptions # Its lens.
---@field subject? retake.Vector # The point that it tracks. ({0, 0, 0})

--- A vcam that shows the child that goes with an animator's state.
---@class retake.StateCamera: retake.Vcam
---@field name string # What `world:find` and messages know it by.
---@field priority number # A brain shows the enabled vcam with the highest. (0)
---@field enabled boolean # Whether a brain may choose it. (true)
---@field channel string # Which brains see it. ("default")
---@field follow retake.Entity|retake.Group|retake.Vcam|nil # What its body moves with.
---@field look_at retake.Entity|retake.Group|retake.Vcam|nil # What its aim turns to; with none, what it follows.
---@field position retake.Vec3|table # Where it stands, or where its body has taken it. ({0, 0, 0})
---@field rotation retake.Quat|table # Where it looks, or where its aim has turned it.
---@field lens retake.Lens|retake.LensOptions # Its lens.
---@field body retake.Body|nil # Moves it. Reads as the live component.
---@field aim retake.Aim|nil # Turns it. Reads as the live component.
---@field noise retake.Noise|nil # Shakes it. Reads as the live component.
---@field standby "always"|"round_robin"|"never" # How often it updates when not in the picture. ("always")
---@field blend_hint "linear"|"spherical"|"cylindrical" # The path of blends to and from it. ("linear")
---@field weight number # Its share in a mixer. (1; at least 0)
---@field inherit_position boolean # Whether it goes live from where the picture is. (false)
---@field state retake.CameraState # What it shows, as of its last update. A copy.
---@field default_blend retake.Blend|retake.BlendOptions # Where none of `blends` applies.
---@field active retake.Vcam|nil # The child that it is at or heading for.
---@field animator retake.Animator|nil # Whose state it goes by.
---@field layer string # Of that animator; with nil, the first.
---@field min_duration number # The fewest seconds that it stays with a child. (0; at least 0)
---@field activate_after number # Seconds for which another must be the choice before it changes. (0; at least 0)
---@field extensions any[] # Run in this order. Reads as the live ones, each also a property by its name.
---@field data table # The script's own; recorded.
---@field blend retake.BlendProgress? # The blend in progress.
---@field blends retake.BlendRule[] # Blends by the names of the two children. Reads as a copy.
---@field children retake.Child[] # Each a vcam, or `{ vcam, state =, hold =, blend =, weight = }`. Reads as vcams.
---@field states table<string, retake.Child> # The child for each state or sub-machine; "*" is for any other.
---@field add (fun(self: retake.StateCamera, child: any, options?: retake.ChildOptions): any) # Adds a child, or as for any vcam a component.
---@field snap (fun(self: retake.StateCamera)) # Its next update forgets all damping.
---@field prioritize (fun(self: retake.StateCamera)) # Puts it ahead of others of its priority.
---@field remove (fun(self: retake.StateCamera, child: retake.Vcam)) # Lets a child go free.

---@class retake.StateCameraOptions: retake.ObjectOptions
---@field name? string # What `world:find` and messages know it by.
---@field priority? number # A brain shows the enabled vcam with the highest. (0)
---@field enabled? boolean # Whether a brain may choose it. (true)
---@field channel? string # Which brains see it. ("default")
---@field follow? retake.Entity|retake.Group|retake.Vcam # What its body moves with.
---@field look_at? retake.Entity|retake.Group|retake.Vcam # What its aim turns to; with none, what it follows.
---@field position? retake.Vector # Where it stands, or where its body has taken it. ({0, 0, 0})
---@field rotation? retake.Rotation # Where it looks, or where its aim has turned it.
---@field lens? retake.LensOptions # Its lens.
---@field body? retake.Body # Moves it. Reads as the live component.
---@field aim? retake.Aim # Turns it. Reads as the live component.
---@field noise? retake.Noise # Shakes it. Reads as the live component.
---@field standby? "always"|"round_robin"|"never" # How often it updates when not in the picture. ("always")
---@field blend_hint? "linear"|"spherical"|"cylindrical" # The path of blends to and from it. ("linear")
---@field weight? number # Its share in a mixer. (1; at least 0)
---@field inherit_position? boolean # Whether it goes live from where the picture is. (false)
---@field default_blend? retake.BlendOptions # Where none of `blends` applies.
---@field animator? retake.Animator # Whose state it goes by.
---@field layer? string # Of that animator; with nil, the first.
---@field min_duration? number # The fewest seconds that it stays with a child. (0; at least 0)
---@field activate_after? number # Seconds for which another must be the choice before it changes. (0; at least 0)
---@field extensions? any[] # Run in this order. Reads as the live ones, each also a property by its name.
---@field data? table # The script's own; recorded.
---@field blends? retake.BlendRule[] # Blends by the names of the two children. Reads as a copy.
---@field children? retake.Child[] # Each a vcam, or `{ vcam, state =, hold =, blend =, weight = }`. Reads as vcams.
---@field states? table<string, retake.Child> # The child for each state or sub-machine; "*" is for any other.

---@class retake.Blend
---@field duration number # In seconds; 0 is a cut. (2; at least 0)
---@field curve retake.Easing # The incoming camera's weight, as time goes from 0 to 1. ("ease_in_out")

---@class retake.BlendOptions
---@field duration? number # In seconds; 0 is a cut. (2; at least 0)
---@field curve? retake.Easing # The incoming camera's weight, as time goes from 0 to 1. ("ease_in_out")

--- A vcam that shows the child with the best view of its subject.
---@class retake.ClearShot: retake.Vcam
---@field name string # What `world:find` and messages know it by.
---@field priority number # A brain shows the enabled vcam with the highest. (0)
---@field enabled boolean # Whether a brain may choose it. (true)
---@field channel string # Which brains see it. ("default")
---@field follow retake.Entity|retake.Group|retake.Vcam|nil # What its body moves with.
---@field look_at retake.Entity|retake.Group|retake.Vcam|nil # What its aim turns to; with none, what it follows.
---@field position retake.Vec3|table # Where it stands, or where its body has taken it. ({0, 0, 0})
---@field rotation retake.Quat|table # Where it looks, or where its aim has turned it.
---@field lens retake.Lens|retake.LensOptions # Its lens.
---@field body retake.Body|nil # Moves it. Reads as the live component.
---@field aim retake.Aim|nil # Turns it. Reads as the live component.
---@field noise retake.Noise|nil # Shakes it. Reads as the live component.
---@field standby "always"|"round_robin"|"never" # How often it updates when not in the picture. ("always")
---@field blend_hint "linear"|"spherical"|"cylindrical" # The path of blends to and from it. ("linear")
---@field weight number # Its share in a mixer. (1; at least 0)
---@field inherit_position boolean # Whether it goes live from where the picture is. (false)
---@field state retake.CameraState # What it shows, as of its last update. A copy.
---@field default_blend retake.Blend|retake.BlendOptions # Where none of `blends` applies.
---@field active retake.Vcam|nil # The child that it is at or heading for.
---@field best_distance number # Among equals it takes the child nearest to this far from the subject; 0 for any. (0; at least 0)
---@field min_duration number # The fewest seconds that it stays with a child. (0; at least 0)
---@field activate_after number # Seconds for which another must be the choice before it changes. (0; at least 0)
---@field extensions any[] # Run in this order. Reads as the live ones, each also a property by its name.
---@field data table # The script's own; recorded.
---@field blend retake.BlendProgress? # The blend in progress.
---@field blends retake.BlendRule[] # Blends by the names of the two children. Reads as a copy.
---@field children retake.Child[] # Each a vcam, or `{ vcam, state =, hold =, blend =, weight = }`. Reads as vcams.
---@field add (fun(self: retake.ClearShot, child: any, options?: retake.ChildOptions): any) # Adds a child, or as for any vcam a component.
---@field snap (fun(self: retake.ClearShot)) # Its next update forgets all damping.
---@field prioritize (fun(self: retake.ClearShot)) # Puts it ahead of others of its priority.
---@field remove (fun(self: retake.ClearShot, child: retake.Vcam)) # Lets a child go free.

---@class retake.ClearShotOptions: retake.ObjectOptions
---@field name? string # What `world:find` and messages know it by.
---@field priority? number # A brain shows the enabled vcam with the highest. (0)
---@field enabled? boolean # Whether a brain may choose it. (true)
---@field channel? string # Which brains see it. ("default")
---@field follow? retake.Entity|retake.Group|retake.Vcam # What its body moves with.
---@field look_at? retake.Entity|retake.Group|retake.Vcam # What its aim turns to; with none, what it follows.
---@field position? retake.Vector # Where it stands, or where its body has taken it. ({0, 0, 0})
---@field rotation? retake.Rotation # Where it looks, or where its aim has turned it.
---@field lens? retake.LensOptions # Its lens.
---@field body? retake.Body # Moves it. Reads as the live component.
---@field aim? retake.Aim # Turns it. Reads as the live component.
---@field noise? retake.Noise # Shakes it. Reads as the live component.
---@field standby? "always"|"round_robin"|"never" # How often it updates when not in the picture. ("always")
---@field blend_hint? "linear"|"spherical"|"cylindrical" # The path of blends to and from it. ("linear")
---@field weight? number # Its share in a mixer. (1; at least 0)
---@field inherit_position? boolean # Whether it goes live from where the picture is. (false)
---@field default_blend? retake.BlendOptions # Where none of `blends` applies.
---@field best_distance? number # Among equals it takes the child nearest to this far from the subject; 0 for any. (0; at least 0)
---@field min_duration? number # The fewest seconds that it stays with a child. (0; at least 0)
---@field activate_after? number # Seconds for which another must be the choice before it changes. (0; at least 0)
---@field extensions? any[] # Run in this order. Reads as the live ones, each also a property by its name.
---@field data? table # The script's own; recorded.
---@field blends? retake.BlendRule[] # Blends by the names of the two children. Reads as a copy.
---@field children? retake.Child[] # Each a vcam, or `{ vcam, state =, hold =, blend =, weight = }`. Reads as vcams.

--- A vcam that shows its children in turn.
---@class retake.ShotList: retake.Vcam
---@field name string # What `world:find` and messages know it by.
---@field priority number # A brain shows the enabled vcam with the highest. (0)
---@field enabled boolean # Whether a brain may choose it. (true)
---@field channel string # Which brains see it. ("default")
---@field follow retake.Entity|retake.Group|retake.Vcam|nil # What its body moves with.
---@field look_at retake.Entity|retake.Group|retake.Vcam|nil # What its aim turns to; with none, what it follows.
---@field position retake.Vec3|table # Where it stands, or where its body has taken it. ({0, 0, 0})
---@field rotation retake.Quat|table # Where it looks, or where its aim has turned it.
---@field lens retake.Lens|retake.LensOptions # Its lens.
---@field body retake.Body|nil # Moves it. Reads as the live component.
---@field aim retake.Aim|nil # Turns it. Reads as the live component.
---@field noise retake.Noise|nil # Shakes it. Reads as the live component.
---@field standby "always"|"round_robin"|"never" # How often it updates when not in the picture. ("always")
---@field blend_hint "linear"|"spherical"|"cylindrical" # The path of blends to and from it. ("linear")
---@field weight number # Its share in a mixer. (1; at least 0)
---@field inherit_position boolean # Whether it goes live from where the picture is. (false)
---@field state retake.CameraState # What it shows, as of its last update. A copy.
---@field default_blend retake.Blend|retake.BlendOptions # Where none of `blends` applies.
---@field active retake.Vcam|nil # The child that it is at or heading for.
---@field loop boolean # Whether it starts again, or stays on its last shot. (false)
---@field time number # Seconds into the list. (0; at least 0)
---@field extensions any[] # Run in this order. Reads as the live ones, each also a property by its name.
---@field data table # The script's own; recorded.
---@field blend retake.BlendProgress? # The blend in progress.
---@field blends retake.BlendRule[] # Blends by the names of the two children. Reads as a copy.
---@field children retake.Child[] # Each a vcam, or `{ vcam, state =, hold =, blend =, weight = }`. Reads as vcams.
---@field shots retake.Child[] # The same as `children`.
---@field add (fun(self: retake.ShotList, child: any, options?: retake.ChildOptions): any) # Adds a child, or as for any vcam a component.
---@field snap (fun(self: retake.ShotList)) # Its next update forgets all damping.
---@field prioritize (fun(self: retake.ShotList)) # Puts it ahead of others of its priority.
---@field remove (fun(self: retake.ShotList, child: retake.Vcam)) # Lets a child go free.

---@class retake.ShotListOptions: retake.ObjectOptions
---@field name? string # What `world:find` and messages know it by.
---@field priority? number # A brain shows the enabled vcam with the highest. (0)
---@field enabled? boolean # Whether a brain may choose it. (true)
---@field channel? string # Which brains see it. ("default")
---@field follow? retake.Entity|retake.Group|retake.Vcam # What its body moves with.
---@field look_at? retake.Entity|retake.Group|retake.Vcam # What its aim turns to; with none, what it follows.
---@field position? retake.Vector # Where it stands, or where its body has taken it. ({0, 0, 0})
---@field rotation? retake.Rotation # Where it looks, or where its aim has turned it.
---@field lens? retake.LensOptions # Its lens.
---@field body? retake.Body # Moves it. Reads as the live component.
---@field aim? retake.Aim # Turns it. Reads as the live component.
---@field noise? retake.Noise # Shakes it. Reads as the live component.
---@field standby? "always"|"round_robin"|"never" # How often it updates when not in the picture. ("always")
---@field blend_hint? "linear"|"spherical"|"cylindrical" # The path of blends to and from it. ("linear")
---@field weight? number # Its share in a mixer. (1; at least 0)
---@field inherit_position? boolean # Whether it goes live from where the picture is. (false)
---@field default_blend? retake.BlendOptions # Where none of `blends` applies.
---@field loop? boolean # Whether it starts again, or stays on its last shot. (false)
---@field time? number # Seconds into the list. (0; at least 0)
---@field extensions? any[] # Run in this order. Reads as the live ones, each also a property by its name.
---@field data? table # The script's own; recorded.
---@field blends? retake.BlendRule[] # Blends by the names of the two children. Reads as a copy.
---@field children? retake.Child[] # Each a vcam, or `{ vcam, state =, hold =, blend =, weight = }`. Reads as vcams.
---@field shots? retake.Child[] # The same as `children`.

--- A vcam that shows all its children at once, each by its `weight`.
---@class retake.Mixer: retake.Vcam
---@field name string # What `world:find` and messages know it by.
---@field priority number # A brain shows the enabled vcam with the highest. (0)
---@field enabled boolean # Whether a brain may choose it. (true)
---@field channel string # Which brains see it. ("default")
---@field follow retake.Entity|retake.Group|retake.Vcam|nil # What its body moves with.
---@field look_at retake.Entity|retake.Group|retake.Vcam|nil # What its aim turns to; with none, what it follows.
---@field position retake.Vec3|table # Where it stands, or where its body has taken it. ({0, 0, 0})
---@field rotation retake.Quat|table # Where it looks, or where its aim has turned it.
---@field lens retake.Lens|retake.LensOptions # Its lens.
---@field body retake.Body|nil # Moves it. Reads as the live component.
---@field aim retake.Aim|nil # Turns it. Reads as the live component.
---@field noise retake.Noise|nil # Shakes it. Reads as the live component.
---@field standby "always"|"round_robin"|"never" # How often it updates when not in the picture. ("always")
---@field blend_hint "linear"|"spherical"|"cylindrical" # The path of blends to and from it. ("linear")
---@field weight number # Its share in a mixer. (1; at least 0)
---@field inherit_position boolean # Whether it goes live from where the picture is. (false)
---@field state retake.CameraState # What it shows, as of its last update. A copy.
---@field extensions any[] # Run in this order. Reads as the live ones, each also a property by its name.
---@field data table # The script's own; recorded.
---@field children retake.Child[] # Each a vcam, or `{ vcam, state =, hold =, blend =, weight = }`. Reads as vcams.
---@field weights number[] # The `weight` of each child, in order. Reads as a copy.
---@field add (fun(self: retake.Mixer, child: any, options?: retake.ChildOptions): any) # Adds a child, or as for any vcam a component.
---@field snap (fun(self: retake.Mixer)) # Its next update forgets all damping.
---@field prioritize (fun(self: retake.Mixer)) # Puts it ahead of others of its priority.
---@field remove (fun(self: retake.Mixer, child: retake.Vcam)) # Lets a child go free.

---@class retake.MixerOptions: retake.ObjectOptions
---@field name? string # What `world:find` and messages know it by.
---@field priority? number # A brain shows the enabled vcam with the highest. (0)
---@field enabled? boolean # Whether a brain may choose it. (true)
---@field channel? string # Which brains see it. ("default")
---@field follow? retake.Entity|retake.Group|retake.Vcam # What its body moves with.
---@field look_at? retake.Entity|retake.Group|retake.Vcam # What its aim turns to; with none, what it follows.
---@field position? retake.Vector # Where it stands, or where its body has taken it. ({0, 0, 0})
---@field rotation? retake.Rotation # Where it looks, or where its aim has turned it.
---@field lens? retake.LensOptions # Its lens.
---@field body? retake.Body # Moves it. Reads as the live component.
---@field aim? retake.Aim # Turns it. Reads as the live component.
---@field noise? retake.Noise # Shakes it. Reads as the live component.
---@field standby? "always"|"round_robin"|"never" # How often it updates when not in the picture. ("always")
---@field blend_hint? "linear"|"spherical"|"cylindrical" # The path of blends to and from it. ("linear")
---@field weight? number # Its share in a mixer. (1; at least 0)
---@field inherit_position? boolean # Whether it goes live from where the picture is. (false)
---@field extensions? any[] # Run in this order. Reads as the live ones, each also a property by its name.
---@field data? table # The script's own; recorded.
---@field children? retake.Child[] # Each a vcam, or `{ vcam, state =, hold =, blend =, weight = }`. Reads as vcams.
---@field weights? number[] # The `weight` of each child, in order. Reads as a copy.

--- One camera target made of several.
---@class retake.Group: retake.Object
---@field name string # What `world:find` and messages know it by.
---@field center "average"|"bounds" # Its position: the members' weighted mean, or the middle of the box around them. ("average")
---@field rotation retake.Quat|table # The way it faces, for bindings that turn with it.
---@field position retake.Vec3 # Its middle.
---@field world_position retake.Vec3 # The same, as for an entity.
---@field radius number # Of the sphere there that holds them all.
---@field members any[] # Each an entity or group, or `{ member, weight =, radius = }`. Reads as those.
---@field add (fun(self: retake.Group, member: retake.Entity|retake.Group, options?: { weight?: number, radius?: number })) # Adds a member, or changes the weight and radius of one.
---@field remove (fun(self: retake.Group, member: retake.Entity|retake.Group)) # Takes a member out.

---@class retake.GroupOptions: retake.ObjectOptions
---@field name? string # What `world:find` and messages know it by.
---@field center? "average"|"bounds" # Its position: the members' weighted mean, or the middle of the box around them. ("average")
---@field rotation? retake.Rotation # The way it faces, for bindings that turn with it.
---@field members? any[] # Each an entity or group, or `{ member, weight =, radius = }`. Reads as those.

--- A shake that spreads from a point to the vcams that listen.
---@class retake.Impulse: retake.Object
---@field name string # What `world:find` and messages know it by.
---@field position retake.Vec3|table # Where it comes from. ({0, 0, 0})
---@field direction retake.Vec3|table # The way it pushes, as far as it is long. ({0, -1, 0})
---@field strength number # Scales `direction`. (1)
---@field duration number # In seconds. (0.3; above 0)
---@field shape "bump"|"recoil"|"explosion"|"rumble" # How it rises and falls. ("bump")
---@field curve retake.Easing # In place of `shape`, as time goes from 0 to 1.
---@field radius number # The distance at which it has faded to nothing. (inf; above 0)
---@field inner_radius number # The distance at which it starts to fade. (0; at least 0)
---@field speed number # At which it spreads, in metres a second. (inf; above 0)
---@field channel string # Which listeners feel it. ("default")
---@field unscaled boolean # Whether it ignores the world's `time_scale`. (false)
---@field time number # Seconds since it began.

---@class retake.ImpulseOptions: retake.ObjectOptions
---@field name? string # What `world:find` and messages know it by.
---@field position? retake.Vector # Where it comes from. ({0, 0, 0})
---@field direction? retake.Vector # The way it pushes, as far as it is long. ({0, -1, 0})
---@field strength? number # Scales `direction`. (1)
---@field duration? number # In seconds. (0.3; above 0)
---@field shape? "bump"|"recoil"|"explosion"|"rumble" # How it rises and falls. ("bump")
---@field curve? retake.Easing # In place of `shape`, as time goes from 0 to 1.
---@field radius? number # The distance at which it has faded to nothing. (inf; above 0)
---@field inner_radius? number # The distance at which it starts to fade. (0; at least 0)
---@field speed? number # At which it spreads, in metres a second. (inf; above 0)
---@field channel? string # Which listeners feel it. ("default")
---@field unscaled? boolean # Whether it ignores the world's `time_scale`. (false)

--- Chooses among vcams and blends them into one picture.
---@class retake.Brain: retake.Object
---@field name string # What `world:find` and messages know it by.
---@field aspect number # The picture's width over its height. (1.77778; from 0.001 to 1000)
---@field up retake.Vec3|table # What its vcams keep the horizon level to. ({0, 1, 0})
---@field update "smart"|"late"|"fixed"|"manual" # When its vcams update: as their targets move, on frames, on ticks, or in `advance`. ("smart")
---@field blend_update "auto"|"late"|"fixed" # When it chooses and blends: on frames or on ticks; "auto" goes by `update`. ("auto")
---@field default_blend retake.Blend|retake.BlendOptions # Where none of `blends` applies.
---@field unscaled boolean # Whether it and its vcams ignore the world's `time_scale`. (false)
---@field output retake.CameraState # What it shows. A copy.
---@field active retake.Vcam|nil # The enabled vcam of highest priority; among equals, the latest enabled or raised.
---@field live retake.Vcam|nil # The vcam that the picture is at or heading for, overrides included.
---@field jumped boolean # Whether its last frame had a cut, a warp or a snap.
---@field blend retake.BlendProgress? # The blend in progress.
---@field blends retake.BlendRule[] # Blends by the names of the two vcams. Reads as a copy.
---@field channels string[]|string|nil # It sees only the vcams on these; with nil, all.
---@field is_live (fun(self: retake.Brain, vcam: retake.Vcam): boolean) # Whether the vcam has a share in the picture.
---@field project (fun(self: retake.Brain, point: retake.Vector): number, number, number) # Screen x, screen y, and the depth in front of the camera.
---@field unproject (fun(self: retake.Brain, x: number, y: number, depth: number): retake.Vec3) # The point in the world that `project` would give these for.
---@field relative (fun(self: retake.Brain, axis: retake.Vector): retake.Vec3) # An input axis, turned to the camera's heading.
---@field view_matrix (fun(self: retake.Brain): number[]) # Column-major.
---@field projection_matrix (fun(self: retake.Brain, options?: { depth?: "minus_one_to_one"|"zero_to_one", aspect?: number }): number[]) # Column-major, with OpenGL's depth unless told otherwise.
---@field advance (fun(self: retake.Brain, dt: number)) # One frame of a "manual" brain.
---@field override (fun(self: retake.Brain): retake.Override) # A new top layer.
---@field on (fun(self: retake.Brain, event: "activated"|"cut"|"blend_finished", handler: function): retake.Connection) # Calls the function at each event: activated(vcam: retake.Vcam, previous: retake.Vcam?), cut(vcam: retake.Vcam), blend_finished(vcam: retake.Vcam).

---@class retake.BrainOptions: retake.ObjectOptions
---@field name? string # What `world:find` and messages know it by.
---@field aspect? number # The picture's width over its height. (1.77778; from 0.001 to 1000)
---@field up? retake.Vector # What its vcams keep the horizon level to. ({0, 1, 0})
---@field update? "smart"|"late"|"fixed"|"manual" # When its vcams update: as their targets move, on frames, on ticks, or in `advance`. ("smart")
---@field blend_update? "auto"|"late"|"fixed" # When it chooses and blends: on frames or on ticks; "auto" goes by `update`. ("auto")
---@field default_blend? retake.BlendOptions # Where none of `blends` applies.
---@field unscaled? boolean # Whether it and its vcams ignore the world's `time_scale`. (false)
---@field blends? retake.BlendRule[] # Blends by the names of the two vcams. Reads as a copy.
---@field channels? string[]|string|nil # It sees only the vcams on these; with nil, all.

--- A layer over a brain's own choice of camera.
---@class retake.Override: retake.Object
---@field brain retake.Brain|nil # Whose layer it is.
---@field a retake.Vcam|nil # The vcam at weight 0.
---@field b retake.Vcam|nil # The vcam at weight 1.
---@field weight number # Of `b`. (0; from 0 to 1)
---@field set (fun(self: retake.Override, a?: retake.Vcam, b?: retake.Vcam, weight?: number)) # Shows a blend in which `b` has that weight. Nil is whatever lies beneath.
---@field release (fun(self: retake.Override)) # Takes the layer away.

---@class retake.OverrideOptions: retake.ObjectOptions
---@field weight? number # Of `b`. (0; from 0 to 1)

---@class retake.Sequence: retake.Asset
---@field duration number # In seconds.
---@field rate integer|string # Frames a second: a whole number, or a fraction such as "24000/1001".
---@field markers table<string, number> # Its named times, in seconds.
---@field tracks table[] # For a timeline: each track's and spawnable's `kind`, `name`, `target`, `property` and `sections`, each with its `name`, `start` and `stop`.

---@class retake.TrackFunctions
---@field property (fun(track: retake.PropertyTrackOptions): retake.Track) # Animates a `property` of its `target`, or its animator's `parameter`.
---@field transform (fun(track: retake.TransformTrackOptions): retake.Track) # Moves an entity or a vcam by keys or along a spline.
---@field visibility (fun(track: retake.VisibilityTrackOptions): retake.Track) # Shows and hides an entity.
---@field animation (fun(track: retake.AnimationTrackOptions): retake.Track) # Plays clips on an entity, over its controller.
---@field camera (fun(track: retake.CameraTrackOptions): retake.Track) # Cuts and blends between vcams, over a brain's own choice.
---@field event (fun(track: retake.EventTrackOptions): retake.Track) # Fires `{time, name, payload}` events.
---@field sequence (fun(track: retake.SequenceTrackOptions): retake.Track) # Plays other sequences within this one.
---@field attach (fun(track: retake.AttachTrackOptions): retake.Track) # Gives an entity another parent.
---@field time_scale (fun(track: retake.TimeScaleTrackOptions): retake.Track) # Slows or speeds the world.
---@field fade (fun(track: retake.FadeTrackOptions): retake.Track) # Fades the picture to a colour.
---@field custom (fun(track: retake.CustomTrackOptions): retake.Track) # Calls `on_enter`, `update` and `on_exit` for its sections.

---@class retake.KeysOptions
---@field interpolation? "linear"|"step"|"cubic" # From each key to the next. ("linear")
---@field wrap? "clamp"|"loop"|"ping_pong" # What it does outside its keys. ("clamp")

---@class retake.EventOptions
---@field skippable? boolean # A skip leaves it out. (false)
---@field hold? boolean # The sequencer pauses exactly here. (false)

---@class retake.PropertyTrackOptions
---@field name? string # What messages call it.
---@field property? string # The path of what it animates.
---@field parameter? string # The animator's parameter that it animates.
---@field finish? "inherit"|"restore"|"keep" # What becomes of what it animated. ("inherit")
---@field optional? boolean # What it names need not exist. (false)
---@field mute? boolean # It does nothing. (false)

---@class retake.PropertySectionOptions
---@field name? string # What listings call it.
---@field start? retake.Time # Its first moment. (0; from -1e+09 to 1e+09)
---@field stop? retake.Time # The moment after its last. (inf)
---@field ease_in? retake.Time # How long its weight takes to rise. (0; at least 0)
---@field ease_out? retake.Time # How long its weight takes to fall. (0; at least 0)
---@field curve? retake.Easing # The shape of its eases. ("linear")
---@field weight? number # Its share. (1; from 0 to 1e+06)
---@field mode? "absolute"|"additive"|"relative" # How its value joins the others. ("absolute")

---@class retake.TransformTrackOptions
---@field name? string # What messages call it.
---@field finish? "inherit"|"restore"|"keep" # What becomes of what it animated. ("inherit")
---@field optional? boolean # What it names need not exist. (false)
---@field mute? boolean # It does nothing. (false)

---@class retake.TransformSectionOptions
---@field name? string # What listings call it.
---@field start? retake.Time # Its first moment. (0; from -1e+09 to 1e+09)
---@field stop? retake.Time # The moment after its last. (inf)
---@field ease_in? retake.Time # How long its weight takes to rise. (0; at least 0)
---@field ease_out? retake.Time # How long its weight takes to fall. (0; at least 0)
---@field curve? retake.Easing # The shape of its eases. ("linear")
---@field weight? number # Its share. (1; from 0 to 1e+06)
---@field mode? "absolute"|"additive"|"relative" # How its value joins the others. ("absolute")
---@field spline? retake.Spline # The path to move along.
---@field face? boolean # Whether it turns along the spline. (true)

---@class retake.VisibilityTrackOptions
---@field name? string # What messages call it.
---@field finish? "inherit"|"restore"|"keep" # What becomes of what it animated. ("inherit")
---@field optional? boolean # What it names need not exist. (false)
---@field mute? boolean # It does nothing. (false)

---@class retake.VisibilitySectionOptions
---@field name? string # What listings call it.
---@field start? retake.Time # Its first moment. (0; from -1e+09 to 1e+09)
---@field stop? retake.Time # The moment after its last. (inf)

---@class retake.AnimationTrackOptions
---@field name? string # What messages call it.
---@field finish? "inherit"|"restore"|"keep" # What becomes of what it animated. ("inherit")
---@field optional? boolean # What it names need not exist. (false)
---@field mute? boolean # It does nothing. (false)
---@field accumulate? boolean # Root motion goes on from one repeat to the next. (false)

---@class retake.AnimationSectionOptions
---@field name? string # What listings call it.
---@field start? retake.Time # Its first moment. (0; from -1e+09 to 1e+09)
---@field stop? retake.Time # The moment after its last. (inf)
---@field ease_in? retake.Time # How long its weight takes to rise. (0; at least 0)
---@field ease_out? retake.Time # How long its weight takes to fall. (0; at least 0)
---@field curve? retake.Easing # The shape of its eases. ("linear")
---@field weight? number # Its share. (1; from 0 to 1e+06)
---@field clip? retake.Clip # The clip to play.
---@field loop? boolean # Whether the clip repeats. (true)
---@field root_motion? boolean # Whether a clip that gives up its root's travel moves the entity. (true)
---@field offset? retake.Time # How far into its clip or sequence it starts. (0; from -1e+09 to 1e+09)
---@field rate? number # The speed of its clip or sequence. (1; from -1e+06 to 1e+06)

---@class retake.CameraTrackOptions
---@field name? string # What messages call it.
---@field optional? boolean # What it names need not exist. (false)
---@field mute? boolean # It does nothing. (false)

---@class retake.CameraSectionOptions
---@field name? string # What listings call it.
---@field start? retake.Time # Its first moment. (0; from -1e+09 to 1e+09)
---@field stop? retake.Time # The moment after its last. (inf)
---@field ease_in? retake.Time # How long its weight takes to rise. (0; at least 0)
---@field ease_out? retake.Time # How long its weight takes to fall. (0; at least 0)
---@field curve? retake.Easing # The shape of its eases. ("linear")
---@field weight? number # Its share. (1; from 0 to 1e+06)
---@field vcam? string # The target that films the shot.

---@class retake.EventTrackOptions
---@field name? string # What messages call it.
---@field mute? boolean # It does nothing. (false)

---@class retake.SequenceTrackOptions
---@field name? string # What messages call it.
---@field finish? "inherit"|"restore"|"keep" # What becomes of what it animated. ("inherit")
---@field optional? boolean # What it names need not exist. (false)
---@field mute? boolean # It does nothing. (false)

---@class retake.SequenceSectionOptions
---@field name? string # What listings call it.
---@field start? retake.Time # Its first moment. (0; from -1e+09 to 1e+09)
---@field stop? retake.Time # The moment after its last. (inf)
---@field ease_in? retake.Time # How long its weight takes to rise. (0; at least 0)
---@field ease_out? retake.Time # How long its weight takes to fall. (0; at least 0)
---@field curve? retake.Easing # The shape of its eases. ("linear")
---@field weight? number # Its share. (1; from 0 to 1e+06)
---@field offset? retake.Time # How far into its clip or sequence it starts. (0; from -1e+09 to 1e+09)
---@field rate? number # The speed of its clip or sequence. (1; from -1e+06 to 1e+06)
---@field sequence? retake.Sequence # The sub-sequence to play.

---@class retake.AttachTrackOptions
---@field name? string # What messages call it.
---@field finish? "inherit"|"restore"|"keep" # What becomes of what it animated. ("inherit")
---@field optional? boolean # What it names need not exist. (false)
---@field mute? boolean # It does nothing. (false)

---@class retake.AttachSectionOptions
---@field name? string # What listings call it.
---@field start? retake.Time # Its first moment. (0; from -1e+09 to 1e+09)
---@field stop? retake.Time # The moment after its last. (inf)
---@field parent? string # The target to attach to.
---@field node? string # The node of the parent's model to attach to.

---@class retake.TimeScaleTrackOptions
---@field name? string # What messages call it.
---@field finish? "inherit"|"restore"|"keep" # What becomes of what it animated. ("inherit")
---@field mute? boolean # It does nothing. (false)

---@class retake.TimeScaleSectionOptions
---@field name? string # What listings call it.
---@field start? retake.Time # Its first moment. (0; from -1e+09 to 1e+09)
---@field stop? retake.Time # The moment after its last. (inf)
---@field ease_in? retake.Time # How long its weight takes to rise. (0; at least 0)
---@field ease_out? retake.Time # How long its weight takes to fall. (0; at least 0)
---@field curve? retake.Easing # The shape of its eases. ("linear")
---@field weight? number # Its share. (1; from 0 to 1e+06)
---@field mode? "absolute"|"additive"|"relative" # How its value joins the others. ("absolute")

---@class retake.FadeTrackOptions
---@field name? string # What messages call it.
---@field finish? "inherit"|"restore"|"keep" # What becomes of what it animated. ("inherit")
---@field mute? boolean # It does nothing. (false)

---@class retake.FadeSectionOptions
---@field name? string # What listings call it.
---@field start? retake.Time # Its first moment. (0; from -1e+09 to 1e+09)
---@field stop? retake.Time # The moment after its last. (inf)
---@field ease_in? retake.Time # How long its weight takes to rise. (0; at least 0)
---@field ease_out? retake.Time # How long its weight takes to fall. (0; at least 0)
---@field curve? retake.Easing # The shape of its eases. ("linear")
---@field weight? number # Its share. (1; from 0 to 1e+06)
---@field mode? "absolute"|"additive"|"relative" # How its value joins the others. ("absolute")
---@field color? retake.Color|number[] # What it fades to. ({0, 0, 0, 1})

---@class retake.CustomTrackOptions
---@field name? string # What messages call it.
---@field optional? boolean # What it names need not exist. (false)
---@field mute? boolean # It does nothing. (false)

---@class retake.CustomSectionOptions
---@field name? string # What listings call it.
---@field start? retake.Time # Its first moment. (0; from -1e+09 to 1e+09)
---@field stop? retake.Time # The moment after its last. (inf)
---@field ease_in? retake.Time # How long its weight takes to rise. (0; at least 0)
---@field ease_out? retake.Time # How long its weight takes to fall. (0; at least 0)
---@field curve? retake.Easing # The shape of its eases. ("linear")
---@field weight? number # Its share. (1; from 0 to 1e+06)

--- Plays a sequence in a world.
---@class retake.Sequencer: retake.Object
---@field name string # What `world:find` and messages know it by.
---@field sequence retake.Sequence # What it plays.
---@field rate number # Its speed; a negative one plays backwards. (1; from -1e+09 to 1e+09)
---@field repeats number # Extra passes; `math.huge` is endless. (0)
---@field range_start number # Where the part that it plays begins, in seconds. (0; at least 0)
---@field range_stop number # Where that part ends. (inf)
---@field origin retake.Entity|nil # Transform tracks and spawnables are placed relative to this entity.
---@field origin_position retake.Vec3|table # Moves the origin, within `origin` if it has one. ({0, 0, 0})
---@field origin_rotation retake.Quat|table # Turns the origin.
---@field finish "inherit"|"restore"|"keep" # What becomes of what it animated, for tracks that do not say. ("restore")
---@field ping_pong boolean # Whether every other pass runs the other way. (false)
---@field frame_locked boolean # Whether it evaluates whole frames only. (false)
---@field unscaled boolean # Whether it ignores the world's `time_scale`. (false)
---@field time number # Seconds into the sequence. Setting it seeks.
---@field frame integer # The whole frame, at the sequence's rate. Setting it seeks.
---@field subframe number # How far into that frame, from 0 to 1.
---@field duration number # Of its sequence, in seconds.
---@field direction integer # 1 forwards, -1 backwards.
---@field status "stopped"|"playing"|"paused" # What it is doing.
---@field lap integer # Passes completed since it started.
---@field bindings table<string, any> # By target: an object, a list of them, a path, false for nothing, or `{ optional = true }`. Reads as what is bound or spawned at present.
---@field range (number|string)[] # The part that it plays, as `{from, to}`: times or markers.
---@field data table # A plain table for the script's own state, recorded and hashed.
---@field play (fun(self: retake.Sequencer)) # Starts it, or goes on. Raises if a target is missing.
---@field reverse (fun(self: retake.Sequencer)) # Negates its rate, and plays.
---@field pause (fun(self: retake.Sequencer)) # Holds it where it is.
---@field stop (fun(self: retake.Sequencer)) # Restores or keeps what it animated, and goes back to its start.
---@field seek (fun(self: retake.Sequencer, time: number|string)) # Jumps to a time or a marker and evaluates at once, firing no events.
---@field skip (fun(self: retake.Sequencer)) # Fires the remaining events but for the skippable, evaluates the end, finishes.
---@field bind (fun(self: retake.Sequencer, target: string, objects: any)) # Sets one of its `bindings`.
---@field explain (fun(self: retake.Sequencer): table[]) # Each active section, what it is bound to and what it wrote. It can be printed.
---@field after (fun(self: retake.Sequencer, seconds: number, handler: function, options?: retake.TimerOptions): retake.Timer) # Calls the function once, later. The timer rewinds and dies with its owner.
---@field every (fun(self: retake.Sequencer, seconds: number, handler: function, options?: retake.TimerOptions): retake.Timer) # Calls the function again and again, without drift.
---@field on (fun(self: retake.Sequencer, event: "event"|"clip_event"|"looped"|"finished"|"lost", handler: function): retake.Connection) # Calls the function at each event: event(name: string, payload: any), clip_event(name: string, payload: any, target: retake.Entity?), looped(lap: integer), finished(), lost(target: string).

---@class retake.SequencerOptions: retake.ObjectOptions
---@field name? string # What `world:find` and messages know it by.
---@field sequence? retake.Sequence # What it plays.
---@field rate? number # Its speed; a negative one plays backwards. (1; from -1e+09 to 1e+09)
---@field repeats? number # Extra passes; `math.huge` is endless. (0)
---@field range_start? number # Where the part that it plays begins, in seconds. (0; at least 0)
---@field range_stop? number # Where that part ends. (inf)
---@field origin? retake.Entity # Transform tracks and spawnables are placed relative to this entity.
---@field origin_position? retake.Vector # Moves the origin, within `origin` if it has one. ({0, 0, 0})
---@field origin_rotation? retake.Rotation # Turns the origin.
---@field finish? "inherit"|"restore"|"keep" # What becomes of what it animated, for tracks that do not say. ("restore")
---@field ping_pong? boolean # Whether every other pass runs the other way. (false)
---@field frame_locked? boolean # Whether it evaluates whole frames only. (false)
---@field unscaled? boolean # Whether it ignores the world's `time_scale`. (false)
---@field time? number # Seconds into the sequence. Setting it seeks.
---@field frame? integer # The whole frame, at the sequence's rate. Setting it seeks.
---@field bindings? table<string, any> # By target: an object, a list of them, a path, false for nothing, or `{ optional = true }`. Reads as what is bound or spawned at present.
---@field range? (number|string)[] # The part that it plays, as `{from, to}`: times or markers.
---@field data? table # A plain table for the script's own state, recorded and hashed.

---@class retake.Take: retake.Asset
---@field version integer # Of its file's format.
---@field tick_rate integer # Of the world that made it.
---@field first_tick integer # Where it found the world.
---@field last_tick integer # The last that it ran.
---@field duration number # From the first tick to the last.
---@field frame_count integer # How many frames it ran.
---@field markers { name: string, tick: integer }[] # Earliest first; also each tick by its name.
---@field actions string[] # The input actions that it uses.
---@field subjects { kind: string, name: string, fields: string[] }[] # The entities, animators and brains that it recorded.
---@field save (fun(self: retake.Take, path: string)) # Writes it; a failure keeps any old file.
---@field value (fun(self: retake.Take, subject: string, field: string, tick: integer): any) # What a field of the oldest subject of that name was at a tick.
---@field frame (fun(self: retake.Take, number: integer): integer, number) # The tick at which a frame began, and its dt.
---@field replay (fun(self: retake.Take, world: retake.World, frame?: integer)) # Runs one of its frames with its input, or all from the world's tick on.
---@field difference (fun(self: retake.Take, actual: retake.Take, tolerance?: { distance?: number, degrees?: number }): table?) # The first `tick`, `kind`, `name` and `field` where another take differs, with `expected` and `actual`; or nil.
---@field sequence (fun(self: retake.Take, options?: { only?: string[], world_space?: boolean }): retake.Sequence) # A sequence that moves entities of the same names as the take's moved.

---@class retake.LoadModelOptions
---@field scale? number # Multiplies every length. (1; above 0)

---@class retake
---@field quat retake.QuatFunctions
---@field body retake.BodyFunctions
---@field aim retake.AimFunctions
---@field noise retake.NoiseFunctions
---@field extension retake.ExtensionFunctions
---@field track retake.TrackFunctions
