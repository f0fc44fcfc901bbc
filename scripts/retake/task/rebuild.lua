--- Builds a task's coroutine from the values that lua_bindings/task/capture.c took from it.
---
--- The outermost twin is called with a frame to enter. It loads its registers and makes the call
--- that it was making, which enters the next frame, and so on down to the wait.
local internal = require("retake.core").internal
local pause_collector = require "retake.pause_collector"
local registry = require "retake.task.twins"

local pcall, twins = pcall, registry.twins

--- A twin swaps its callees for their twins, and a helper's twin would take the next frame.
---@param helper function
---@return function helper
local function without_twin(helper)
  twins[helper] = helper
  return helper
end

local nothing = without_twin(function() end)

--- The virtual machine trusts some registers, so only the frame's own twin may load them. Another
--- could come first, as the `__close` of a rebuild that fails, and a save could arrange that.
local FOR_ITS_TWIN = {
  ---@param frame table
  __index = function(frame)
    assert(debug.getinfo(2, "f").func == frame.twin, "a task's frame is not this function's")
    return frame.registers
  end,
}

--- Gives a function that calls the twin with the right `...`. Its tail call leaves no frame.
---@param twin function
---@param values any[]
---@param first integer
---@param count integer
---@return function
local function with_varargs(twin, values, first, count)
  -- The values before `first` only fill the named parameters, which the twin overwrites.
  local named = debug.getinfo(twin, "u").nparams
  return without_twin(function()
    return twin(table.unpack(values, first - named, first + count - 1))
  end)
end

---@param values { n: integer, [integer]: any }
---@param new_cells table<lightuserdata, function> Gets the new cell of each captured local.
---@return thread
local function build(values, new_cells)
  local callee, frames, at = internal.reenter_wait(values[1]), {}, 2
  while at <= values.n do
    local called, site, varargs, registers = table.unpack(values, at, at + 3)
    local first_vararg, first_register = at + 4, at + 4 + varargs
    at = first_register + registers
    if called == pcall then
      callee = internal.reenter_pcall(values[first_register], callee)
    else
      frames[#frames + 1] = setmetatable({
        frames[#frames] or false, site, registers + 1, callee, nothing,
        twin = twins[called], registers = table.move(values, first_register, at - 1, 1, {}),
      }, FOR_ITS_TWIN)
      callee = twins[called]
      if debug.getinfo(callee, "u").isvararg then
        callee = with_varargs(callee, values, first_vararg, varargs)
      end
    end
  end

  local thread = coroutine.create(callee)
  registry.enter(frames[#frames] or false)
  local is_waiting, failure = coroutine.resume(thread)
  registry.enter(false)
  assert(is_waiting, failure)

  for _, frame in ipairs(frames) do
    for old_cell, new_cell in pairs(frame) do
      if type(old_cell) == "function" then
        new_cells[debug.upvalueid(old_cell, 1)] = new_cell
      end
    end
  end
  return thread
end

--- Closures that captured a local of an old coroutine move over to the local of the new one.
---@param new_cells table<lightuserdata, function>
local function move_closures(new_cells)
  for closure, twin in pairs(twins) do
    if rawequal(closure, twin) then
      for i = 1, debug.getinfo(closure, "u").nups do
        local cell = new_cells[debug.upvalueid(closure, i)]
        if cell then
          debug.upvaluejoin(closure, i, cell, 1)
        end
      end
    end
  end
end

--- Many tasks are rebuilt at once, so that one search for closures serves them all.
---@param stacks table<integer, table> The values of each task.
---@return table<integer, thread> threads By the same keys.
return function(stacks)
  -- A finalizer may be a twin, and must not take the frame that is meant for another.
  local _ <close> = pause_collector()
  local threads, new_cells = {}, {}
  for key, values in pairs(stacks) do
    threads[key] = build(values, new_cells)
  end
  if next(new_cells) then
    move_closures(new_cells)
  end
  return threads
end
