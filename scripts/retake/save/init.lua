--- A script's part in a save: the values that its world's callbacks, `data` and tasks reach.
--- lua_bindings/save/ loads this with the first save or load.

---@class retake.save.Stack
---@field n integer
---@field object any The stack of a task, or a task's result.
---@field has_frames boolean It is a stack.
---@field [integer] any

--- The world and the save's numbers, from lua_bindings/save/access.c. It is good for one call.
---@class retake.save.Access
---@field classify fun(value: any): string, any, any Its sort, and what that sort needs.
---@field is_state fun(value: table|function): boolean It rewinds with the world.
---@field cannot_rewind fun(value: any): string? What to call it, if Lua hides its progress.
---@field warn fun(message: string)
---@field make_vector fun(type: integer, floats: string): any
---@field keys_of fun(value: table): any[], integer In an order that no address decides.
---@field number_of fun(value: any): string, integer Numbers an object or an asset.
---@field object_at fun(number: integer): any
---@field needed_assets fun(): integer[] The numbers of those that objects name.
---@field asset_at fun(number: integer): boolean, any, any Is it a host value; it, if found; a hint.
---@field values_within fun(asset: any): any[] The functions and payloads that an asset holds.
---@field all_held fun(): any[] The assets and values that the loading world holds.
---@field parts_of fun(asset: any): any[]
---@field offer fun(asset: any) Makes it a candidate for `match`.
---@field match fun(number: integer, hint: any, may_differ: boolean): any, string?
---@field provide fun(number: integer, value: any) Says what a saved asset is.
---@field all_data fun(): table<any, table> By object, dead ones too.
---@field set_data fun(object: any, data: table?)
---@field all_stacks fun(of_save: boolean): retake.save.Stack[] Those of the save have no values.
---@field set_stack fun(object: any, values: any[], count: integer)
---@field set_borrowed fun(value: table, is_borrowed: boolean)
---@field get_marks fun(to_write: boolean): table<function, string> Which upvalues rewind.
---@field builders table<string, function>
---@field recipes table<any, retake.save.Recipe>
---@field borrowed table<table, any>
---@field classes table<string, table>
---@field notes { setup_serial: integer?, setup_modules: table?, kept: table? }
---@field locals boolean

local code = require "retake.save.code"

local FORGET = setmetatable({}, { __close = code.forget_closures })

---@generic Work: function
---@param work Work
---@return Work
local function forgetting(work)
  return function(...)
    local _ <close> = FORGET
    return work(...)
  end
end

local prepare = require "retake.save.prepare"

return {
  write = forgetting(require "retake.save.write"),
  prepare = forgetting(function(access, bytes) return forgetting(prepare(access, bytes)) end),
}
