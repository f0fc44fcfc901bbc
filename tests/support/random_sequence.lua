--- Seeded sequences of every kind of track, and a stage to play them on.
local retake = require "retake"
local slider = require "tests.support.slider"
local track = retake.track

local random = math.random
local DURATION = 4

local function pick(choices)
  return choices[random(#choices)]
end

--- Often on a whole tick or on another section's end, where mistakes gather.
local function any_time()
  return random(2) == 1 and random(0, 2 * DURATION) / 2 or random() * DURATION
end

local function spanned(section)
  local a, b = any_time(), any_time()
  section.start, section.stop = math.min(a, b), math.max(a, b)
  return section
end

local function eased(section)
  section.ease_in, section.ease_out = pick { 0, 0, 0.5 }, pick { 0, 0, 0.7 }
  section.weight = pick { 1, 1, 0.5, 2 }
  return spanned(section)
end

local function mixed(section)
  section.mode = pick { "absolute", "absolute", "additive", "relative" }
  return eased(section)
end

local function keys(value)
  return { { 0, value() }, { 0.1 + random() * 3, value() }, { DURATION, value() } }
end

local function point()
  return { random(-9, 9), random(-9, 9), random(-9, 9) }
end

local function several(definition, section)
  for i = 1, random(3) do
    definition[i] = section()
  end
  return definition
end

local clips = {
  slider.clip("wave", 0, 4, { nodes = { "arm" } }),
  slider.clip("stride", 0, 2, { duration = 0.7 }):with {
    root_motion = { node = "body" }, events = { { 0, "lift" }, { 0.3, "step" }, { 0.7, "land" } },
  },
  retake.clip { tracks = { { property = "level", keys = { { 0, 0 }, { 0.9, 3 } } } } },
}

local random_sequence = {}

local makers = {
  function(finish)
    local definition = { target = pick { "a", "b" }, property = "level", finish = finish }
    return track.property(several(definition, function() return mixed { keys = keys(random) } end))
  end,
  function(finish)
    return track.transform(several({ target = pick { "a", "drone" }, finish = finish }, function()
      return mixed { position = keys(point), rotation = { yaw = random(-80, 80) } }
    end))
  end,
  function(finish)
    return track.visibility { target = "b", finish = finish, spanned { value = false } }
  end,
  function(finish)
    return track.attach { target = "b", finish = finish, spanned { parent = "a" } }
  end,
  function(finish)
    local definition = { target = "a", finish = finish, accumulate = random(3) == 1 }
    return track.animation(several(definition, function()
      return eased { clip = pick(clips), rate = pick { 1, 1.5, -1 } }
    end))
  end,
  function()
    return track.camera(several({}, function() return eased { vcam = pick { "near", "far" } } end))
  end,
  function()
    return track.event(several({}, function() return { any_time(), "e" .. random(99) } end))
  end,
  function(_, options)
    return track.custom(several({ on_enter = options.on_enter, on_exit = options.on_exit,
      update = options.update or function() end }, function() return spanned {} end))
  end,
  function(_, options)
    return track.subtitle(several({}, function()
      return eased { text = "line " .. random(99),
        until_released = options.waits and random(2) == 1 }
    end))
  end,
  function(_, options)
    return track.audio(several({ target = pick { false, "a" } or nil }, function()
      return eased { file = "sound " .. random(99), offset = pick { 0, 1 }, rate = pick { 1, 0.6 },
        volume = keys(random), loop = random(2) == 1,
          until_released = options.waits and random(4) == 1 }
    end))
  end,
  function(finish, options, depth)
    local child = depth < 2 and random_sequence.sequence(options, depth + 1) or retake.sequence {}
    local section = eased { sequence = child, rate = pick { 1, 2, 0.7 }, offset = pick { 0, 1 } }
    return track.sequence { finish = finish, section }
  end,
}

--- `options` may hold the functions of custom sections, `restores` to keep nothing, and `waits` for
--- sections that last until they are released.
function random_sequence.sequence(options, depth)
  local tracks = {}
  for i = 1, random(4, 9) do
    local finish = not options.restores and pick { false, "keep", "restore" } or nil
    tracks[i] = pick(makers)(finish or nil, options, depth or 0)
  end
  local spawnables = not depth and { drone = spanned {} } or nil
  return retake.sequence { duration = DURATION, tracks = tracks, spawnables = spawnables }
end

--- A world with every target, and a function that describes all that can be seen of it.
function random_sequence.stage(t, tick_rate)
  local world = t:world { tick_rate = tick_rate }
  local brain = world:brain {}
  world:vcam {}
  world:vcam { name = "near", position = { 1, 0, 0 }, enabled = false }
  world:vcam { name = "far", position = { 0, 9, 0 }, enabled = false }
  local a = world:spawn {
    name = "a", model = slider.model, position = { 1, 2, 3 }, properties = { level = 7.0 },
  }
  world:spawn { name = "b", properties = { level = -1.0 } }
  return world, function()
    world:update(0)
    local seen = { tostring(brain.output.position), tostring((a:node "arm")) }
    for _, entity in ipairs(world:entities()) do
      seen[#seen + 1] = ("%s %s %s %s %s %.17g"):format(entity.name, entity.position,
        entity.rotation, entity.visible, entity.parent, entity.properties.level or 0)
    end
    for _, subtitle in ipairs(world:subtitles()) do
      seen[#seen + 1] = ("%s %.9g"):format(subtitle.text, subtitle.weight)
    end
    for _, sound in ipairs(world:sounds()) do
      seen[#seen + 1] = ("%s %.17g %.9g"):format(sound.file, sound.time, sound.volume)
    end
    return table.concat(seen, "\n")
  end
end

return random_sequence
