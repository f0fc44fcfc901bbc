-- The C sources of core/ and lua_bindings/, as a table from path to text, and ways to read them.
local system = require "retake.system"

local sources = {}

function sources.text_of(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read "a"
end

local function gather(folder, tree)
  for _, name in ipairs(assert(system.list(folder))) do
    local path = folder .. "/" .. name
    if system.kind_of(path) == "folder" then
      gather(path, tree)
    elseif name:find "%.[ch]$" or name:find "%.inc$" or name:find "%.cpp$" then
      tree[path] = sources.text_of(path)
    end
  end
  return tree
end

function sources.read()
  return gather("lua_bindings", gather("core", {}))
end

function sources.paths(tree)
  local paths = {}
  for path in pairs(tree) do
    paths[#paths + 1] = path
  end
  table.sort(paths)
  return paths
end

-- Gives each include's `name`, its `written` form, and its `path` if the tree has that file.
function sources.includes(tree, path)
  local includes = {}
  for written, name in ("\n" .. tree[path]):gmatch '\n *# *include *(["<]([^">]+)[">])' do
    local include = { name = name, written = written }
    for _, root in ipairs { "", "core/", "core/include/" } do
      include.path = tree[root .. name] and root .. name or include.path
    end
    includes[#includes + 1] = include
  end
  return includes
end

local function end_of_literal(text, at, quote)
  repeat
    local found = text:find("[\\" .. quote .. "]", at + 1) or #text
    local escaped = text:sub(found, found) == "\\"
    at = escaped and found + 1 or found
  until not escaped
  return at
end

-- Gives the text without its comments, strings and characters.
function sources.code_of(text)
  local pieces, from = {}, 1
  while true do
    local at = text:find("[\"'/]", from)
    if not at then
      return table.concat(pieces, " ") .. " " .. text:sub(from)
    end
    pieces[#pieces + 1] = text:sub(from, at - 1)
    local two = text:sub(at, at + 1)
    if two == "/*" then
      at = (text:find("*/", at + 2, true) or #text) + 1
    elseif two == "//" then
      at = (text:find("\n", at, true) or #text + 1) - 1
    elseif not two:find "^/" then
      at = end_of_literal(text, at, two:sub(1, 1))
    end
    from = at + 1
  end
end

-- Fails unless the faults are just these, in this order.
function sources.expect(faults, expected)
  local found, wanted = table.concat(faults, "\n"), table.concat(expected, "\n")
  assert(found == wanted, "\n" .. found .. (wanted ~= "" and "\nis not\n" .. wanted or ""))
end

return sources
