--- Runs each scene once to learn what it needs, and writes the page.
local Contents = require "retake.page.contents"
local Definitions = require "retake.viewer.edit.definitions"
local Sources = require "retake.viewer.sources"
local bundle = require "retake.page.bundle"
local drive = require "retake.drive"
local formats = require "retake.page.formats"
local html = require "retake.page.html"
local internal = require("retake.core").internal
local lexer = require "retake.viewer.source.lexer"
local native = require "retake.viewer.native"
local paths = require "retake.paths"
local picture = require "retake.viewer.picture"
local retake = require "retake"
local scene = require "retake.viewer.scene"
local system = require "retake.system"
local ui = require "retake.viewer.ui"

local POSTER_SECONDS, POSTER = 2, ui.rect(0, 0, 640, 360)

--- A script called main.lua goes by its folder.
---@param path string
---@return string
local function title_of(path)
  local name = paths.with_slashes(path):match "([^/.][^/]*)/main%.lua$"
    or paths.name(path):gsub("%.%w+$", "")
  return (name:gsub("_", " "):gsub("^%l", string.upper))
end

--- The first paragraph of the comment that opens a script.
---@param text string
---@return string
local function summary_of(text)
  local lines, at = {}, lexer.start_of_code(text)
  while true do
    local line, after = text:match("^\n?%-%-+ +(%S[^\r\n]*)\r?()", at)
    if not line then
      return table.concat(lines, " ")
    end
    lines[#lines + 1], at = line, after
  end
end

---@param canvas retake.viewer.Canvas
---@param world retake.World
---@return string jpeg
local function draw_poster(canvas, world)
  canvas:begin(POSTER.width, POSTER.height, ui.background)
  picture.draw(picture.stage(canvas, world), POSTER, {})
  return canvas:jpeg()
end

--- A section's file may be worked out by the script, and may play long after the trial run.
---@param definitions retake.viewer.Definitions
---@param names table<string, true> The files' names are added to this.
local function note_sections(definitions, names)
  for _, definition in ipairs(definitions:made_by "sequence") do
    for _, track in ipairs(definition.made.tracks) do
      for _, section in ipairs(track.sections or {}) do
        if section.file then
          names[section.file] = true
        end
      end
    end
  end
end

---@param path string
---@param call retake.Call
---@param contents retake.page.Contents
---@param canvas? retake.viewer.Canvas With one, the scene gets a poster.
---@return retake.page.Scene
local function try_scene(path, call, contents, canvas)
  local take = call.flags.input and retake.load_take(call.flags.input)
  local sources, search = Sources.start(), package.path
  local definitions = Definitions.new(function(_, options) return options end)
  definitions:activate()
  local world, poster, sounds = scene.load(canvas, path, call.arguments), nil, {}
  for elapsed in drive.frames(world, { seconds = call.flags.seconds, input = take }) do
    for _, playing in ipairs(world:sounds()) do
      sounds[playing.file] = true
    end
    poster = poster or canvas and elapsed >= POSTER_SECONDS and draw_poster(canvas, world) or nil
  end
  poster = poster or canvas and draw_poster(canvas, world)
  note_sections(definitions, sounds)
  world:destroy()

  local scripts = contents:add_scene(path, sources, call.flags.include or {})
  for name in pairs(sounds) do
    contents:add_sound(name)
  end
  sources:unload()
  package.path = search
  return {
    path = path, arguments = call.arguments, scripts = scripts, take = call.flags.input,
    title = title_of(path), poster = poster,
    summary = formats.kind_of(path) ~= "model" and summary_of(contents.files[path]) or "",
  }
end

--- A page knows no backslashes, so every mention of one of its files is given slashes.
---@param value any
---@param files table<string, string>
---@return any
local function with_slashes(value, files)
  if type(value) ~= "table" then
    return files[value] and paths.with_slashes(value) or value
  end
  local copy = {}
  for key, item in pairs(value) do
    copy[with_slashes(key, files)] = with_slashes(item, files)
  end
  return copy
end

---@param contents retake.page.Contents
---@param scenes retake.page.Scene[]
---@return retake.page.Bundle
local function bundle_of(contents, scenes)
  local whole = with_slashes({ scenes = scenes, files = contents.files }, contents.files)
  whole.search = {}
  for index, template in ipairs(contents.search) do
    whole.search[index] = paths.with_slashes(template)
  end
  return whole
end

--- With several scripts it is a gallery.
---@param call retake.Call
---@return integer? status
---@return string? complaint
return function(call)
  local runtime, complaint = html.read_runtime()
  if not runtime then
    return 1, complaint
  end
  for _, path in ipairs(call.operands) do
    if system.kind_of(path) ~= "file" then
      return 1, ("cannot open %s: no such file"):format(path)
    end
  end
  local contents, scenes = Contents.new(), {}
  local canvas <close> = #call.operands > 1 and native.open() or nil
  for index, path in ipairs(call.operands) do
    scenes[index] = try_scene(path, call, contents, canvas)
  end
  if call.flags.input then
    contents:add_file(call.flags.input)
  end
  local page = html.fill(runtime, #scenes == 1 and scenes[1].title or "Gallery",
    bundle.pack(bundle_of(contents, scenes)))
  internal.write_file(call.flags.output, page)
  -- A page is made to be handed on, so its maker should see what is in it.
  print(("%s: %.1f MB, with these files inside:"):format(call.flags.output, #page / 1e6))
  for path in retake.pairs(contents.files) do
    print("  " .. path)
  end
end
