std = "lua54"
max_line_length = 100
exclude_files = { "build*/**" }
files["scripts/retake/types/generated.lua"] = { max_line_length = false }
files["scripts/retake/types/values.lua"] = { ignore = { "221" } }
