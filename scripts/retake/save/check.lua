--- Refuses a save that a new process could not load, with an error that says what to do.
---
--- Such a process has only what the set-up gives it. It needs nothing that lies in the script's own
--- values, such as a file's locals without `locals`, since a load leaves those alone.
local code = require "retake.save.code"
local find_unplaced = require "retake.save.places"
local route = require "retake.save.route"
local variables_of = require "retake.save.variables"

--- What the script had as its set-up ended, from lua_bindings/save/inventory.c.
---@class retake.save.Inventory
---@field serial integer That of the last recipe.
---@field modules table<any, true> By name, as they were when the process's first set-up ended.
---@field anchored table<table, true> The modules, the globals, and the tables directly in those.
---@field constants table<integer, true> By digest.
---@field files table<string, table<string, retake.save.Place|false>> By source: its variables.
---@field places table<any, retake.save.Place>

local check = {}

---@param value any
---@return string
function check.label_of(value)
  local metatable = debug.getmetatable(value)
  local name = metatable and rawget(metatable, "__name")
  return type(name) == "string" and name or type(value)
end

-- ---- What a load needs ----

---@param namer retake.save.Namer
---@param value table|function
---@return boolean
local function is_restored(namer, value)
  return namer.access.is_state(value)
    or namer.access.locals and namer.late_modules.is_beyond_world[value] == true
end

---@param value table
---@param visit fun(member: any, key: any)
local function open_table(value, visit)
  for key, member in next, value do
    visit(member, key)
    visit(key, route.KEY)
  end
  visit(debug.getmetatable(value), route.METATABLE)
end

---@param namer retake.save.Namer
---@param closure function
---@param visit fun(member: any, key: any)
---@param own? retake.save.Inventory With this, the script's own variables are left out.
local function open_closure(namer, closure, visit, own)
  local known = code.of(closure)
  local is_state = namer.access.locals and is_restored(namer, closure)
  local of_setup = own and not is_state and own.files[known.source] or {}
  for number, variable in ipairs(variables_of(known)) do
    if variable.name ~= "_ENV" and not (variable.is_of_file and of_setup[variable.name] ~= nil) then
      visit(select(2, debug.getupvalue(closure, number)), variable.name)
    end
  end
end

---@param namer retake.save.Namer
---@param own? retake.save.Inventory With this, the script's own values are left out.
---@return fun(value: any, visit: fun(member: any, key: any))
local function opener(namer, own)
  local access = namer.access
  return function(value, visit)
    local sort, copied = access.classify(value), namer.copied[value]
    if sort == "table" and not (own and own.anchored[value] and not is_restored(namer, value)) then
      open_table(value, visit)
    elseif sort == "closure" and namer:describe_function(value) then
      open_closure(namer, value, visit, own)
    elseif sort == "constant" and copied then
      open_table(copied[1], visit)
      visit(copied[2], route.METATABLE)
    elseif sort == "asset" then
      for number, each in ipairs(copied or not own and access.values_within(value) or {}) do
        visit(each, number)
      end
    end
  end
end

-- ---- Errors ----

local STRAY = "a new process could not find the %s; keep it in a variable at set-up, or have the "
  .. "host name it with rtk_world_name_asset"

---@param namer retake.save.Namer
---@param value any
---@param where string
---@return string
local function explain_unplaced(namer, value, where)
  local module = code.is_lua_function(value) and code.module_of(value)
  local what = module and ("a function of %s"):format(module)
    or type(value) == "function" and not code.is_lua_function(value) and "a C function"
    or type(value) == "table" and "a library" or "a " .. check.label_of(value)
  return ("there is %s in %s, and a new process would have none there; %skeep it in a global, or "
    .. "where it was at set-up"):format(what, where, namer.access.classify(value) == "other"
      and "name it at set-up with world:name_value, or " or "")
end

---@param namer retake.save.Namer
---@param known retake.save.Function
---@return string
local function explain_late(namer, known)
  local module = namer.late_modules.by_source[known.source]
  local start = ("a new process would lack the function at %s:%d"):format(known.file,
    known.prototype.first_line)
  return module and ("%s, because the module '%s' was first required during play and %s; require "
    .. "it at set-up"):format(start, module.name, module.obstacle)
    or start .. ", because its code was loaded during play; load it at set-up, and keep the result"
end

--- The saved functions that come from no file of the set-up, and from no module in the save.
---@param namer retake.save.Namer
---@return table<retake.save.Function, true>
local function find_late(namer)
  local late = {}
  for known in next, namer.closures do
    local module = namer.late_modules.by_source[known.source]
    if not namer.inventory.files[known.source] and not (module and module.is_saved) then
      late[known] = true
    end
  end
  return late
end

--- An asset with no recipe is still made again if it is a part of one that has a recipe.
---@param namer retake.save.Namer
---@return table<any, true>
local function find_strays(namer)
  local strays = namer.strays
  for built in next, next(strays) and namer.copied or {} do
    for _, part in ipairs(type(built) == "userdata" and namer.access.parts_of(built) or {}) do
      strays[part] = nil
    end
  end
  return strays
end

---@param namer retake.save.Namer
---@param roots any[]
---@param is_wanted fun(value: any): any
---@param own? retake.save.Inventory
---@return any value, string? route
local function search(namer, roots, is_wanted, own)
  local modules = {}
  for _, module in ipairs(namer.late_modules.list) do
    if module.is_saved then
      roots[#roots + 1], modules[package.loaded[module.name]] = package.loaded[module.name], module
    end
  end
  local function name_root(root)
    local owner = namer.access.owner_of(root)
    return owner and ("%s: data"):format(owner) or modules[root] and modules[root].name
      or "a callback, a payload or a task's local"
  end
  return route.find {
    roots = roots, open = opener(namer, own), is_wanted = is_wanted, name_root = name_root,
  }
end

--- Most saves have nothing doubtful, and so are not searched.
---@param namer retake.save.Namer
---@param roots any[]
---@param setup_roots table<any, true>
function check.run(namer, roots, setup_roots)
  if namer.hidden then
    local _, where = search(namer, roots, function(value) return rawequal(value, namer.hidden) end)
    error(("there is %s in %s, and Lua gives no way to save one"):format(
      namer.access.cannot_rewind(namer.hidden), where), 0)
  elseif not namer.inventory then
    return
  end
  local unplaced, strays = find_unplaced(namer, setup_roots), find_strays(namer)
  local late = find_late(namer)
  if next(unplaced) == nil and next(strays) == nil and next(late) == nil then
    return
  end
  local value, where = search(namer, roots, function(value)
    return unplaced[value] or strays[value] or namer.access.classify(value) == "closure"
      and not code.module_of(value) and late[code.of(value)]
  end, namer.inventory)
  if where then
    error(unplaced[value] and explain_unplaced(namer, value, where)
      or strays[value] and STRAY:format(value) or explain_late(namer, (code.of(value))), 0)
  end
end

return check
