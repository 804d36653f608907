-- What shapes.scm does, in LÖVE.

local graphics = love.graphics
local ways = {}

function ways.blended(spark)
  graphics.setBlendMode("add")
  graphics.setColor(1, 0.5, 0.25)
  graphics.circle("fill", spark.x, spark.y, 4)
  graphics.setBlendMode("alpha")
end

function ways.turned(spark)
  graphics.push()
  graphics.translate(spark.x, spark.y)
  graphics.rotate(spark.angle)
  graphics.setColor(1, 0.5, 0.25)
  graphics.rectangle("fill", -4, -4, 8, 8)
  graphics.pop()
end

return function(count, way)
  local sparks, draw = {}, ways[way]
  for i = 1, count do
    sparks[i] = {x = math.random() * 960, y = math.random() * 540, angle = math.random() * 6}
  end
  return function()
    for i = 1, count do draw(sparks[i]) end
  end
end
