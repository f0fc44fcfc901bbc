-- Two processes play each other over a bad network. The host starts alone, and the guest joins late
-- from a save. Both predict the other's input, roll back, and compare hashes.
--
--     retake run examples/rollback/main.lua                  ends with equal hashes
--     retake run examples/rollback/main.lua -- 7             the same with another seed
--     retake run examples/rollback/main.lua -- 7 desync      the guest cheats, and is found out
local Link = require "link"
local Peer = require "peer"
local retake = require "retake"
local system = require "retake.system"
local world = require "game"

local LAST_TICK, JOIN_FRAME, CHEAT_TICK = 600, 100, 320
local LEFT, RIGHT, FORWARD, BACK, FIRE = 1, 2, 4, 8, 16

local seed_text, mode, role = ...
local seed, is_host = tonumber(seed_text) or 1, role ~= "guest"

---@param buttons integer
---@param move string
---@param fire string
local function give_input(buttons, move, fire)
  local function held(button) return buttons & button ~= 0 and 1 or 0 end
  world.input:set(move, { held(RIGHT) - held(LEFT), 0, held(FORWARD) - held(BACK) })
  world.input:set(fire, held(FIRE) == 1)
end

---@param own integer
---@param other integer
local function run_tick(own, other)
  give_input(is_host and own or other, "move", "fire")
  give_input(is_host and other or own, "move2", "fire2")
  if mode == "desync" and not is_host and world.tick == CHEAT_TICK then
    world:find "score".blue = 99
  end
  world:step()
end

local whims = retake.world { seed = 2 * seed + (is_host and 0 or 1) }

--- Stands in for a player, who chases the ball as it is on their own screen.
---@return integer? buttons
local function play()
  local gap = world:find "ball".position - world:find(is_host and "red" or "blue").position
  local buttons = (gap.x > 0.3 and RIGHT or gap.x < -0.3 and LEFT or 0)
    | (gap.z > 0.3 and BACK or gap.z < -0.3 and FORWARD or 0)
    | (whims:random() < 0.05 and FIRE or 0)
  return world.tick < LAST_TICK and buttons or nil
end

---@param peer rollback.Peer
---@param link rollback.Link
local function print_result(peer, link)
  local score = world:find "score"
  print(("%s: tick %d, hash %s, score %d-%d, %d kicks heard, %d rollbacks, %d packets lost"):format(
    is_host and "host" or "guest", world.tick, world:hash(), score.red, score.blue, #_G.sounds,
    peer.session.rollbacks, link.lost))
end

local function run_guest()
  local link = Link.new(io.stdin, io.stdout, -seed)
  local peer, frame = Peer.new(world, link, false, run_tick), 0
  for packets in function() return link:receive() end do
    frame = frame + 1
    if frame >= JOIN_FRAME then
      peer:frame(packets, play())
    end
    link:flush()
  end
  print_result(peer, link)
end

local function run_host()
  local incoming, outgoing = assert(system.spawn("rw", system.executable(), "run", arg[0], "--",
    tostring(seed), mode or "fair", "guest"))
  local link = Link.new(incoming, outgoing, seed)
  local peer = Peer.new(world, link, true, run_tick)
  repeat
    link:flush()
    peer:frame(assert(link:receive(), "the guest has hung up"), play())
  until peer.agreed == LAST_TICK or peer.desync
  outgoing:close()
  io.write(incoming:read "a") -- The guest's last words are its result.
  incoming:close()
  if peer.desync then
    print(peer.desync)
  else
    print_result(peer, link)
  end
end

if is_host then
  run_host()
else
  run_guest()
end
