---@meta retake.browser
-- The module that only a page has: see lua_bindings/viewer/web/main.c.

---@class retake.Browser
--- Calls a function of the page's `host`. A string under the key `bytes` arrives as bytes.
---@field call fun(name: string, ...: any): any
--- A script that runs for five seconds after this, with no further call, is stopped.
---@field renew_patience fun()
local browser = {}

return browser
