function love.conf(settings)
  settings.window.width = 640
  settings.window.height = 360
end
