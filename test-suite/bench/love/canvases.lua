-- What canvases.scm does, in LÖVE.

local graphics = love.graphics

local bright = graphics.newShader([[
  uniform float threshold;
  vec4 effect(vec4 color, Image picture, vec2 uv, vec2 pixel) {
    vec4 texel = Texel(picture, uv);
    return texel * smoothstep(threshold, 1.0, max(texel.r, max(texel.g, texel.b)));
  }]])

local blur = graphics.newShader([[
  uniform vec2 stride;
  vec4 effect(vec4 color, Image picture, vec2 uv, vec2 pixel) {
    vec4 sum = vec4(0);
    for (int i = -4; i <= 4; i++)
      sum += Texel(picture, uv + stride * float(i)) * (5.0 - abs(float(i)));
    return sum / 25.0;
  }]])

local function pass(from, shader, uniform, value, to)
  shader:send(uniform, value)
  graphics.setCanvas(to)
  graphics.clear()
  graphics.setShader(shader)
  graphics.draw(from, 0, 0, 0, to:getWidth() / from:getWidth())
  graphics.setShader()
end

return function(count, resolution)
  local scene, sparks = graphics.newCanvas(960, 540), {}
  local highlights = graphics.newCanvas(960 * resolution, 540 * resolution)
  local streaks = graphics.newCanvas(960 * resolution, 540 * resolution)
  for i = 1, count do
    sparks[i] = {x = math.random() * 960, y = math.random() * 540}
  end

  return function()
    graphics.setCanvas(scene)
    graphics.clear()
    graphics.setBlendMode("alpha")
    graphics.setColor(0.125, 0.125, 0.25)
    graphics.rectangle("fill", 0, 0, 960, 540)
    graphics.setColor(1, 0.5, 0.25)
    for i = 1, count do graphics.rectangle("fill", sparks[i].x, sparks[i].y, 16, 16) end
    graphics.setColor(1, 1, 1)
    graphics.setBlendMode("alpha", "premultiplied")
    pass(scene, bright, "threshold", 0.7, highlights)
    pass(highlights, blur, "stride", {3 / 960, 0}, streaks)
    pass(streaks, blur, "stride", {0, 3 / 540}, highlights)
    graphics.setCanvas()
    graphics.draw(scene)
    graphics.setBlendMode("add", "premultiplied")
    graphics.draw(highlights, 0, 0, 0, 1 / resolution)
  end
end
