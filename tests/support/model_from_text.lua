-- Loads a model from a file of that name, which holds the text and is then removed.
local command = require "tests.support.command"
local load_model = require "tests.support.load_model"

return function(t, name, text, options)
  local folder <close> = command.folder()
  return load_model(t, folder:write(name, text), options)
end
