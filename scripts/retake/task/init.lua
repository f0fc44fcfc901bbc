--- The Lua half of tasks, which lua_bindings/task/ loads when the first one starts.
local registry = require "retake.task.twins"

return {
  twins = registry.twins,
  originals = registry.originals,
  pcall = pcall,
  mark_upvalues = require "retake.task.upvalues",
  rebuild = require "retake.task.rebuild",
}
