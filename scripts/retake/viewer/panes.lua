--- The panels round the picture. To add one, write a `Pane` and list it here.
local AnimatorPanel = require "retake.viewer.animator.panel"
local Panel = require "retake.viewer.panel"
local Timeline = require "retake.viewer.timeline"
local Tracks = require "retake.viewer.tracks"

--- Follows the mouse from a press to its release. Whatever it edits is one step of undo.
---@alias retake.viewer.Drag fun(event: retake.viewer.Event, released: boolean)

---@class retake.viewer.Pane
---@field side "right"|"bottom"
---@field area retake.viewer.Rect The window sets it before each `draw`.
---@field is_shown fun(self, app: retake.viewer.App): boolean
--- Its width at the right or its height at the bottom, given the room that is left.
---@field size fun(self, app: retake.viewer.App, room: retake.viewer.Rect): number
---@field draw fun(self, app: retake.viewer.App, area: retake.viewer.Rect, mouse: table)
---@field press? fun(self, app: retake.viewer.App, press: retake.viewer.Event): retake.viewer.Drag?
---@field wheel? fun(self, app: retake.viewer.App, event: retake.viewer.Event): boolean

--- Each takes its side of what those before it have left.
---@class retake.viewer.Panes
---@field [integer] retake.viewer.Pane
---@field tracks retake.viewer.Tracks
---@field animator retake.viewer.AnimatorPanel

---@return retake.viewer.Panes
return function()
  local tracks, animator = Tracks.new(), AnimatorPanel.new()
  return { Panel.new(), animator, Timeline.new(), tracks, tracks = tracks, animator = animator }
end
