-- Rollback for two players. It runs ahead on a guess at the other player's input, and goes back to
-- the last confirmed tick whenever the real input arrives. It knows nothing of the transport.

--- It waits for the other player rather than guess for more ticks than this.
local MOST_GUESSES = 20

---@class rollback.Session
---@field world retake.World
---@field own table<integer, integer> This player's buttons, by tick.
---@field other table<integer, integer> The other player's, as far as they have arrived.
---@field confirmed retake.Snapshot The world on the last tick for which both are known.
---@field checkpoints table<integer, { hash: string, state: string }> Confirmed states, by tick.
---@field checked integer The tick of the latest checkpoint.
---@field rollbacks integer How often a guess was wrong.
---@field private guesses table<integer, integer>
---@field private run_tick fun(own: integer, other: integer)
local Session = { CHECK_EVERY = 30 }
Session.__index = Session

---@param world retake.World As both players have it.
---@param run_tick fun(own: integer, other: integer) Steps the world with those buttons.
---@return rollback.Session
function Session.new(world, run_tick)
  return setmetatable({
    world = world, run_tick = run_tick, confirmed = world:snapshot(), own = {}, other = {},
    guesses = {}, checkpoints = {}, checked = 0, rollbacks = 0,
  }, Session)
end

--- The best guess is that the other player still holds what they last did.
---@private
function Session:step()
  local tick = self.world.tick + 1
  self.guesses[tick] = self.other[tick] or self.guesses[tick - 1] or 0
  self.run_tick(self.own[tick], self.guesses[tick])
end

--- Runs the ticks whose input has arrived since the last call, and then guesses its way back to the
--- present.
function Session:reconcile()
  local world, present = self.world, self.world.tick
  if self.confirmed.tick == present or not self.other[self.confirmed.tick + 1] then
    return
  end
  self.confirmed:restore()
  local was_wrong = false
  while world.tick < present and self.other[world.tick + 1] do
    was_wrong = was_wrong or self.guesses[world.tick + 1] ~= self.other[world.tick + 1]
    self:step()
    if world.tick % Session.CHECK_EVERY == 0 then
      self.checkpoints[world.tick] = { hash = world:hash(), state = world:serialize() }
      self.checked = world.tick
    end
  end
  self.rollbacks = self.rollbacks + (was_wrong and 1 or 0)
  self.confirmed:save()
  while world.tick < present do
    self:step()
  end
end

--- Runs one new tick, unless the other player is too far behind.
---@param buttons integer
function Session:advance(buttons)
  if self.world.tick - self.confirmed.tick < MOST_GUESSES then
    self.own[self.world.tick + 1] = buttons
    self:step()
  end
end

--- Says how the other player's state at a checkpoint differs from this one's.
---@param tick integer
---@param state string
---@return string
function Session:explain(tick, state)
  self.world:deserialize(self.checkpoints[tick].state)
  return tostring(self.world:difference(state))
end

return Session
