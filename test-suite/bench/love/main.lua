-- What sprites.scm does, in LÖVE.  It prints the median milliseconds of a frame.

local ffi = require("ffi")
ffi.cdef("void *SDL_GL_GetProcAddress(const char *name);")

function love.run()
  local file, count = unpack(love.arg.parseGameArguments(arg))
  local bytes = assert(io.open(file, "rb")):read("*a")
  local image = love.graphics.newImage(love.filesystem.newFileData(bytes, "coin.png"))
  image:setFilter("nearest")
  local batch = love.graphics.newSpriteBatch(image, tonumber(count), "stream")
  local finish = ffi.cast("void (*)(void)", ffi.C.SDL_GL_GetProcAddress("glFinish"))

  local frames, sprites, times = {}, {}, {}
  for i = 0, 3 do
    frames[i] = love.graphics.newQuad(12 * i, 0, 12, 12, image)
  end
  for i = 1, count do
    sprites[i] = {x = math.random() * 948, y = math.random() * 528, frame = frames[i % 4],
                  vx = math.random() * 200 - 100, vy = math.random() * 200 - 100}
  end

  for frame = 1, 100 do
    local start = love.timer.getTime()
    batch:clear()
    for i = 1, #sprites do
      local s = sprites[i]
      s.x, s.y = s.x + s.vx / 60, s.y + s.vy / 60
      if s.x < 0 or s.x > 948 then s.vx = -s.vx end
      if s.y < 0 or s.y > 528 then s.vy = -s.vy end
      batch:add(s.frame, s.x, s.y)
    end
    love.graphics.clear(0, 0, 0, 1)
    love.graphics.draw(batch)
    love.graphics.present()
    finish()
    times[frame] = (love.timer.getTime() - start) * 1000
  end
  table.sort(times)
  print(times[#times / 2 + 1])
  return function() return 0 end
end
