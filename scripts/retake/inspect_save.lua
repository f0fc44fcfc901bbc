--- What `retake inspect` says of a save.
local internal = require("retake.core").internal

local inspect_save = {}

local MAGIC = "\x89RSAV"

--- By its first bytes, or by its name, so that a damaged save is still reported as one.
---@param path string
---@return boolean
function inspect_save.is_save(path)
  local file <close> = io.open(path, "rb")
  return file and file:read(#MAGIC) == MAGIC or path:lower():find "%.save$" ~= nil
end

--- Plain data, to print or to write as JSON.
---@param path string
---@return table
function inspect_save.summarize(path)
  local file <close> = assert(io.open(path, "rb"))
  local bytes = assert(file:read "a")
  local is_read, info = pcall(internal.describe_save, bytes)
  if not is_read then
    error(("%s: %s"):format(path, info), 0)
  end
  local objects, assets, functions = {}, {}, {}
  for kind, count in pairs(info.objects) do
    objects[#objects + 1] = { kind = kind, count = count }
  end
  table.sort(objects, function(a, b) return a.kind < b.kind end)
  for _, asset in ipairs(info.assets) do
    assets[#assets + 1] = (asset.name or asset.kind ~= "host value") and asset or nil
  end
  for i, description in ipairs(internal.saved_functions(info.script)) do
    functions[i] = ("%s:%d"):format(description[1], description[2])
  end
  return {
    version = info.version, release = info.release or "", bytes = #bytes, tick = info.tick,
    tick_rate = info.tick_rate, objects = objects, assets = assets, functions = functions,
  }
end

return inspect_save
