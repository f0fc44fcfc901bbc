--- The instructions of Lua 5.4's virtual machine: taking one apart, and putting one together.
local instruction = {}

--- Every opcode in order, with the operands that name registers. "k" stands for an operand C that
--- names a register unless the instruction's flag k says that it is a constant.
local OPCODES = [[
  MOVE:AB LOADI:A LOADF:A LOADK:A LOADKX:A LOADFALSE:A LFALSESKIP:A LOADTRUE:A LOADNIL:A
  GETUPVAL:A SETUPVAL:A GETTABUP:A GETTABLE:ABC GETI:AB GETFIELD:AB
  SETTABUP:k SETTABLE:ABk SETI:Ak SETFIELD:Ak NEWTABLE:A SELF:ABk
  ADDI:AB ADDK:AB SUBK:AB MULK:AB MODK:AB POWK:AB DIVK:AB IDIVK:AB BANDK:AB BORK:AB BXORK:AB
  SHRI:AB SHLI:AB ADD:ABC SUB:ABC MUL:ABC MOD:ABC POW:ABC DIV:ABC IDIV:ABC
  BAND:ABC BOR:ABC BXOR:ABC SHL:ABC SHR:ABC MMBIN:AB MMBINI:A MMBINK:A
  UNM:AB BNOT:AB NOT:AB LEN:AB CONCAT:A CLOSE:A TBC:A JMP:
  EQ:AB LT:AB LE:AB EQK:A EQI:A LTI:A LEI:A GTI:A GEI:A TEST:A TESTSET:AB
  CALL:A TAILCALL:A RETURN:A RETURN0:A RETURN1:A FORLOOP:A FORPREP:A TFORPREP:A TFORCALL:A
  TFORLOOP:A SETLIST:A CLOSURE:A VARARG:A VARARGPREP: EXTRAARG:
]]

--- The lowest bit of each operand.
local A, K, B, C, BX, SJ = 7, 15, 16, 24, 15, 7
--- Signed operands are stored with these added.
local SBX_BIAS, SJ_BIAS = 0xffff, 0xffffff

local names, numbers, register_operands = {}, {}, {}
local count = 0
for name, operands in OPCODES:gmatch "(%w+):(%a*)" do
  names[count], numbers[name], register_operands[count] = name, count, operands
  count = count + 1
end

---@param word integer
---@return string name, integer a, integer b, integer c
function instruction.decode(word)
  return names[word & 0x7f], word >> A & 0xff, word >> B & 0xff, word >> C
end

---@param word integer
---@return integer bx
function instruction.wide_operand(word)
  return word >> BX
end

---@param name string
---@param a integer
---@param b? integer
---@param c? integer
---@param k? boolean
---@return integer word
function instruction.encode(name, a, b, c, k)
  return numbers[name] | a << A | (k and 1 or 0) << K | (b or 0) << B | (c or 0) << C
end

--- For an opcode whose B and C are one wide operand.
---@param name string
---@param a integer
---@param bx integer
---@return integer word
function instruction.encode_wide(name, a, bx)
  assert(bx < 1 << 17, "an operand is too large")
  return numbers[name] | a << A | (name == "LOADI" and bx + SBX_BIAS or bx) << BX
end

--- Gives the instruction with each register that it names moved up.
---@param word integer
---@param by integer
---@return integer word
function instruction.shift(word, by)
  local operands = register_operands[word & 0x7f]
  local has_c = operands:find "C" or operands:find "k" and word >> K & 1 == 0
  return word + (operands:find "A" and by << A or 0) + (operands:find "B" and by << B or 0)
    + (has_c and by << C or 0)
end

--- Where the instruction at `pc` may jump to, or nil if it does not jump.
---@param word integer
---@param pc integer
---@return integer?
function instruction.target(word, pc)
  local name = instruction.decode(word)
  if name == "JMP" then
    return pc + 1 + (word >> SJ) - SJ_BIAS
  elseif name == "FORLOOP" or name == "TFORLOOP" then
    return pc + 1 - (word >> BX)
  elseif name == "FORPREP" then
    return pc + 2 + (word >> BX)
  elseif name == "TFORPREP" then
    return pc + 1 + (word >> BX)
  end
end

--- Gives the jump at `pc` with another target.
---@param word integer
---@param pc integer
---@param target integer
---@return integer word
function instruction.retarget(word, pc, target)
  local name, a = instruction.decode(word)
  if name == "JMP" then
    return numbers.JMP | (target - pc - 1 + SJ_BIAS) << SJ
  end
  return instruction.encode_wide(name, a, name == "FORPREP" and target - pc - 2 or pc + 1 - target)
end

return instruction
