-- What the benchmarks are measured against in LuaJIT.  Prints the median nanoseconds that
-- a tick takes.  Usage: luajit baseline.lua WORK ENTITIES TICKS

local ffi = require "ffi"
ffi.cdef [[
struct timespec { long seconds, nanoseconds; };
int clock_gettime(int clock, struct timespec *time);
]]

local dt = 1 / 60
local floor, sqrt, random = math.floor, math.sqrt, math.random
local works = {}

-- Each makes COUNT entities, and returns a tick of them.

function works.arrays(count)
  local function column() return ffi.new("double[?]", count) end
  local x, y, vx, vy = column(), column(), column(), column()
  for i = 0, count - 1 do
    x[i], y[i], vx[i] = 640 * random(), 360 * random(), 100 * random()
  end
  return function()
    local x, y, vx, vy, dt = x, y, vx, vy, dt
    for i = 0, count - 1 do
      local speed = vy[i] + 900 * dt
      local height = y[i] + speed * dt
      if height > 360 then
        height, speed = 360, -0.9 * speed
      end
      x[i], y[i], vy[i] = x[i] + vx[i] * dt, height, speed
    end
  end
end

function works.tables(count)
  local balls = {}
  for i = 1, count do
    balls[i] = {x = 640 * random(), y = 360 * random(), vx = 100 * random(), vy = 0}
  end
  return function()
    for i = 1, #balls do
      local ball = balls[i]
      ball.vy = ball.vy + 900 * dt
      ball.x = ball.x + ball.vx * dt
      ball.y = ball.y + ball.vy * dt
      if ball.y > 360 then
        ball.y, ball.vy = 360, -0.9 * ball.vy
      end
    end
  end
end

-- As in flock.scm, and from the same start.
function works.flock(count)
  local sight, elbow_room, top_speed = 40, 12, 80
  local side = 16 * sqrt(count)
  local seed = 1
  local function draw()
    seed = seed * 16807 % 2147483647
    return seed / 2147483647
  end
  local boids = {}
  for i = 1, count do
    boids[i] = {x = side * draw(), y = side * draw(),
                vx = 100 * draw() - 50, vy = 100 * draw() - 50}
  end

  -- A list for each cell, with a border of empty ones.  They are kept from tick to tick.
  local columns = floor(side / sight) + 3
  local cells, sizes = {}, {}
  for i = 1, columns * columns do cells[i] = {} end
  local function cell_of(boid)
    return (floor(boid.y / sight) + 1) * columns + floor(boid.x / sight) + 2
  end

  local function steer(boid)
    local x, y, home = boid.x, boid.y, cell_of(boid)
    local n, to_x, to_y, with_x, with_y, away_x, away_y = 0, 0, 0, 0, 0, 0, 0
    for row = home - columns, home + columns, columns do
      for index = row - 1, row + 1 do
        local cell = cells[index]
        for i = 1, sizes[index] do
          local other = cell[i]
          local dx, dy = other.x - x, other.y - y
          local square = dx * dx + dy * dy
          if square <= sight * sight and other ~= boid then
            n = n + 1
            to_x, to_y = to_x + dx, to_y + dy
            with_x, with_y = with_x + other.vx, with_y + other.vy
            if square < elbow_room * elbow_room then
              away_x, away_y = away_x - dx, away_y - dy
            end
          end
        end
      end
    end
    if n > 0 then
      boid.vx = boid.vx + dt * (to_x / n + (with_x / n - boid.vx) + 8 * away_x)
      boid.vy = boid.vy + dt * (to_y / n + (with_y / n - boid.vy) + 8 * away_y)
    end
  end

  local function fly(boid)
    local speed = sqrt(boid.vx * boid.vx + boid.vy * boid.vy)
    if speed > top_speed then
      boid.vx, boid.vy = boid.vx * top_speed / speed, boid.vy * top_speed / speed
    end
    boid.x, boid.y = (boid.x + boid.vx * dt) % side, (boid.y + boid.vy * dt) % side
  end

  return function()
    for i = 1, #cells do sizes[i] = 0 end
    for i = 1, count do
      local index = cell_of(boids[i])
      sizes[index] = sizes[index] + 1
      cells[index][sizes[index]] = boids[i]
    end
    for i = 1, count do steer(boids[i]) end
    for i = 1, count do fly(boids[i]) end
  end
end

-- As in scripts.scm.
function works.coroutines(count)
  local threads = {}
  for i = 1, count do
    local spot = {x = 0}
    threads[i] = coroutine.wrap(function()
      for steps = 0, math.huge do
        spot.x = steps
        coroutine.yield(1)
      end
    end)
  end
  return function()
    for i = 1, count do threads[i]() end
  end
end

local time = ffi.new("struct timespec")
local function now()
  ffi.C.clock_gettime(1, time)
  return tonumber(time.seconds) * 1e9 + tonumber(time.nanoseconds)
end

local tick, times = works[arg[1]](tonumber(arg[2])), {}
for i = 1, tonumber(arg[3]) do
  local start = now()
  tick()
  times[i] = now() - start
end
table.sort(times)
print(times[floor(#times / 2) + 1])
