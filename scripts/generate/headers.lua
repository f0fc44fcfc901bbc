--- Reads the public C headers through the C preprocessor.

---@class generate.Headers
---@field declarations string[] Each is one declaration, with no semicolon.
---@field inline { name: string, parameters: string, body: string }[]
---@field constants { name: string, value: number }[]

-- lua.h is for hosts that embed Lua 5.4.
local INCLUDES = "-include retake/retake.h -include retake/io.h -include retake/take.h"

--- Gives the lines that come from Retake's own headers.
---@param folder string
---@return string[]
local function preprocess(folder)
  local line_of_shell = ("cc -std=c11 -E -dD -DRTK_API= -I '%s' %s -x c /dev/null")
    :format(folder:gsub("'", [['\'']]), INCLUDES)
  local pipe = assert(io.popen(line_of_shell))
  local lines, is_ours = {}, false
  for line in pipe:lines() do
    local path = line:match '^# %d+ "(.*)"'
    if path then
      is_ours = path:find "/include/retake/[%w_]+%.h$" ~= nil
    elseif is_ours then
      lines[#lines + 1] = line
    end
  end
  assert(pipe:close(), "the C preprocessor failed")
  return lines
end

--- Compilers differ in the spaces that they leave, and the result must not.
---@param text string
---@return string
local function tidy(text)
  return (text:gsub("%f[%w_]_Bool%f[^%w_]", "bool"):gsub("%s+", " "):gsub(" ?([,;{]) ?", "%1 ")
    :gsub(" ?([{}])", " %1"):gsub("([([*]) ", "%1"):gsub(" ([])[])", "%1")
    :gsub("([%w_])%*", "%1 *"):match "^ ?(.-) ?$")
end

--- Gives the value of a macro, if it is only arithmetic.
---@param definition string
---@param known table<string, number>
---@return number?
local function value_of(definition, known)
  local chunk = load("return " .. definition, "macro", "t", known)
  local succeeded, value = pcall(chunk or error)
  return succeeded and type(value) == "number" and value or nil
end

---@param folder string The folder that holds retake/base.h.
---@return generate.Headers
return function(folder)
  local headers = { declarations = {}, inline = {}, constants = {} }
  local code, known = {}, {}
  for _, line in ipairs(preprocess(folder)) do
    local name, definition = line:match "^#define (RTK_[%w_]+) (.+)"
    known[name or ""] = name and value_of(definition, known)
    if name and known[name] then
      table.insert(headers.constants, { name = name, value = known[name] })
    elseif not line:find "^#" then
      code[#code + 1] = line
    end
  end

  local text = tidy(table.concat(code, " ")):gsub("static inline [%w_]+ ([%w_]+)(%b()) (%b{})",
    function(name, parameters, body)
      table.insert(headers.inline, { name = name, parameters = parameters, body = body })
      return ""
    end)
  -- The semicolons inside braces are hidden while the text is split.
  for declaration in text:gsub("%b{}", function(body)
    return (body:gsub(";", "\1"))
  end):gmatch "[^;]+" do
    if declaration:find "%S" and not declaration:find "_Static_assert" then
      table.insert(headers.declarations, tidy((declaration:gsub("\1", ";"))))
    end
  end
  return headers
end
