--- Every edit that the viewer makes goes through here, so that each is one step of undo.
local Definitions = require "retake.viewer.edit.definitions"
local Tuning = require "retake.viewer.tuning"
local Undo = require "retake.viewer.edit.undo"
local cameras = require "retake.viewer.cameras"
local copy = require "retake.viewer.edit.copy"
local files = require "retake.viewer.edit.files"
local paths = require "retake.paths"
local placing = require "retake.viewer.edit.placing"
local retake = require "retake"
local settings = require "retake.viewer.edit.settings"
local space = require "retake.viewer.edit.space"
local values = require "retake.viewer.edit.values"
local write_back = require "retake.viewer.edit.write_back"

local QUICK_RELOAD = 0.15 -- Seconds. Quicker than this, a drag in a pause replays as it goes.

---@class retake.viewer.Editor
---@field tuning retake.viewer.Tuning
---@field chosen? string A vcam's name. Until one is chosen, it is the live one.
---@field package app retake.viewer.App
---@field package undo retake.viewer.Undo
---@field package before? retake.viewer.Changes As they were when the unfinished step began.
---@field package ghost? retake.viewer.Session As it was before that step.
---@field package is_stale boolean The world does not show the latest change yet.
local Editor = {}
Editor.__index = Editor

---@param app retake.viewer.App
---@return retake.viewer.Editor
function Editor.new(app)
  return setmetatable({
    app = app, tuning = Tuning.new(), undo = Undo.new(), is_stale = false,
  }, Editor)
end

---@return any vcam Nil if the world has none.
---@return integer index
function Editor:vcam()
  local world = assert(self.app.session).world
  local vcams, brain = cameras.vcams(world), world:objects("brain")[1]
  local wanted = self.chosen and cameras.named(world, self.chosen) or brain and brain.live
  for index, vcam in ipairs(vcams) do
    if vcam == wanted then
      return vcam, index
    end
  end
  return vcams[1], 1
end

---@param step integer 0 keeps to the one that is shown.
function Editor:choose(step)
  local vcams, _, index = cameras.vcams(assert(self.app.session).world), self:vcam()
  if #vcams > 0 then
    self.chosen = cameras.name_of(vcams[(index - 1 + step) % #vcams + 1])
  end
end

--- Makes an edit, as a part of the unfinished step. A value that is refused is only reported.
---@package
---@param body function
function Editor:edit(body)
  self.before = self.before or values.copy(self.tuning.changes)
  self.ghost = self.ghost or self.app.session
  local accepted, refusal = pcall(body)
  self.is_stale = self.is_stale or accepted
  if not accepted then
    self.app:say((tostring(refusal):gsub("^%S+%.lua:%d+: ", "")))
  end
end

--- The sequence that spawns a vcam, and its name there. Each spawn starts from those options.
---@package
---@param vcam retake.Vcam
---@return retake.viewer.Definition?
---@return any target
function Editor:spawner_of(vcam)
  local own, found, target = Definitions.of(vcam), nil, nil
  local sequences = assert(self.app.session).definitions:made_by "sequence"
  for _, sequence in ipairs(own and not own.file and sequences or {}) do
    for name, options in pairs(sequence.current and sequence.current.spawnables or {}) do
      local player = (options.name or name) == vcam.name
        and space.player_of(vcam.world, sequence.made)
      if player and (not found or player.status ~= "stopped") then
        found, target = sequence, name
      end
    end
  end
  return found, target
end

--- A spawnable's place is written relative to its sequencer's origin.
---@param vcam retake.Vcam
---@param sequence retake.viewer.Definition
---@param target string
---@param revision retake.viewer.Revision
---@return retake.viewer.Revision
local function as_spawnable(vcam, sequence, target, revision)
  local sequencer = assert(space.player_of(vcam.world, sequence.made))
  local path, value = values.extended({ "spawnables", target }, table.unpack(revision.path)), nil
  if revision.path[1] == "position" then
    local old = retake.vec3(Definitions.at(sequence.current, path) or retake.vec3())
    value = values.point(space.from_world(sequencer)(vcam.position), old)
  elseif revision.path[1] == "rotation" then
    value = values.camera_angles(space.rotation(sequencer):inverse() * vcam.rotation)
  end
  return { path = path, value = value or revision.value }
end

--- A physical lens is written by its focal length, so a new `fov` becomes one.
---@param vcam retake.Vcam
---@param revision retake.viewer.Revision
---@return retake.viewer.Revision
local function for_lens(vcam, revision)
  if revision.path[1] ~= "lens" or revision.path[2] ~= "fov" or not vcam.lens.physical then
    return revision
  end
  vcam.lens.fov = revision.value
  return { path = { "lens", "focal_length" }, value = values.round(vcam.lens.focal_length) }
end

--- The track that is writing a setting at this moment, and so hides any change to it.
---@param vcam retake.Vcam
---@param path any[]
---@return string?
local function track_driving(vcam, path)
  for _, sequencer in ipairs(vcam.world:objects "sequencer") do
    for _, row in ipairs(sequencer:explain()) do
      if row.object == vcam and row.property == table.concat(path, ".") then
        return row.track
      end
    end
  end
end

--- Whether a setting has a value that is not in the script.
---@param vcam retake.Vcam
---@param path any[]
---@return boolean
function Editor:has_changed(vcam, path)
  local sequence, target = self:spawner_of(vcam)
  local change = sequence
    and { definition = sequence.key, path = { "spawnables", target, table.unpack(path) } }
    or { vcam = cameras.name_of(vcam), path = path }
  return self.tuning.changes[Tuning.title(change)] ~= nil
end

--- Changes settings of the vcam with that name.
---@param name string
---@param revisions retake.viewer.Revision[]
function Editor:tune(name, revisions)
  self:edit(function()
    local vcam = cameras.named(assert(self.app.session).world, name)
      or error(("there is no vcam '%s' at this moment"):format(name), 0)
    local sequence, target = self:spawner_of(vcam)
    for _, given in ipairs(revisions) do
      local revision = for_lens(vcam, given)
      local track = track_driving(vcam, revision.path)
      if track then
        self.app:say(("The change is hidden here, as the track '%s' sets it"):format(track))
      end
      if sequence then
        settings.write(vcam, revision.path, revision.value)
        self.tuning:revise(sequence, { as_spawnable(vcam, sequence, target, revision) })
      else
        self.tuning:set(vcam, revision.path, revision.value)
      end
    end
  end)
end

--- Changes options of the sequence or spline with that key.
---@param key string
---@param revisions retake.viewer.Revision[]
function Editor:revise(key, revisions)
  self:edit(function()
    self.tuning:revise(assert(self.app.session).definitions.by_key[key], revisions)
  end)
end

---@param camera retake.viewer.Camera
function Editor:add_vcam(camera)
  local options = placing.new_vcam(assert(self.app.session).world, camera)
  self:edit(function() self.tuning:add(options) end)
  self.chosen = options.name
  self:finish()
  self.app:say(("Made the vcam '%s'"):format(options.name))
end

---@param camera retake.viewer.Camera
function Editor:move_vcam(camera)
  local vcam = self:vcam()
  if not vcam then
    return self.app:say "There is no vcam to move"
  end
  local name, revisions, reason = cameras.name_of(vcam), placing.at_camera(vcam, camera)
  if not revisions then
    return self.app:say(("'%s' cannot be moved: %s"):format(name, reason))
  end
  self:tune(name, revisions)
  self:finish()
end

--- Replays the take with the unfinished step, if that is quick enough to follow the mouse.
function Editor:catch_up()
  local app = self.app
  if self.is_stale and app.mode ~= "playing" and app.load_seconds < QUICK_RELOAD then
    self.is_stale = false
    app:reload { ghost = self.ghost, quietly = true }
  end
end

---@param a retake.viewer.Changes
---@param b retake.viewer.Changes
---@return boolean
local function is_within(a, b)
  for title, change in pairs(a) do
    local other = b[title]
    if not other or Definitions.describe(other.value) ~= Definitions.describe(change.value) then
      return false
    end
  end
  return true
end

--- Ends the step, and replays the take with it.
function Editor:finish()
  local app = self.app
  if self.is_stale then
    local was_working = not app.failure
    app:reload { ghost = self.ghost, quietly = true }
    if was_working and app.failure then
      app.failure = "The script fails with your last change, which Ctrl+Z undoes.\n" .. app.failure
    end
  end
  local before, after = self.before, values.copy(self.tuning.changes)
  if before and not (is_within(before, after) and is_within(after, before)) then
    self.undo:add({ changes = before }, { changes = after })
  end
  self.before, self.ghost, self.is_stale = nil, nil, false
end

---@param direction integer -1 undoes a step, and 1 takes it again.
function Editor:step(direction)
  self:finish()
  local moved, changes = pcall(self.undo.move, self.undo, direction)
  if not moved then
    return self.app:report(tostring(changes))
  elseif not changes then
    return self.app:say(direction < 0 and "Nothing to undo" or "Nothing to redo")
  end
  self.tuning = Tuning.new(changes)
  self.app:reload()
  self.app:say(direction < 0 and "Undone" or "Redone")
end

--- The Lua for the changes that are not in the script.
---@param name? string Only those of this vcam.
---@return string
function Editor:unwritten(name)
  local lines, session = {}, self.app.session
  for title, change in retake.pairs(self.tuning.changes) do
    local vcam = session and change.vcam and cameras.named(session.world, change.vcam)
    local definition = session and session.definitions.by_key[change.definition]
    lines[#lines + 1] = (not name or change.vcam == name)
      and ("-- %s\n%s\n"):format(title, write_back.as_lua(change, vcam, definition)) or nil
  end
  return table.concat(lines)
end

--- Calls `body` with the world at the start of the take, and then shows what was shown before.
---@param app retake.viewer.App
---@param body fun(world: retake.World)
local function at_start_of_take(app, body)
  local preview = app.preview
  if preview then
    app:toggle_preview()
  end
  if not app.preview then
    local session = assert(app.session)
    local tick = session.world.tick
    session:seek(-math.huge)
    body(session.world)
    session:seek(tick)
    if preview then
      app.preview = preview
      preview:enter(session)
      app:scrub(preview.time)
    end
  end
end

--- Copies the vcam as it is at the start of the take, before play has moved its angles.
function Editor:copy_vcam()
  local app, vcam = self.app, self:vcam()
  if not vcam then
    return app:say "There is no vcam to copy"
  end
  local name, copied, text = cameras.name_of(vcam), pcall(copy.vcam, vcam)
  at_start_of_take(app, function(world)
    local first = cameras.named(world, name)
    if first then
      copied, text = pcall(copy.vcam, first)
    end
  end)
  if copied then
    app:say(app:offer(text) and "Copied the vcam as Lua" or "Printed the vcam as Lua")
  else
    app:report(("'%s' cannot be copied whole: %s."):format(name, text), self:unwritten(name))
  end
end

---@package
---@return retake.viewer.Proposal
---@return string[] backups
function Editor:write_files()
  local app = self.app
  local loaded = assert(app.session).texts
  files.check_unchanged(loaded)
  local proposal = write_back.propose(app.loader, self.tuning.changes, app:take())
  local backups, old = files.replace(loaded, proposal.texts), {}
  for path in pairs(proposal.texts) do
    old[path] = loaded[path]
  end
  if proposal.count > 0 then
    self.undo:add({ changes = values.copy(self.tuning.changes), texts = old },
      { changes = proposal.left, texts = proposal.texts })
  end
  self.tuning = Tuning.new(proposal.left)
  return proposal, backups
end

--- Writes the changes into the script, and offers the Lua for those that it cannot write.
function Editor:write()
  local app = self.app
  self:finish()
  if not next(self.tuning.changes) then
    return app:say "There are no changes to write"
  end
  local wrote, proposal, backups = pcall(self.write_files, self)
  app:reload() -- The trials have run the script again, over any globals that it has.
  if not wrote then
    return app:report(tostring(proposal), self:unwritten())
  end
  local summary = ("Wrote %d change%s."):format(proposal.count, proposal.count == 1 and "" or "s")
  for index, path in ipairs(backups) do
    backups[index] = paths.name(path)
  end
  if backups[1] then
    summary = ("%s The old text is in %s."):format(summary, table.concat(backups, ", "))
  end
  if proposal.paste ~= "" then
    return app:report(summary, proposal.paste)
  end
  app:say(summary)
  io.stdout:write(summary, "\n"):flush()
end

return Editor
