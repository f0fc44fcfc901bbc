-- The rules of who may include what. The drawing in docs/architecture.md is their only list.
local sources = require "tests.lua.structure.sources"

local layers = {}

local DRAWING = "the drawing in docs/architecture.md"
local PUBLIC = "core/include/retake/"
-- This header belongs to the catalog. It lies in world/ so that the bindings may include it.
local CATALOG = "core/world/catalog.h"

-- A line `+- system [its public headers] -> what it uses` starts each system, and a line
-- `|  folder  what it holds` gives each of its layers. Both go from the highest to the lowest.
local function parse(drawing)
  local map, systems, system = { folders = {}, owners = {}, order = {} }, {}, nil
  for line in drawing:gmatch "[^\r\n]+" do
    local name, rest = line:match "^%+%- ([%w_]+)(.*)"
    local folder = line:match "^| +([%w_/]+)  +%S"
    if name then
      system = { name = name, uses = rest:match "%-> (.*)" or "", sees = { [name] = true } }
      table.insert(systems, 1, system)
      for header in (rest:match "%[(.-)%]" or ""):gmatch "%S+" do
        map.owners[PUBLIC .. header] = system
        table.insert(map.order, PUBLIC .. header)
      end
    elseif folder then
      local path = system.name == "lua_bindings" and folder or "core/" .. folder
      table.insert(map.order, path)
      map.folders[path] = { name = folder, system = system, depth = #map.order }
    end
  end
  local below = {}
  for _, each in ipairs(systems) do
    for used in each.uses:gmatch "[%w_.]+" do
      each.sees[used] = true
      if not used:find "%.h$" then
        assert(below[used], ("%s uses %s, which is not below it in %s"):format(each.name, used,
          DRAWING))
        for name in pairs(below[used].sees) do
          each.sees[name] = true
        end
      end
    end
    below[each.name] = each
  end
  return map
end

local function folder_of(path)
  return path:match "^lua_bindings" or path:match "^(.*)/"
end

local function why_misplaced(map, path)
  if folder_of(path) .. "/" == PUBLIC then
    return not map.owners[path] and "no system has this public header in " .. DRAWING
  elseif map.folders[folder_of(path)] then
    return nil
  elseif path:find "^core/animation/[^/]*$" then
    return "core/animation has no loose files; put it in one of the layers"
  end
  return "its folder is not in " .. DRAWING
end

local function layer_of(map, path)
  return map.folders[path == CATALOG and "core/catalog" or folder_of(path)]
end

local function why_refused(map, path, target)
  local from, to = layer_of(map, path), layer_of(map, target)
  local system = from and from.system or map.owners[path]
  local owner = to and to.system or map.owners[target]
  if not system or not owner then
    return nil -- That file is reported as misplaced.
  elseif not from and to then
    return "a public header includes only public headers"
  elseif system.name == "lua_bindings" then
    return to and target ~= CATALOG and not system.sees[owner.name]
      and "the bindings include only platform/, base/, world/ and the public headers"
  elseif not system.sees[owner.name] and (to or not system.sees[target:sub(#PUBLIC + 1)]) then
    return ("%s does not use %s in %s"):format(system.name, owner.name, DRAWING)
  elseif from and to and to.depth < from.depth then
    return ("includes point down, and %s is above %s in %s"):format(to.name, from.name, DRAWING)
  end
end

local function find_circles(includes, paths, faults)
  local finished, trail = {}, {}
  local function visit(path)
    for i, earlier in ipairs(trail) do
      if earlier == path then
        local circle = table.concat(trail, " -> ", i)
        faults[#faults + 1] = ("headers may not form a circle: %s -> %s"):format(circle, path)
        return
      end
    end
    if not finished[path] then
      table.insert(trail, path)
      for _, include in ipairs(includes[path]) do
        if include.path then
          visit(include.path)
        end
      end
      finished[table.remove(trail)] = true
    end
  end
  for _, path in ipairs(paths) do
    visit(path)
  end
end

-- Lists all that is wrong with a tree of sources, or with the drawing of it.
function layers.faults(drawing, tree)
  local map, paths = parse(drawing), sources.paths(tree)
  local faults, includes, present = {}, {}, {}
  local function report(subject, reason)
    faults[#faults + 1] = reason and subject .. ": " .. reason or nil
  end
  for _, path in ipairs(paths) do
    present[path], present[folder_of(path)] = true, true
    includes[path] = sources.includes(tree, path)
    report(path, why_misplaced(map, path))
    for _, include in ipairs(includes[path]) do
      local subject = path .. " includes " .. include.written
      if include.path then
        report(subject, why_refused(map, path, include.path))
      elseif include.written:find '^"' or include.name:find "%.%./" then
        report(subject, "an include gives the whole path from core/, or from lua_bindings/ on")
      end
    end
  end
  for _, path in ipairs(map.order) do
    report(path, not present[path] and "it is in " .. DRAWING .. ", but not in the sources")
  end
  find_circles(includes, paths, faults)
  return faults
end

return layers
