-- Checks a file with the Khronos glTF validator, which npm installs in the build folder.
local command = dofile "tests/support/command.lua"
local system = require "retake.system"

-- A newer validator has new rules, so it must not arrive without a commit.
local VERSION = "2.0.0-dev.3.10"

local home = (os.getenv "RETAKE_BUILD_DIR" or "build") .. "/validator-" .. VERSION
local folder = home .. "/node_modules/gltf-validator"

-- The lock keeps tests that run in parallel from using half an installation.
local function install(t)
  local status, output = command.program("flock", home .. ".lock", "sh", "-c",
    ("test -d %s || timeout 50 npm install --no-save --no-package-lock --ignore-scripts "
      .. "--prefix %s gltf-validator@%s")
      :format(command.quote(folder), command.quote(home), VERSION))
  if status ~= 0 then
    t:skip(("npm could not install gltf-validator %s\n%s"):format(VERSION, output))
  end
end

return function(t, path)
  if not command.on_windows then
    install(t)
  elseif not system.kind_of(folder) then
    t:skip(("it needs gltf-validator %s in %s"):format(VERSION, folder))
  end
  local status, output = command.program("node", "tests/support/validate_gltf.js", folder, path)
  assert(status == 0, output)
end
