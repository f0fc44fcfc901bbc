--- Modules that a game first required during play, which a new process has not loaded.
---
--- A load compiles such a module's file and does not run it, since the module's values are in the
--- save. A save is untrusted, so it can only ask for a module that the script's own code requires.
local code = require "retake.save.code"
local instruction = require "retake.task.instruction"

--- The modules that some functions require, and those that these require in turn.
---@class retake.save.Modules
---@field names table<string, true>
---@field prefixes table<string, true> The script works out the rest of such a name.
---@field unread string[] The names whose files have not been searched yet.
---@field is_searched table<retake.save.Function, true>
local Modules = {}
Modules.__index = Modules

local IS_CALL = { CALL = true, TAILCALL = true }

---@param prototype retake.task.Prototype
---@param strings any[]
---@param word integer
---@return boolean
local function gets_require(prototype, strings, word)
  local operation, _, b, c = instruction.decode(word)
  return operation == "GETTABUP" and strings[c + 1] == "require"
    or operation == "GETUPVAL" and prototype.upvalues[b + 1].name == "require"
end

--- Finds `require "a.b"`, `require("a." .. b)` and `require(("a.%s"):format(b))`.
---@param prototype retake.task.Prototype
function Modules:search_function(prototype)
  local words, strings = prototype.code, code.strings_of(prototype)
  for pc = 1, #words - 2 do
    local text = gets_require(prototype, strings, words[pc])
      and instruction.decode(words[pc + 1]) == "LOADK"
      and strings[instruction.wide_operand(words[pc + 1]) + 1]
    if text and not IS_CALL[instruction.decode(words[pc + 2])] then
      self.prefixes[text:match "^[^%%]+" or text] = true
    elseif text and not self.names[text] then
      self.names[text] = true
      table.insert(self.unread, text)
    end
  end
end

--- Searches the function's whole file.
---@param known retake.save.Function
function Modules:search(known)
  if self.is_searched[known] then
    return
  end
  local family = {}
  code.add_family(known, family)
  for _, each in ipairs(family) do
    self.is_searched[each] = true
    self:search_function(each.prototype)
  end
end

--- The source of the Lua file that `require` would run, unless it is one of Retake's.
---@param name any
---@return string?
function Modules.source_of(name)
  -- A semicolon would add a path of the save's own choice to the search.
  local is_of_game = type(name) == "string" and not (name .. "."):find "^retake[./\\]"
    and not name:find "[;\0]"
  local path = is_of_game and package.searchpath(name, package.path)
  return path and "@" .. path or nil
end

---@param name string
---@return retake.save.Function? main
local function compile(name)
  local source = Modules.source_of(name)
  return source and code.compile(source)
end

---@param name string
---@return boolean
function Modules:is_required(name)
  while not self.names[name] do
    for prefix in next, self.prefixes do
      if prefix ~= "" and name:sub(1, #prefix) == prefix then
        return true
      end
    end
    if #self.unread == 0 then
      return false
    end
    local main = compile(table.remove(self.unread))
    if main then
      self:search(main)
    end
  end
  return true
end

---@param prototype retake.task.Prototype
---@return string? name
local function global_set_by(prototype)
  for _, word in ipairs(prototype.code) do
    local operation, _, key = instruction.decode(word)
    if operation == "SETTABUP" then
      return code.strings_of(prototype)[key + 1]
    end
  end
end

--- Only running the file would make that table. A file's one upvalue is `_ENV`.
---@param prototype retake.task.Prototype
---@return boolean
local function has_own_environment(prototype)
  for _, variable in ipairs(prototype.locals) do
    if variable.name == "_ENV" then
      return true
    end
  end
  for _, word in ipairs(prototype.code) do
    if instruction.decode(word) == "SETUPVAL" then
      return true
    end
  end
  return false
end

--- Gives the module's main function, or the reason why a load cannot bring the module back.
---@param name string
---@return retake.save.Function? main, string? obstacle
function Modules:open(name)
  if not self:is_required(name) then
    return nil, "no `require` in the script spells out its name or the start of it"
  end
  local main = compile(name)
  if not main then
    return nil, "its file is missing or does not compile"
  end
  local global = global_set_by(main.prototype)
  if has_own_environment(main.prototype) then
    return nil, "it has an `_ENV` of its own"
  elseif global then
    return nil, ("it sets the global '%s'"):format(global)
  end
  self:search(main)
  return main
end

---@param functions retake.save.Function[] The files of these have run at set-up.
---@return retake.save.Modules
function Modules.new(functions)
  local self = setmetatable({ names = {}, prefixes = {}, unread = {}, is_searched = {} }, Modules)
  for _, known in ipairs(functions) do
    self:search(known)
  end
  return self
end

return Modules
