--- Stops the garbage collector until the result, a `<close>` variable, goes out of scope.
local PAUSE = setmetatable({}, { __close = function() collectgarbage "restart" end })

---@return table? pause
return function()
  if collectgarbage "isrunning" then
    collectgarbage "stop"
    return PAUSE
  end
end
