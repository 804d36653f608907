-- What games/vigil draws, in LÖVE, of the world that vigil.scm describes in a file.

local graphics = love.graphics
local floor, min, max, abs = math.floor, math.min, math.max, math.abs
local width, height, turn = 480, 270, 2 * math.pi
local ink, grey, white, gold = 0x120e22, 0xa9a6c4, 0xfffdf5, 0xffe066
local flame, frost = 0xff9a3c, 0x6fe8ff

love.window.setMode(width, height, {vsync = 0})
graphics.setDefaultFilter("nearest")
graphics.setLineStyle("rough")

local nightfall = graphics.newShader([[
  uniform Image lighting;
  uniform float pain;
  vec4 effect(vec4 tint, Image picture, vec2 uv, vec2 pixel) {
    vec3 color = Texel(picture, uv).rgb, light = Texel(lighting, uv).rgb;
    vec3 lit = color * light * 1.5 + light * light * 0.07;
    float shines = step(0.995, max(color.r, max(color.g, color.b)));
    float edge = smoothstep(0.3, 0.8, distance(uv, vec2(0.5)));
    vec3 seen = mix(lit * (1.0 - 0.45 * edge), color, shines);
    return vec4(mix(seen, vec3(0.75, 0.05, 0.15), 0.7 * edge * pain), 1.0);
  }]])

local shining = graphics.newShader([[
  vec4 effect(vec4 tint, Image picture, vec2 uv, vec2 pixel) {
    vec3 color = Texel(picture, uv).rgb;
    return vec4(color * step(0.995, max(color.r, max(color.g, color.b))), 1.0);
  }]])

local blur = graphics.newShader([[
  uniform vec2 stride;
  vec4 effect(vec4 tint, Image picture, vec2 uv, vec2 pixel) {
    vec3 sum = vec3(0);
    for (int i = -4; i <= 4; i++)
      sum += Texel(picture, uv + stride * float(i)).rgb * (5.0 - abs(float(i)));
    return vec4(sum / 25.0, 1.0);
  }]])

local function smooth(texture)
  texture:setFilter("linear")
  return texture
end

local daylit = graphics.newCanvas(width, height)
local lighting = smooth(graphics.newCanvas(width / 4, math.ceil(height / 4)))
local highlights = smooth(graphics.newCanvas(width / 2, height / 2))
local streaks = smooth(graphics.newCanvas(width / 2, height / 2))

local function moves(rate)
  return {move = {0, 1, 2, 3, rate = rate}, struck = {4, rate = 1}}
end

-- Each has the size of a frame, its origin, and any animations.
local sheets = {
  props = {48, 64, 24, 55},
  brazier = {32, 50, 16, 38, {burn = {1, 2, 3, 4, 5, 6, rate = 12}}},
  hero = {30, 31, 15, 21, {idle = {0, 0, 1, 2, 3, rate = 5},
                           run = {4, 5, 6, 7, 8, 9, rate = 13}, struck = {10, rate = 1}}},
  shade = {22, 22, 11, 12, moves(7)},
  moth = {22, 22, 11, 11, moves(16)},
  skeleton = {24, 24, 12, 15, moves(8)},
  witch = {28, 28, 14, 18, moves(6)},
  golem = {42, 42, 20, 28, moves(4)},
  motes = {16, 16, 8, 8, {spark = {0, 1, 2, 3, rate = 15},
                          firefly = {4, 5, 6, 7, rate = 10},
                          hex = {8, 9, 10, 11, rate = 10},
                          ember = {12, 13, 14, 15, rate = 6}}},
  icons = {18, 18, 9, 9},
  frames = {18, 18, 0, 0},
}

local scene, atlas, ground, light, font, sprite_batch, lamp_batch
local layers, particles, slices = {[0] = {}, {}, {}, {}}, {}, {}

local function rgb(color, alpha)
  return bit.rshift(color, 16) / 255, bit.band(bit.rshift(color, 8), 255) / 255,
         bit.band(color, 255) / 255, alpha or 1
end

-- Loading.

local function file(name)
  local bytes = assert(io.open(scene.folder .. "/" .. name, "rb")):read("*a")
  return love.filesystem.newFileData(bytes, name)
end

local function pack_sheets()
  local side, top = 1024, 0
  local page = love.image.newImageData(side, side / 2)
  for name, sheet in pairs(sheets) do
    local picture, quads = love.image.newImageData(file("assets/" .. name .. ".png")), {}
    page:paste(picture, 0, top, 0, 0, picture:getDimensions())
    for y = top, top + picture:getHeight() - 1, sheet[2] do
      for x = 0, picture:getWidth() - 1, sheet[1] do
        quads[#quads + 1] = graphics.newQuad(x, y, sheet[1], sheet[2], side, side / 2)
      end
    end
    sheet.quads, sheet.top, top = quads, top, top + picture:getHeight() + 1
  end
  return graphics.newImage(page)
end

-- Returns a ParticleSystem of STYLE, which has lived through the scene's bursts.
local function particle_system(style, dot)
  local system, colors, now = graphics.newParticleSystem(dot, 10000), {}, style.life[2]
  local function advance(age)
    while now > age + 1e-6 do
      system:update(min(now - age, 1 / 240))
      now = max(age, now - 1 / 240)
    end
  end
  for i = 1, max(2, #style.colors) do
    local along = (i - 1) / max(1, #style.colors - 1)
    colors[i] = {rgb(style.colors[i] or style.colors[1],
                     style.alpha[1] + (style.alpha[2] - style.alpha[1]) * along)}
  end
  system:setColors(unpack(colors))
  system:setParticleLifetime(unpack(style.life))
  system:setSpeed(unpack(style.speed))
  system:setSizes(unpack(style.size))
  system:setSpread(style.spread)
  system:setEmissionArea("ellipse", style.radius, style.radius)
  system:setLinearAcceleration(0, style.gravity)
  system:setLinearDamping(style.drag)
  for _, burst in ipairs(scene.bursts) do
    if burst.style == style.name and burst.age < style.life[2] then
      advance(burst.age)
      system:setPosition(burst.x, burst.y)
      system:setDirection(burst.direction)
      system:emit(burst.count)
    end
  end
  advance(0)
  system:update(1e-7)
  return system
end

local function load_scene(name)
  scene = dofile(name)
  atlas, font = pack_sheets(), graphics.newFont(file("../studio/pixel.bdf"), 10)
  ground = graphics.newImage(file("assets/ground.png"))
  light = smooth(graphics.newImage(file("assets/light.png")))
  sprite_batch = graphics.newSpriteBatch(atlas, #scene.sprites, "stream")
  lamp_batch = graphics.newSpriteBatch(light, #scene.lamps, "stream")
  graphics.setFont(font)
  for _, sprite in ipairs(scene.sprites) do
    if sprite.layer >= 0 then
      sprite.sheet = assert(sheets[sprite.image:match("(.*)%-sheet")], sprite.image)
      table.insert(layers[sprite.layer], sprite)
    end
  end
  for i = 0, 8 do
    local y = sheets.frames.top + floor(i / 3) * 6
    slices[i] = graphics.newQuad(i % 3 * 6, y, 6, 6, atlas)
  end
  local dot = graphics.newImage(love.image.newImageData(1, 1, "rgba8", "\255\255\255\255"))
  for i, style in ipairs(scene.styles) do particles[i] = particle_system(style, dot) end
end

-- The yard.

local function look()
  graphics.translate(unpack(scene.origin))
end

local function from_middle(thing)
  return thing.x + scene.origin[1] - width / 2, thing.y + scene.origin[2] - height / 2
end

local function in_view(thing, reach)
  local x, y = from_middle(thing)
  return abs(x) < width / 2 + reach and abs(y) < height / 2 + reach
end

local function is_behind(a, b) return a.y < b.y end

local function draw_layers(first, last)
  sprite_batch:clear()
  for layer = first, last do
    local seen = {}
    for _, s in ipairs(layers[layer]) do
      if in_view(s, s.sheet[2] * s.sy) then seen[#seen + 1] = s end
    end
    if layer == 1 then table.sort(seen, is_behind) end
    for _, s in ipairs(seen) do
      local sheet, frame = s.sheet, s.frame
      if s.animation then
        local frames = sheet[5][s.animation]
        frame = frames[floor(s.age * frames.rate + 1e-6) % #frames + 1]
      end
      sprite_batch:setColor(rgb(s.tint, s.alpha))
      sprite_batch:add(sheet.quads[frame + 1], s.x, s.y, s.angle, s.sx, s.sy,
                       sheet[3], sheet[4])
    end
  end
  graphics.setColor(1, 1, 1)
  graphics.draw(sprite_batch)
end

local function draw_markings()
  for _, b in ipairs(scene.braziers) do
    if b.cold and in_view(b, 40) then
      graphics.setColor(rgb(flame))
      for i = 1, 20 do
        local angle = scene.time / 90 + i * turn / 20
        graphics.circle("fill", b.x + 38 * math.cos(angle), b.y + 38 * math.sin(angle), 1)
      end
      graphics.setColor(rgb(gold))
      graphics.setLineWidth(2)
      graphics.arc("line", "open", b.x, b.y, 38, 0, turn * b.heat)
    end
  end
end

local function draw_magic()
  for _, s in ipairs(scene.shockwaves) do
    local radius = s.radius * (1 - s.left ^ 4)
    local thickness = min(radius, 4 * s.left)
    if radius > 0 then
      graphics.setColor(rgb(s.color))
      graphics.setLineWidth(thickness)
      graphics.circle("line", s.x, s.y, radius - thickness / 2)
    end
  end
  for _, b in ipairs(scene.bolts) do
    if b.left > 0.4 then
      graphics.setColor(rgb(frost))
      graphics.setLineWidth(3 * b.left)
      graphics.line(b.points)
      graphics.setColor(rgb(white))
      graphics.setLineWidth(b.left)
      graphics.line(b.points)
    end
  end
end

local function paint_yard()
  graphics.setCanvas(daylit)
  look()
  graphics.setColor(1, 1, 1)
  graphics.setBlendMode("replace")
  graphics.draw(ground, -ground:getWidth() / 2, -ground:getHeight() / 2)
  graphics.setBlendMode("alpha")
  draw_layers(0, 0)
  draw_markings()
  draw_layers(1, 3)
  draw_magic()
  graphics.setColor(1, 1, 1)
  for _, system in ipairs(particles) do
    system:update(1e-7) -- the work of moving them, in too short a time to show
    graphics.draw(system)
  end
  graphics.origin()
end

local function light_lamps()
  lamp_batch:clear()
  for _, l in ipairs(scene.lamps) do
    if in_view(l, l.radius) then
      local r, g, b, a = rgb(l.color, min(1, 1.5 * l.left))
      lamp_batch:setColor(r * a, g * a, b * a, a)
      lamp_batch:add(l.x, l.y, 0, l.radius / 32, l.radius / 32, 32, 32)
    end
  end
  graphics.setCanvas(lighting)
  graphics.clear(rgb(scene.sky))
  graphics.scale(lighting:getWidth() / width, lighting:getHeight() / height)
  look()
  graphics.setBlendMode("screen", "premultiplied")
  graphics.draw(lamp_batch)
  graphics.origin()
end

local function pass(from, shader, to)
  graphics.setCanvas(to)
  graphics.setShader(shader)
  graphics.draw(from, 0, 0, 0, (to and to:getWidth() or width) / from:getWidth())
  graphics.setShader()
end

local function darken_and_bloom()
  local hero, throb = scene.hero, 0.7 + 0.2 * math.sin(scene.time / 4)
  graphics.setBlendMode("replace", "premultiplied")
  pass(daylit, shining, highlights)
  blur:send("stride", {2 / width, 0})
  pass(highlights, blur, streaks)
  blur:send("stride", {0, 2 / height})
  pass(streaks, blur, highlights)
  nightfall:send("lighting", lighting)
  nightfall:send("pain", max(0, hero.wound, (1 - hero.health / 35) * throb))
  pass(daylit, nightfall)
  graphics.setBlendMode("add", "premultiplied")
  pass(highlights)
  graphics.setBlendMode("alpha")
end

-- Words and the status.

-- ALIGN is the share of the text that is left of X.
local function draw_words(text, x, y, color, align, scale, alpha)
  x, y = floor(x - font:getWidth(text) * scale * align + 0.5), floor(y + 0.5)
  graphics.setColor(rgb(ink, alpha))
  graphics.print(text, x + scale, y + scale, 0, scale)
  graphics.setColor(rgb(color, alpha))
  graphics.print(text, x, y, 0, scale)
end

local function show_figures()
  look()
  for _, f in ipairs(scene.figures) do
    if in_view(f, 16) then
      draw_words(tostring(f.amount), f.x, f.y, f.color, 0.5, 1, min(1, 3 * f.left))
    end
  end
  graphics.origin()
end

local function draw_rectangle(x, y, across, down, color, alpha)
  graphics.setColor(rgb(color, alpha))
  graphics.rectangle("fill", x, y, across, down)
end

local function draw_bar(x, y, across, down, share, color)
  local filled = across * max(0, min(1, share))
  draw_rectangle(x - 1, y - 1, across + 2, down + 2, ink)
  draw_rectangle(x, y, across, down, color, 0.2)
  draw_rectangle(x, y, filled, down, color)
  draw_rectangle(x, y, filled, 1, white, 0.4)
end

local function draw_icon(frame, x, y)
  graphics.setColor(1, 1, 1)
  graphics.draw(atlas, sheets.icons.quads[frame + 1], x - 9, y - 9)
end

local starts, stretches = {[0] = 0, 6, 16}, {[0] = 1, 10 / 6, 1}

local function draw_frame(x, y)
  graphics.setColor(1, 1, 1, 0.8)
  for i = 0, 8 do
    local column, row = i % 3, floor(i / 3)
    graphics.draw(atlas, slices[i], x + starts[column], y + starts[row], 0,
                  stretches[column], stretches[row])
  end
end

local function point_to_braziers()
  graphics.setColor(rgb(flame, 0.8))
  for _, b in ipairs(scene.braziers) do
    local x, y = from_middle(b)
    local beyond = max(abs(x) / 230, abs(y) / 100)
    if b.cold and beyond > 1.15 then
      graphics.translate(width / 2 + x / beyond, height / 2 + y / beyond)
      graphics.rotate(math.atan2(y, x))
      graphics.polygon("fill", 4, 0, -3, 4, -1, 0, -3, -4)
      graphics.origin()
    end
  end
end

local function show_status(hero)
  draw_bar(1, 1, 478, 3, hero.embers, flame)
  draw_bar(22, 12, 0.7 * hero.most, 8, hero.health / hero.most, 0xd2404a)
  draw_bar(22, 22, 40, 2, hero.rested, hero.rested == 1 and frost or grey)
  draw_icon(7, 13, 18)
  draw_icon(11, 468, 26)
  for i, gift in ipairs(hero.gifts) do
    draw_frame(23 * i - 19, 244)
    draw_icon(gift.icon, 23 * i - 8, 255)
  end
  for i, gift in ipairs(hero.gifts) do
    draw_words(tostring(gift.rank), 23 * i, 258, white, 0.5, 1)
  end
  draw_words(tostring(math.ceil(hero.health)), 26, 11, white, 0, 1)
  draw_words("Level " .. hero.level, 473, 9, gold, 1, 1)
  draw_words(tostring(hero.kills), 459, 21, white, 1, 1)
  if hero.left > 0 then
    draw_words(("%d:%02d"):format(hero.left / 60, hero.left % 60), 240, 9, white, 0.5, 2)
  end
end

return function(_, scene_file)
  load_scene(scene_file)
  return function()
    paint_yard()
    light_lamps()
    darken_and_bloom()
    show_figures()
    point_to_braziers()
    show_status(scene.hero)
  end
end
