-- Every function, method and property, called with what it cannot expect: the outcome is an error
-- or a result, and a call that is refused changes nothing. The interface is read from its own
-- description, so whatever is added to it is tried too.
-- RETAKE_SEEDS=500 runs more than the usual few; RETAKE_TRACE=1 prints each call before it is made.
local classes = require "scripts.generate.interface"
local command = require "tests.support.command"
local new_stage = require "tests.lua.limits.misuse.stage"
local retake = require "retake"
local samples = require "tests.lua.limits.misuse.samples"
local scenario = require "retake.scenario"
local values = require "tests.lua.limits.misuse.values"

local SEEDS, TRACE = tonumber(os.getenv "RETAKE_SEEDS") or 3, os.getenv "RETAKE_TRACE"
local CALLS_A_WORLD, FRAMES_A_CALL = 250, 8
local OPERATORS = { "+", "-", "*", "/", "==", "<", "..", "and #", "and -" }
local among, chance = values.among, values.chance

-- Each target has a name, a `call`, and the parameters that it takes.
local targets, targets_of = {}, {}

local function add_targets(class)
  local self = { name = "self", class = class }
  local function add(name, call, parameters)
    targets[#targets + 1] = { name = class.title .. name, call = call, parameters = parameters }
    table.insert(targets_of[class.title], targets[#targets])
  end
  targets_of[class.title] = {}
  for _, member in ipairs(class.functions) do
    local parameters = { table.unpack(values.parameters(member.type:match "%b()":sub(2, -2))) }
    if class.sort == "functions" then
      local group = class.title == "retake" and retake or retake[class.title:match "%.(.*)"]
      add("." .. member.name, group[member.name], parameters)
    else
      table.insert(parameters, 1, self)
      add(":" .. member.name, nil, parameters)
      targets[#targets].method = member.name
    end
  end
  for _, property in ipairs(class.properties) do
    local name = property.name
    add("." .. name, function(object) return object[name] end, { self })
    add("." .. name .. " =", function(object, value) object[name] = value end,
      { self, { name = name, type = property.type } })
  end
  if class.sort ~= "functions" then
    add(" as text", tostring, { self })
    add("[key]", function(object, key) return object[key] end, { self, { type = "any" } })
    for _, operator in ipairs(class.title:find "^[vq][eu][ca][3t]$" and OPERATORS or {}) do
      add(" " .. operator, load(("local a, b = ... return a %s b"):format(operator)),
        { self, { type = "any" } })
    end
  end
end

for _, class in ipairs(classes) do
  if class.sort ~= "struct" and class.title ~= "retake.internal" then add_targets(class) end
end

local function arguments_for(stage, target, self, folder)
  local sample = chance(0.9) and among(samples.arguments[target.name] or {})
  local arguments = table.move(sample or {}, 1, sample and sample.n or 0, 1, {})
  arguments.n = #target.parameters
  for i, parameter in ipairs(sample and {} or target.parameters) do
    if parameter.class then
      arguments[i] = self or stage.instance(parameter.class)
    elseif not parameter.optional or chance(0.7) then
      arguments[i] = values.fitting(stage, parameter.type)
    end
  end
  local found, method = pcall(function() return arguments[1][target.method] end)

  if arguments.n > 0 and chance(arguments.n > 1 and 0.6 or 0.4) then
    local first = target.parameters[1].class and arguments.n > 1 and chance(0.85) and 2 or 1
    local i = math.random(first, arguments.n)
    arguments[i] = values.spoilt(stage, arguments[i])
  end
  for i, parameter in ipairs(target.parameters) do
    local given = type(arguments[i])
    if parameter.name == "path" and (given == "string" or given == "number") then
      arguments[i] = ("%s/%s%s"):format(folder.path, arguments[i], among { "", ".glb", ".take" })
    end
  end
  -- A frame of a day is no misuse either, where the script has asked for it.
  local world = arguments[1]
  if target.name == "world:update" and getmetatable(world) == "world" and world.alive then
    world.max_frame_time = math.min(world.max_frame_time, 1)
  end
  return target.call or found and method, arguments
end

local function show(value, depth)
  if type(value) ~= "table" then return select(2, pcall(tostring, value)):sub(1, 40) end
  local parts = {}
  for key, part in next, depth < 5 and value or {} do
    if #parts == 8 then break end
    parts[#parts + 1] = show(key, 5) .. "=" .. show(part, depth + 1)
  end
  return "{" .. table.concat(parts, ", ") .. "}"
end

local function hash_of(world) return select(2, pcall(world.hash, world)) end

local function misuse(seed)
  local folder <close> = command.folder()
  local stage, try
  local depth, frames, callbacks, inner_calls = 0, 0, 0, 0
  local refused, accepted, from_callbacks, faults = 0, 0, 0, {}

  stage = new_stage(function(state)
    callbacks = callbacks + 1
    if depth < 3 and inner_calls < 12 and chance(0.3) then
      inner_calls, from_callbacks = inner_calls + 1, from_callbacks + 1
      -- What a callback is handed, such as a pose editor, may be of use only now.
      local own = chance(0.5) and targets_of[getmetatable(state)]
      try(among(own or targets), own and state)
    end
    if chance(0.01) then among { error, coroutine.yield }(values.odd(stage)) end
    if chance(0.02) and type(state) == "table" then state.position = values.odd(stage) end
    if chance(0.02) then return values.odd(stage) end
  end, function()
    -- A million steps are no misuse, but would take long.
    frames = frames + 1
    assert(frames <= FRAMES_A_CALL or not stage.is_set, "enough frames")
  end)

  function try(target, self)
    local call, arguments = arguments_for(stage, target, self, folder)
    if not call then return end
    if depth == 0 then frames, inner_calls = 0, 0 end
    if TRACE then io.stderr:write(("  "):rep(depth), target.name, " ", show(arguments, 0), "\n") end
    local world = stage.world
    local was_set = stage.is_set
    stage.is_set = false
    local before, progress = hash_of(world), callbacks + frames
    stage.is_set = was_set

    depth = depth + 1
    local ok, result = pcall(call, table.unpack(arguments, 1, arguments.n))
    depth = depth - 1
    if ok then
      accepted = accepted + 1
      stage.keep(result)
    elseif progress == callbacks + frames then
      refused, stage.is_set = refused + 1, false
      if before:find "^%x+$" and hash_of(world) ~= before then
        faults[#faults + 1] = ("%s %s changed the world, and was refused: %s")
          :format(target.name, show(arguments, 0), result)
      end
      stage.is_set = was_set
    end
  end

  local step = { name = "a frame", parameters = {} }
  function step.call()
    stage.world:step()
    for _, brain in ipairs(stage.world:objects "brain") do
      local shown = ("%s %s"):format(brain.output.position, brain.output.rotation)
      faults[#faults + 1] = (shown:find "nan" or shown:find "inf") and "it shows " .. shown or nil
    end
  end
  local order = table.move(targets, 1, #targets, 1, {})
  for i = #order, 1, -1 do
    table.insert(order, table.remove(order, math.random(i)))
  end
  -- The collector takes a step at every allocation.
  collectgarbage("incremental", 100, 100, 1)
  if seed % 3 == 0 then collectgarbage("generational", 1) end
  for i, target in ipairs(order) do
    if i % CALLS_A_WORLD == 0 or not stage.world.alive then stage.renew() end
    for _ = 1, target.name:find "^retake" and 6 or target.method and 4 or 1 do try(target) end
    if i % 10 == 0 then try(step) end
  end

  assert(#faults == 0, table.concat(faults, "\n"))
  assert(refused > #targets / 4 and accepted > #targets / 4 and from_callbacks > 20,
    ("too little was tried: %d refused, %d accepted, %d from callbacks")
      :format(refused, accepted, from_callbacks))
  if TRACE then print(refused, accepted, from_callbacks) end
end

scenario("whichever object is destroyed, the world goes on", function(t)
  math.randomseed(1)
  local stage = new_stage(function() end, function() end)
  local world, refused = stage.world, {}
  local function destroy(object, kind)
    local snapshot = world:snapshot()
    refused[#refused + 1] = not pcall(object.destroy, object) and kind or nil
    world:step(2)
    snapshot:restore()
  end
  -- No page names these, but `world:objects` finds them.
  for _, kind in ipairs {
    "frame clock", "cast", "sequence shot", "original value", "fade", "trigger", "shape", "socket",
    "animation overlay", "vcam order", "data",
  } do
    local is_there, objects = pcall(world.objects, world, kind)
    if is_there and objects[1] then destroy(objects[1], kind) end
  end
  for _, class in ipairs(classes) do
    local object = class.sort == "object" and class.title ~= "object" and stage.instance(class)
    if object and object ~= world then destroy(object, class.title) end
  end
  t:equal(refused, { "frame clock", "cast", "input", "springs" })
end)

for seed = tonumber(os.getenv "RETAKE_FIRST_SEED") or 1, SEEDS do
  scenario(("misuse %d is met with errors, and changes nothing"):format(seed), function()
    math.randomseed(seed)
    misuse(seed)
  end)
end
