--- Tells which upvalues of a task's function rewind in a world without `locals`.
---
--- A local of a function that has returned, such as a factory, lives on only in its closures, so it
--- goes with the task. So does one of a loop's body. A local of a file, or of a function that is
--- still running, is the script's.
local chunk = require "retake.task.chunk"
local instruction = require "retake.task.instruction"
local internal = require("retake.core").internal
local paths = require "retake.paths"

local MAIN_THREAD = debug.getregistry()[1]
local SOURCE = debug.getinfo(1, "S").source
local LIBRARY = paths.with_slashes(SOURCE):gsub("task/upvalues%.lua$", "")

--- Says of each upvalue in a file, by its key, whether it is made anew or once for the file.
---@alias retake.task.Scopes table<string, "inner"|"file"|"unknown">

---@type table<string, retake.task.Scopes>
local scopes_by_source = {}

---@param first_line integer
---@param last_line integer
---@param number integer
---@param name string
---@return string
local function key_of(first_line, last_line, number, name)
  return ("%d %d %d %s"):format(first_line, last_line, number, name)
end

---@param prototype retake.task.Prototype
---@param variable retake.task.Local
---@return boolean
local function is_in_loop(prototype, variable)
  for pc = variable.to - 1, #prototype.code do
    local target = instruction.target(prototype.code[pc], pc)
    if target and target <= variable.from and target <= pc then
      return true
    end
  end
  return false
end

---@param scopes retake.task.Scopes
---@param parent retake.task.Prototype
---@param of_upvalues string[] The scopes of the parent's own upvalues.
local function add_scopes(scopes, parent, of_upvalues)
  for pc, word in ipairs(parent.code) do
    if instruction.decode(word) == "CLOSURE" then
      local child, found = parent.children[instruction.wide_operand(word) + 1], {}
      for i, upvalue in ipairs(child.upvalues) do
        if not upvalue.in_stack then
          found[i] = of_upvalues[upvalue.index + 1]
        elseif parent.first_line > 0 then
          found[i] = "inner"
        else
          -- A local function's own name is not in scope yet, and holds nothing that changes.
          local variable = chunk.locals_at(parent, pc)[upvalue.index + 1]
          found[i] = variable and is_in_loop(parent, variable) and "inner" or "file"
        end
        local key = key_of(child.first_line, child.last_line, i, upvalue.name)
        scopes[key] = (scopes[key] or found[i]) == found[i] and found[i] or "unknown"
      end
      add_scopes(scopes, child, found)
    end
  end
end

--- A closure does not know the function around it, so its file is compiled again, but not run.
---@param source string
---@return retake.task.Scopes
local function scopes_in(source)
  if not scopes_by_source[source] then
    local scopes, path = {}, source:match "^@(.*)"
    local main = path and loadfile(path, "t") or load(source, "=source", "t")
    if main then
      add_scopes(scopes, chunk.read(string.dump(main)), { "file" })
    end
    scopes_by_source[source] = scopes
  end
  return scopes_by_source[source]
end

---@param thread thread
---@param wanted table
---@return boolean
local function has_local(thread, wanted)
  local level = 0
  while debug.getinfo(thread, level, "l") do
    if debug.getinfo(thread, level, "S").source ~= SOURCE then
      for i = 1, math.huge do
        local name, value = debug.getlocal(thread, level, i)
        if not name then
          break
        elseif rawequal(value, wanted) then
          return true
        end
      end
    end
    level = level + 1
  end
  return false
end

--- An open upvalue is a slot of a stack, so a value that is written to it shows up there.
---@param closure function
---@param number integer
---@return boolean
local function is_open(closure, number)
  if internal.is_closed(closure, number) then
    return false
  end
  local probe, _, value = {}, debug.getupvalue(closure, number)
  debug.setupvalue(closure, number, probe)
  local found = has_local(MAIN_THREAD, probe) or has_local((coroutine.running()), probe)
  debug.setupvalue(closure, number, value)
  return found
end

local WARNING = "%s:%d: local '%s' of a task does not rewind, because %s; "
  .. "use `retake.world { locals = true }`"

--- The mark of an upvalue is "+" if it rewinds, and else "-". It is "?" if it stays only because
--- its function is still running. A second call warns if that function has returned since.
---@param closure function
---@param info debuginfo
---@param number integer
---@param mark string The mark so far, which is empty or "-" on the first call.
---@param is_first boolean
---@return string mark, string? problem
local function mark_upvalue(closure, info, number, mark, is_first)
  local name, value = debug.getupvalue(closure, number)
  if mark == "?" then
    local may_change = type(value) ~= "userdata" and type(value) ~= "function"
    if may_change and not is_open(closure, number) then
      return "-", "the world was first recorded before its function had returned"
    end
  elseif is_first and mark ~= "+" and name ~= "_ENV" and not name:find "^%(task" then
    local key = key_of(info.linedefined, info.lastlinedefined, number, name)
    local scope = scopes_in(info.source)[key]
    if scope == "file" then
      return "-"
    elseif is_open(closure, number) then
      return "?"
    elseif scope == "inner" then
      return "+"
    end
    return "-", "the source of its function cannot be read"
  end
  return mark == "" and "-" or mark
end

---@param closure function
---@param known string The marks so far.
---@return string marks, string? warning
return function(closure, known)
  local info, marks, warning = debug.getinfo(closure, "Su"), {}, nil
  if paths.with_slashes(info.source):sub(1, #LIBRARY) == LIBRARY then
    return known
  end
  local is_first = not known:find("?", 1, true)
  for i = 1, info.nups do
    local mark, problem = mark_upvalue(closure, info, i, known:sub(i, i), is_first)
    marks[i] = mark
    warning = warning or problem
      and WARNING:format(info.short_src, info.linedefined, debug.getupvalue(closure, i), problem)
  end
  return table.concat(marks), warning
end
