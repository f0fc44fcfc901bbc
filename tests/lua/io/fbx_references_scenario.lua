-- Files from Maya, Max and Blender, against what ufbx makes of them.
local check = require "tests.support.fbx_reference"
local command = require "tests.support.command"
local retake = require "retake"
local scenario = require "retake.scenario"

local folder = (os.getenv "RETAKE_SHARED_DIR" or "../shared") .. "/fbx/"

scenario("every shared FBX file rests and moves as its reference does", function(t)
  if not io.open(folder .. "README.md") then
    t:skip("no FBX files in " .. folder)
  end
  local checked = 0
  for _, name in ipairs(command.list(folder, "%.lua$")) do
    local path = folder .. name
    local model = retake.load_model(path:sub(1, -4) .. "fbx")
    local agrees, difference = pcall(check, model, dofile(path))
    assert(agrees, ("%s: %s"):format(path, difference))
    checked = checked + 1
  end
  assert(checked > 0)
end)
