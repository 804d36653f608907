-- Prints the median nanoseconds of a frame.  Usage: love . WORK COUNT ARGUMENT
-- WORK is a file here.  Its function makes COUNT things, and returns one for a frame.

local ffi = require("ffi")
ffi.cdef("void *SDL_GL_GetProcAddress(const char *name);")

function love.run()
  local work, count, argument = unpack(love.arg.parseGameArguments(arg))
  local draw, times = require(work)(tonumber(count), argument), {}
  local finish = ffi.cast("void (*)(void)", ffi.C.SDL_GL_GetProcAddress("glFinish"))
  for frame = 1, 100 do
    local start = love.timer.getTime()
    love.graphics.clear(0, 0, 0, 1)
    draw()
    love.graphics.present()
    finish()
    times[frame] = (love.timer.getTime() - start) * 1e9
  end
  table.sort(times)
  print(times[#times / 2 + 1])
  return function() return 0 end
end
