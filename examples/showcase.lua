-- A character is animated, filmed, cut to a second shot, and rewound.
--
--     retake run examples/showcase.lua                    the built-in mannequin
--     retake run examples/showcase.lua -- character.glb   any model with idle, walk and run clips
local retake = require "retake"
local track = retake.track

local path = ...
local model = path and retake.load_model(path) or retake.mannequin

--- The clip with the shortest name that has one of the words in it, trying them in turn.
---@param ... string
local function clip_named(...)
  for _, word in ipairs { ... } do
    local best
    for _, clip in ipairs(model.clips) do
      local matches = (clip.name or ""):lower():find(word, 1, true)
      if matches and (not best or #clip.name < #best.name) then
        best = clip
      end
    end
    if best then
      return best
    end
  end
  return assert(model.clips[1], "the showcase needs a model with at least one clip")
end

local idle = clip_named("idle", "survey", "stand")
local walk = clip_named("walk", "jog", "run")
local run = clip_named("running_a", "run", "sprint", "jog", "walk")

local world = retake.world()

---@param format string
---@param ... any
local function say(format, ...)
  print(("%5.2f s  "):format(world.time) .. format:format(...))
end

-- The character: gameplay sets a speed, and the controller chooses the clips.

local hero = world:spawn { name = "hero", model = model }
local animator = world:animator {
  entity = hero,
  controller = retake.controller {
    parameters = { speed = "float" },
    default = "idle",
    states = {
      idle = { motion = idle },
      walk = { motion = walk },
      run = { motion = retake.blend_1d { parameter = "speed", { 1.5, walk }, { 4, run } } },
    },
    transitions = {
      { from = "idle", to = "walk", when = "speed > 0.1", duration = 0.3 },
      { from = "walk", to = "run", when = "speed > 2", duration = 0.6 },
    },
  },
}

hero.data.speed, hero.data.wanted_speed = 0, 0
hero:after(0.5, function() hero.data.wanted_speed = 1.4 end)
hero:after(2.5, function() hero.data.wanted_speed = 4 end)
hero:on("tick", function(dt)
  hero.data.speed = retake.damp(hero.data.speed, hero.data.wanted_speed, 1, dt)
  hero.position = hero.position + hero.forward * hero.data.speed * dt
  animator:set("speed", hero.data.speed)
end)

-- Two shots: a damped chase camera, and one by the roadside that only the sequence uses.

local brain = world:brain { name = "main" }
world:vcam {
  name = "chase", follow = hero, look_at = hero, lens = { fov = 45 },
  body = retake.body.follow { offset = { -1, 1.8, -4 }, damping = 0.8 },
  aim = retake.aim.composer { offset = { 0, 1.1, 0 }, damping = 0.3 },
}
world:vcam {
  name = "roadside", enabled = false, look_at = hero, position = { 4.5, 1.2, 8 },
  lens = { fov = 35 },
  aim = retake.aim.composer { offset = { 0, 1, 0 }, damping = 0.2 },
}

---@class showcase.Lamp: retake.Entity
---@field intensity number
local lamp = world:spawn { name = "lamp", position = { -2, 2, 7 }, properties = { intensity = 0 } }
local sequencer = world:sequencer {
  sequence = retake.sequence {
    name = "fly-by", duration = 3.5,
    tracks = {
      track.camera { { vcam = "roadside", ease_in = 1.2, ease_out = 1 } },
      track.property { target = "lamp", property = "intensity", { keys = { { 0, 0 }, { 2, 1 } } } },
      track.event { { 1.5, "flash" } },
    },
  },
}
world:after(2.25, function() sequencer:play() end)

-- The account. It only reads the world, so it may keep what it likes in locals.

local narrating = true

---@param format string
local function narrator(format)
  return function(subject)
    if narrating then
      say(format, subject, lamp.intensity)
    end
  end
end

animator:on("enter", narrator "the animator enters '%s'")
sequencer:on("event", narrator "the sequence fires '%s', with the lamp at %.2f")
sequencer:on("finished", narrator "the sequence ends, back on the chase camera")
world:after(2.25, narrator "the sequence starts to blend to the roadside camera")

local function describe()
  local state, blend = animator:state(), assert(brain.blend)
  say("  '%s' is %.0f%% into '%s'; the picture is %.0f%% the roadside camera",
    state.name, 100 * state.progress, state.next, 100 * blend.weight)
  say("  hash %s", world:hash())
end

print(("Retake %s: %s, with the clips %s, %s and %s\n"):format(
  retake.version, path or "the mannequin", idle.name, walk.name, run.name))

local recorder = world:recorder { seconds = 20 }
world:run(2.85)
recorder:mark "mid-blend"
say "marked, in the middle of a transition and of a camera blend:"
describe()

local hashes = {}
for tick = 1, 3 * world.tick_rate do
  world:step()
  hashes[tick] = world:hash()
end
say("the hero has run %.1f m; hash %s", hero.position:length(), hashes[#hashes])

recorder:seek "mid-blend"
print ""
say "rewound to the mark:"
describe()

narrating = false
for tick, hash in ipairs(hashes) do
  world:step()
  assert(world:hash() == hash, ("the replay differs %d ticks after the mark"):format(tick))
end
say("played again: all %d hashes match; hash %s", #hashes, world:hash())

-- Back to the very start, for `retake view` and `retake render` to play it.
recorder:seek { tick = 0 }
return world
