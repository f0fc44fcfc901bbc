-- Lists the Lua names and the flags of the command that runs this file.
local command = dofile "tests/support/command.lua"
local retake = require "retake"
local scenario = require "retake.scenario"

local PRIVATE_CLASSES = { ["retake.Core"] = true, ["retake.InternalFunctions"] = true }

local function output_of(source, line)
  local status, output = command.shell(("cd %s && %s"):format(command.quote(source), line))
  return status == 0 and output or error(output, 0)
end

-- Those of the bindings are made afresh, so a stale file hides nothing. The others are written by
-- hand, and describe the nested tables that the bindings read.
local function annotations(source)
  package.path = source .. "/scripts/generate/?.lua;" .. package.path
  return require "types"(require "interface") .. output_of(source,
    "find scripts/retake/types -name '*.lua' ! -name generated.lua ! -name viewer_core.lua"
    .. " -exec cat {} + && cat scripts/retake/plant_feet.lua")
end

-- Cuts off the comment that follows a type.
local function type_in(text)
  local masked = text:gsub("%b()", function(inner) return ("x"):rep(#inner) end)
    :gsub("%b{}", function(inner) return ("x"):rep(#inner) end):gsub("([:,]) ", "%1x")
  return text:sub(1, #masked:match "%S*")
end

local function parse(text)
  local classes, aliases, class = {}, {}, nil
  for tag, rest in text:gsub("\n%-%-%-| ", "|"):gmatch "%-%-%-@(%a+) ([^\n]*)" do
    if tag == "class" then
      local name, parents = rest:match "^([%w_.]+)(.*)"
      class = classes[name] or { parents = "", fields = {} }
      classes[name], class.parents = class, class.parents .. parents
    elseif tag == "alias" then
      local name, type = rest:match "^([%w_.]+)[ |](.*)"
      aliases[name] = type_in(type)
    elseif tag == "field" and rest:find "^[%a_]" then
      local name, type = rest:match "^([%w_]+)%?? (.*)"
      class.fields[name] = (class.fields[name] or "") .. " " .. type_in(type)
    elseif tag == "operator" then
      class.fields["__" .. rest:match "%a+"] = ""
    end
  end
  return classes, aliases
end

local function each_field(classes, name, visit, is_inherited)
  local class = classes[name] or { parents = "", fields = {} }
  for field, type in pairs(class.fields) do
    visit(field, type, is_inherited)
  end
  for parent in class.parents:gmatch "[%w_.]+" do
    each_field(classes, parent, visit, true)
  end
end

-- Visits what a script may write in a value of this type: `="choice"` and `.key`.
local function each_spelling(classes, aliases, type, visit, depth)
  depth = depth or 0
  for choice in type:gmatch '"[^"%s]*"' do
    visit("=" .. choice, depth > 0)
  end
  for keys in type:gmatch "%b{}" do
    for key in keys:gmatch "([%w_]+)%??:" do
      visit("." .. key, depth > 0)
    end
  end
  -- A later release may give a name to a type that this one spells out.
  for name in (depth < 2 and type or ""):gmatch "retake%.[%w_.]+" do
    each_spelling(classes, aliases, aliases[name] or "", visit, depth + 1)
    each_field(classes, name, function(field, field_type)
      visit("." .. field, true)
      each_spelling(classes, aliases, field_type, visit, 2)
    end)
  end
end

local function add_types(list, classes, aliases)
  for name in pairs(classes) do
    each_field(classes, not PRIVATE_CLASSES[name] and name, function(field, type, is_inherited)
      list:add("class", name, field, is_inherited)
      each_spelling(classes, aliases, type, function(spelling, is_indirect)
        list:add("class", name, field .. spelling, is_inherited or is_indirect)
      end)
    end)
    for parent in (PRIVATE_CLASSES[name] and "" or classes[name].parents):gmatch "[%w_.]+" do
      list:add("class", name, ":" .. parent)
    end
  end
  for name, type in pairs(aliases) do
    each_spelling(classes, aliases, type, function(spelling, is_indirect)
      list:add("alias", name, spelling, is_indirect)
    end)
  end
end

-- Lua hides nothing, so a name of the Lua half is public once the manual or an example shows it.
local function add_modules(list, source)
  local manual = output_of(source,
    "find README.md docs examples '(' -name '*.md' -o -name '*.lua' ')' -exec cat {} +")
  local function add(module, members, prefix)
    for name in pairs(members) do
      list:add("module", module, name, prefix and not manual:find(prefix .. name .. "%f[^%w_]"))
    end
  end
  for name in output_of(source, "ls scripts/retake"):gmatch "([%w_]+)[^\n]*" do
    local found = pcall(function() return retake[name] end)
    if found or manual:find(('require "retake.%s"'):format(name), 1, true) then
      local module = require("retake." .. name)
      list:add("module", "retake." .. name, "require")
      local prefix = name ~= "rigs" and name .. "%." or nil
      add("retake." .. name, type(module) == "table" and module or {}, prefix)
    end
  end
  add("retake", retake)
  scenario.run(function(t)
    add("t", getmetatable(t).__index, "%f[%w]t:")
    add("t", t, "%f[%w]t%.")
  end)
  for _, clip in ipairs(retake.mannequin.clips) do
    list:add("module", "retake.mannequin", "clips." .. clip.name)
  end
end

-- The Lua half annotates its options where it reads them.
local function add_options(list, source)
  local text = output_of(source, "cat scripts/retake/scenario/*.lua")
  for type, name in text:gmatch "@param options%?? ([^\n]*)\n.-function %a+[.:]([%w_]+)" do
    each_spelling({}, {}, type_in(type), function(spelling)
      list:add("module", "t", name .. spelling, not list:writes("module", "t", name))
    end)
  end
end

local function add_commands(list, build)
  local program = command.quote(build .. "/bin/retake")
  for name in output_of(".", program .. " --help"):gmatch "\n  (%l+) " do
    list:add("command", name, "--help")
    for _, flag in ipairs(require("retake.commands." .. name).flags) do
      local value = flag.value and "=" or ""
      list:add("command", name, "--" .. flag.name .. value)
      list:add("command", name, flag.short and "-" .. flag.short .. value or "--help")
    end
  end
end

return function(list, source, build)
  add_types(list, parse(annotations(source)))
  add_modules(list, source)
  add_options(list, source)
  add_commands(list, build)
end
