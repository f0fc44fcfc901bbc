--- Splits Lua that is known to compile into tokens. Comments and spaces are the gaps between them.
local lexer = {}

---@class retake.viewer.Token
---@field kind string "name", "number", "string", or else the keyword or symbol itself.
---@field text string
---@field first integer The place of its first byte.
---@field last integer
---@field line integer

local keywords = {}
for word in ([[and break do else elseif end false for function goto if in local nil not or repeat
  return then true until while]]):gmatch "%a+" do
  keywords[word] = true
end

--- Where the code begins. `loadfile` skips a byte order mark and a `#!` line, and `load` does not.
---@param text string
---@return integer
function lexer.start_of_code(text)
  local at = text:match "^\xEF\xBB\xBF()" or 1
  return text:match("^#[^\n]*()", at) or at
end

---@param text string
---@param at integer
---@return integer? after The place after the long bracket that opens there, if one does.
local function skip_long_bracket(text, at)
  local level = text:match("^%[(=*)%[", at)
  return level and select(2, text:find("]" .. level .. "]", at, true)) + 1
end

---@param text string
---@param at integer
---@return integer
local function skip_gap(text, at)
  at = text:match("^%s*()", at)
  while text:find("^%-%-", at) do
    at = text:match("^%s*()", skip_long_bracket(text, at + 2) or text:match("^[^\r\n]*()", at))
  end
  return at
end

---@param text string
---@param at integer
---@return integer
local function skip_quoted(text, at)
  local stops = "[\\" .. text:sub(at, at) .. "]"
  local stop = assert(text:find(stops, at + 1))
  while text:sub(stop, stop) == "\\" do
    stop = assert(text:find(stops, stop + 2))
  end
  return stop + 1
end

---@param text string
---@param at integer
---@return string? kind Nil for a symbol.
---@return integer after
local function read_token(text, at)
  if text:find("^[%a_]", at) then
    return "name", text:match("^[%w_]+()", at)
  elseif text:find("^%.?%d", at) then
    local exponent = text:find("^0[xX]", at) and "[pP]" or "[eE]"
    return "number", text:match("^[%w.]-" .. exponent .. "[+-]%d+()", at)
      or text:match("^[%w.]+()", at)
  elseif text:find("^[\"']", at) then
    return "string", skip_quoted(text, at)
  end
  local after = skip_long_bracket(text, at)
  return after and "string",
    after or text:match("^[=~<>]=()", at) or text:match("^%.%.?%.?()", at)
    or text:match("^::()", at) or at + 1
end

---@param text string
---@return retake.viewer.Token[] tokens The last is an empty one, of the kind "eof".
function lexer.tokens(text)
  local tokens, line, counted = {}, 1, 1
  local at = skip_gap(text, lexer.start_of_code(text))
  while at <= #text do
    local kind, after = read_token(text, at)
    local word = text:sub(at, after - 1)
    line = line + select(2, text:sub(counted, at - 1):gsub("\r\n?", "\n"):gsub("\n", ""))
    tokens[#tokens + 1] = {
      kind = not keywords[word] and kind or word, text = word, first = at, last = after - 1,
      line = line,
    }
    counted, at = at, skip_gap(text, after)
  end
  tokens[#tokens + 1] = { kind = "eof", text = "", first = at, last = at - 1, line = line }
  return tokens
end

---@param text any
---@return boolean
function lexer.is_name(text)
  return type(text) == "string" and text:find "^[%a_][%w_]*$" ~= nil and not keywords[text]
end

return lexer
