-- A save that is written must load in a new process. One that could not is refused at once.
local command = require "tests.support.command"
local editor = require "tests.support.save_editor"
local scenario = require "retake.scenario"

local MAIN = [[
local retake = require "retake"
local world = retake.world { locals = %s }
%s
world:after(0.1, function() %s end)
world:after(0.5, function() print(world.data.result, world:hash()) end)
return world
]]

local function write_game(folder, game, locals)
  for name, text in pairs(game.files or {}) do folder:write(name, text) end
  folder:write("main.lua", MAIN:format(locals, game.setup or "", game.play))
end

local function run(folder, ...)
  local status, output = folder:run("run", "main.lua", ...)
  assert(status == 0, output)
  return output
end

-- The last process loads what a loaded one wrote.
local function goes_on(name, game)
  for _, locals in ipairs(game.locals or { false, true }) do
    scenario(("%s, with locals = %s"):format(name, locals), function(t)
      local folder <close> = command.folder()
      write_game(folder, game, locals)
      local unbroken = run(folder, "--seconds", "0.6")
      t:equal(unbroken:match "([^\t\r\n]*)\t", game.result)
      run(folder, "--seconds", "0.2", "--save", "a.save")
      t:equal(run(folder, "--load", "a.save", "--seconds", "0.05", "--save", "b.save"), "")
      t:equal(run(folder, "--load", "b.save", "--seconds", "0.35"), unbroken:match "[^\n]*\n$")
    end)
  end
end

local function is_refused(name, game)
  scenario(name .. " stops the save", function()
    local folder <close> = command.folder()
    write_game(folder, game, true)
    local status, output = folder:run("run", "main.lua", "--seconds", "0.2", "--save", "a.save")
    assert(status ~= 0 and #command.list(folder.path, "%.save") == 0, "it was written")
    for _, words in ipairs(game.words) do command.expect(output, words) end
  end)
end

-- ---- Modules ----

local QUEST = [[
  print "the file has run"
  local quest, stage, reward = {}, 0, require "quests.reward"
  function quest.advance() stage = stage + 1 return reward(stage) end
  return quest]]
local QUESTS = {
  ["quests/dragon.lua"] = QUEST,
  ["quests/reward.lua"] = "return function(stage) return 100 * stage end",
}
local USE_QUEST = [[local quest = %s quest.advance()
  world:after(0.3, function() world.data.result = (%s).advance() + quest.advance() end)]]

for how, call in pairs {
  ["by its name"] = 'require "quests.dragon"',
  ["by a name that is worked out"] = 'require("quests." .. ("DRAGON"):lower())',
} do
  goes_on("a module that is first required during play, " .. how,
    { files = QUESTS, play = USE_QUEST:format(call, call), result = "500" })
end

scenario("a module that an earlier world's play required is saved with a later world", function(t)
  local folder <close> = command.folder()
  local call = 'require "quests.dragon"'
  write_game(folder, { files = QUESTS, play = USE_QUEST:format(call, call) }, true)
  folder:write("again.lua", 'dofile "main.lua":run(0.2) return dofile "main.lua"')
  t:equal((folder:run("run", "again.lua", "--seconds", "0.2", "--save", "a.save")), 0)
  -- Each world has advanced the quest once, so the stages to come are 3 and 4.
  t:equal(run(folder, "--load", "a.save", "--seconds", "0.4"):match "^%d+", "700")
end)

is_refused("a module whose name the script never spells", {
  files = QUESTS, setup = 'local name = "quests.dragon"',
  play = "world:every(1, require(name).advance)",
  words = { "dragon.lua:3", "the module 'quests.dragon'", "require it at set-up" },
})

is_refused("a module that sets a global during play", {
  files = { ["boss.lua"] = "Boss = { health = 9 } return function() return Boss.health end" },
  play = 'world:every(1, (require "boss"))', words = { "sets the global 'Boss'" },
})

for _, start in ipairs { "local _ENV = {}", "_ENV = {}" } do
  is_refused("a module that starts with " .. start, {
    files = { ["boss.lua"] = start .. " return function() roars = (roars or 0) + 1 end" },
    play = 'world:every(1, (require "boss"))', words = { "an `_ENV` of its own" },
  })
end

is_refused("code that is loaded during play", {
  play = 'world:every(1, load("return 1", "=console"))',
  words = { "the function at console:0", "load it at set-up" },
})

scenario("a save can ask only for a module that the script requires", function()
  local folder <close> = command.folder()
  local call = 'require("quests." .. "dragon")'
  write_game(folder, { files = QUESTS, play = USE_QUEST:format(call, call) }, true)
  folder:write("tools/wipe.lua", QUEST)
  run(folder, "--seconds", "0.2", "--save", "a.save")
  local save = editor.read(folder:read "a.save")
  local root = editor.read_script(save.script)
  for _, name in ipairs { "tools.wipe", "quests.;tools/wipe", "retake.inspect_take" } do
    root[8][1][1] = name
    save.script = editor.write_script(root)
    folder:write("forged.save", editor.write(save))
    command.expect(select(2, folder:run("run", "main.lua", "--load", "forged.save")),
      ("the save needs the module '%s'"):format(name))
  end
end)

-- ---- Constants ----

goes_on("a constant that is made during play", {
  setup = "local Ring = {} Ring.__index = Ring function Ring:last() return self[#self] end",
  play = [[local ring = setmetatable({ 3, 4, keys = { { 0, 0 }, { 1, 8 } } }, Ring)
    ring.back = { to = ring }
    local fixed = retake.constant(ring)
    world.data.kept = { fixed.back, retake.curve(fixed.keys) }
    world:after(0.3, function()
      assert(fixed.back.to == fixed and world.data.kept[1] == fixed.back)
      assert(getmetatable(fixed) == Ring and not pcall(function() fixed.more = 1 end))
      world.data.result = fixed:last()
    end)]],
  result = "4",
})

goes_on("a constant that is a long chain", {
  locals = { false },
  play = [[local chain = { length = 0 }
    for length = 1, 5000 do chain = { rest = chain, length = length } end
    world.data.chain = retake.constant(chain)
    world:after(0.3, function() world.data.result = world.data.chain.rest.length end)]],
  result = "4999",
})

-- ---- What only a host can make ----

local OPEN = 'io.open("main.lua")'
local USE_FILE = "world:after(0.3, function() world.data.result = io.type(%s) end)"

goes_on("a file that stays where it was at set-up", {
  setup = ("local disk = { log = %s }"):format(OPEN), play = USE_FILE:format "disk.log",
  result = "file",
})

goes_on("a file that is opened again in its place", {
  setup = "local log = " .. OPEN, play = "log = " .. OPEN .. USE_FILE:format "log", result = "file",
})

goes_on("a file that a module keeps for itself", {
  locals = { false }, files = { ["cache.lua"] = "return {}" },
  setup = 'local cache = require "cache"',
  play = ("cache.log = %s local held = cache"):format(OPEN)
    .. " world:after(0.3, function() world.data.result = type(held) end)",
  result = "table",
})

goes_on("a named file and a named C function", {
  setup = 'world:name_value("errors", io.stderr) world:name_value("type", io.type)',
  play = [[local file, type_of = io.stderr, io.type
    world:after(0.3, function() world.data.result = type_of(file) end)]],
  result = "file",
})

is_refused("a file that is opened during play", {
  setup = "local disk = {}", play = "disk.log = " .. OPEN .. USE_FILE:format "disk.log",
  words = { "a FILE* in disk.log, which the function at main.lua:4 uses", "world:name_value" },
})

is_refused("a file whose table has left its place", {
  setup = ("local pool = { free = { { file = %s } }, busy = {} }"):format(OPEN),
  play = "pool.busy[1] = table.remove(pool.free)" .. USE_FILE:format "pool.busy[1].file",
  words = { "a FILE* in pool.busy[1].file" },
})

is_refused("a C function with no name", {
  play = 'world:spawn { name = "hero" }.data.check = io.type',
  words = { "a C function in entity 'hero': data.check", "world:name_value" },
})

is_refused("an asset that only a coroutine had at set-up", {
  setup = [[Maker = coroutine.wrap(function()
    local rail = retake.spline { name = "rail", points = { { 0, 0, 0 }, { 1, 2, 3 } } }
    coroutine.yield() return rail
  end) Maker()]],
  play = "world.data.rail = Maker()", words = { "could not find the spline 'rail'" },
})

is_refused("a closure of Retake's own that has no lasting name", {
  play = 'world.data.peek = select(2, debug.getupvalue(retake.rigs.orbit, 1))',
  words = { "a function of retake.rigs in", "data.peek" },
})

is_refused("a task that waits inside one of Retake's own functions", {
  files = { ["slow.lua"] = 'require("retake").wait(1)' },
  play = 'world:task(function() require("retake.script").run_scene("slow.lua", {}, "") end)',
  words = { "a task waits inside retake.script" },
})

scenario("a name is given once, at set-up, to what a save cannot copy", function(t)
  local world, other = t:world(), t:world()
  world:name_value("type", io.type)
  local function expect_error(words, ...) command.expect(select(2, pcall(...)), words) end
  expect_error("'type' is taken", world.name_value, world, "type", io.stdin)
  expect_error("got table", world.name_value, world, "list", {})
  expect_error("got a coroutine", world.name_value, world, "brain", coroutine.wrap(print))
  world:step()
  expect_error("name it at set-up", world.name_value, world, "input", io.stdin)
  world.data.check = io.type
  expect_error("what the script named 'type'", other.deserialize, other, world:serialize())
end)
