---@meta
-- The nested tables of sequences. The plain options of tracks and sections are generated.

--- Seconds, or "2.5s", "60f", a timecode or a marker's name.
---@alias retake.Time number|string

---@class retake.SequenceOptions
---@field name? string
---@field rate? number|string Frames a second, such as 24 or "24000/1001"; 30 unless given.
---@field duration? retake.Time By default, to the last thing in it.
---@field markers? table<string, retake.Time>|retake.EventOptions[]
---@field tracks? retake.Track[]
---@field spawnables? table<string, retake.Spawnable> What it makes for itself, by target.

--- From `retake.track`.
---@class retake.Track
---@field type string

---@class retake.Spawnable: retake.EntityOptions, retake.VcamOptions
---@field kind? "entity"|"vcam" By default, what its options and tracks imply.
---@field start? retake.Time
---@field stop? retake.Time
---@field parent? string A target.
---@field follow? string A target.
---@field look_at? string A target.

---@class retake.SequenceKey: retake.Key
---@field [1] retake.Time

---@class retake.Keys: retake.KeysOptions
---@field [integer] retake.SequenceKey

---@class retake.KeyedSection: retake.KeysOptions
---@field value? any
---@field keys? retake.Keys

---@class retake.TargetedTrack
---@field target? string A name or a path, unless the sequencer's `bindings` say otherwise.

---@class retake.PropertySectionOptions: retake.KeyedSection

---@class retake.PropertyTrackOptions: retake.TargetedTrack
---@field [integer] retake.PropertySectionOptions

---@class retake.TransformSectionOptions: retake.KeysOptions
---@field position? retake.Vector|retake.Keys
---@field rotation? retake.Rotation|retake.Keys
---@field scale? number|retake.Vector|retake.Keys
---@field progress? number|retake.Keys Along the spline, from 0 to 1.

---@class retake.TransformTrackOptions: retake.TargetedTrack
---@field [integer] retake.TransformSectionOptions

---@class retake.VisibilitySectionOptions
---@field value? boolean
---@field keys? retake.Keys

---@class retake.VisibilityTrackOptions: retake.TargetedTrack
---@field [integer] retake.VisibilitySectionOptions

---@class retake.AnimationSectionOptions
---@field range? retake.Time[] The part of the clip to play, as {from, to}.

---@class retake.AnimationTrackOptions: retake.TargetedTrack
---@field [integer] retake.AnimationSectionOptions

---@class retake.CameraTrackOptions
---@field [integer] retake.CameraSectionOptions
---@field brain? string A target; by default the oldest brain.

---@class retake.EventOptions
---@field [1]? retake.Time
---@field [2]? string Its name.
---@field [3]? any Its payload.
---@field time? retake.Time
---@field name? string
---@field payload? any

---@class retake.EventTrackOptions
---@field [integer] retake.EventOptions

---@class retake.SequenceSectionOptions
---@field bindings? table<string, string> Our targets, by the sub-sequence's names for them.

---@class retake.SequenceTrackOptions
---@field [integer] retake.SequenceSectionOptions

---@class retake.AttachSectionOptions
---@field position? retake.Vector|retake.Keys On the parent.
---@field rotation? retake.Rotation|retake.Keys On the parent.
---@field interpolation? "linear"|"step"|"cubic"

---@class retake.AttachTrackOptions: retake.TargetedTrack
---@field [integer] retake.AttachSectionOptions

---@class retake.TimeScaleSectionOptions: retake.KeyedSection

---@class retake.TimeScaleTrackOptions
---@field [integer] retake.TimeScaleSectionOptions

---@class retake.FadeSectionOptions: retake.KeyedSection

---@class retake.FadeTrackOptions
---@field [integer] retake.FadeSectionOptions

--- What a custom track's functions are told.
---@class retake.SectionUpdate
---@field name string?
---@field time number
---@field previous_time number
---@field local_time number Since its start.
---@field start number
---@field stop number
---@field direction integer
---@field rate number
---@field status "stopped"|"playing"|"paused"
---@field weight number
---@field jumped boolean Whether a seek brought it here.
---@field payload any
---@field target any
---@field sequencer retake.Sequencer

---@class retake.SectionHandlers
---@field on_enter? fun(section: retake.SectionUpdate, target: any)
---@field update? fun(section: retake.SectionUpdate, target: any)
---@field on_exit? fun(section: retake.SectionUpdate, target: any)

---@class retake.CustomSectionOptions: retake.SectionHandlers
---@field payload? any

---@class retake.CustomTrackOptions: retake.TargetedTrack, retake.SectionHandlers
---@field [integer] retake.CustomSectionOptions
