--- The frames of a saved task. A frame's call goes by what is called and by the locals in scope, so
--- an edit elsewhere in the function does no harm.
local chunk = require "retake.task.chunk"
local code = require "retake.save.code"
local encoding = require "retake.save.encoding"
local instruction = require "retake.task.instruction"
local rewrite = require "retake.task.rewrite"

local frames = {}

---@class retake.save.Site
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
---@return retake.save.Site[]
local function sites_of(known)
  if not sites_by_function[known] then
    local prototype, sites, counts = known.prototype, {}, {}
    local captured, strings = rewrite.find_captured(prototype), code.strings_of(prototype)
    for number, found in ipairs((rewrite.find_sites(prototype.code))) do
      local site, words = { heights = {}, loops = {}, tables = {}, cells = {} }, {}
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
    end
    sites_by_function[known] = sites
  end
  return sites_by_function[known]
end

--- Walks the frames, innermost first, and gives the place of each one's function.
---@param values retake.save.Stack
---@return fun(): (integer?, integer?) next It also gives the place of the first register.
function frames.each(values)
  local at = 2
  return function()
    if at > values.n then
      return nil
    end
    local start, varargs, registers = at, values[at + 2], values[at + 3]
    if math.type(varargs) ~= "integer" or math.type(registers) ~= "integer" or varargs < 0
      or registers < 0 or varargs > values.n or registers > values.n - at - 3 - varargs then
      encoding.malformed()
    end
    at = at + 4 + varargs + registers
    return start, start + 4 + varargs
  end
end

--- Replaces the number of each frame's call with its name.
---@param values retake.save.Stack
function frames.name_calls(values)
  for at in frames.each(values) do
    if values[at] ~= pcall and type(values[at]) == "function" then
      values[at + 1] = sites_of((code.of(values[at])))[values[at + 1]].name
    end
  end
end

---@param value any
---@return boolean
local function is_lua(value)
  return type(value) == "function" and debug.getinfo(value, "S").what ~= "C"
end

---@param values retake.save.Stack
---@param site retake.save.Site
---@param before integer The place before the first register.
---@return boolean
local function holds_trusted(values, site, before)
  for _, loop in ipairs(site.loops) do
    local kind = math.type(values[before + loop])
    if not kind or math.type(values[before + loop + 1]) ~= kind
      or math.type(values[before + loop + 2]) ~= kind then
      return false
    end
  end
  for cell, is_over_trusted in ipairs(site.cells) do
    local value = values[before + cell]
    if value ~= nil and (is_over_trusted or not is_lua(value) or code.of(value) ~= code.CELL) then
      return false
    end
  end
  for _, register in ipairs(site.tables) do
    if type(values[before + register]) ~= "table" then
      return false
    end
  end
  return true
end

--- The other way round. It refuses frames that could not be entered.
---@param values retake.save.Stack
function frames.number_calls(values)
  for at, first in frames.each(values) do
    local called = values[at]
    if called ~= pcall then
      if not is_lua(called) then
        encoding.malformed()
      end
      local known, name = code.of(called), values[at + 1]
      local sites = sites_of(known)
      values[at + 1] = nil
      for number, site in ipairs(sites) do
        values[at + 1] = site.name == name and number or values[at + 1]
      end
      local site = sites[values[at + 1]] or error(("a task waits in the function at %s:%d, whose "
        .. "waits or locals have changed"):format(known.file, known.prototype.first_line), 0)
      if not site.heights[values[at + 3]] or not holds_trusted(values, site, first - 1) then
        encoding.malformed()
      end
    end
  end
end

return frames
