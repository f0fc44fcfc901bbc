--- The helpers of a save and of a load. lua_bindings/save/ does what must be done for each value,
--- and asks them whatever is decided once for a function, an asset or a name.

--- The world and the save's numbers, from lua_bindings/save/access.c. It is good for one save or
--- one load.
---@class retake.save.Access
---@field classify fun(value: any): string, integer? Its sort, and the digest of a constant.
---@field is_state fun(value: table|function): boolean It rewinds with the world.
---@field cannot_rewind fun(value: any): string? What to call it, if Lua hides its progress.
---@field prototype_of fun(value: any): lightuserdata? What closures with the same code share.
---@field owner_of fun(value: any): any The object whose `data` it is.
---@field world_roots fun(): any[] The values that the world's objects hold.
---@field script_roots fun(): any[], any[] The modules and globals; the running functions' values.
---@field standard_values fun(): table<string, any> Those of Lua and of the core, by name.
---@field search fun(survey: retake.save.Survey, roots: any[]) Adds all that the roots reach.
---@field setup_has fun(asset: any): boolean A new process will have one like it.
---@field values_within fun(asset: any): any[] The functions and payloads that an asset holds.
---@field parts_of fun(asset: any): any[]
---@field offer fun(asset: any) Makes it a candidate for `match`.
---@field match fun(number: integer, hint: any, may_differ: boolean): any, string?
---@field builders table<string, function>
---@field recipes table<any, retake.save.Recipe>
---@field classes table<string, table>
---@field notes retake.save.Notes
---@field locals boolean

--- These last as long as the world.
---@class retake.save.Notes
---@field inventory? retake.save.Inventory There is none until the set-up is over.
---@field named? table<string, any> What `world:name_value` was given.
---@field kept? table<any, true> What saves have named, so that a quick load still finds it.

return {
  namer = require "retake.save.namer",
  finder = require "retake.save.finder",
}
