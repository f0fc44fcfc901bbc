--- Finds the twin of whatever a task calls. A twin shares its upvalues with the original.
local internal = require("retake.core").internal
local rewrite = require "retake.task.rewrite"

local WEAK_KEYS = { __mode = "k" }

--- Maps each callee to what a task calls in its place. Every twin has this table as an upvalue.
---@type table<any, any>
local twins = {}

--- The other way round. A task's state names originals alone, since any process can find those.
---@type table<function, any>
local originals = setmetatable({}, WEAK_KEYS)

--- The frame that the next twin to be called must enter. Every twin has this as an upvalue too.
---@type table|false
local entering = false

local function with_twins() return twins end
local function with_entering() return entering end

--- The function that makes twins of a prototype, by its dump. It is false if there can be none.
---@type table<string, function|false>
local makers = {}

--- Gives a twin its own two upvalues, which follow the `count` of the original.
---@param twin function
---@param count integer
local function join_own_upvalues(twin, count)
  debug.upvaluejoin(twin, count + 1, with_twins, 1)
  debug.upvaluejoin(twin, count + 2, with_entering, 1)
end

---@param original function
---@return function twin
local function twin_of_function(original)
  local info = debug.getinfo(original, "Su")
  if info.what == "C" then
    return original
  end
  local dump = string.dump(original)
  if makers[dump] == nil then
    -- A function with no twin still runs. A wait inside it is refused, with the reason.
    local can_rewrite, rewritten = pcall(rewrite.twin_of, dump)
    makers[dump] = can_rewrite and assert(load(rewrite.maker_of(rewritten), "=twin", "b"))
  end
  local make = makers[dump]
  if not make then
    return original
  end
  local twin = make()
  for i = 1, info.nups do
    debug.upvaluejoin(twin, i, original, i)
  end
  join_own_upvalues(twin, info.nups)
  return twin
end

---@param value any
---@return any
local function call_metamethod(value)
  local metatable = debug.getmetatable(value)
  return metatable and rawget(metatable, "__call")
end

---@param original any
---@param twin function
local function pair(original, twin)
  twins[original], twins[twin], originals[twin] = twin, twin, original
end

setmetatable(twins, {
  __mode = "k",
  ---@param callee any
  __index = function(_, callee)
    if type(callee) == "function" then
      pair(callee, twin_of_function(callee))
    elseif call_metamethod(callee) then
      pair(callee, function(...) return twins[call_metamethod(callee)](callee, ...) end)
    else
      -- Lua then refuses the call in its own words.
      return callee
    end
    return twins[callee]
  end,
})

pair(pcall, internal.task_pcall)
pair(xpcall, internal.task_xpcall)
pair(pairs, internal.ordered_pairs)
pair(next, internal.ordered_next)

return {
  twins = twins,
  originals = originals,
  makers = makers,
  join_own_upvalues = join_own_upvalues,
  ---@param frame table|false
  enter = function(frame) entering = frame end,
}
