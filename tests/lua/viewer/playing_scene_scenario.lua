-- Directing a scene whose script starts its sequence at once, as a dialogue's usually does.
local command = require "tests.support.command"
local open = require "tests.support.viewer"
local retake = require "retake"
local scenario = require "retake.scenario"

local function scene(cameras, start)
  return ([[
local retake = require "retake"
local world = retake.world()
world:brain { name = "main" }
local LENGTH = 2
local talk = retake.sequence { name = "talk", duration = LENGTH, tracks = {
  retake.track.camera { { vcam = "wide", stop = LENGTH } },
  retake.track.property { target = "wide", property = "lens.fov",
    { stop = 0.25, keys = { { 0, 20 }, { 0.25, 30 } } } },
  retake.track.property { target = "wide", property = "position.y", { stop = 0.25, value = 7 } },
} }
%s
%s
return world
]]):format(cameras, start)
end

local WIDE = 'world:vcam { name = "wide", position = { 0, 1, 5 }, lens = { fov = 50 } }'
local PLAY = "world:sequencer { sequence = talk }:play()"
local NEW = [[
world:vcam {
  name = "camera_1",
  position = { 1, 2, 3 },
  rotation = { yaw = 90 },
  enabled = false,
  lens = { fov = 35 },
}

]]

local function add_vcam(viewer)
  viewer.app.editor:add_vcam {
    position = retake.vec3(1, 2, 3), rotation = retake.quat { yaw = -90 }, fov = 35,
  }
end

local function give_first_shot(viewer)
  viewer:key "u"
  local tracks = viewer.app.panes.tracks
  viewer:click(tracks:x_of(1), tracks:y_of(1) + 8)
  viewer:key "x"
end

-- The text that stays above the new vcam, the vcam, and the text below it.
local starts = {
  plain = { "", NEW, PLAY },
  commented = {
    "--[[ Old.\n--]]\n", NEW,
    "-- The scene.\n---@type any\nlocal player =\n"
      .. "  world:sequencer { sequence = talk }\nplayer:play()",
  },
  in_a_function = {
    "local function start(game)\n  game.began = true\n",
    (NEW:gsub("world", "game.world"):gsub("[^\n]+", "  %0")),
    "  return game.world:sequencer { sequence = talk }\nend\nstart { world = world }:play()",
  },
}

for name, start in retake.pairs(starts) do
  for _, newline in ipairs { "\n", "\r\n" } do
    scenario(("a new vcam films a shot, and is written before the sequencer: %s, %d")
      :format(name, #newline), function(t)
      local viewer <close> = open(t, (scene(WIDE, start[1] .. start[3]):gsub("\n", newline)))
      add_vcam(viewer)
      give_first_shot(viewer)
      t:equal(viewer.app.failure, nil)
      t:near(viewer:find "main".output.position, { 1, 2, 3 })
      viewer:key "ctrl+s"
      viewer:key "ctrl+w"
      t:equal(viewer:text(), (scene(WIDE, table.concat(start))
        :gsub('vcam = "wide"', 'vcam = "camera_1"'):gsub("\n", newline)))
      t:equal(#viewer.app.session.world:objects "vcam", 2)
      if name == "plain" and newline == "\n" then
        viewer:expect_take_to_match(t)
      end
    end)
  end
end

scenario("a shot is not written while its vcam cannot be", function(t)
  local text = scene(WIDE, "world.sequencer(world, { sequence = talk }):play()")
  local viewer <close> = open(t, text)
  add_vcam(viewer)
  give_first_shot(viewer)
  viewer:key "ctrl+w"
  t:equal(viewer:text(), text)
  command.expect(viewer.app.card, "the script does not have the vcam 'camera_1' yet")
end)

scenario("a new vcam that was pasted below the sequencer is not made twice", function(t)
  local viewer <close> = open(t, scene(WIDE, PLAY))
  add_vcam(viewer)
  viewer:save(scene(WIDE, PLAY .. "\n" .. NEW))
  viewer:key "f5"
  t:equal({ #viewer.app.session.world:objects "vcam", viewer.app.editor:unwritten() }, { 2, "" })

  local stderr = io.stderr
  rawset(io, "stderr", io.stdout)
  give_first_shot(viewer)
  rawset(io, "stderr", stderr)
  command.expect(viewer.app.failure, "The script fails with your last change")
  viewer:key "ctrl+z"
  t:equal(viewer.app.failure, nil)
end)

scenario("a saved world takes a new vcam and a setting, but neither is written", function(t)
  local viewer <close> = open(t, scene(WIDE, PLAY))
  local save = viewer.folder.path .. "/scene.save"
  t:equal(command.run("run", viewer.app.loader.path, "--seconds", "0.5", "--save", save), 0)
  viewer.app.loader.save = save
  viewer:key "ctrl+n"
  add_vcam(viewer)
  viewer:tune("wide", { "priority" }, 2)
  viewer:key "ctrl+w"
  t:equal({ viewer:text(), viewer.app.session.world.tick }, { scene(WIDE, PLAY), 31 })
  t:equal({ viewer:find "camera_1".lens.fov, viewer:find "wide".priority }, { 35, 2 })
  command.expect(viewer.app.card, "'camera_1' was not written: the world from --load keeps")
  command.expect(viewer.app.card, "priority was not written: the world from --load keeps")
end)

scenario("a change stays with its unnamed vcam when a new vcam goes before it", function(t)
  local viewer <close> = open(t, scene(WIDE, PLAY .. "\nworld:vcam {}\nworld:vcam {}"))
  local last = require("retake.viewer.cameras").name_of(viewer.app.session.world:objects("vcam")[3])
  viewer:tune(last, { "priority" }, -4)
  add_vcam(viewer)
  local vcams = viewer.app.session.world:objects "vcam"
  t:equal({ vcams[2].name, vcams[3].priority, vcams[4].priority }, { "camera_1", 0, -4 })
end)

scenario("a setting that a track drives at the start is tuned beneath it, and written", function(t)
  local viewer <close> = open(t, scene(WIDE, PLAY), 30)
  viewer:tune("wide", { "lens", "fov" }, 42)
  viewer:tune("wide", { "position" }, { 0, 3, 5 })
  t:near({ viewer:find "main".output.fov, viewer:find "main".output.position.y }, { 42, 3 })
  viewer.app:seek(6)
  t:near({ viewer:find "main".output.fov, viewer:find "main".output.position.y }, { 24, 7 }, 1e-4)
  viewer:key "ctrl+w"
  t:equal(viewer:text(), scene(WIDE:gsub("50", "42"):gsub("0, 1, 5", "0, 3, 5"), PLAY))
end)

scenario("a copy has the vcam's own settings, wherever the playhead is", function(t)
  local drift = 'world:on("tick", function() world:find "wide".priority = world.tick // 2 end)'
  local viewer <close> = open(t, scene(WIDE, PLAY .. "\n" .. drift), 6)
  for _, is_previewing in ipairs { false, true } do
    viewer:key "ctrl+c"
    t:equal(viewer.app.canvas.clipboard,
      'world:vcam {\n  name = "wide",\n  position = { 0, 1, 5 },\n  lens = { fov = 50 },\n}\n')
    t:equal(viewer.app.preview ~= nil, is_previewing)
    t:near(viewer:find "wide".lens.fov, 24, 1e-4)
    viewer:key "u"
  end
  t:equal(viewer.app.session.world.tick, 6)
end)

scenario("a computed time or point is offered as Lua that fits in its table", function(t)
  local viewer <close> = open(t,
    scene(WIDE, "local _ = retake.spline { { 0, 0, 0 }, { LENGTH, 0, 1, roll = 5 } }"))
  local editor = viewer.app.editor
  editor:revise("sequence 'talk'", { { path = { "tracks", 1, 1, "stop" }, value = 1.5 } })
  editor:revise("spline 1", { { path = { 2 }, value = { 3, 0, 1 } } })
  viewer:key "ctrl+w"
  command.expect(viewer.app.canvas.clipboard, "inside the call at scene.lua:5.\nstop = 1.5\n")
  command.expect(viewer.app.canvas.clipboard, "scene.lua:12.\n{ 3, 0, 1, roll = 5 }\n")
end)
