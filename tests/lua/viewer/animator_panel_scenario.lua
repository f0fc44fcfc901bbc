-- The animator panel, worked by events and read from the text that it draws.
local Transitions = require "retake.viewer.animator.transitions"
local graphs = require "retake.viewer.animator.graph"
local layout = require "retake.viewer.animator.graph_layout"
local open = require "tests.support.viewer"
local retake = require "retake"
local scenario = require "retake.scenario"

-- The game sets `speed` on every tick, and swings on tick 10.
local SCENE = [[
local retake = require "retake"
local function second(options) return retake.clip { duration = 1 }:with(options or {}) end
local world = retake.world()
local hero = world:spawn { name = "hero", model = retake.mannequin }
local animator = world:animator { entity = hero, controller = retake.controller {
  parameters = { speed = "float", swing = "trigger", hurt = "trigger", armed = "bool" },
  default = "idle",
  states = {
    idle = second(), run = second(), flinch = second(),
    fight = { default = "jab", states = {
      jab = second { loop = false, windows = { { 0.25, 0.75, "cancel" } } }, hook = second(),
    }, transitions = { { from = "jab", to = "hook", when = "armed and in_window('cancel')" } } },
  },
  transitions = {
    { from = "any", to = "flinch", when = "hurt", duration = 0 },
    { from = "idle", to = "run", when = "speed > 1", duration = 0.5 },
    { from = "idle", to = "fight", when = "armed and speed < 1", duration = 0 },
    { from = "idle", to = "fight", when = "swing and speed < 1", duration = 0 },
    { from = "fight/jab", to = "idle", exit_time = 0.9, duration = 0 },
  },
  layers = { { name = "arms", states = { rest = {} } } },
} }
hero:on("tick", function()
  animator:set("speed", 0.25)
  if world.tick == 10 then animator:trigger "swing" end
end)
hero:task(function()
  retake.wait(0.5)
  hero:destroy()
end).paused = true
world:task(function()
  retake.wait(1)
  retake.wait_until(function() return false end)
end)
return world]]

local function open_panel(t, ticks, scene)
  local viewer = open(t, scene or SCENE, ticks)
  viewer:key "i" -- The picture's own overlay names states too.
  viewer:key "e"
  return viewer
end

local function animator_of(viewer)
  return viewer.app.session.world:objects("animator")[1]
end

local function expect(t, viewer, ...)
  for _, text in ipairs { ... } do
    t:equal(viewer:sees(text) and text or viewer:screen(), text)
  end
end

local function step(viewer, ticks)
  viewer.app:step_by(ticks)
  viewer.window:draw()
end

-- A parameter's cell ends 18 pixels before the middle of the panel, and its cross lies between.
local function cell_of(viewer, name, is_cross)
  local area = viewer.app.panes.animator.area
  return area.x + area.width // 2 - (is_cross and 9 or 50), viewer:sees(name).y
end

scenario("it names the very transition that was taken, and what its condition saw", function(t)
  local viewer <close> = open_panel(t, 20)
  expect(t, viewer, "base: fight/jab", "idle → fight/jab", "Taken when swing and speed < 1",
    "swing was set; speed was 0.25")
  step(viewer, 60)
  expect(t, viewer, "fight/jab → idle", "Taken at exit time 0.9",
    "fight/jab had played 0.90 cycles")
end)

scenario("its transitions follow a scrub, a reload and a take that is played anew", function(t)
  local viewer <close> = open_panel(t, 80)
  viewer:key "f5"
  expect(t, viewer, "fight/jab → idle")
  viewer.app:seek(20)
  viewer:click(cell_of(viewer, "hurt"))
  t:equal(viewer:sees "fight/jab → idle", nil)
  viewer:key "p"
  viewer.app:advance(0.02)
  viewer:key "p"
  step(viewer, 70)
  expect(t, viewer, "fight/jab → flinch", "From any state, when hurt", "idle → fight/jab")
  t:equal(viewer:sees "fight/jab → idle", nil, "that future is gone")
end)

scenario("the last transition keeps its arrow when nothing else holds the controller", function(t)
  local viewer <close> = open(t, SCENE, 20)
  collectgarbage()
  viewer:key "e"
  local change = viewer.app.session.transitions:latest(animator_of(viewer), "base", 20, 1)[1]
  local edge = viewer.app.panes.animator.graph_view.graph.by_rule[change.rule]
  t:equal({ edge.from.name, edge.to.name }, { "idle", "fight" })
end)

scenario("a motion that the script plays is told apart from a transition", function(t)
  local viewer <close> = open_panel(t, 5, (SCENE:gsub("10 then animator:trigger \"swing\"",
    "3 then animator:play \"run\"")))
  expect(t, viewer, "idle → run", "The script asked for it, with play, crossfade, queue or stop")
end)

scenario("a dragged parameter overrules the game until it is released", function(t)
  local viewer <close> = open_panel(t, 2)
  local x, y = cell_of(viewer, "speed")
  viewer:drag(x, y, x + 87, y) -- 0.25 snaps to 0.26, and a pixel is 0.02.
  t:equal(animator_of(viewer):get "speed", 2, "it shows in the pause")
  step(viewer, 15)
  t:near(animator_of(viewer):state().progress, 0.5, 1e-6)
  expect(t, viewer, "idle → run", "speed was 2")
  viewer:click(cell_of(viewer, "speed", true))
  step(viewer, 1)
  t:equal(animator_of(viewer):get "speed", 0.25)
end)

scenario("a reload replays what was set by hand, and a new take drops it", function(t)
  local viewer <close> = open_panel(t, 15)
  viewer:click(cell_of(viewer, "armed"))
  step(viewer, 40)
  expect(t, viewer, "fight/jab → fight/hook", "armed was true; cancel was open")
  local hash = viewer.app.session.world:hash()
  viewer:key "f5"
  t:equal(viewer.app.session.world:hash(), hash)
  viewer:key "ctrl+s"
  t:equal(viewer.app.notice.text:match "lacks the parameters", "lacks the parameters")
  viewer:key "ctrl+n"
  t:equal(animator_of(viewer):get "armed", false)
end)

scenario("looking, and a change that is taken back in a pause, leave the take as it is", function(t)
  local viewer <close> = open_panel(t, 30)
  viewer:click(cell_of(viewer, "armed"))
  viewer:click(cell_of(viewer, "armed", true))
  step(viewer, -10)
  step(viewer, 50)
  viewer:key "ctrl+s"
  viewer:expect_take_to_match(t)
end)

scenario("a window's bar has its span, and the clip's playhead", function(t)
  local viewer <close> = open_panel(t, 20)
  local list = require("retake.viewer.animator.windows").list
  local window, time = list(animator_of(viewer))[1], animator_of(viewer):state().time
  t:equal({ window.name, window.is_open, window.spans }, { "cancel", false, {
    { start = 0.25, stop = 0.75 } } })
  t:near(window.playhead, time, 1e-6)
  step(viewer, 10)
  t:equal(list(animator_of(viewer))[1].is_open, true)
  expect(t, viewer, "cancel")
end)

scenario("a click opens a machine or another layer, and the choice outlives a reload", function(t)
  local viewer <close> = open_panel(t, 2)
  local machine = viewer:sees "fight ▸"
  viewer:click(machine.x, machine.y)
  viewer:key "f5"
  expect(t, viewer, "▲ fight", "jab", "hook", "outside")
  viewer:send { control = "mouse", value = 0, x = viewer:sees "jab".x, y = viewer:sees "jab".y }
  expect(t, viewer, "fight/jab → idle  at exit time 0.9")
  local tab = viewer:sees "arms: rest"
  viewer:click(tab.x, tab.y)
  expect(t, viewer, "rest")
  t:equal(viewer:sees "hook", nil)
end)

scenario("tasks are listed with their lines, also after a rewind", function(t)
  local viewer <close> = open_panel(t, 70)
  expect(t, viewer, "Tasks (2)", "scene.lua:28", "paused; waits for 0.50 s", "scene.lua:33",
    "waits for a condition", "retake.wait_until(function() return false end)")
  step(viewer, 15 - viewer.app.session.world.tick)
  expect(t, viewer, "scene.lua:32", "retake.wait(1)", "waits for 0.75 s")
end)

scenario("a world with no animator, or with no controller, still has a panel", function(t)
  local scene = 'local retake = require "retake"; local world = retake.world(); %s return world'
  do
    local viewer <close> = open_panel(t, 2, scene:format "")
    expect(t, viewer, "no animator", "No tasks")
  end
  local viewer <close> = open_panel(t, 2, scene:format [[
    local animator = world:animator { entity = world:spawn { model = retake.mannequin } }
    animator:play "walk"
    animator:set("pace", 1.5)]])
  expect(t, viewer, "base: walk", "pace", "1.5")
end)

scenario("sixty states keep apart, and each arrow joins its two", function(t)
  local states, transitions = {}, { { from = "any", to = "s60", when = "go" } }
  for index = 1, 60 do
    states["s" .. index] = {}
    table.insert(transitions, { from = "s" .. index, to = "s" .. index * 7 % 60 + 1, when = "go" })
  end
  local outline = Transitions.outline(retake.controller {
    parameters = { go = "trigger" }, default = "s1", states = states, transitions = transitions,
  })
  local graph = graphs.of(outline, outline.machines[1])
  layout.arrange(graph, 500, function(text) return 7 * #text end)
  t:equal({ #graph.nodes, #graph.edges }, { 62, 62 })
  local function gap(box, x, y)
    return math.max(box.x - x, x - box.x - box.width, box.y - y, y - box.y - box.height)
  end
  for index, node in ipairs(graph.nodes) do
    local a = node.box
    assert(a.x >= 0 and a.x + a.width <= 500 and a.y >= 0 and a.y + a.height <= graph.height)
    for other = 1, index - 1 do
      local b = graph.nodes[other].box
      assert(a.x >= b.x + b.width or b.x >= a.x + a.width or a.y >= b.y + b.height
        or b.y >= a.y + a.height, node.name)
    end
  end
  for _, edge in ipairs(graph.edges) do
    local first, last = edge.points[1], edge.points[#edge.points]
    t:near(gap(edge.from.box, first.x, first.y), 0, 4)
    t:near(gap(edge.to.box, last.x, last.y), 0, 4)
  end
end)
