---@param settings table
function love.conf(settings)
  settings.window.title = "Retake"
  settings.window.width, settings.window.height = 640, 480
  settings.window.depth = 24
  settings.modules.audio = false
end
