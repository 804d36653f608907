-- The game of sand.scm.

local random = math.random
local WIDTH, HEIGHT = 160, 120
local grid, burnt = {}, 0
for i = 0, WIDTH * HEIGHT - 1 do grid[i] = "air" end

local function cell(x, y)
  if x < 0 or x >= WIDTH or y < 0 or y >= HEIGHT then return "wall" end
  return grid[x + y * WIDTH]
end

local function put(x, y, stuff) grid[x + y * WIDTH] = stuff end
local function below(n) return random(n) - 1 end
local function either_way() return 2 * below(2) - 1 end

local function try(x, y, across, down)
  local here, there = cell(x, y), cell(x + across, y + down)
  if there == "air" or (there == "water" and here == "sand") then
    put(x + across, y + down, here)
    put(x, y, there)
    return true
  end
end

local function spread(x, y, from, to)
  x, y = x + below(3) - 1, y + below(3) - 1
  if cell(x, y) == from then
    put(x, y, to)
    return true
  end
end

local function update(x, y)
  local stuff = cell(x, y)
  if stuff == "sand" then
    return try(x, y, 0, 1) or try(x, y, either_way(), 1)
  elseif stuff == "water" then
    return try(x, y, 0, 1) or try(x, y, either_way(), 1) or try(x, y, either_way(), 0)
  elseif stuff == "plant" then
    spread(x, y, "water", "plant")
  elseif stuff == "fire" then
    if spread(x, y, "plant", "fire") then burnt = burnt + 1 end
    if below(12) == 0 then put(x, y, "air") end
  end
end

return {
  update = function()
    for i = 1, 10 do put(below(WIDTH), 0, i <= 4 and "sand" or "water") end
    put(below(WIDTH), HEIGHT - 1 - below(40), "plant")
    put(below(WIDTH), HEIGHT - 1 - below(60), "fire")
    for _ = 1, 12 do put(below(WIDTH), HEIGHT - 1, "air") end
    for y = HEIGHT - 1, 0, -1 do
      for x = 0, WIDTH - 1 do update(x, y) end
    end
  end,
  work_done = function() return burnt end,
}
