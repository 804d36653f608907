-- Plays the game in the file arg[1].  For each line of input, which is a number of ticks, it
-- runs them, and prints their mean time in nanoseconds and the work that has been done.

local game = dofile(arg[1])
for line in io.lines() do
  local ticks, start = tonumber(line), os.clock()
  for _ = 1, ticks do game.update() end
  print((os.clock() - start) * 1e9 / ticks, game.work_done())
  io.flush()
end
