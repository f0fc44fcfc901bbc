--- Writes the generated files under the given root; with "--check", fails if any is stale.
local classes = require "interface"
local internal = require("retake.core").internal

local root, mode = ...

for _, file in ipairs {
  { path = "scripts/retake/types/generated.lua", text = require "types"(classes) },
  { path = "docs/reference.md", text = require "reference"(classes) },
  { path = "lua_bindings/luajit/retake_ffi.lua", text = require "luajit"(root) },
} do
  local path = root .. "/" .. file.path
  if mode == "--check" then
    local old <close> = assert(io.open(path, "rb"))
    if old:read "a" ~= file.text then
      error(file.path .. " is stale: run scripts/generate.sh", 0)
    end
  else
    internal.write_file(path, file.text)
  end
end
