--- The last rig beside this one. The last world is kept, as a hero who moves relative to the camera
--- goes another way under another rig.
local cameras = require "retake.viewer.cameras"
local layout = require "retake.viewer.layout"
local picture = require "retake.viewer.picture"
local ui = require "retake.viewer.ui"

local comparison = {}

local GAP, CAPTION = 6, 24

--- Two cells of the world's shape: side by side, or one above the other if that is much larger.
---@param area retake.viewer.Rect
---@param aspect number
---@return retake.viewer.Rect before
---@return retake.viewer.Rect now
local function split(area, aspect)
  local beside = math.min((area.width - GAP) / 2, (area.height - CAPTION) * aspect)
  local stacked = math.min(area.width, (area.height / 2 - CAPTION) * aspect)
  local is_stacked = stacked > 1.25 * beside
  local width = math.max(2, is_stacked and stacked or beside)
  local height = math.max(2, width / aspect)
  local step_x, step_y = is_stacked and 0 or width + GAP, is_stacked and height + CAPTION or 0
  local x = area.x + (area.width - width - step_x) / 2
  local y = area.y + (area.height - height - step_y + CAPTION) / 2
  return ui.rect(x, y, width, height), ui.rect(x + step_x, y + step_y, width, height)
end

---@param app retake.viewer.App
---@param cell retake.viewer.Rect
---@return string? reason Why there is no picture.
local function draw_before(app, cell)
  local session, canvas = assert(app.session), app.canvas
  local ghost, tick = session.ghost, session.world.tick
  if not ghost then
    return "There is no earlier rig yet. Change a value or save the script."
  elseif tick > session.ghost_last_tick then
    return "The last rig did not play this part. Return plays the take in both."
  elseif ghost.is_spoilt then
    -- A sequence's own timeline has taken that world over, so only its camera is left.
    local shot = (ghost.history.shots[ghost.history.main] or {})[tick]
    local stage = picture.stage(canvas, session.world, {})
    local camera = shot and shot.output or cameras.framing(stage, cell.width / cell.height)
    canvas:shot(cell, camera, cell.width / cell.height,
      cameras.focus(camera, stage.low, stage.high), app.shown.sharp)
  else
    if ghost.world.tick ~= tick or not ghost.is_sought then
      ghost:seek(tick)
    end
    picture.draw(picture.safe_stage(canvas, ghost.world), cell, app.shown)
  end
  return nil
end

--- Draws the last rig's half, and both captions.
---@param app retake.viewer.App
---@param area retake.viewer.Rect
---@return retake.viewer.Rect now The half that is left for this rig.
function comparison.draw(app, area)
  local canvas = app.canvas
  local before, now = split(area, layout.aspect(assert(app.session).world))
  local reason = draw_before(app, before)
  if reason then
    canvas:rect(before.x, before.y, before.width, before.height, ui.panel)
    for index, line in ipairs(ui.wrap(canvas, reason, 13, before.width - 40)) do
      canvas:text(line, before.x + (before.width - canvas:text(line, 0, 0, 13, 0)) / 2,
        before.y + before.height // 2 + 18 * (index - 1), 13, ui.dim)
    end
  end
  canvas:text("Before", before.x + 8, before.y - CAPTION // 2, 13, ui.ghost)
  canvas:text("Now", now.x + 8, now.y - CAPTION // 2, 13, ui.accent)
  return now
end

return comparison
