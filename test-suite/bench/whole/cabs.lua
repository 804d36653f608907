-- Cab City: the twin of cabs.scm, with no drawing.
local COLS, ROWS, BLOCK, GAP, FLEET, DT = 20, 12, 46, 6, 800, 1/60
local random, abs, min, max = math.random, math.abs, math.min, math.max
math.randomseed(7)
local function choice(t) return t[random(#t)] end
local function indexOf(t, v) for i = 1, #t do if t[i] == v then return i end end end

local junctions, roads = {}, {}
for c = 0, COLS-1 do for r = 0, ROWS-1 do
  junctions[#junctions+1] = {c = c, r = r, x = 40 + c*BLOCK, y = 70 + r*BLOCK, exits = {}}
end end
for _, j in ipairs(junctions) do
  for _, d in ipairs{{1,0,"across"}, {-1,0,"across"}, {0,1,"down"}, {0,-1,"down"}} do
    local c, r = j.c + d[1], j.r + d[2]
    if c >= 0 and c < COLS and r >= 0 and r < ROWS then
      local road = {from = j, to = junctions[c*ROWS + r + 1], axis = d[3], cars = {}, dug = false}
      table.insert(j.exits, road); table.insert(roads, road)
    end
  end
end
local function blocks(a, b) return abs(a.c - b.c) + abs(a.r - b.r) end

local function push(h, n)
  local i = #h + 1
  while i > 1 do
    local p = math.floor(i/2)
    if h[p].key <= n.key then break end
    h[i] = h[p]; i = p
  end
  h[i] = n
end
local function pop(h)
  local top, n = h[1], table.remove(h)
  local size, i = #h, 1
  if size == 0 then return top end
  while 2*i <= size do
    local k = 2*i
    if k < size and h[k+1].key < h[k].key then k = k + 1 end
    if n.key <= h[k].key then break end
    h[i] = h[k]; i = k
  end
  h[i] = n
  return top
end
local function plan(from, to, cost) -- the next road is the last element
  local seen, open = {}, {{key = 0, at = from, spent = 0}}
  while true do
    local n = pop(open)
    if n.at == to then
      local route = {}
      while n.road do route[#route+1] = n.road; n = n.prev end
      return route
    elseif not seen[n.at] then
      seen[n.at] = true
      for _, road in ipairs(n.at.exits) do
        if not seen[road.to] then
          local spent = n.spent + cost(road)
          push(open, {key = spent + blocks(road.to, to), at = road.to, spent = spent, road = road, prev = n})
        end
      end
    end
  end
end
local function makeDriver(nerves)
  return function(road) return 1 + nerves * #road.cars + (road.dug and 4 or 0) end
end

local cabs, waiting, takings, events, scripts = {}, {}, {}, {}, {}
local tick, trips, green = 0, 0, "across"
local tariffs = {commuter = function(n) return 2 + n end, tourist = function(n) return 3*n end,
                 doctor = function() return 20 end}
local function enter(cab, road)
  if cab.road then table.remove(cab.road.cars, indexOf(cab.road.cars, cab)) end
  table.insert(road.cars, cab)
  cab.road, cab.along, cab.stuck = road, 0, 0
end
local function room(road)
  for _, o in ipairs(road.cars) do if o.along < GAP then return false end end
  return true
end
local function send(cab, job, to) cab.job, cab.route = job, plan(cab.road.to, to, cab.driver) end
local function start(f) table.insert(scripts, {run = coroutine.wrap(f), wake = 0}) end
local wait = coroutine.yield

local deck = {unpack(roads)}
for i = 1, FLEET do
  cabs[i] = {x = 0, y = 0, speed = 70 + random()*50, driver = makeDriver(random()*0.5), job = "idle", route = {}}
  enter(cabs[i], table.remove(deck, random(#deck)))
end
start(function() while true do green = "across"; wait(60); green = "down"; wait(60) end end)
for _ = 1, 12 do
  start(function()
    while true do local road = choice(roads); road.dug = true; wait(60*random(3, 7)); road.dug = false end
  end)
end

local function hail()
  for i = #waiting, 1, -1 do if tick - waiting[i].since >= 180 then table.remove(waiting, i) end end
  local n = random(10)
  table.insert(waiting, {kind = n <= 6 and "commuter" or n <= 9 and "tourist" or "doctor",
                         from = choice(junctions), to = choice(junctions), since = tick})
end
local function urgency(f) return (f.kind == "doctor" and 1000 or 0) - f.since end
local function dispatch()
  table.sort(waiting, function(a, b) return urgency(a) > urgency(b) end)
  local left = {}
  for _, f in ipairs(waiting) do
    local best, bestD = nil, 150^2
    for _, cab in ipairs(cabs) do
      if cab.job == "idle" then
        local d = (cab.x - f.from.x)^2 + (cab.y - f.from.y)^2
        if d < bestD then best, bestD = cab, d end
      end
    end
    if best then best.fare = f; send(best, "fetching", f.from) else left[#left+1] = f end
  end
  waiting = left
end
local function drive(cab)
  local road = cab.road
  local ahead = road.cars[indexOf(road.cars, cab) - 1]
  local speed = road.dug and cab.speed/8 or cab.speed
  cab.along = max(cab.along, min(ahead and ahead.along - GAP or BLOCK, cab.along + speed*DT))
  if cab.along < BLOCK then return end
  cab.stuck = cab.stuck + 1
  local nextRoad = cab.route[#cab.route]
  if nextRoad then
    if green == road.axis and room(nextRoad) then table.remove(cab.route); enter(cab, nextRoad) end
  elseif cab.job == "idle" then cab.route = {choice(road.to.exits)}
  elseif cab.job == "fetching" then send(cab, "carrying", cab.fare.to)
  else table.insert(events, cab.fare); cab.job, cab.fare = "idle", nil end
end
local function place(cab)
  local a, b, t = cab.road.from, cab.road.to, cab.along/BLOCK
  local dx, dy = b.x - a.x, b.y - a.y
  local len = math.sqrt(dx*dx + dy*dy)
  cab.x, cab.y = a.x + dx*t - 3*dy/len, a.y + dy*t + 3*dx/len
end
local function tow(cab)
  local empty = {}
  for _, road in ipairs(roads) do if #road.cars == 0 then empty[#empty+1] = road end end
  enter(cab, choice(empty))
  if cab.job == "idle" then cab.route = {}
  else send(cab, cab.job, cab.job == "fetching" and cab.fare.from or cab.fare.to) end
end

local function update()
  tick = tick + 1
  local delivered = events; events = {}
  hail()
  if tick % 5 == 0 then dispatch() end
  for _, cab in ipairs(cabs) do drive(cab) end
  for _, cab in ipairs(cabs) do place(cab) end
  for _, f in ipairs(delivered) do
    trips = trips + 1
    takings[f.kind] = (takings[f.kind] or 0) + tariffs[f.kind](blocks(f.from, f.to))
  end
  for _, s in ipairs(scripts) do if tick >= s.wake then s.wake = tick + s.run() end end
  for _, cab in ipairs(cabs) do if cab.stuck > 180 then tow(cab) end end
end
return {update = update, work_done = function() return trips end}
