-- The game of arena.scm.

local random, sqrt, sin, cos, floor = math.random, math.sqrt, math.sin, math.cos, math.floor
local DT, SIZE, CROWD, TURN, CELL = 1 / 60, 2000, 1000, 2 * math.pi, 32

local kinds = {
  rat = { speed = 70, health = 2, worth = 1 },
  ghoul = { speed = 45, health = 6, worth = 3 },
  ogre = { speed = 25, health = 20, worth = 10 },
}
local hero, foes, bullets, hits = { x = SIZE / 2, y = SIZE / 2 }, {}, {}, {}
local score, tick = { kills = 0, gold = 0, wounds = 0, threat = 0 }, 0

local function toward(x, y, to_x, to_y)
  local dx, dy = to_x - x, to_y - y
  local far = sqrt(dx * dx + dy * dy)
  if far == 0 then return 0, 0, 0 end
  return dx / far, dy / far, far
end

local function remove(list, i)
  list[i] = list[#list]
  list[#list] = nil
end

-- A spatial hash of the foes, whose boxes reach 6 from their middles.
local cells, found = {}, {}

local function index_foes()
  for _, cell in pairs(cells) do cell.count = 0 end
  for i = 1, #foes do
    local foe = foes[i]
    local key = floor(foe.x / CELL) * 4096 + floor(foe.y / CELL)
    local cell = cells[key]
    if not cell then
      cell = { count = 0 }
      cells[key] = cell
    end
    cell.count = cell.count + 1
    cell[cell.count] = foe
  end
end

local function foes_near(x, y, radius)
  local count, reach = 0, radius + 6
  for column = floor((x - reach) / CELL), floor((x + reach) / CELL) do
    for row = floor((y - reach) / CELL), floor((y + reach) / CELL) do
      local cell = cells[column * 4096 + row]
      for i = 1, cell and cell.count or 0 do
        local foe = cell[i]
        local dx = math.max(math.abs(foe.x - x) - 6, 0)
        local dy = math.max(math.abs(foe.y - y) - 6, 0)
        if dx * dx + dy * dy <= radius * radius then
          count = count + 1
          found[count] = foe
        end
      end
    end
  end
  return found, count
end

local function spawn_foe()
  local roll, far, angle = random(10), 500 + 400 * random(), TURN * random()
  local kind = roll <= 6 and "rat" or roll <= 9 and "ghoul" or "ogre"
  foes[#foes + 1] = {
    kind = kind, health = kinds[kind].health, vx = 0, vy = 0, slowed = 0, burning = 0,
    x = SIZE / 2 + far * cos(angle), y = SIZE / 2 + far * sin(angle),
  }
end

local function fire()
  for barrel = 0, 17 do
    local angle = barrel * TURN / 18 + 0.05 * tick
    bullets[#bullets + 1] = {
      effect = barrel % 6 == 0 and "ice" or barrel % 6 == 1 and "fire" or "plain",
      life = 1.45, x = hero.x, y = hero.y, vx = 300 * cos(angle), vy = 300 * sin(angle),
    }
  end
end

local function chase(foe)
  local way_x, way_y, far = toward(foe.x, foe.y, hero.x, hero.y)
  local near, count = foes_near(foe.x, foe.y, 10)
  for i = 1, count do
    local x, y = toward(near[i].x, near[i].y, foe.x, foe.y)
    way_x, way_y = way_x + 0.5 * x, way_y + 0.5 * y
  end
  local speed = kinds[foe.kind].speed * (foe.slowed > 0 and 0.4 or 1)
  foe.vx, foe.vy = speed * way_x, speed * way_y
  score.threat = score.threat + foe.health / (far + 1)
  if far < 20 then score.wounds = score.wounds + DT end
end

local function move(things)
  for i = 1, #things do
    local it = things[i]
    it.x, it.y = it.x + DT * it.vx, it.y + DT * it.vy
  end
end

local function strike()
  local struck = {}
  for i = #bullets, 1, -1 do
    local bullet = bullets[i]
    bullet.life = bullet.life - DT
    local near, count = foes_near(bullet.x, bullet.y, 2)
    if count > 0 then struck[#struck + 1] = { who = near[1], effect = bullet.effect } end
    if count > 0 or bullet.life <= 0 then remove(bullets, i) end
  end
  return struck
end

local function suffer(hit)
  hit.who.health = hit.who.health - 1
  if hit.effect == "ice" then
    hit.who.slowed = 2
  elseif hit.effect == "fire" then
    hit.who.burning = 3
  end
end

local function wear(i)
  local foe = foes[i]
  if foe.slowed > 0 then foe.slowed = foe.slowed - DT end
  if foe.burning > 0 then foe.burning, foe.health = foe.burning - DT, foe.health - 2 * DT end
  if foe.health <= 0 then
    score.kills, score.gold = score.kills + 1, score.gold + kinds[foe.kind].worth
    remove(foes, i)
  end
end

return {
  update = function()
    tick = tick + 1
    while #foes < CROWD do spawn_foe() end
    hero.x, hero.y = SIZE / 2 + 200 * cos(0.01 * tick), SIZE / 2 + 200 * sin(0.01 * tick)
    fire()
    score.threat = 0
    index_foes()
    for i = 1, #foes do chase(foes[i]) end
    move(foes)
    move(bullets)
    index_foes()
    local earlier = hits
    hits = strike()
    for i = 1, #earlier do suffer(earlier[i]) end
    for i = #foes, 1, -1 do wear(i) end
  end,
  work_done = function() return score.kills end,
}
