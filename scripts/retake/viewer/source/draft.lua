--- Changes to the text of documents. Every byte that a change does not name stays as it is.
local literal = require "retake.viewer.source.literal"

---@class retake.viewer.Splice
---@field first integer The first byte that it replaces.
---@field last integer Before `first`, if it only inserts.
---@field text string

---@class retake.viewer.Draft
---@field package splices table<retake.viewer.Document, retake.viewer.Splice[]>
---@field package added table<retake.viewer.Document, table<integer, table>> New fields, by bracket.
local Draft = {}
Draft.__index = Draft

---@return retake.viewer.Draft
function Draft.new()
  return setmetatable({ splices = {}, added = {} }, Draft)
end

---@package
---@param document retake.viewer.Document
---@return retake.viewer.Splice[]
function Draft:splices_of(document)
  self.splices[document] = self.splices[document] or {}
  self.added[document] = self.added[document] or {}
  return self.splices[document]
end

--- Replaces a literal. It raises an error if the expression is anything else.
---@param expression retake.viewer.Expression
---@param value any
function Draft:replace(expression, value)
  local document, from, to = expression.document, expression.from, expression.to
  local old, place = document:slice(from, to), document:place(from)
  if document:literal(from, to) == nil then
    error(("%s computes it, as `%s`"):format(place, (old:gsub("%s+", " "))), 0)
  elseif document:has_comment(from, to) then
    error(("a comment inside the value at %s would be lost"):format(place), 0)
  end
  local first, text = document.tokens[from].first, literal.in_style_of(value, old)
  local splices = self:splices_of(document)
  for _, splice in ipairs(splices) do
    if splice.first == first and splice.text ~= text then
      error(("the value at %s is shared with another that was changed"):format(place), 0)
    elseif splice.first == first then
      return
    end
  end
  splices[#splices + 1] = { first = first, last = document.tokens[to].last, text = text }
end

---@param old any
---@param new any
---@return any
local function merged(old, new)
  if type(old) ~= "table" or type(new) ~= "table" then
    return new
  end
  local both = {}
  for _, each in ipairs { old, new } do
    for key, value in pairs(each) do
      both[key] = merged(both[key], value)
    end
  end
  return both
end

--- Adds fields to the end of the constructor, or arguments to the call, that opens there.
---@param document retake.viewer.Document
---@param open integer
---@param fields table
function Draft:add(document, open, fields)
  self:splices_of(document)
  self.added[document][open] = merged(self.added[document][open], fields)
end

---@param document retake.viewer.Document
---@return string
local function newline_of(document)
  return document.text:match "\r\n?" or "\n"
end

--- Where the token's line begins and how it is indented, if the token is the first on that line.
---@param document retake.viewer.Document
---@param index integer
---@return integer? start
---@return string indent
local function own_line(document, index)
  local start = document.tokens[index].first
  while document.text:find("^[ \t]", start - 1) and start > 1 do
    start = start - 1
  end
  return document.text:find("^[\r\n]", start - 1) and start, document.text:match("^[ \t]*", start)
end

--- Where the comment lines begin that stand directly above the token's line.
---@param document retake.viewer.Document
---@param index integer
---@param line integer Where that line begins.
---@return integer
local function above_comments(document, index, line)
  local from = index > 1 and document.tokens[index - 1].last + 1 or 1
  while true do
    local start, comment = document.text:sub(from, line - 1)
      :match "[\r\n]()[ \t]*(%-%-[^\r\n]*)\r?\n?$"
    -- A line such as `--]]` is the end of a long comment.
    if not start or comment:find "%]=*%]" then
      return line
    end
    line = from + start - 1
  end
end

--- Puts a statement in front of the one that begins there, indented as the file is.
---@param document retake.viewer.Document
---@param index integer
---@param text string
function Draft:insert_statement(document, index, text)
  local indent = document.text:match "[\r\n]([ \t]+)%S" or "  "
  local line, margin = own_line(document, index)
  local at = line and above_comments(document, index, line) or document.tokens[index].first
  text = margin .. text:gsub("\n  ", "\n" .. indent):gsub("\n", "\n" .. margin) .. "\n\n"
  text = text:gsub("\n", newline_of(document))
  table.insert(self:splices_of(document), { first = at, last = at - 1, text = text })
end

--- New fields follow the layout of the old: on a line of their own if the bracket closes on one.
---@param document retake.viewer.Document
---@param open integer
---@param fields table
---@param splices retake.viewer.Splice[]
local function splice_fields(document, open, fields, splices)
  ---@param at integer
  ---@param text string
  local function insert(at, text)
    splices[#splices + 1] = { first = at, last = at - 1, text = text }
  end
  local items, close = document:items(open), document.closers[open]
  local text, last = table.concat(literal.fields(fields), ", "), items[#items]
  local after = document.tokens[last and last.to or open].last + 1
  local is_table, line, indent = document:kind(open) == "{", own_line(document, close)
  if not last then
    local space = is_table and " " or ""
    insert(after, space .. text .. (document.tokens[close].first == after and space or ""))
  elseif line and is_table then
    local has_comma = last.to + 1 < close
    for _, item in ipairs(items) do
      local start, item_indent = own_line(document, item.start)
      indent = start and item_indent or indent
    end
    insert(after, has_comma and "" or ",")
    insert(line, indent .. text .. (has_comma and "," or "") .. newline_of(document))
  else
    insert(after, ", " .. text)
  end
end

--- The new text of each document that has changed, by its path.
---@return table<string, string>
function Draft:texts()
  local texts = {}
  for document, replacements in pairs(self.splices) do
    local splices, order = table.move(replacements, 1, #replacements, 1, {}), {}
    for open, fields in pairs(self.added[document]) do
      splice_fields(document, open, fields, splices)
    end
    for index, splice in ipairs(splices) do
      order[splice] = index
    end
    table.sort(splices, function(a, b)
      return a.first < b.first or a.first == b.first and order[a] < order[b]
    end)
    local parts, copied = {}, 0
    for _, splice in ipairs(splices) do
      parts[#parts + 1] = document.text:sub(copied + 1, splice.first - 1) .. splice.text
      copied = splice.last
    end
    texts[document.path] = table.concat(parts) .. document.text:sub(copied + 1)
  end
  return texts
end

return Draft
