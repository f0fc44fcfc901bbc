-- Ctrl+W with settings that live outside a vcam's call, where the rest of the game can reach them.
local command = require "tests.support.command"
local open = require "tests.support.viewer"
local scenario = require "retake.scenario"

local function scene(body)
  return 'local world = require("retake").world()\nlocal hero = world:spawn { name = "hero" }\n'
    .. 'local path = package.searchpath("settings", package.path)\n' .. body .. "\nreturn world\n"
end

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
