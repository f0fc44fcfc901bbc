--- The viewer's C module, or an error that says how to get it.
local found, core = pcall(require, "retake.viewer_core")
if not found then
  local reason = package.searchpath("retake.viewer_core", package.cpath) and core
  error(reason or "this build has no viewer: build Retake with -DRETAKE_VIEWER=ON", 0)
end
return core --[[@as retake.viewer.Core]]
