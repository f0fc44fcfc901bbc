--- Writes all that a world's callbacks, `data` and tasks reach, as a graph of numbered nodes.
local code = require "retake.save.code"
local encoding = require "retake.save.encoding"
local frames = require "retake.save.frames"
local library = require "retake.save.library"
local route_to = require "retake.save.route"

local IS_PLAIN = { ["nil"] = true, boolean = true, number = true, string = true }

---@param a any
---@param b any
---@return boolean
local function is_older(a, b)
  return a.id < b.id
end

--- Equal worlds give equal bytes, unless two keys are tables that look alike.
---@param access retake.save.Access
---@param value table
---@return any[] keys, integer count
local function keys_of(access, value)
  local is_ordered, keys, count = pcall(access.keys_of, value)
  if is_ordered then
    return keys, count
  end
  keys = {}
  for key in next, value do
    keys[#keys + 1] = key
  end
  return keys, #keys
end

--- A new process finds functions only in the files that its set-up has run. This one can still load
--- the save, so it is no error.
---@param access retake.save.Access
---@param functions retake.save.Function[]
local function warn_of_late_modules(access, functions)
  local known_modules, is_used = access.notes.setup_modules or package.loaded, {}
  for _, each in ipairs(functions) do
    is_used[each.source] = true
  end
  for name in next, package.loaded do
    local path = not known_modules[name] and type(name) == "string" and not name:find "^retake%."
      and package.searchpath(name, package.path)
    if path and is_used["@" .. path] then
      known_modules[name] = true
      access.warn(("a new process cannot load this save, because the module '%s' was first "
        .. "required during play; require it at set-up"):format(name))
    end
  end
end

---@param access retake.save.Access
---@return string
return function(access)
  local classify, marks = access.classify, access.get_marks(false)
  local _, library_names = library.list(access.classes)
  local _, anchors = library.anchors(classify)
  local nodes, values, node_of, variables = {}, {}, {}, {}
  local functions, function_numbers, family, definitions = {}, {}, {}, {}
  local holders, holder = {}, nil ---@type table, any
  access.notes.kept = access.notes.kept or {}

  local function mention(value)
    if IS_PLAIN[type(value)] then
      return value
    elseif not node_of[value] then
      values[#values + 1] = value
      node_of[value], holders[value] = { number = #values }, holder
    end
    return node_of[value]
  end

  local function mention_all(list, count)
    local mentions = { n = count }
    for i = 1, count do
      mentions[i] = mention(list[i])
    end
    return mentions
  end

  local writers = {}

  function writers.object(value)
    return { access.number_of(value) }
  end

  function writers.vector(_, type, floats)
    return { "vector", type, floats }
  end

  function writers.constant(value, digest)
    return { "constant", anchors[value] or false, digest }
  end

  function writers.other(value)
    local name = access.cannot_rewind(value)
    if name then
      error(("there is %s in %s, and Lua gives no way to save one"):format(name,
        route_to(holders, value)), 0)
    end
    local metatable = debug.getmetatable(value)
    return { "other", metatable and type(metatable.__name) == "string" and metatable.__name
      or type(value) }
  end

  function writers.asset(value)
    local _, number = access.number_of(value)
    local recipe = access.recipes[value]
    if recipe and recipe.serial > (access.notes.setup_serial or math.huge) then
      for copy in next, recipe.copies do
        definitions[copy] = true
      end
      return { "built", number, recipe.builder, mention(recipe.arguments) }
    end
    -- The world keeps it, so that a quick load finds it after the game has let it go.
    access.notes.kept[value] = true
    local within = access.values_within(value)
    return { "asset", number, anchors[value] or false, mention_all(within, #within) }
  end

  function writers.table(value)
    local entries, borrowed = {}, access.borrowed[value]
    local keys, count = keys_of(access, value)
    for i = 1, count do
      entries[2 * i - 1], entries[2 * i] = mention(keys[i]), mention(rawget(value, keys[i]))
    end
    local role = definitions[value] and "definition" or access.is_state(value) and "state"
      or "other"
    return { "table", anchors[value] or false, role, borrowed ~= nil and (borrowed and 1 or 0),
      mention(debug.getmetatable(value) or false), entries }
  end

  function writers.closure(value)
    local is_state = access.is_state(value)
    local known, roles = code.of(value)
    if not function_numbers[known] and known ~= code.CELL then
      functions[#functions + 1] = code.describe(known)
      function_numbers[known] = #functions
      code.add_family(known, family)
    end
    local upvalues, own_marks = {}, marks[value]
    for i = 1, code.upvalue_count(known) do
      local name, held = debug.getupvalue(value, i)
      if name == "(no name)" then
        error("a function with no debug information cannot be saved; do not strip the script", 0)
      elseif name ~= "_ENV" then
        local id, mark = debug.upvalueid(value, i), own_marks and own_marks:sub(i, i) or ""
        if not variables[id] then
          values[#values + 1] = id
          variables[id] = { "variable", false, false, number = #values }
          variables[id][3] = mention(held)
        end
        variables[id][2] = variables[id][2] or is_state and (access.locals or mark == "+")
        table.move({ name, variables[id], mark }, 1, 3, #upvalues + 1, upvalues)
      end
    end
    return { "closure", anchors[value] or false, function_numbers[known] or 0, roles,
      own_marks ~= nil, upvalues }
  end

  local held, data, owners, stacks, all_data = {}, {}, {}, {}, access.all_data()
  for _, number in ipairs(access.needed_assets()) do
    local _, value = access.asset_at(number)
    if value ~= nil then
      held[#held + 1] = { number, mention(value) }
    end
  end
  for owner in next, all_data do
    owners[#owners + 1] = owner.alive and owner or nil
  end
  table.sort(owners, is_older)
  for i, owner in ipairs(owners) do
    data[i] = { mention(owner), mention(all_data[owner]) }
  end
  for i, stack in ipairs(access.all_stacks(false)) do
    if stack.has_frames then
      frames.name_calls(stack)
    end
    stacks[i] = { mention(stack.object), mention_all(stack, stack.n) }
  end

  local number = 1
  while values[number] ~= nil do
    local value = values[number]
    if variables[value] then
      nodes[number] = false
    elseif library_names[value] then
      nodes[number] = { "library", library_names[value] }
    else
      local sort, first, second = classify(value)
      holder = value
      nodes[number] = writers[sort](value, first, second)
    end
    number = number + 1
  end
  for _, variable in next, variables do
    nodes[variable.number] = { n = 3, table.unpack(variable, 1, 3) }
  end

  warn_of_late_modules(access, family)
  local digests = {}
  for i, known in ipairs(family) do
    digests[i] = ("<I4"):pack(known.digest)
  end
  return encoding.write {
    access.locals, functions, table.concat(digests), nodes, held, data, stacks,
  }
end
