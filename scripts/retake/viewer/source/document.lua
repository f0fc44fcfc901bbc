--- One Lua file, parsed just enough to find the text of a value. Places are indices of tokens.
local lexer = require "retake.viewer.source.lexer"
local paths = require "retake.paths"

--- A run of tokens.
---@class retake.viewer.Expression
---@field document retake.viewer.Document
---@field from integer
---@field to integer

--- A field of a table constructor, or an argument of a call.
---@class retake.viewer.Item: retake.viewer.Expression
---@field key any Nil if it is computed.
---@field start integer Where its key begins, if it has one.

---@class retake.viewer.Document
---@field path string
---@field text string
---@field tokens retake.viewer.Token[]
---@field closers table<integer, integer> What closes each bracket and block.
local Document = {}
Document.__index = Document

---@param words string
---@return table<string, true>
local function set_of(words)
  local set = {}
  for word in words:gmatch "%S+" do
    set[word] = true
  end
  return set
end

local opens, closes = set_of "( [ { function if do repeat", set_of ") ] } end until"
local ends_value = set_of "name number string true false nil ... ) ] } end"
local continues_value = set_of "+ - * / % ^ & | ~ < > <= >= == ~= .. . : ( [ { string and or"
local in_literal = set_of "number string true false { } ( ) , ; ="
local before_value = set_of "{ ( , ; ="
local starts_statement = set_of "name local return if for while"
local starts_block = set_of "do then else repeat eof"
local before_key = set_of "{ , ;"

---@param path string
---@param text string Lua that compiles.
---@return retake.viewer.Document
function Document.parse(path, text)
  local tokens, closers, open = lexer.tokens(text), {}, {}
  for index, token in ipairs(tokens) do
    if opens[token.kind] then
      open[#open + 1] = index
    elseif closes[token.kind] then
      closers[table.remove(open)] = index
    end
  end
  return setmetatable({ path = path, text = text, tokens = tokens, closers = closers }, Document)
end

---@param index integer
---@return string
function Document:kind(index)
  return self.tokens[index] and self.tokens[index].kind or "eof"
end

---@param from integer
---@param to integer
---@return string
function Document:slice(from, to)
  return self.text:sub(self.tokens[from].first, self.tokens[to].last)
end

---@param index integer
---@return string place Such as "scene.lua:12".
function Document:place(index)
  return ("%s:%d"):format(paths.name(self.path), self.tokens[index].line)
end

---@param from integer
---@return retake.viewer.Expression
function Document:expression(from)
  local to = self.closers[from] or from
  while self:kind(to + 1) ~= "eof"
    and (not ends_value[self:kind(to)] or continues_value[self:kind(to + 1)]) do
    to = self.closers[to + 1] or to + 1
  end
  return { document = self, from = from, to = to }
end

--- The value of an expression that is made of literals alone, or else nil.
---@param from integer
---@param to integer
---@return any
function Document:literal(from, to)
  for index = from, to do
    local kind, token = self:kind(index), self.tokens[index]
    local is_sign = kind == "-" and (index == from or before_value[self:kind(index - 1)])
    local is_key = kind == "name" and self:kind(index + 1) == "="
    local math_at = index - (token.text == "huge" and 2 or kind == "." and 1 or 0)
    local is_huge = math_at >= from and math_at + 2 <= to
      and self:slice(math_at, math_at + 2) == "math.huge"
    if not (in_literal[kind] or is_sign or is_key or is_huge) then
      return nil
    end
  end
  local chunk = load("return " .. self:slice(from, to), "=literal", "t", { math = math })
  local evaluated, value = pcall(chunk --[[@as function]])
  if evaluated then
    return value
  end
end

--- The fields of the constructor, or the arguments of the call, whose bracket opens there.
---@param open integer
---@return retake.viewer.Item[]
function Document:items(open)
  local items, count, at = {}, 0, open + 1
  while at < self.closers[open] do
    local key, from
    if self:kind(at) == "[" then
      key, from = self:literal(at + 1, self.closers[at] - 1), self.closers[at] + 2
    elseif self:kind(at + 1) == "=" then
      key, from = self.tokens[at].text, at + 2
    else
      count = count + 1
      key, from = count, at
    end
    local item = self:expression(from) --[[@as retake.viewer.Item]]
    item.key, item.start = key, at
    items[#items + 1], at = item, item.to + 2
  end
  return items
end

--- The expression that `local a, b = 1, 2` gives the name there, if that is such a statement.
---@package
---@param index integer
---@return retake.viewer.Expression?
function Document:initializer(index)
  local in_names = set_of "name , < >"
  local first, equals, commas = index, index, 0
  while in_names[self:kind(first - 1)] do
    first = first - 1
    commas = commas + (self:kind(first) == "," and 1 or 0)
  end
  while in_names[self:kind(equals)] do
    equals = equals + 1
  end
  if self:kind(first - 1) ~= "local" or self:kind(equals) ~= "=" then
    return nil
  end
  local value = self:expression(equals + 1)
  for _ = 1, commas do
    if self:kind(value.to + 1) ~= "," then
      return nil
    end
    value = self:expression(value.to + 2)
  end
  return value
end

--- Where a variable of this name is declared or used, within a run of tokens.
---@package
---@param name string
---@param from integer
---@param to integer
---@return integer[]
function Document:uses(name, from, to)
  local uses = {}
  for index = from, to do
    local before = self:kind(index - 1)
    local is_key = before == "." or before == ":"
      or before_key[before] and self:kind(index + 1) == "="
    if self.tokens[index].text == name and (not is_key or self:initializer(index)) then
      uses[#uses + 1] = index
    end
  end
  return uses
end

--- Follows a local that is used only in this expression to its value, which nothing else shares.
---@param expression retake.viewer.Expression
---@return retake.viewer.Expression
function Document:resolve(expression)
  local token = self.tokens[expression.from]
  if token.kind ~= "name" or expression.to ~= expression.from then
    return expression
  end
  local uses = self:uses(token.text, 1, #self.tokens)
  return #uses == 2 and uses[2] == expression.from and self:initializer(uses[1]) or expression
end

--- Whether the function round that name has it only there and where it is declared.
---@param index integer
---@return boolean
function Document:is_only_read_in_function(index)
  for open = index, 1, -1 do
    if self:kind(open) == "function" and self.closers[open] > index then
      return #self:uses(self.tokens[index].text, open, self.closers[open]) == 2
    end
  end
  return false
end

--- The arguments of each call of a function or a method of this name.
---@param name string
---@return retake.viewer.Item[][]
function Document:calls(name)
  local found = {}
  for index, token in ipairs(self.tokens) do
    if token.text == name and self:kind(index + 1) == "(" then
      local first = index
      while self:kind(first - 1) == "." or self:kind(first - 1) == ":" do
        first = first - 2
      end
      found[#found + 1] = self:kind(first - 1) ~= "function" and self:items(index + 1) or nil
    end
  end
  return found
end

--- How often the file reads a field of a table, as in `settings.fov`.
---@param holder string? Nil stands for any table.
---@param key string
---@return integer count
function Document:count_reads(holder, key)
  local count = 0
  for index, token in ipairs(self.tokens) do
    if token.text == key and self:kind(index - 1) == "." and self:kind(index + 1) ~= "="
      and (not holder or self.tokens[index - 2].text == holder) then
      count = count + 1
    end
  end
  return count
end

--- The constructors' fields that have this key and this literal value.
---@param key string
---@param value any
---@return retake.viewer.Expression[]
function Document:fields_with(key, value)
  local found = {}
  for index, token in ipairs(self.tokens) do
    if token.text == key and before_key[self:kind(index - 1)] and self:kind(index + 1) == "=" then
      local field = self:expression(index + 2)
      found[#found + 1] = self:literal(field.from, field.to) == value and field or nil
    end
  end
  return found
end

--- The first token on that line that has this text.
---@param line integer
---@param text string
---@return integer?
function Document:find(line, text)
  for index, token in ipairs(self.tokens) do
    if token.line == line and token.text == text then
      return index
    end
  end
end

--- The values of statements such as `camera.lens.fov = 40`, from the last to the first.
---@param key string
---@return retake.viewer.Expression[]
function Document:assignments(key)
  local found = {}
  for index = #self.tokens - 1, 2, -1 do
    if self.tokens[index].text == key and self:kind(index - 1) == "."
      and self:kind(index + 1) == "=" then
      found[#found + 1] = self:expression(index + 2)
    end
  end
  return found
end

--- Where the innermost statement that has this token begins.
---@package
---@param index integer
---@return integer?
function Document:statement_at(index)
  local at, start = 1, nil
  while at <= index do
    local before = self:kind(at - 1)
    if starts_statement[self:kind(at)] and (ends_value[before] or starts_block[before]) then
      start = at
    end
    at = ((self.closers[at] or index) < index and self.closers[at] or at) + 1
  end
  return start
end

---@class retake.viewer.MethodCall
---@field line integer
---@field object string The text before the colon.
---@field statement integer Where the statement that has the call begins.

--- The calls such as `game.world:name`.
---@param name string
---@return retake.viewer.MethodCall[]
function Document:method_calls(name)
  local found = {}
  for index, token in ipairs(self.tokens) do
    if token.text == name and self:kind(index - 1) == ":" then
      local from, statement = index - 2, self:statement_at(index)
      while self:kind(from - 1) == "." do
        from = from - 2
      end
      found[#found + 1] = statement
        and { line = token.line, object = self:slice(from, index - 2), statement = statement }
    end
  end
  return found
end

--- The `return` statement that ends the file.
---@return integer?
function Document:last_return()
  local index = 1
  while self:kind(index) ~= "eof" and self:kind(index) ~= "return" do
    index = (self.closers[index] or index) + 1
  end
  return self:kind(index) == "return" and index or nil
end

---@param from integer
---@param to integer
---@return boolean
function Document:has_comment(from, to)
  for index = from, to - 1 do
    if self.text:sub(self.tokens[index].last + 1, self.tokens[index + 1].first - 1):find "%S" then
      return true
    end
  end
  return false
end

--- The same code on the same lines, with each constructor passed to `name(number, index, table)`.
--- The outer parentheses make that right both as a value and after a function, as in `f { ... }`.
---@param name string
---@param number integer
---@return string
function Document:instrumented(name, number)
  local parts, copied = {}, 0
  for index, token in ipairs(self.tokens) do
    if token.kind == "{" or token.kind == "}" then
      parts[#parts + 1] = self.text:sub(copied + 1, token.first - 1)
      parts[#parts + 1] = token.kind == "}" and "}))" or ("(%s(%d,%d,{"):format(name, number, index)
      copied = token.last
    end
  end
  return table.concat(parts) .. self.text:sub(copied + 1)
end

return Document
