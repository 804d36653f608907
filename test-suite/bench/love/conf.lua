function love.conf(settings)
  settings.window.width = 960
  settings.window.height = 540
  settings.window.vsync = 0
  settings.modules.audio = false
end
