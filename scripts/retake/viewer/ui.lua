--- The viewer's colours, and the small things that all its panels draw.
local ui = {
  background = 0x14171CFF,
  panel = 0x1C2027FF,
  well = 0x2A303AFF,
  glass = 0x12151ABB,
  text = 0xE8ECF2FF,
  dim = 0x98A2B3FF,
  accent = 0xFFC24BFF,
  blue = 0x6CB8FFFF,
  red = 0xFF6B6BFF,
  ghost = 0xFF8AD8FF,
}

--- This goes with W and N. A page changes it, because a browser keeps those two for itself.
ui.reserved_modifier = "Ctrl"

local palette = {
  0x6CB8FFFF, 0x7EDC9AFF, 0xC79BFFFF, 0xFF9D6CFF, 0x5FDDD6FF, 0xD8DC6AFF, 0xFF8FA3FF,
}
local given, given_count = {}, 0

--- A name keeps its colour, in every panel and across reloads.
---@param name string
---@return integer
function ui.color_of(name)
  if not given[name] then
    given[name], given_count = palette[given_count % #palette + 1], given_count + 1
  end
  return given[name]
end

---@param color integer
---@param opacity number
---@return integer
function ui.faded(color, opacity)
  return color & ~0xFF | math.floor((color & 0xFF) * math.max(0, math.min(1, opacity)) + 0.5)
end

---@param color { r: number, g: number, b: number } Linear.
---@return integer
function ui.from_linear(color)
  local packed = 0
  for _, part in ipairs { color.r, color.g, color.b } do
    packed = packed << 8 | math.floor(255 * math.max(0, math.min(1, part)) ^ (1 / 2.2) + 0.5)
  end
  return packed << 8 | 0xFF
end

---@param x number
---@param y number
---@param width number
---@param height number
---@return retake.viewer.Rect
function ui.rect(x, y, width, height)
  return { x = x // 1, y = y // 1, width = width // 1, height = height // 1 }
end

---@param area retake.viewer.Rect?
---@param x number
---@param y number
---@return boolean
function ui.contains(area, x, y)
  return area ~= nil and x >= area.x and x < area.x + area.width
    and y >= area.y and y < area.y + area.height
end

--- Cuts text short, with an ellipsis, until it fits.
---@param canvas retake.viewer.Canvas
---@param text string
---@param size number
---@param room number
---@return string
function ui.fit(canvas, text, size, room)
  if canvas:text(text, 0, 0, size, 0) <= room then
    return text
  end
  text = text:sub(1, 200)
  while #text > 0 and canvas:text(text .. "…", 0, 0, size, 0) > room do
    text = text:gsub("[^\x80-\xBF]?[\x80-\xBF]*$", "", 1)
  end
  return #text > 0 and text .. "…" or ""
end

--- Breaks text into lines that fit, at spaces where it can.
---@param canvas retake.viewer.Canvas
---@param text string
---@param size number
---@param room number
---@return string[]
function ui.wrap(canvas, text, size, room)
  local lines = {}
  for paragraph in text:gmatch "[^\n]+" do
    local line = ""
    for word in paragraph:gmatch "%s*%S+" do
      if #line > 0 and canvas:text(line .. word, 0, 0, size, 0) > room then
        lines[#lines + 1], line, word = line, "", word:match "%S+"
      end
      line = line .. word
    end
    lines[#lines + 1] = line
  end
  return lines
end

--- Text on dark glass, which reads over any picture. `y` is its middle.
---@param canvas retake.viewer.Canvas
---@param text string
---@param x number
---@param y number
---@param color? integer
---@return number width
function ui.label(canvas, text, x, y, color)
  local width = canvas:text(text, 0, 0, 12, 0) + 14
  canvas:rect(x // 1, y // 1 - 10, width, 20, ui.glass, 5)
  canvas:text(text, x + 7, y // 1, 12, color or ui.text)
  return width
end

---@param canvas retake.viewer.Canvas
---@param x number
---@param y number
---@param radius number
---@param color integer
function ui.dot(canvas, x, y, radius, color)
  canvas:rect(x - radius, y - radius, 2 * radius, 2 * radius, color, radius)
end

---@param canvas retake.viewer.Canvas
---@param area retake.viewer.Rect
---@param color integer
function ui.outline(canvas, area, color)
  local x, y, width, height = area.x, area.y, area.width, area.height
  canvas:rect(x, y, width, 1, color)
  canvas:rect(x, y + height - 1, width, 1, color)
  canvas:rect(x, y + 1, 1, height - 2, color)
  canvas:rect(x + width - 1, y + 1, 1, height - 2, color)
end

--- Draws nothing if all of the content fits.
---@param canvas retake.viewer.Canvas
---@param area retake.viewer.Rect
---@param scroll number
---@param height number Of the content.
function ui.scroll_bar(canvas, area, scroll, height)
  local share = area.height / height
  if share < 1 then
    canvas:rect(area.x + area.width - 5, area.y + scroll * share, 3,
      math.max(6, area.height * share), ui.dim, 1)
  end
end

--- Lines of text in a box below the mouse.
---@param canvas retake.viewer.Canvas
---@param lines string[]
---@param mouse { x: number, y: number }
---@param right number It stays to the left of this.
function ui.tip(canvas, lines, mouse, right)
  local width = 0
  for _, line in ipairs(lines) do
    width = math.min(right - 8, math.max(width, canvas:text(line, 0, 0, 12, 0) + 16))
  end
  local x, y = math.min(mouse.x + 12, right - 4 - width) // 1, mouse.y + 24
  canvas:rect(x, y, width, 17 * #lines + 8, 0x0A0C10F0, 5)
  for index, line in ipairs(lines) do
    canvas:text(ui.fit(canvas, line, 12, width - 16), x + 8, y + 17 * index - 4, 12, ui.text)
  end
end

return ui
