-- Gives the list of a whole build: its sonames, its C, its Lua and its flags.
local command = dofile "tests/support/command.lua"
local add_c = dofile "tests/package/release/c_interface.lua"
local add_lua = dofile "tests/package/release/lua_interface.lua"
local lists = dofile "tests/package/release/list.lua"

return function(source, build)
  local list = lists.new()
  local libraries = command.quote(build) .. "/lib/libretake*.so"
  local status, headers = command.shell("objdump -p " .. libraries)
  assert(status == 0, headers)
  for library, version in headers:gmatch "SONAME +([%w_]+)%.so%.(%d+)" do
    list:set("soname", library, version)
  end
  add_c(list, source .. "/core/include")
  add_lua(list, source, build)
  return list
end
