--- The frames of a saved task. A frame's call goes by what is called and by the locals in scope, so
--- an edit elsewhere in the function does no harm.
local chunk = require "retake.task.chunk"
local code = require "retake.save.code"
local instruction = require "retake.task.instruction"
local rewrite = require "retake.task.rewrite"

local frames = {}

local math_type = math.type

---@return any
local function malformed()
  error("the save's script values are malformed", 0)
end

---@class retake.save.Site
---@field number integer
---@field name string
---@field heights table<integer, true> The numbers of registers that a frame may have there.
---@field loops integer[] The first register of each numeric loop that it lies in.
---@field tables integer[] The register of each table that is half built there.
---@field cells boolean[] For each cell, whether it would be written over one of those.

local sites_by_function = setmetatable({}, { __mode = "k" })

---@param prototype retake.task.Prototype
---@param strings any[]
---@param call integer
---@param register integer
---@return string
local function callee_name(prototype, strings, call, register)
  for pc = call - 1, 1, -1 do
    local name, a, b, c = instruction.decode(prototype.code[pc])
    if a == register and name ~= "JMP" and not name:find "^SET" then
      local upvalue = name == "GETUPVAL" and prototype.upvalues[b + 1]
      local is_field = name == "GETFIELD" or name == "GETTABUP" or name == "SELF"
      return upvalue and upvalue.name or is_field and strings[c + 1] or "?"
    end
  end
  return "?"
end

--- The virtual machine trusts the types of these registers, so a save must not choose them.
---@param site retake.save.Site
---@param prototype retake.task.Prototype
---@param call integer
---@param captured integer[]
local function find_trusted(site, prototype, call, captured)
  local is_made_later, is_trusted, shift = {}, {}, #captured + 1
  for pc = call + 1, #prototype.code do
    local name, a = instruction.decode(prototype.code[pc])
    if name == "FORLOOP" and instruction.target(prototype.code[pc], pc) <= call then
      table.insert(site.loops, a + shift)
      is_trusted[a], is_trusted[a + 1], is_trusted[a + 2] = true, true, true
    elseif name == "NEWTABLE" then
      is_made_later[a] = true
    elseif name == "SETLIST" and not is_made_later[a] then
      table.insert(site.tables, a + shift)
      is_trusted[a] = true
    end
  end
  for cell, register in ipairs(captured) do
    site.cells[cell] = is_trusted[register] or false
  end
end

---@param known retake.save.Function
---@return table<integer|string, retake.save.Site> sites By their numbers and by their names.
local function sites_of(known)
  if not sites_by_function[known] then
    local prototype, sites, counts = known.prototype, {}, {}
    local captured, strings = rewrite.find_captured(prototype), code.strings_of(prototype)
    for number, found in ipairs((rewrite.find_sites(prototype.code))) do
      local site, words = { number = number, heights = {}, loops = {}, tables = {}, cells = {} }, {}
      local is_loop = instruction.decode(prototype.code[found.pc]) == "TFORCALL"
      for _, callee in ipairs(found.callees) do
        words[#words + 1] = callee_name(prototype, strings, found.pc, callee) .. "@" .. callee
        site.heights[callee + #captured + (is_loop and 4 or 0)] = true
      end
      for _, variable in ipairs(chunk.locals_at(prototype, found.pc)) do
        words[#words + 1] = variable.name
      end
      local name = table.concat(words, " ") .. " / " .. table.concat(captured, " ")
      counts[name] = (counts[name] or 0) + 1
      site.name, site.kind = ("%s #%d"):format(name, counts[name]), name
      find_trusted(site, prototype, found.pc, captured)
      sites[number] = site
    end
    for _, site in ipairs(sites) do
      site.name = ("%s of %d"):format(site.name, counts[site.kind])
      sites[site.name] = site
    end
    sites_by_function[known] = sites
  end
  return sites_by_function[known]
end

--- After a condition, a stack has frames, innermost first. Each is its function, its call, the
--- counts of its `...` and of its registers, and then those values.
---@param values any[]
---@param count integer
---@param at integer The place of a frame.
---@return integer first_register, integer next_frame
local function measure(values, count, at)
  local varargs, registers = values[at + 2], values[at + 3]
  if math_type(varargs) ~= "integer" or math_type(registers) ~= "integer" or varargs < 0
    or registers < 0 or varargs > count or registers > count - at - 3 - varargs then
    malformed()
  end
  return at + 4 + varargs, at + 4 + varargs + registers
end

--- Replaces the number of each frame's call with its name.
---@param values any[]
---@param count integer
function frames.name_calls(values, count)
  local at = 2
  while at <= count do
    local called = values[at]
    if called ~= pcall and type(called) == "function" then
      local known = code.of(called)
      if known.module then
        error(("a task waits inside %s, where a later release could not go on; wait before or "
          .. "after that call"):format(known.module), 0)
      end
      values[at + 1] = sites_of(known)[values[at + 1]].name
    end
    local _, next_frame = measure(values, count, at)
    at = next_frame
  end
end

---@param values any[]
---@param site retake.save.Site
---@param before integer The place before the first register.
---@return boolean
local function holds_trusted(values, site, before)
  local loops, cells, tables = site.loops, site.cells, site.tables
  for i = 1, #loops do
    local at = before + loops[i]
    local kind = math_type(values[at])
    if not kind or math_type(values[at + 1]) ~= kind or math_type(values[at + 2]) ~= kind then
      return false
    end
  end
  for i = 1, #cells do
    local value = values[before + i]
    if value ~= nil
      and (cells[i] or not code.is_lua_function(value) or code.of(value) ~= code.CELL) then
      return false
    end
  end
  for i = 1, #tables do
    if type(values[before + tables[i]]) ~= "table" then
      return false
    end
  end
  return true
end

--- The other way round. It refuses frames that could not be entered.
---@param values any[]
---@param count integer
function frames.number_calls(values, count)
  local at = 2
  while at <= count do
    local called, name = values[at], values[at + 1]
    local first, next_frame = measure(values, count, at)
    if called ~= pcall then
      local known = code.is_lua_function(called) and code.of(called) or malformed()
      local site = type(name) == "string" and sites_of(known)[name]
        or error(("a task waits in the function at %s:%d, whose waits or locals have changed")
          :format(known.file, known.prototype.first_line), 0)
      if not site.heights[values[at + 3]] or not holds_trusted(values, site, first - 1) then
        malformed()
      end
      values[at + 1] = site.number
    end
    at = next_frame
  end
end

return frames
