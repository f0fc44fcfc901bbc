-- One side of a match: what it says to the other, and what it does with the answers. Any packet may
-- be lost, so each is sent again on every frame until its answer has come.
local Session = require "session"

--- After a letter for its type, the formats of the packets.
local JOIN, WELCOME, INPUT, STATE = "<c1", "<c1s4", "<c1i4i4s2i4s1", "<c1i4s4"

---@class rollback.Peer
---@field world retake.World
---@field session? rollback.Session It starts when the guest joins.
---@field agreed integer The latest tick on which both hashes were the same.
---@field desync? string On the host, how the two worlds came to differ.
---@field private link rollback.Link
---@field private is_host boolean
---@field private run_tick fun(own: integer, other: integer)
---@field private welcome? string The host's world when the guest joined.
---@field private delivered integer The other side has this player's buttons up to this tick.
---@field private disputed? integer A tick on which the hashes differed.
local Peer = {}
Peer.__index = Peer

---@param world retake.World
---@param link rollback.Link
---@param is_host boolean
---@param run_tick fun(own: integer, other: integer)
---@return rollback.Peer
function Peer.new(world, link, is_host, run_tick)
  return setmetatable({
    world = world, link = link, is_host = is_host, run_tick = run_tick, agreed = 0, delivered = 0,
  }, Peer)
end

---@private
function Peer:start_session()
  self.session = Session.new(self.world, self.run_tick)
  self.delivered = self.world.tick
end

---@private
---@param packet string
function Peer:take_input(packet)
  local _, delivered, first, buttons, checked, hash = INPUT:unpack(packet)
  self.delivered = math.max(self.delivered, delivered)
  for i = 1, #buttons do
    self.session.other[first + i - 1] = buttons:byte(i)
  end
  local checkpoint = self.session.checkpoints[checked]
  if checkpoint and checkpoint.hash == hash then
    self.agreed = math.max(self.agreed, checked)
  elseif checkpoint then
    self.disputed = self.disputed or checked
  end
end

---@private
---@param packet string
function Peer:take(packet)
  local kind = packet:sub(1, 1)
  if kind == "J" then
    if not self.session then
      self.welcome = self.world:serialize()
      self:start_session()
    end
    self.link:send(WELCOME:pack("W", self.welcome))
  elseif kind == "W" and not self.session then
    self.world:deserialize((select(2, WELCOME:unpack(packet))))
    self:start_session()
  elseif kind == "I" and self.session then
    self:take_input(packet)
  elseif kind == "S" and not self.desync then
    local _, tick, state = STATE:unpack(packet)
    self.desync = ("desync by tick %d: %s"):format(tick, self.session:explain(tick, state))
  end
end

---@private
---@param session rollback.Session
function Peer:report(session)
  local first = self.delivered + 1
  local buttons = string.char(table.unpack(session.own, first, self.world.tick))
  local checkpoint = session.checkpoints[session.checked]
  self.link:send(INPUT:pack("I", session.confirmed.tick, first, buttons, session.checked,
    checkpoint and checkpoint.hash or ""))
  if self.disputed and not self.is_host then
    self.link:send(STATE:pack("S", self.disputed, session.checkpoints[self.disputed].state))
  end
end

--- Runs one frame.
---@param packets string[] Those that have arrived.
---@param buttons? integer Nil once the match is over.
function Peer:frame(packets, buttons)
  for _, packet in ipairs(packets) do
    self:take(packet)
  end
  local session = self.session
  if self.desync then
    return
  elseif session then
    session:reconcile()
    if buttons then
      session:advance(buttons)
    end
    self:report(session)
  elseif not self.is_host then
    self.link:send(JOIN:pack "J")
  elseif buttons then
    self.run_tick(buttons, 0)
  end
end

return Peer
