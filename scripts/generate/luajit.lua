--- Writes the binding for LuaJIT's FFI: the headers' declarations, inside luajit.lua.in.
local read_headers = require "headers"

local WIDTH = 100

---@param name string
---@return string
local function short(name)
  return (name:gsub("^rtk_", ""):gsub("^RTK_", ""))
end

--- Breaks a line of C at its spaces.
---@param text string
---@return string
local function wrap(text)
  local lines = {}
  for word in text:gmatch "%S+" do
    if lines[1] and #lines[#lines] + 1 + #word <= WIDTH then
      lines[#lines] = lines[#lines] .. " " .. word
    else
      lines[#lines + 1] = lines[1] and "  " .. word or word
    end
  end
  return table.concat(lines, "\n")
end

--- Translates the few kinds of C expression that the inline functions use.
---@param expression string
---@return string
local function to_lua(expression)
  return (expression:gsub("%(%(void %*%)0%)", "nil"):gsub(", { 0 }", "")
    :gsub("([%w_]+) %? ([%w_]+) : ([%w_]+)", "is_set(%1) and %2 or %3")
    :gsub("RTK_[%w_]+", "ffi.C.%0"):gsub("rtk_([%w_]+)%(", "inline.%1("))
end

--- No library exports an inline function, so each is written again in Lua.
---@param inline { name: string, parameters: string, body: string }
---@return string
local function translate(inline)
  local parameter = inline.parameters:match "^%([^,]-([%w_]+)%)$"
  local forwarded = inline.body:match "^{ return ([^;]+); }$"
  local type, name, members, rest = inline.body:match "^{ ([%w_]+) (%w+) = { (.-) }; (.*)}$"
  local member = rest and rest:match(("^%s%%.([%%w_]+) = %s; return"):format(name, parameter))
  assert(parameter and (forwarded or member or rest == ("return %s; "):format(name)),
    "scripts/generate/luajit.lua cannot translate " .. inline.name)

  parameter = parameter == "void" and "" or parameter
  local lines = { ("function inline.%s(%s)"):format(short(inline.name), parameter) }
  if forwarded then
    lines[2] = "  return " .. to_lua(forwarded)
  else
    lines[2] = ('  local %s = ffi.new("%s",\n    %s)'):format(name, type, to_lua(members))
    lines[#lines + 1] = member and ("  %s.%s = %s"):format(name, member, parameter)
    lines[#lines + 1] = inline.parameters:find "char %*"
      and ("  texts[%s] = %s"):format(name, parameter) or nil
    lines[#lines + 1] = "  return " .. name
  end
  return table.concat(lines, "\n") .. "\nend"
end

---@param path string
---@return string
local function read(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read "a"
end

---@param root string
---@return string
return function(root)
  local headers = read_headers(root .. "/core/include")
  local parts = {
    DECLARATIONS = {},
    CONSTANTS = {},
    INLINE = {},
    SOVERSION = { read(root .. "/CMakeLists.txt"):match "set%(RETAKE_SOVERSION (%d+)%)" },
  }
  for i, declaration in ipairs(headers.declarations) do
    parts.DECLARATIONS[i] = wrap(declaration .. ";")
  end
  for i, constant in ipairs(headers.constants) do
    parts.CONSTANTS[i] = ("  %s = %.17g,"):format(short(constant.name), constant.value)
  end
  for i, inline in ipairs(headers.inline) do
    parts.INLINE[i] = (i > 1 and "\n" or "") .. translate(inline)
  end
  return (read(root .. "/scripts/generate/luajit.lua.in"):gsub("@(%u+)@", function(name)
    return table.concat(parts[name], "\n")
  end))
end
