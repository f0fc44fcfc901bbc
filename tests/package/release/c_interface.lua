-- Lists what the public headers declare. The preprocessor gives the declarations, and a small
-- program prints the sizes and the constants.
local command = dofile "tests/support/command.lua"

local function output_of(line, ...)
  local status, output = command.shell(line:format(...))
  return status == 0 and output or error(output, 0)
end

-- Gives one spelling to what C lets people write in several ways.
local function tidy(text)
  return (text:gsub('__attribute__%(%(visibility%("default"%)%)%)', "RTK_API")
    :gsub("__attribute__%s*%b()", ""):gsub("%f[%w_]_Bool%f[^%w_]", "bool")
    :gsub("%f[%w_]extern ", ""):gsub("%f[%w_]struct (rtk_[%w_]+%s*%*)", "%1")
    :gsub("%s+", " "):gsub("([*(]) ", "%1"):gsub(" ([;,)])", "%1"):match "^ ?(.-) ?$")
end

-- A caller does not depend on the names of parameters.
local function without_parameter_names(text)
  return (text:gsub("%b()", function(parameters)
    return not parameters:find "^%(%*" and parameters:gsub("([%w_]) [%w_]+([,)[])", "%1%2")
      :gsub("([^(]%*)[%w_]+([,)[])", "%1%2")
  end))
end

local function members_of(body)
  local members = without_parameter_names(body):gsub("[^;{]+;", function(declaration)
    local type, names = declaration:match "^([%w_ ]+ )([%w_*%[%]]+,.*);$"
    return type and type .. names:gsub(", ", ";" .. type) .. ";"
  end)
  -- Padding at the end is room for new members.
  return tidy(members:sub(2, -2):gsub(" uint8_t unused%[%d+%]; $", ""))
end

-- Splits C at the end of each declaration, and leaves out the bodies of inline functions.
local function declarations_in(text)
  local bodies = {}
  text = tidy(text):gsub("%) ?%b{}", ");"):gsub("%b{}", function(body)
    bodies[#bodies + 1] = body
    return "@" .. #bodies
  end)
  local next_declaration = text:gmatch " ?([^;]+);"
  return function()
    local declaration = next_declaration()
    return declaration, declaration and bodies[tonumber(declaration:match "@(%d+)")]
  end
end

-- Gives the text and the macros of each public header that including this one brings in.
local function preprocess(include, header)
  local files, file = {}, nil
  local text = output_of("echo '#include <%s>' | cc -std=c11 -E -dD -I %s -", header, include)
  for line in text:gmatch "[^\n]+" do
    local path = line:match '^# %d+ "(.*)"'
    if path then
      local name = path:match "/(retake/[%w_]+%.h)$"
      file = name and (files[name] or { macros = {} })
      files[name or ""] = file
    elseif file and line:find "^#" then
      local directive, name, rest = line:match "^#(%a+) (RTK_[%w_]+)(.*)"
      file.macros[name or ""] = directive == "define" and rest or nil
    elseif file then
      file[#file + 1] = line
    end
  end
  return files
end

local function is_number(macros, definition)
  local rest = definition:gsub("%f[%w_]%d[%w.]*", "0"):gsub("RTK_[%w_]+", function(name)
    return macros[name] and is_number(macros, macros[name]) and "0"
  end)
  return rest:find "^ [0 ()<>|*/+-]+$" ~= nil
end

-- Limits, counts and format versions may rise. Every other constant is fixed.
local function may_rise(name)
  return name:find "^RTK_MAX_" or name:find "_COUNT$" or name:find "_VERSION$"
end

-- Lists one declaration, notes the numbers that it needs from the compiler, and gives its names.
local function add_declaration(list, numbers, declaration, body)
  local keyword, tag = declaration:match "(%a+) ?([%w_]*) @"
  if declaration:find "enum [%w_ ]*@" then
    local names = {}
    tag = declaration:match "enum ([%w_]+)"
    for name in body:gmatch "[{,] ?([%w_]+)" do
      names[#names + 1] = name
      numbers[name] = may_rise(name) and { "limit", name } or { "enum", tag or "unnamed", name }
    end
    return tag and { tag } or names
  elseif keyword then
    tag = declaration:match "@%d+ ([%w_]+)" or tag
    list:set("struct", tag, members_of(body))
    numbers[("sizeof(%s)"):format(declaration:find "^typedef" and tag or keyword .. " " .. tag)] =
      { "size", tag }
    return { tag }
  end
  local name = declaration:match "%(%*([%w_]+)%)%(" or declaration:match "([%w_]+)[([]"
    or declaration:match "([%w_]+)$"
  if declaration:find "^typedef struct" then
    return { name }
  elseif declaration:find "^struct [%w_]+$" or declaration:find "^_Static_assert" then
    return {}
  end
  local kind = declaration:match "^typedef" or declaration:find "%(" and "function" or "data"
  list:set(kind, name, without_parameter_names(declaration))
  return { name }
end

local function add_numbers(list, numbers, include, headers)
  local folder <close> = command.folder()
  local lines = { "#include <stdio.h>", (headers:gsub("%S+", "#include <%0>")), "int main(void) {" }
  for expression in pairs(numbers) do
    lines[#lines + 1] = ('printf("%s=%%.17g\\n", (double)(%s));'):format(expression, expression)
  end
  local source = command.quote(folder:write("numbers.c", table.concat(lines, "\n") .. "}\n"))
  local program = command.quote(folder.path .. "/numbers")
  local output = output_of("cc -std=c11 -w -I %s %s -o %s && %s", include, source, program, program)
  for expression, value in output:gmatch "([^\n]+)=(%S+)" do
    local kind, name, enumerator = table.unpack(numbers[expression])
    if enumerator then
      list:add(kind, name, enumerator .. "=" .. value)
    else
      list:set(kind, name, value)
    end
  end
end

return function(list, include_folder)
  local include = command.quote(include_folder)
  local headers = output_of("cd %s && ls retake/*.h", include)
  local numbers, macros, names_in, includes = {}, {}, {}, {}
  for header in headers:gmatch "%S+" do
    includes[header] = preprocess(include, header)
    local file, names = includes[header][header], {}
    for declaration, body in declarations_in(table.concat(file, " ")) do
      for _, name in ipairs(add_declaration(list, numbers, declaration, body)) do
        names[#names + 1] = name
      end
    end
    for name, definition in pairs(file.macros) do
      names[#names + 1], macros[name] = name, definition
    end
    names_in[header] = names
  end

  for header, files in pairs(includes) do
    for included in pairs(files) do
      list:add("header", header, included, included == header)
      for _, name in ipairs(names_in[included]) do
        list:add("header", header, name, included ~= header)
      end
    end
  end
  for name, definition in pairs(macros) do
    if definition:find "^%(" then
      list:set("macro", name, (definition:match "%b()":gsub("[%w_]+", "_"):gsub(" ", "")))
    elseif is_number(macros, definition) then
      numbers[name] = { may_rise(name) and "limit" or "constant", name }
    end
  end
  add_numbers(list, numbers, include, headers)
end
