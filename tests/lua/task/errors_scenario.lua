local retake = require "retake"
local scenario = require "retake.scenario"
local internal = require("retake.core").internal

local function compile(source)
  local globals = setmetatable({ wait = retake.wait, retake = retake }, { __index = _G })
  return assert(load(source, "@ai.lua", "t", globals))
end

local function failure_of(t, body)
  local world = t:world()
  local ok, message = pcall(function()
    world:task(body, world)
    world:step(3)
  end)
  t:equal(ok, false)
  t:equal(#world:objects "task", 0)
  return message
end

local function check_refusal(t, source, expected)
  local message = failure_of(t, compile(source))
  t:equal(message:match "^ai%.lua:(%d+): ", "2", message)
  t:equal(message:find(expected, 1, true) ~= nil, true, message)
end

scenario("an error reads as it does in plain Lua, also after a rewind", function(t)
  for _, line in ipairs {
    "missing(wait())", "local a; a.b = 1", "string.rep(select(2, wait()))", "error 'plain'",
    "local a = {}; a:method()", "local function f() error('caller', 2) end\nf()",
    "for _ in 5 do end", "local x <close> = 5", "local up; (function() return up.x end)()",
    ("\n"):rep(300) .. "return 1 + {}", "for i = 1, 'x' do end", "return #5", "pcall()",
  } do
    local source = "local wait = ...; wait()\n" .. line
    local _, expected = pcall(compile(source), function() return 1 end)
    local world = t:world()
    world:task(compile(source), retake.wait)
    local start = world:snapshot()
    for _ = 1, 2 do
      t:equal(select(2, pcall(world.step, world, 3)), expected)
      start:restore()
    end
  end
end)

scenario("a failure keeps its value and its traceback, and spares the rest of the tick", function(t)
  local world, value, ran = t:world(), {}, false
  world:task(function() retake.wait(); error(value) end)
  world:task(function() retake.wait(); ran = true end)
  t:equal(rawequal(select(2, pcall(world.step, world)), value), true)
  t:equal(ran, true)

  world:task(compile "local function inner() wait()\nerror 'x' end\ninner()")
  local _, traceback = xpcall(world.step, internal.traceback, world)
  t:equal(traceback:match "ai%.lua:2: in .-ai%.lua:3: in " ~= nil, true, traceback)
end)

scenario("a wait that could not be brought back is refused at its line", function(t)
  local function meta(name)
    return ("local m = setmetatable({}, { %s = function()\n"):format(name)
  end
  for name, use in pairs {
    __index = "return m.x", __newindex = "m.x = 1", __add = "return m + 1", __len = "return #m",
    __concat = "type(m); local s = 'a' .. m", __lt = "return m < m",
    __close = "do local c <close> = m; type(c) end",
  } do
    check_refusal(t, meta(name) .. "wait() end })\n" .. use, "metamethod")
  end
  check_refusal(t, meta "__close" .. "wait() end })\nlocal c <close> = m; return type(c)",
    "metamethod")
  check_refusal(t, meta "__close" .. "wait() end })\n"
    .. "error(select(2, pcall(function() local c <close> = m; error() end)), 0)", "metamethod")
  check_refusal(t, "table.sort({ 1, 2 }, function()\nwait() end)", "inside 'sort'")
  check_refusal(t, "string.gsub('a', 'a', function()\nwait() end)", "inside 'gsub'")
  check_refusal(t, "retake.wait_until(function()\nwait() end)", "inside 'wait_until'")
  check_refusal(t, "for _ in ('a b'):gmatch '%a' do\nwait() end", "gmatch")
  check_refusal(t, "for _ in coroutine.wrap(function() coroutine.yield(1) end) do\nwait() end",
    "coroutine")
  check_refusal(t, "for _ in io.lines 'README.md' do\nwait() end", "a file")
  check_refusal(t, "local c = coroutine.create(print)\nwait()", "coroutine")
  check_refusal(t, "\nfor _ in pairs { [{}] = true, [{}] = true } do end", "two keys look alike")
  check_refusal(t, "\nfor _ in next, { [{ 1 }] = true, [{ 2 }] = true } do end", "use `pairs`")
  check_refusal(t, "for _ in next, { [{}] = true } do\nwait() end", "no repeatable order")
  check_refusal(t, "local f = load(string.dump(load '(...)()', true))\nf(wait)", "stripped")
  check_refusal(t, "wait()\ncoroutine.yield()", "cannot use coroutine.yield")
  check_refusal(t, "local c = coroutine.create(function()\nwait() end)\n"
    .. "error(select(2, coroutine.resume(c)), 0)", "only a task can wait")
end)

scenario("what is over before the next wait is not refused", function(t)
  local world = t:world()
  world:task(function()
    local count = 0
    for _ in ("a b"):gmatch "%a" do count = count + 1 end
    for _ in pairs { [{}] = true, [print] = true, x = true, 1 } do count = count + 1 end
    for _ in coroutine.wrap(function() coroutine.yield(1) end) do count = count + 1 end
    retake.wait()
    world.data.count = count
  end)
  world:step()
  t:equal(world.data.count, 7)
end)

scenario("a loop whose wait always returns at once is an error, and not a hang", function(t)
  local setup = "local world = ...; local gone, done = world:spawn(), world:task(type, 1); "
    .. "gone:destroy()\n"
  for _, call in ipairs {
    "wait_until(os.clock)", "wait_for(gone, 'tick')", "wait_for(done)", "wait_any { done }",
  } do
    check_refusal(t, setup .. "while true do retake." .. call .. " end", "return at once")
  end
end)

scenario("a real wait starts the count of instant waits again", function(t)
  local world = t:world()
  local task = world:task(function()
    while true do
      for _ = 1, 60000 do retake.wait_until(os.clock) end
      retake.wait()
    end
  end)
  world:step()
  t:equal(task.alive, true)
end)

scenario("bad arguments are named", function(t)
  check_refusal(t, "\nwait(-1)", "wait: seconds: must be at least 0")
  check_refusal(t, "\nwait 'long'", "wait: seconds")
  check_refusal(t, "\nwait(0 / 0)", "NaN")
  check_refusal(t, "\nretake.wait_until(true)", "expected a function, got boolean")
  check_refusal(t, "\nretake.wait_for(..., 'tik')", "tick")
  check_refusal(t, "\nretake.wait_for(retake.world(), 'tick')", "another world")
  check_refusal(t, "\nretake.wait_any {}", "at least one task")
  check_refusal(t, "\nretake.wait_any { 1 }", "expected a task, got number")
  check_refusal(t, "local world = ...\nretake.wait_for(world:objects 'task'[1])", "itself")
  t:raises(function() retake.wait(1) end, "only a task can wait")
  t:raises(function() t:world():task() end, "task: expected a function")
  t:equal(failure_of(t, function(world) world:step() end):match "own callback", "own callback")
  local function endless(world) world:task(endless, world) end
  t:equal(failure_of(t, endless):match "limit", "limit")
end)
