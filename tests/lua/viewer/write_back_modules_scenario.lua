-- Ctrl+W with settings that live outside a vcam's call, where the rest of the game can reach them.
local command = require "tests.support.command"
local open = require "tests.support.viewer"
local scenario = require "retake.scenario"

local function scene(body)
  return 'local world = require("retake").world()\nlocal hero = world:spawn { name = "hero" }\n'
    .. 'local path = package.searchpath("settings", package.path)\n' .. body .. "\nreturn world\n"
end

scenario("an assigned field is written only if the game does not read it too", function(t)
  local main = scene [[
local game, settings = {}, require "settings"
game.weight = 3
world:vcam { name = "a", weight = game.weight, priority = settings.priority,
  focus_damping = settings.focus_damping }
local function strength() return game.weight * settings.priority end]]
  local settings = "local M = {}\nM.priority = 4\nM.focus_damping = %d\nreturn M"
  local viewer <close> = open(t, { ["scene.lua"] = main, ["settings.lua"] = settings:format(1) })
  viewer:tune("a", { "weight" }, 70)
  viewer:tune("a", { "priority" }, 9)
  viewer:tune("a", { "focus_damping" }, 2)
  viewer:key "ctrl+w"
  t:equal({ viewer:text(), viewer:text "settings.lua" }, { main, settings:format(2) })
  command.expect(viewer.app.card, "computes it, as `game.weight`")
  command.expect(viewer.app.card, "computes it, as `settings.priority`")
end)

scenario("a table that is in an entity's data too is left alone", function(t)
  local main = scene [[
hero.data.home = { 1, 2, 3 }
world:vcam { name = "a", position = hero.data.home }]]
  local viewer <close> = open(t, main)
  viewer:tune("a", { "position" }, { 1, 2, 9 })
  viewer:key "ctrl+w"
  t:equal(viewer:text(), main)
  command.expect(viewer.app.card, "would also change entity 'hero': data.home[3]")
end)

scenario("a file that runs in an environment of its own is written", function(t)
  local main = scene [[
local settings = {}
loadfile(path, "t", settings)()
world:vcam { name = "a", lens = settings.lens }]]
  local viewer <close> = open(t, { ["scene.lua"] = main, ["settings.lua"] = "lens = { fov = 30 }" })
  viewer:tune("a", { "lens", "fov" }, 70)
  viewer:key "ctrl+w"
  t:equal(viewer:text "settings.lua", "lens = { fov = 70 }")
end)

scenario("a file that is loaded by two paths gets all of its changes", function(t)
  local settings = "return { a = { fov = %d }, b = { fov = %d } }"
  local main = scene [[
world:vcam { name = "a", lens = require("settings").a }
world:vcam { name = "b", lens = dofile((path:gsub("settings%.lua$", "./%0"))).b }]]
  local viewer <close> = open(t,
    { ["scene.lua"] = main, ["settings.lua"] = settings:format(30, 31) })
  viewer:tune("a", { "lens", "fov" }, 70)
  viewer:tune("b", { "lens", "fov" }, 71)
  viewer:key "ctrl+w"
  t:equal(viewer:text "settings.lua", settings:format(70, 71))
  t:equal(viewer.app.notice.text, "Wrote 2 changes. The old text is in settings.lua.1.bak.")
end)

scenario("a write that fails midway is undone, or names the file that it cannot undo", function(t)
  local main = scene [[
world:vcam { name = "a", lens = { fov = 30 } }
world:vcam { name = "b", lens = require "settings" }]]
  local settings = "return { fov = 31 }"
  local viewer <close> = open(t, { ["scene.lua"] = main, ["settings.lua"] = settings })
  viewer:tune("a", { "lens", "fov" }, 70)
  viewer:tune("b", { "lens", "fov" }, 71)
  local internal = require("retake.core").internal
  local write_file = internal.write_file
  -- Counts the writes to scripts, and not those to backups.
  local function write_with_failures(fails)
    local count = 0
    function internal.write_file(path, text)
      count = count + (path:find "%.lua$" and 1 or 0)
      return fails[count] and error("the disk is full", 0) or write_file(path, text)
    end
    viewer:key "ctrl+w"
    internal.write_file = write_file
    return { viewer:text(), viewer:text "settings.lua" }
  end

  t:equal(write_with_failures { [2] = true }, { main, settings })
  command.expect(viewer.app.card, "the disk is full; no file was changed")
  t:equal(write_with_failures { [2] = true, [3] = true }, { main:gsub("30", "70"), settings })
  command.expect(viewer.app.card, "scene.lua keeps its new text, and the old is in ")
  t:equal(viewer:text "scene.lua.1.bak", main)
end)
