-- A bad network between two processes, over a pair of pipes. It delays, reorders and loses packets
-- by a seed, and counts time in frames, so a run always goes the same way.
local retake = require "retake"

---@class rollback.Link
---@field lost integer How many packets it has dropped.
---@field private incoming file*
---@field private outgoing file*
---@field private dice retake.World
---@field private frame integer
---@field private in_flight table<integer, string[]> Packets, by the frame on which they arrive.
local Link = {}
Link.__index = Link

local LOSS, LEAST_DELAY, MOST_DELAY = 0.1, 2, 8

---@param incoming file*
---@param outgoing file*
---@param seed integer
---@return rollback.Link
function Link.new(incoming, outgoing, seed)
  return setmetatable({
    incoming = incoming, outgoing = outgoing, dice = retake.world { seed = seed },
    frame = 0, in_flight = {}, lost = 0,
  }, Link)
end

---@param packet string
function Link:send(packet)
  if self.dice:random() < LOSS then
    self.lost = self.lost + 1
    return
  end
  local due = self.frame + self.dice:random(LEAST_DELAY, MOST_DELAY)
  self.in_flight[due] = self.in_flight[due] or {}
  table.insert(self.in_flight[due], packet)
end

--- Ends a frame, and hands over the packets that are due.
function Link:flush()
  self.frame = self.frame + 1
  local packets = self.in_flight[self.frame] or {}
  self.in_flight[self.frame] = nil
  self.outgoing:write(#packets, "\n")
  for _, packet in ipairs(packets) do
    self.outgoing:write(#packet, "\n", packet)
  end
  self.outgoing:flush()
end

--- Waits for the other side's next frame.
---@return string[]? packets Nil once it has hung up.
function Link:receive()
  local count = self.incoming:read "l"
  if not count then
    return nil
  end
  local packets = {}
  for i = 1, tonumber(count) do
    packets[i] = self.incoming:read(tonumber(self.incoming:read "l"))
  end
  return packets
end

return Link
