---@meta
-- The nested tables of sequences. The options of tracks and sections are generated.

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

---@class retake.EventOptions
---@field [1]? retake.Time
---@field [2]? string Its name.
---@field [3]? any Its payload.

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

--- A row of `world:subtitles()`. Its times are the sequencer's.
---@class retake.Subtitle
---@field text string
---@field speaker string?
---@field weight number It follows the section's eases.
---@field time number
---@field start number
---@field stop number
---@field rate number `time` changes by this much in a real second.
---@field sequencer retake.Sequencer
---@field section integer It tells the sequencer's sections apart.

--- A row of `world:sounds()`. Its times are seconds into the file.
---@class retake.PlayingSound
---@field file string
---@field time number
---@field from number It starts at this `time`.
---@field to number It stops at this `time`.
---@field rate number `time` changes by this much in a real second.
---@field volume number It includes the section's eases.
---@field loop boolean
---@field target retake.Entity? The sound comes from this entity.
---@field source any This is the sequencer or the one-shot sound that plays it.
---@field section integer It tells a sequencer's sections apart.

-- Scripts may name these shared parts in their own annotations. A new track needs no line here.

---@class retake.KeyedSection: retake.KeysOptions
---@field value? any
---@field keys? retake.Keys

---@class retake.TargetedTrack
---@field target? string

---@class retake.SectionHandlers
---@field on_enter? fun(section: retake.SectionUpdate, target: any)
---@field update? fun(section: retake.SectionUpdate, target: any)
---@field on_exit? fun(section: retake.SectionUpdate, target: any)

---@class retake.PropertySectionOptions: retake.KeyedSection
---@class retake.TimeScaleSectionOptions: retake.KeyedSection
---@class retake.FadeSectionOptions: retake.KeyedSection
---@class retake.TransformSectionOptions: retake.KeysOptions
---@class retake.CustomSectionOptions: retake.SectionHandlers
---@class retake.PropertyTrackOptions: retake.TargetedTrack
---@class retake.TransformTrackOptions: retake.TargetedTrack
---@class retake.VisibilityTrackOptions: retake.TargetedTrack
---@class retake.AnimationTrackOptions: retake.TargetedTrack
---@class retake.AttachTrackOptions: retake.TargetedTrack
---@class retake.CustomTrackOptions: retake.TargetedTrack, retake.SectionHandlers
