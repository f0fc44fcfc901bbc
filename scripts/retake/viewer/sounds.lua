--- Finds and decodes the sounds that a scene names. One that cannot be had is a warning, once.
local Sources = require "retake.viewer.sources"
local native = require "retake.viewer.native"
local paths = require "retake.paths"
local viewer = require "retake.viewer"

local sounds = {}

local folder = ""

--- By name, for the present scene. A sound that failed is false.
---@type table<string, retake.viewer.Sound|false>
local found = {}

--- Decoding is slow and reloads are frequent, so an unchanged file is kept from scene to scene.
---@type table<string, { stamp: string, sound: retake.viewer.Sound }>
local decoded = {}

--- The last warning about each subject. It outlasts a scene, as a drag reloads that on each frame.
---@type table<string, string>
local warned = {}

--- The window shows warnings too.
---@type fun(text: string)?
sounds.on_warning = nil

---@param text string
---@param subject? string
function sounds.warn(text, subject)
  if warned[subject or text] ~= text then
    warned[subject or text] = text
    io.stderr:write("retake: warning: ", text, "\n")
    if sounds.on_warning then
      sounds.on_warning(text)
    end
  end
end

--- Call this before the script runs, since the script may define sounds of its own.
---@param script_path string
function sounds.begin_scene(script_path)
  folder, found = paths.folder(script_path), {}
  viewer.sounds = {}
end

---@param name string
---@return retake.viewer.Sound? sound
---@return string? reason
local function load_file(name)
  local beside = not paths.is_absolute(name) and folder .. name
  local path = beside and native.stamp(beside) and beside or name
  -- A file that appears beside the script takes the other's place.
  Sources.watch(beside or path)
  Sources.watch(path)
  local stamp = native.stamp(path)
  if not stamp then
    return nil, beside and ("no such file beside the script (%s) or in the working folder")
      :format(beside) or "no such file"
  elseif decoded[path] and decoded[path].stamp == stamp then
    return decoded[path].sound
  end
  local sound, reason = native.load_sound(path)
  decoded[path] = sound and { stamp = stamp, sound = sound }
  return sound, reason and "cannot read it as WAV or Ogg Vorbis: " .. reason
end

---@param recipe retake.viewer.GeneratedSound
---@return retake.viewer.Sound? sound
---@return string? reason
local function generate(recipe)
  local succeeded, result = pcall(native.generate_sound, recipe.seconds, recipe.sample)
  return succeeded and result or nil, not succeeded and tostring(result) or nil
end

---@param name string
---@return retake.viewer.Sound?
function sounds.get(name)
  if found[name] == nil then
    local sound, reason
    if viewer.sounds[name] then
      sound, reason = generate(viewer.sounds[name])
    else
      sound, reason = load_file(name)
    end
    found[name] = sound or false
    if sound then
      warned[name] = nil
    else
      sounds.warn(("sound '%s' is silent: %s"):format(name, reason), name)
    end
  end
  return found[name] or nil
end

return sounds
