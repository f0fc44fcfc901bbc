--- The text of one of the script's functions, as an expression that can be pasted elsewhere.
local Document = require "retake.viewer.source.document"
local Sources = require "retake.viewer.sources"
local lexer = require "retake.viewer.source.lexer"

--- Whether the destination is inside every block that the token is in, and so sees the same locals.
---@param document retake.viewer.Document
---@param index integer
---@param destination retake.viewer.Definition?
---@return boolean
local function shares_scope(document, index, destination)
  if not (destination and destination.file == document.path) then
    return false
  end
  local tokens, line = document.tokens, destination.line
  for open, close in pairs(document.closers) do
    local is_block = tokens[open].kind:find "%a" and open < index and index < close
    if is_block and (line < tokens[open].line or line > tokens[close].line) then
      return false
    end
  end
  return true
end

--- The first local from outside that a function uses, apart from those that every script has.
---@param original function
---@return string?
local function outer_local(original)
  for index = 1, debug.getinfo(original, "u").nups do
    local name = debug.getupvalue(original, index)
    if name ~= "_ENV" and name ~= "retake" then
      return name
    end
  end
end

--- It raises an error if the text is not known, or would not find the same locals.
---@param original function
---@param destination retake.viewer.Definition? The call that it will be pasted over.
---@return string
return function(original, destination)
  local info = debug.getinfo(original, "S")
  local path = info.source:match "^@(.*)"
  local text = path and Sources.read(path)
  local document = text and load(text:sub(lexer.start_of_code(text))) and Document.parse(path, text)
  local found = {}
  for index, close in pairs(document and document.closers or {}) do
    local tokens = assert(document).tokens
    if tokens[index].kind == "function" and tokens[index].line == info.linedefined
      and tokens[close].line == info.lastlinedefined then
      found[#found + 1] = index
    end
  end
  if not document or #found ~= 1 then
    error(("the text of the function at %s:%d is not known"):format(info.short_src,
      info.linedefined), 0)
  end
  local parameters, name = found[1], outer_local(original)
  if name and not shares_scope(document, found[1], destination) then
    error(("the function at %s uses the local `%s`, which the vcam's call may not see")
      :format(document:place(found[1]), name), 0)
  end
  while document:kind(parameters) ~= "(" do
    parameters = parameters + 1
  end
  local receiver = document:kind(parameters - 2) == ":"
    and (document:kind(parameters + 1) == ")" and "self" or "self, ") or ""
  return "function(" .. receiver .. document:slice(parameters, document.closers[found[1]]):sub(2)
end
