-- A world with an object of every kind and a callback of every sort, and handles that are no use
-- in it: dead ones, another world's, and a destroyed world's.
local classes = require "scripts.generate.interface"
local internal = require("retake.core").internal
local retake = require "retake"
local samples = require "tests.lua.limits.misuse.samples"
local values = require "tests.lua.limits.misuse.values"

local among, chance = values.among, values.chance

local class_titled = {}
for _, class in ipairs(classes) do class_titled[class.title] = class end

local function class_of(value)
  local title = type(value) == "userdata" and tostring(getmetatable(value))
  return title and class_titled[title:find " connection$" and "connection" or title]
end

local function dice_of(world)
  local dice = { among = among, chance = chance }
  function dice.number(low, high) return low + (high - low) * math.random() end
  function dice.place() return { dice.number(-4, 4), dice.number(0, 3), dice.number(-4, 4) } end
  function dice.object(kind) return among(world:objects(kind)) end
  function dice.with(kind, call)
    local object = dice.object(kind)
    if object then call(object) end
  end
  return dice
end

local function add_callbacks(world, callback, keep)
  for _, class in ipairs(classes) do
    local slot, options = class.title:match "^(%w+)%.custom$", {}
    for _, option in ipairs(slot and class.options or {}) do
      options[option.name] = option.type == "any" and callback or nil
    end
    if slot then keep(world:find "fixed":add(retake[slot].custom(options))) end
  end
  world:find "fixed".enabled = true
  local track = retake.track.custom {
    on_enter = callback, update = callback, on_exit = callback, { start = 0, stop = 0.05 },
  }
  world:sequencer { sequence = retake.sequence { tracks = { track } }, repeats = 1000 }:play()
  keep(world:every(0.03, callback))
  keep(world:include { record = callback, restore = callback })
  keep(keep(world:recorder()):include { record = callback, restore = callback })
  if chance(0.3) then world.raycast = callback end
  for _, class in ipairs(classes) do
    for _, event in ipairs(class.events) do
      local source = class.title == "world" and world or among(world:objects(class.title))
      if source then keep(source:on(event.name, callback)) end
    end
  end
end

-- Gives the world's handles, as a list and by class.
local function populate(world, callback)
  local cast = { world }
  local function keep(value)
    local class = class_of(value)
    if class then
      for _, title in ipairs { class.title, class.family } do
        cast[title] = cast[title] or {}
        table.insert(cast[title], value)
      end
      cast[#cast + 1] = value
    end
    return value
  end

  local dice = dice_of(world)
  for _, system in ipairs(samples.systems) do
    if system.setup then system.setup(world) end
  end
  for _, system in ipairs(samples.systems) do
    for _, call in ipairs(system.calls) do call(world, dice) end
  end
  world.time_scale = 1
  local humanoid = world:spawn { model = samples.humanoid, avatar = samples.avatar }
  keep(world:animator { entity = humanoid })
  for _, manager in ipairs { "mixer", "clear_shot", "shot_list" } do
    keep(world[manager](world, { world:vcam {}, world:vcam { look_at = humanoid } }))
  end
  keep(world:state_camera { animator = dice.object "animator", states = { move = world:vcam {} } })
  add_callbacks(world, callback, keep)
  world:step(3)

  for _, class in ipairs(classes) do
    local slot, name = class.title:match "^(%w+)%.(.*)$"
    if class.sort == "object" and slot and class.family ~= "modifier" then
      local works, component = pcall(retake[slot][name], {})
      if works then keep(world:vcam { follow = world:find "hero" }:add(keep(component))) end
    elseif class.sort == "object" then
      local listed, objects = pcall(world.objects, world, class.title)
      keep(listed and among(objects))
    end
  end
  for _, made in ipairs(samples.made) do keep(made) end
  for _, value in ipairs {
    world, world.input, world:snapshot(), world:find "main":override(), cast.recorder[1]:take(),
    retake.vec3(1, 2, 3), retake.color(1, 1, 1), world:find "hero".rotation,
  } do
    keep(value)
  end
  return cast, keep
end

local function add_strangers(strangers, callback)
  local living, destroyed = retake.world(), retake.world()
  for _, world in ipairs { living, destroyed } do
    for _, handle in ipairs((populate(world, callback))) do
      if class_of(handle).sort == "object" then table.insert(strangers, handle) end
    end
  end
  destroyed:destroy()
  return living
end

-- `on_callback` is called from inside every callback, and `on_frame` after every frame.
return function(on_callback, on_frame)
  local stage, strangers = { is_set = false }, {}
  local cast, keep

  function stage.callback(...)
    if not stage.is_set then return end
    for i = 1, select("#", ...) do stage.keep((select(i, ...))) end
    return on_callback(...)
  end

  function stage.keep(value)
    local class = class_of(value)
    if class and class.title == "world" then
      pcall(internal.watch, value, { frame = on_frame })
    elseif class and (#(cast[class.title] or {}) < 8 or chance(0.1)) then
      keep(value)
    end
  end

  function stage.renew()
    stage.is_set = false
    stage.world = retake.world { interpolate = chance(0.5), threads = among { 1, 1, 2 } }
    cast, keep = populate(stage.world, stage.callback)
    stage.keep(stage.world)
    stage.is_set = true
  end

  function stage.any() return among(cast) end

  function stage.instance(class)
    return among(cast[class.title == "object" and class_of(among(cast)).title or class.title] or {})
  end

  -- One of the same class as `like`, if there is one.
  function stage.stranger(like)
    local start = math.random(#strangers)
    for i = 0, like and #strangers - 1 or -1 do
      local stranger = strangers[(start + i) % #strangers + 1]
      if class_of(stranger) == class_of(like) then return stranger end
    end
    return strangers[start]
  end

  internal.watch(add_strangers(strangers, stage.callback), { frame = on_frame })
  stage.renew()
  return stage
end
