--- Reads and writes the binary chunks of Lua 5.4, which `string.dump` gives and `load` takes.
local chunk = {}

---@class retake.task.Upvalue
---@field name string
---@field in_stack boolean Whether it is a register of the enclosing function, or an upvalue of it.
---@field index integer
---@field kind integer

---@class retake.task.Local
---@field name string
---@field from integer The first instruction at which it is in scope.
---@field to integer The first instruction at which it no longer is.

--- A compiled function. Here instructions count from 1, while registers count from 0, as in Lua.
---@class retake.task.Prototype
---@field source? string
---@field first_line integer
---@field last_line integer
---@field parameters integer
---@field is_vararg boolean
---@field registers integer
---@field code integer[]
---@field lines integer[] The line of each instruction. A stripped function has none.
---@field constants string They never change, so they stay as they were dumped.
---@field upvalues retake.task.Upvalue[]
---@field children retake.task.Prototype[]
---@field locals retake.task.Local[]

local HEADER = "\27Lua\x54\0\x19\x93\r\n\x1a\n" .. string.pack("BBBjn", 4, string.packsize "j",
  string.packsize "n", 0x5678, 370.5)
assert(string.dump(function() end):sub(1, #HEADER) == HEADER,
  "retake: tasks need the bytecode of Lua 5.4, and this Lua has another")

local INTEGER, FLOAT, SHORT_STRING, LONG_STRING = 3, 19, 4, 20

--- A line is stored as a step from the line before, or in full where this mark stands.
local ABSOLUTE_LINE = -128
--- Lua's search for a line counts on finding a full one at least this often.
local MOST_STEPS = 120

chunk.NO_CONSTANTS = "\x80"

---@param dump string
---@return retake.task.Prototype
function chunk.read(dump)
  local at = #HEADER + 2

  ---@param format string
  ---@return any
  local function take(format)
    local value
    value, at = string.unpack(format, dump, at)
    return value
  end

  ---@return integer
  local function size()
    local value = 0
    repeat
      local byte = take "B"
      value = value << 7 | byte & 0x7f
    until byte >= 0x80
    return value
  end

  ---@return string?
  local function text()
    local length = size() - 1
    return length >= 0 and take("c" .. length) or nil
  end

  ---@param read_item fun(): any
  ---@return any[]
  local function list(read_item)
    local items = {}
    for i = 1, size() do
      items[i] = read_item()
    end
    return items
  end

  ---@return string
  local function constants()
    local start = at
    for _ = 1, size() do
      local tag = take "B"
      if tag == INTEGER or tag == FLOAT then
        take(tag == INTEGER and "j" or "n")
      elseif tag == SHORT_STRING or tag == LONG_STRING then
        text()
      end
    end
    return dump:sub(start, at - 1)
  end

  ---@param line integer
  ---@return integer[]
  local function lines_from(line)
    local lines, absolute = list(function() return take "b" end), {}
    for _ = 1, size() do
      local pc = size() + 1
      absolute[pc] = size()
    end
    for pc, step in ipairs(lines) do
      line = absolute[pc] or line + step
      lines[pc] = line
    end
    return lines
  end

  ---@return retake.task.Prototype
  local function prototype()
    local self = {}
    self.source = text()
    self.first_line, self.last_line = size(), size()
    self.parameters, self.is_vararg, self.registers = take "B", take "B" ~= 0, take "B"
    self.code = list(function() return take "I4" end)
    self.constants = constants()
    self.upvalues = list(function()
      return { in_stack = take "B" ~= 0, index = take "B", kind = take "B" }
    end)
    self.children = list(prototype)
    self.lines = lines_from(self.first_line)
    self.locals = list(function() return { name = text(), from = size() + 1, to = size() + 1 } end)
    for i = 1, size() do
      self.upvalues[i].name = text()
    end
    return self
  end

  return prototype()
end

---@param main retake.task.Prototype
---@return string dump
function chunk.write(main)
  local parts = { HEADER, string.char(#main.upvalues) }

  ---@param format string
  ---@param ... any
  local function put(format, ...)
    parts[#parts + 1] = string.pack(format, ...)
  end

  ---@param value integer
  local function size(value)
    local bytes = string.char(value & 0x7f | 0x80)
    while value > 0x7f do
      value = value >> 7
      bytes = string.char(value & 0x7f) .. bytes
    end
    parts[#parts + 1] = bytes
  end

  ---@param value string?
  local function text(value)
    size(value and #value + 1 or 0)
    parts[#parts + 1] = value
  end

  ---@param items any[]
  ---@param write_item fun(item: any, index: integer)
  local function list(items, write_item)
    size(#items)
    for i, item in ipairs(items) do
      write_item(item, i)
    end
  end

  ---@param self retake.task.Prototype
  local function lines(self)
    local absolute = {}
    list(self.lines, function(line, pc)
      local step = line - (self.lines[pc - 1] or self.first_line)
      if math.abs(step) >= -ABSOLUTE_LINE or pc % MOST_STEPS == 0 then
        absolute[#absolute + 1], step = pc, ABSOLUTE_LINE
      end
      put("b", step)
    end)
    list(absolute, function(pc)
      size(pc - 1)
      size(self.lines[pc])
    end)
  end

  ---@param self retake.task.Prototype
  local function prototype(self)
    text(self.source)
    size(self.first_line)
    size(self.last_line)
    put("BBB", self.parameters, self.is_vararg and 1 or 0, self.registers)
    list(self.code, function(instruction) put("I4", instruction) end)
    parts[#parts + 1] = self.constants
    list(self.upvalues, function(upvalue)
      put("BBB", upvalue.in_stack and 1 or 0, upvalue.index, upvalue.kind)
    end)
    list(self.children, prototype)
    lines(self)
    list(self.locals, function(variable)
      text(variable.name)
      size(variable.from - 1)
      size(variable.to - 1)
    end)
    list(self.upvalues, function(upvalue) text(upvalue.name) end)
  end

  prototype(main)
  return table.concat(parts)
end

--- The locals in scope at an instruction. The first is in register 0.
---@param prototype retake.task.Prototype
---@param pc integer
---@return retake.task.Local[]
function chunk.locals_at(prototype, pc)
  local locals = {}
  for _, variable in ipairs(prototype.locals) do
    if variable.from <= pc and pc < variable.to then
      locals[#locals + 1] = variable
    end
  end
  return locals
end

return chunk
