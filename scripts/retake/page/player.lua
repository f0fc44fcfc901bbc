--- The viewer inside a page. The page's scripts, in web/, call these functions by name.
local App = require "retake.viewer.app"
local Session = require "retake.viewer.session"
local Sources = require "retake.viewer.sources"
local Window = require "retake.viewer.window"
local browser = require "retake.browser"
local bundle = require "retake.page.bundle"
local disk = require "retake.page.disk"
local drop = require "retake.page.drop"
local keys = require "retake.viewer.keys"
local native = require "retake.viewer.native"
local paths = require "retake.paths"
local retake = require "retake"
local system = require "retake.system"
local ui = require "retake.viewer.ui"

local player = {}

local ARROWS = { Up = "↑", Left = "←", Down = "↓", Right = "→" }

---@type retake.page.Scene[], retake.page.Scene
local scenes, scene
---@type retake.viewer.Canvas, retake.viewer.Window
local canvas, window
--- The scene's own window waits here while a dropped model is shown by itself.
---@type retake.viewer.Window?
local waiting
--- The dropped model's clips.
---@type string[]
local clips = {}
local search, last_status = package.path, nil

--- A browser closes the tab at Ctrl+W, and opens a window at Ctrl+N, whatever the page says.
ui.reserved_modifier = "Alt"

--- A replay takes as long as it needs, so the patience is for one frame of it.
local run_frame = Session.run_frame
rawset(Session, "run_frame", function(...)
  browser.renew_patience()
  return run_frame(...)
end)

rawset(os, "exit", function() error("os.exit cannot end a page", 2) end)

--- The page keeps no files, so a take goes to the user's downloads.
---@param app retake.viewer.App
local function download_take(app)
  local path = assert(app.options.record)
  os.remove(path)
  App.save_take(app)
  local bytes = Sources.read(path)
  if bytes then
    browser.call("download", { name = paths.name(path), bytes = bytes })
  end
end

---@param options retake.viewer.AppOptions
local function open_window(options)
  system.make_folder "Downloads"
  options.record = ("Downloads/%s.take"):format(paths.name(options.path):gsub("%.%w+$", ""))
  window = Window.open(canvas, options)
  window.app.shown.status = false -- A visitor comes to see the scene, and F3 brings it back.
  rawset(window.app, "save_take", download_take)
end

---@param closing retake.viewer.Window?
local function close_window(closing)
  local session = closing and closing.app.session
  for _, each in ipairs { session or nil, session and session.ghost } do
    each.world:destroy()
  end
end

--- Sends the editor the scripts as they are now, since the viewer writes to them too.
local function show_scripts()
  local scripts = {}
  for index, path in ipairs(scene.scripts) do
    scripts[index] = { path = path, name = paths.name(path), bytes = Sources.read(path) or "" }
  end
  browser.call("showScripts", scripts)
end

--- The first of the scene's own lines that an error or its traceback names.
---@param failure string
---@return { text: string, reason: string?, script: integer?, line: integer? }
local function locate(failure)
  local place, nearest = { text = failure }, math.huge
  for index, path in ipairs(scene.scripts) do
    -- Lua cuts a long path short in its messages.
    local short = debug.getinfo(assert(load("", "@" .. path)), "S").short_src
    local at, line, after = failure:match("()" .. short:gsub("%p", "%%%0") .. ":(%d+): ?()")
    if at and at < nearest then
      nearest, place.script, place.line = at, index, tonumber(line)
      place.reason = failure:sub(at == 1 and after or 1):gsub("\nstack traceback:.*", "")
    end
  end
  return place
end

--- The keys of the actions that the scene's scripts name, and the viewer's most useful ones.
---@param app retake.viewer.App
---@return string[][]
local function hints(app)
  local list = {}
  for action, bound in retake.pairs(app.controls.bindings) do
    local is_named = false
    for _, text in pairs(app.session and app.session.texts or {}) do
      is_named = is_named or text:find("[\"']" .. action:gsub("%p", "%%%0") .. "[\"']") ~= nil
    end
    if is_named then
      local spelt = bound[1] and keys.spell(canvas, { bound[1] })
        or keys.spell(canvas, bound):gsub("%a+", ARROWS)
      table.insert(list, action == "move" and 1 or #list + 1, { spelt, action })
    end
  end
  list[#list + 1] = { "P", "pause" }
  list[#list + 1] = { ", .", "step" }
  return list
end

--- Tells the page what its buttons and its editor should show, when that changes.
local function show_status()
  local app = window.app
  local has_changes = next(app.editor.tuning.changes) ~= nil
  local status = table.concat({
    tostring(app), app.loads, app.mode, app.failure or "", tostring(has_changes),
    tostring(app.shown.director), tostring(app.shown.panel), tostring(app.shown.keys),
    tostring(app.shown.animator),
  }, " ")
  if status == last_status then
    return
  end
  last_status = status
  show_scripts()
  browser.call("showStatus", {
    mode = app.mode, shown = app.shown, hasChanges = has_changes, loads = app.loads,
    hints = hints(app), failure = app.failure and locate(app.failure),
    milliseconds = 1000 * app.load_seconds,
    seconds = app.session and app.session.recorder.last_tick / app.session.world.tick_rate,
    model = waiting and { name = paths.name(app.options.path), clips = clips,
      clip = tonumber(app.options.arguments[1]) or 1 },
  })
end

--- Unpacks the page's files.
---@param bytes string
---@return table[] scenes What a gallery shows of each.
function player.start(bytes)
  local contents, cards = bundle.unpack(bytes), {}
  disk.fill(contents.files)
  scenes, search = contents.scenes, table.concat({ search, table.unpack(contents.search) }, ";")
  canvas = assert(native.open "Retake")
  for index, each in ipairs(scenes) do
    cards[index] = { title = each.title, summary = each.summary, bytes = each.poster }
  end
  return cards
end

---@param index integer
function player.open(index)
  close_window(window)
  close_window(waiting)
  scene, waiting = scenes[index], nil
  -- Two scenes may each have a module of one name.
  local folder = paths.folder(scene.path):gsub("^$", "./")
  package.path = ("%s?.lua;%s?/init.lua;%s"):format(folder, folder, search)
  open_window {
    path = scene.path, arguments = scene.arguments,
    take = scene.take and retake.load_take(scene.take),
  }
  show_status()
end

---@param now number Seconds.
function player.frame(now)
  window:frame(canvas:events(0), now)
  show_status()
end

--- The viewer sees the file change, as it does when an editor saves.
---@param index integer
---@param bytes string
function player.edit(index, bytes)
  disk.write(scene.scripts[index], bytes)
  player.leave_model()
end

---@param mode retake.viewer.Mode
function player.set_mode(mode)
  window.app:set_mode(mode)
  window.stale = true
end

--- Runs one of the viewer's shortcuts, even if the script has taken its key.
---@param key string
function player.press(key)
  keys.run(key, window.app)
  window.stale = true
end

---@param path string
---@param clip? integer
local function show_alone(path, clip)
  close_window(waiting and window)
  waiting = waiting or window
  open_window { path = path, arguments = { clip and tostring(clip) } }
end

---@param clip integer
function player.choose_clip(clip)
  show_alone(window.app.options.path, clip)
end

--- Goes back from a dropped model to the scene.
function player.leave_model()
  if waiting then
    close_window(window)
    window, waiting = waiting, nil
    Sources.start() -- The model is none of the scene's files.
    window.app:reload { quietly = true }
    window.stale = true
  end
end

---@param files retake.page.DroppedFile[]
local function receive(files)
  local model, take = drop.first(files, "model"), drop.first(files, "take")
  if model then
    drop.check_model(model, files)
  end
  player.leave_model()
  local app = window.app
  local namesake = model and drop.namesake(app, model.name)
  local folder, inner = paths.folder(namesake or scene.path), model and paths.folder(model.name)
  for _, file in ipairs(files) do
    -- A model that stands in for another keeps its own files around it.
    local name = namesake and file.name:sub(1, #inner) == inner and file.name:sub(#inner + 1)
    disk.write(not model and drop.namesake(app, file.name) or folder .. (name or file.name),
      file.bytes)
  end
  if model and not namesake then
    local path = folder .. model.name
    local accepted, failure = drop.offer(app, path)
    if accepted then
      return app:say(("The script has %s as its argument"):format(model.name))
    end
    show_alone(path)
    clips = {}
    for index, clip in ipairs(retake.load_model(path).clips) do
      clips[index] = clip.name
    end
    window.app.card = failure and "The script could not use this model:\n" .. failure:match "[^\n]*"
  elseif take then
    local loaded = retake.load_take(drop.namesake(app, take.name) or folder .. take.name)
    local arguments = app.loader.arguments
    close_window(window)
    open_window { path = scene.path, arguments = arguments, take = loaded }
  else
    app:reload { quietly = true }
    app:say(namesake and "Replaced " .. namesake or "The script can now load " .. files[1].name)
  end
end

---@param files retake.page.DroppedFile[]
function player.drop(files)
  local received, failure = pcall(receive, files)
  if not received then
    window.app:report(tostring(failure))
  end
  window.stale = true
end

--- Where the scene stands, for the page's own scripts and for tests.
---@return { tick: integer, hash: string, notice: string? }?
function player.moment()
  local session = window.app.session
  return session and {
    tick = session.world.tick, hash = tostring(session.world:hash()),
    notice = window.app.notice and window.app.notice.text,
  }
end

return player
