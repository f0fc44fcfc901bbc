local scenario = require "retake.scenario"

local function ball_over_floor(t, height, physics)
  local world = t:world {}
  world:spawn { shape = { box = { 100, 1, 100 } }, position = { 0, -0.5, 0 }, solid = true }
  return world, world:spawn { shape = { sphere = 0.5 }, position = { 0, 0.5 + height, 0 },
    physics = physics }
end

local function log_of(gate)
  local log = {}
  for _, event in ipairs { "enter", "exit" } do
    gate:on(event, function(other) log[#log + 1] = event .. (other.alive and "" or " dead") end)
  end
  return log
end

scenario("a body follows its parabola and spins", function(t)
  local world, ball = ball_over_floor(t, 10, { velocity = { 1, 5, 0 }, spin = { 0, 90, 0 } })
  world:run(1)
  t:near(ball.position, { 1, 15.5 - 9.81 / 2, 0 }, 1e-4)
  t:near(ball.physics.velocity, { 1, 5 - 9.81, 0 }, 1e-4)
  t:near(ball.forward, { 1, 0, 0 }, 1e-4)
end)

scenario("a bounce keeps its square of the height, and ends in true rest", function(t)
  local world, ball = ball_over_floor(t, 4, { bounce = 0.5, spin = { 50, 0, 0 } })
  world:run(1)
  local top = 0
  for _ = 1, 60 do
    world:step()
    top = math.max(top, ball.position.y - 0.5)
  end
  t:near(top, 1, 5e-3)
  world:run(3)
  local before = world:hash { only = { ball } }
  world:run(1)
  t:equal(world:hash { only = { ball } }, before)
  t:near(ball.position.y, 0.5, 1e-3)
  t:equal(ball.physics.grounded, true)
end)

scenario("friction stops a slide after v squared over 2 mu g", function(t)
  local world, ball = ball_over_floor(t, 0, { velocity = { 4, 0, 0 }, friction = 0.25 })
  world:run(3)
  t:near(ball.position.x, 16 / (2 * 0.25 * 9.81), 5e-3)
end)

scenario("a trigger sees comings, goings, bullets and deaths, but no floor or warp", function(t)
  local world, ball = ball_over_floor(t, 0)
  local log = log_of(world:spawn { shape = { box = 2 }, position = { 5, 0.5, 0 }, trigger = true })
  local function after(action, ...)
    ball[action](ball, ...)
    world:step(2)
    local seen = table.concat(log, ", ")
    for i = #log, 1, -1 do log[i] = nil end
    return seen
  end
  t:equal(after("move", { 5, 0, 0 }), "enter")
  t:equal(after("move", { 0.1, 0, 0 }), "")
  t:equal(after("move", { 20, 0, 0 }), "exit")
  t:equal(after("move", { -40, 0, 0 }), "enter, exit")
  t:equal(after("warp", { 20, 0.5, 0 }), "")
  t:equal(after("warp", { 5, 0.5, 0 }), "enter")
  t:equal(after "destroy", "exit dead")
end)

scenario("bodies, triggers and the solids that casts see all rewind", function(t)
  local world, ball = ball_over_floor(t, 2, { velocity = { 6, 0, 0 }, bounce = 0.6, friction = 0 })
  local wall = world:spawn { shape = { box = { 1, 9, 9 } }, position = { 8, 0, 0 }, solid = true }
  local log = log_of(world:spawn { shape = { box = 4 }, position = { 4, 1, 0 }, trigger = true })
  world:after(2, function() wall:destroy() end)
  local recorder = world:recorder { seconds = 10 }
  local hashes = {}
  for tick = 1, 200 do
    world:step()
    hashes[tick] = world:hash()
  end
  t:equal(table.concat(log, " "), "enter exit enter exit")
  recorder:seek { tick = 30 }
  t:equal(world:raycast(ball.position, { 1, 0, 0 }).entity, wall)
  for tick = 31, 200 do
    world:step()
    t:equal(world:hash(), hashes[tick])
  end
  t:equal(#log, 7)
end)
