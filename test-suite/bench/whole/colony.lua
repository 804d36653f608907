-- The game of colony.scm.

local random, sqrt, yield = math.random, math.sqrt, coroutine.yield
local DT = 1 / 60

local recipes = {
  { product = "plank", needs = { { "wood", 3 } }, ticks = 40 },
  { product = "axe", needs = { { "wood", 1 }, { "ore", 2 } }, ticks = 90 },
  { product = "bread", needs = { { "grain", 2 } }, ticks = 30 },
}
local stores, workers, sources, depots, tick = {}, {}, {}, {}, 0

local function add(bag, item, count) bag[item] = (bag[item] or 0) + count end

local function take(bag, item, count)
  if (bag[item] or 0) < count then return false end
  add(bag, item, -count)
  return true
end

local function nearest(who, places, goods)
  local best, least = nil, math.huge
  for i = 1, #places do
    local place = places[i]
    if not goods or (place.goods == goods and place.left >= 1) then
      local far = (place.x - who.x) ^ 2 + (place.y - who.y) ^ 2
      if far < least then best, least = place, far end
    end
  end
  return best
end

local function walk(who, place)
  while true do
    local dx, dy = place.x - who.x, place.y - who.y
    local far = sqrt(dx * dx + dy * dy)
    if far <= 2 then return end
    who.x, who.y = who.x + 90 * DT * dx / far, who.y + 90 * DT * dy / far
    yield(1)
  end
end

local function gather(who, item, count)
  while (who.bag[item] or 0) < count do
    local place = nearest(who, sources, item)
    if place then
      walk(who, place)
      yield(20)
      if place.left >= 1 then
        place.left = place.left - 1
        add(who.bag, item, 1)
      end
    else
      yield(30)
    end
  end
end

local function craft(who, plan)
  for _, need in ipairs(plan.needs) do gather(who, need[1], need[2]) end
  walk(who, nearest(who, depots))
  yield(plan.ticks)
  for _, need in ipairs(plan.needs) do take(who.bag, need[1], need[2]) end
  add(stores, plan.product, 1)
  add(stores, "made", 1)
end

local function live(who)
  while true do
    craft(who, recipes[random(#recipes)])
    if who.hunger > 20 then
      if take(stores, "bread", 1) then who.hunger = 0 else yield(120) end
    end
  end
end

local function somewhere(thing)
  thing.x, thing.y = 1500 * random(), 1500 * random()
  return thing
end

for i = 1, 12 do depots[i] = somewhere {} end
for i = 1, 300 do
  sources[i] = somewhere { goods = ({ "wood", "ore", "grain" })[i % 3 + 1], left = 20 }
end
for i = 1, 1000 do
  workers[i] = somewhere { bag = {}, hunger = 0, due = 0, script = coroutine.wrap(live) }
end

return {
  update = function()
    tick = tick + 1
    for i = 1, #sources do sources[i].left = math.min(20, sources[i].left + 2 * DT) end
    for i = 1, #workers do
      local who = workers[i]
      who.hunger = who.hunger + DT
      if who.due <= tick then who.due = tick + who.script(who) end
    end
  end,
  work_done = function() return stores.made or 0 end,
}
