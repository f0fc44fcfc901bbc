-- retake.load_model, skipping the scenario where the file needs Assimp and the build has none.
local retake = require "retake"

return function(t, path, options)
  local loaded, model = pcall(retake.load_model, path, options)
  if not loaded and model:find("RETAKE_ASSIMP", 1, true) then
    t:skip "built without Assimp"
  end
  return loaded and model or error(model, 0)
end
