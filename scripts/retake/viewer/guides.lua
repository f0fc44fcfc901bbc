--- What is laid over a brain's picture: composition guides, and what is playing.
local cameras = require "retake.viewer.cameras"
local ui = require "retake.viewer.ui"
local zones = require "retake.viewer.zones"

local guides = {}

local MOST_ANIMATORS, MOST_CLIPS = 3, 4

--- Tints what is inside one rectangle and outside another.
---@param canvas retake.viewer.Canvas
---@param outer retake.viewer.Rect
---@param inner retake.viewer.Rect
---@param color integer
local function tint_between(canvas, outer, inner, color)
  local right, bottom = inner.x + inner.width, inner.y + inner.height
  canvas:rect(outer.x, outer.y, outer.width, inner.y - outer.y, color)
  canvas:rect(outer.x, bottom, outer.width, outer.y + outer.height - bottom, color)
  canvas:rect(outer.x, inner.y, inner.x - outer.x, inner.height, color)
  canvas:rect(right, inner.y, outer.x + outer.width - right, inner.height, color)
end

---@param canvas retake.viewer.Canvas
---@param view retake.viewer.Rect
---@param vcam retake.Vcam
local function draw_zones(canvas, view, vcam)
  local component = zones.owner(vcam)
  if not component then
    return
  end
  local soft = zones.rect(view, component.screen, component.soft_zone)
  local dead = zones.rect(view, component.screen, component.dead_zone)
  tint_between(canvas, view, soft, ui.faded(ui.red, 0.07))
  tint_between(canvas, soft, dead, ui.faded(ui.blue, 0.05))
  ui.outline(canvas, soft, ui.faded(ui.red, 0.7))
  -- A dead zone that is too small to see is drawn large enough to drag.
  local x, y = zones.center(view, component.screen)
  local width, height = math.max(dead.width, 16), math.max(dead.height, 16)
  ui.outline(canvas, ui.rect(x - width / 2, y - height / 2, width, height),
    ui.faded(ui.blue, dead.width + dead.height > 0 and 1 or 0.5))
end

--- Thirds, the live vcam's zones, and the point that it tracks.
---@param canvas retake.viewer.Canvas
---@param view retake.viewer.Rect
---@param brain retake.Brain?
function guides.composition(canvas, view, brain)
  for third = 1, 2 do
    canvas:rect(view.x + view.width * third // 3, view.y, 1, view.height, 0xFFFFFF48)
    canvas:rect(view.x, view.y + view.height * third // 3, view.width, 1, 0xFFFFFF48)
  end
  if brain and brain.live then
    draw_zones(canvas, view, brain.live)
  end
  local subject = brain and brain.output.subject
  if subject then
    local x, y = canvas:project(subject)
    if x then
      ui.dot(canvas, x, y, 5, ui.glass)
      ui.dot(canvas, x, y, 3.5, ui.accent)
    end
  end
end

--- Such as "chase → aim 40%".
---@param brain retake.Brain
---@return string
function guides.live_camera(brain)
  local blend = brain.blend
  if blend and blend.to then
    return ("%s → %s %.0f%%"):format(blend.from and cameras.name_of(blend.from) or "blend",
      cameras.name_of(blend.to), 100 * blend.weight)
  end
  return brain.live and cameras.name_of(brain.live) or "no live camera"
end

---@param animator retake.Animator
---@param layer string
---@return string
local function describe_layer(animator, layer)
  local state, weight = animator:state(layer), animator:layer_weight(layer)
  local text = ("%s%s: %s"):format(layer, weight < 1 and (" ×%.2f"):format(weight) or "",
    state.name or "nothing")
  if state.progress then
    return ("%s → %s %.0f%%"):format(text, state.next or "nothing", 100 * state.progress)
  end
  return text
end

--- Each layer's state, and the weights of its clips, from `bottom` upwards.
---@param canvas retake.viewer.Canvas
---@param animator retake.Animator
---@param x number
---@param bottom number
---@return number top
local function draw_animator(canvas, animator, x, bottom)
  local rows = { { text = cameras.name_of(animator.entity), color = ui.accent } }
  for _, layer in ipairs(animator.layers) do
    rows[#rows + 1] = { text = describe_layer(animator, layer), color = ui.text }
    for _, shown in ipairs(table.move(animator:clips(layer), 1, MOST_CLIPS, 1, {})) do
      rows[#rows + 1] = { text = shown.name or "clip", color = ui.dim, weight = shown.weight }
    end
  end
  local width, top = 210, bottom - 16 * #rows - 10
  canvas:rect(x, top, width, bottom - top, ui.glass, 5)
  for index, row in ipairs(rows) do
    local y, indent = top - 3 + 16 * index, row.weight and 16 or 8
    local room = row.weight and width - 90 or width - 16
    canvas:text(ui.fit(canvas, row.text, 11, room), x + indent, y, 11, row.color)
    if row.weight then
      canvas:rect(x + width - 68, y - 2, 60, 4, 0xFFFFFF28, 2)
      canvas:rect(x + width - 68, y - 2, 60 * math.min(row.weight, 1), 4, ui.blue, 2)
    end
  end
  return top
end

---@param canvas retake.viewer.Canvas
---@param view retake.viewer.Rect
---@param world retake.World
function guides.animators(canvas, view, world)
  local bottom = view.y + view.height - 8
  for index, animator in ipairs(world:objects "animator") do
    if index > MOST_ANIMATORS or bottom < view.y + view.height / 2 then
      break
    end
    bottom = draw_animator(canvas, animator, view.x + 8, bottom) - 6
  end
end

return guides
