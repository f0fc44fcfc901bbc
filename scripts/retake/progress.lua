--- A progress bar on standard error, if that is a terminal. It clears itself at the end.
local system = require "retake.system"

local WIDTH = 30

---@param done integer
---@param total integer
---@param what string Follows the count, such as "frames".
return function(done, total, what)
  if total > 1 and system.is_terminal(io.stderr) then
    local filled = WIDTH * done // total
    io.stderr:write("\r\27[K", done == total and "" or ("[%s%s] %d/%d %s"):format(
      ("#"):rep(filled), ("-"):rep(WIDTH - filled), done, total, what))
  end
end
