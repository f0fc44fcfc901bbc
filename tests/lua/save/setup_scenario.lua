-- Every world looks through its script's values as its set-up ends, even if it never saves.
local retake = require "retake"
local scenario = require "retake.scenario"

local function kilobytes()
  collectgarbage()
  collectgarbage()
  return collectgarbage "count"
end

scenario("a world keeps nothing for objects whose methods use Lua's or Retake's functions",
  function(t)
    local floor, vec3, each, Tile = math.floor, retake.vec3, ipairs, {}
    Tile.__index = Tile
    function Tile:corner() return vec3(floor(self.x), 0, 0), each(self) end
    local tiles, world = {}, t:world()
    for x = 1, 20000 do tiles[x] = setmetatable({ x = x }, Tile) end
    local before = kilobytes()
    world:step()
    -- No table is smaller than 32 bytes, even where a pointer has 4.
    assert(kilobytes() - before < #tiles * 32 / 1024 / 2)
  end)

scenario("the look runs no metamethod, and keeps no value alive", function(t)
  local world, gone = t:world(), t:world()
  local function forbid() error "a metamethod has run" end
  local guarded = setmetatable({ log = io.stderr, of_gone = gone:spawn {} }, { __index = forbid,
    __newindex = forbid, __pairs = forbid, __len = forbid, __eq = forbid, __metatable = false })
  local weak = setmetatable({ guarded }, { __mode = "v" })
  gone:destroy()
  world:step()
  guarded = nil -- luacheck: ignore 311
  kilobytes()
  t:equal(weak[1], nil)
end)

scenario("a look that fails is made again, so an asset from play is still saved", function(t)
  local world, other = t:world(), t:world()
  local step = world.step
  -- This stands for a lack of memory.
  debug.sethook(function()
    if debug.getinfo(3, "f").func == step then
      debug.sethook()
      error "interrupted"
    end
  end, "c")
  local has_stepped = pcall(step, world)
  debug.sethook()
  t:equal({ has_stepped, world.tick }, { false, 0 })
  world:step()
  world.data.rail = retake.spline { points = { { 0, 0, 0 }, { 3, 4, 0 } } }
  local bytes = world:serialize()
  world:destroy()
  kilobytes()
  other:deserialize(bytes)
  t:near(other.data.rail.length, 5, 1e-4)
end)
