-- A blend tree and motion matching side by side, with the same stick.
--
--     retake view examples/motion_matching.lua                          clips made in code
--     retake view examples/motion_matching.lua -- captures              a folder of captures
--     retake view examples/motion_matching.lua -- captures hero.glb     the same on any humanoid
--
-- Input: "move" walks, and "run" held makes it a run. Until you touch them, a tour steers.
local retake = require "retake"
local system = require "retake.system"
local vec3 = retake.vec3

local folder, model_path = ...
local model = model_path and retake.load_model(model_path) or retake.mannequin
local WALK_SPEED, RUN_SPEED = 1.2, 3

-- Each leg of the tour has its seconds and its velocity: starts, turns, an about-turn and stops.
local TOUR = {
  { 1, vec3(0, 0, 0) }, { 2.5, vec3(0, 0, WALK_SPEED) }, { 2.5, vec3(WALK_SPEED, 0, 0) },
  { 2.5, vec3(-WALK_SPEED, 0, 0) }, { 2, vec3(0, 0, 0) }, { 2.5, vec3(0, 0, -RUN_SPEED) },
  { 1.5, vec3(0, 0, RUN_SPEED) }, { 2, vec3(0, 0, 0) },
}

--- Every clip of every file in a folder, just as it loads. The database does the rest.
---@param path string
---@return retake.Clip[]
local function load_captures(path)
  local names, clips = assert(system.list(path)), {}
  table.sort(names)
  for _, name in ipairs(names) do
    local stem, extension = name:match "^([^.].*)%.(%w+)$"
    if stem and ({ bvh = true, fbx = true, glb = true, gltf = true })[extension:lower()] then
      local capture = retake.load_model(path .. "/" .. name)
      assert(capture.avatar or #capture.clips == 0, name .. " is not of a humanoid")
      for _, clip in ipairs(capture.clips) do
        clips[#clips + 1] = clip:with { name = stem, humanoid = true }
      end
    end
  end
  assert(#clips > 0, path .. " has no BVH, FBX or glTF file with a clip")
  return clips
end

---@param name string
---@return retake.Clip
local function cycle(name)
  return retake.mannequin.clips[name]:with { humanoid = model ~= retake.mannequin }
end

-- A tree needs tidy cycles, so it keeps the mannequin's even when there are captures.
local idle, walk, run = cycle "idle", cycle "walk", cycle "run"
local tree = retake.blend_1d {
  name = "tree", parameter = "speed",
  { 0, idle }, { walk:gait(model).speed, walk }, { run:gait(model).speed, run },
}
local database = retake.motion_database {
  name = "database", model = model, clips = folder and load_captures(folder) or { idle, walk, run },
}

local world = retake.world { locals = true }
local blended = world:spawn { name = "blend tree", model = model, position = { -1.3, 0, 0 } }
local matched = world:spawn { name = "motion matching", model = model, position = { 1.3, 0, 0 } }
world:animator { entity = blended, foot_lock = true }:play(tree)
world:animator { entity = matched, foot_lock = true, root_motion = true }:play(database)

local is_touring, toured = true, 0

---@param dt number
---@return retake.Vec3
local function wanted_velocity(dt)
  local stick = world.input:axis "move"
  is_touring = is_touring and stick:length() == 0
  if not is_touring then
    stick = stick:length() > 1 and stick:normalized() or stick
    -- The camera looks along +Z, so the right of the screen is -X.
    return vec3(-stick.x, 0, stick.z) * (world.input:down "run" and RUN_SPEED or WALK_SPEED)
  end
  toured = toured + dt
  local left = toured
  for _, leg in ipairs(TOUR) do
    left = left - leg[1]
    if left < 0 then
      return leg[2]
    end
  end
  toured = left
  return TOUR[1][2]
end

local velocity = vec3(0, 0, 0)

world:on("tick", function(dt)
  local wanted = wanted_velocity(dt)
  -- This is all that motion matching needs.
  matched.animator:steer { velocity = wanted }

  -- With a tree, the script moves and turns the body, and the clips follow its speed.
  velocity = velocity:lerp(wanted, 1 - retake.math.pow(0.01, dt / 1.2))
  blended.position = blended.position + velocity * dt
  blended.animator:set("speed", velocity:length())
  if wanted:length() > 0 then
    local yaw = math.deg(retake.math.atan(wanted.x, wanted.z))
    local facing = retake.quat.axis_angle({ 0, 1, 0 }, yaw)
    blended.rotation = blended.rotation:slerp(facing, 1 - retake.math.pow(0.01, dt / 0.8))
  end
end)

for _, entity in ipairs { blended, matched } do
  entity:on("draw", function(draw)
    draw:text(entity.name, entity.render_position + vec3(0, 2.05, 0))
  end)
end

local pair = world:group { blended, matched }
world:brain { name = "main" }
world:vcam {
  name = "both", follow = pair, look_at = pair,
  body = retake.body.follow { offset = { 0, 2, -4.5 }, binding = "world", damping = 0.8 },
  aim = retake.aim.composer { offset = { 0, 0.8, 0 } },
}

return world
