--- The page's files, which live in the browser's memory.
local browser = require "retake.browser"
local formats = require "retake.page.formats"
local internal = require("retake.core").internal
local paths = require "retake.paths"
local retake = require "retake"
local system = require "retake.system"

local disk = {}

--- Makes the folders on the way, too.
---@param path string
---@param bytes string
function disk.write(path, bytes)
  for _, folder in ipairs(paths.folders_down_to(paths.folder(path))) do
    assert(system.kind_of(folder) or system.make_folder(folder))
  end
  internal.write_file(path, bytes)
  if formats.is_sound(bytes) then
    browser.call("decodeSound", { path = path, bytes = bytes })
  end
end

--- The working folder is put deep enough for every path that climbs out of it.
---@param files table<string, string>
function disk.fill(files)
  local depth = 0
  for path in pairs(files) do
    depth = math.max(depth, select(2, path:gsub("%.%./", "")))
  end
  browser.call("enterFolder", "/page" .. ("/page"):rep(depth))
  for path, bytes in retake.pairs(files) do
    disk.write(path, bytes)
  end
end

return disk
