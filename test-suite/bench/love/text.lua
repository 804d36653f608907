-- What text.scm does, in LÖVE.

return function(count, file)
  local bytes = assert(io.open(file, "rb")):read("*a")
  local data = love.filesystem.newFileData(bytes, "font.ttf")
  love.graphics.setFont(love.graphics.newFont(data, 12))
  local frame = 0

  return function()
    frame = frame + 1
    for i = 0, count / 50 - 1 do
      local n = 100000 + (frame * 7919 + i * 104729) % 900000
      local text = "Wave " .. n .. ": the quick brown fox takes " .. n .. " gold, and runs"
      love.graphics.print(text, i % 2 * 480, math.floor(i / 2) * 10)
    end
  end
end
