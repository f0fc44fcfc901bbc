-- Checks a file with the Khronos glTF validator, which npm installs in the build folder.
local command = dofile "tests/support/command.lua"

-- A newer validator has new rules, so it must not arrive without a commit.
local VERSION = "2.0.0-dev.3.10"

local home = (os.getenv "RETAKE_BUILD_DIR" or "build") .. "/validator-" .. VERSION
local folder = command.quote(home .. "/node_modules/gltf-validator")

return function(t, path)
  -- The lock keeps tests that run in parallel from using half an installation.
  local status, output = command.shell(("flock %s sh -c %s"):format(command.quote(home .. ".lock"),
    command.quote(("test -d %s || timeout 50 npm install --no-save --no-package-lock "
      .. "--ignore-scripts --prefix %s gltf-validator@%s")
      :format(folder, command.quote(home), VERSION))))
  if status ~= 0 then
    t:skip(("npm could not install gltf-validator %s\n%s"):format(VERSION, output))
  end
  status, output =
    command.shell(("node tests/support/validate_gltf.js %s %s"):format(folder, command.quote(path)))
  assert(status == 0, output)
end
