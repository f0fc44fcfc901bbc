---@meta
-- The sound functions of the viewer's C module, for the type checker. Times are in seconds, and
-- samples are stereo 32-bit floats, with the low byte first.

---@class retake.viewer.Sound
---@field duration fun(self): number
--- Gives the size of the loudest sample between two times.
---@field peak fun(self, from: number, to: number): number

--- Its time and volume change evenly over a block.
---@class retake.viewer.Voice
---@field sound retake.viewer.Sound
---@field first_time number
---@field last_time number
---@field first_volume number
---@field last_volume number
---@field from number It is silent before this time.
---@field to number It is silent from this time on.
---@field loop boolean

---@class retake.viewer.SoundDevice
---@field queue fun(self, samples: string)
---@field queued fun(self): number This much is still to be played.

---@class retake.viewer.Core
---@field sample_rate integer
---@field load_sound fun(path: string): retake.viewer.Sound?, string?
---@field generate_sound fun(seconds: number, sample: function): retake.viewer.Sound
---@field mix fun(frames: integer, voices: retake.viewer.Voice[]): string
---@field open_speaker fun(): retake.viewer.SoundDevice?, string?
