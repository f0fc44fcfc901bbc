--- Knows the functions of the running script, and makes new closures of them.
local chunk = require "retake.task.chunk"
local library = require "retake.save.library"
local registry = require "retake.task.twins"
local rewrite = require "retake.task.rewrite"

local code = {}

--- One `function ... end` of the source.
---@class retake.save.Function
---@field prototype retake.task.Prototype
---@field source string
---@field file string Its name without the folder, which differs between machines.
---@field module? string It is a function of the Lua half, from this module.
---@field text string Its own instructions and constants.
---@field digest integer
---@field children retake.save.Function[]
---@field parent? retake.save.Function It is not known for a function whose maker has gone.
---@field words? string[]
---@field features? table<integer, true>
---@field makers table<string, function>
---@field twin_text? string

---@type table<string, retake.save.Function>, table<string, retake.save.Function>
local by_key, by_dump = {}, {}
---@type table<string, retake.save.Function[]>
local by_lines = {}

--- This is FNV-1a, of 32 bits.
---@param text string
---@return integer
function code.hash(text)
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
    local module = library.module_of(source)
    self = {
      prototype = prototype, source = source, text = text, digest = code.hash(content),
      makers = {}, children = children, module = module,
      file = module or source:match "^@.-([^/\\]*)$" or source:match "^=(.*)" or "a string",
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

--- Compiles a file or a string again, and does not run it.
---@param source string
---@return retake.save.Function? main
function code.compile(source)
  local path = source:match "^@(.*)"
  local main = path and loadfile(path, "t") or load(source, source, "t")
  return main and learn_dump(string.dump(main))
end

local compiled = {}

--- The whole file tells which variables are the file's own, and has the functions that no living
--- closure could make.
---@param known retake.save.Function
---@return retake.save.Function root
function code.root_of(known)
  if not compiled[known] and not known.parent then
    compiled[known] = true
    code.compile(known.source)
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

--- What the closures of one prototype share.
---@class retake.save.Origin
---@field dump string
---@field module? string It is a function of the Lua half.
---@field roles string|false
---@field is_cell boolean
---@field known? retake.save.Function

---@type table<string, retake.save.Origin>
local origins_by_dump = {}

--- A dump is slow, so each prototype is dumped once. Its address is good for one save or load.
---@type table<lightuserdata, retake.save.Origin>
local origins = {}
---@type fun(value: any): lightuserdata?
local prototype_of

--- Begins a save or a load.
---@param access retake.save.Access
function code.begin(access)
  origins, prototype_of = {}, access.prototype_of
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
  origins[assert(prototype_of(closure))] = origin
  return origin
end

---@param value any
---@return boolean
function code.is_lua_function(value)
  return prototype_of(value) ~= nil
end

--- For a closure of the Lua half, its module's name.
---@param closure function
---@return string?
function code.module_of(closure)
  return (origins[prototype_of(closure)] or find_origin(closure)).module
end

---@param closure function
---@return retake.save.Function
---@return string|false roles If a task made it, these say which upvalues are the task's locals.
function code.of(closure)
  local origin = origins[prototype_of(closure)] or find_origin(closure)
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

return code
