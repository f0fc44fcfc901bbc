-- With "c", writes a C program that prints each struct's layout and each constant of the headers.
-- With "ffi", prints the same from the binding. The names come from the binding's text.
local ffi = require "ffi"
local rtk = require("retake_ffi").load(arg[2])

local file = assert(io.open(assert(package.searchpath("retake_ffi", package.path))))
local text = file:read "*a"
file:close()
local declarations = text:match "ffi%.cdef %[%[(.-)%]%]":gsub("%s+", " ")

local function show(expression, value)
  if arg[1] == "c" then
    print(('printf("%%s %%.17g\\n", "%s", (double)(%s));'):format(expression, expression))
  else
    print(("%s %.17g"):format(expression, tonumber(value)))
  end
end

-- The members of a nameless union count as the struct's own.
local function members_of(body)
  return body:gsub("%b[]", ""):gsub("%(%*([%w_]+)%) ?%b()", "%1"):gmatch "([%w_]+)[,;]"
end

if arg[1] == "c" then
  for _, header in ipairs { "retake/retake.h", "retake/io.h", "retake/take.h", "stdio.h" } do
    print(("#include <%s>"):format(header))
  end
  print "int main(void) {"
end
for tag, body in declarations:gmatch "struct ([%w_]+) (%b{})" do
  local struct = "struct " .. tag
  show(("sizeof(%s)"):format(struct), ffi.sizeof(struct))
  show(("_Alignof(%s)"):format(struct), ffi.alignof(struct))
  for member in members_of(body) do
    show(("offsetof(%s, %s)"):format(struct, member), ffi.offsetof(struct, member))
  end
end
for body in declarations:gmatch "enum [%w_ ]*(%b{})" do
  for name in body:gmatch "[{,] RTK_([%w_]+)" do
    show("RTK_" .. name, rtk[name])
  end
end
for name in text:match "local constants = (%b{})":gmatch "([%w_]+) =" do
  show("RTK_" .. name, rtk[name])
end
if arg[1] == "c" then
  print "}"
end
