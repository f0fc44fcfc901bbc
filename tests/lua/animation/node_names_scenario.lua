local command = require "tests.support.command"
local mannequin = require "retake.mannequin"
local pictures = require "tests.support.pictures"
local retake = require "retake"
local scenario = require "retake.scenario"

local shared = os.getenv "RETAKE_SHARED_DIR" or "../shared"

local function knight(t)
  local file <close> = io.open(shared .. "/models/knight.glb")
  if not file then t:skip "the shared models are missing" end
  return retake.load_model(shared .. "/models/knight.glb")
end

local function shown_meshes(entity)
  local count = 0
  for index in ipairs(entity.model.meshes) do
    count = count + (entity:mesh_visible(index) and 1 or 0)
  end
  return count
end

scenario("a bone's name finds the rig's own node", function(t)
  local hero = t:world():spawn { model = knight(t) }
  t:equal(hero:node "left_lower_leg", (hero:node "lowerleg.l"))
  t:equal(hero:socket "left_lower_leg", hero:socket "lowerleg.l")
  t:raises(function() hero:node "left_lower_lg" end, "'left_lower_leg'")
  t:raises(function() hero:socket "jaw" end, "'jaw' is a humanoid bone")
end)

scenario("hidden meshes rewind, and an export leaves them out", function(t)
  local world, model = t:world(), knight(t)
  local hero = world:spawn { model = model, hidden_meshes = { "2H_Sword" } }
  local recorder = world:recorder {}
  world:step(2)
  hero:set_mesh_visible("1H_Sword_Offhand", false)
  t:raises(function() hero.hidden_meshes = { "1H_Sword", "2H_Swrd" } end, "'2H_Sword'")
  world:step(2)
  t:equal(hero.hidden_meshes, { "1H_Sword_Offhand", "2H_Sword" })
  t:equal(shown_meshes(hero), #model.meshes - 2)
  recorder:seek { tick = 1 }
  t:equal(shown_meshes(hero), #model.meshes - 1)
  local folder <close> = command.folder()
  world:export(folder.path .. "/a.glb", { seconds = 0 })
  t:equal(#retake.load_model(folder.path .. "/a.glb").meshes, #model.meshes - 1)
end)

scenario("the viewer draws no hidden mesh", function(t)
  pictures.need_viewer(t)
  local canvas, world = require("retake.viewer_core").open(), t:world()
  local hero = world:spawn { model = mannequin }
  assert(canvas:stage(world))
  for _, mesh in ipairs(mannequin.meshes) do
    hero:set_mesh_visible(mannequin.nodes[mesh.node].name, false)
  end
  t:equal(canvas:stage(world) == nil, true)
end)
