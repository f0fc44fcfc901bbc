--- Taking paths apart. On Windows a backslash separates names as a slash does.
local paths = {}

local on_windows = package.config:sub(1, 1) == "\\"
local SEPARATOR = on_windows and "[/\\]" or "/"

--- Gives the start of the path up to its last separator, or "" for a bare name.
---@param path string
---@return string
function paths.folder(path)
  return path:match("^.*" .. SEPARATOR) or on_windows and path:match "^%a:" or ""
end

---@param path string
---@return string
function paths.name(path)
  return path:sub(#paths.folder(path) + 1)
end

---@param path string
---@return boolean
function paths.is_absolute(path)
  return path:find("^" .. SEPARATOR) ~= nil or on_windows and path:find "^%a:" ~= nil
end

--- Gives the same path with slashes alone, so that two spellings of it can be compared.
---@param path string
---@return string
function paths.with_slashes(path)
  return on_windows and path:gsub("\\", "/") or path
end

---@param folder string
---@param name string
---@return string
function paths.join(folder, name)
  return folder:gsub(SEPARATOR .. "*$", "/", 1) .. name
end

--- Gives the folder and each one on the way to it, outermost first. A drive or a share is left out.
---@param folder string
---@return string[]
function paths.folders_down_to(folder)
  local root = on_windows and (folder:match "^%a:" or folder:match "^[/\\][/\\].-[/\\][^/\\]*")
  local folders = {}
  for after in folder:gmatch(on_windows and "[^/\\]+()" or "[^/]+()", #(root or "") + 1) do
    folders[#folders + 1] = folder:sub(1, after - 1)
  end
  return folders
end

return paths
