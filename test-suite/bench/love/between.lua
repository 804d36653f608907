-- What sprites.scm does between ticks, in LÖVE.

return function(count, file)
  local bytes = assert(io.open(file, "rb")):read("*a")
  local image = love.graphics.newImage(love.filesystem.newFileData(bytes, "coin.png"))
  image:setFilter("nearest")
  local batch = love.graphics.newSpriteBatch(image, count, "stream")

  local frames, sprites = {}, {}
  for i = 0, 3 do
    frames[i] = love.graphics.newQuad(12 * i, 0, 12, 12, image)
  end
  for i = 1, count do
    sprites[i] = {x = math.random() * 948, y = math.random() * 528, frame = frames[i % 4],
                  vx = math.random() * 200 - 100, vy = math.random() * 200 - 100}
  end

  return function()
    batch:clear()
    for i = 1, #sprites do
      local s = sprites[i]
      local x, y = s.x, s.y
      s.x, s.y = s.x + s.vx / 60, s.y + s.vy / 60
      if s.x < 0 or s.x > 948 then s.vx = -s.vx end
      if s.y < 0 or s.y > 528 then s.vy = -s.vy end
      batch:add(s.frame, x + (s.x - x) * 0.6, y + (s.y - y) * 0.6)
    end
    love.graphics.draw(batch)
  end
end
