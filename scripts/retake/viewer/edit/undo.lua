--- The steps that Ctrl+Z takes back and Ctrl+Y takes again. Writing to the script is one too.
local files = require "retake.viewer.edit.files"

---@class retake.viewer.Moment
---@field changes retake.viewer.Changes
---@field texts? retake.viewer.Texts Of the files that the step wrote.

---@class retake.viewer.Undo
---@field package steps { before: retake.viewer.Moment, after: retake.viewer.Moment }[]
---@field package done integer How many of them are in effect.
local Undo = {}
Undo.__index = Undo

---@return retake.viewer.Undo
function Undo.new()
  return setmetatable({ steps = {}, done = 0 }, Undo)
end

---@param before retake.viewer.Moment
---@param after retake.viewer.Moment
function Undo:add(before, after)
  self.done = self.done + 1
  self.steps = table.move(self.steps, 1, self.done - 1, 1, {})
  self.steps[self.done] = { before = before, after = after }
end

--- It raises an error, and stays where it is, if a file to restore has been edited since.
---@param direction integer -1 undoes, and 1 redoes.
---@return retake.viewer.Changes? changes Nil if there is no such step.
function Undo:move(direction)
  local step = self.steps[direction < 0 and self.done or self.done + 1]
  if not step then
    return nil
  end
  local from, to = step.after, step.before
  if direction > 0 then
    from, to = to, from
  end
  if to.texts then
    files.replace(assert(from.texts), to.texts)
  end
  self.done = self.done + direction
  return to.changes
end

return Undo
