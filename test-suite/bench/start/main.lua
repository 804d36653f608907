-- What main.scm does, in LÖVE.  It says when it has shown a frame.

local ffi = require("ffi")
ffi.cdef("void *SDL_GL_GetProcAddress(const char *name);")

local coins, score, sheet, frame = {}, 0
local paddle = {x = 280, y = 340}

function love.load(arguments)
  local bytes = assert(io.open(arguments[1], "rb")):read("*a")
  sheet = love.graphics.newImage(love.filesystem.newFileData(bytes, "coin.png"))
  frame = love.graphics.newQuad(0, 0, 12, 12, sheet)
  for i = 1, 20 do
    coins[i] = {x = math.random() * 628, y = math.random() * 200, speed = 0}
  end
end

function love.update(dt)
  if love.keyboard.isDown("left") then paddle.x = paddle.x - 300 * dt end
  if love.keyboard.isDown("right") then paddle.x = paddle.x + 300 * dt end
  for _, coin in ipairs(coins) do
    coin.speed = coin.speed + 200 * dt
    coin.y = coin.y + coin.speed * dt
    if coin.y > paddle.y then
      if math.abs(coin.x - paddle.x) < 40 then score = score + 1 end
      coin.y, coin.speed = 0, 0
    end
  end
end

function love.draw()
  for _, coin in ipairs(coins) do
    love.graphics.draw(sheet, frame, coin.x, coin.y)
  end
  love.graphics.rectangle("fill", paddle.x - 40, paddle.y, 80, 8)
  love.graphics.print("Score: " .. score, 8, 8)
end

local present = love.graphics.present

function love.graphics.present()
  present()
  ffi.cast("void (*)(void)", ffi.C.SDL_GL_GetProcAddress("glFinish"))()
  print("shown")
  io.stdout:flush()
end
