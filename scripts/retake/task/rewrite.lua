--- Rewrites a function's bytecode so that a frame of it can be read at any call, and built again.
---
--- The result, a twin, does what the original does, on the same lines. Its frame is laid out so:
---
---     0             The call site: which of the function's calls is in progress.
---     1 to n        A cell for each register that closures capture. It is nil until one does.
---     from n + 1    The original's registers.
---     the last two  Scratch.
---
--- A cell is a closure whose one real upvalue is the captured local. It stands for that local in
--- the task's state, and it tells which other closures share the local.
local chunk = require "retake.task.chunk"
local instruction = require "retake.task.instruction"

local decode, encode = instruction.decode, instruction.encode

local SITE = 0
local MOST_REGISTERS, MOST_UPVALUES, MOST_SITES = 255, 255, 0xffff

--- Calls that pass all their results on, as in `f(g(h()))`, must follow each other directly. They
--- share one site, and the height of the frame tells which of them is in progress.
---@class retake.task.Site
---@field number integer
---@field pc integer The first instruction of the chain.
---@field calls table A label for that instruction. The site itself labels the code that runs first.
---@field callees integer[] The register of each function that is called, innermost first.

---@class retake.task.Rewriter
---@field original retake.task.Prototype
---@field code integer[]
---@field lines integer[]
---@field line integer The line that the next instruction gets.
---@field labels table<any, integer> Places in the new code. An integer names an old instruction.
---@field jumps table<integer, any> The label that each jump goes to.
---@field captured integer[] The original register of each cell.
---@field shift integer How far the original's registers move up.
---@field scratch integer
---@field twins integer The upvalue that maps each function to its twin.
---@field entering integer The upvalue that holds the frame that is being built, or false.
---@field cell integer The child prototype of the first cell, counted from 0.
local Rewriter = {}
Rewriter.__index = Rewriter

-- Assembling

---@param word integer
function Rewriter:put(word)
  self.code[#self.code + 1], self.lines[#self.lines + 1] = word, self.line
end

---@param name string
---@param a integer
---@param b? integer
---@param c? integer
---@param k? boolean
function Rewriter:emit(name, a, b, c, k)
  self:put(encode(name, a, b, c, k))
end

---@param label any
function Rewriter:mark(label)
  self.labels[label] = #self.code + 1
end

---@param label any
---@param word? integer A loop's instruction, in place of a plain jump.
function Rewriter:jump(label, word)
  self:put(word or encode("JMP", 0))
  self.jumps[#self.code] = label
end

--- Jumps if the register's truth is the one given.
---@param register integer
---@param truth boolean
---@param label any
function Rewriter:jump_if(register, truth, label)
  self:emit("TEST", register, 0, 0, truth)
  self:jump(label)
end

---@param register integer
---@param value integer
function Rewriter:load(register, value)
  self:put(instruction.encode_wide("LOADI", register, value))
end

-- Reading the original

---@param code integer[]
---@return retake.task.Site[] sites, table<integer, retake.task.Site> by_pc
local function find_sites(code)
  local sites, by_pc = {}, {}
  for pc, word in ipairs(code) do
    local name, a, b = decode(word)
    if name == "CALL" or name == "TAILCALL" or name == "TFORCALL" then
      local first = name ~= "TFORCALL" and b == 0 and pc - 1 or pc
      local site = by_pc[first] or { number = #sites + 1, pc = first, calls = {}, callees = {} }
      table.insert(site.callees, a)
      sites[site.number], by_pc[first], by_pc[pc] = site, site, site
    end
  end
  return sites, by_pc
end

---@param prototype retake.task.Prototype
---@return integer[] registers
local function find_captured(prototype)
  local registers, seen = {}, {}
  for _, child in ipairs(prototype.children) do
    for _, upvalue in ipairs(child.upvalues) do
      if upvalue.in_stack and not seen[upvalue.index] then
        registers[#registers + 1], seen[upvalue.index] = upvalue.index, true
      end
    end
  end
  return registers
end

---@param prototype retake.task.Prototype
---@return table<retake.task.Local, true> closing The locals that are to be closed.
local function find_closing(prototype)
  local closing = {}
  for pc, word in ipairs(prototype.code) do
    local name, a = decode(word)
    if name == "TBC" or name == "TFORPREP" then
      closing[chunk.locals_at(prototype, pc)[name == "TBC" and a + 1 or a + 4]] = true
    end
  end
  return closing
end

-- The function's own code

function Rewriter:prologue()
  for register = self.original.parameters - 1, 0, -1 do
    self:emit("MOVE", register + self.shift, register)
  end
  self:emit("GETUPVAL", SITE, self.entering)
  self:jump_if(SITE, true, "enter")
  if #self.captured > 0 then
    self:emit("LOADNIL", 1, #self.captured - 1)
  end
end

--- A new closure is a twin already. Listing it as one lets a rebuilt task find it again.
---@param register integer
function Rewriter:list_closure(register)
  self:emit("GETUPVAL", self.scratch + 1, self.twins)
  self:emit("SETTABLE", self.scratch + 1, register, register)
end

--- The cell is made in scratch, because the collector takes all above a new closure for dead.
---@param cell integer
function Rewriter:make_cell(cell)
  self:put(instruction.encode_wide("CLOSURE", self.scratch, self.cell + cell - 1))
end

---@param child retake.task.Prototype
function Rewriter:open_cells(child)
  for cell, register in ipairs(self.captured) do
    for _, upvalue in ipairs(child.upvalues) do
      if upvalue.in_stack and upvalue.index == register then
        local done = {}
        self:jump_if(cell, true, done)
        self:make_cell(cell)
        self:emit("MOVE", cell, self.scratch)
        self:list_closure(cell)
        self:mark(done)
      end
    end
  end
end

---@param lowest integer
function Rewriter:close_cells(lowest)
  for cell, register in ipairs(self.captured) do
    if register >= lowest then
      self:emit("LOADNIL", cell)
    end
  end
end

---@param pc integer
function Rewriter:copy(pc)
  local original = self.original.code[pc]
  local name, a = decode(original)
  local word, target = instruction.shift(original, self.shift), instruction.target(original, pc)
  if name == "CONCAT" or name == "CLOSE" then
    -- Only these two call a metamethod from so low in the frame that it could pass for a call.
    self:emit("LOADFALSE", SITE)
  end

  if name == "TFORPREP" then
    -- This one would run the loop's call directly, and so skip its site.
    self:emit("TBC", a + 3 + self.shift)
    self:jump(target)
  elseif target then
    self:jump(target, word)
  else
    self:put(word)
  end

  if name == "VARARGPREP" then
    self:prologue()
  elseif name == "CLOSURE" then
    self:list_closure(a + self.shift)
    self:open_cells(self.original.children[instruction.wide_operand(original) + 1])
  elseif name == "CLOSE" then
    self:close_cells(a)
  end
end

--- Swaps each callee for its twin, and notes the site. It stands after the function's own code,
--- where it cannot confuse Lua's search for the name of a callee in an error message.
---@param site retake.task.Site
function Rewriter:before_calls(site)
  self:mark(site)
  self:emit("GETUPVAL", SITE, self.twins)
  for _, callee in ipairs(site.callees) do
    self:emit("GETTABLE", callee + self.shift, SITE, callee + self.shift)
  end
  self:load(SITE, site.number)
  self:jump(site.calls)
end

-- Entering in the middle. rebuild.lua makes the table that this code reads.

local NEXT_FRAME, CALL_SITE, HEIGHT, CALLEE, NOTHING, REGISTERS = 1, 2, 3, 4, 5, 6

--- Loads the registers. Each captured local takes its value from its old cell, and gets a new one.
function Rewriter:enter()
  local scratch = self.scratch
  self:mark "enter"
  self:emit("GETI", scratch, SITE, NEXT_FRAME)
  self:emit("SETUPVAL", scratch, self.entering)
  self:emit("GETI", scratch, SITE, REGISTERS)
  for register = 1, scratch - 1 do
    self:emit("GETI", register, scratch, register)
  end
  for cell, register in ipairs(self.captured) do
    local done = {}
    self:jump_if(cell, false, done)
    self:emit("MOVE", scratch, cell)
    self:emit("CALL", scratch, 1, 2)
    self:emit("MOVE", register + self.shift, scratch)
    self:make_cell(cell)
    self:emit("SETTABLE", SITE, cell, scratch)
    self:mark(done)
  end
end

--- Jumps unless the frame's table holds that number.
---@param field integer
---@param value integer
---@param label any
function Rewriter:jump_unless(field, value, label)
  self:emit("GETI", self.scratch, SITE, field)
  self:load(self.scratch + 1, value)
  self:emit("EQ", self.scratch, self.scratch + 1)
  self:jump(label)
end

--- Makes the call that was in progress again. Those before it in its chain call an empty function.
---@param site retake.task.Site
---@param closing table<retake.task.Local, true>
function Rewriter:enter_site(site, closing)
  local other_site, ready = {}, {}
  self:jump_unless(CALL_SITE, site.number, other_site)
  for place, variable in ipairs(chunk.locals_at(self.original, site.pc)) do
    if closing[variable] then
      self:emit("TBC", place - 1 + self.shift)
    end
  end

  local name, a, _, results = decode(self.original.code[site.pc])
  if name == "TFORCALL" then
    self:emit("GETI", a + 4 + self.shift, SITE, CALLEE)
    self:load(SITE, site.number)
    self:emit("CALL", a + 4 + self.shift, 1, results + 1)
    self:jump(site.pc + 1)
  else
    for _, callee in ipairs(site.callees) do
      local register, outer = callee + self.shift, {}
      self:jump_unless(HEIGHT, register, outer)
      self:emit("GETI", register, SITE, CALLEE)
      self:jump(ready)
      self:mark(outer)
      self:emit("GETI", register, SITE, NOTHING)
    end
    self:mark(ready)
    self:jump(site)
  end
  self:mark(other_site)
end

-- Putting it together

--- Adds a twin's own two upvalues. The name of the last says which of the others are locals of a
--- task, since those rewind even where other upvalues do not.
---@param upvalues retake.task.Upvalue[]
---@param outer_roles string Those of the enclosing twin: "+" for a task's local, and else "-".
---@return retake.task.Upvalue[] upvalues, string roles
local function twin_upvalues(upvalues, outer_roles)
  local roles = {}
  for i, upvalue in ipairs(upvalues) do
    roles[i] = upvalue.in_stack and "+" or outer_roles:sub(upvalue.index + 1, upvalue.index + 1)
  end
  local all = table.move(upvalues, 1, #upvalues, 1, {})
  for i, name in ipairs { "(task twins)", "(task)" .. table.concat(roles) } do
    all[#all + 1] = { name = name, in_stack = false, index = #outer_roles + i - 1, kind = 0 }
  end
  assert(#all <= MOST_UPVALUES, "a function has too many upvalues")
  return all, table.concat(roles)
end

--- A function of no parameters that returns what one instruction loads into register 0.
---@param word integer
---@param upvalues retake.task.Upvalue[]
---@param children retake.task.Prototype[]
---@return retake.task.Prototype
local function returning(word, upvalues, children)
  return {
    first_line = 0, last_line = 0, parameters = 0, is_vararg = false, registers = 2,
    code = { word, encode("RETURN1", 0) }, lines = { 0, 0 }, constants = chunk.NO_CONSTANTS,
    upvalues = upvalues, children = children, locals = {},
  }
end

---@return retake.task.Local[]
function Rewriter:locals()
  -- The first name gives the size of the frame, which the debug interface does not tell.
  local locals = {}
  for register = 0, self.shift - 1 do
    local name = register == SITE and ("(site) %d"):format(self.scratch) or "(cell)"
    locals[register + 1] = { name = name, from = 1, to = #self.code + 1 }
  end
  for _, variable in ipairs(self.original.locals) do
    local from, to = self.labels[variable.from], self.labels[variable.to]
    locals[#locals + 1] = { name = variable.name, from = from, to = to }
  end
  return locals
end

function Rewriter:assemble()
  local original = self.original
  local sites, site_at = find_sites(original.code)
  assert(#sites <= MOST_SITES, "a function has too many calls")
  if not original.is_vararg then
    self:prologue()
  end
  for pc, line in ipairs(original.lines) do
    self.line = line
    self:mark(pc)
    if site_at[pc] and site_at[pc].pc == pc then
      self:jump(site_at[pc])
      self:mark(site_at[pc].calls)
    end
    self:copy(pc)
  end
  self:mark(#original.code + 1)

  for _, site in ipairs(sites) do
    self.line = original.lines[site.pc]
    self:before_calls(site)
  end
  self:enter()
  local closing = find_closing(original)
  for _, site in ipairs(sites) do
    self.line = original.lines[site.pc]
    self:enter_site(site, closing)
  end
  self:emit("RETURN0", 0)

  for pc, label in pairs(self.jumps) do
    self.code[pc] = instruction.retarget(self.code[pc], pc, self.labels[label])
  end
end

---@param original retake.task.Prototype
---@param outer_roles string
---@return retake.task.Prototype twin
local function rewrite(original, outer_roles)
  assert(#original.lines > 0, "a function is stripped")
  local captured = find_captured(original)
  local shift = 1 + #captured
  local self = setmetatable({
    original = original, code = {}, lines = {}, line = original.lines[1], labels = {}, jumps = {},
    captured = captured, shift = shift, scratch = original.registers + shift,
    twins = #original.upvalues, entering = #original.upvalues + 1, cell = #original.children,
  }, Rewriter)
  assert(self.scratch + 2 <= MOST_REGISTERS, "a function has too many registers")
  self:assemble()

  local upvalues, roles = twin_upvalues(original.upvalues, outer_roles)
  local children = {}
  for i, child in ipairs(original.children) do
    for _, upvalue in ipairs(child.upvalues) do
      upvalue.index = upvalue.index + (upvalue.in_stack and shift or 0)
    end
    children[i] = rewrite(child, roles)
  end
  for _, register in ipairs(captured) do
    local variable = { name = "local", in_stack = true, index = register + shift, kind = 0 }
    children[#children + 1] =
      returning(encode("GETUPVAL", 0, 0), twin_upvalues({ variable }, roles), {})
  end
  return {
    source = original.source, first_line = original.first_line, last_line = original.last_line,
    parameters = original.parameters, is_vararg = original.is_vararg, registers = self.scratch + 2,
    code = self.code, lines = self.lines, constants = original.constants,
    upvalues = upvalues, children = children, locals = self:locals(),
  }
end

--- Gives the dump of a function that makes closures of the prototype. Each call of it returns a new
--- one, whose upvalues the caller must join.
---@param prototype retake.task.Prototype
---@return string dump
local function maker_of(prototype)
  for i, upvalue in ipairs(prototype.upvalues) do
    upvalue.in_stack, upvalue.index = false, i - 1
  end
  local closure = instruction.encode_wide("CLOSURE", 0, 0)
  return chunk.write(returning(closure, prototype.upvalues, { prototype }))
end

--- It raises if the function cannot have a twin.
---@param dump string
---@param roles? string These are for a closure as a task would have made it.
---@return retake.task.Prototype
local function twin_of(dump, roles)
  local original = chunk.read(dump)
  for i, upvalue in ipairs(original.upvalues) do
    upvalue.in_stack, upvalue.index = false, i - 1
  end
  return rewrite(original, roles or ("-"):rep(#original.upvalues))
end

---@return retake.task.Prototype
local function new_cell()
  local variable = { name = "local", in_stack = true, index = 0, kind = 0 }
  return returning(encode("GETUPVAL", 0, 0), twin_upvalues({ variable }, ""), {})
end

return {
  maker_of = maker_of, twin_of = twin_of, new_cell = new_cell, find_sites = find_sites,
  find_captured = find_captured,
}
