std = "lua54"
max_line_length = 100
exclude_files = { "build*/**" }
files["scripts/retake/types/generated.lua"] = { max_line_length = false }
files["scripts/retake/types/values.lua"] = { ignore = { "221" } }
for _, folder in ipairs { "lua_bindings/luajit", "tests/package/luajit", "examples/love" } do
  files[folder] = { std = "luajit+love" }
end
