-- An animator that is left out of a rewind outlives an entity that the rewind takes away.
local retake = require "retake"
local scenario = require "retake.scenario"

local model, clips = retake.mannequin, retake.mannequin.clips
local database = retake.motion_database { model = model, clips = { clips.idle, clips.walk } }
local controller = retake.controller {
  parameters = { go = "trigger" }, ik = true, default = "run",
  states = { run = clips.run, jump = clips.jump, move = database },
  transitions = { { from = "run", to = "move", when = "go", blend = "inertial" } },
}
local PLACE = { position = { 0, 1, 1 } }
local SLIDE = { property = "position", keys = { { 0, { 0, 0, 0 } }, { 1, { 9, 0, 0 } } } }
local CURVE = { parameter = "go", keys = { { 0, 0 } } }

-- Those with `true` need the entity.
local CALLS = {
  { "set_ik", true, "left_hand", PLACE },
  { "set_chain_ik", true, "head", { root = "spine", position = { 0, 1, 1 } } },
  { "look_at", true, PLACE },
  { "aim", true, "chest", PLACE },
  { "set_body_offset", true, { 0, -0.1, 0 } },
  { "constrain", true, "right_hand", { node = "chest" } },
  { "match_target", true, { position = { 0, 0, 1 }, stop = 0.9 } },
  { "predict", true, "left_foot", 0.5 },
  { "plant_feet", true },
  { "play", false, database },
  { "play", false, "move" },
  { "play", false, clips.walk },
  { "crossfade", false, "jump", 0.3, { blend = "inertial" } },
  { "trigger", false, "go" },
  { "steer", false, { velocity = { 1, 0, 0 } } },
  { "stop", false },
  { "explain", false },
  { "play", false, retake.clip { tracks = { SLIDE } } },
  { "play", false, clips.walk:with { tracks = { SLIDE } } },
  { "crossfade", false, clips.walk:with { tracks = { CURVE } }, 0.3, { blend = "inertial" } },
}

local function call(animator, each)
  local method = each[1] == "plant_feet" and retake.plant_feet or animator[each[1]]
  return method(animator, table.unpack(each, 3))
end

local function orphan_after(t, each)
  local world = t:world { interpolate = true }
  local before = world:snapshot()
  local entity = world:spawn { model = model }
  local animator = world:animator {
    entity = entity, controller = controller, root_motion = true, foot_lock = true,
    rewindable = false,
  }
  animator:on("ik", function() end)
  animator:on("pose", function() end)
  world:step(2)
  call(animator, each)
  world:step(2)
  before:restore()
  assert(animator.alive and not entity.alive)
  return world, animator
end

for number, each in ipairs(CALLS) do
  scenario(("%d: an animator goes on without its entity after %s"):format(number, each[1]),
    function(t)
      local world, animator = orphan_after(t, each)
      world:update(0.04)
      local worked, message = pcall(call, animator, each)
      assert(worked ~= each[2], message)
      assert(worked or message:find "its entity is gone", message)
      animator:explain()
      animator:add_layer { name = "arms", mask = { "spine" } }
      world:update(0.04)
      local bytes, hash = world:serialize(), world:hash()
      world:step()
      world:deserialize(bytes)
      t:equal(world:hash(), hash)
      world:step()
      animator:destroy()
    end)
end
