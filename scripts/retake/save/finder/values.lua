--- The finder's methods for constants, and for the values that a save can only name.
local constants = require "retake.save.constants"
local library = require "retake.save.library"
local list_privileged = require "retake.save.privileged"

---@class retake.save.Finder
local Finder = {}

---@param digest integer
---@param hint table? The script has this one in the same place.
---@return table?
function Finder:find_constant(digest, hint)
  return hint and select(2, self.access.classify(hint)) == digest and hint
    or self.survey.constants[digest]
end

--- Gives nothing if the anchor is not that of a part, or if the whole cannot be found.
---@param anchor string|false
---@return table?
function Finder:find_part(anchor)
  local name, path = (anchor or ""):match "^([^\0]*)(\0.*)"
  local digest = name and tonumber(name:match "^constant (.*)" or "")
  local whole = digest and self.hints[digest] or name and self.anchored[name]
  if self.access.classify(whole) == "constant" then
    return constants.follow(whole, path, self.access.classify)
      or error(("the save needs the part '%s' of a constant, and the script's has no such table")
        :format(constants.describe(path)), 0)
  end
end

--- After an edit, the one under the same keys will do, or else the one in the same place.
---@param digest integer
---@param hint table?
---@param anchor string|false
---@return table
function Finder:need_constant(digest, hint, anchor)
  return self:find_constant(digest, hint) or self:find_part(anchor) or hint
    or self.survey:widen() and self:find_constant(digest)
    or error("the save needs a constant that the script has not made; make it at set-up", 0)
end

---@return table<string, any> values, table<any, string> names
function Finder:list_library()
  if not self.library then
    self.library, self.library_names = library.list(self.access)
  end
  return self.library, self.library_names
end

---@param name string
---@return any
function Finder:need_library(name)
  return self:list_library()[name]
    or error(("the save needs '%s', which this release lacks"):format(name), 0)
end

---@param name string
---@return any
function Finder:need_named(name)
  return (self.access.notes.named or {})[name]
    or error(("the save needs what the script named '%s', and this world has no such name")
      :format(name), 0)
end

--- The name of a value through which a script runs commands, loads code or writes files.
---@param value any
---@return string?
function Finder:privileged_name_of(value)
  self.privileged = self.privileged or list_privileged(select(2, self:list_library()))
  return self.privileged[value]
end

--- Takes a value that the save puts where the script does not have it.
---@param value any
function Finder:check_move(value)
  local name = self:privileged_name_of(value)
  if name then
    error(("the save puts '%s' where the script does not have it"):format(name), 0)
  end
end

---@param label string
---@param paired any The script has this in one of the value's places.
---@return any
function Finder:need_other(label, paired)
  self:check_move(paired)
  return paired
    or error(("the save holds a %s, and the script has none in its place"):format(label), 0)
end

return Finder
