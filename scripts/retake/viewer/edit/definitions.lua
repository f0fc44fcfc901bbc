--- The options from which a script made its vcams, components, splines and sequences. An asset
--- cannot be changed, so the viewer edits one by changing its options on their way in.
local internal = require("retake.core").internal
local literal = require "retake.viewer.source.literal"
local retake = require "retake"
local values = require "retake.viewer.edit.values"

---@class retake.viewer.Definition
---@field maker string Such as "sequence", "body.dolly", "vcam" or "shots.close_up".
---@field key? string A sequence's or a spline's, which is the same after a reload.
---@field options? table As the script gave them.
---@field current? table The same, with the viewer's changes.
---@field made any The asset or object.
---@field revised? any The asset with the changes that were made since it was loaded.
---@field file? string Where the call stands. Nil if the caller was C, as for a spawnable.
---@field line? integer

--- What one run of a script has defined.
---@class retake.viewer.Definitions
---@field list retake.viewer.Definition[]
---@field by_key table<string, retake.viewer.Definition>
---@field first_sequencer? retake.viewer.Definition The call that made it, if the set-up has one.
---@field before_sequencer? fun(world: retake.World) It is called just before that call.
---@field package counts table<string, integer>
---@field package patch fun(key: string, options: table): table
local Definitions = {}
Definitions.__index = Definitions

local WORLD_METHODS = { "vcam", "state_camera", "clear_shot", "shot_list", "mixer", "group" }

---@type table<any, retake.viewer.Definition>
local by_made = setmetatable({}, { __mode = "k" })
--- The functions that the spies stand in for.
---@type table<string, function>
local makers = {}
---@type retake.viewer.Definitions?
local active
--- The call of a rig or a named shot that is about to make its vcam.
---@type retake.viewer.Definition?
local outer_call

---@param made any
---@return retake.viewer.Definition?
function Definitions.of(made)
  return by_made[made]
end

--- Makes an asset that is not the script's.
---@param maker string
---@param options table
---@return any
function Definitions.make(maker, options)
  local made = (makers[maker] or retake[maker])(options)
  by_made[made] = { maker = maker, options = options, current = options, made = made }
  return made
end

--- The option at the end of a path, which may lead through assets.
---@param options any
---@param path any[]
---@return any
function Definitions.at(options, path)
  for _, key in ipairs(path) do
    options = by_made[options] and by_made[options].current or options
    if type(options) ~= "table" then
      return nil
    end
    options = options[key]
  end
  return options
end

--- A copy of the options with one value changed. Assets along the path are made again.
---@param options any
---@param path any[]
---@param value any
---@param depth? integer
---@return any
function Definitions.with(options, path, value, depth)
  depth = depth or 1
  local inner, key = by_made[options], path[depth]
  if key == nil then
    return values.shaped(options, value)
  elseif inner then
    return Definitions.make(inner.maker, Definitions.with(inner.current, path, value, depth))
  elseif options ~= nil and type(options) ~= "table" then
    error(("the script gives `%s` in a short form, which has no `%s`")
      :format(path[depth - 1], key), 0)
  end
  local copy = values.copy(options)
  copy[key] = Definitions.with(copy[key], path, value, depth + 1)
  return copy
end

--- Text that is equal for equal options, in any run of the script.
---@param value any
---@return string
function Definitions.describe(value)
  return literal.of(value, function(other)
    local inner = by_made[other]
    if inner and inner.made == other and makers[inner.maker] then
      return inner.maker .. Definitions.describe(inner.current or {})
    end
    return type(other) == "userdata" and select(2, pcall(function() return other.name end))
      or type(other)
  end)
end

--- Call it directly from a spy.
---@param maker string
---@param options any
---@return retake.viewer.Definition
local function note_call(maker, options)
  local caller = debug.getinfo(3, "Sl") or { source = "" }
  return {
    maker = maker, options = options, current = options, file = caller.source:match "^@(.*)",
    line = caller.currentline,
  }
end

---@param definition retake.viewer.Definition
---@param made any
---@return any made
local function keep(definition, made)
  definition.made, by_made[made] = made, definition
  if active then
    table.insert(active.list, definition)
    active.by_key[definition.key or ""] = definition.key and definition
  end
  return made
end

---@package
---@param maker string
---@param name any
---@return string
function Definitions:next_key(maker, name)
  local title = type(name) == "string" and ("%s '%s'"):format(maker, name) or maker
  local count = (self.counts[title] or 0) + 1
  self.counts[title] = count
  return (count > 1 or title == maker) and ("%s %d"):format(title, count) or title
end

---@param definition retake.viewer.Definition
---@return any made
local function make_patched(definition)
  local make, options = makers[definition.maker], definition.options
  if active and type(options) == "table" then
    definition.key = active:next_key(definition.maker, options.name)
    definition.current = active.patch(definition.key, options)
  end
  if definition.current == options then
    return make(options)
  end
  local fits, made = pcall(make, definition.current)
  if not fits then
    make(options) -- The script's own mistake is the one to report.
    error(("the changes to %s no longer fit it, and Ctrl+Z undoes them: %s")
      :format(definition.key, made), 0)
  end
  return made
end

--- A spy is left alone as the function that it replaces is, so that a world has the same hash.
---@param holder table
---@param name string
---@param spy function
local function install(holder, name, spy)
  internal.leave_alone(spy)
  rawset(holder, name, spy)
end

local function spy_on_assets()
  for _, maker in ipairs { "sequence", "spline" } do
    makers[maker] = retake[maker]
    install(retake, maker, function(options)
      local definition = note_call(maker, options)
      return keep(definition, make_patched(definition))
    end)
  end
  for _, slot in ipairs { "body", "aim", "noise", "extension" } do
    for name, make in pairs(retake[slot]) do
      local maker = slot .. "." .. name
      makers[maker] = make
      install(retake[slot], name, function(options)
        -- A list of points becomes a spline here, so that every rail has a definition.
        if type(options) == "table" and type(options.spline) == "table" then
          local spline = retake.spline(options.spline --[[@as table]])
          options = values.copy(options)
          options.spline = spline
        end
        return keep(note_call(maker, options), make(options))
      end)
    end
  end
end

---@param spare retake.World
local function spy_on_sequencers(spare)
  local make = spare.sequencer
  ---@param world retake.World
  ---@param options any
  local function spy(world, options)
    if active and active.before_sequencer and not active.first_sequencer then
      active.first_sequencer = note_call("sequencer", options)
      active.before_sequencer(world)
    end
    return make(world, options)
  end
  internal.leave_alone(spy)
  internal.replace_method(spare, "sequencer", spy)
end

local function spy_on_vcams()
  local spare = retake.world()
  for _, name in ipairs(WORLD_METHODS) do
    local make = spare[name]
    ---@param world retake.World
    ---@param options any
    local function spy(world, options)
      local definition = note_call(name, options)
      if name == "vcam" then
        definition, outer_call = outer_call or definition, nil
      end
      return keep(definition, make(world, options))
    end
    internal.leave_alone(spy)
    internal.replace_method(spare, name, spy)
  end
  spy_on_sequencers(spare)
  spare:destroy()

  for _, family in ipairs { "rigs", "shots" } do
    for name, make in pairs(retake[family]) do
      install(retake[family], name, function(...)
        local last = select("#", ...) > 0 and select(-1, ...)
        local is_options = type(last) == "table" and #last == 0
        outer_call = note_call(family .. "." .. name, is_options and last or nil)
        return make(...)
      end)
    end
  end
end

--- An empty list, which `activate` starts to fill.
---@param patch fun(key: string, options: table): table Applies the viewer's changes.
---@return retake.viewer.Definitions
function Definitions.new(patch)
  return setmetatable({ list = {}, by_key = {}, counts = {}, patch = patch }, Definitions)
end

--- What is defined from now on goes into this list.
function Definitions:activate()
  if not next(makers) then
    spy_on_assets()
    spy_on_vcams()
  end
  active, outer_call = self, nil
end

---@param maker string
---@return retake.viewer.Definition[]
function Definitions:made_by(maker)
  local found = {}
  for _, definition in ipairs(self.list) do
    found[#found + 1] = definition.maker == maker and definition or nil
  end
  return found
end

return Definitions
