--- A contact sheet: labelled frames from a run, and a map of the paths from above.
local Director = require "retake.viewer.director"
local History = require "retake.viewer.history"
local cameras = require "retake.viewer.cameras"
local guides = require "retake.viewer.guides"
local layout = require "retake.viewer.layout"
local picture = require "retake.viewer.picture"
local retake = require "retake"
local ui = require "retake.viewer.ui"

local vec3 = retake.vec3

local COLUMNS, ROWS = 4, 4
local MAP_SPAN = 2 -- Cells, each way, in the bottom right.
local FRAMES = COLUMNS * ROWS - MAP_SPAN * MAP_SPAN
local GAP, HEADER, CAPTION = 6, 34, 20
local MOST_WALKERS = 32

---@class retake.viewer.Sheet
---@field package canvas retake.viewer.Canvas
---@field package world retake.World
---@field package overlays retake.viewer.Overlays
---@field package cell { width: number, height: number }
---@field package history retake.viewer.History
---@field package walks table<integer, { name: string, path: retake.Vec3[] }> By entity id.
---@field package stops { camera: retake.viewer.Camera?, aspect: number }[]
---@field package first_tick integer
---@field package last_tick integer
local Sheet = { frames = FRAMES }
Sheet.__index = Sheet

---@param world retake.World
---@return integer[] size
function Sheet.default_size(world)
  local width = 1600
  local height = (width - GAP) / COLUMNS / math.max(layout.aspect(world), 0.75)
  return { width, math.floor(HEADER + ROWS * (height + CAPTION + GAP / 2)) }
end

---@param canvas retake.viewer.Canvas
---@param world retake.World
---@param title string
---@param size integer[]
---@param overlays retake.viewer.Overlays
---@return retake.viewer.Sheet
function Sheet.new(canvas, world, title, size, overlays)
  canvas:begin(size[1], size[2], ui.background)
  canvas:text(title, GAP + 2, HEADER / 2, 15, ui.text)
  return setmetatable({
    canvas = canvas, world = world, overlays = overlays,
    cell = { width = (size[1] - GAP) / COLUMNS, height = (size[2] - HEADER) / ROWS },
    history = History.new(), walks = {}, stops = {},
    first_tick = world.tick, last_tick = world.tick,
  }, Sheet)
end

---@package
---@param column integer From 0, as is the row.
---@param row integer
---@param span integer
---@return retake.viewer.Rect
function Sheet:place(column, row, span)
  local width, height = self.cell.width, self.cell.height
  return ui.rect(GAP + column * width, HEADER + row * height,
    math.max(1, span * width - GAP), math.max(1, span * height - CAPTION - GAP / 2))
end

--- Call it after each frame.
function Sheet:note()
  self.history:note(self.world, self.last_tick)
  self.last_tick = self.world.tick
  for _, entity in ipairs(self.world:entities()) do
    if entity.name and not entity.parent then
      local walk = self.walks[entity.id] or { name = entity.name, path = {} }
      local position = entity.world_position
      self.walks[entity.id] = walk
      if position ~= walk.path[#walk.path] then
        table.insert(walk.path, position)
      end
    end
  end
end

--- Draws the world as it is into the next cell.
---@param seconds number For the label.
function Sheet:add_frame(seconds)
  local index, above_map = #self.stops, COLUMNS * (ROWS - MAP_SPAN)
  local across = index < above_map and COLUMNS or COLUMNS - MAP_SPAN
  local rest = index < above_map and index or index - above_map
  local row = rest // across + (index < above_map and 0 or ROWS - MAP_SPAN)
  local area, canvas = self:place(rest % across, row, 1), self.canvas
  picture.draw(picture.stage(canvas, self.world), area, self.overlays)

  local brain, y = self.world:objects("brain")[1], area.y + area.height + CAPTION / 2 + 1
  local x = area.x + 2
  x = x + canvas:text(tostring(index + 1), x, y, 12, ui.accent) + 8
  x = x + canvas:text(("%.2f s"):format(seconds), x, y, 12, ui.text) + 8
  local live = brain and guides.live_camera(brain) or ""
  canvas:text(ui.fit(canvas, live, 12, area.x + area.width - x), x, y, 12, ui.dim)
  table.insert(self.stops,
    { camera = cameras.shown_by(brain), aspect = brain and brain.aspect })
end

--- Looks straight down on all the paths.
---@param paths retake.viewer.Point[][]
---@param stage retake.viewer.Stage
---@param aspect number
---@return retake.viewer.Camera
local function map_camera(paths, stage, aspect)
  local low, high
  for _, path in ipairs(paths) do
    for _, p in ipairs(path) do
      if p then
        low, high = low or p, high or p
        low = vec3(math.min(low.x, p.x), math.min(low.y, p.y), math.min(low.z, p.z))
        high = vec3(math.max(high.x, p.x), math.max(high.y, p.y), math.max(high.z, p.z))
      end
    end
  end
  if not low or low:distance(high) < 1e-3 then
    low, high = stage.low or vec3(-5, 0, -5), stage.high or vec3(5, 0, 5)
  end
  local size = high - low
  -- The longer way runs across the page.
  local turned = size.z > size.x
  local half = 0.62 * math.max(math.max(size.x, size.z) / aspect, math.min(size.x, size.z), 1e-3)
  local height = math.max(high.y, stage.high and stage.high.y or 0) - low.y + 4 * half
  local camera = cameras.orbit(low:lerp(high, 0.5), height, turned and 90 or 180, -90)
  camera.projection, camera.ortho_size = "orthographic", half
  return camera
end

---@package
---@param area retake.viewer.Rect
function Sheet:draw_map(area)
  local canvas, paths, walks = self.canvas, {}, {}
  for name in retake.pairs(self.history.shots) do
    paths[#paths + 1] = self.history:path(name, self.first_tick, self.last_tick)
  end
  local camera_paths = #paths
  for _, walk in retake.pairs(self.walks) do
    if #walk.path > 1 and #walks < MOST_WALKERS then
      paths[#paths + 1], walks[#walks + 1] = walk.path, walk.name
    end
  end
  local stage, aspect = picture.stage(canvas, self.world), area.width / area.height
  local camera = map_camera(paths, stage, aspect)
  canvas:shot(area, camera, aspect, cameras.focus(camera))

  canvas:clip(area)
  canvas:rect(area.x, area.y, area.width, area.height, ui.faded(ui.background, 0.45))
  Director.splines(canvas, self.world)
  for index, path in ipairs(paths) do
    local name = walks[index - camera_paths]
    canvas:path(path, name and ui.color_of(name) or ui.accent, 2)
  end
  for _, stop in ipairs(self.stops) do
    if stop.camera and stop.camera.projection == "perspective" then
      Director.frustum(canvas, stop.camera, stop.aspect, camera.ortho_size / 6, 0xFFC24B70)
    end
  end
  -- Backwards, so that where a camera stood still, the first of its numbers shows.
  for index = #self.stops, 1, -1 do
    local stop = self.stops[index]
    local x, y = canvas:project(stop.camera and stop.camera.position or camera.position)
    if x and stop.camera then
      ui.dot(canvas, x, y, 9, ui.accent)
      canvas:text(tostring(index), x - canvas:text(tostring(index), 0, 0, 11, 0) / 2, y, 11,
        ui.background)
    end
  end
  canvas:clip()

  local x, y = area.x + 2, area.y + area.height + CAPTION / 2 + 1
  x = x + canvas:text(("From above, %.3g m across"):format(2 * camera.ortho_size * aspect), x, y,
    12, ui.text) + 14
  x = x + canvas:text(camera_paths > 0 and "camera" or "", x, y, 12, ui.accent) + 14
  local listed = {}
  for _, name in ipairs(walks) do
    if not listed[name] then
      listed[name], x = true, x + canvas:text(name, x, y, 12, ui.color_of(name)) + 14
    end
  end
end

function Sheet:finish()
  self:draw_map(self:place(COLUMNS - MAP_SPAN, ROWS - MAP_SPAN, MAP_SPAN))
end

return Sheet
