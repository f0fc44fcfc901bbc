--- Knows the functions of the running script, describes each without its code, and finds the one
--- that a description means, even after an edit.
local chunk = require "retake.task.chunk"
local instruction = require "retake.task.instruction"
local library = require "retake.save.library"
local registry = require "retake.task.twins"
local rewrite = require "retake.task.rewrite"

local code = {}

--- One `function ... end` of the source.
---@class retake.save.Function
---@field prototype retake.task.Prototype
---@field source string
---@field file string Its name without the folder, which differs between machines.
---@field text string Its own instructions and constants.
---@field digest integer
---@field children retake.save.Function[]
---@field parent? retake.save.Function It is not known for a function whose maker has gone.
---@field words? string[]
---@field features? table<integer, true>
---@field makers table<string, function>
---@field twin_text? string

--- This share of features must be the same in an edited function.
local LEAST_LIKENESS = 0.4

---@type table<string, retake.save.Function>, table<string, retake.save.Function>
local by_key, by_dump = {}, {}
---@type table<string, retake.save.Function[]>
local by_lines = {}

--- This is FNV-1a, of 32 bits.
---@param text string
---@return integer
local function hash(text)
  local value = 0x811c9dc5
  for i = 1, #text do
    value = (value ~ text:byte(i)) * 0x01000193 & 0xffffffff
  end
  return value
end

---@param prototype retake.task.Prototype
---@return string
local function text_of(prototype)
  local words = {}
  for pc, word in ipairs(prototype.code) do
    words[pc] = ("<I4"):pack(word)
  end
  return table.concat(words) .. prototype.constants
end

---@param list { name: string? }[]
---@return string
local function names_of(list)
  local names = {}
  for i, each in ipairs(list) do
    names[i] = each.name or "?"
  end
  return table.concat(names, " ")
end

---@param prototype retake.task.Prototype
---@param source string
---@return retake.save.Function
local function learn(prototype, source)
  prototype.source = source
  local lines = ("%d %d %s"):format(prototype.first_line, prototype.last_line, source)
  local text, children = text_of(prototype), {}
  local whole = { text, names_of(prototype.upvalues), names_of(prototype.locals) }
  for i, child in ipairs(prototype.children) do
    children[i] = learn(child, source)
    whole[#whole + 1] = children[i].digest
  end
  local content = table.concat(whole, "\0")
  local self = by_key[lines .. content]
  if not self then
    self = {
      prototype = prototype, source = source, text = text, digest = hash(content), makers = {},
      children = children, file = library.module_of(source) or source:match "^@.-([^/\\]*)$"
        or source:match "^=(.*)" or "a string",
    }
    by_key[lines .. content], by_lines[lines] = self, by_lines[lines] or {}
    table.insert(by_lines[lines], self)
  end
  for _, child in ipairs(children) do
    child.parent = self
  end
  return self
end

---@param dump string
---@return retake.save.Function
local function learn_dump(dump)
  if not by_dump[dump] then
    local prototype = chunk.read(dump)
    by_dump[dump] = learn(prototype, prototype.source or "=?")
  end
  return by_dump[dump]
end

local compiled = {}

--- The whole file tells which variables are the file's own, and has the functions that no living
--- closure could make. It is compiled, and not run.
---@param known retake.save.Function
---@return retake.save.Function root
function code.root_of(known)
  local source = known.source
  if not compiled[known] and not known.parent then
    compiled[known] = true
    local path = source:match "^@(.*)"
    local main = path and loadfile(path, "t") or load(source, source, "t")
    if main then
      learn_dump(string.dump(main))
    end
  end
  return known.parent and code.root_of(known.parent) or known
end

---@param self retake.save.Function
---@return string
local function dump_of(self)
  return chunk.write(self.prototype)
end

---@param dump string
---@return retake.save.Function
local function original_of_twin(dump)
  for original in next, registry.makers do
    learn_dump(original)
  end
  local twin = chunk.read(dump)
  local text = text_of(twin)
  for _, each in ipairs(by_lines[("%d %d %s"):format(twin.first_line, twin.last_line,
    twin.source)] or {}) do
    local original = rewrite.twin_of(dump_of(each))
    each.twin_text = each.twin_text or text_of(original)
    if each.twin_text == text and #original.upvalues == #twin.upvalues
      and names_of(twin.upvalues):find(names_of(each.prototype.upvalues), 1, true) == 1
      and names_of(original.locals) == names_of(twin.locals) then
      return each
    end
  end
  error(("%s:%d: a task's function cannot be named"):format(twin.source, twin.first_line), 0)
end

--- A task's cell has no function of the source, so it gets this one.
code.CELL = learn(rewrite.new_cell(), "=cell")

--- What the closures of one function share.
---@class retake.save.Origin
---@field dump string
---@field module? string It is a function of the Lua half.
---@field roles string|false
---@field is_cell boolean
---@field known? retake.save.Function

---@type table<string, retake.save.Origin>
local origins_by_dump = {}

--- A load asks about each closure several times, and a dump is slow.
---@type table<function, retake.save.Origin>
local origins = {}

--- Ends a save or a load, so that no closure is kept alive.
function code.forget_closures()
  origins = {}
end

---@param closure function
---@return retake.save.Origin
local function find_origin(closure)
  local dump = string.dump(closure)
  local origin = origins_by_dump[dump]
  if not origin then
    local info = debug.getinfo(closure, "Su")
    local roles = (debug.getupvalue(closure, info.nups) or ""):match "^%(task%)(.*)" or false
    origin = { dump = dump, module = library.module_of(info.source), roles = roles,
      is_cell = roles and info.linedefined == 0 }
    origins_by_dump[dump] = origin
  end
  origins[closure] = origin
  return origin
end

--- For a closure of the Lua half, its module's name.
---@param closure function
---@return string?
function code.module_of(closure)
  return (origins[closure] or find_origin(closure)).module
end

---@param closure function
---@return retake.save.Function
---@return string|false roles If a task made it, these say which upvalues are the task's locals.
function code.of(closure)
  local origin = origins[closure] or find_origin(closure)
  local known = origin.known or origin.is_cell and code.CELL
    or (origin.roles and original_of_twin or learn_dump)(origin.dump)
  origin.known = known
  return known, origin.roles
end

---@param self retake.save.Function
---@return integer
function code.upvalue_count(self)
  return self == code.CELL and 1 or #self.prototype.upvalues
end

--- A new closure, whose upvalues the caller must join.
---@param self retake.save.Function
---@param roles string|false
---@return function
function code.instantiate(self, roles)
  local key = tostring(roles)
  if not self.makers[key] then
    local dump = dump_of(self)
    local prototype = roles and self ~= code.CELL and rewrite.twin_of(dump, roles)
      or chunk.read(dump)
    self.makers[key] = assert(load(rewrite.maker_of(prototype), "=saved", "b"))
  end
  local closure = self.makers[key]()
  if roles then
    registry.join_own_upvalues(closure, code.upvalue_count(self))
    registry.twins[closure] = closure
  end
  return closure
end

--- Names the variable behind an upvalue by the outermost function that is known to capture it.
---@param self retake.save.Function
---@param number integer
---@return string variable
---@return boolean is_of_file It is a local of the file, outside any loop.
---@return boolean is_inherited The function around this one captures it too.
function code.variable(self, number)
  code.root_of(self)
  local upvalue, is_inherited = self.prototype.upvalues[number], false
  while self.parent and not upvalue.in_stack do
    self, is_inherited = assert(self.parent), true
    upvalue = self.prototype.upvalues[upvalue.index + 1]
  end
  local parent = self.parent
  if not parent then
    return ("%p %s"):format(self, upvalue.name), false, is_inherited
  end
  local is_of_file = parent.prototype.first_line == 0
  for pc, word in ipairs(is_of_file and parent.prototype.code or {}) do
    local target, lines = instruction.target(word, pc), parent.prototype.lines
    if target and target <= pc and lines[target] <= self.prototype.first_line
      and self.prototype.last_line <= math.max(lines[pc - 1], lines[pc]) then
      is_of_file = false
    end
  end
  return ("%p %d %s"):format(parent, upvalue.index, upvalue.name), is_of_file, is_inherited
end

---@param prototype retake.task.Prototype
---@return any[] constants Numbers are left out, since those are what an edit changes most.
function code.strings_of(prototype)
  local bytes, at, strings = prototype.constants, 1, {}
  local function size()
    local value = 0
    repeat
      value, at = value << 7 | bytes:byte(at) & 0x7f, at + 1
    until bytes:byte(at - 1) >= 0x80
    return value
  end
  for i = 1, size() do
    local tag = bytes:byte(at)
    at, strings[i] = at + 1, false
    if tag & 0xf == 4 then
      local length = size() - 1
      strings[i], at = bytes:sub(at, at + length - 1), at + length
    elseif tag & 0xf == 3 then
      at = at + string.packsize(tag == 3 and "j" or "n")
    end
  end
  return strings
end

--- The names and words that it uses, in a fixed order.
---@param self retake.save.Function
---@return string[]
local function words_of(self)
  if not self.words then
    local prototype = self.prototype
    self.words = { "parameters " .. prototype.parameters }
    for _, each in ipairs(prototype.upvalues) do
      table.insert(self.words, "up " .. (each.name or "?"))
    end
    for _, each in ipairs(prototype.locals) do
      table.insert(self.words, "local " .. (each.name or "?"))
    end
    for _, text in ipairs(code.strings_of(prototype)) do
      self.words[#self.words + 1] = text and "word " .. text or nil
    end
  end
  return self.words
end

--- How many functions before it in its file use the same words. Only that tells them apart once
--- their numbers and their lines have changed.
---@param self retake.save.Function
---@return integer
local function count_alike(self)
  local family, words, count = {}, table.concat(words_of(self), "\0"), 0
  code.add_family(self, family)
  for _, each in ipairs(family) do
    if each == self then
      break
    elseif #each.prototype.upvalues == #self.prototype.upvalues
      and table.concat(words_of(each), "\0") == words then
      count = count + 1
    end
  end
  return count
end

--- The hashes of its words, of its shape, and of its place among those with the same words.
---@param self retake.save.Function
---@return table<integer, true>
local function features_of(self)
  if not self.features then
    local shape, alike = {}, count_alike(self)
    for pc, word in ipairs(self.prototype.code) do
      shape[pc] = instruction.decode(word):gsub("^LOAD[IFK]$", "LOAD")
    end
    self.features = { [hash(table.concat(shape))] = true }
    for _, word in ipairs(words_of(self)) do
      self.features[hash(word)] = true
    end
    if alike > 0 then
      self.features[hash("alike " .. alike)] = true
    end
  end
  return self.features
end

---@param self retake.save.Function
---@return table description Its file, its line, its digest and its features.
function code.describe(self)
  local features = {}
  for feature in next, features_of(self) do
    features[#features + 1] = feature
  end
  table.sort(features)
  for i, feature in ipairs(features) do
    features[i] = ("<I4"):pack(feature)
  end
  return { self.file, self.prototype.first_line, self.digest, table.concat(features) }
end

--- Adds the function's whole file, or as much of it as is known, to a list that is also a set.
---@param self retake.save.Function
---@param list table
function code.add_family(self, list)
  local function add(each)
    if not list[each] then
      list[each], list[#list + 1] = true, each
      for _, child in ipairs(each.children) do
        add(child)
      end
    end
  end
  add(code.root_of(self))
end

---@param features string
---@param candidate retake.save.Function
---@return number
local function likeness(features, candidate)
  local own, shared, count = features_of(candidate), 0, 0
  for at = 1, #features - 3, 4 do
    shared = shared + (own[("<I4"):unpack(features, at)] and 1 or 0)
  end
  for _ in next, own do
    count = count + 1
  end
  return shared / (count + #features // 4 - shared)
end

--- An edited function is the likest of those that the saved script did not have. Of equals, the
--- one in the same file and nearest to the old line is taken.
---@param description table
---@param candidates retake.save.Function[]
---@param unchanged? table<integer, true> The saved script's digests. Without, none is edited.
---@param hint? retake.save.Function It stands where the described one stood.
---@return retake.save.Function?
function code.find(description, candidates, unchanged, hint)
  local file, line, digest, features = table.unpack(description, 1, 4)
  local best, best_score = nil, 0
  for _, each in ipairs(candidates) do
    local score = each.digest == digest and 3
      or unchanged and not unchanged[each.digest] and likeness(features, each) or 0
    score = score + (score > 0 and each == hint and LEAST_LIKENESS / 2 or 0)
    if score >= LEAST_LIKENESS and (line == 0) == (each.prototype.first_line == 0) then
      score = score + (each.file == file and 0.1 or 0)
        + 0.001 / (1 + math.abs(each.prototype.first_line - line))
      if score > best_score then
        best, best_score = each, score
      end
    end
  end
  return best
end

return code
