---@meta
-- The nested tables of controllers and blend trees. Their plain options are generated.

---@alias retake.Motion retake.Clip|retake.BlendTree|retake.MotionDatabase

--- Nodes, each with all below it; `name = weight` for those that are not whole.
---@alias retake.Mask string|string[]|table<string|integer, string|number|boolean>

---@alias retake.ParameterType "float"|"int"|"bool"|"trigger"

---@class retake.ParameterOptions
---@field [1]? retake.ParameterType
---@field [2]? number|boolean Its first value.
---@field type? retake.ParameterType
---@field default? number|boolean Its first value.

---@class retake.Transition: retake.TransitionOptions
---@field from? string|string[] One source or several.
---@field between? number[] The earliest and the latest time at which it may start, in cycles.

---@class retake.MachineOptions
---@field states? table<string, retake.Motion|retake.StateOptions>
---@field default? string The state to start in; it may be left out if there is only one.
---@field transitions? retake.Transition[] Earlier ones win.

---@class retake.StateOptions: retake.MachineOptions
---@field tags? string[]|string For `animator:has_tag`.

---@class retake.LayerOptions: retake.MachineOptions

---@class retake.ControllerOptions: retake.MachineOptions
---@field name? string
---@field parameters? table<string, retake.ParameterType|retake.ParameterOptions>
---@field layers? retake.LayerOptions[] Over the top level, which is the layer "base".
---@field ik? boolean Whether IK goals are solved after the base layer.
---@field blend? retake.TransitionBlend Its transitions and `crossfade` use this by default.

---@alias retake.TransitionBlend "default"|"crossfade"|"inertial"

---@class retake.CrossfadeOptions
---@field layer? string|integer
---@field time? number Seconds into the motion at which it starts.
---@field fade? number Seconds that the transition takes.
---@field blend? retake.TransitionBlend
---@field sync? boolean Whether it starts in step with what is playing.

---@class retake.ControllerChanges
---@field name? string
---@field clips? table<string|retake.Clip, retake.Clip> Keyed by the old clips, or their names.

---@class retake.BlendTreeOptions
---@field name? string
---@field sync? boolean Whether its clips reach their markers together.
---@field model? retake.Model Gaits are found on it; by default on each clip's own rig.

---@class retake.Blend1dChild: retake.BlendChildOptions
---@field [1]? number|retake.Clip Its threshold, or with `thresholds` its clip.
---@field [2]? retake.Motion
---@field threshold? number

---@class retake.Blend1dOptions: retake.BlendTreeOptions
---@field [integer] retake.Blend1dChild|retake.Clip
---@field parameter string
---@field thresholds? "speed" Places each clip at its ground speed.

---@class retake.Blend2dChild: retake.BlendChildOptions
---@field [1]? number[]|retake.Clip Its position, as {x, y}, or with `thresholds` its clip.
---@field [2]? retake.Motion
---@field position? number[]|{ x: number, y: number }

---@class retake.Blend2dOptions: retake.BlendTreeOptions
---@field [integer] retake.Blend2dChild|retake.Clip
---@field parameters string[] Those that give x and y.
---@field mode? "freeform_directional"|"simple_directional"|"freeform_cartesian"
---@field thresholds? "speed" Places each clip at its velocity along X and Z.

---@class retake.BlendDirectChild: retake.BlendChildOptions
---@field [1]? string The parameter that gives its weight.
---@field [2]? retake.Motion

---@class retake.BlendDirectOptions: retake.BlendTreeOptions
---@field [integer] retake.BlendDirectChild
---@field normalize? boolean Whether the weights become shares of their sum.

--- From `animator:state`. The `next` fields and `progress` are there only in a transition.
---@class retake.LayerState
---@field name string? The state's path.
---@field time number
---@field normalized_time number In cycles, counting on past 1.
---@field duration number Of one cycle.
---@field tags string[]
---@field next string?
---@field next_time number?
---@field next_normalized_time number?
---@field next_tags string[]?
---@field progress number? From 0 to 1.
